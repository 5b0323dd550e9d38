"""Power: how many people give the right verdict, detect the Structured advantage, or tell groups apart.

A verdict sums people's evidence. So a large pool of people is simulated and weighed once, and studies of every
size are drawn from it.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...experiment.settings import Settings
from ...experiment.simulation.groups import parameters_by_group
from ...experiment.simulation.model_choice import ModelChoice
from ...experiment.simulation.participants import MOST_PARTICIPANTS, REALISTIC_SPREAD, check_count, generator
from ...experiment.tasks import TASKS
from ...models.arrays import Floats
from ...stimuli.errors import CitywError
from ..display.progress import each_of, part, stage
from ..display.table import Table, numbers, words
from ..fitting.ranking import Ranking
from ..pipeline.options import SettingsChoice, as_settings, held_values, models_for
from ..report.output import Block, Result
from ..statistics.intervals import ALPHA, difference, mean_of, percentiles, with_interval
from ..tasks import ANALYSES
from .group_pools import generating_models, measured_pool
from .jobs import Plan, run_studies

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIZES = (8, 16, 24, 32, 48, 64, 96, 128)
_MOST_PEOPLE, _MOST_IN_GROUPS = 1000, 25_000
_JOB = 240  # people; it divides evenly among one to four conditions
_STUDIES, _POOLS, _STUDIES_A_POOL = 2000, 40, 200

# Draws studies from some pools of people, and says which of them succeed.
_Success = Callable[[list[Floats]], Any]


@dataclass(frozen=True, repr=False)
class Power(Result):
    """`tables["power"]` has the chance of each outcome for each number of people, from simulated data."""

    kind = "power"
    tables: dict[str, pd.DataFrame]
    description: str

    def _draw(self) -> "dict[str, Figure]":
        from .figures import power_figure

        return {"power": power_figure(self.tables["power"])}

    def _blocks(self) -> list[Block]:
        blocks: list[Block] = [self.description]
        for task, rows in self.tables["power"].groupby("task", sort=False):
            by_size = rows.groupby("participants")
            columns = [
                numbers(str(size), of_size["power"], spanner="Participants") for size, of_size in by_size
            ]
            outcomes = words("Outcome", rows["outcome"].unique())
            blocks.append(Table(f"Power, {TASKS[str(task)].title}", [outcomes, *columns], source="power"))
            verdicts = rows.dropna(subset="decided")
            if verdicts.empty:
                continue
            columns = [
                numbers(str(size), of_size["decided"], spanner="Participants")
                for size, of_size in verdicts.groupby("participants")
            ]
            note = ANALYSES[str(task)].about_rivals
            outcomes = words("Outcome", verdicts["outcome"].unique())
            blocks.append(
                Table(
                    f"Power, {TASKS[str(task)].title}: also separated from every rival",
                    [outcomes, *columns],
                    note,
                    source="power",
                )
            )
        return blocks


def power(
    participants: Iterable[int] = SIZES,
    *,
    model: ModelChoice | None = None,
    parameters: Mapping[str, Any] | None = None,
    pool: int = 480,
    noise: float = 0.2,
    spread: float = REALISTIC_SPREAD,
    settings: SettingsChoice = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    **values: Any,
) -> Power:
    """Find the chance of the right verdict, and of a significant Structured advantage, by simulation.

    With groups, in the settings or in the parameters, find the chance of a significant difference between them.

    Parameters
    ----------
    participants
        The sizes of study to try. They are shared among the groups and the conditions.
    model, parameters, **values
        For groups: the model that their people follow, and its values as for `simulate`, such as
        ``G={"fast": 20, "slow": 5}``, as keywords or in one dict.
        By default, Integration in City W and SUSTAIN elsewhere.
    pool
        People simulated from each model in City W, and from SUSTAIN in each animals condition. More narrows the
        intervals.
    noise, spread, settings, seed, workers, scheduler
        As for `recover`.

    Returns
    -------
    Power
        The Structured advantage is that of SUSTAIN's published parameters, tested as `analyze` does.

    Examples
    --------
    >>> from cityw import Settings
    >>> table = power([8, 96], pool=48, settings=Settings(tasks=["animals"]), workers=1).tables["power"]
    >>> table.groupby("outcome")["power"].is_monotonic_increasing.all().item()
    True
    """
    design, sizes = as_settings(settings), sorted(set(participants))
    for size in sizes or [0]:
        check_count("participants", size, _MOST_PEOPLE)
    check_count("the pool", pool, 100_000)
    parameters = {**(parameters or {}), **values}
    by_group = parameters_by_group(parameters, design)
    if parameters and model is None:
        raise CitywError("say whose parameters these are, as in --model integration")
    if len(by_group) > 1:
        return _group_power(sizes, model, by_group, design, pool, noise, spread, seed, progress)
    if model is not None:
        raise CitywError(
            "a model is for comparing two groups or more: give the settings [groups], "
            "or give values by group, as in --set fast.G=20 --set slow.G=5"
        )
    design = design.for_group(next(iter(by_group)))
    tasks = [task for task, analysis in ANALYSES.items() if analysis.is_fitted and task in design.tasks]
    if not tasks:
        raise CitywError(
            "power needs a task whose models are fitted to trials, and the settings' tasks have none"
        )

    rows: list[dict[str, Any]] = []
    for task in tasks:
        models, groups = models_for(task), TASKS[task].conditions_run(design) or ("",)
        generating = {name: models[name] for name in ANALYSES[task].distinct_models or models}
        needed = pool * len(groups)
        job = min(_JOB, len(groups) * math.ceil(needed / len(groups)))
        plan = Plan(
            task, job, generating, models, held_values(design, task, models), noise, spread, design, seed
        )
        pairs = [pair for pair in ANALYSES[task].contrasts if {pair.higher, pair.lower} <= set(groups)]
        with stage(TASKS[task].title, progress) as advance:
            count = math.ceil(needed / job)
            outcomes = run_studies(plan, count, workers, scheduler, part(advance, 0.7 if pairs else 1))
            if pairs:
                # Accuracy needs no fitting, so its pool can be larger.
                unfitted = run_studies(
                    replace(plan, fitted={}), 5 * count, workers, scheduler, part(advance, 0.3)
                )
        estimate = partial(_estimate, task=task, sizes=sizes, groups=len(groups), random=generator(seed))
        for name, jobs in outcomes.items():
            # Fitting flatters a study's log evidence by about k / 2. The pool's share of that is taken out here.
            evidence = np.concatenate([outcome.log_evidence - outcome.k / (2 * job) for outcome in jobs])
            pools = {n: evidence[n :: len(groups)] for n in range(len(groups))}
            verdict = partial(_right_verdict, plan, jobs[0].k, name)
            title = f"Verdict is {models[name].title}, if true"
            named, decided = (
                estimate(title, name, pools, partial(verdict, strict)) for strict in (False, True)
            )
            rows += [row | {"decided": other["power"]} for row, other in zip(named, decided, strict=True)]
        for pair in pairs:
            accuracy = np.concatenate([outcome.accuracy for outcome in unfitted[next(iter(generating))]])
            pools = {
                place: accuracy[place :: len(groups)]
                for place in map(groups.index, (pair.higher, pair.lower))
            }
            rows += estimate(pair.title, pair.name, pools, _detected)
    description = (
        f"Simulated data: studies drawn from {pool} people or more for each model and condition, "
        f"rating noise {noise:g}, spread {spread:g}, seed {seed}."
    )
    return Power({"power": pd.DataFrame(rows).assign(data="simulated")}, description)


def _group_power(
    sizes: list[int],
    choice: ModelChoice | None,
    by_group: dict[str | None, dict[str, Any]],
    settings: Settings,
    pool: int,
    noise: float,
    spread: float,
    seed: int,
    progress: bool,
) -> Power:
    """Return the chance that Welch's t tells each pair of groups apart, on each measure."""
    check_count("the pool of a group", pool, MOST_PARTICIPANTS)
    check_count("the number of people simulated for a task", pool * len(by_group), _MOST_IN_GROUPS)
    models, groups, random = generating_models(choice, settings), list(by_group), generator(seed)
    rows: list[dict[str, Any]] = []
    for task, model in models.items():
        seeds = random.integers(2**31, size=len(groups)).tolist()
        with stage(TASKS[task].title, progress) as advance:
            simulated = (
                measured_pool(
                    task, model, by_group[group], settings.for_group(group), pool, noise, spread, its_seed
                )
                for group, its_seed in zip(groups, seeds, strict=True)
            )
            measured = list(each_of(simulated, len(groups), advance))
        for one, other in combinations(range(len(groups)), 2):
            for measure in [name for name in measured[one] if name in measured[other]]:
                pools = {place: measured[place][measure] for place in (one, other)}
                outcome = f"{groups[one]} and {groups[other]} differ in {measure.replace('_', ' ')}"
                found = _estimate(
                    outcome,
                    outcome,
                    pools,
                    _differ,
                    task=task,
                    sizes=sizes,
                    groups=len(groups),
                    random=random,
                )
                gap = difference(*map(mean_of, pools.values())).value
                rows += [row | {"decided": np.nan, "measure": measure, "difference": gap} for row in found]
    titles = " and ".join(dict.fromkeys(model.title for model in models.values()))
    description = (
        f"Simulated data: studies drawn from {pool} people in each group, who follow {titles}; rating noise "
        f"{noise:g}, spread {spread:g}, seed {seed}. Participants are counted over all groups. Each test is "
        "Welch's t, two-sided at .05 and uncorrected. The models take no notice of timing or wording: "
        "say what those do with parameters by group."
    )
    return Power({"power": pd.DataFrame(rows).assign(data="simulated")}, description)


