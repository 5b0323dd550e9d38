"""A bounded, global, repeatable search that treats every row of a problem at once.

SciPy's optimisers take one problem a call, and their overhead would be most of the cost of a person's fit.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ...models.arrays import Floats
from .problem import FINE_STEP, Problem, Slope

_SCREENED, _STARTS, _STEPS = 48, 4, 100
# Sampled values of the early parameters: at first, and in each round of refinement.
_SAMPLED, _ROUNDS, _LEADERS, _CHILDREN = 128, 7, 8, 8
_POPULATION, _GENERATIONS = 128, 60


class _Stage(NamedTuple):
    """Part of a broad search. Numbers of points are for each jagged parameter."""

    walkers: int  # points far from each other that go down their slopes, which suits smooth valleys
    strides: tuple[float, ...]  # over which each slope is measured in turn, forward or back
    populations: tuple[int, ...]  # in each generation of the evolution that follows, which suits cliffs


_STAGES = (
    _Stage(5, (0.1, -0.08, 0.05), (18, 17, 16, 15, 14, 13, 12, 11, 10, 9)),
    _Stage(2, (-0.06, 0.04, -0.04), (5, 5, 4, 4, 3, 3)),
)
_STARTS_PER_WALKER, _FINALISTS, _LAST_STRIDES = 16, 3, (0.03, -0.02)
# How far apart points must be to count as being in different valleys, and not to crowd a population.
_VALLEY, _CROWD = 0.15, 0.08
_DAMPINGS = (0.003, 0.1, 2.0)


class Found(NamedTuple):
    """Points shaped (rows, candidates, parameters), and their losses."""

    points: Floats
    loss: Floats

    def best(self, count: int = 1) -> "Found":
        """Keep each row's lowest losses, in order."""
        rows, order = (
            np.arange(len(self.loss))[:, None],
            np.argsort(self.loss, axis=1, kind="stable")[:, :count],
        )
        return Found(self.points[rows, order], self.loss[rows, order])

    def joined(self, other: "Found") -> "Found":
        """Return the candidates of both."""
        return Found(np.hstack([self.points, other.points]), np.hstack([self.loss, other.loss]))

    def or_children(self, children: "Found") -> "Found":
        """Let each candidate compete with its own run of children only, so that one peak cannot crowd out the rest."""
        count, width = self.loss.size, self.points.shape[2]
        parents, offspring = (
            Found(generation.points.reshape(count, -1, width), generation.loss.reshape(count, -1))
            for generation in (self, children)
        )
        heads = parents.joined(offspring).best()
        return Found(heads.points.reshape(self.points.shape), heads.loss.reshape(self.loss.shape))


def spread_evenly(count: int, dimensions: int, skip: int = 0) -> Floats:
    """Return points that fill the unit cube evenly (a Kronecker sequence on the generalised golden ratio)."""
    powers = _golden_ratio(dimensions) ** np.arange(1, dimensions + 1)
    return np.asarray((0.5 + np.arange(skip, skip + count)[:, None] / powers) % 1)


@cache
def _golden_ratio(dimensions: int) -> float:
    return float(max(np.roots([1, *[0] * (dimensions - 1), -1, -1]).real)) if dimensions else 1.0


def descend(problem: Problem, points: Floats, steps: int = _STEPS, *, stride: float = 0.0) -> Found:
    """Go downhill by Levenberg-Marquardt steps. Early parameters move only given a `stride` to measure over."""
    first = 0 if stride else len(problem.early)
    found = Found(points.copy(), np.empty(points.shape[:2]))
    rows, points = np.arange(len(points)), points.copy()
    slope_at = problem.slopes(points, first, stride)
    active, damping = np.ones(points.shape[:2], bool), np.full(points.shape[:2], 1e-2)
    here = slope_at(points, active)
    for remaining in range(steps, 0, -1):
        moved, promised = _step(points[..., first:], here, damping)
        active &= (promised > problem.loss.tolerance * (damping < 1)) & (damping < (1e2 if stride else 1e7))
        busy = active.any(axis=1)
        if not busy.any():
            break
        if remaining > 4 and busy.mean() < 0.6:
            found.points[rows], found.loss[rows] = points, here.loss
            rows, points, moved = rows[busy], points[busy], moved[busy]
            active, damping = active[busy], damping[busy]
            here, slope_at = (
                Slope(*(part[busy] for part in here)),
                problem.take(rows).slopes(points, first, stride),
            )
        trial = np.concatenate([points[..., :first], moved], axis=-1)
        there = slope_at(trial, active)
        better = active & (there.loss < here.loss)
        for old, new in zip((points, *here), (trial, *there), strict=True):
            old[better] = new[better]
        damping = np.where(better, np.maximum(damping / 5, 1e-6), np.clip(damping * 8, 1e-2, 1e8))
    found.points[rows], found.loss[rows] = points, here.loss
    return found


def _step(points: Floats, here: Slope, damping: Floats) -> tuple[Floats, Floats]:
    """Return the next points, and the gain that the slope promises. Parameters pressing on a bound stay there."""
    free = ~((points <= 0) & (here.gradient > 0) | (points >= 1) & (here.gradient < 0))
    gradient, curvature = here.gradient * free, here.curvature * (free[..., None] & free[..., None, :])
    diagonal = np.einsum("...ii->...i", curvature)
    # The shared part of the damping stops a parameter with almost no effect from leaping across its range.
    diagonal += damping[..., None] * (diagonal + np.abs(gradient).sum(axis=-1, keepdims=True)) + 1e-10
    step = np.linalg.solve(curvature, gradient[..., None])[..., 0]
    return np.clip(points - step, 0, 1), 0.5 * (gradient * step).sum(axis=-1)


