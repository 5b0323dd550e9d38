"""Comparing the models of a task in which each person has one outcome, as in the sort."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...models import Model
from ...models.arrays import Booleans, Integers
from ..fitting.ranking import Ranking
from ..fitting.shares import SharesFit, fit_shares
from ..statistics.misfit import share_misfits
from ..statistics.stacking import Tables
from ..tasks import ANALYSES
from ..tasks.summary import OutcomeSummary
from ..tasks.view import GROUP
from .grouping import EVERYONE, by_group
from .model_comparison import by_model, ranked_tables
from .person_points import PERSON_POINTS, outcome_points


def compare_shares(
    everyone: OutcomeSummary,
    included: Booleans,
    summaries: Mapping[str, OutcomeSummary],
    models: Mapping[str, Model],
    holds: Mapping[str, Mapping[str, float]],
    seed: int,
) -> Tables:
    """Return each group's own tables; then the one comparison and verdict. `summaries` are of the included."""
    compared = ANALYSES[everyone.sample.task].with_baselines(models)
    candidates = {
        name: everyone.candidates(model, holds.get(name, {}), seed) for name, model in compared.items()
    }

    def fit(outcomes: Integers) -> dict[str, SharesFit]:
        return {name: fit_shares(candidates[name], outcomes) for name in compared}

    def ranking(fits: Mapping[str, SharesFit]) -> Ranking:
        return Ranking(compared, -2 * np.column_stack([fit.log_evidence for fit in fits.values()]), holds)

    parts, by_group_fits = {}, {group: fit(summary.outcomes) for group, summary in summaries.items()}
    for group, summary in summaries.items():
        expected = {name: by_group_fits[group][name].shares for name in models}
        parts[group] = summary.tables(models, {}, expected, seed)
        if patterns := summary.patterns(parts[group], expected):
            parts[group]["patterns"] = pd.DataFrame(patterns)
    tables = by_group(parts)
    tables["absolute_fit"] = by_model(
        {
            name: _misfits(summaries, {group: fits[name] for group, fits in by_group_fits.items()})
            for name in compared
        }
    )

    fits = fit(everyone.outcomes[included])
    tables[PERSON_POINTS] = outcome_points(everyone, {name: fits[name].shares for name in models})
    # Every parameter is averaged over, so none is charged for again.
    evidence = np.array([fit.log_evidence.sum() for fit in fits.values()])
    totals = pd.DataFrame(
        {"k": 0, "log_likelihood": evidence, "aic": -2 * evidence, "bic": -2 * evidence, "cv_rmse": np.nan},
        list(compared),
    )
    rankings = ranking(fits), ranking(fit(everyone.outcomes))
    any_summary = next(iter(summaries.values()))
    return tables | ranked_tables(
        tables, *rankings, totals, everyone.sample.only(included), any_summary, seed
    )


def _misfits(summaries: Mapping[str, OutcomeSummary], fits: Mapping[str, SharesFit]) -> pd.DataFrame:
    """Test all the groups' shares as one family."""
    rows = pd.concat(
        pd.DataFrame(
            {
                GROUP: group,
                "measure": summary.outcome_measures,
                "participants": summary.counts.sum(),
                "count": summary.counts,
                "predicted": fits[group].shares,
            }
        )
        for group, summary in summaries.items()
    )
    table = share_misfits(rows)
    return table.drop(columns=GROUP) if EVERYONE in summaries else table
