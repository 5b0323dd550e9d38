"""One task's part of an analysis, as the tables, figures and sentences read it."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from ...experiment.settings import section_name
from ...stimuli.published import OBSERVED
from ...stimuli.trial import TASK_TITLES
from ..display.names import source_title
from ..display.text import clean
from ..pipeline.exclusions import INCLUDED

if TYPE_CHECKING:
    from ..report.analysis import Analysis


class TaskView:
    """`view["anova"]` is the task's rows of that table, and is empty where there are none."""

    def __init__(self, analysis: "Analysis", task: str) -> None:
        self.analysis, self.task = analysis, task
        self.title, self.labels = TASK_TITLES[task], analysis.labels.get(task, ())
        self._rows: dict[str, pd.DataFrame] = {}

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._rows:
            table = self.analysis.tables.get(name)
            self._rows[name] = pd.DataFrame() if table is None else table[table["task"] == self.task]
        return self._rows[name]

    def observed(self, name: str) -> pd.DataFrame:
        """Return the people's rows of a table."""
        return self[name][self[name]["source"] == OBSERVED]

    def titled(self, title: str) -> str:
        """Add the task to a title, and the mark of data that are not a study's own."""
        return f"{self.title}: {title}" + (f" ({', '.join(self.labels)} data)" if self.labels else "")

    def name(self, source: Any) -> str:
        """Return a source's printed name."""
        return source_title(str(source), self.analysis.titles)

    def wide(self, name: str, index: str | list[str], value: str, columns: str = "source") -> pd.DataFrame:
        """Return a column of a table with one column for each source, all in the table's own order."""
        table = self[name]
        order = table.set_index(index).index.unique()
        wide = table.pivot(index=index, columns=columns, values=value)
        return wide.reindex(index=order, columns=table[columns].unique())

    @property
    def verdict(self) -> str:
        """The model comparison in words, if the task has one."""
        return clean(self["verdicts"]["verdict"].item()) if len(self["verdicts"]) else ""

    @cached_property
    def included(self) -> pd.DataFrame:
        """The participants who were analysed, and their conditions."""
        return self["participants"][self["participants"]["status"] == INCLUDED]

    @cached_property
    def trials(self) -> pd.DataFrame:
        """Their trials."""
        trials = self.analysis.trials
        return trials[
            (trials["task"] == self.task) & trials["participant"].isin(self.included["participant"])
        ]

    @cached_property
    def sidecars(self) -> list[dict[str, Any]]:
        """The records of their sessions, but only if those speak for all of them."""
        keys = [(participant, self.task) for participant in self.included["participant"]]
        found = [self.analysis.sessions[key] for key in keys if key in self.analysis.sessions]
        return found if len(found) == len(keys) else []

    @cached_property
    def design(self) -> dict[str, Any]:
        """The task's settings as they were run, or nothing where that is not known."""
        designs = [each["settings"].get(section_name(self.task), {}) for each in self.sidecars]
        first = designs[0] if designs else {}
        return {
            name: value for name, value in first.items() if all(each.get(name) == value for each in designs)
        }


def task_views(analysis: "Analysis") -> list[TaskView]:
    """Return a view of each task in which anyone was analysed."""
    return [view for task in TASK_TITLES if len((view := TaskView(analysis, task)).included)]
