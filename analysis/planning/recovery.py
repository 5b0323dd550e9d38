"""Recovery: does the verdict name the model that made the data, and do its parameters come back?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...experiment.simulation.model_choice import ModelChoice, find_model
from ...experiment.simulation.participants import REALISTIC_SPREAD
from ...experiment.tasks import TASKS
from ...models.responses import is_rated
from ...stimuli.errors import CitywError, choose
from ..display.progress import stage
from ..display.table import Table, from_frame, intervals, numbers, words
from ..fitting.ranking import Ranking
from ..pipeline.options import SettingsChoice, as_settings, held_values, models_for
from ..report.output import Block, Result
from ..statistics.intervals import wilson, with_interval
from ..statistics.stacking import stack
from ..tasks import ANALYSES
from .jobs import Outcome, Plan, run_studies

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Recovery(Result):
    """`tables` holds `confusion`, `parameter_recovery` and `recovered_parameters`, all of simulated data."""

    kind = "recover"
    tables: dict[str, pd.DataFrame]
    titles: dict[str, str]
    description: str

    def _draw(self) -> "dict[str, Figure]":
        from .figures import confusion_figure, recovery_figure

        return {
            "confusion": confusion_figure(self.tables["confusion"], self.titles),
            "parameter_recovery": recovery_figure(self.tables["recovered_parameters"], self.titles),
        }

    def _blocks(self) -> list[Block]:
        confusion, recovered = self.tables["confusion"], self.tables["parameter_recovery"]
        right = confusion[confusion["generating"] == confusion["verdict"]]
        shares = [
            numbers(self.titles[str(name)], rows["share"], spanner="Verdict")
            for name, rows in confusion.groupby("verdict", sort=False)
        ]
        made_by = words("Made by", right["generating"].map(self.titles))
        return [
            self.description,
            Table(
                "Share of studies with each verdict",
                [
                    made_by,
                    *shares,
                    *intervals(right, "share", spanner="Right"),
                    numbers("Decided", right["decided"], spanner="Right"),
                ],
                "Decided is the share of studies in which the true model was also separated from every rival.",
            ),
            from_frame(
                "Parameter recovery",
                recovered.drop(columns=["task", "data"])
                .assign(model=recovered["model"].map(self.titles))
                .set_axis(["Model", "Parameter", "Correlation", "True", "Error", "Absolute error"], axis=1),
                "The correlation is of ranks, between true and fitted values. The rest are medians.",
            ),
        ]


def recover(
    task: str = next(iter(TASKS)),
    *,
    participants: int = 42,
    studies: int = 20,
    models: Iterable[ModelChoice] | None = None,
    noise: float = 0.2,
    spread: float = REALISTIC_SPREAD,
    settings: SettingsChoice = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Recovery:
    """Simulate studies from each model, and analyse each as `analyze` would.

    Parameters
    ----------
    task
        Any task whose models are fitted to trials. By default, City W.
    participants, studies
        The people in each study, and the studies for each model.
    models
        The models that generate and are fitted. By default, those that `analyze` compares.
    noise, spread
        The standard deviation of ratings, and how much parameters vary between people.
    settings
        A study folder or its settings file, for its design and held parameters.
    seed
        The same seed gives the same result, whatever the number of workers.
    workers, scheduler
        How many processes to use, by default one a core; or the address of a Dask scheduler.

    Examples
    --------
    >>> result = recover(participants=10, studies=2, models=["bayesian", "network"], noise=0.05, workers=1)
    >>> result.tables["confusion"]["share"].tolist()
    [1.0, 0.0, 0.0, 1.0]
    """
    task, design = (
        choose("task to recover", task, [name for name, analysis in ANALYSES.items() if analysis.is_fitted]),
        as_settings(settings),
    )
    chosen = models_for(task) if models is None else {model.name: model for model in map(find_model, models)}
    if not chosen:
        raise CitywError("recovery needs at least one model")
    plan = Plan(
        task, participants, chosen, chosen, held_values(design, task, chosen), noise, spread, design, seed
    )
    with stage("Simulating and fitting", progress) as advance:
        outcomes = run_studies(plan, studies, workers, scheduler, advance)

    confusion = []
    for name, made in outcomes.items():
        shares = [2 * study.k / participants - 2 * study.log_evidence for study in made]
        ranking = Ranking(plan.compared, np.stack(shares, axis=1), plan.holds)
        count = np.bincount(ranking.best, minlength=len(plan.compared))
        decided = np.bincount(ranking.best, ranking.decided, len(count)) / studies
        rows = {"generating": name, "verdict": list(plan.compared), "studies": count}
        rows |= with_interval("share", count / studies, wilson(count, studies)) | {"decided": decided}
        order = [*chosen, *(name for name in plan.compared if name not in chosen)]
        confusion.append(stack([rows]).set_index("verdict", drop=False).loc[order])
    verdicts = pd.concat(confusion, ignore_index=True)
    # A baseline is listed only if it won somewhere.
    verdicts = verdicts[
        verdicts["verdict"].isin([*chosen, *verdicts.loc[verdicts["studies"] > 0, "verdict"]])
    ]
    pairs = stack([part for name, made in outcomes.items() for part in _pairs(name, made)])
    summary = (
        pairs.groupby(["model", "parameter"], sort=False)[["true", "fitted"]].apply(_agreement).reset_index()
    )
    tables = {
        "confusion": verdicts.reset_index(drop=True),
        "parameter_recovery": summary,
        "recovered_parameters": pairs,
    }
    rating_noise = f"rating noise {noise:g}, " if is_rated(TASKS[task].modelled_as) else ""
    description = (
        f"Simulated data. {TASKS[task].title}: {studies} studies of {participants} people from each model, "
        f"{rating_noise}spread {spread:g}, seed {seed}. {ANALYSES[task].about_rivals}"
    ).strip()
    return Recovery(
        {name: table.assign(task=task, data="simulated") for name, table in tables.items()},
        {name: model.title for name, model in plan.compared.items()},
        description,
    )


def _pairs(model: str, studies: Sequence[Outcome]) -> list[dict[str, object]]:
    return [
        {
            "model": model,
            "parameter": name,
            "true": np.concatenate([study.truth[name] for study in studies]),
            "fitted": np.concatenate([study.estimates[name] for study in studies]),
        }
        for name in studies[0].estimates
    ]


def _agreement(pairs: pd.DataFrame) -> "pd.Series[float]":
    error, ranks = pairs["fitted"] - pairs["true"], pairs.rank()
    varies = pairs.nunique().min() > 1
    return pd.Series(
        {
            "correlation": ranks["true"].corr(ranks["fitted"]) if varies else np.nan,
            "median_true": pairs["true"].median(),
            "median_error": error.median(),
            "median_absolute_error": error.abs().median(),
        }
    )
