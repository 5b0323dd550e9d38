"""The conditions of a task, by its name."""

from ..sections import Section
from ..tasks import TASKS


def conditions(task: str, settings: Section) -> tuple[str, ...]:
    """Return the conditions that a study runs in a task."""
    return TASKS[task].conditions_run(settings)
