"""A bounded, global, repeatable search that treats every row of a problem at once.

SciPy's optimisers take one problem a call, and their overhead would be most of the cost of a person's fit.
"""

from typing import NamedTuple

import numpy as np

from ...models.arrays import Floats
from .problem import COARSE_STEP, FINE_STEP, Problem, Slope

_SCREENED, _STARTS, _STEPS = 48, 4, 100
# Sampled values of the early parameters: at first, and in each round of refinement.
_SAMPLED, _ROUNDS, _LEADERS, _CHILDREN = 128, 7, 8, 8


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


def spread_evenly(count: int, dimensions: int, skip: int = 0) -> Floats:
    """Return points that fill the unit cube evenly (a Kronecker sequence on the generalised golden ratio)."""
    ratio = max(np.roots([1, *[0] * (dimensions - 1), -1, -1]).real) if dimensions else 1.0
    return np.asarray(
        (0.5 + np.arange(skip, skip + count)[:, None] / ratio ** np.arange(1, dimensions + 1)) % 1
    )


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
    return _sample_early(problem, found.best(), effort) if early else found.best()


def _sample_early(problem: Problem, best: Found, effort: float) -> Found:
    """Search parameters that the loss is jagged in: sample them evenly, then ever closer to the leaders."""
    early = len(problem.early)
    effort *= min(early, 3) ** 2
    count, leaders = round(_SAMPLED * effort), max(2, round(_LEADERS * effort**0.5))
    children = max(2, round(_CHILDREN * effort**0.5))
    points = best.points.repeat(count, axis=1)
    points[..., :early] = spread_evenly(count, early)
    found = best.joined(descend(problem, points, 4)).best(leaders)
    radius = 1.5 * count ** (-1 / early)
    for n in range(_ROUNDS):
        points = found.points.repeat(children, axis=1)
        around = 2 * spread_evenly(points.shape[1], early, skip=1 + n * points.shape[1]) - 1
        points[..., :early] = np.clip(points[..., :early] + radius * around, 0, 1)
        tried = descend(problem, points, 2 if n < 2 else 1)
        # Each leader competes with its own children first, so that one peak cannot crowd out the rest.
        rows, width = len(points) * found.loss.shape[1], points.shape[2]
        families = Found(found.points.reshape(rows, 1, width), found.loss.reshape(rows, 1))
        heads = families.joined(
            Found(tried.points.reshape(rows, -1, width), tried.loss.reshape(rows, -1))
        ).best()
        found = Found(heads.points.reshape(found.points.shape), heads.loss.reshape(found.loss.shape))
        found, radius = found.best(max(2, round(0.75 * found.loss.shape[1]))), radius * 0.4 ** (1 / early)
    found = descend(problem, found.points)
    # Between its jumps the loss is smooth, and in several dimensions sampling alone ends short of the bottom.
    return (descend(problem, found.points, 30, stride=FINE_STEP) if early > 1 else found).best()


def search_broadly(problem: Problem, start: Floats) -> Found:
    """Search a loss that averages many learners, and so is jagged only on a small scale."""
    points = start.repeat(_SCREENED, axis=1)
    points[:, 1:, : len(problem.early)] = spread_evenly(_SCREENED - 1, len(problem.early))
    found = descend(problem, points, 5).best(_STARTS)
    for steps, kept in ((3, 2), (5, 1), (12, 1)):
        found = descend(problem, found.points, steps, stride=COARSE_STEP).best(kept)
    return descend(problem, found.points)
