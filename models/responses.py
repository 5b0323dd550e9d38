"""How a model's prediction becomes a person's response. Every model shares these parameters."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .arrays import Floats
from .base import Parameter
from .by_task import by_task

OFFSET = Parameter("offset", 0.0, -0.5, 0.5)
NOISE = Parameter("noise", 0.2, 0.0, 5.0, knee=0.01)
LAPSE = Parameter("lapse", 0.0, 0.0, 0.5)
RESPONSE_PARAMETERS: dict[str, tuple[Parameter, ...]] = by_task(
    city_w=(OFFSET, NOISE), animals=(LAPSE,), sorting=(), classification=(LAPSE,)
)


def is_rated(task: str) -> bool:
    """Say whether the responses are ratings, and not choices."""
    return NOISE in RESPONSE_PARAMETERS[task]


def expected(
    task: str, prediction: Floats, values: Mapping[str, Any], chance: Floats | float = 0.5
) -> Floats:
    """Return the rating with its offset, or a choice's probability when a share `lapse` of the choices are guesses."""
    if is_rated(task):
        return np.asarray(np.clip(prediction + values.get("offset", 0.0), 0, 1))
    return np.asarray(prediction + values.get("lapse", 0.0) * (chance - prediction))


def mean_response(
    task: str, prediction: Floats, values: Mapping[str, Any], chance: Floats | float = 0.5
) -> Floats:
    """Like `expected`, but allow for noise: ratings stop at 0 and 1, which draws their mean toward the middle."""
    if not is_rated(task):
        return expected(task, prediction, values, chance)
    mean, noise = prediction + values["offset"], values["noise"]
    return np.asarray(noise * (_positive_part(mean / noise) - _positive_part((mean - 1) / noise)))


def _positive_part(mean: Floats) -> Floats:
    """Return the mean of max(x, 0), for x normal with a standard deviation of 1."""
    from scipy.special import ndtr

    return np.asarray(mean * ndtr(mean) + np.exp(-(mean**2) / 2) / np.sqrt(2 * np.pi))


def sample(task: str, prediction: Floats, values: Mapping[str, Any], random: np.random.Generator) -> Floats:
    """Draw ratings in whole percents, as proportions; or 1 for a correct choice and 0 for an error."""
    if is_rated(task):
        noisy = prediction + values["noise"] * random.standard_normal(prediction.shape)
        return expected(task, noisy, values).round(2)
    return (random.random(prediction.shape) < expected(task, prediction, values)).astype(float)
