"""The trial record, shared by designs, the screen, the models and the log."""

from typing import NamedTuple

CITY_W, ANIMALS, SORT, SIX_TYPES = TASKS = ("city-w", "animals", "sort", "six-types")
TASK_TITLES = {CITY_W: "City W", ANIMALS: "Animals", SORT: "Sort", SIX_TYPES: "Six types"}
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


# The Trial fields that each task fills, beyond trial, phase and block.
TASK_FIELDS = {
    CITY_W: ("couplet", "feature_1", "feature_2", "congruent", "observed"),
    ANIMALS: ("item", "left", "right", "correct_response"),
    SORT: ("item",),
    SIX_TYPES: ("item", "correct_response"),
}
