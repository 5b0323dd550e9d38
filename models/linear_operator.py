"""The linear operator model (Bush & Mosteller, 1955), as Heit (1995) gives it."""

from .arrays import Floats
from .base import Parameter
from .estimator import Estimator
from .history import History


class LinearOperator(Estimator):
    """Each observation moves the estimate a fixed share of the way toward itself."""

    name = "linear-operator"
    title = "Linear operator"
    parameters = (Parameter("q", 0.72, 0, 1), Parameter("beta", 0.064, 0, 1, knee=0.05))

    def estimate(self, history: History, prior: Floats, beta: Floats) -> Floats:
        """Equation 2: P + beta (d - P) is (1 - beta) P + beta d."""
        return history.running(prior, keep=1 - beta, hit=beta)
