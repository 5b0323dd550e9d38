"""Every model's and every baseline's evidence, from one task's responses."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ...models.arrays import Booleans
from ...models.base import Model
from .draws import Population
from .people import Responses
from .population import People, PopulationFit, Sampler


class Evidence(NamedTuple):
    """One model's account of everyone. Only the included people shaped its populations."""

    people: People
    fits: list[PopulationFit]  # one, unless each condition has its own

    @property
    def k(self) -> int:
        """Return the number of fitted values: a mean and a spread for each parameter."""
        return sum(2 * len(fit.parameters) for fit in self.fits)


def weigh(
    responses: Responses,
    conditions: Iterable[Booleans],
    included: Booleans,
    models: Mapping[str, Model],
    holds: Mapping[str, Mapping[str, float]],
    seed: int,
) -> Iterator[tuple[str, Evidence]]:
    """Yield each one's evidence. The first of `models` is the baseline that describes people who ignore the task."""
    conditions, everyone = list(conditions), np.ones(len(included), bool)
    # Someone who ignores the task may answer in any way that the first baseline allows.
    ignoring = Sampler(responses, next(iter(models.values())), {}, seed)
    count = len(ignoring.parameters)
    off_task = ignoring.fit(Population(np.zeros(count), np.ones(count))).people

    def fit(name: str, rows: Booleans, population: Population | None = None) -> PopulationFit:
        theirs = People(*(part[rows] for part in off_task))
        return Sampler(responses.take(rows), models[name], holds.get(name, {}), seed, theirs).fit(population)

    for name, model in models.items():
        fits, parts, rows = [], [], []
        for members in conditions if getattr(model, "by_condition", False) else [everyone]:
            population = None
            if (members & included).any():
                fits.append(fit(name, members & included))
                parts.append(fits[-1].people)
                population = fits[-1].population
            if (members & ~included).any():
                parts.append(fit(name, members & ~included, population).people)
            rows += [*np.flatnonzero(members & included), *np.flatnonzero(members & ~included)]
        people = People(*(np.concatenate(arrays)[np.argsort(rows)] for arrays in zip(*parts, strict=True)))
        yield name, Evidence(people, fits)
