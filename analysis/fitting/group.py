"""Group fits: one set of parameters, by least squares on the means that the papers report."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...models.arrays import Booleans, Floats, Values
from ...models.base import Model, Responder, Use
from ...models.compiled import on_all_cores
from ...models.encoded import Encoded
from ..statistics.intervals import percentiles, ratio
from .flags import AT_BOUND, FITTED, HELD, UNIDENTIFIED, at_bound, covers_most, identified
from .losses import SQUARES
from .problem import COARSE_STEP, Problem
from .search import descend, search, search_broadly

# Bootstrap samples that are refitted.
REFITS = 400
# Predictions made at once: few enough to stay in the processor's cache.
_CHUNK = 100_000
# The variance of a cell mean where there are too few people to measure it.
_TYPICAL_NOISE = 0.01
# How far from its default, on the search scale, a parameter that the means cannot fix is expected to be.
_LEEWAY = 0.15


@dataclass(frozen=True)
class Orders:
    """Trial orders to run a model on, and how its predictions, (people, candidates, trials), become cells."""

    data: Encoded
    summarise: Callable[[Floats], Floats]  # to (candidates, cells)


@dataclass(frozen=True)
class Cells:
    """What a group fit aims at."""

    task: str
    people: Floats  # (people, cells), NaN where a person has no such cell
    fitted: Booleans  # the other cells are only predicted
    orders: Orders
    # Heit's method: from cell means (samples, cells), the first block's congruent rating and the offset.
    anchors: Callable[[Floats], Floats] | None = None
    # More orders on which to finish the search, and the most, from which to choose and report, where simulated.
    more_orders: tuple[Orders, Orders] | None = None
    # A handful of orders, on which the search can afford to try many starts.
    few_orders: Orders | None = None


@dataclass(frozen=True)
class GroupFit:
    """One model's fit to the group."""

    rows: list[dict[str, Any]]  # parameter, estimate, low, high, status
    values: dict[str, float]
    predicted: Floats  # (cells,)
    replicates: Floats  # (bootstrap samples, cells)
    sse: float
    cells: int

    @property
    def rmse(self) -> float:
        """Return the root mean square error over the fitted cells."""
        return float(np.sqrt(self.sse / self.cells))


@dataclass(frozen=True)
class _Anchored:
    """A model that takes its offset and its `tied` parameters from each sample's anchors, not from the search."""

    model: Model
    use: Use
    tied: list[str]

    def complete(self, anchors: Floats, values: Values) -> dict[str, Floats]:
        """Return the searched values together with those that follow from the anchors."""
        derived = self.model.tie(anchors[:, :1, None], values) if self.tied else {}
        bounded = {
            parameter.name: derived[parameter.name].clip(parameter.low, parameter.high)
            for parameter in map(self.model.parameter, self.tied)
        }
        return {**values, **bounded, "offset": anchors[:, 1:, None]}

    def learner(self, orders: Orders) -> Callable[[Floats, Values], Responder]:
        """Return the `learn` of a problem whose data are anchors, and whose predictions are cells."""
        return lambda anchors, values: _learn_cells(
            self.model, orders, self.use.late, values, partial(self.complete, anchors)
        )


def fit_group(cells: Cells, model: Model, hold: Mapping[str, float], resampled: Floats) -> GroupFit:
    """Fit the group, then each bootstrap sample in `resampled`, which is shaped (samples, people)."""
    problem, anchored = _group_problem(cells, model, hold, resampled)
    whole, noise = problem.take([0]), _cell_noise(problem)
    # With a parameter for every mean, very different sets fit alike. Prefer those near the defaults.
    saturated = len(problem.parameters) >= max(2, whole.weight.sum())
    if saturated:
        precision = np.full(len(problem.parameters), 2 * noise / _LEEWAY**2)
        whole = replace(whole, prior=(whole.point({})[0, 0], precision))
    best, predicted = _optimum(whole, cells, anchored)
    values = {
        name: float(value.flat[0])
        for name, value in anchored.complete(whole.data, whole.values(best)).items()
    }

    if problem.early:
        orders = cells.more_orders[0] if cells.more_orders else cells.orders
        problem = _linearised(replace(problem, learn=anchored.learner(orders)), best, predicted)
    replicates, ends = _refit(problem.take(slice(1, None)), best, anchored)
    variances = problem.take([0]).slope(best).variances()[0, 0] * 2 * noise

    status = dict.fromkeys(problem.held, HELD) | dict.fromkeys(anchored.tied, "tied to the first block")
    status["offset"] = HELD if "offset" in hold else "grand mean - .5"
    for parameter, unit, variance in zip(problem.parameters, best[0, 0], variances, strict=True):
        # Where the loss is flat the refits stay where they start, so their spread says nothing.
        if saturated or not identified(variance):
            ends[parameter.name] = np.array([parameter.low, parameter.high])
        if covers_most(parameter, ends[parameter.name]):
            status[parameter.name] = UNIDENTIFIED
        else:
            status[parameter.name] = AT_BOUND if at_bound(unit) else FITTED
    names = [*anchored.use.defaults, "offset"] if cells.anchors else anchored.use.defaults
    rows = [_row(name, values[name], status[name], ends[name]) for name in names]
    sse = float(whole.weight[0] @ (predicted - whole.observed[0]) ** 2)
    return GroupFit(rows, values, predicted, replicates, sse, int(whole.weight.sum()))


