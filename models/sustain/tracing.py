"""SUSTAIN on any sequences of items, trial by trial."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...stimuli.errors import CitywError, choose
from ..arrays import Floats, Integers
from ..compiled import on_all_cores
from .learners import run
from .model import RULES, UNIFIED, UNSUPERVISED, Sustain

MOST_CODES = 127
MOST_TRIALS = 200_000_000
_PART = 500_000  # codes that a thread checks at once


@dataclass(frozen=True)
class Trace:
    """What each learner did.

    Attributes
    ----------
    winner, winner_output
        Shaped (learners, trials): the cluster that learned, from 0, and its output, after any recruitment.
    p_correct
        Shaped (learners, trials): the probability of the correct response, before feedback. NaN with no labels.
    attention
        Shaped (learners, attributes), after the last trial.
    clusters
        Shaped (learners,): how many were recruited.
    """

    winner: Integers
    winner_output: Floats
    p_correct: Floats
    attention: Floats
    clusters: Integers


def trace(
    items: ArrayLike,
    labels: ArrayLike | None = None,
    *,
    r: float | None = None,
    beta: float | None = None,
    d: float | None = None,
    eta: float | None = None,
    tau: float | None = None,
    recruitment: str | None = None,
    max_clusters: int | None = None,
) -> Trace:
    """Train one SUSTAIN learner on each sequence, on all cores.

    Parameters
    ----------
    items
        Integer codes from 0, shaped (learners, trials, attributes).
    labels
        Category codes from 0, shaped (learners, trials), or None for unsupervised learning.
    r, beta, d, eta, tau
        By default the published six-types set where there are labels, and the unsupervised set where not.
    recruitment
        "error" (the default with labels) or "threshold".
    max_clusters
        No cluster is recruited beyond this many.

    Examples
    --------
    >>> trace([[[0, 0], [1, 1], [0, 0]]], [[0, 1, 0]]).winner.tolist()
    [[0, 1, 0]]
    """
    codes = _codes("items", items, "(learners, trials, attributes)")
    rule = choose("recruitment rule", recruitment or RULES[labels is None], RULES)
    if labels is None and rule == "error":
        raise CitywError('recruitment="error" needs labels: without feedback, use "threshold"')
    categories = (
        np.zeros(codes.shape[:2], np.int8)
        if labels is None
        else _codes("labels", labels, "(learners, trials)")
    )
    if categories.shape != codes.shape[:2]:
        raise CitywError(f"labels must be shaped {codes.shape[:2]}, like the items, not {categories.shape}")
    if max_clusters is not None and max_clusters < 1:
        raise CitywError(f"max_clusters must be at least 1, not {max_clusters}")
    given = {"r": r, "beta": beta, "d": d, "eta": eta, "tau": tau}
    values = {
        name: Sustain().parameter(name).checked(value) for name, value in given.items() if value is not None
    }
    record = run(
        codes,
        categories,
        (UNSUPERVISED if labels is None else UNIFIED) | values,
        units=1 if labels is None else max(2, int(categories.max()) + 1),
        by_error=rule == "error",
        max_clusters=max_clusters,
        probabilities=True,
        winners=True,
    )
    p_correct = np.broadcast_to(np.nan, categories.shape) if labels is None else record.response.T
    return Trace(record.winner.T, record.output.T, p_correct, record.attention, record.clusters)


def _codes(name: str, given: ArrayLike, shape: str) -> Integers:
    codes: Any = np.asarray(given)
    if codes.ndim != shape.count(",") + 1 or not codes.size or codes.dtype.kind not in "iub":
        raise CitywError(f"{name} must be integers shaped {shape}, not {codes.dtype} shaped {codes.shape}")
    if codes.shape[0] * codes.shape[1] > MOST_TRIALS:
        raise CitywError(
            f"{name} has more than the limit of {MOST_TRIALS:,} trials: trace fewer learners at a time"
        )
    small = np.empty(codes.shape, np.int8)

    def narrow(part: slice) -> bool:
        small[part] = codes[part]
        # One pass finds both negative codes and large ones, as either sets a high bit.
        return bool(0 <= np.bitwise_or.reduce(codes[part], axis=None) <= MOST_CODES)

    step = max(1, len(codes) * _PART // codes.size)
    if not all(on_all_cores(narrow, [slice(n, n + step) for n in range(0, len(codes), step)])):
        raise CitywError(
            f"{name} must be codes from 0 to {MOST_CODES}, but run from {codes.min()} to {codes.max()}"
        )
    return small
