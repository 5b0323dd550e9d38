"""One population for all of a task's people, with each person's parameters integrated out.

A person's evidence is their likelihood averaged over the population. Rounds of importance sampling find the
population that makes everyone's evidence highest, and fresh draws then measure that evidence.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy import special
from threadpoolctl import ThreadpoolController

from ...models.arrays import Floats, Integers
from ...models.base import Model, Parameter
from ...models.compiled import on_all_cores
from ...models.encoded import Encoded
from ...models.responses import mean_response
from .draws import DRAWS, Population, Regions, draw_batch, points_of, score_draws
from .people import Responses, person_problem
from .problem import Problem

FOLDS = 5
_SAMPLES = 32
# Every model is allowed this share of people who ignore the task, so that no one such person decides a verdict.
OFF_TASK = 0.02
# The rounds end when two in a row add less than this to a person's log evidence.
_SETTLED, _MOST_ROUNDS = 0.03, 40
# In one round a spread may shrink to this share, and a mean may move this many spreads: the draws say no more.
_SHRINK, _REACH = 0.5, 1.5
# The spread of a weak prior on each mean, which keeps finite one that the data do not decide.
_VAGUE = 2.0
# Fresh batches are drawn until the variance of a person's log evidence is about this, or for this many.
_EVIDENCE_VARIANCE, _MOST_BATCHES = 0.004, 8
# Predictions made at once: few enough to stay in the processor's cache.
_CHUNK = 150_000


class People(NamedTuple):
    """What is known of each person, given a population."""

    log_evidence: Floats
    on_task: Floats  # the probability that the person follows the model at all
    quantiles: Floats  # (people, 3, parameters): the median, then the ends of the 95% interval
    covariance: Floats
    samples: Floats  # (people, a few draws, parameters), from each person's posterior
    expected: Floats  # (people, trials): the mean rating, or the probability of a correct choice
    held_out_error: Floats  # the mean squared error of responses that were left out


@dataclass(frozen=True)
class PopulationFit:
    """One model's population, and its people. Everything is on the probit of the search scale."""

    parameters: tuple[Parameter, ...]
    population: Population
    people: People
    held: Mapping[str, float]
    following: Floats  # as `people.expected`, but if everyone were sure to follow the model

    def values(self, probits: Floats) -> dict[str, Floats]:
        """Put the last axis of an array on the parameters' own scales."""
        return {
            parameter.name: parameter.from_unit(special.ndtr(probits[..., n]))
            for n, parameter in enumerate(self.parameters)
        }

    def predict(self, model: Model, data: Encoded) -> Floats:
        """Return the probability of choices other than those fitted, averaged over each person's posterior."""
        values = {name: np.full((1, 1, 1), value) for name, value in self.held.items()}
        values |= {name: value[..., None] for name, value in self.values(self.people.samples).items()}
        predicted, chance = data.learned_by(model, values)(values), data.chance
        following = (predicted + values["lapse"] * (chance[:, None] - predicted)).mean(axis=1)
        return np.asarray(chance + self.people.on_task[:, None] * (following - chance))

    def mean_errors(self) -> Floats:
        """Return the standard error of each mean. A person informs it as far as their trials narrow the population."""
        spread, identity = self.population.spread, np.eye(len(self.parameters))
        narrowed = identity - self.people.covariance / np.outer(spread, spread)
        sizes, directions = np.linalg.eigh(np.tensordot(self.people.on_task, narrowed, 1))
        information = (directions * sizes.clip(0)) @ directions.T / np.outer(spread, spread)
        return np.asarray(np.sqrt(np.diag(np.linalg.inv(information + identity / _VAGUE**2))))


