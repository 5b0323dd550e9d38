"""Which tables each task has, and where they belong: the one list that every format draws on."""

import re
from functools import cached_property
from pathlib import Path

from ..display.table import Table
from ..display.text import clean
from ..tasks import ANALYSES
from ..tasks.task import TableMakers
from ..tasks.view import Computed, TaskView, task_views
from . import group_tables, model_tables, people_tables, quality_tables

# Every task whose models are ranked has these parts, beside its own.
_FITTED: dict[str, TableMakers] = {
    "models": {
        "absolute_fit": model_tables.absolute_fit,
        "patterns": model_tables.patterns,
        "parameters": model_tables.parameters,
    },
    "model details": {"population": model_tables.population},
}
# Those are made for each group, and these once for a task.
_RANKING: dict[str, TableMakers] = {
    "materials": {"free_and_held": model_tables.free_and_held},
    "models": {"comparison": model_tables.comparison, "fit_statistics": model_tables.fit_statistics},
    "fits": {"participant_fits": people_tables.fits, "participant_parameters": people_tables.parameters},
}
_BETWEEN: dict[str, TableMakers] = {
    "opening": {"group_tests": group_tables.tests},
    "between people": {
        "mixed_anova": group_tables.mixed_anova,
        "parameter_differences": group_tables.parameter_differences,
        "correlations": group_tables.correlations,
    },
}
_QUALITY = {
    "participants": quality_tables.participants,
    "exclusions": quality_tables.exclusions,
    "exclusion_effects": quality_tables.exclusion_effects,
    "timing": quality_tables.timing,
}
# The folders of an absolute path, on any system.
_FOLDERS = re.compile(r"(?<![^\s(])(?:~|[A-Za-z]:)?[/\\]+(?:[^/\\:,]*[^/\\:,\s][/\\])+")
_WARNINGS = {
    "simulated": "a model, not people, gave the responses",
    "pilot": "from a shortened trial run, not the study",
    "incomplete": "the sessions stopped before the end",
}


class Contents:
    """An analysis, formatted. Each table is built once, when a format first asks for it."""

    def __init__(self, analysis: Computed) -> None:
        self.analysis, self.views = analysis, task_views(analysis)
        self._built: dict[tuple[str, str], dict[str, Table]] = {}

    def tables(self, view: TaskView, *parts: str) -> dict[str, Table]:
        """Return a task's tables in these parts, by names such as `city-w_anova`."""
        for part in parts:
            if (view.task, part) not in self._built:
                self._built[view.task, part] = {
                    f"{view.task}_{name}{owner.suffix}": table._replace(title=owner.titled(table.title))
                    for owner, tables in _owners_and_tables(view, part)
                    for name, table in tables.items()
                }
        return {name: table for part in parts for name, table in self._built[view.task, part].items()}

    @cached_property
    def quality(self) -> dict[str, Table]:
        """The participants, the exclusions and the timing."""
        return {name: table for name, build in _QUALITY.items() if (table := build(self.analysis))}

    @cached_property
    def across_tasks(self) -> dict[str, Table]:
        """Which model gets which pattern, if several tasks have patterns."""
        table = model_tables.across_tasks(self.views)
        return {table.source: table} if table else {}

    @cached_property
    def labels(self) -> list[str]:
        """Whichever of simulated, pilot and incomplete apply to any task."""
        return [label for label in _WARNINGS if any(label in view.labels for view in self.views)]

    @property
    def warnings(self) -> list[str]:
        """A sentence for each of the labels."""
        tasks = {label: [view.title for view in self.views if label in view.labels] for label in self.labels}
        return [
            f"{label.upper()} DATA ({', '.join(names)}): {_WARNINGS[label]}."
            for label, names in tasks.items()
        ]

    @property
    def notes(self) -> list[str]:
        """What could not be computed."""
        return [clean(without_home(note)) for note in self.analysis.notes]


def _owners_and_tables(view: TaskView, part: str) -> list[tuple[TaskView, dict[str, Table]]]:
    """Build one part: the whole task's tables, and then each group's."""
    task = ANALYSES[view.task]
    for_groups = {**_FITTED, **task.tables} if task.baselines else task.tables
    for_task = _BETWEEN | _RANKING if task.baselines else _BETWEEN

    def built(owner: TaskView, makers: TableMakers) -> dict[str, Table]:
        if part == "published" and not task.has_published_design(owner):
            return {}
        return {name: table for name, build in makers.items() if (table := build(owner))}

    by_group = [(group, built(group, for_groups.get(part, {}))) for group in view.groups]
    if part == "materials" and all(tables == by_group[0][1] for _, tables in by_group):
        by_group = [(view, by_group[0][1])]
    return [(view, built(view, for_task.get(part, {}))), *by_group]


def without_home(note: str) -> str:
    """Shorten the absolute paths in a note to their last part, as a report is passed around."""
    note = note.replace(str(Path.home()), "~") if Path.home().name else note
    return _FOLDERS.sub("", note)
