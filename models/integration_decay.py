"""The integration model with memory decay, which Heit's (1995) conclusion suggests."""

from dataclasses import replace

from .arrays import Floats
from .base import Parameter
from .history import History
from .integration import Integration


class DecayingIntegration(Integration):
    """Each new member of a category weakens the earlier ones by the share `decay`. Prior examples last."""

    name = "integration-decay"
    title = "Integration (decay)"
    parameters = (*Integration.parameters, Parameter("decay", 0.05, 0, 1, knee=0.05))
    contains = (Integration, {"decay": 0.0})

    def estimate(self, history: History, prior: Floats, G: Floats, s: Floats, decay: Floats) -> Floats:  # type: ignore[override]
        """Equation 3, on what is still remembered."""
        hits, seen = (history.running(0.0, keep=1 - decay, hit=1.0, miss=miss) for miss in (0.0, 1.0))
        return super().estimate(replace(history, hits=hits, seen=seen), prior, G, s)
