"""Empirical Bayes: a normal population on the search scale, with Laplace's approximation for each person."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...models.arrays import Floats
from .people import PersonFits
from .problem import COARSE_STEP
from .search import descend

FEWEST_PEOPLE = 5
_ROUNDS, _UPDATES = 12, 15


class Population(NamedTuple):
    """Each parameter's mean, that mean's standard error and the spread between people; and each person's mode."""

    mean: Floats
    error: Floats
    spread: Floats
    points: Floats  # (people, parameters)


def fit_population(fits: PersonFits) -> Population:
    """Estimate the population, and draw each person toward it as far as their own data allow."""
    points = fits.points
    mean, variance = np.median(points[:, 0], axis=0), points[:, 0].var(axis=0) + 1e-4
    for _ in range(_ROUNDS):
        points = descend(
            replace(fits.problem, prior=(mean, 1 / variance)), points, 3, stride=COARSE_STEP
        ).points
        slope, before = fits.problem.slope(points), (mean, np.sqrt(variance))
        pull = (slope.curvature @ points[..., None])[:, 0, :, 0] - slope.gradient[:, 0]
        for _ in range(_UPDATES):
            mean, variance, error = _update(slope.curvature[:, 0], pull, mean, variance)
        # Half a step, since each person's parabola holds only near the mode that it was taken at.
        mean, variance = (mean + before[0]) / 2, ((np.sqrt(variance) + before[1]) / 2) ** 2
        if np.abs(np.subtract(before, (mean, np.sqrt(variance)))).max() < 5e-4:
            break
    points = descend(replace(fits.problem, prior=(mean, 1 / variance)), points, 5, stride=COARSE_STEP).points
    return Population(mean, error, np.sqrt(variance), points[:, 0])


def _update(curvature: Floats, pull: Floats, mean: Floats, variance: Floats) -> tuple[Floats, Floats, Floats]:
    """Improve the population, given each person's log likelihood as the parabola pull x - x curvature x / 2.

    The mean is by generalised least squares, and the variances by MacKay's fixed point, which nears 0 far
    faster than EM does.
    """
    precision, identity = 1 / variance, np.eye(len(mean))
    posterior = np.linalg.inv(curvature + precision * identity)
    information = (precision[:, None] * (posterior @ curvature)).sum(axis=0)
    # The identity is a prior as wide as the whole range, for parameters that nobody's data decide.
    covariance = np.linalg.inv(information + identity)
    mean = (covariance @ (precision * (posterior @ pull[..., None]).sum(axis=0)[:, 0] + mean)).clip(0, 1)
    modes = (posterior @ (pull + precision * mean)[..., None])[..., 0]
    decided = (1 - np.einsum("pii->pi", posterior) * precision).sum(axis=0)
    variance = (((modes - mean) ** 2).sum(axis=0) / np.maximum(decided, 1e-9)).clip(1e-6, 0.25)
    return mean, variance, np.sqrt(np.diag(covariance))
