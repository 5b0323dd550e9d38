"""Which conditions and task order a person gets: the roster's, or else the rarest in the data folder."""

from collections import Counter
from functools import cached_property
from random import Random

from ..storage.ids import replaced_id
from ..storage.sidecar import Sidecar
from ..tasks import TASKS
from .roster import Slot, task_orders
from .study import Study


class Allocation:
    """One person's place in the design. Pilots count toward no balance."""

    def __init__(self, study: Study, participant: str, slot: Slot | None, seed: int) -> None:
        self._study = study
        self._participant = participant
        self._slot = slot
        self._random = Random(f"allocation {seed}")

    @cached_property
    def _sessions(self) -> list[Sidecar]:
        return [sidecar for sidecar in self._study.sidecars() if not sidecar.pilot]

    @cached_property
    def _plans(self) -> dict[str, dict[str, str | None]]:
        by_length = sorted(self._sessions, key=lambda sidecar: len(sidecar.plan))
        return {sidecar.participant: sidecar.plan for sidecar in by_length}

    @property
    def _inherited(self) -> dict[str, str | None]:
        return self._plans.get(replaced_id(self._participant) or "", {})

    def condition(self, task: str) -> str | None:
        """Return the condition for a task. Dropouts leave theirs open for the next person."""
        options = TASKS[task].conditions_run(self._study.settings)
        if not options:
            return None
        if fixed := (self._slot and self._slot.conditions.get(task)) or self._inherited.get(task):
            return fixed
        started = Counter(plan.get(task) for plan in self._plans.values())
        complete = Counter(
            sidecar.condition
            for sidecar in self._sessions
            if sidecar.task == task and self._study.is_complete(sidecar.participant, task)
        )
        return min(
            self._random.sample(options, len(options)), key=lambda name: (complete[name], started[name])
        )

    def order(self, chosen: dict[str, str | None]) -> list[str]:
        """Return the study's tasks in order, given the person's condition in each."""
        tasks = self._study.settings.tasks
        if fixed := (self._slot and self._slot.order) or tuple(self._inherited):
            return [task for task in dict.fromkeys(fixed + tasks) if task in tasks]
        orders = task_orders(self._study.settings)
        everyone = Counter(tuple(plan) for plan in self._plans.values())
        peers = Counter(tuple(plan) for plan in self._plans.values() if plan == chosen)
        shuffled = self._random.sample(orders, len(orders))
        return list(min(shuffled, key=lambda order: (peers[order], everyone[order])))
