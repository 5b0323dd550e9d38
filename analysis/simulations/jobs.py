"""Simulated studies as jobs for other processes, or other machines."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import joblib
import numpy as np

from ...experiment.settings import Settings
from ...experiment.simulate import Cohort, answer, check_count, generator, population
from ...models import Model
from ...models.arrays import Floats
from ...models.compiled import one_core
from ...models.responses import NOISE
from ...stimuli.errors import CitywError
from ...stimuli.trial import TASKS
from ..fitting.people import Responses, fit_people
from ..progress import Advance, each_of

# In people simulated, over all studies and generating models.
MOST_SIMULATED = 2_000_000


class Outcome(NamedTuple):
    """One generating model's people in one study."""

    aic: Floats  # (people, fitted models)
    accuracy: Floats  # each person's mean score
    truth: dict[str, Floats]
    estimates: dict[str, Floats]  # by the generating model's own fit


@dataclass(frozen=True)
class Plan:
    """What every study of a simulation shares."""

    task: str
    people: int
    generating: Mapping[str, Model]
    fitted: Mapping[str, Model]
    holds: Mapping[str, Mapping[str, float]]
    noise: float
    spread: float
    settings: Settings
    seed: int

    def study(self, number: int) -> dict[str, Outcome]:
        """Simulate and fit one study. Its random numbers depend only on the seed and its number."""
        with one_core():
            random = generator(self.seed, TASKS.index(self.task), number)
            cohort = Cohort.draw(self.task, self.settings, self.people, random)
            return {name: self._outcome(cohort, name, random) for name in self.generating}

    def _outcome(self, cohort: Cohort, name: str, random: np.random.Generator) -> Outcome:
        model, held = self.generating[name], self.holds[name]
        truth = population(model, self.task, {"noise": self.noise}, self.spread, self.people, random)
        truth |= {parameter: np.full(self.people, value) for parameter, value in held.items()}
        scores = answer(self.task, cohort.data, model, truth, random)
        weight = cohort.reached(scores)
        responses = Responses(self.task, cohort.data, scores * weight, weight)
        fits = {other: fit_people(responses, each, self.holds[other]) for other, each in self.fitted.items()}
        aic = np.column_stack([fit.aic for fit in fits.values()])
        return Outcome(aic, responses.observed.sum(axis=1) / weight.sum(axis=1), truth, fits[name].estimates)


def run_studies(
    plan: Plan, studies: int, workers: int | None, scheduler: str | None, advance: Advance
) -> dict[str, Sequence[Outcome]]:
    """Return each generating model's outcomes, in the order of the studies, whatever the number of workers."""
    NOISE.checked(plan.noise)
    check_count("studies", studies, MOST_SIMULATED)
    check_count("participants", plan.people, MOST_SIMULATED)
    check_count(
        "the number of people simulated in all", studies * plan.people * len(plan.generating), MOST_SIMULATED
    )
    if workers is not None:
        check_count("workers", workers, 1024)
    with _backend(scheduler):
        jobs = -1 if scheduler else min(workers or joblib.cpu_count(), studies)
        parallel = joblib.Parallel(jobs, return_as="generator", batch_size=1)
        results = parallel(joblib.delayed(plan.study)(number) for number in range(studies))
        outcomes = list(each_of(results, studies, advance))
    return {name: [outcome[name] for outcome in outcomes] for name in plan.generating}


@contextmanager
def _backend(scheduler: str | None) -> Iterator[None]:
    """Use local processes, which joblib starts without importing the user's script again, or a Dask cluster."""
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise CitywError(
            'a scheduler needs the cluster extra: pip install ".[cluster]" in the checkout'
        ) from None
    try:
        client = Client(scheduler, timeout=10)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise CitywError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
    with client, joblib.parallel_config(backend="dask"):
        yield
