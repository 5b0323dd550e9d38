"""The tasks. All other code asks a task, and never tests its name."""

from dataclasses import dataclass

from ...stimuli import structures, trial
from ...stimuli.errors import choose
from .. import designs
from ..designs.settings import DesignSettings


@dataclass(frozen=True)
class Task:
    """One task."""

    name: str
    title: str
    conditions: tuple[str, ...]
    fields: tuple[str, ...]
    modelled_as: str

    @property
    def section(self) -> str:
        """The name of its table, in the settings and in the wording."""
        return self.name.replace("-", "_")

    def conditions_run(self, settings: DesignSettings) -> tuple[str, ...]:
        """Return the conditions that a study runs."""
        return designs.conditions(self.name, settings)


TASKS = {
    name: Task(name, trial.TASK_TITLES[name], structures.CONDITIONS[name], trial.TASK_FIELDS[name], name)
    for name in trial.TASKS
}


def find_task(name: str) -> Task:
    """Return the task that a user named, in any letter case."""
    return TASKS[choose("task", name, TASKS)]
