"""The short way to write a model of classification: give each category's strength on each trial."""

from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np

from ..stimuli.errors import CitywError
from .arrays import Booleans, Floats, Values
from .base import Model, Responder, Use
from .by_task import by_task
from .classification import Classification
from .encoded import take
from .softmax import choice

# Learners are handed over a few at a time, so that a model's arrays hold about this many numbers.
_AT_ONCE = 2_000_000


class Trials:
    """What some learners met. Every array starts with the axes (learners, 1), which parameters broadcast over.

    Attributes
    ----------
    items
        (..., trials, attributes): each attribute's value, from 0, or -1 where it is hidden.
    feedback
        (..., trials, categories): 1 for the category that feedback gave. All are 0 on a test trial.
    exemplars
        (..., exemplars, attributes): the distinct study items.
    """

    def __init__(self, data: Classification) -> None:
        self.items, self.exemplars = data.items[:, None], data.exemplars[0][:, None]
        self.feedback = (data.labels[:, None, :, None] == np.arange(data.categories)).astype(float)
        self._is_exemplar = np.arange(self.exemplars.shape[2]) < data.exemplars[1][:, None, None, None]

    @cached_property
    def differences(self) -> Booleans:
        """(..., trials, exemplars, attributes): where the item visibly differs from the exemplar."""
        items = self.items[..., None, :]
        return np.asarray((items != self.exemplars[:, :, None]) & (items >= 0))

    @cached_property
    def counts(self) -> Floats:
        """(..., trials, exemplars, categories): how often the exemplar was taught as the category, before the trial."""
        is_shown = (self.items[..., None, :] == self.exemplars[:, :, None]).all(axis=-1) & self._is_exemplar
        taught = is_shown[..., None] * self.feedback[..., None, :]
        return np.asarray(taught.cumsum(axis=2) - taught)

    def summed(self, by_exemplar: Floats) -> Floats:
        """Sum values shaped (..., trials, exemplars) over each category's earlier members."""
        return np.asarray((by_exemplar.swapaxes(1, 2) @ self.counts[:, 0]).swapaxes(1, 2))


class Classifier(Model):
    """A model that does `classify` and the six types, given `parameters` and `strengths`.

    `strengths(trials, **parameters)` returns (..., trials, categories), before each trial's feedback. A category is
    chosen in proportion to e to its strength. Each parameter is shaped (learners, parameter sets, 1, 1).
    """

    strengths: Callable[..., Floats]

    def uses(self) -> Mapping[str, Use]:
        """Free every parameter."""
        defaults = {parameter.name: parameter.default for parameter in self.parameters}
        return by_task(classification=Use(defaults, free=tuple(defaults)))

    def learn(self, data: Classification, values: Values) -> Responder:
        """Turn the strengths into the probability of the asked category."""
        names = [parameter.name for parameter in self.parameters]
        learners, sets, _ = np.broadcast_shapes(
            (len(data.rows), 1, 1), *(values[name].shape for name in names)
        )
        predicted = np.empty((learners, sets, data.rows.shape[1]))
        size = predicted[0].size * max(data.exemplars[0].shape[1], data.categories)
        step = max(1, _AT_ONCE // size)
        for part in (slice(first, first + step) for first in range(0, learners, step)):
            given = {
                name: np.broadcast_to(values[name], (learners, sets, 1))[part, ..., None] for name in names
            }
            predicted[part] = self._asked(take(data, part), given, sets)
        return lambda _: predicted

    def _asked(self, data: Classification, values: Values, sets: int) -> Floats:
        strengths = np.asarray(self.strengths(Trials(data), **values), float)
        wanted = (len(data.rows), sets, data.rows.shape[1], data.categories)
        if strengths.shape[-2:] != wanted[2:]:
            raise CitywError(
                f"{self.name}'s strengths must end in the axes (trials, categories), here {wanted[2:]}, "
                f"but are shaped {strengths.shape}"
            )
        if not np.isfinite(strengths).all():
            raise CitywError(
                f"{self.name}'s strengths must be finite: is there a logarithm of 0, or a 0 / 0?"
            )
        asked_first = (data.asked[:, None, :, None] + np.arange(data.categories)) % data.categories
        ordered = np.take_along_axis(np.broadcast_to(strengths, wanted), asked_first, axis=3)
        return choice((ordered[..., :1] - ordered[..., 1:]).swapaxes(2, 3), np.ones((1, 1, 1)))
