"""When an estimate should not be taken at face value. Both tests are on the search scale."""

from typing import Any

import numpy as np

from ..statistics.intervals import Z

HELD, AT_BOUND, UNIDENTIFIED = "held", "at a bound", "not identified"


def at_bound(unit: Any) -> Any:
    """Say whether an estimate sits at an end of its range."""
    return np.minimum(unit, 1 - unit) < 1e-4


def identified(variance: Any) -> Any:
    """Say whether an estimate's 95% interval is narrower than its whole range."""
    return 2 * Z * np.sqrt(variance) < 1
