"""What the conditions, and the contrasts between them, are called."""

import itertools
import re
from collections.abc import Iterable

from ....stimuli.structures import CORRELATED_SETS
from ...display.names import capitalised
from ...display.text import clean

# Each experiment's Structured and Isolating conditions.
EXPERIMENTS = {name: (f"{name}-structured", f"{name}-isolating") for name in ("exp2", "exp3")}
ISOLATING_MINUS_STRUCTURED = "isolating - structured"


def own_conditions(conditions: Iterable[str]) -> list[str]:
    """Return those that are a lab's own sets."""
    return sorted(set(conditions) - set(CORRELATED_SETS))


def own_comparisons(conditions: Iterable[str]) -> dict[str, tuple[str, str]]:
    """Return each pair of conditions of which one is a lab's own, under its name in `forced_choice_tests`."""
    pairs = itertools.combinations(sorted(set(conditions)), 2)
    return {" - ".join(pair): pair for pair in pairs if own_conditions(pair)}


def advantage_test(experiment: str) -> str:
    """Return the test's name in `forced_choice_tests`."""
    return f"{experiment}: structured - isolating"


def advantage_pattern(experiment: str) -> str:
    """Return the pattern's name in `patterns`."""
    return f"Structured advantage, {experiment}"


def experiment_title(experiment: str) -> str:
    """Return "Experiment 2"."""
    return f"Experiment {experiment.removeprefix('exp')}"


def spell(text: str) -> str:
    """Spell out the conditions in a text: "exp2-isolating" is "Exp. 2 Isolating"."""
    text = re.sub(r"exp(\d)", r"Exp. \1", re.sub(r"(?<=exp\d)-", " ", clean(text)))
    return text.replace("isolating", "Isolating").replace("structured", "Structured").replace(" - ", " − ")


def condition_title(text: str) -> str:
    """Return the same as a heading."""
    return capitalised(spell(text))
