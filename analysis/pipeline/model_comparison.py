"""Fitting a task's models to the people and to the group, and tabulating how they compare."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...experiment.simulation.participants import generator
from ...experiment.tasks import TASKS
from ...models import Model
from ...models.arrays import Booleans
from ..display.progress import Advance, each_of, part
from ..fitting import estimates
from ..fitting.evidence import Evidence, weigh
from ..fitting.flags import HELD
from ..fitting.group import REFITS, GroupFit
from ..fitting.ranking import Ranking
from ..statistics.intervals import resample
from ..statistics.misfit import misfits
from ..statistics.stacking import Tables
from ..tasks import ANALYSES
from ..tasks.sample import Sample
from ..tasks.summary import Summary
from .verdict import verdict

# Bootstrap samples for the verdict, which are summed and not refitted.
_RESAMPLES = 4000


@dataclass(frozen=True)
class ModelComparison:
    """Excluded people are weighed too, so that the verdict can be given both ways. All else leaves them out."""

    everyone: Sample
    included: Booleans
    summary: Summary  # of the included
    models: Mapping[str, Model]
    holds: Mapping[str, Mapping[str, float]]
    seed: int

    @property
    def compared(self) -> dict[str, Model]:
        """The baselines, then the models."""
        return ANALYSES[self.everyone.task].with_baselines(self.models)

    def tables(self, advance: Advance) -> Tables:
        """Return the task's own tables, then those of the fits, the comparison and the verdict."""
        everyone, summary, compared = self.everyone, self.summary, self.compared
        weighed = weigh(
            everyone.responses, everyone.conditions.values(), self.included, compared, self.holds, self.seed
        )
        evidence = dict(each_of(weighed, len(compared), part(advance, 0.6)))
        group, ranking = (
            self._group_fits(evidence, part(advance, 0.4)),
            self._ranking(evidence, self.included),
        )
        expected = {
            name: summary.expected(model, evidence[name], self.included) for name, model in compared.items()
        }
        by_models = {name: expected[name] for name in self.models}

        tables = summary.tables(self.models, group, by_models, self.seed) | self._fit_tables(
            evidence, group, ranking
        )
        tables["absolute_fit"] = _by_model(
            {name: misfits(summary.residuals(expected[name])) for name in compared}
        )
        if patterns := summary.patterns(tables, by_models):
            tables["patterns"] = pd.DataFrame(patterns)
        resampled = resample(summary.sample.conditions.values(), _RESAMPLES, generator(self.seed, 1))
        tables["comparison"] = _with_totals(ranking.table(resampled), tables["participant_fits"])
        row = {
            "participants": self.included.sum(),
            "best": list(compared)[ranking.best],
            "best_with_everyone": list(compared)[self._ranking(evidence, np.ones_like(self.included)).best],
        }
        tables["verdicts"] = pd.DataFrame([row | verdict(tables, ranking, summary)])
        return tables

    def _group_fits(self, evidence: Mapping[str, Evidence], advance: Advance) -> dict[str, GroupFit]:
        sample = self.summary.sample
        refits = resample(sample.conditions.values(), REFITS, generator(self.seed, 0))
        if not len(refits):
            self.summary.notes.append(
                f"{TASKS[sample.task].title}: intervals of group parameters need three people a condition."
            )
        return {
            name: self.summary.fit_group(
                self.models[name], self.holds[name], refits, self.seed, evidence[name].fits[0]
            )
            for name in each_of(self.models, len(self.models), advance)
        }

    def _ranking(self, evidence: Mapping[str, Evidence], people: Booleans) -> Ranking:
        shares = [estimates.person_aic(evidence[name], int(people.sum()))[people] for name in self.compared]
        return Ranking(self.compared, np.column_stack(shares), self.holds)

    def _fit_tables(
        self, evidence: Mapping[str, Evidence], group: Mapping[str, GroupFit], ranking: Ranking
    ) -> Tables:
        ids, answers = self.everyone.people["participant"].to_numpy(), self.everyone.answers()
        fits = {name: evidence[name].fits[0] for name in self.models}
        by_table = {
            "participant_parameters": {
                name: estimates.participant_parameters(fit, ids[self.included]) for name, fit in fits.items()
            },
            "population": {
                name: estimates.population_table(fit, ranking.needless(name)) for name, fit in fits.items()
            },
            "participant_fits": {
                name: pd.DataFrame(
                    {"participant": ids} | estimates.participant_fits(weighed, answers, self.included)
                )
                for name, weighed in evidence.items()
            },
            "parameters": {name: pd.DataFrame(fit.rows) for name, fit in group.items()},
            "group_fits": {name: _group_row(fit) for name, fit in group.items()},
        }
        return {name: table for name, parts in by_table.items() if len(table := _by_model(parts))}


def _by_model(parts: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(parts, names=["model", None]).reset_index("model").reset_index(drop=True)


def _group_row(fit: GroupFit) -> pd.DataFrame:
    fitted = sum(row["status"] != HELD for row in fit.rows)
    return pd.DataFrame([{"cells": fit.cells, "k": fitted, "sse": fit.sse, "rmse": fit.rmse}])


def _with_totals(ranked: pd.DataFrame, fits: pd.DataFrame) -> pd.DataFrame:
    """Add each model's totals over the included people to its rank."""
    fits = fits[fits["included"]]
    by_model = fits.assign(squares=fits["n"] * fits["cv_rmse"] ** 2).groupby("model")
    totals = by_model[["k"]].first().join(by_model[["log_likelihood", "aic", "bic"]].sum())
    totals["cv_rmse"] = np.sqrt(by_model["squares"].sum() / by_model["n"].sum())
    return ranked[["model", "rank"]].join(totals, on="model").join(ranked.iloc[:, 2:]).sort_values("rank")
