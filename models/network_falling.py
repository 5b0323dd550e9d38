"""The network with a falling learning rate, which Heit (1995) suggests after his Equation 4."""

from .arrays import Floats
from .base import Parameter
from .history import History
from .network import Network


class FallingNetwork(Network):
    """The rate is beta for a category's first member, and beta / (1 + fall n) after n of them."""

    name = "network-falling"
    title = "Network (falling rate)"
    parameters = (*Network.parameters, Parameter("fall", 0.1, 0, 10, knee=0.1))
    contains = (Network, {"fall": 0.0})

    def estimate(self, history: History, prior: Floats, beta: Floats, theta: Floats, fall: Floats) -> Floats:  # type: ignore[override]
        """The network's estimate, with a rate for each member."""
        return super().estimate(history, prior, beta / (1 + fall * history.earlier), theta)
