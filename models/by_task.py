"""The one place where the models name the tasks."""

from typing import TypeVar

from ..stimuli.trial import ANIMALS, CITY_W, CLASSIFY, SIX_TYPES, SORT

T = TypeVar("T")
WITH_FEEDBACK = (SIX_TYPES, CLASSIFY)


def by_task(
    *,
    city_w: T | None = None,
    animals: T | None = None,
    sorting: T | None = None,
    classification: T | None = None,
) -> dict[str, T]:
    """Return what is given, under each task's name. Classification covers the six types too."""
    given = {CITY_W: city_w, ANIMALS: animals, SORT: sorting, **dict.fromkeys(WITH_FEEDBACK, classification)}
    return {task: value for task, value in given.items() if value is not None}