def _differ(studies: list[Floats]) -> Any:
    return difference(*map(mean_of, studies)).test()["p"] < ALPHA


def _right_verdict(plan: Plan, k: Floats, name: str, must_decide: bool, studies: list[Floats]) -> Any:
    """A study's own fit would gain about k of the 2k that AIC charges."""
    log_evidence = np.concatenate(studies)
    ranking = Ranking(plan.compared, k / len(log_evidence) - 2 * log_evidence, plan.holds)
    is_named = (ranking.best == list(plan.compared).index(name)) & ranking.beats_baselines
    return is_named & ranking.decided if must_decide else is_named


def _detected(studies: list[Floats]) -> Any:
    test = difference(*map(mean_of, studies)).test()
    return (test["p"] < ALPHA) & (test["t"] > 0)


def _estimate(
    outcome: str,
    source: str,
    pools: dict[int, Floats],
    success: _Success,
    *,
    task: str,
    sizes: list[int],
    groups: int,
    random: np.random.Generator,
) -> list[dict[str, Any]]:
    """Return a row for each size. `pools` is by condition's place, and resampling it gives the interval."""

    def chances(pools: dict[int, Floats], studies: int) -> list[float]:
        counts = {place: [len(range(place, size, groups)) for size in sizes] for place in pools}
        drawn = {
            place: random.choice(people, (counts[place][-1], studies)) for place, people in pools.items()
        }
        return [
            success([drawn[place][: counts[place][n]] for place in pools]).mean() for n in range(len(sizes))
        ]

    others = [{place: random.choice(pool, len(pool)) for place, pool in pools.items()} for _ in range(_POOLS)]
    ends = percentiles(np.array([chances(other, _STUDIES_A_POOL) for other in others]))
    return [
        {"task": task, "outcome": outcome, "source": source, "participants": size}
        | with_interval("power", chance, end)
        for size, chance, end in zip(sizes, chances(pools, _STUDIES), ends.T, strict=True)
    ]
