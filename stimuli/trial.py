"""The trial record, shared by designs, the screen, the models and the log."""

from typing import NamedTuple

# The names that the models know their tasks by.
CITY_W, ANIMALS, SORT, SIX_TYPES, CLASSIFY = "city-w", "animals", "sort", "six-types", "classify"
STUDY, TEST = PHASES = ("study", "test")
SIDES = ("left", "right")
LABELS = ("A", "B")
LETTERS = "abc"
HIDDEN = "?"


class Trial(NamedTuple):
    """What one trial shows. The fields are CSV columns; those of other tasks stay None."""

    trial: int
    phase: str
    block: int
    couplet: str | None = None
    feature_1: str | None = None
    feature_2: str | None = None
    congruent: bool | None = None
    observed: float | None = None
    item: str | None = None
    left: str | None = None
    right: str | None = None
    correct_response: str | None = None
    # The problem, in a task in which one person may do several.
    condition: str | None = None
