"""Tests between groups of people, and correlations over people."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import special

from ...models.arrays import Floats
from .intervals import Estimate, Z, difference, mean_of, ratio, with_interval

# One group's values, in an array for each condition.
Strata = Sequence[Floats]


def balanced_mean(strata: Strata) -> Estimate:
    """Return the mean of the conditions' means, with Satterthwaite's degrees of freedom."""
    means, errors, df = np.array([mean_of(values) for values in strata], float).T
    variance = np.sum(errors**2)
    # A group that does not vary adds nothing to a test's error, whatever its degrees of freedom.
    total_df = variance**2 / np.sum(errors**4 / df) if variance > 0 else df.sum()
    return Estimate(means.mean(), np.sqrt(variance) / len(strata), total_df)


def welch_t(one: Strata, other: Strata) -> dict[str, Any]:
    """Return the first group's lead, its test, and Cohen's d on the spread within groups and conditions."""
    lead, cells = difference(balanced_mean(one), balanced_mean(other)), [*one, *other]
    squares = sum(np.sum((values - values.mean()) ** 2) for values in cells)
    spread = np.sqrt(ratio(squares, sum(len(values) - 1 for values in cells)))
    return lead.columns("difference") | lead.test() | {"cohens_d": float(ratio(lead.value, spread))}


def welch_anova(groups: Sequence[Strata]) -> dict[str, Any]:
    """Return Welch's (1951) test of equal means, and the omega squared that its F implies."""
    means, errors, df = np.array([balanced_mean(strata) for strata in groups], float).T
    weights, count = ratio(1, errors**2), len(groups)
    shares = weights / weights.sum()
    unevenness = np.sum((1 - shares) ** 2 / df) / (count**2 - 1)
    between = weights @ (means - shares @ means) ** 2 / (count - 1)
    f_ratio, df1, df2 = between / (1 + 2 * (count - 2) * unevenness), count - 1, 1 / (3 * unevenness)
    people, excess = sum(len(values) for strata in groups for values in strata), df1 * (f_ratio - 1)
    return {
        "F": f_ratio,
        "df1": df1,
        "df2": df2,
        "p": special.fdtrc(df1, df2, f_ratio),
        "omega_squared": np.maximum(excess / (excess + people), 0),
    }


def correlation(x: Strata, y: Strata) -> dict[str, Any]:
    """Return Pearson's r within conditions, with Fisher's interval and a t test."""
    dx, dy = (np.concatenate([values - values.mean() for values in strata]) for strata in (x, y))
    df = len(dx) - len(x) - 1
    varies = df > 0 and min(dx.std(), dy.std()) > 1e-12
    r = np.clip(dx @ dy / np.sqrt((dx @ dx) * (dy @ dy)), -1, 1) if varies else np.nan
    with np.errstate(divide="ignore"):
        ends = np.tanh(np.arctanh(r) + np.array([-Z, Z]) * np.sqrt(ratio(1, df - 1)))
    return {"n": len(dx)} | with_interval("r", r, ends) | {"p": special.betainc(df / 2, 0.5, 1 - r**2)}


def difference_of_intervals(one: Floats, other: Floats) -> dict[str, Any]:
    """Subtract two independent estimates, each as (value, low, high), keeping their skew (Zou & Donner, 2008)."""
    lead = one[0] - other[0]
    below, above = (
        np.hypot(one[0] - one[1], other[2] - other[0]),
        np.hypot(one[2] - one[0], other[0] - other[1]),
    )
    return with_interval("difference", lead, (lead - below, lead + above))
