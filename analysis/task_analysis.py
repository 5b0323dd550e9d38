"""One task's analysis: exclude, summarise, fit and compare."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..experiment.settings import Settings
from ..experiment.simulate import generator
from ..models import Model
from ..models.arrays import Booleans, Floats
from ..stimuli.trial import SORT, TASK_TITLES
from . import comparison, exclusions
from .estimates import fit_statistics, parameter_tables
from .fitting.group import REFITS, GroupFit, fit_group
from .fitting.people import cross_validated_error, fit_people
from .progress import Advance, each_of, part
from .sample import Sample
from .statistics.intervals import resample
from .study import held_values
from .summaries import summarise
from .tasks.base import Summary, Tables

# Bootstrap samples for the verdict, which are summed and not refitted.
RESAMPLES = 4000


def analyze_task(
    loaded: Sample, models: Mapping[str, Model], settings: Settings, seed: int, advance: Advance
) -> tuple[Tables, list[str]]:
    """Return the task's tables, and notes on what could not be done."""
    why, notes = exclusions.reasons(loaded, settings.exclusions), []
    answered, passed = loaded.answers() > 0, (why == "").to_numpy()
    if answered.any() and not passed.any():
        notes.append(
            f"{TASK_TITLES[loaded.task]}: every participant meets an exclusion rule, so all are analysed."
        )
        passed = answered
    status = np.select([passed, answered], [exclusions.INCLUDED, exclusions.EXCLUDED], exclusions.LEFT_OUT)
    tables = {"participants": loaded.people.assign(status=status, reason=why)}
    if not answered.any():
        return tables, notes

    everyone, included = loaded.only(answered), passed[answered]
    summary = summarise(everyone.only(included))
    with_all = summary if included.all() else summarise(everyone)
    results = {"included": summary.headline(), "everyone": with_all.headline()}
    tables["exclusion_effects"] = pd.DataFrame(results).rename_axis("measure").reset_index()
    if loaded.task == SORT:
        tables |= summary.tables(models, {}, {}, seed)
    else:
        holds = held_values(settings, loaded.task, models)
        tables |= _model_tables(_Fitter(everyone, included, summary, models, holds, seed), advance)
    if patterns := summary.patterns(tables):
        tables["patterns"], verdicts = pd.DataFrame(patterns), tables["verdicts"]
        verdicts["verdict"] += comparison.misses(tables["patterns"], verdicts["best"].item(), models)
    return tables, notes + summary.notes


@dataclass(frozen=True)
class _Fitter:
    """Excluded people are fitted too, so that the verdict can be given both ways. All else leaves them out."""

    everyone: Sample
    included: Booleans
    summary: Summary
    models: Mapping[str, Model]
    holds: Mapping[str, Mapping[str, float]]
    seed: int

    def people(self, name: str, advance: Advance) -> tuple[Tables, Floats]:
        """Return a model's tables of people, and its predictions for the included ones."""
        responses, model, hold = self.everyone.responses, self.models[name], self.holds[name]
        fits = fit_people(responses, model, hold, advance=part(advance, 0.5))
        error = cross_validated_error(responses, model, hold, part(advance, 0.5))
        ids = self.everyone.people["participant"].to_numpy()
        columns = {
            "participant": ids,
            "included": self.included,
            **fit_statistics(fits),
            "cv_rmse": np.sqrt(error),
        }
        kept = fits.take(self.included)
        tables = parameter_tables(kept, ids[self.included]) | {"participant_fits": pd.DataFrame(columns)}
        # An excluded person may have had more trials than any other.
        return tables, kept.expected(self.everyone.task)[:, : self.summary.sample.responses.observed.shape[1]]

    def group(self, advance: Advance) -> dict[str, GroupFit]:
        """Return each model's fit to the group."""
        cells, groups = self.summary.cells(self.seed), self.summary.sample.groups.values()
        refits = resample(groups, REFITS, generator(self.seed, 0))
        if not len(refits):
            self.summary.notes.append(
                f"{TASK_TITLES[cells.task]}: intervals of group parameters need three people a condition."
            )

        names = each_of(self.models, len(self.models), advance)
        return {name: fit_group(cells, self.models[name], self.holds[name], refits) for name in names}


def _model_tables(fitter: _Fitter, advance: Advance) -> Tables:
    models, summary = fitter.models, fitter.summary
    people = {name: fitter.people(name, part(advance, 0.6 / len(models))) for name in models}
    group = fitter.group(part(advance, 0.4))
    own = {
        name: tables
        | {
            "parameters": pd.DataFrame(group[name].rows),
            "group_fits": pd.DataFrame(
                [{"cells": group[name].cells, "sse": group[name].sse, "rmse": group[name].rmse}]
            ),
        }
        for name, (tables, _) in people.items()
    }
    tables = summary.tables(
        models, group, {name: predicted for name, (_, predicted) in people.items()}, fitter.seed
    )
    for table in next(iter(own.values())):
        stacked = pd.concat({name: each[table] for name, each in own.items()}, names=["model", None])
        if len(stacked):
            tables[table] = stacked.reset_index("model").reset_index(drop=True)
    resampled = resample(summary.sample.groups.values(), RESAMPLES, generator(fitter.seed, 1))
    return tables | comparison.tables(tables["participant_fits"], models, resampled)
