"""One task's trials, as a table and as the arrays that models and summaries read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...experiment.tasks import TASKS
from ...models.arrays import Booleans
from ...models.classification import Problems
from ...models.encoding import encode
from ...models.responses import is_rated
from ...stimuli.errors import CitywError
from ..fitting.people import Responses


@dataclass(frozen=True)
class Sample:
    """`trials` is tidy and sorted by participant and trial. Arrays have a row for each participant."""

    task: str
    trials: pd.DataFrame
    # Response parameters that the task holds for every model.
    held: Mapping[str, float] = field(default_factory=dict)

    @property
    def kind(self) -> str:
        """Return the name that models know the task by."""
        return TASKS[self.task].modelled_as

    @cached_property
    def person(self) -> Any:
        """Return each trial's participant, counted from 0."""
        return pd.factorize(self.trials["participant"])[0]

    @cached_property
    def people(self) -> pd.DataFrame:
        """Return each participant and their condition. Someone who had several has them all, in alphabetical order."""
        runs = self.trials[["participant", "condition"]].drop_duplicates().reset_index(drop=True)
        if not runs["participant"].duplicated().any():
            return runs
        return (
            runs.groupby("participant", sort=False)["condition"]
            .agg(lambda names: ", ".join(sorted(names)))
            .reset_index()
        )

    @cached_property
    def groups(self) -> "pd.Series[str]":
        """Return each participant's group in the data, which is "" where they have none."""
        return self.trials["group"].groupby(self.person).first().fillna("")

    @cached_property
    def conditions(self) -> dict[str, Booleans]:
        """Return who is in each condition, in order; in a task with none, everyone is in one."""
        conditions = self.people["condition"].fillna("").to_numpy(object)
        return {name: conditions == name for name in sorted(set(conditions))}

    @cached_property
    def responses(self) -> Responses:
        """Return the encoded trials and what was answered on them."""
        columns = {
            name: self.trials[name].to_numpy(object)
            for name in ("condition", "phase", "response", *TASKS[self.task].fields)
        }
        try:
            data = encode(self.kind, columns | {"person": self.person})
        except CitywError as error:
            files = self.trials["file"].dropna().unique()
            raise CitywError(f"{files[0] if len(files) == 1 else self.task}: {error}") from None
        response = self.trials["response"]
        if isinstance(data, Problems):
            scores = (data.given == data.asked).astype(float)
        elif is_rated(self.kind):
            scores = response.to_numpy(float, na_value=0)[data.rows] / 100
        else:
            scores = (response.to_numpy(object, na_value="") == columns["correct_response"])[
                data.rows
            ].astype(float)
        weight = (response.notna().to_numpy()[data.rows] & (data.rows >= 0)).astype(float)
        return Responses(self.kind, data, scores * weight, weight, self.held)

    def column(self, name: str, kind: type = object) -> Any:
        """Return a column at the predicted trials, shaped (people, trials). Padding holds another row's value."""
        rows = self.responses.data.rows
        return self.trials[name].to_numpy()[np.where(rows >= 0, rows, rows.max())].astype(kind)

    def only(self, people: Booleans) -> "Sample":
        """Return the sample of some of the participants."""
        return self if people.all() else replace(self, trials=self.trials[people[self.person]])

    def answers(self) -> Any:
        """Return how many responses each participant gave."""
        return np.bincount(self.person, self.trials["response"].notna()).astype(int)
