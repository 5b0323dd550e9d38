"""What Heit's models share: each estimates one conditional probability at a time."""

from collections.abc import Callable, Mapping
from typing import ClassVar

import numpy as np

from ..stimuli.structures import ROLES
from .arrays import Floats, Values
from .base import Model, Parameter, Responder, Use
from .by_task import by_task
from .encoding import Animals, CityW, one_hot
from .vector_math import logistic


class Estimator(Model):
    """A model that does City W and the animals, given `parameters` (`q` among them) and `estimate`.

    `estimate(history, prior, **others)` returns P(asked | given) for every question. `prior` is q
    or 1 - q in City W and flat for the animals; the others are the remaining parameters by name.
    """

    estimate: Callable[..., Floats]
    # The default d for the animals: about 70% correct, as people are.
    consistency: ClassVar[float] = 10.0

    def uses(self) -> Mapping[str, Use]:
        """Free every parameter in City W. The animals barely separate the others from d, so hold them."""
        defaults = {parameter.name: parameter.default for parameter in self.parameters}
        learning = {name: value for name, value in defaults.items() if name != "q"}
        return by_task(
            city_w=Use(defaults, free=tuple(defaults), late=tuple(defaults)),
            animals=Use(learning | {"d": self.consistency}, free=("d",), late=("d",)),
        )

    def parameter(self, name: str) -> Parameter:
        """Add the animals' decision parameter to the model's own."""
        return Parameter("d", self.consistency, 0, 200, knee=5) if name == "d" else super().parameter(name)

    def congruent_prior(self, q: Floats) -> Floats:
        """Return the prior of a congruent question, as a proportion."""
        return q

    def tie(self, first_rating: Floats, values: Values) -> dict[str, Floats]:
        """Before any study, the rating is q itself."""
        return {"q": first_rating}

    def learn(self, data: CityW | Animals, values: Values) -> Responder:
        """Estimate each question or, for the animals, how much more familiar the correct item is."""
        names = [parameter.name for parameter in self.parameters if parameter.name != "q"]
        if isinstance(data, CityW):
            sign = np.where(data.congruent, 1.0, -1.0)

            def rate(values: Values) -> Floats:
                prior = 0.5 + sign * (self.congruent_prior(values["q"]) - 0.5)
                return self.estimate(data.history, prior, **{name: values[name] for name in names})

            return rate

        flat = np.full_like(data.history.seen, 1 / data.history.alternatives)
        estimates = self.estimate(data.history, flat, **{name: values[name] for name in names})
        attribute = np.arange(len(ROLES)).repeat(data.history.alternatives)
        table = estimates.reshape(*estimates.shape[:2], len(attribute), -1) * (
            attribute[:, None] != attribute
        )
        items = one_hot(data.pairs).reshape(len(table), 1, -1, len(attribute))
        visible = items.sum(axis=-1)
        familiarity = (items @ table * items).sum(axis=-1) / np.maximum(visible * (visible - 1), 1)
        advantage = familiarity[..., 0::2] - familiarity[..., 1::2]
        return lambda values: logistic(values["d"] * advantage)
