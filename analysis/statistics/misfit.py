"""The test of absolute fit: do people depart from a model in the same direction?"""

import numpy as np
import pandas as pd

from .intervals import ALPHA, FEWEST_TO_RESAMPLE, mean_of

# With enough people every model is found wrong, so a mean departure smaller than this is not held against it.
NEGLIGIBLE = 0.02


def misfits(residuals: pd.DataFrame) -> pd.DataFrame:
    """Test each column of people's residuals against 0, with Bonferroni's correction for their number."""
    mean, people = mean_of(residuals.to_numpy(float)), residuals.count().to_numpy()
    p = np.where(people >= FEWEST_TO_RESAMPLE, mean.test()["p"], np.nan)
    corrected = np.minimum(p * np.isfinite(p).sum(), 1)
    columns = {"measure": list(residuals), "participants": people} | mean.columns("residual")
    is_misfit = (corrected < ALPHA) & (np.abs(mean.value) >= NEGLIGIBLE)
    return pd.DataFrame(columns | {"p_corrected": corrected, "misfit": is_misfit})[people > 0]
