"""Simulated participants. No model learns from its own responses, so they are drawn first and then played."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ...models import Model
from ...models.arrays import Floats, Integers
from ...models.encoding import Encoded, columns_of, encode
from ...models.responses import RESPONSE_PARAMETERS, sample
from ...stimuli.errors import CitywError, choose
from ...stimuli.structures import SORT_ITEMS
from ...stimuli.trial import CITY_W, LABELS, SIDES, SORT, TASKS
from .. import designs
from ..designs import Design
from ..session import record
from ..settings import Settings
from ..storage.log import Response, Row, data_path
from .model_choice import ModelChoice, configure

MOST_PARTICIPANTS = 5000
# People this varied give about the F values that Heit (1995) reports.
REALISTIC_SPREAD = 1.0
_OTHER = {one: other for pair in (SIDES, LABELS) for one, other in (pair, pair[::-1])}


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
        conditions: Sequence[str | None] = (
            (condition,) if condition else designs.conditions(task, settings) or (None,)
        )
        seeds = random.choice(2**31 - 1, people, replace=False).tolist()
        return cls(
            task,
            [
                designs.build(task, settings, seed, conditions[n % len(conditions)])
                for n, seed in enumerate(seeds)
            ],
        )

    @cached_property
    def data(self) -> Encoded:
        """Return the trials as models read them."""
        return encode(self.task, columns_of([design.trials for design in self.designs]))

    def spelled(self, answers: Floats) -> Iterator[list[Response]]:
        """Yield each person's response to every trial, from the scores that `answer` gives."""
        first = 0
        for design, rows, scores in zip(self.designs, self.data.rows, answers, strict=True):
            responses: list[Response] = [None] * len(design.trials)
            for n, score in zip((rows - first).tolist(), scores.tolist(), strict=True):
                correct = str(design.trials[n].correct_response)
                responses[n] = (
                    round(100 * score) if self.task == CITY_W else correct if score else _OTHER[correct]
                )
            first += len(design.trials)
            yield responses

    def sorted_into(self, piles: Integers) -> Iterator[list[Response]]:
        """Yield each person's response to every trial of the sort."""
        for design, own in zip(self.designs, piles, strict=True):
            yield [LABELS[own[SORT_ITEMS.index(str(trial.item))]] for trial in design.trials]

    def reached(self, answers: Floats) -> Floats:
        """Return 1 for the trials that come before each person's task ends, and 0 for the rest."""
        reached = np.ones_like(answers)
        if self.designs[0].criterion:
            for own, design, responses in zip(reached, self.designs, self.spelled(answers), strict=True):
                own[next(n for n in range(1, len(own) + 1) if design.finished(responses[:n])) :] = 0
        return reached


def check_count(what: str, count: int, most: int) -> None:
    """Refuse a simulation of no size, or one far beyond any lab's need."""
    if count not in range(1, most + 1):
        raise CitywError(f"{what} must be from 1 to {most:,}, not {count!r}")


def generator(seed: int | None, *stream: int) -> np.random.Generator:
    """Return the random numbers of a seed, or fresh ones. Each `stream` is independent."""
    if seed is not None and seed < 0:
        raise CitywError(f"the seed must be 0 or more, not {seed}")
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
    if not 0 <= spread <= 3:
        raise CitywError(f"spread must be from 0 to 3, not {spread}")
    responding = {parameter.name: parameter.default for parameter in RESPONSE_PARAMETERS[task]}
    return model.population(task, {**responding, **centre}, spread, people, random)


def answer(
    task: str, data: Encoded, model: Model, values: Mapping[str, Floats], random: np.random.Generator
) -> Floats:
    """Draw each person's ratings from 0 to 1, or 1 for each correct choice."""
    return sample(
        task, model.predict(data, values), {name: each[:, None] for name, each in values.items()}, random
    )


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
) -> Iterator[list[Row]]:
    """Yield each simulated participant's rows, from the loop and the writer that people use."""
    task, settings = choose("task", task, TASKS), settings or Settings()
    chosen, centre = configure(model, [task], parameters)
    random = generator(seed, TASKS.index(task))
    cohort = Cohort.draw(task, settings, participants, random, condition)
    values = population(chosen, task, centre, spread, participants, random)
    names = [f"sim{n:0{max(3, len(str(participants)))}}" for n in range(1, participants + 1)]
    for path in (data_path(folder, name, task) for name in names) if folder else ():
        if path.exists():
            raise CitywError(f"{path} exists and is never overwritten: simulate into another folder")

    if task == SORT:
        everyone = cohort.sorted_into(chosen.sort(values, random))
    else:
        everyone = cohort.spelled(answer(task, cohort.data, chosen, values, random))
    for n, (name, design, responses) in enumerate(zip(names, cohort.designs, everyone, strict=True)):
        simulation = {
            "model": chosen.name,
            "parameters": {key: float(each[n]) for key, each in values.items()},
        }
        yield record(
            design, responses, participant=name, settings=settings, folder=folder, simulation=simulation
        )