class Sampler:
    """One model on one set of responses. `off_task` is how well each person is described as ignoring the task."""

    def __init__(
        self,
        responses: Responses,
        model: Model,
        hold: Mapping[str, float],
        seed: int,
        off_task: People | None = None,
    ) -> None:
        self._responses, self._random, self._off_task = responses, np.random.default_rng(seed), off_task
        free = model.use(responses.task).free
        lengths = (responses.data.rows >= 0).sum(axis=1)
        order = np.argsort(-lengths, kind="stable")
        self._chunks: list[tuple[Integers, Problem]] = []
        while len(order):
            rows, order = np.split(order, [max(1, _CHUNK // (DRAWS * int(lengths[order[0]])))])
            self._chunks.append((rows, person_problem(responses.take(rows).trimmed(), model, hold, free)))
        self._problem = self._chunks[0][1]
        self.parameters = tuple(self._problem.parameters[n] for n in self._problem.free)

    def fit(self, population: Population | None = None) -> PopulationFit:
        """Find the population, unless one is given, and describe each person."""
        # The matrices are small, and the linear algebra library's idle threads would spin on the other cores.
        with _thread_pools().limit(limits=1, user_api="blas"):
            return self._fit(population)

    def _fit(self, population: Population | None) -> PopulationFit:
        is_given, people = population is not None, len(self._responses.observed)
        if population is None:
            defaults = np.array([parameter.to_unit(parameter.default) for parameter in self.parameters])
            population = Population(special.ndtri(defaults).clip(-2, 2), np.ones(len(defaults)))
        regions, highest, idle_rounds = Regions.like(population, people), -np.inf, 0
        for _ in range(_MOST_ROUNDS if self.parameters else 0):
            draws, log_ratios = self._each_chunk(_weigh, regions, population)
            if not is_given:
                # A population that narrowed while people's regions were still far off would hold them back.
                is_far = _log_mean(log_ratios + population.log_density(draws)).sum() > highest + 3 * people
                population = self._improved(population, draws, log_ratios, 0.8 if is_far else _SHRINK)
            log_weights = log_ratios + population.log_density(draws)
            regions = regions.moved_toward(draws, log_weights)
            total = _log_mean(log_weights).sum()
            idle_rounds = 0 if total > highest + _SETTLED * people + 0.2 else idle_rounds + 1
            if idle_rounds == 2:
                break
            highest = max(highest, total)
        following = People(*self._each_chunk(_describe, regions, population))
        held = {fixed.name: fixed.low for fixed in self._problem.loss.parameters if fixed.low == fixed.high}
        return PopulationFit(
            self.parameters,
            population,
            self._allow_for_off_task(following),
            {**self._problem.held, **held},
            following.expected,
        )

    def _each_chunk(
        self,
        work: Callable[[Responses, Problem, Regions, Population, Floats], tuple[Floats, ...]],
        regions: Regions,
        population: Population,
    ) -> list[Floats]:
        """Run a function on every chunk of people, and return its arrays in the people's own order."""
        shifts = self._random.random(regions.mean.shape)

        def on_chunk(chunk: tuple[Integers, Problem]) -> tuple[Floats, ...]:
            rows, problem = chunk
            theirs = Regions(regions.mean[rows], regions.covariance[rows])
            return work(self._responses, problem, theirs, population, shifts[rows])

        order = np.concatenate([rows for rows, _ in self._chunks]).argsort()
        return [
            np.concatenate(parts)[order] for parts in zip(*on_all_cores(on_chunk, self._chunks), strict=True)
        ]

    def _mixed(self, log_evidence: Floats) -> tuple[Floats, Floats]:
        """Return the log evidence when some people may ignore the task, and the probability that each does not."""
        if self._off_task is None:
            return log_evidence, np.ones(len(log_evidence))
        following = log_evidence + np.log1p(-OFF_TASK)
        either = np.logaddexp(following, self._off_task.log_evidence + np.log(OFF_TASK))
        return either, np.exp(following - either)

    def _improved(
        self, population: Population, draws: Floats, log_ratios: Floats, shrink: float
    ) -> Population:
        """Return the best population within reach of these draws."""
        from scipy import optimize

        count = len(self.parameters)
        standard = (draws - population.mean) / population.spread
        powers = np.concatenate([standard, standard**2], axis=-1)

        def loss(change: Floats) -> tuple[float, Floats]:
            """`change` is each mean's move, in spreads, then the log of each spread's growth."""
            move, growth = change[:count], change[count:]
            precision = np.exp(-2 * growth)
            log_weights = log_ratios + powers @ np.concatenate([move * precision, -precision / 2])
            top = log_weights.max(axis=1, keepdims=True)
            weights = np.exp(log_weights - top)
            totals = weights.sum(axis=1)
            constant = move**2 @ precision / 2 + np.log(population.spread).sum() + growth.sum()
            log_evidence, on_task = self._mixed(np.log(totals / DRAWS) + top[:, 0] - constant)
            sums = (weights * (on_task / totals)[:, None]).ravel() @ powers.reshape(-1, 2 * count)
            first, second, people = sums[:count], sums[count:], on_task.sum()

            # The priors: a vague normal on each mean, and a Rayleigh on each spread, which keeps it from 0.
            mean, spread = population.mean + move * population.spread, population.spread * np.exp(growth)
            log_prior = np.sum(np.log(spread) - spread**2 / 2 - mean**2 / (2 * _VAGUE**2))
            by_move = (first - people * move) * precision - mean * population.spread / _VAGUE**2
            by_growth = (second - 2 * move * first + people * move**2) * precision - people + 1 - spread**2
            return -(log_evidence.sum() + log_prior), -np.concatenate([by_move, by_growth])

        bounds = [(-_REACH, _REACH)] * count + [(np.log(shrink), -np.log(_SHRINK))] * count
        change = optimize.minimize(
            loss, np.zeros(2 * count), jac=True, bounds=bounds, options={"gtol": 0.1}
        ).x
        return Population(
            population.mean + change[:count] * population.spread, population.spread * np.exp(change[count:])
        )

    def _allow_for_off_task(self, following: People) -> People:
        if self._off_task is None:
            return following
        log_evidence, on_task = self._mixed(following.log_evidence)
        expected = on_task[:, None] * following.expected + (1 - on_task[:, None]) * self._off_task.expected
        return following._replace(log_evidence=log_evidence, on_task=on_task, expected=expected)


@cache
def _thread_pools() -> Any:
    # SciPy's optimisers bring a library of their own, which must be loaded before it can be found.
    import scipy.optimize  # noqa: F401

    return ThreadpoolController()


def _log_mean(log_weights: Floats) -> Floats:
    return np.asarray(special.logsumexp(log_weights, axis=1) - np.log(log_weights.shape[1]))


def _weigh(
    responses: Responses, problem: Problem, regions: Regions, population: Population, shifts: Floats
) -> tuple[Floats, Floats]:
    """Return draws, and the log of each one's likelihood over the density that it was drawn from."""
    draws, density = draw_batch(problem, regions, population, shifts)
    return draws, (score_draws(problem, draws)[1] @ problem.weight[..., None])[..., 0] - density


def _describe(
    responses: Responses, problem: Problem, regions: Regions, population: Population, shifts: Floats
) -> People:
    """Measure each person's evidence and posterior on fresh draws."""
    fold = problem.weight.cumsum(axis=1) % FOLDS
    left_out = (fold[..., None] == np.arange(FOLDS)) * problem.weight[..., None]
    # The first column has every response, and each of the others lacks one fold.
    used = problem.weight[..., None] - np.pad(left_out, ((0, 0), (0, 0), (1, 0)))
    all_draws, predictions, all_log_weights = [], [], []
    for batch in range(_MOST_BATCHES):
        draws, density = draw_batch(problem, regions, population, shifts, batch)
        predicted, scores = score_draws(problem, draws)
        all_draws.append(draws)
        predictions.append(predicted)
        all_log_weights.append(scores @ used + (population.log_density(draws) - density)[..., None])
        log_weights = np.concatenate(all_log_weights, axis=1)
        weights = special.softmax(log_weights, axis=1)
        if np.mean(np.sum(weights[..., 0] ** 2, axis=1) - 1 / weights.shape[1]) < _EVIDENCE_VARIANCE:
            break
    draws, by_use = np.concatenate(all_draws, axis=1), weights.swapaxes(1, 2)
    by_batch = zip(np.split(by_use, len(predictions), axis=2), predictions, strict=True)
    means = np.sum([shares @ predicted for shares, predicted in by_batch], axis=0)
    typical = problem.values(points_of(problem, by_use @ draws))
    expected = mean_response(responses.task, means, typical, problem.chance[:, None])
    squares = (expected[:, 1:] - problem.observed[:, None]) ** 2 * left_out.swapaxes(1, 2)

    return People(
        log_evidence=_log_mean(log_weights[..., 0]),
        on_task=np.ones(len(draws)),
        quantiles=_quantiles(draws, weights[..., 0]),
        covariance=Regions.of(draws, weights[..., 0]).covariance,
        samples=_resampled(draws, weights[..., 0]),
        expected=np.pad(expected[:, 0], ((0, 0), (0, responses.observed.shape[1] - expected.shape[2]))),
        held_out_error=squares.sum(axis=(1, 2)) / problem.weight.sum(axis=1),
    )


def _quantiles(draws: Floats, weights: Floats) -> Floats:
    order = draws.argsort(axis=1)
    reached = np.take_along_axis(weights[..., None], order, axis=1).cumsum(axis=1)
    places = np.stack([(reached < share).sum(axis=1) for share in (0.5, 0.025, 0.975)], axis=1)
    return np.take_along_axis(draws, np.take_along_axis(order, places, axis=1), axis=1)


def _resampled(draws: Floats, weights: Floats) -> Floats:
    shares = (np.arange(_SAMPLES) + 0.5) / _SAMPLES
    places = (weights.cumsum(axis=1)[..., None] < shares).sum(axis=1)
    return np.take_along_axis(draws, places[..., None], axis=1)
