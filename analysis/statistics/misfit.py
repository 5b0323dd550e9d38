"""The test of absolute fit: do people depart from a model in the same direction?"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ...models.arrays import Floats
from .intervals import ALPHA, FEWEST_TO_RESAMPLE, mean_of, wilson, with_interval

# With enough people every model is found wrong, so a mean departure smaller than this is not held against it.
NEGLIGIBLE = 0.02


def misfits(residuals: pd.DataFrame, least_errors: "pd.Series[float]") -> pd.DataFrame:
    """Test each column of people's residuals against 0, with Bonferroni's correction for their number."""
    mean, people = mean_of(residuals.to_numpy(float)), residuals.count().to_numpy()
    least = least_errors.reindex(residuals.columns, fill_value=0).to_numpy(float)
    mean = mean._replace(error=np.maximum(mean.error, least))
    p = np.where(people >= FEWEST_TO_RESAMPLE, mean.test()["p"], np.nan)
    columns = {"measure": list(residuals), "participants": people} | mean.columns("residual")
    return _judged(pd.DataFrame(columns), p)


def share_misfits(rows: pd.DataFrame) -> pd.DataFrame:
    """Test each row's `count` of its `participants` against a `predicted` share, in the same way."""
    rows = rows[rows["participants"] > 0]
    count, people, predicted = (rows[name].to_numpy() for name in ("count", "participants", "predicted"))
    p = np.where(people >= FEWEST_TO_RESAMPLE, binomial_p(count, people, predicted), np.nan)
    residual = with_interval("residual", count / people - predicted, wilson(count, people) - predicted)
    return _judged(rows.drop(columns=["count", "predicted"]).assign(**residual), p)


def binomial_p(count: Any, people: Any, share: Any) -> Floats:
    """Return twice the smaller exact tail. A t test would fail where everyone does the same."""
    tails = special.bdtr(count, people, share), special.bdtrc(count - 1, people, share)
    return np.asarray(np.minimum(2 * np.minimum(*tails), 1))


def _judged(table: pd.DataFrame, p: Floats) -> pd.DataFrame:
    corrected = np.minimum(p * np.isfinite(p).sum(), 1)
    is_misfit = (corrected < ALPHA) & (table["residual"].abs() >= NEGLIGIBLE)
    return table.assign(p_corrected=corrected, misfit=is_misfit)[table["participants"] > 0]
