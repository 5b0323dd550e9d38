"""Which group, conditions and task order a person gets: the roster's, or else the rarest in the data folder."""

from collections import Counter
from contextlib import suppress
from functools import cached_property
from random import Random

from ...stimuli.errors import CitywError
from ..storage.ids import replaced_id
from ..storage.records import Notes
from ..storage.sidecar import Sidecar
from ..tasks import TASKS
from .orders import completed, task_orders
from .roster import Slot
from .study import Study


class Allocation:
    """One person's place in the design. Pilots count toward no balance."""

    def __init__(
        self, study: Study, participant: str, slot: Slot | None, seed: int, group: str | None
    ) -> None:
        self._study = study
        self._participant = participant
        self._slot = slot
        self._random = Random(f"allocation {seed}")
        self.group = group or self._next_group()

    @cached_property
    def _everyone(self) -> list[Sidecar]:
        return [sidecar for sidecar in self._study.sidecars() if not sidecar.pilot]

    def _fills_place(self, participant: str, task: str) -> bool:
        """Someone who was excluded by hand leaves their place open, as a dropout does."""
        # Another person's damaged file must not stop this one.
        with suppress(CitywError):
            if Notes.of(self._study.data, participant).exclusion:
                return False
        return self._study.is_complete(participant, task)

    def _next_group(self) -> str | None:
        """Dropouts leave their group open for the next person."""
        options = list(self._study.settings.groups)
        if not options:
            return None
        people = {sidecar.participant: sidecar for sidecar in self._everyone}
        replaced = people.get(replaced_id(self._participant) or "")
        if self._slot:
            return self._slot.group
        if replaced and replaced.group in options:
            return replaced.group
        started = Counter(sidecar.group for sidecar in people.values())
        complete = Counter(
            sidecar.group
            for name, sidecar in people.items()
            if all(self._fills_place(name, task) for task in sidecar.plan)
        )
        return min(
            self._random.sample(options, len(options)), key=lambda name: (complete[name], started[name])
        )

    @cached_property
    def _sessions(self) -> list[Sidecar]:
        """Conditions and orders are balanced within the group."""
        return [sidecar for sidecar in self._everyone if sidecar.group == self.group]

    @cached_property
    def _plans(self) -> dict[str, dict[str, str | None]]:
        by_length = sorted(self._sessions, key=lambda sidecar: len(sidecar.plan))
        return {sidecar.participant: sidecar.plan for sidecar in by_length}

    @property
    def _inherited(self) -> dict[str, str | None]:
        return self._plans.get(replaced_id(self._participant) or "", {})

    def condition(self, task: str) -> str | None:
        """Return the condition for a task. Dropouts leave theirs open for the next person."""
        options = TASKS[task].conditions_run(self._study.settings.for_group(self.group))
        if not options:
            return None
        if fixed := (self._slot and self._slot.conditions.get(task)) or self._inherited.get(task):
            return fixed
        started = Counter(plan.get(task) for plan in self._plans.values())
        complete = Counter(
            sidecar.condition
            for sidecar in self._sessions
            if sidecar.task == task and self._fills_place(sidecar.participant, task)
        )
        return min(
            self._random.sample(options, len(options)), key=lambda name: (complete[name], started[name])
        )

    def order(self, chosen: dict[str, str | None]) -> list[str]:
        """Return the study's tasks in order, given the person's condition in each."""
        if fixed := (self._slot and self._slot.order) or tuple(self._inherited):
            return completed(fixed, self._study.settings)
        orders = task_orders(self._study.settings)
        everyone = Counter(tuple(plan) for plan in self._plans.values())
        peers = Counter(tuple(plan) for plan in self._plans.values() if plan == chosen)
        shuffled = self._random.sample(orders, len(orders))
        return list(min(shuffled, key=lambda order: (peers[order], everyone[order])))
