"""One task's part of an analysis, as the tables, figures and sentences read it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from ...experiment.settings import Settings
from ...experiment.tasks import TASKS
from ...models.base import Parameter
from ...stimuli.published import OBSERVED
from ...stimuli.trial import STUDY, TEST
from ..display.names import source_title
from ..display.text import clean, italic

INCLUDED, EXCLUDED, LEFT_OUT = STATUSES = ("included", "excluded", "left out")
GROUP = "group"
# Why a model has no result for a pattern.
CANNOT, NOT_COMPARED = "does not do the task", "not compared"
# The group of the people who have none.
NO_VALUE = "(no value)"


class Walkthrough(NamedTuple):
    """SUSTAIN's clusters and attention on one participant's study trials."""

    participant: str
    about: str
    history: pd.DataFrame


@dataclass(frozen=True, repr=False)
class Computed:
    """Everything that an analysis computed, and what from. `cityw.Analysis` describes the fields."""

    tables: dict[str, pd.DataFrame]
    trials: pd.DataFrame
    labels: dict[str, tuple[str, ...]]
    titles: dict[str, str]
    notes: list[str]
    settings: Settings
    sessions: dict[tuple[str, str], dict[str, Any]]
    files: list[str]
    seed: int
    walkthroughs: dict[str, Walkthrough]
    specifications: dict[str, dict[str, list[Parameter]]]
    withdrawn: int = 0
    person_points: dict[str, pd.DataFrame] = field(default_factory=dict)


class TaskView:
    """`view["anova"]` is the task's rows of that table, and is empty where there are none.

    Given a group, it has only that group's rows of the tables that have groups. Tasks see no other kind of view.
    """

    def __init__(self, analysis: Computed, task: str, group: str | None = None, suffix: str = "") -> None:
        # The suffix ends the names of a group's tables and figures.
        self.analysis, self.task, self.group, self.suffix = analysis, task, group, suffix
        self.title, self.labels = TASKS[task].title, analysis.labels.get(task, ())
        if group is not None:
            self.title += f", group {clean(group)}"
        self._rows: dict[str, pd.DataFrame] = {}

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._rows:
            table = self.analysis.tables.get(name)
            rows = pd.DataFrame() if table is None else table[table["task"] == self.task]
            self._rows[name] = rows[rows[GROUP] == self.group] if self.group and GROUP in rows else rows
        return self._rows[name]

    @cached_property
    def groups(self) -> list["TaskView"]:
        """A view of each group; or just this one, where there are none."""
        if self.group or GROUP not in self.included or self.included[GROUP].isna().all():
            return [self]
        # Names may differ only in what a file name cannot hold, so they are numbered too.
        return [
            TaskView(
                self.analysis,
                self.task,
                name,
                f"_{n}-{re.sub('[^a-z0-9]', '', name.lower())[:30]}".rstrip("-"),
            )
            for n, name in enumerate(in_group_order(self.included[GROUP]), 1)
        ]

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
        designs = [sidecar["settings"].get(TASKS[self.task].section, {}) for sidecar in self.sidecars]
        first = designs[0] if designs else {}
        shared = {
            name: value
            for name, value in first.items()
            if all(design.get(name) == value for design in designs)
        }
        # Pooled designs have no one procedure, unless only a table of materials differs.
        return shared if all(isinstance(first[name], dict) for name in first.keys() - shared) else {}

    def ran_with_defaults(self, *names: str) -> bool:
        """Say whether these settings had their defaults, as far as the sidecars and the logged exposures tell."""
        task = TASKS[self.task]
        defaults = task.settings_type().model_dump(mode="json")
        designs = [each["settings"].get(task.section, {}) for each in self.sidecars]
        if "exposure" in names:
            designs += [{"exposure": seconds} for seconds in self.trials["exposure"].dropna().unique()]
        return all(design[name] == defaults[name] for design in designs for name in names if name in design)

    @property
    def phases(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Their study trials, and their test trials."""
        return self.trials[self.trials["phase"] == STUDY], self.trials[self.trials["phase"] == TEST]

    @property
    def about_intervals(self) -> str:
        """A sentence on where the observed intervals come from."""
        alone, ways = self.included["condition"].value_counts(dropna=False) == 1, []
        if not alone.all():
            ways.append(f"are {italic('t')} intervals over participants")
        if alone.any():
            ways.append("come, for a single participant, from their own trials")
        return f"Observed intervals {', or '.join(ways)}."

    def pace(self, what: str) -> Iterator[str]:
        """Yield a sentence on how long each timed trial lasted, if that is known."""
        exposures = (
            [self.design["exposure"]]
            if "exposure" in self.design
            else self.trials["exposure"].dropna().unique()
        )
        if len(exposures) == 1:
            gap = (
                f", followed by a blank screen for {self.design['gap']:g} s" if self.design.get("gap") else ""
            )
            yield f"Each {what} was shown for {exposures[0]:g} s{gap}."


def task_views(analysis: Computed) -> list[TaskView]:
    """Return a view of each task in which anyone was analysed."""
    return [view for task in TASKS if len((view := TaskView(analysis, task)).included)]


def in_group_order(names: Iterable[str]) -> list[str]:
    """Return the distinct groups in alphabetical order, with the people who have none last."""
    return sorted(set(names), key=lambda name: (name == NO_VALUE, name))
