"""One row for each participant, with column names that JASP, jamovi and SPSS accept."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from ...experiment.settings import Exclusions
from ...experiment.storage.columns import COLUMNS, Column
from ...stimuli.trial import ANIMALS, CITY_W, SIX_TYPES, SORT, TASK_TITLES
from ..data.selection import Selection
from ..pipeline.exclusions import reasons
from ..summaries import person_measures
from ..tasks.sample import samples

_ABOUT = {
    "status": Column("text", "complete, or else simulated, pilot, incomplete or no trials."),
    "condition": Column("text", "the between-participants condition."),
    "excluded": Column(
        "integer", "1 if an exclusion rule applies, else 0. Filter on it to match the report."
    ),
    "exclusion_reason": Column("text", "the exclusion rules that apply."),
}
# By task, and by a measure's name without the category size that City W adds to it.
_MEASURES = {
    (CITY_W, "sensitivity"): "the slope of rating (0 to 1) on observed proportion, at category size {}.",
    (CITY_W, "bias"): "congruent minus incongruent ratings (0 to 1), at category size {}.",
    (ANIMALS, "accuracy"): "the proportion of correct forced choices.",
    (ANIMALS, "sensitivity"): "d' for a forced choice, with the log-linear correction.",
    (ANIMALS, "bias"): "the side bias c, above 0 for a preference for the right.",
    (SORT, "uneven"): "1 if the piles differ in size, else 0.",
    (SORT, "one_dimensional"): "1 if one attribute decides the piles, else 0.",
    (SORT, "family_resemblance"): "1 if the piles are the two families, else 0.",
    (SORT, "other"): "1 for any other sort, else 0.",
    (SIX_TYPES, "trials"): "the number of trials taken.",
    (SIX_TYPES, "errors"): "the number of wrong answers.",
    (SIX_TYPES, "reached_criterion"): "1 if the learning criterion was reached, else 0.",
}


def wide_table(
    selection: Selection, people: list[str], rules: Exclusions
) -> tuple[pd.DataFrame, dict[str, Column]]:
    """Return the table and the meaning of each column. A session that is left out has only its status."""
    columns, meanings = {}, {"participant": COLUMNS["participant"]}
    for task, name, values in sorted(_columns(selection, rules), key=lambda column: column[0]):
        variable = f"{task}_{name}".replace("-", "_")
        meaning = _ABOUT.get(name) or _measure(task, name)
        columns[variable] = pd.Series(values)
        meanings[variable] = Column(meaning.kind, f"{TASK_TITLES[task]}: {meaning.description}")
    return pd.DataFrame(columns, index=pd.Index(people, name="participant")).reset_index(), meanings


def _columns(selection: Selection, rules: Exclusions) -> Iterator[tuple[str, str, dict[Any, Any]]]:
    """Yield each column's task, its name, and its values by participant."""
    states: dict[str, dict[str, str]] = {task: {} for task in TASK_TITLES}
    for participant, task, reason in selection.left_out.to_numpy():
        states.get(task, {})[participant] = reason
    analysed = samples(selection.trials)
    for sample in analysed:
        state = ", ".join(selection.labels[sample.task]) or "complete"
        states[sample.task] |= dict.fromkeys(sample.people["participant"], state)
    yield from ((task, "status", values) for task, values in states.items() if values)

    for sample in analysed:
        names, why = sample.people["participant"], reasons(sample, rules)
        found = {"condition": sample.people["condition"], "excluded": (why != "").astype(int)}
        for name, values in (found | {"exclusion_reason": why}).items():
            if values.notna().any():
                yield sample.task, name, dict(zip(names, values, strict=True))
    for (task, measure), rows in person_measures(selection.trials).groupby(["task", "measure"], sort=False):
        yield str(task), str(measure), dict(zip(rows["participant"], rows["value"], strict=True))


def _measure(task: str, name: str) -> Column:
    stem, *size = re.split(r"_(?=\d)", name, maxsplit=1)
    return Column("number", _MEASURES.get((task, stem), f"{name}.").format(*size))
