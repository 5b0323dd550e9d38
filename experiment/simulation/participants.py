"""Simulated participants. No model learns from its own responses, so they are drawn first and then played."""

import itertools
import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from ...models import Model
from ...models.arrays import Floats, Integers
from ...models.encoded import Encoded
from ...models.encoding import columns_of, encode
from ...models.responses import RESPONSE_PARAMETERS, sample
from ...stimuli.errors import CitywError
from ..session import record
from ..settings import Settings
from ..storage.log import Row, data_path
from ..tasks import TASKS, find_task
from ..tasks.task import Design, Response
from .groups import parameters_by_group
from .model_choice import ModelChoice, configure

MOST_PARTICIPANTS = 5000
# People this varied give about the F values that Heit (1995) reports.
REALISTIC_SPREAD = 1.0


@dataclass(frozen=True)
class Cohort:
    """Several people's designs for one task, ready for any model."""

    task: str
    designs: list[Design]

    @classmethod
    def draw(
        cls,
        task: str,
        settings: Settings,
        people: int,
        random: np.random.Generator,
        condition: str | None = None,
    ) -> "Cohort":
        """Give each person a seed of their own, and the conditions in turn."""
        check_count("participants", people, MOST_PARTICIPANTS)
        conditions: Sequence[str | None] = [condition] if condition else TASKS[task].conditions_run(settings)
        seeds = random.choice(2**31 - 1, people, replace=False).tolist()
        in_turn = zip(seeds, itertools.cycle(conditions or [None]))
        return cls(task, [TASKS[task].design(settings, seed, name) for seed, name in in_turn])

    @cached_property
    def data(self) -> Encoded:
        """Return the trials as models read them."""
        return encode(TASKS[self.task].modelled_as, columns_of([design.trials for design in self.designs]))

    def responses(self, scores: Floats | Integers) -> Iterator[list[Response]]:
        """Yield each person's response to every trial, from what `answer` or a model's `sort` gives."""
        for design, persons_scores in zip(self.designs, scores, strict=True):
            yield TASKS[self.task].simulated_responses(design, persons_scores.tolist())

    def reached(self, scores: Floats) -> Floats:
        """Return 1 for the trials that come before each person's task ends, and 0 for the rest."""
        reached = np.ones_like(scores)
        if self.designs[0].criterion:
            for person, responses in enumerate(self.responses(scores)):
                design = self.designs[person]
                taken = next(n for n in range(1, len(responses) + 1) if design.finished(responses[:n]))
                reached[person, taken:] = 0
        return reached


def check_count(what: str, count: int, most: int) -> None:
    """Refuse a simulation of no size, or one far beyond any lab's need."""
    if not (isinstance(count, int | np.integer) and 1 <= count <= most):
        raise CitywError(f"{what} must be from 1 to {most:,}, not {count!r}")


def generator(seed: int | None, *stream: int) -> np.random.Generator:
    """Return the random numbers of a seed, or fresh ones. Each `stream` is independent."""
    if seed is not None and not (isinstance(seed, int | np.integer) and seed >= 0):
        raise CitywError(f"the seed must be a whole number, 0 or more, not {seed!r}")
    return np.random.default_rng([secrets.randbits(31) if seed is None else seed, *stream])


def population(
    model: Model,
    task: str,
    centre: Mapping[str, float],
    spread: float,
    people: int,
    random: np.random.Generator,
) -> dict[str, Floats]:
    """Draw each person's parameters, those of responding included."""
    if not (isinstance(spread, Real) and 0 <= spread <= 3):
        raise CitywError(f"spread must be from 0 to 3, not {spread!r}")
    modelled = TASKS[task].modelled_as
    responding = {parameter.name: parameter.default for parameter in RESPONSE_PARAMETERS[modelled]}
    return model.population(modelled, {**responding, **centre}, spread, people, random)


def answer(
    task: str, data: Encoded, model: Model, values: Mapping[str, Floats], random: np.random.Generator
) -> Floats:
    """Draw each person's ratings from 0 to 1, or 1 for each correct choice."""
    by_person = {name: column[:, None] for name, column in values.items()}
    return sample(TASKS[task].modelled_as, model.predict(data, values), by_person, random)


def simulate_rows(
    task: str,
    model: ModelChoice,
    participants: int,
    parameters: Mapping[str, Any],
    *,
    seed: int | None,
    spread: float,
    folder: Path | None,
    settings: Settings | None = None,
    condition: str | None = None,
    personal: Mapping[str, Floats] | None = None,
) -> Iterator[list[Row]]:
    """Yield each simulated participant's rows. People take the groups in turn, and their group's conditions."""
    task, settings = find_task(task).name, settings or Settings()
    configured = {
        group: configure(model, [task], values)
        for group, values in parameters_by_group(parameters, settings).items()
    }
    check_count("participants", participants, MOST_PARTICIPANTS)
    random = generator(seed, list(TASKS).index(task))
    names = [f"sim{n:0{max(3, len(str(participants)))}}" for n in range(1, participants + 1)]
    for name in names:
        if folder and (path := data_path(folder, name, task)).exists():
            raise CitywError(f"{path} exists and is never overwritten: simulate into another folder")

    # Everyone is drawn before anyone is written, so that a refusal leaves no files.
    met = {group: settings.for_group(group) for group in list(configured)[:participants]}
    drawn = {}
    for place, group in enumerate(met):
        cohort = Cohort.draw(task, met[group], len(names[place :: len(met)]), random, condition)
        # People take any given values of their own in turn.
        given = {
            key: np.resize(column, participants)[place :: len(met)]
            for key, column in (personal or {}).items()
        }
        drawn[group] = _people(cohort, *configured[group], given, spread, random)
    for name, group in zip(names, itertools.cycle(met)):
        design, responses, simulation = next(drawn[group])
        yield record(
            design,
            responses,
            participant=name,
            settings=met[group],
            folder=folder,
            simulation=simulation,
            group=group,
        )


def _people(
    cohort: Cohort,
    model: Model,
    centre: Mapping[str, float],
    personal: Mapping[str, Floats],
    spread: float,
    random: np.random.Generator,
) -> Iterator[tuple[Design, list[Response], dict[str, Any]]]:
    """Return each person's design, their responses, and what made those."""
    values = population(model, cohort.task, centre, spread, len(cohort.designs), random) | dict(personal)
    if TASKS[cohort.task].is_sort:
        everyone = cohort.responses(model.sort(values, random))
    else:
        everyone = cohort.responses(answer(cohort.task, cohort.data, model, values, random))
    simulations = (
        {"model": model.name, "parameters": {key: float(column[n]) for key, column in values.items()}}
        for n in range(len(cohort.designs))
    )
    return zip(cohort.designs, everyone, simulations, strict=True)
