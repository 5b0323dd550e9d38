"""Building a tidy table from arrays."""

from typing import Any

import numpy as np
import pandas as pd

Tables = dict[str, pd.DataFrame]


def stack(parts: list[dict[str, Any]]) -> pd.DataFrame:
    """Return a table from groups of columns, each of arrays or single values that broadcast together."""
    shapes = [np.broadcast_shapes(*map(np.shape, part.values())) for part in parts]
    return pd.concat(
        [
            pd.DataFrame({name: np.broadcast_to(value, shape).ravel() for name, value in part.items()})
            for part, shape in zip(parts, shapes, strict=True)
        ],
        ignore_index=True,
    )
