"""Simulated participants. No model learns from its own responses, so they are drawn first and then played."""

import itertools
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...models import Model
from ...models.arrays import Floats, Integers
from ...models.classification import Problems
from ...models.encoded import Encoded
from ...models.encoding import columns_of, encode
from ...models.responses import RESPONSE_PARAMETERS, sample
from ...stimuli.errors import CitywError
from ..session import record
from ..settings import Settings
from ..storage.log import Row, data_path
from ..tasks import TASKS, find_task
from ..tasks.task import Design, Response
from .classifying import as_taken, responses_of
from .groups import parameters_by_group
from .model_choice import ModelChoice, configure

MOST_PARTICIPANTS = 5000
# People this varied give about the F values that Heit (1995) reports.
REALISTIC_SPREAD = 1.0


class Observed(NamedTuple):
    """The trials that people got, their scores with a weight of 0 for padding, and each person's accuracy."""

    data: Encoded
    scores: Floats
    weight: Floats
    accuracy: Floats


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

    def respond(
        self, model: Model, values: Mapping[str, Floats], random: np.random.Generator
    ) -> Iterable[list[Response]]:
        """Return a model's responses: for each person, one to every trial of their design."""
        if TASKS[self.task].is_sort:
            return self.responses(model.sort(values, random))
        if isinstance(self.data, Problems):
            return responses_of(self.designs, self.data, model, values, random)
        return self.responses(answer(self.task, self.data, model, values, random))

    def observe(self, model: Model, values: Mapping[str, Floats], random: np.random.Generator) -> Observed:
        """Return what a fit would read from these people's files."""
        if not isinstance(self.data, Problems):
            scores = answer(self.task, self.data, model, values, random)
            return Observed(self.data, scores, np.ones_like(scores), scores.mean(axis=1))
        data = as_taken(self.designs, responses_of(self.designs, self.data, model, values, random))
        weight = (data.rows >= 0).astype(float)
        accuracy = np.mean(data.given == data.correct, axis=1, where=data.correct >= 0)
        return Observed(data, (data.given == data.asked) * weight, weight, accuracy)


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
    everyone = cohort.respond(model, values, random)
    simulations = (
        {"model": model.name, "parameters": {key: float(column[n]) for key, column in values.items()}}
        for n in range(len(cohort.designs))
    )
    return zip(cohort.designs, everyone, simulations, strict=True)
