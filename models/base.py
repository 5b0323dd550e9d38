"""What a model declares, and what it must compute."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..stimuli.errors import CitywError
from .arrays import Floats, Values

# From the parameters to predictions shaped (people, candidates, trials).
Responder = Callable[[Values], Floats]


@dataclass(frozen=True)
class Parameter:
    """A parameter and its bounds.

    Searches run on a scale from 0 to 1. It is linear or, given a `knee`, linear up to about that
    distance from `low` and logarithmic beyond, which suits parameters that span orders of magnitude.
    """

    name: str
    default: float
    low: float
    high: float
    knee: float | None = None

    def __post_init__(self) -> None:
        if not self.low <= self.default <= self.high:
            raise CitywError(
                f"the default of {self.name} must lie between its bounds, {self.low} and {self.high}"
            )

    def checked(self, value: object) -> float:
        """Return a user's value as a number within the bounds."""
        try:
            number = float(value)  # type: ignore[arg-type]
        except (TypeError, ValueError):
            number = math.nan
        if not self.low <= number <= self.high:
            raise CitywError(f"{self.name} must be a number from {self.low:g} to {self.high:g}, not {value}")
        return number

    def fixed_at(self, value: float) -> "Parameter":
        """Return the same parameter with no room to move."""
        return Parameter(self.name, value, value, value)

    def from_unit(self, unit: Floats) -> Floats:
        """Map from the search scale to the parameter's own."""
        span = self.high - self.low
        above = (
            span * unit if self.knee is None else self.knee * np.expm1(unit * math.log1p(span / self.knee))
        )
        return np.minimum(self.low + above, self.high)

    def slope(self, value: Floats) -> Floats:
        """Return how fast the parameter changes along the search scale, at a value."""
        span = self.high - self.low
        if self.knee is None:
            return np.full_like(value, span)
        return (value - self.low + self.knee) * math.log1p(span / self.knee)

    def to_unit(self, value: Floats | float) -> Floats:
        """Map from the parameter's own scale to the search scale."""
        span, above = self.high - self.low or 1.0, np.clip(value, self.low, self.high) - self.low
        return np.asarray(
            above / span if self.knee is None else np.log1p(above / self.knee) / math.log1p(span / self.knee)
        )


@dataclass(frozen=True)
class Use:
    """How a model is used in one task."""

    defaults: Mapping[str, float]
    free: tuple[str, ...] = ()
    # Parameters that the responder reads afresh. Any other needs learning to run again.
    late: tuple[str, ...] = ()
    # Those that one person's trials can fix alone, where that is fewer. `fit` and `spread` use these.
    personal: tuple[str, ...] | None = None


class Model:
    """A model of category learning. Subclasses give `name`, `parameters`, `uses` and `learn`."""

    name: str
    title: str  # for tables and figures; by default the name
    parameters: tuple[Parameter, ...]
    # A simpler model that this one contains, and the values at which it does.
    contains: tuple[type["Model"], Mapping[str, float]] | None = None

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls) and "title" not in vars(cls):
            cls.title = cls.name

    def uses(self) -> Mapping[str, Use]:
        """Return the tasks that the model can do."""
        raise NotImplementedError

    def learn(self, data: Any, values: Values) -> Responder:
        """Go through each person's trials (`data` is one of the classes in `encoding`) with each candidate."""
        raise NotImplementedError

    def tie(self, first_rating: Floats, values: Values) -> dict[str, Floats]:
        """Return the parameters that City W's group fit derives from the first block's congruent rating."""
        return {}

    def sort(self, values: Values, random: np.random.Generator) -> Any:
        """Return the pile of each of `SORT_ITEMS`, shaped (people, items), if the model can do the sort."""
        raise NotImplementedError

    def with_options(self, options: dict[str, Any], tasks: list[str]) -> "Model":
        """Take any options that are not numbers out of `options`, and return the model that they ask for."""
        return self

    def parameter(self, name: str) -> Parameter:
        """Return a parameter by name."""
        return next(parameter for parameter in self.parameters if parameter.name == name)

    def use(self, task: str) -> Use:
        """Return how the model does a task, or refuse the pairing."""
        if task not in self.uses():
            raise CitywError(f"the {self.name} model cannot do {task}: it does {', '.join(self.uses())}")
        return self.uses()[task]

    def predict(self, data: Any, values: Mapping[str, Any]) -> Floats:
        """Return predictions shaped (people, trials), from one value, or one a person, for each parameter."""
        shaped = {name: np.reshape(np.asarray(value, float), (-1, 1, 1)) for name, value in values.items()}
        return np.asarray(data.learned_by(self, shaped)(shaped)[:, 0])

    def population(
        self, task: str, centre: Mapping[str, float], spread: float, people: int, random: np.random.Generator
    ) -> dict[str, Floats]:
        """Draw each person's parameters around `centre` (and the defaults, for those it does not name).

        Those that are fitted for each person vary: the log odds of their place between the bounds is
        normal with standard deviation `spread`, so 0.4 is about 40% for a parameter near its lower bound.
        """
        use = self.use(task)
        values = {name: np.full(people, value) for name, value in {**use.defaults, **centre}.items()}
        for name in (use.personal or use.free) if spread else ():
            low, high = self.parameter(name).low, self.parameter(name).high
            above = (values[name] - low) * np.exp(spread * random.standard_normal(people))
            values[name] = low + (high - low) * above / (above + high - values[name])
        return values
