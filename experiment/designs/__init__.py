"""Designs: pure functions from a seed to one participant's trials."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from ...stimuli.assignment import ATTRIBUTES, Assignment
from ...stimuli.errors import CitywError, choose
from ...stimuli.structures import CONDITIONS, SIX_TYPES_ITEMS, SORT_ITEMS
from ...stimuli.trial import ANIMALS, CITY_W, SORT, TASKS, TEST, Trial
from . import animals, city_w, six_types
from .settings import DesignSettings


@dataclass(frozen=True)
class Design:
    """Everything that one participant will be shown in one task."""

    task: str
    condition: str | None
    seed: int
    trials: list[Trial]
    assignment: Assignment | None = None
    criterion: int | None = None

    def finished(self, responses: Sequence[object]) -> bool:
        """Say whether the task ends after these responses, one for each trial so far."""
        done = len(responses)
        if self.criterion is None or done % len(SIX_TYPES_ITEMS) or done == len(self.trials):
            return done == len(self.trials)
        start = done - self.criterion * len(SIX_TYPES_ITEMS)
        return start >= 0 and all(responses[n] == self.trials[n].correct_response for n in range(start, done))


def build(task: str, settings: DesignSettings, seed: int, condition: str | None = None) -> Design:
    """Return the design for a seed. The same arguments always give the same design."""
    task = choose("task", task, TASKS)
    if CONDITIONS[task]:
        condition = choose(f"{task} condition", condition or "", CONDITIONS[task])
    elif condition:
        raise CitywError(f"{task} has no conditions, but {condition!r} was given")
    random = Random(f"{task} {seed}")
    if task == CITY_W:
        return Design(task, None, seed, city_w.trials(settings.city_w, random))
    if condition is None:
        items = random.sample(SORT_ITEMS, len(SORT_ITEMS))
        trials = [Trial(n, TEST, 1, item=item) for n, item in enumerate(items, 1)]
        return Design(SORT, None, seed, trials, _shuffled(settings.sort.attributes, 2, random))
    if task == ANIMALS:
        trials = animals.trials(settings.animals, condition, random)
        in_order = Assignment(ATTRIBUTES, ((0, 1, 2),) * len(ATTRIBUTES))
        assignment = _shuffled(ATTRIBUTES, 3, random) if settings.animals.random_roles else in_order
        return Design(task, condition, seed, trials, assignment)
    trials = six_types.trials(settings.six_types, condition, random)
    assignment = _shuffled(settings.six_types.attributes, 2, random)
    return Design(task, condition, seed, trials, assignment, settings.six_types.criterion)


def conditions(task: str, settings: DesignSettings) -> tuple[str, ...]:
    """Return the conditions that a study runs in a task: none for City W and the sort."""
    if not CONDITIONS[task]:
        return ()
    return settings.animals.conditions if task == ANIMALS else settings.six_types.conditions


def _shuffled(attributes: Sequence[str], levels: int, random: Random) -> Assignment:
    values = tuple(tuple(random.sample(range(levels), levels)) for _ in attributes)
    return Assignment(tuple(random.sample(attributes, len(attributes))), values)
