"""Repeated-measures and mixed ANOVA with any number of factors, and the Greenhouse-Geisser correction."""

import itertools
from collections.abc import Sequence
from functools import partial, reduce

import numpy as np
import pandas as pd
from scipy import special

from ...models.arrays import Floats, Integers
from .intervals import ratio


def repeated_measures(cells: Floats, factors: Sequence[str], groups: Integers | None = None) -> pd.DataFrame:
    """Test every effect. `cells` has people on its first axis and a factor on each of the others.

    `groups` numbers each person's group from 0. Sums of squares are of Type III: each group counts equally.
    """
    people, levels = len(cells), cells.shape[1:]
    group = np.zeros(people, int) if groups is None else groups
    flat, sizes = cells.reshape(people, -1), np.bincount(group)
    cell_means = np.array([flat[group == n].mean(axis=0) for n in range(len(sizes))])
    within = flat - cell_means[group]
    rows = []
    for size in range(len(factors) + 1):
        for effect in itertools.combinations(range(len(factors)), size):
            parts = [
                _basis(count)[:, 1:] if n in effect else _basis(count)[:, :1]
                for n, count in enumerate(levels)
            ]
            contrasts = reduce(lambda one, other: np.asarray(np.kron(one, other), float), parts)
            means, residual = cell_means @ contrasts, within @ contrasts
            test = partial(_test, residual.T @ residual, people - len(sizes), np.sum(within**2))
            names = [factors[n] for n in effect]
            if effect:
                rows.append(test(names, np.sum(means.sum(axis=0) ** 2) / np.sum(1 / sizes), 1))
            if len(sizes) > 1:
                between = np.sum(sizes @ (means - sizes @ means / people) ** 2)
                rows.append(test(["group", *names], between, len(sizes) - 1))
    return pd.DataFrame(rows)


def _test(
    spread: Floats, error_df: int, all_error: float, names: list[str], explained: float, effect_df: int
) -> dict[str, object]:
    """Return one effect's row. `spread` has the residual sums of squares and products of its contrasts."""
    error = np.trace(spread) if np.trace(spread) > 1e-20 else 0.0
    df1, df2 = len(spread) * effect_df, len(spread) * error_df
    f_ratio = float(ratio(explained / df1, error / df2))
    epsilon = float(ratio(error**2, len(spread) * np.sum(spread**2)))
    return {
        "effect": ":".join(names),
        "df1": df1,
        "df2": df2,
        "F": f_ratio,
        "p": special.fdtrc(df1, df2, f_ratio),
        "epsilon": epsilon,
        "p_corrected": special.fdtrc(epsilon * df1, epsilon * df2, f_ratio),
        "partial_eta_squared": f_ratio * df1 / (f_ratio * df1 + df2),
        "generalized_eta_squared": explained / (explained + all_error) if error else np.nan,
    }


def _basis(levels: int) -> Floats:
    """Return orthonormal columns: the mean, then contrasts."""
    return np.linalg.qr(np.column_stack([np.ones(levels), np.eye(levels)[:, 1:]]))[0].astype(float)
