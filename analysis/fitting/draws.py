"""Importance sampling of each person's parameters.

A draw is a set of free parameters on the probit of the search scale, and arrays of draws are shaped
(people, draws, parameters). Nothing is maximised, so a likelihood that jumps does no harm.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from ...models.arrays import Floats
from ...stimuli.errors import CitywError
from .losses import score_trials
from .problem import Problem
from .search import spread_evenly

DRAWS = 256
# Learning is the slow part, so this many draws share one run of it, and differ only in late parameters.
_SHARING = 4
# This share of the draws comes from the population, in case a person's own region was misjudged.
_DEFENSIVE = 0.25
_WIDER = 1.2
# A person's region is judged from at least this many draws, so that it cannot collapse onto one.
_FEWEST_LEADERS = 20


class Population(NamedTuple):
    """Independent normal distributions, one for each free parameter."""

    mean: Floats
    spread: Floats

    def log_density(self, draws: Floats) -> Floats:
        """Return the log density of each draw, less the constant that all densities here share."""
        standard = (draws - self.mean) / self.spread
        return np.asarray(-0.5 * np.einsum("...i,...i", standard, standard) - np.log(self.spread).sum())


class Regions(NamedTuple):
    """Where each person's parameters probably lie: a normal distribution for each."""

    mean: Floats  # (people, parameters)
    covariance: Floats

    @classmethod
    def like(cls, population: Population, people: int) -> "Regions":
        """Return what is known of people before their trials are seen."""
        return cls(
            np.tile(population.mean, (people, 1)), np.tile(np.diag(population.spread**2), (people, 1, 1))
        )

    @classmethod
    def of(cls, draws: Floats, weights: Floats) -> "Regions":
        """Return the mean and covariance of weighted draws."""
        mean = (weights[:, None] @ draws)[:, 0]
        away = draws - mean[:, None]
        return cls(mean, (away * weights[..., None]).swapaxes(1, 2) @ away)

    def moved_toward(self, draws: Floats, log_weights: Floats) -> "Regions":
        """Return better regions. A part of the old covariance stays, which steadies the rounds."""
        ceiling = np.partition(log_weights, -_FEWEST_LEADERS, axis=1)[:, [-_FEWEST_LEADERS]]
        new = Regions.of(draws, special.softmax(np.minimum(log_weights, ceiling), axis=1))
        # A region that is on the move stretches along its path, or it would shrink to a halt on a slope.
        step = new.mean - self.mean
        return Regions(
            new.mean, 0.9 * new.covariance + 0.1 * self.covariance + step[:, None] * step[..., None]
        )


def draw_batch(
    problem: Problem, regions: Regions, population: Population, shifts: Floats, batch: int = 0
) -> tuple[Floats, Floats]:
    """Return a batch of draws for each person, and the log density that they were drawn from.

    `shifts`, shaped like the regions' means, holds the only random numbers. Batches continue one even sequence.
    """
    early, learners = len(problem.early), _learners(problem)
    even = spread_evenly(DRAWS, len(problem.free), skip=batch * DRAWS)
    even[:, :early] = np.tile(spread_evenly(learners, early, skip=batch * learners), (DRAWS // learners, 1))
    normal = special.ndtri(((even + shifts[:, None]) % 1).clip(1e-9, 1 - 1e-9))

    # The root is triangular and early parameters come first, so equal normals give equal early values.
    root = _WIDER * np.linalg.cholesky(regions.covariance)
    broad = Population(population.mean, _WIDER * population.spread)
    draws = regions.mean[:, None] + normal @ root.swapaxes(1, 2)
    defensive = np.arange(DRAWS) % learners < _DEFENSIVE * learners
    draws[:, defensive] = broad.mean + broad.spread * normal[:, defensive]

    standard = (draws - regions.mean[:, None]) @ np.linalg.inv(root).swapaxes(1, 2)
    log_size = np.log(np.einsum("pii->pi", root)).sum(axis=1, keepdims=True)
    personal = -0.5 * np.einsum("...i,...i", standard, standard) - log_size
    density = np.logaddexp(personal + np.log1p(-_DEFENSIVE), broad.log_density(draws) + np.log(_DEFENSIVE))
    return draws, density


def points_of(problem: Problem, draws: Floats) -> Floats:
    """Return draws as points on the search scale, held response parameters included."""
    points = np.zeros((*draws.shape[:-1], len(problem.parameters)))
    points[..., problem.free] = special.ndtr(draws)
    return points


def score_draws(problem: Problem, draws: Floats) -> tuple[Floats, Floats]:
    """Return the model's prediction and the log likelihood of each response, both (people, draws, trials)."""
    values, learners = problem.values(points_of(problem, draws)), _learners(problem)
    shares = [
        {
            name: value[:, first : first + learners] if value.size > 1 else value
            for name, value in values.items()
        }
        for first in range(0, DRAWS, learners)
    ]
    respond = problem.learn(problem.data, shares[0])
    predicted = np.empty((*draws.shape[:2], problem.observed.shape[1]))
    for n, share in enumerate(shares):
        predicted[:, n * learners : (n + 1) * learners] = respond(share)
    if not np.isfinite(predicted.sum()):
        raise CitywError("the model predicts a value that is not a number within its parameters' bounds")
    responding = np.concatenate([values[parameter.name] for parameter in problem.loss.parameters], axis=-1)
    scores = np.empty_like(predicted)
    score_trials(
        problem.loss.code,
        predicted,
        np.ascontiguousarray(problem.observed),
        problem.chance,
        responding,
        scores,
    )
    return predicted, scores


def _learners(problem: Problem) -> int:
    return DRAWS // _SHARING if problem.early else DRAWS
