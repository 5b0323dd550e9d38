"""How closely the timed trials kept to their exposure."""

from typing import Any

import pandas as pd

from .recorded import Sidecars
from .refusals import SESSION

# Assumed where no sidecar gives the screen's own rate.
DEFAULT_REFRESH_RATE = 60.0
# Times are logged to a tenth of a millisecond, so an error of just one frame may read as a little more.
_ROUNDING = 0.0002


def session_timing(trials: pd.DataFrame, recorded: Sidecars) -> pd.DataFrame:
    """Measure the exposure errors of each session that has timed trials, given tidy trials and their sidecars.

    The columns are participant, task, timed_trials, refresh_rate (Hz), median_error_ms and worst_error_ms
    (both unsigned), and faults: the number of trials that were off by more than one frame.
    """
    timed = trials.assign(error=(trials["offset"] - trials["onset"] - trials["exposure"]).abs())
    timed = timed.dropna(subset="error")
    # A resumed session may have moved to another screen.
    keys = list(
        zip(*(timed[name].tolist() for name in SESSION), timed["sitting"].fillna(1).tolist(), strict=True)
    )
    rates = {key: _refresh_rate(recorded.get(key[:2], {}), key[2]) for key in set(keys)}
    timed = timed.assign(
        rate=pd.Series([rates[key] for key in keys], timed.index, float),
        error_ms=1000 * timed["error"],
        fault=lambda rows: rows["error"] > 1 / rows["rate"] + _ROUNDING,
    )
    return timed.groupby(SESSION, as_index=False).agg(
        timed_trials=("error", "size"),
        refresh_rate=("rate", "min"),
        median_error_ms=("error_ms", "median"),
        worst_error_ms=("error_ms", "max"),
        faults=("fault", "sum"),
    )


def _refresh_rate(sidecar: dict[str, Any], sitting: int) -> float:
    for part in [*sidecar.get("sittings", [])[sitting - 1 : sitting], sidecar]:
        rate = (part.get("screen") or {}).get("refresh_rate")
        if isinstance(rate, int | float) and rate > 0:
            return float(rate)
    return DEFAULT_REFRESH_RATE
