"""What every model's `trace` takes and returns."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..stimuli.errors import CitywError
from .arrays import Floats, Integers
from .base import Model
from .classification import Classification
from .compiled import on_all_cores, summing_kernel
from .encoded import NONE
from .softmax import choice

MOST_CODES = 126
MOST_TRIALS = 200_000_000
_PART = 500_000  # codes that a thread checks at once


@dataclass(frozen=True)
class Choices:
    """What each learner would answer on each trial, before the feedback.

    Attributes
    ----------
    p_correct
        Shaped (learners, trials): the probability of the labelled category. NaN where there is no label.
    probabilities
        Shaped (learners, trials, categories).
    """

    p_correct: Floats
    _asked: Integers = field(repr=False)
    _log_odds: tuple[Floats, float] = field(repr=False)  # the asked category's leads, and their scale

    @cached_property
    def probabilities(self) -> Floats:
        """Every category's probability."""
        leads, scale = self._log_odds
        behind = scale * np.pad(leads, ((0, 0), (1, 0), (0, 0))).swapaxes(1, 2)
        odds = np.exp(behind.min(axis=2, keepdims=True) - behind)
        categories = odds.shape[2]
        place = (np.arange(categories) - self._asked[..., None]) % categories
        return np.asarray(np.take_along_axis(odds / odds.sum(axis=2, keepdims=True), place, axis=2))


def choices(
    data: Classification, leads: Floats, scale: float
) -> tuple[Floats, Integers, tuple[Floats, float]]:
    """Return the fields of `Choices`, from leads shaped (learners, other categories, trials)."""
    p_correct = choice(leads[:, None], np.full((1, 1, 1), scale))[:, 0]
    p_correct[data.correct == NONE] = np.nan
    return p_correct, data.asked, (leads, scale)


def given_values(model: Model, defaults: dict[str, float], **given: float | None) -> dict[str, float]:
    """Return the defaults, with the user's values in their place."""
    chosen = {name: value for name, value in given.items() if value is not None}
    return defaults | {name: model.parameter(name).checked(value) for name, value in chosen.items()}


def sequences(
    items: ArrayLike, labels: ArrayLike | None, categories: int | None, levels: ArrayLike | None = None
) -> Classification:
    """Check a user's arrays. With no labels there is one category, which every trial teaches."""
    codes = _codes("items", items, "(learners, trials, attributes)")
    shape = codes.shape[:2]
    taught = np.zeros(shape, np.int8) if labels is None else _codes("labels", labels, "(learners, trials)")
    if taught.shape != shape:
        raise CitywError(f"labels must be shaped {shape}, like the items, not {taught.shape}")
    count = 1 if labels is None else _counts("categories", categories, np.array(taught.max())).item()
    # Taking the maximum over learners first is much quicker.
    values = _counts("levels", levels, codes.max(axis=0).max(axis=0))
    correct = np.broadcast_to(np.int8(NONE), shape) if labels is None else taught
    rows = np.broadcast_to(np.int8(0), shape)
    return Classification(rows, codes, taught, correct, taught.clip(0), tuple(values.tolist()), count)


def _counts(name: str, given: ArrayLike | None, highest: Integers) -> Integers:
    needed = highest.astype(int) + 1
    counts: Any = np.maximum(needed, 2) if given is None else np.asarray(given)
    fits = counts.dtype.kind in "iu" and counts.shape in ((), needed.shape)
    if not fits or (counts < np.maximum(needed, 2)).any() or counts.max() > MOST_CODES + 1:
        raise CitywError(
            f"{name} must be whole numbers from {np.maximum(needed, 2).tolist()} to {MOST_CODES + 1}, not {given!r}"
        )
    return np.broadcast_to(counts, needed.shape)


def _codes(name: str, given: ArrayLike, shape: str) -> Integers:
    try:
        codes: Any = np.asarray(given)
    except ValueError:
        raise CitywError(
            f"{name} must be shaped {shape}, but its rows differ in length: pad them with -1"
        ) from None
    if codes.ndim != shape.count(",") + 1 or not codes.size or codes.dtype.kind not in "iub":
        raise CitywError(f"{name} must be integers shaped {shape}, not {codes.dtype} shaped {codes.shape}")
    if codes.shape[0] * codes.shape[1] > MOST_TRIALS:
        raise CitywError(
            f"{name} has more than the limit of {MOST_TRIALS:,} trials: trace fewer learners at a time"
        )
    small = np.empty(codes.shape, np.int8)

    def narrow(part: slice) -> bool:
        return _narrow(np.ascontiguousarray(codes[part], np.int64).ravel(), small[part].ravel())

    step = max(1, len(codes) * _PART // codes.size)
    if not all(on_all_cores(narrow, [slice(n, n + step) for n in range(0, len(codes), step)])):
        raise CitywError(
            f"{name} must be codes from 0 to {MOST_CODES}, or -1, but run from {codes.min()} to {codes.max()}"
        )
    return small


@summing_kernel
def _narrow(codes: Integers, small: Integers) -> bool:
    outside = 0
    for n in range(len(codes)):
        small[n] = codes[n]
        outside += (codes[n] < NONE) | (codes[n] > MOST_CODES)
    return outside == 0
