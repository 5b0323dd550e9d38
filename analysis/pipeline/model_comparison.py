"""Fitting a task's models to the people and to the group, and tabulating how they compare."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...experiment.simulation.participants import generator
from ...experiment.tasks import TASKS
from ...models import Model
from ...models.arrays import Booleans, Floats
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
from ..tasks.view import GROUP
from .grouping import EVERYONE, by_group
from .person_points import PERSON_POINTS, trial_points
from .verdict import verdict

# Bootstrap samples for the verdict, which are summed and not refitted.
RESAMPLES = 4000


@dataclass(frozen=True)
class ModelComparison:
    """Excluded people are weighed too, so that the verdict can be given both ways. All else leaves them out."""

    everyone: Sample
    included: Booleans
    summaries: Mapping[str, Summary]  # of the included, by group
    models: Mapping[str, Model]
    holds: Mapping[str, Mapping[str, float]]
    seed: int

    @property
    def compared(self) -> dict[str, Model]:
        """The baselines, then the models."""
        return ANALYSES[self.everyone.task].with_baselines(self.models)

    def tables(self, advance: Advance) -> Tables:
        """Return the task's own tables and those of the fits, for each group; then the one comparison and verdict."""
        compared, is_grouped = self.compared, EVERYONE not in self.summaries
        evidence = self._weigh(self.everyone, self.included, part(advance, 0.3 if is_grouped else 0.6))
        ranking = self._ranking(evidence, self.included)
        parts, residuals = {}, {}
        for group, summary in self.summaries.items():
            step = part(advance, 1 / len(self.summaries))
            theirs, included = evidence, self.included
            if is_grouped:
                # Under everyone's population, a real difference between groups would pass for a misfit.
                included = np.ones(len(summary.sample.people), bool)
                theirs = self._weigh(summary.sample, included, part(step, 0.3))
            expected = {
                name: summary.expected(model, theirs[name], included) for name, model in compared.items()
            }
            parts[group] = self._group_tables(summary, theirs, expected, ranking, part(step, 0.4))
            residuals[group] = {
                name: (summary.residuals(expected[name]), summary.least_errors(expected[name]))
                for name in compared
            }

        tables = by_group(parts) | self._people_tables(evidence)
        tables[PERSON_POINTS] = trial_points(self.everyone, self.models, evidence)
        tables["absolute_fit"] = by_model(
            {name: _misfits({group: residuals[group][name] for group in residuals}) for name in compared}
        )
        rankings = ranking, self._ranking(evidence, np.ones_like(self.included))
        totals, sample = _totals(tables["participant_fits"]), self.everyone.only(self.included)
        any_summary = next(iter(self.summaries.values()))
        return tables | ranked_tables(tables, *rankings, totals, sample, any_summary, self.seed)

    def _weigh(self, sample: Sample, included: Booleans, advance: Advance) -> dict[str, Evidence]:
        weighed = weigh(
            sample.responses, sample.conditions.values(), included, self.compared, self.holds, self.seed
        )
        return dict(each_of(weighed, len(self.compared), advance))

    def _group_tables(
        self,
        summary: Summary,
        evidence: Mapping[str, Evidence],
        expected: Mapping[str, Floats],
        ranking: Ranking,
        advance: Advance,
    ) -> Tables:
        """Return one group's observed tables, its fits to the means, its populations and its patterns."""
        fits, by_models = (
            self._group_fits(summary, evidence, advance),
            {name: expected[name] for name in self.models},
        )
        by_table = {
            "population": {
                name: estimates.population_table(evidence[name].fits[0], ranking.needless(name))
                for name in self.models
            },
            "parameters": {name: pd.DataFrame(fit.rows) for name, fit in fits.items()},
            "group_fits": {name: _group_row(fit) for name, fit in fits.items()},
        }
        tables = summary.tables(self.models, fits, by_models, self.seed) | _stacked(by_table)
        if patterns := summary.patterns(tables, by_models):
            tables["patterns"] = pd.DataFrame(patterns)
        return tables

    def _group_fits(
        self, summary: Summary, evidence: Mapping[str, Evidence], advance: Advance
    ) -> dict[str, GroupFit]:
        sample = summary.sample
        if not summary.has_means:
            summary.notes.append(
                f"{TASKS[sample.task].title}: no study trial has a response, so there is no fit to the group's means."
            )
            return {}
        refits = resample(sample.conditions.values(), REFITS, generator(self.seed, 0))
        if not len(refits):
            summary.notes.append(
                f"{TASKS[sample.task].title}: intervals of group parameters need three people a condition."
            )
        return {
            name: summary.fit_group(
                self.models[name], self.holds[name], refits, self.seed, evidence[name].fits[0]
            )
            for name in each_of(self.models, len(self.models), advance)
        }

    def _ranking(self, evidence: Mapping[str, Evidence], people: Booleans) -> Ranking:
        shares = [estimates.person_aic(evidence[name], int(people.sum()))[people] for name in self.compared]
        return Ranking(self.compared, np.column_stack(shares), self.holds)

    def _people_tables(self, evidence: Mapping[str, Evidence]) -> Tables:
        ids, answers = self.everyone.people["participant"].to_numpy(), self.everyone.answers()
        by_table = {
            "participant_parameters": {
                name: estimates.participant_parameters(evidence[name].fits[0], ids[self.included])
                for name in self.models
            },
            "participant_fits": {
                name: pd.DataFrame(
                    {"participant": ids} | estimates.participant_fits(weighed, answers, self.included)
                )
                for name, weighed in evidence.items()
            },
        }
        return _stacked(by_table)


