"""What sources, conditions, effects and statistics are called in print."""

import re
from collections.abc import Mapping

from ...models import MODELS
from ...stimuli.published import OBSERVED
from .text import clean, italic, subscript

Titles = Mapping[str, str] | None

D_PRIME = f"{italic('d')}′"
PARTIAL_ETA, GENERAL_ETA = (f"η{subscript(kind)}²" for kind in "pG")
HEIT = "Heit (1995)"
_FACTORS = {"congruent": "congruence", "observed": "observed proportion", "block": "test block"}
_NUMERALS = ("I", "II", "III", "IV", "V", "VI")


def source_title(source: str, titles: Titles = None) -> str:
    """Name the people, a model, or whatever `titles` names."""
    known = MODELS[source].title if source in MODELS else None
    fallback = source.capitalize() if source in (OBSERVED, "published") else source
    return clean((titles or {}).get(source, known or fallback))


def condition_title(text: str, capital: bool = True) -> str:
    """Spell out the conditions in a text: "exp2-isolating" is "Exp. 2 Isolating", and "type-4" is "Type IV"."""
    text = re.sub(r"type-([1-6])", lambda match: f"Type {_NUMERALS[int(match[1]) - 1]}", clean(text))
    text = re.sub(r"exp(\d)-?", lambda match: f"Exp. {match[1]}" + " " * match[0].endswith("-"), text)
    text = re.sub("isolating|structured", lambda match: match[0].capitalize(), text)
    text = text.replace(" - ", " − ")
    return capitalised(text) if capital else text


def effect_title(effect: str, joiner: str = " × ") -> str:
    """Name an effect of the ANOVA, in lower case."""
    return joiner.join(_FACTORS[factor] for factor in effect.split(":"))


def capitalised(text: str) -> str:
    """Raise the first letter, and leave the others."""
    return text[:1].upper() + text[1:]
