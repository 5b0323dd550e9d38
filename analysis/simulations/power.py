"""Power: how many people give the right verdict, and detect the Structured advantage.

People are fitted one by one, and a verdict only sums their evidence. So a pool of people is simulated and
fitted once, and studies of every size are drawn from it.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...experiment.designs import conditions
from ...experiment.simulate import check_count, generator
from ...models.arrays import Floats
from ...stimuli.errors import CitywError
from ...stimuli.trial import ANIMALS, CITY_W, TASK_TITLES
from ..comparison import best_model
from ..progress import stage
from ..report.output import Block, Result
from ..report.table import Table, numbers, words
from ..statistics.intervals import ALPHA, difference, mean_of, percentiles, with_interval
from ..study import SettingsChoice, as_settings, held_values, models_for
from ..tasks.animals import EXPERIMENTS
from .jobs import Plan, run_studies

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIZES = (8, 16, 24, 32, 48, 64, 96, 128)
_MOST_PEOPLE = 1000
_JOB = 48  # people; it divides evenly among one to four conditions
_STUDIES, _POOLS, _STUDIES_A_POOL = 4000, 100, 200

# Draws studies from some pools of people, and says which of them succeed.
_Success = Callable[[list[Floats]], Any]


@dataclass(frozen=True, repr=False)
class Power(Result):
    """`tables["power"]` has the chance of each outcome for each number of people, from simulated data."""

    kind = "power"
    tables: dict[str, pd.DataFrame]
    description: str

    def _draw(self) -> "dict[str, Figure]":
        from ..figures.planning import power_figure

        return {"power": power_figure(self.tables["power"])}

    def _blocks(self) -> list[Block]:
        blocks: list[Block] = [self.description]
        for task, rows in self.tables["power"].groupby("task", sort=False):
            by_size = rows.groupby("participants")
            columns = [numbers(str(size), each["power"], spanner="Participants") for size, each in by_size]
            outcomes = words("Outcome", rows["outcome"].unique())
            blocks.append(Table(f"Power, {TASK_TITLES[str(task)]}", [outcomes, *columns], source="power"))
        return blocks


def power(
    participants: Iterable[int] = SIZES,
    *,
    pool: int = 480,
    noise: float = 0.2,
    spread: float = 0.4,
    settings: SettingsChoice = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Power:
    """Find the chance of the right verdict, and of a significant Structured advantage, by simulation.

    Parameters
    ----------
    participants
        The sizes of study to try. In the animals task they are shared among the conditions.
    pool
        People simulated from each model in City W. Each animals condition gets five times as many, all from
        SUSTAIN. More narrows the intervals.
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
    tasks = [task for task in (CITY_W, ANIMALS) if task in design.tasks]
    if not tasks:
        raise CitywError(f"power is for {CITY_W} and {ANIMALS}, and the settings' tasks include neither")

    rows: list[dict[str, Any]] = []
    for task in tasks:
        models, groups = models_for(task), conditions(task, design) or ("",)
        # Heit's four predict the same in the animals task, so no verdict could tell which of them is true.
        generating = models if task == CITY_W else {"sustain": models["sustain"]}
        plan = Plan(
            task, _JOB, generating, models, held_values(design, task, models), noise, spread, design, seed
        )
        with stage(TASK_TITLES[task], progress) as advance:
            outcomes = run_studies(
                plan,
                -(-pool * len(groups) * len(models) // (_JOB * len(generating))),
                workers,
                scheduler,
                advance,
            )
        estimate = partial(_estimate, task=task, sizes=sizes, groups=len(groups), random=generator(seed))
        for name, jobs in outcomes.items():
            aic = np.concatenate([job.aic for job in jobs])
            pools = {n: aic[n :: len(groups)] for n in range(len(groups))}
            title = f"Verdict is {models[name].title}, if true"
            rows += estimate(title, name, pools, partial(_right_verdict, list(models).index(name)))
        for name in EXPERIMENTS:
            pair = f"{name}-structured", f"{name}-isolating"
            if set(pair) <= set(groups):
                accuracy = np.concatenate([job.accuracy for job in outcomes["sustain"]])
                pools = {groups.index(each): accuracy[groups.index(each) :: len(groups)] for each in pair}
                rows += estimate(f"Structured advantage, {name}", name, pools, _detected)
    description = (
        f"Simulated data: studies drawn from {pool} people or more for each model and condition, "
        f"rating noise {noise:g}, spread {spread:g}, seed {seed}."
    )
    return Power({"power": pd.DataFrame(rows).assign(data="simulated")}, description)


def _right_verdict(model: int, studies: list[Floats]) -> Any:
    return best_model(np.concatenate(studies)) == model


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

    others = [{place: random.choice(each, len(each)) for place, each in pools.items()} for _ in range(_POOLS)]
    ends = percentiles(np.array([chances(other, _STUDIES_A_POOL) for other in others]))
    return [
        {"task": task, "outcome": outcome, "source": source, "participants": size}
        | with_interval("power", chance, end)
        for size, chance, end in zip(sizes, chances(pools, _STUDIES), ends.T, strict=True)
    ]
