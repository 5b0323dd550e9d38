"""Reading parameters back from the table that `fit` returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...experiment.simulation.model_choice import ModelChoice, configure
from ...experiment.tasks import TASKS
from ...models import MODELS, Model
from ...models.arrays import Floats
from ...models.responses import RESPONSE_PARAMETERS
from ...stimuli.errors import CitywError
from ..tasks.sample import Sample

_TABLE = "the fitted table"


@dataclass(frozen=True)
class Chosen:
    """A model, the values that were given by name, and any table of fits. Values by name come first."""

    model: Model
    given: dict[str, float]
    table: pd.DataFrame | None

    def values(self, task: str, sample: Sample | None = None) -> dict[str, Floats]:
        """Return the table's values for a sample's people, or else for each of its rows of the task."""
        if self.table is None:
            return {}
        rows = self._rows(self.table[self.table["task"] == task], task, sample)
        kind = TASKS[task].modelled_as
        parameters = [self.model.parameter(name) for name in self.model.use(kind).defaults]
        # A group's fit has no `noise`.
        parameters += [parameter for parameter in RESPONSE_PARAMETERS[kind] if parameter.name in rows]
        values = {}
        for parameter in (known for known in parameters if known.name not in self.given):
            if parameter.name not in rows:
                raise CitywError(f"{_TABLE} has no column {parameter.name}, which {self.model.name} needs")
            numbers = []
            for who, value in rows[parameter.name].items():
                if pd.isna(value):
                    raise CitywError(f"{_TABLE} has no {parameter.name} for {who} in {task}: leave them out")
                try:
                    numbers.append(parameter.checked(value))
                except CitywError as error:
                    raise CitywError(f"{_TABLE}, {who}: {error}") from None
            values[parameter.name] = np.array(numbers)
        return values

    @property
    def is_by_participant(self) -> bool:
        """Say whether each person has values of their own."""
        return self.table is not None and "participant" in self.table

    @property
    def is_by_group(self) -> bool:
        """Say whether several groups each have values of their own."""
        if self.table is None or self.is_by_participant or "group" not in self.table:
            return False
        return self.table["group"].nunique(dropna=False) > 1

    def _rows(self, rows: pd.DataFrame, task: str, sample: Sample | None) -> pd.DataFrame:
        """Return the rows that apply, with an index that says whose they are."""
        if rows.empty:
            raise CitywError(f"{_TABLE} has no fit of {task}")
        participants = [] if sample is None else sample.people["participant"].tolist()
        if self.is_by_participant:
            rows = rows.set_axis([f"participant {str(name)!r}" for name in rows["participant"]])
            wanted = [f"participant {name!r}" for name in participants]
        elif self.is_by_group:
            if sample is None:
                raise CitywError(f"{_TABLE} has several groups: keep one group's row, or give trials=")
            rows = rows.set_axis([f"group {str(name)!r}" for name in rows["group"].fillna("")])
            wanted = [f"group {name!r}" for name in sample.groups]
        else:
            rows = rows.set_axis(["the group"] * len(rows))
            wanted = ["the group"] * len(participants)
        if rows.index.has_duplicates:
            raise CitywError(f"{_TABLE} has several {task} rows for {rows.index[rows.index.duplicated()][0]}")
        if missing := [who for who in wanted if who not in rows.index]:
            raise CitywError(
                f"{_TABLE} lacks {missing[0]} in {task}: fit them too, or leave out their trials"
            )
        return rows.loc[wanted] if wanted else rows


def table_among(*arguments: object) -> pd.DataFrame | None:
    """Return the one table of fits among a call's arguments, if there is one. `fitted` comes last."""
    tables = [argument for argument in arguments if isinstance(argument, pd.DataFrame)]
    if not isinstance(arguments[-1], pd.DataFrame | None):
        raise CitywError(
            f"fitted must be the DataFrame that `fit` returns, not {type(arguments[-1]).__name__}"
        )
    if len(tables) > 1:
        raise CitywError("give one table of fits; real people's trials go under trials=")
    if tables and (tables[0].empty or not {"task", "model"} <= set(tables[0].columns)):
        raise CitywError(f"{_TABLE} needs rows, and the columns task and model, as `fit` returns them")
    return tables[0] if tables else None


def chosen_from(
    model: ModelChoice | pd.DataFrame | None,
    table: pd.DataFrame | None,
    tasks: list[str],
    parameters: Mapping[str, Any],
) -> Chosen:
    """Return the model that was named, or else the table's, and refuse a table of another one."""
    names = [] if table is None else sorted(set(map(str, table["model"])))
    if model is None or isinstance(model, pd.DataFrame):
        if not names:
            raise CitywError("name a model, or give the table that `fit` returns")
        if len(names) > 1:
            raise CitywError(f"{_TABLE} holds {' and '.join(names)}: name the model to use")
        if names[0] not in MODELS:
            raise CitywError(f"{_TABLE} is of {names[0]}, which is not built in: give its file as the model")
        model = names[0]
    found, given = configure(model, tasks, parameters)
    if table is not None and found.name not in names:
        raise CitywError(f"{_TABLE} is of {' and '.join(names)}, not {found.name}")
    return Chosen(found, given, None if table is None else table[table["model"] == found.name])
