"""The adaptive network model (Gluck & Bower, 1988), as Heit (1995) gives it."""

import numpy as np

from .arrays import Floats, Values
from .base import Parameter
from .estimator import Estimator
from .history import History
from .vector_math import logistic


class Network(Estimator):
    """The linear operator on a scale from -1 to 1, read through a logistic function."""

    name = "network"
    title = "Network"
    parameters: tuple[Parameter, ...] = (
        Parameter("q", 0.73, -1, 1),
        Parameter("beta", 0.12, 0, 1, knee=0.05),
        Parameter("theta", 1.29, 0.01, 20, knee=0.5),
    )
    consistency = 16.0

    def estimate(self, history: History, prior: Floats, beta: Floats, theta: Floats) -> Floats:
        """Equation 2 with teaching signals of 1 and -1."""
        return logistic(theta * history.running(2 * prior - 1, keep=1 - beta, hit=beta, miss=-beta))

    def congruent_prior(self, q: Floats) -> Floats:
        """This model's q runs from -1 to 1."""
        return (q + 1) / 2

    def tie(self, first_rating: Floats, values: Values) -> dict[str, Floats]:
        """Heit's q = .94 / theta, with the .94 taken from the data."""
        rating = np.clip(first_rating, 1e-9, 1 - 1e-9)
        return {"q": np.log(rating / (1 - rating)) / values["theta"]}
