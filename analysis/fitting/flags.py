"""When an estimate should not be taken at face value."""

from typing import Any

import numpy as np

from ...models.arrays import Floats
from ...models.base import Parameter
from ..statistics.intervals import Z

FITTED, HELD, AT_BOUND, UNIDENTIFIED = "fitted", "held", "at a bound", "not identified"
# The share of its range beyond which an interval rules out too little to be called an estimate.
_MOST = 0.75


def at_bound(unit: Any) -> Any:
    """Say whether an estimate sits at an end of its range, from its place on the search scale."""
    return np.minimum(unit, 1 - unit) < 1e-4


def identified(variance: Any) -> Any:
    """Say whether an estimate's 95% interval is narrower than its whole range, on the search scale."""
    return 2 * Z * np.sqrt(variance) < 1


def covers_most(parameter: Parameter, ends: Floats) -> bool:
    """Say whether an interval covers most of a parameter's range, on its own scale or the search scale."""
    share = np.ptp(ends) / (parameter.high - parameter.low or 1.0)
    return bool(share > _MOST or np.ptp(parameter.to_unit(ends)) > _MOST)
