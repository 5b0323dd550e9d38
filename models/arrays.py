"""Names for the array types."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Booleans = NDArray[np.bool_]

# Parameter values by name, each shaped (people, candidates, 1) or able to broadcast to that.
Values = Mapping[str, Floats]
