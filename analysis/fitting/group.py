"""Group fits: one set of parameters, by least squares on the means that the papers report."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...models.arrays import Booleans, Floats, Values
from ...models.base import Model, Responder
from ...models.compiled import on_all_cores
from ...models.encoding import Encoded
from ..statistics.intervals import percentiles, ratio
from .flags import AT_BOUND, UNIDENTIFIED, at_bound, identified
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
    # More orders on which to finish the search, and fresh ones from which to report, where they are simulated.
    more_orders: tuple[Orders, Orders] | None = None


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


def fit_group(cells: Cells, model: Model, hold: Mapping[str, float], resampled: Floats) -> GroupFit:
    """Fit the group, then each bootstrap sample in `resampled`, which is shaped (samples, people)."""
    times = np.vstack([np.ones(len(cells.people)), resampled])
    means = ratio(times @ np.nan_to_num(cells.people), times @ np.isfinite(cells.people))
    weight = (np.isfinite(means) & cells.fitted).astype(float)
    anchors = np.tile([np.nan, 0], (len(means), 1)) if cells.anchors is None else cells.anchors(means)
    anchors = np.where(np.isnan(anchors), anchors[0], anchors)
    if "offset" in hold:
        anchors[:, 1] = hold["offset"]
    use = model.use(cells.task)
    defaults = {name: np.array(value) for name, value in use.defaults.items()}
    tied = [
        name for name in model.tie(anchors[0, 0], defaults) if name not in hold and np.isfinite(anchors[0, 0])
    ]

    def complete(anchors: Floats, values: Values) -> dict[str, Floats]:
        derived = model.tie(anchors[:, :1, None], values) if tied else {}
        bounded = {
            name: derived[name].clip(model.parameter(name).low, model.parameter(name).high) for name in tied
        }
        return {**values, **bounded, "offset": anchors[:, 1:, None]}

    def learner(orders: Orders) -> Callable[[Floats, Values], Responder]:
        return lambda anchors, values: _learn_cells(
            model, orders, use.late, values, lambda now: complete(anchors, now)
        )

    free = [name for name in use.free if name not in tied]
    parts = {"data": anchors, "observed": np.nan_to_num(means), "weight": weight, "loss": SQUARES}
    problem = Problem.of(model, cells.task, free, hold, learn=learner(cells.orders), **parts)
    whole = problem.take([0])
    used = weight.all(axis=0)
    noise = float(means[1:, used].var(axis=0).mean()) if len(resampled) and used.any() else _TYPICAL_NOISE
    # With a parameter for every mean, very different sets fit alike. Prefer those near the defaults.
    saturated = len(problem.parameters) >= max(2, weight[0].sum())
    if saturated:
        whole = replace(
            whole, prior=(whole.point({})[0, 0], np.full(len(problem.parameters), 2 * noise / _LEEWAY**2))
        )
    best = (search_broadly if problem.early else search)(whole, whole.point({})).points
    if cells.more_orders:
        larger, fresh = cells.more_orders
        best = descend(replace(whole, learn=learner(larger)), best, 4, stride=COARSE_STEP).points
        predicted = replace(whole, learn=learner(fresh)).predict(best)[0, 0]
    else:
        predicted = whole.predict(best)[0, 0]

    if problem.early:
        problem = _linearised(problem, best, predicted)
    others = problem.take(slice(1, None))
    points = descend(others, best.repeat(len(resampled), axis=0), 25).points if len(resampled) else best[:0]
    replicates = others.predict(points)[:, 0] if len(resampled) else means[:0]
    sse = float(weight[0] @ (predicted - whole.observed[0]) ** 2)
    variances = problem.take([0]).slope(best).variances()[0, 0] * 2 * noise

    values = {name: float(value.flat[0]) for name, value in complete(anchors[:1], whole.values(best)).items()}
    spread = complete(anchors[1:], others.values(points))
    status = dict.fromkeys(problem.held, "held") | dict.fromkeys(tied, "tied to the first block")
    status["offset"] = "held" if "offset" in hold else "grand mean - .5"
    ends = {name: percentiles(np.broadcast_to(spread[name], (len(points), 1, 1)).ravel()) for name in values}
    for parameter, unit, variance in zip(problem.parameters, best[0, 0], variances, strict=True):
        status[parameter.name] = AT_BOUND if at_bound(unit) else "fitted"
        if saturated or not identified(variance):
            status[parameter.name] = UNIDENTIFIED
            ends[parameter.name] = np.array([parameter.low, parameter.high])
    rows: list[dict[str, Any]] = [
        {"parameter": name, "estimate": values[name], "status": status[name]}
        | dict(zip(("low", "high"), ends[name] * (np.nan if status[name] == "held" else 1), strict=True))
        for name in (*use.defaults, *["offset"] * bool(cells.anchors))
    ]
    return GroupFit(rows, values, predicted, replicates, sse, int(weight[0].sum()))


def _learn_cells(
    model: Model, orders: Orders, late: Collection[str], values: Values, complete: Callable[[Values], Values]
) -> Responder:
    """Run every (row, candidate) on everyone's trial order."""
    shape = np.broadcast_shapes(*(value.shape for value in complete(values).values()))
    size = max(1, _CHUNK // orders.data.rows.size)

    def chunks(values: Values) -> list[Values]:
        flat = {
            name: np.broadcast_to(each, shape).reshape(1, -1, 1) if each.size > 1 else each
            for name, each in complete(values).items()
        }
        return [
            {name: each[:, n : n + size] if each.size > 1 else each for name, each in flat.items()}
            for n in range(0, math.prod(shape), size)
        ]

    first = chunks(values)
    if all(each.size == 1 for name, each in complete(values).items() if name not in (*late, "offset")):
        learned = [model.learn(orders.data, first[0])] * len(first)
    else:
        learned = on_all_cores(partial(model.learn, orders.data), first)

    def summarise(job: tuple[Responder, Values]) -> Floats:
        respond, chunk = job
        return np.asarray(orders.summarise(respond(chunk)) + chunk["offset"][0])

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
        points = np.concatenate([each.to_unit(values[each.name]) for each in problem.parameters], axis=-1)
        return np.asarray(predicted + (points - best) @ slopes + anchors[:, 1:, None] - problem.data[0, 1])

    return replace(
        problem,
        learn=lambda anchors, _: lambda values: plane(anchors, values),
        # The plane has an optimum of its own, so each sample keeps only its departure from the whole group.
        observed=problem.observed - problem.observed[0] + predicted,
        early=(),
        late=problem.parameters,
    )
