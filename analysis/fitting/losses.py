"""What a fit minimises, with its gradient and its Gauss-Newton curvature.

Each kernel takes `predicted`, shaped (1 + moved, rows, candidates, trials): the predictions, then the
predictions after a small step in each model parameter. Derivatives are with respect to the search
scale. Response parameters follow the model's, and their derivatives are exact.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...models.arrays import Booleans, Floats
from ...models.base import Parameter
from ...models.compiled import inlined, summing_kernel
from ...models.responses import LAPSE, NOISE, OFFSET
from ...models.vector_math import LOG2_E, log2

_LOG_ROOT_TAU = 0.5 * math.log(math.tau)
_RATINGS, _CHOICES, _SQUARES = range(3)


@dataclass(frozen=True)
class Loss:
    """A loss, the response parameters that it adds, and a first guess at them from the residuals."""

    code: int
    parameters: tuple[Parameter, ...]
    guess: Callable[[Floats, Floats], list[Floats]]
    # A search stops when it expects to gain less than this.
    tolerance: float


def _guess_offset_and_noise(residual: Floats, weight: Floats) -> list[Floats]:
    share = (weight / np.maximum(weight.sum(axis=-1, keepdims=True), 1e-9))[..., None]
    mean = (residual @ share)[..., 0]
    return [mean, np.sqrt(np.maximum((residual**2 @ share)[..., 0] - mean**2, 0))]


# The floors keep the likelihood finite for a person who is predicted perfectly, or wrongly with certainty.
RATINGS = Loss(_RATINGS, (OFFSET, replace(NOISE, low=0.01)), _guess_offset_and_noise, 2e-5)
CHOICES = Loss(
    _CHOICES,
    (replace(LAPSE, default=0.02, low=0.001),),
    lambda residual, _: [np.full(residual.shape[:2], 0.02)],
    2e-5,
)
SQUARES = Loss(_SQUARES, (), lambda *_: [], 1e-9)


@inlined
def _tail(z: float) -> tuple[float, float]:
    """Return -log Phi(z), and phi(z) / Phi(z)."""
    if z < -30:
        return 0.5 * z * z + math.log(-z) + _LOG_ROOT_TAU + 1 / (z * z), -z - 1 / z
    mass = 0.5 * math.erfc(-z / math.sqrt(2))
    return -math.log(mass), math.exp(-0.5 * z * z - _LOG_ROOT_TAU) / mass


@summing_kernel
def evaluate(
    code: int,
    predicted: Floats,
    observed: Floats,
    weight: Floats,
    chance: Floats,
    response: Floats,
    scale: Floats,
    active: Booleans,
    loss: Floats,
    gradient: Floats,
    curvature: Floats,
) -> None:
    """Fill the last three arguments for each active (row, candidate).

    `scale` holds 1 / step for each moved parameter, then each response parameter's slope on the search scale.
    """
    moved, trials, size = len(predicted) - 1, predicted.shape[3], gradient.shape[2]
    # The loss of a trial is a function of one number z, with this slope and bend; `change` is z's own gradient.
    slope, bend, change = np.empty(trials), np.empty(trials), np.empty((size, trials))
    for row in range(predicted.shape[1]):
        y, w = observed[row], weight[row]
        for c in range(predicted.shape[2]):
            if not active[row, c]:
                continue
            mean, total, inside = predicted[0, row, c], 0.0, 0.0
            if code == _RATINGS:  # normal, censored at 0 and 1
                offset, noise = response[row, c, 0], response[row, c, 1]
                along = 1 / noise
                for t in range(trials):
                    z, within = (mean[t] + offset - y[t]) * along, w[t] * (y[t] > 0) * (y[t] < 1)
                    total += within * 0.5 * z * z
                    inside += within
                    slope[t], bend[t] = within * z, within
                    change[moved, t], change[moved + 1, t] = along, -z * along
                total += inside * (math.log(noise) + _LOG_ROOT_TAU)
                for t in range(trials):
                    if w[t] > 0 and not 0 < y[t] < 1:
                        side = 2 * y[t] - 1
                        z = side * (mean[t] + offset - y[t]) * along
                        surprise, hazard = _tail(z)
                        total += w[t] * surprise
                        slope[t], bend[t] = -w[t] * side * hazard, w[t] * max(hazard * (hazard + z), 0.0)
            elif code == _CHOICES:  # Bernoulli, with lapses
                lapse = response[row, c, 0]
                along = 1 - lapse
                for t in range(trials):
                    p = along * mean[t] + chance[row, t] * lapse
                    signed = p + y[t] - 1  # p where the choice was correct, and p - 1 where not
                    total -= w[t] * log2(abs(signed)) / LOG2_E
                    slope[t], bend[t] = -w[t] / signed, w[t] / (p * (1 - p))
                    change[moved, t] = chance[row, t] - mean[t]
            else:
                along = 1.0
                for t in range(trials):
                    total += w[t] * (mean[t] - y[t]) ** 2
                    slope[t], bend[t] = 2 * w[t] * (mean[t] - y[t]), 2 * w[t]

            loss[row, c] = total
            for i in range(moved):
                for t in range(trials):
                    change[i, t] = along * (predicted[i + 1, row, c, t] - mean[t])
            for i in range(size):
                total = 0.0
                for t in range(trials):
                    total += slope[t] * change[i, t]
                gradient[row, c, i] = total * scale[row, c, i]
                for j in range(i + 1):
                    total = 0.0
                    for t in range(trials):
                        total += bend[t] * change[i, t] * change[j, t]
                    curvature[row, c, i, j] = curvature[row, c, j, i] = (
                        total * scale[row, c, i] * scale[row, c, j]
                    )
            if code == _RATINGS:  # the log(noise) term
                per_unit = scale[row, c, size - 1] * along
                gradient[row, c, size - 1] += inside * per_unit
                curvature[row, c, size - 1, size - 1] += inside * per_unit**2


@summing_kernel
def score_trials(
    code: int, predicted: Floats, observed: Floats, chance: Floats, response: Floats, scores: Floats
) -> None:
    """Fill `scores`, shaped like `predicted` (rows, candidates, trials), with each response's log likelihood."""
    trials = predicted.shape[2]
    for row in range(len(predicted)):
        y, guess = observed[row], chance[row]
        at_an_end = np.flatnonzero((y <= 0) | (y >= 1))
        for c in range(predicted.shape[1]):
            mean, score = predicted[row, c], scores[row, c]
            if code == _RATINGS:
                offset, along = response[row, c, 0], 1 / response[row, c, 1]
                height = math.log(along) - _LOG_ROOT_TAU
                for t in range(trials):
                    score[t] = height - 0.5 * ((mean[t] + offset - y[t]) * along) ** 2
                for t in at_an_end:
                    score[t] = -_tail((2 * y[t] - 1) * (mean[t] + offset - y[t]) * along)[0]
            else:
                lapse = response[row, c, 0]
                for t in range(trials):
                    score[t] = log2(abs((1 - lapse) * mean[t] + guess[t] * lapse + y[t] - 1)) / LOG2_E