def search(problem: Problem, starts: Floats, effort: float = 1.0) -> Found:
    """Return each row's global optimum, which is never worse than a descent from any of `starts`."""
    early, late = len(problem.early), len(problem.late)
    points = starts[:, :1].repeat(round(_SCREENED * effort**0.5 if early else _SCREENED * effort), axis=1)
    points[..., early : early + late] = spread_evenly(points.shape[1], late)
    screened = Found(*problem.screen(points)).best(1 if early else max(1, round(_STARTS * effort)))
    found = descend(problem, np.hstack([starts, screened.points]), round(_STEPS * max(effort, 1)))
    return (_evolve if early > 1 else _close_in)(problem, found.best(), effort) if early else found.best()


def _sample_early(problem: Problem, best: Found, count: int, kept: int) -> Found:
    """Try evenly spread values of the parameters that the loss is jagged in, and keep the best."""
    points = best.points.repeat(count, axis=1)
    points[..., : len(problem.early)] = spread_evenly(count, len(problem.early))
    return best.joined(descend(problem, points, 4)).best(kept)


def _close_in(problem: Problem, best: Found, effort: float) -> Found:
    """Search one jagged parameter, by sampling ever closer to the leaders."""
    count, children = round(_SAMPLED * effort), max(2, round(_CHILDREN * effort**0.5))
    found, radius = _sample_early(problem, best, count, max(2, round(_LEADERS * effort**0.5))), 1.5 / count
    for n in range(_ROUNDS):
        points = found.points.repeat(children, axis=1)
        around = 2 * spread_evenly(points.shape[1], 1, skip=1 + n * points.shape[1]) - 1
        points[..., :1] = np.clip(points[..., :1] + radius * around, 0, 1)
        found = found.or_children(descend(problem, points, 2 if n < 2 else 1))
        found, radius = found.best(max(2, round(0.75 * found.loss.shape[1]))), radius * 0.4
    return descend(problem, found.points).best()


def _evolve(problem: Problem, best: Found, effort: float) -> Found:
    """Search several jagged parameters, by differential evolution with a population that shrinks."""
    size, generations = round(_POPULATION * effort**0.5), round(_GENERATIONS * effort**0.5)
    found = _sample_early(problem, best, round(6 * _POPULATION * effort), size)
    random = np.random.default_rng(0)  # every row gets the same numbers, so none depends on the others
    for generation in range(generations):
        found = _breed(problem, found, random)
        found = found.best(max(8, round(size * (1 - generation / generations) ** 2)))
    # Between its jumps the loss is smooth, and sampling alone ends short of the bottom.
    return descend(problem, descend(problem, found.best(2).points).points, 30, stride=FINE_STEP).best()


def _breed(problem: Problem, found: Found, random: np.random.Generator) -> Found:
    """Run one generation of differential evolution on candidates that are in order, best first."""
    points, count = found.points, found.loss.shape[1]
    leader = points[:, random.integers(max(2, count // 4), size=count)]
    difference = points[:, random.permutation(count)] - points[:, random.permutation(count)]
    moves = random.uniform(0.3, 1, (count, 1)) * (random.random(points.shape[1:]) < 0.8)
    children = np.clip(points + moves * (leader - points + difference), 0, 1)
    return found.or_children(descend(problem, children, 1))


def search_broadly(problems: Sequence[Problem], start: Floats) -> Found:
    """Return the best few optima of one row whose loss averages many learners, and has several valleys.

    `problems` are that loss with ever more learners: the cheap ones try many points, and the last only a few.
    """
    *rough, last = problems
    early, random = len(last.early), np.random.default_rng(0)
    stages = _STAGES[len(_STAGES) - len(rough) :]
    points = start.repeat(_STARTS_PER_WALKER * stages[0].walkers * early if stages else _SCREENED, axis=1)
    # Some starts lie on the bounds, as optima often do.
    points[:, 1:, :early] = np.clip(1.2 * spread_evenly(points.shape[1] - 1, early) - 0.1, 0, 1)
    found = descend(problems[0], points, 4)
    for problem, following, stage in zip(rough, problems[1:], stages, strict=True):
        walkers = _leaders(found, stage.walkers * early, early, _VALLEY)
        found = found.joined(_walk(problem, walkers, stage.strides))
        for size in stage.populations:
            found = _breed(problem, _leaders(found, size * early, early, _CROWD), random)
        found = descend(following, found.points, 1)
    # With no stages before it, the last walk has further to go.
    strides = _LAST_STRIDES if stages else 2 * _LAST_STRIDES
    return _walk(last, _leaders(found, _FINALISTS, early, _CROWD), strides)


def _leaders(found: Found, count: int, early: int, apart: float) -> Found:
    """Keep one row's best points, in order. Those near a better one are taken last, so rival valleys survive."""
    found = found.best(found.loss.size)
    places, crowded = found.points[0, :, :early], np.zeros(found.loss.size, bool)
    for n, place in enumerate(places):
        if not crowded[n]:
            crowded[n + 1 :] |= np.abs(places[n + 1 :] - place).max(axis=1) < apart
    kept = np.sort(np.argsort(crowded, kind="stable")[:count])
    return Found(found.points[:, kept], found.loss[:, kept])


def _walk(problem: Problem, found: Found, strides: Sequence[float]) -> Found:
    """For each stride, measure the slope over it, and take the best of a long, a middling and a short step."""
    shape = found.loss.shape
    for stride in strides:
        here = problem.slopes(found.points, 0, stride)(found.points, np.ones(shape, bool))
        steps = [_step(found.points, here, np.full(shape, damping))[0] for damping in _DAMPINGS]
        children = np.stack(steps, axis=2).reshape(shape[0], -1, found.points.shape[2])
        found = Found(found.points, here.loss).or_children(descend(problem, children, 1))
    return found
