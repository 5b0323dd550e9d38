"""The integration model (Heit, 1994, 1995)."""

import numpy as np

from .arrays import Floats, Values
from .base import Model, Parameter
from .bayesian import Bayesian
from .estimator import Estimator
from .history import History


class Integration(Estimator):
    """G prior examples are pooled with what was seen, and features are confused in memory to degree s."""

    name = "integration"
    title = "Integration"
    parameters: tuple[Parameter, ...] = (
        Parameter("q", 0.85, 0, 1),
        Parameter("G", 4.73, 0.01, 500, knee=1),
        Parameter("s", 0.23, 0, 1),
    )
    contains: tuple[type[Model], dict[str, float]] = (Bayesian, {"s": 0.0})
    consistency = 18.0

    def estimate(self, history: History, prior: Floats, G: Floats, s: Floats) -> Floats:
        """Equation 3, for any number of alternatives."""
        share = (history.hits + G * prior) / (history.seen + G)
        return (s + (1 - s) * share) / (1 + (history.alternatives - 1) * s)

    def tie(self, first_rating: Floats, values: Values) -> dict[str, Floats]:
        """Heit's q = .5 + .22 (1 + s) / (1 - s), with the .22 taken from the data."""
        s = values["s"]
        return {"q": 0.5 + (first_rating - 0.5) * (1 + s) / np.maximum(1 - s, 1e-9)}
