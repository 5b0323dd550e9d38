"""Repeated-measures ANOVA with any number of factors, and the Greenhouse-Geisser correction."""

import itertools
from collections.abc import Sequence
from functools import reduce

import numpy as np
import pandas as pd
from scipy import special

from ...models.arrays import Floats
from .intervals import ratio


def repeated_measures(cells: Floats, factors: Sequence[str]) -> pd.DataFrame:
    """Test every effect. `cells` has people on its first axis and a factor on each of the others."""
    people, levels = len(cells), cells.shape[1:]
    flat = cells.reshape(people, -1)
    all_error = np.sum((flat - flat.mean(axis=0)) ** 2)
    rows = []
    for size in range(1, len(factors) + 1):
        for effect in itertools.combinations(range(len(factors)), size):
            parts = [
                _basis(count)[:, 1:] if n in effect else _basis(count)[:, :1]
                for n, count in enumerate(levels)
            ]
            scores = flat @ reduce(lambda one, other: np.asarray(np.kron(one, other), float), parts)
            residual = scores - scores.mean(axis=0)
            spread = residual.T @ residual
            explained, error = people * np.sum(scores.mean(axis=0) ** 2), np.trace(spread)
            if error <= 1e-20:
                error = 0.0
            df1, df2 = scores.shape[1], scores.shape[1] * (people - 1)
            f_ratio = float(ratio(explained / df1, error / df2))
            epsilon = float(ratio(error**2, df1 * np.sum(spread**2)))
            rows.append(
                {
                    "effect": ":".join(factors[n] for n in effect),
                    "df1": df1,
                    "df2": df2,
                    "F": f_ratio,
                    "p": special.fdtrc(df1, df2, f_ratio),
                    "epsilon": epsilon,
                    "p_corrected": special.fdtrc(epsilon * df1, epsilon * df2, f_ratio),
                    "partial_eta_squared": f_ratio * df1 / (f_ratio * df1 + df2),
                    "generalized_eta_squared": explained / (explained + all_error) if error else np.nan,
                }
            )
    return pd.DataFrame(rows)


def _basis(levels: int) -> Floats:
    """Return orthonormal columns: the mean, then contrasts."""
    return np.linalg.qr(np.column_stack([np.ones(levels), np.eye(levels)[:, 1:]]))[0].astype(float)
