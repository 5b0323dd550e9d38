"""Descriptions of people that need no theory of learning. A model must beat them to have explained anything."""

from .arrays import Values
from .base import Model, Parameter, Responder, Use
from .encoded import Encoded

PREFIX = "baseline"


class Baseline(Model):
    """Every parameter is free, and nothing is learned beforehand."""

    # Completes "Under this baseline, ..." in the Method.
    assumes = ""
    parameters: tuple[Parameter, ...] = ()
    # Each condition has a population of its own.
    by_condition = False

    def use(self, task: str) -> Use:
        """Free every parameter, in whichever task lists the baseline."""
        defaults = {parameter.name: parameter.default for parameter in self.parameters}
        return Use(defaults, free=tuple(defaults), late=tuple(defaults))


class Coin(Baseline):
    """Every choice is a guess."""

    name = "baseline-coin"
    title = "Guessing baseline"
    assumes = "every choice is a guess"

    def learn(self, data: Encoded, values: Values) -> Responder:
        """Predict chance."""
        return lambda _: data.chance[:, None]
