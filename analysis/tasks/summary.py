"""What the analysis computes from one sample of a task."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...models import Model
from ...models.arrays import Booleans, Floats, Integers
from ...models.compiled import kernel
from ...stimuli.published import OBSERVED
from ..fitting.evidence import Evidence
from ..fitting.group import Cells, GroupFit, fit_group
from ..fitting.population import PopulationFit
from ..fitting.ranking import Ranking
from ..fitting.shares import Candidates
from ..statistics.stacking import Tables
from .sample import Sample


class StudySequence(NamedTuple):
    """What one person studied, in order."""

    about: str  # which condition or part of the task it is
    items: Integers  # (trials, attributes)
    labels: Integers | None = None  # None without feedback
    start: Integers | None = None  # what is known beforehand, as items


class Summary:
    """The measures of one task, for one sample."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        # Sentences on what could not be computed.
        self.notes: list[str] = []

    @property
    def has_means(self) -> bool:
        """Whether there is anything for a group fit to aim at."""
        return True

    def cells(self, seed: int) -> Cells:
        """Return what a group fit aims at."""
        raise NotImplementedError

    def fit_group(
        self,
        model: Model,
        hold: Mapping[str, float],
        refits: Floats,
        seed: int,
        people: PopulationFit | None = None,
    ) -> GroupFit:
        """Fit a model to the group's means. `people` is its fit to the individual trials, if that is at hand."""
        return fit_group(self.cells(seed), model, hold, refits)

    def expected(self, model: Model, evidence: Evidence, included: Booleans) -> Floats:
        """Return what `tables`, `residuals` and `patterns` need of people's own fits: each trial's mean."""
        # An excluded person may have had more trials than any other.
        return evidence.people.expected[included, : self.sample.responses.observed.shape[1]]

    def residuals(self, expected: Floats) -> pd.DataFrame:
        """Return each person's measures less a model's, given its expected response on every trial."""
        raise NotImplementedError

    def least_errors(self, expected: Floats) -> dict[str, float]:
        """Return the least standard error of those `residuals` whose spread among people can be 0 by chance."""
        return {}

    def answers(self, ranking: Ranking) -> list[str]:
        """Return what the ranking says on the questions that the task was designed to ask."""
        return []

    def tables(
        self,
        models: Mapping[str, Model],
        group: Mapping[str, GroupFit],
        expected: Mapping[str, Floats],
        seed: int,
    ) -> Tables:
        """Return the task's tables, given each model's group fit and its predictions from each person's own fit."""
        raise NotImplementedError

    def study_sequence(self, couplet: str | None) -> StudySequence | None:
        """Return what the sample's one person studied, if the task has such a thing."""
        return None

    def measures(self) -> dict[str, Any]:
        """Return each measure of a person, with a value for each."""
        raise NotImplementedError

    def final_measures(self) -> dict[str, Any]:
        """Return the measures at the end of a session, for comparing groups whose sessions differ in length."""
        return {}

    def within_cells(self) -> pd.DataFrame | None:
        """Return each person's row of a mixed ANOVA, if the task has one. The columns have a level for each factor."""
        return None

    def headline(self) -> dict[str, float]:
        """Return the few results that are shown with and without exclusions."""
        raise NotImplementedError

    def patterns(self, tables: Tables, expected: Mapping[str, Floats]) -> list[dict[str, Any]]:
        """Return which qualitative patterns the people show, and which models get them right."""
        return []


class OutcomeSummary(Summary):
    """A task in which each person has one outcome. What a model `expected` is the share of each."""

    outcome_names: tuple[str, ...]
    # The name of each outcome's share.
    outcome_measures: tuple[str, ...]
    # Each person's place among those, or -1 where they give no evidence.
    outcomes: Integers

    @property
    def counts(self) -> Integers:
        """How many people had each outcome."""
        return np.bincount(self.outcomes[self.outcomes >= 0], minlength=len(self.outcome_measures))

    def descriptions(self) -> list[str]:
        """Return what each person did, in words."""
        raise NotImplementedError

    def candidates(self, model: Model, hold: Mapping[str, float], seed: int) -> Candidates:
        """Return what a model, or the baseline, predicts over a spread of its parameters."""
        raise NotImplementedError


def pattern_rows(
    name: str, measure: str, values: "pd.Series[float]", margin: float, right: "pd.Series[bool]"
) -> list[dict[str, Any]]:
    """Describe a pattern for each source. Models are tested only if people show it, by a `margin` above 0."""
    shown = margin > 0
    verdicts = right.map({True: "right", False: "wrong"}) if shown else pd.Series("not tested", values.index)
    verdicts[OBSERVED] = "shown" if shown else "not tested" if np.isnan(margin) else "not shown"
    return [
        {"pattern": name, "measure": measure, "source": source, "value": value, "result": result}
        for source, value, result in zip(values.index, values, verdicts, strict=True)
    ]


def cell_sums(values: Floats, cell: Integers, share: Floats, cells: int) -> Floats:
    """Sum (people, candidates, trials) into (candidates, cells), given each trial's cell and its weight there."""
    sums = np.zeros((values.shape[1], cells))
    _add_to_cells(
        np.ascontiguousarray(values), np.ascontiguousarray(cell, np.uint32), np.ascontiguousarray(share), sums
    )
    return sums


@kernel
def _add_to_cells(values: Floats, cell: Integers, share: Floats, sums: Floats) -> None:
    for candidate in range(values.shape[1]):
        for person in range(values.shape[0]):
            for t in range(values.shape[2]):
                sums[candidate, cell[person, t]] += share[person, t] * values[person, candidate, t]


def person_sums(values: Floats, cell: Integers, cells: int) -> Floats:
    """Sum (people, trials) into (people, cells)."""
    place = np.arange(len(values))[:, None] * cells + cell
    return np.bincount(place.ravel(), values.ravel(), len(values) * cells).reshape(-1, cells).astype(float)
