"""Simulated studies as jobs for other processes, or other machines."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import joblib
import numpy as np

from ...experiment.settings import Settings
from ...experiment.simulation.participants import Cohort, check_count, generator, population
from ...experiment.tasks import TASKS
from ...models import Model
from ...models.arrays import Floats
from ...models.compiled import one_core
from ...models.responses import NOISE
from ...stimuli.errors import CitywError
from ..display.progress import Advance, each_of
from ..fitting.evidence import weigh
from ..fitting.people import Responses
from ..tasks import ANALYSES

# In people simulated, over all studies and generating models.
MOST_SIMULATED = 2_000_000


class Outcome(NamedTuple):
    """One generating model's people in one study."""

    log_evidence: Floats  # (people, compared models)
    k: Floats  # (compared models,)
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

    @property
    def compared(self) -> dict[str, Model]:
        """Return the baselines and the fitted models."""
        return ANALYSES[self.task].with_baselines(self.fitted)

    def study(self, name: str, number: int) -> Outcome:
        """Simulate and weigh one study from one model. Its random numbers depend only on the seed and its number."""
        random = generator(self.seed, list(TASKS).index(self.task), number)
        cohort, model = Cohort.draw(self.task, self.settings, self.people, random), self.generating[name]
        truth = population(model, self.task, {"noise": self.noise}, self.spread, self.people, random)
        truth |= {parameter: np.full(self.people, value) for parameter, value in self.holds[name].items()}
        conditions = np.array([design.condition or "" for design in cohort.designs])
        with one_core():
            data, scores, weight, accuracy = cohort.observe(model, truth, random)
            if not self.fitted:
                return Outcome(np.empty((self.people, 0)), np.empty(0), accuracy, truth, {})
            responses = Responses(
                TASKS[self.task].modelled_as, data, scores, weight, ANALYSES[self.task].held
            )
            groups, everyone = (
                [conditions == condition for condition in np.unique(conditions)],
                np.ones(self.people, bool),
            )
            evidence = dict(weigh(responses, groups, everyone, self.compared, self.holds, self.seed))
        fit = evidence[name].fits[0]
        return Outcome(
            log_evidence=np.column_stack([weighed.people.log_evidence for weighed in evidence.values()]),
            k=np.array([weighed.k for weighed in evidence.values()]),
            accuracy=accuracy,
            truth=truth,
            estimates=fit.values(fit.people.quantiles[:, 0]),
        )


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
        jobs = [(name, number) for name in plan.generating for number in range(studies)]
        processes = -1 if scheduler else min(workers or joblib.cpu_count(), len(jobs))
        parallel = joblib.Parallel(processes, return_as="generator", batch_size=1)
        results = parallel(joblib.delayed(plan.study)(*job) for job in jobs)
        outcomes = list(each_of(results, len(jobs), advance))
    return {name: outcomes[n * studies : (n + 1) * studies] for n, name in enumerate(plan.generating)}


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
            'a scheduler needs the cluster extra: install cityw again, with ".[cluster]" in place of the dot'
        ) from None
    try:
        client = Client(scheduler, timeout=10)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise CitywError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
    with client, joblib.parallel_config(backend="dask"):
        yield
