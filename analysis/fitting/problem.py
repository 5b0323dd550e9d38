"""Many small fitting problems, solved side by side.

A row is one person, one fold of a person, or one bootstrap sample. A point is a set of parameters on
the search scale (0 to 1), and arrays of points are shaped (rows, candidates, parameters).
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...models.arrays import Booleans, Floats, Values
from ...models.base import Model, Parameter, Responder
from ...models.encoded import Encoded, take
from ...stimuli.errors import CitywError
from .losses import Loss, evaluate

FINE_STEP = 1e-6
# Learning can jump when a parameter changes, so its slope is measured over a wide step.
COARSE_STEP = 0.02


class Slope(NamedTuple):
    """The loss at some points, and its derivatives in the parameters that are moving."""

    loss: Floats
    gradient: Floats
    curvature: Floats

    def variances(self) -> Floats:
        """Return each parameter's variance on the search scale, if the loss is a negative log likelihood."""
        covariance = np.linalg.inv(self.curvature + 1e-6 * np.eye(self.gradient.shape[-1]))
        return np.asarray(np.einsum("...ii->...i", covariance).clip(0))


@dataclass(frozen=True)
class Problem:
    """A model, data and loss. The parameters are ordered: `early`, `late`, then the loss's own."""

    learn: Callable[[Any, Values], Responder]
    data: Any
    observed: Floats  # (rows, trials)
    weight: Floats
    loss: Loss
    early: tuple[Parameter, ...]  # each change needs learning to run again
    late: tuple[Parameter, ...]
    held: Mapping[str, float]
    # The means and precisions of a normal prior on the search scale.
    prior: tuple[Floats, Floats] | None = None

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        """Return everything that is fitted."""
        return self.early + self.late + self.loss.parameters

    @cached_property
    def chance(self) -> Floats:
        """Return the probability of each prediction under a lapse. A fit to means has no use for it."""
        return self.data.chance if isinstance(self.data, Encoded) else self.weight

    @property
    def free(self) -> list[int]:
        """Return the places of the parameters that have room to move."""
        return [n for n, parameter in enumerate(self.parameters) if parameter.high > parameter.low]

    @classmethod
    def of(
        cls, model: Model, task: str, free: Iterable[str], hold: Mapping[str, float], **parts: Any
    ) -> "Problem":
        """Fit the `free` parameters that are not in `hold`, starting from the model's defaults for the task."""
        use, names = model.use(task), [name for name in free if name not in hold]
        fitted = [replace(model.parameter(name), default=use.defaults[name]) for name in names]
        return cls(
            early=tuple(parameter for parameter in fitted if parameter.name not in use.late),
            late=tuple(parameter for parameter in fitted if parameter.name in use.late),
            held={name: hold.get(name, value) for name, value in use.defaults.items() if name not in names},
            **parts,
        )

    def take(self, rows: Any) -> "Problem":
        """Return the same problem for some of the rows."""
        return replace(
            self, data=take(self.data, rows), observed=self.observed[rows], weight=self.weight[rows]
        )

    def point(self, values: Mapping[str, Any]) -> Floats:
        """Return one candidate for each row, from one value, or one a row, for each parameter."""
        point = np.empty((len(self.observed), 1, len(self.parameters)))
        for n, parameter in enumerate(self.parameters):
            point[:, 0, n] = parameter.to_unit(values.get(parameter.name, parameter.default))
        return point

    def values(self, points: Floats) -> dict[str, Floats]:
        """Return each parameter on its own scale, held ones included, shaped (rows, candidates, 1)."""
        fitted = {p.name: p.from_unit(points[..., n, None]) for n, p in enumerate(self.parameters)}
        return {name: np.full((1, 1, 1), value) for name, value in self.held.items()} | fitted

    def predict(self, points: Floats) -> Floats:
        """Return the model's predictions, before any offset or lapse."""
        values = self.values(points)
        # Candidates that differ only in late parameters share one run of learning.
        if (points[..., : len(self.early)] == points[:, :1, : len(self.early)]).all():
            values |= {parameter.name: values[parameter.name][:, :1] for parameter in self.early}
        shape = (*points.shape[:2], self.observed.shape[1])
        predicted = np.broadcast_to(self.learn(self.data, values)(values), shape)
        if not np.isfinite(predicted).all():
            raise CitywError("the model predicts a value that is not a number within its parameters' bounds")
        return predicted

    def screen(self, points: Floats) -> tuple[Floats, Floats]:
        """Return the points with a guess at their response parameters, and a rough loss for each."""
        predicted, points = self.predict(points), points.copy()
        guesses = self.loss.guess(self.observed[:, None] - predicted, self.weight)
        for n, guess in enumerate(guesses, len(self.early + self.late)):
            points[..., n] = self.parameters[n].to_unit(guess)
        stacked = np.array(predicted[None], order="C")
        return points, self._slope(
            stacked, points, self.values(points), [], np.ones(points.shape[:2], bool)
        ).loss

    def slopes(
        self, start: Floats, first: int, stride: float = COARSE_STEP
    ) -> Callable[[Floats, Booleans], Slope]:
        """Return a function for the slope in the parameters from `first` on; the others stay as in `start`."""
        learned = self.learn(self.data, self.values(start)) if first == len(self.early) else None
        moving = range(first, len(self.early + self.late))

        def slope_at(points: Floats, active: Booleans) -> Slope:
            values = self.values(points)
            respond = learned or self.learn(self.data, values)
            predicted = np.empty((1 + len(moving), *points.shape[:2], self.observed.shape[1]))
            predicted[0], steps = respond(values), []
            for n in moving:
                is_early, here = n < len(self.early), points[..., n, None]
                size = stride if is_early else FINE_STEP
                step = np.where((here + size > 1) | (here + size < 0), -size, size)
                moved = values | {self.parameters[n].name: self.parameters[n].from_unit(here + step)}
                predicted[1 + n - first] = (self.learn(self.data, moved) if is_early else respond)(moved)
                steps.append(step)
            slope = self._slope(predicted, points, values, steps, active)
            if self.prior is None:
                return slope
            away, precision = points - self.prior[0], self.prior[1]
            return Slope(
                slope.loss + 0.5 * away**2 @ precision,
                slope.gradient + (away * precision)[..., first:],
                slope.curvature + np.diag(precision[first:]),
            )

        return slope_at

    def slope(self, points: Floats) -> Slope:
        """Return the slope in every parameter."""
        return self.slopes(points, 0)(points, np.ones(points.shape[:2], bool))

    def _slope(
        self, predicted: Floats, points: Floats, values: Values, steps: list[Floats], active: Booleans
    ) -> Slope:
        shape, nothing = points.shape[:2], np.empty((*points.shape[:2], 0))
        response = np.concatenate([nothing, *(values[p.name] for p in self.loss.parameters)], axis=-1)
        slopes = [p.slope(values[p.name]) for p in self.loss.parameters]
        scale = np.concatenate([nothing, *(1 / step for step in steps), *slopes], axis=-1)
        size = scale.shape[-1]
        slope = Slope(np.full(shape, np.inf), np.zeros((*shape, size)), np.zeros((*shape, size, size)))
        contiguous = map(
            np.ascontiguousarray, (self.observed, self.weight, self.chance, response, scale, active)
        )
        evaluate(self.loss.code, predicted, *contiguous, *slope)  # type: ignore[arg-type,call-arg]
        return slope
