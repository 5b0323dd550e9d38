"""A published result beside ours."""

from typing import Any

import numpy as np


def within(
    measure: str, published: float, reproduced: float, tolerance: float, error: float = 0.0, note: str = ""
) -> dict[str, Any]:
    """Compare with a printed number. `error` is our Monte Carlo standard error."""
    agrees = abs(reproduced - published) <= tolerance + 1e-12
    return _row(measure, published, reproduced, error, "within", tolerance, agrees, note)


def beyond(
    measure: str, bound: float, reproduced: float, error: float, *, above: bool = True
) -> dict[str, Any]:
    """Compare with a claim that has no number but a direction. It must hold by two standard errors."""
    agrees = (reproduced - bound if above else bound - reproduced) > 2 * error
    return _row(measure, bound, reproduced, error, "above" if above else "below", 2 * error, agrees, "")


def _row(*values: Any) -> dict[str, Any]:
    names = (
        "measure",
        "published",
        "reproduced",
        "monte_carlo_error",
        "criterion",
        "tolerance",
        "agrees",
        "note",
    )
    return dict(
        zip(names, (each.item() if isinstance(each, np.generic) else each for each in values), strict=True)
    )
