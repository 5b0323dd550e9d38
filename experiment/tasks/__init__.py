"""The tasks. All other code asks a task, and never tests its name."""

from ...stimuli.errors import choose
from . import animals, city_w, classify, six_types, sort
from .task import Design, Task

__all__ = ["DEFAULT_TASKS", "FORMAT_1_TASKS", "TASKS", "Design", "Task", "find_task"]

# A new task goes last, as a task's place picks the random numbers of its simulations.
_REGISTERED: list[Task] = [
    city_w.CityWTask(),
    animals.AnimalsTask(),
    sort.SortTask(),
    six_types.SixTypesTask(),
    classify.ClassifyTask(),
]
TASKS: dict[str, Task] = {task.name: task for task in _REGISTERED}
FORMAT_1_TASKS = ("city-w", "animals", "sort", "six-types")
DEFAULT_TASKS = (city_w.CityWTask.name, animals.AnimalsTask.name)


def find_task(name: str) -> Task:
    """Return the task that a user named, in any letter case."""
    return TASKS[choose("task", name, TASKS)]
