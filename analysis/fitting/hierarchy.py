"""Empirical Bayes: a normal population on the search scale, by EM with Laplace's approximation."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...models.arrays import Floats
from .people import PersonFits
from .problem import COARSE_STEP
from .search import descend

FEWEST_PEOPLE = 5
_ROUNDS = 30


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
        problem = replace(fits.problem, prior=(mean, 1 / variance))
        points = descend(problem, points, 1, stride=COARSE_STEP).points
        unsure = problem.slope(points).variances()[:, 0]
        # The share of each person's estimate that their own data decide.
        reliability = (1 - unsure / variance).clip(1e-9)
        error = np.sqrt(variance / reliability.sum(axis=0))
        before, mean = (mean, np.sqrt(variance)), points[:, 0].mean(axis=0)
        variance = np.maximum(points[:, 0].var(axis=0) + unsure.mean(axis=0), 1e-6)
        if np.abs(np.subtract(before, (mean, np.sqrt(variance)))).max() < 1e-3:
            break
    return Population(mean, error, np.sqrt(variance), points[:, 0])