def ranked_tables(
    tables: Tables,
    ranking: Ranking,
    with_everyone: Ranking,
    totals: pd.DataFrame,
    sample: Sample,
    summary: Summary,
    seed: int,
) -> Tables:
    """Return `comparison` and `verdicts`. `sample` has the included, and `totals` each model's sums over them."""
    ranked = ranking.table(resample(sample.conditions.values(), RESAMPLES, generator(seed, 1)))
    comparison = (
        ranked[["model", "rank"]].join(totals, on="model").join(ranked.iloc[:, 2:]).sort_values("rank")
    )
    names = list(ranking.models)
    row = {
        "participants": len(sample.people),
        "best": names[ranking.best],
        "best_with_everyone": names[with_everyone.best],
    }
    said = verdict(tables | {"comparison": comparison}, ranking, summary)
    return {"comparison": comparison, "verdicts": pd.DataFrame([row | said])}


def _stacked(by_table: Mapping[str, Mapping[str, pd.DataFrame]]) -> Tables:
    return {name: table for name, parts in by_table.items() if parts and len(table := by_model(parts))}


def _misfits(groups: Mapping[str, tuple[pd.DataFrame, dict[str, float]]]) -> pd.DataFrame:
    """Test all the groups' measures as one family, so that more groups do not make more false misfits."""
    residuals = {group: table for group, (table, _) in groups.items()}
    least = {group: pd.Series(errors, dtype=float) for group, (_, errors) in groups.items()}
    if EVERYONE in groups:
        return misfits(residuals[EVERYONE], least[EVERYONE])
    table = misfits(pd.concat(residuals, axis=1), pd.concat(least))
    table.insert(0, GROUP, [group for group, _ in table["measure"]])
    return table.assign(measure=[measure for _, measure in table["measure"]])


def by_model(parts: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Stack the models' tables, under a first column that names the model."""
    return pd.concat(parts, names=["model", None]).reset_index("model").reset_index(drop=True)


def _group_row(fit: GroupFit) -> pd.DataFrame:
    fitted = sum(row["status"] != HELD for row in fit.rows)
    return pd.DataFrame([{"cells": fit.cells, "k": fitted, "sse": fit.sse, "rmse": fit.rmse}])


def _totals(fits: pd.DataFrame) -> pd.DataFrame:
    """Return each model's totals over the included people."""
    fits = fits[fits["included"]]
    each_model = fits.assign(squares=fits["n"] * fits["cv_rmse"] ** 2).groupby("model")
    totals = each_model[["k"]].first().join(each_model[["log_likelihood", "aic", "bic"]].sum())
    return totals.assign(cv_rmse=np.sqrt(each_model["squares"].sum() / each_model["n"].sum()))
