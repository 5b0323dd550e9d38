"""The orders in which a study can run its tasks."""

import itertools
from collections.abc import Iterator, Sequence

from ..settings import Settings
from ..tasks import TASKS, Design


def designs(settings: Settings, task: str) -> Iterator[Design]:
    """Yield an example of a task for each of a group's conditions."""
    for condition in TASKS[task].conditions_run(settings) or [None]:
        yield TASKS[task].design(settings, 0, condition)


def _shows_creatures(settings: Settings, task: str) -> bool:
    return any(
        design.assignment_on(trial)
        for groups_settings in settings.by_group().values()
        for design in designs(groups_settings, task)
        for trial in design.trials
    )


def spoilers(settings: Settings) -> set[tuple[str, str]]:
    """Return the pairs of tasks in which the first must not come earlier than the second.

    Whoever has sorted or classified the creatures looks for structure in them, and no longer learns incidentally.
    """
    return {
        (first, second)
        for first, second in itertools.permutations(settings.tasks, 2)
        if TASKS[second].is_incidental and _shows_creatures(settings, first)
    }


def spoilt(order: Sequence[str], pairs: set[tuple[str, str]]) -> str:
    """Say how an order spoils incidental learning, or return nothing."""
    found = (pair for pair in itertools.combinations(order, 2) if pair in pairs)
    return next((f"{first} shows the same creatures before {second}" for first, second in found), "")


def task_orders(settings: Settings) -> list[tuple[str, ...]]:
    """Return the orders that a study gives out: the listed one, or all that spoil nothing."""
    if not settings.counterbalance:
        return [settings.tasks]
    pairs = spoilers(settings)
    return [order for order in itertools.permutations(settings.tasks) if not spoilt(order, pairs)]


def completed(begun: Sequence[str], settings: Settings) -> list[str]:
    """Return the study's tasks in a roster's order. Those that it lacks come last."""
    return [task for task in dict.fromkeys([*begun, *settings.tasks]) if task in settings.tasks]
