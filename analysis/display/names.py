"""What sources, conditions, effects and statistics are called in print."""

from collections.abc import Mapping

from ...models import MODELS
from ...stimuli.published import OBSERVED
from .text import clean, italic, subscript

Titles = Mapping[str, str] | None

THIS_STUDY = "This study"
D_PRIME = f"{italic('d')}′"
PARTIAL_ETA, GENERAL_ETA = (f"η{subscript(kind)}²" for kind in "pG")


def source_title(source: str, titles: Titles = None) -> str:
    """Name the people, a model, or whatever `titles` names."""
    known = MODELS[source].title if source in MODELS else None
    fallback = source.capitalize() if source in (OBSERVED, "published") else source
    return clean((titles or {}).get(source, known or fallback))


def capitalised(text: str) -> str:
    """Raise the first letter, and leave the others."""
    return text[:1].upper() + text[1:]
