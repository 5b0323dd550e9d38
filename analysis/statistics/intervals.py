"""95% intervals and t tests. Where there are too few people, the results are NaN."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ...models.arrays import Booleans, Floats

# A test is significant below this.
ALPHA = 0.05
Z = float(special.ndtri(0.975))
# With fewer people in a group, resampling them says nothing.
FEWEST_TO_RESAMPLE = 3


class Estimate(NamedTuple):
    """A value, its standard error and their degrees of freedom. Each may be an array."""

    value: Any
    error: Any
    df: Any

    def columns(self, name: str, low: float = -np.inf, high: float = np.inf) -> dict[str, Any]:
        """Return the value and its interval as columns, kept within what is possible."""
        margin = special.stdtrit(self.df, 0.975) * self.error
        return with_interval(name, self.value, np.clip([self.value - margin, self.value + margin], low, high))

    def test(self) -> dict[str, Any]:
        """Return a two-sided t test against 0."""
        t = ratio(self.value, np.where(self.error > 1e-12, self.error, 0))
        return {"t": t[()], "df": self.df, "p": (2 * special.stdtr(self.df, -np.abs(t)))[()]}


def with_interval(name: str, value: Any, ends: Any) -> dict[str, Any]:
    """Return the columns `name`, `name_low` and `name_high`."""
    return {name: value, f"{name}_low": ends[0], f"{name}_high": ends[1]}


def ratio(top: Any, bottom: Any) -> Any:
    """Divide, giving NaN where the bottom is not above 0."""
    return np.asarray(top / np.where(np.greater(bottom, 0), bottom, np.nan))


def mean_of(values: Floats) -> Estimate:
    """Return the mean over the first axis, leaving out NaN."""
    count = np.isfinite(values).sum(axis=0)
    mean = ratio(np.nansum(values, axis=0), count)
    variance = ratio(np.nansum((values - mean) ** 2, axis=0), count * (count - 1))
    return Estimate(mean[()], np.sqrt(variance)[()], np.where(count > 1, count - 1, np.nan)[()])


def difference(one: Estimate, other: Estimate) -> Estimate:
    """Return the difference of two independent means, with Welch's degrees of freedom."""
    variance = one.error**2 + other.error**2
    df = ratio(variance**2, one.error**4 / one.df + other.error**4 / other.df)
    return Estimate(one.value - other.value, np.sqrt(variance), df[()])


def wilson(successes: Any, count: Any) -> Any:
    """Return the ends of Wilson's interval for a proportion."""
    centre, margin = (
        successes + Z**2 / 2,
        Z * np.sqrt(ratio(successes * (count - successes), count) + Z**2 / 4),
    )
    return (np.array([centre - margin, centre + margin]) / (count + Z**2)).clip(0, 1)


def pseudo_values(cells: Floats) -> Floats:
    """Return the jackknife pseudo-values of each cell's mean over the people who have it.

    They are the data themselves where nothing is missing. Otherwise they have the right means and
    covariances, provided that cells are missing by chance, as under a free draw of questions.
    """
    present = np.isfinite(cells)
    mean, count = mean_of(cells).value, present.sum(axis=0)
    return np.asarray(mean + np.where(present, cells - mean, 0) * ratio(len(cells) - 1, count - 1))


def resample(groups: Iterable[Booleans], count: int, random: np.random.Generator) -> Floats:
    """Return each person's weight in each bootstrap sample, drawn within groups. Empty with too few.

    A plain bootstrap is too narrow for few people, so the weights' departures from 1 are stretched until
    the interval of a mean is as wide as its t interval. With 42 people that is 4% wider.
    """
    members = list(groups)
    enough = min(group.sum() for group in members) >= FEWEST_TO_RESAMPLE
    times = np.zeros((count if enough else 0, len(members[0])))
    for group in members:
        size = group.sum()
        stretch = np.sqrt(ratio(size, size - 1)) * special.stdtrit(size - 1, 0.975) / Z
        times[:, group] = 1 + stretch * (random.multinomial(size, np.full(size, 1 / size), len(times)) - 1)
    return times


def percentiles(replicates: Floats) -> Floats:
    """Return the ends of a percentile interval over the first axis."""
    if not len(replicates):
        return np.full((2, *replicates.shape[1:]), np.nan)
    return np.asarray(np.quantile(replicates, [0.025, 0.975], axis=0))


def holm(p: Floats) -> Floats:
    """Return p values with Holm's correction for their number. NaN stays NaN, and does not count."""
    order, corrected = np.argsort(p), np.empty_like(p)
    corrected[order] = np.maximum.accumulate(p[order] * (np.isfinite(p).sum() - np.arange(len(p))))
    return np.minimum(corrected, 1)