def _group_problem(
    cells: Cells, model: Model, hold: Mapping[str, float], resampled: Floats
) -> tuple[Problem, _Anchored]:
    """Return a problem whose first row is the whole group, and whose other rows are the bootstrap samples."""
    times = np.vstack([np.ones(len(cells.people)), resampled])
    means = ratio(times @ np.nan_to_num(cells.people), times @ np.isfinite(cells.people))
    anchors = np.tile([np.nan, 0], (len(means), 1)) if cells.anchors is None else cells.anchors(means)
    anchors = np.where(np.isnan(anchors), anchors[0], anchors)
    if "offset" in hold:
        anchors[:, 1] = hold["offset"]

    use, first_rating = model.use(cells.task), anchors[0, 0]
    derived = model.tie(first_rating, {name: np.array(value) for name, value in use.defaults.items()})
    tied = [name for name in derived if name not in hold] if np.isfinite(first_rating) else []
    anchored = _Anchored(model, use, tied)
    problem = Problem.of(
        model,
        cells.task,
        [name for name in use.free if name not in tied],
        hold,
        learn=anchored.learner(cells.orders),
        data=anchors,
        observed=np.nan_to_num(means),
        weight=(np.isfinite(means) & cells.fitted).astype(float),
        loss=SQUARES,
    )
    return problem, anchored


def _cell_noise(problem: Problem) -> float:
    """Return the variance of a cell mean over the bootstrap samples."""
    samples, used = problem.observed[1:], problem.weight.all(axis=0)
    return float(samples[:, used].var(axis=0).mean()) if len(samples) and used.any() else _TYPICAL_NOISE


def _optimum(whole: Problem, cells: Cells, anchored: _Anchored) -> tuple[Floats, Floats]:
    """Return the whole group's best point, and the cells that it predicts."""
    larger, most = cells.more_orders or (cells.orders, cells.orders)

    def on(orders: Orders) -> Problem:
        return replace(whole, learn=anchored.learner(orders))

    if whole.early:
        stages = [on(orders) for orders in (cells.few_orders, cells.orders, larger) if orders]
        # Valleys can be nearly level with each other, so the largest set of orders picks among them.
        best = descend(on(most), search_broadly(stages, whole.point({})).points, 4).best().points
    else:
        best = search(on(larger), whole.point({})).points
    return best, on(most).predict(best)[0, 0]


def _refit(samples: Problem, best: Floats, anchored: _Anchored) -> tuple[Floats, dict[str, Floats]]:
    """Return each bootstrap sample's predicted cells, and the ends of each parameter's interval."""
    points, replicates = best[:0], samples.observed
    if count := len(samples.observed):
        points = descend(samples, best.repeat(count, axis=0), 25).points
        replicates = samples.predict(points)[:, 0]
    values = anchored.complete(samples.data, samples.values(points))
    return replicates, {
        name: percentiles(np.broadcast_to(value, (count, 1, 1)).ravel()) for name, value in values.items()
    }


def _row(name: str, estimate: float, status: str, ends: Floats) -> dict[str, Any]:
    low, high = (np.nan, np.nan) if status == HELD else ends
    return {"parameter": name, "estimate": estimate, "status": status, "low": low, "high": high}


def _learn_cells(
    model: Model, orders: Orders, late: Collection[str], values: Values, complete: Callable[[Values], Values]
) -> Responder:
    """Run every (row, candidate) on everyone's trial order."""
    shape = np.broadcast_shapes(*(value.shape for value in complete(values).values()))
    size = max(1, _CHUNK // orders.data.rows.size)

    def chunks(values: Values) -> list[Values]:
        flat = {
            name: np.broadcast_to(value, shape).reshape(1, -1, 1) if value.size > 1 else value
            for name, value in complete(values).items()
        }
        return [
            {name: value[:, n : n + size] if value.size > 1 else value for name, value in flat.items()}
            for n in range(0, math.prod(shape), size)
        ]

    first = chunks(values)
    if all(value.size == 1 for name, value in complete(values).items() if name not in (*late, "offset")):
        learned = [orders.data.learned_by(model, first[0])] * len(first)
    else:
        learned = on_all_cores(partial(orders.data.learned_by, model), first)

    def summarise(job: tuple[Responder, Values]) -> Floats:
        respond, chunk = job
        cells = orders.summarise(respond(chunk)) + chunk["offset"][0]
        # Candidates that differ only in a parameter with no effect get one row of predictions.
        return np.broadcast_to(cells, (max(value.size for value in chunk.values()), cells.shape[1]))

    return lambda now: np.concatenate(
        on_all_cores(summarise, list(zip(learned, chunks(now), strict=True)))
    ).reshape(*shape[:2], -1)


def _linearised(problem: Problem, best: Floats, predicted: Floats) -> Problem:
    """Replace a slow, jagged model by its secant plane at the optimum, so that it can be refitted many times."""
    steps = 2 * COARSE_STEP * np.eye(best.shape[2])
    above, below = (best + steps).clip(0, 1), (best - steps).clip(0, 1)
    ends = problem.take([0]).predict(np.hstack([above, below]))[0]
    slopes = (ends[: len(steps)] - ends[len(steps) :]) / np.diag((above - below)[0])[:, None]

    def plane(anchors: Floats, values: Values) -> Floats:
        points = np.concatenate(
            [parameter.to_unit(values[parameter.name]) for parameter in problem.parameters], axis=-1
        )
        return np.asarray(predicted + (points - best) @ slopes + anchors[:, 1:, None] - problem.data[0, 1])

    return replace(
        problem,
        learn=lambda anchors, _: lambda values: plane(anchors, values),
        # The plane has an optimum of its own, so each sample keeps only its departure from the whole group.
        observed=problem.observed - problem.observed[0] + predicted,
        early=(),
        late=problem.parameters,
    )
