"""What the arrays of every task have in common: people on the first axis, and padding."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

import numpy as np

from .arrays import Floats, Integers, Values

Columns = Mapping[str, Any]
_Data = TypeVar("_Data")
NONE = -1  # Padding, a hidden attribute, or no label.


@dataclass(frozen=True)
class Encoded:
    """`rows` is shaped (people, trials): the source row of each trial that is predicted, then -1."""

    rows: Integers
    # If so, every array has the trials on its second axis.
    every_trial_is_predicted: ClassVar[bool] = False

    @property
    def chance(self) -> Floats:
        """The prediction for a guess, on each trial."""
        return np.full(self.rows.shape, 0.5)

    def learned_by(self, model: Any, values: Values) -> Callable[[Values], Floats]:
        """Take a model through the trials, and return its responder."""
        return model.learn(self, values)  # type: ignore[no-any-return]


def take(data: _Data, people: Any) -> _Data:
    """Return the same data for some of the people."""
    if dataclasses.is_dataclass(data) and not isinstance(data, type):
        parts = {field.name: take(getattr(data, field.name), people) for field in dataclasses.fields(data)}
        return dataclasses.replace(data, **parts)
    return data[people] if isinstance(data, np.ndarray) else data


def grouped(group: Integers, chosen: Any, groups: int) -> Integers:
    """Return the chosen rows of each group in order, padded with -1."""
    rows = np.flatnonzero(chosen)
    rows = rows[np.argsort(group[rows], kind="stable")]
    counts = np.bincount(group[rows], minlength=groups)
    padded = np.full((groups, counts.max(initial=1)), -1)
    padded[np.arange(padded.shape[1]) < counts[:, None]] = rows
    return padded


def values_at(values: Any, rows: Integers, padding: int = -1) -> Any:
    """Return the values of padded rows."""
    return np.concatenate([values, np.full((1, *values.shape[1:]), padding, values.dtype)])[rows]
