"""The Bayesian revision model (Raiffa & Schlaifer, 1961), as Heit (1995) gives it."""

from .arrays import Floats
from .base import Parameter
from .estimator import Estimator
from .history import History


class Bayesian(Estimator):
    """A prior worth G observations is averaged with what was seen."""

    name = "bayesian"
    title = "Bayesian"
    parameters = (Parameter("q", 0.72, 0, 1), Parameter("G", 10.08, 0.01, 500, knee=1))

    def estimate(self, history: History, prior: Floats, G: Floats) -> Floats:
        """Equation 1."""
        return (history.hits + G * prior) / (history.seen + G)
