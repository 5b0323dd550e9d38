"""A published result beside ours."""

from typing import Any

import numpy as np

Rows = list[dict[str, Any]]
NOT_COMPARABLE = "not comparable"


def within(
    measure: str, published: float, reproduced: float, tolerance: float, error: float = 0.0, note: str = ""
) -> dict[str, Any]:
    """Compare with a printed number. `error` is our Monte Carlo standard error."""
    agrees = abs(reproduced - published) <= tolerance + 1e-12
    return _row(measure, published, reproduced, error, "within", tolerance, agrees, note)


def beyond(
    measure: str, bound: float, reproduced: float, error: float, *, above: bool = True
) -> dict[str, Any]:
    """Compare with a claim that has no number but a direction."""
    agrees = holds(reproduced - bound if above else bound - reproduced, error)
    return _row(measure, bound, reproduced, error, "above" if above else "below", 2 * error, agrees, "")


def holds(gap: float, error: float) -> bool:
    """A direction must hold by two standard errors."""
    return bool(gap > 2 * error)


def not_comparable(measure: str, published: float, reproduced: float, reason: str) -> dict[str, Any]:
    """Show a number that comes from other data than the printed one. It neither agrees nor disagrees."""
    return _row(measure, published, reproduced, np.nan, NOT_COMPARABLE, np.nan, None, reason)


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
        zip(
            names, (value.item() if isinstance(value, np.generic) else value for value in values), strict=True
        )
    )
