"""Maximum-likelihood fits to each person's own trials."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ...models.arrays import Floats
from ...models.base import Model
from ...models.compiled import cores, on_all_cores
from ...models.encoded import Encoded, take
from ...models.responses import is_rated
from .losses import CHOICES, RATINGS, Loss
from .problem import Problem
from .search import Found, search

# People in a batch, with no, one or several jagged parameters.
_BATCH = (128, 12, 4)


@dataclass(frozen=True)
class Responses:
    """One task's trials for several people, and their responses: ratings from 0 to 1, or 1 where correct."""

    task: str  # as `Model.uses` names it
    data: Encoded
    observed: Floats  # (people, trials), 0 where there is no response
    weight: Floats  # 1 where there is one
    # Response parameters that the task holds for every model.
    held: Mapping[str, float] = field(default_factory=dict)

    def take(self, people: object) -> "Responses":
        """Return the same for some of the people."""
        return take(self, people)

    def trimmed(self) -> "Responses":
        """Drop the padding that only other people needed. With a criterion, sessions differ tenfold in length."""
        if not self.data.every_trial_is_predicted:
            return self
        # Whole vectors, so that sums are rounded alike however much is dropped.
        return take(self, np.s_[:, : -(-(self.data.rows >= 0).sum(axis=1).max() // 16) * 16])


@dataclass(frozen=True)
class PersonFits:
    """One model's fit to each person."""

    problem: Problem
    points: Floats  # (people, 1, parameters)
    log_likelihood: Floats

    @property
    def aic(self) -> Floats:
        """Return each person's AIC."""
        return 2 * len(self.problem.free) - 2 * self.log_likelihood

    @property
    def bic(self) -> Floats:
        """Return each person's BIC. Only trials with a response count toward n."""
        return np.asarray(
            len(self.problem.free) * np.log(self.problem.weight.sum(axis=1)) - 2 * self.log_likelihood
        )

    @property
    def estimates(self) -> dict[str, Floats]:
        """Return each fitted parameter, with a value for each person."""
        values = self.problem.values(self.points)
        return {parameter.name: values[parameter.name].ravel() for parameter in self.problem.parameters}


def response_loss(task: str, hold: Mapping[str, float]) -> Loss:
    """Return the task's likelihood, with no room to move for the response parameters that are held."""
    loss = RATINGS if is_rated(task) else CHOICES
    shared = tuple(
        each.fixed_at(max(hold[each.name], each.low)) if each.name in hold else each
        for each in loss.parameters
    )
    return replace(loss, parameters=shared)


def person_problem(
    responses: Responses, model: Model, hold: Mapping[str, float], free: tuple[str, ...] | None = None
) -> Problem:
    """Return the problem of fitting a model to each person: in `free`, or in what one person's trials can fix."""
    use, hold = model.use(responses.task), {**responses.held, **hold}
    return Problem.of(
        model,
        responses.task,
        use.personal or use.free if free is None else free,
        hold,
        learn=lambda data, values: data.learned_by(model, values),
        data=responses.data,
        observed=responses.observed,
        weight=responses.weight,
        loss=response_loss(responses.task, hold),
    )


def fit_people(
    responses: Responses, model: Model, hold: Mapping[str, float], effort: float = 1.0
) -> PersonFits:
    """Fit each person. A person's result does not depend on who else is fitted, or on the number of cores."""
    problem, people = person_problem(responses, model, hold), len(responses.observed)
    # Batches bound the memory that the candidates' predictions take. Those with the most trials go first.
    most = max(1, round(_BATCH[min(len(problem.early), 2)] / effort))
    order = np.argsort(-(responses.data.rows >= 0).sum(axis=1), kind="stable")
    batches = np.array_split(order, min(people, cores() * -(-people // (most * cores()))))

    def fit_batch(rows: object) -> Found:
        return _fit(responses.take(rows).trimmed(), model, hold, effort)

    points, loss = (
        np.concatenate(parts)[order.argsort()]
        for parts in zip(*on_all_cores(fit_batch, batches), strict=True)
    )
    return PersonFits(problem, points, -loss[:, 0])


def _fit(responses: Responses, model: Model, hold: Mapping[str, float], effort: float) -> Found:
    problem = person_problem(responses, model, hold)
    starts = [problem.screen(problem.point({}))[0]]
    if model.contains and any(parameter.name in model.contains[1] for parameter in problem.parameters):
        # Starting from the simpler model's optimum guarantees a fit at least as good.
        simpler, neutral = model.contains[0](), model.contains[1]
        values = person_problem(responses, simpler, hold).values(
            _fit(responses, simpler, hold, effort).points
        )
        starts.append(problem.point({name: value.ravel() for name, value in values.items()} | dict(neutral)))
    return search(problem, np.hstack(starts), effort)
