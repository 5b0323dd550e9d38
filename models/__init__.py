"""The models: arrays in, predictions out."""

from . import alcove, rational, sustain
from .base import Model, Parameter, Use
from .bayesian import Bayesian
from .classifier import Classifier, Trials
from .estimator import Estimator
from .history import History
from .integration import Integration
from .integration_decay import DecayingIntegration
from .linear_operator import LinearOperator
from .network import Network
from .network_falling import FallingNetwork

MODELS: dict[str, Model] = {
    model.name: model
    for model in (
        Bayesian(),
        LinearOperator(),
        Integration(),
        Network(),
        sustain.Sustain(),
        sustain.ThresholdSustain(),
        alcove.Alcove(),
        rational.Rational(),
        FallingNetwork(),
        DecayingIntegration(),
    )
}

__all__ = [
    "MODELS",
    "Classifier",
    "Estimator",
    "History",
    "Model",
    "Parameter",
    "Trials",
    "Use",
    "alcove",
    "rational",
    "sustain",
]
