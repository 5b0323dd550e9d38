"""A model's choices among categories, in training that may end early and in the test after it."""

from collections.abc import Mapping, Sequence
from typing import cast

import numpy as np

from ...models import Model
from ...models.arrays import Floats, Integers
from ...models.classification import Problems
from ...models.encoding import columns_of, encode
from ...stimuli.trial import TEST
from ..tasks import TASKS
from ..tasks.task import Design, Response


def choose_categories(data: Problems, model: Model, values: Mapping[str, Floats], luck: Floats) -> Integers:
    """Turn a number from 0 to 1 for each trial into a category. The lowest numbers give the correct one."""
    probabilities = data.probabilities(model, values)
    order = np.argsort(np.arange(probabilities.shape[-1]) != data.correct[..., None], axis=-1, kind="stable")
    bounds = np.take_along_axis(probabilities, order, axis=-1).cumsum(axis=-1)
    place = (luck[..., None] * bounds[..., -1:] >= bounds).sum(axis=-1, keepdims=True)
    return np.take_along_axis(order, place, axis=-1)[..., 0]


def responses_of(
    designs: Sequence[Design],
    data: Problems,
    model: Model,
    values: Mapping[str, Floats],
    random: np.random.Generator,
) -> list[list[Response]]:
    """Return each person's response to every trial of their design, also to those that they will skip."""
    responses = _named(data, choose_categories(data, model, values, random.random(data.rows.shape)))
    if not any(design.criterion and trial.phase == TEST for design in designs for trial in design.trials):
        return responses
    # A test must follow from the training that the person really had.
    data = as_taken(designs, responses)
    again = _named(data, choose_categories(data, model, values, random.random(data.rows.shape)))
    for design, planned, redrawn in zip(designs, responses, again, strict=True):
        for trial, response in zip(design.taken(planned), redrawn, strict=True):
            if trial.phase == TEST:
                planned[trial.trial - 1] = response
    return responses


def as_taken(designs: Sequence[Design], responses: Sequence[Sequence[Response]]) -> Problems:
    """Encode the trials that people got, with their responses."""
    taken = [design.taken(planned) for design, planned in zip(designs, responses, strict=True)]
    given = [
        planned[trial.trial - 1] for planned, trials in zip(responses, taken, strict=True) for trial in trials
    ]
    return cast(Problems, encode(TASKS[designs[0].task].modelled_as, columns_of(taken) | {"response": given}))


def _named(data: Problems, chosen: Integers) -> list[list[Response]]:
    names = [structure.categories for structure in data.structures]
    return [
        [names[problem][choice] for problem, choice in zip(problems, choices, strict=True) if problem >= 0]
        for problems, choices in zip(data.problem.tolist(), chosen.tolist(), strict=True)
    ]
