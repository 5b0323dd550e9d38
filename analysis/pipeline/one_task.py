"""One task's analysis: exclude, summarise, fit and compare."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...experiment.settings import Settings
from ...experiment.simulation.participants import generator
from ...models import Model
from ...models.arrays import Booleans
from ...stimuli.trial import SORT, TASK_TITLES
from ..display.progress import Advance, each_of, part
from ..fitting import estimates
from ..fitting.evidence import Evidence, weigh, with_baselines
from ..fitting.flags import HELD
from ..fitting.group import REFITS
from ..fitting.ranking import Ranking
from ..statistics.intervals import FEWEST_TO_RESAMPLE, resample
from ..statistics.misfit import misfits
from ..summaries import summarise
from ..tasks.sample import Sample
from ..tasks.summary import Summary, Tables
from . import exclusions, verdict
from .options import held_values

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
        tables |= _model_tables(everyone, included, summary, models, holds, seed, advance)
    return tables, notes + summary.notes


def _model_tables(
    everyone: Sample,
    included: Booleans,
    summary: Summary,
    models: Mapping[str, Model],
    holds: Mapping[str, Mapping[str, float]],
    seed: int,
    advance: Advance,
) -> Tables:
    """Excluded people are weighed too, so that the verdict can be given both ways. All else leaves them out."""
    sample, compared = summary.sample, with_baselines(everyone.task, models)
    weighed = weigh(everyone.responses, everyone.groups.values(), included, compared, holds, seed)
    evidence = dict(each_of(weighed, len(compared), part(advance, 0.6)))
    # An excluded person may have had more trials than any other.
    trials = sample.responses.observed.shape[1]
    expected = {name: evidence[name].people.expected[included, :trials] for name in compared}

    refits = resample(sample.groups.values(), REFITS, generator(seed, 0))
    if not len(refits):
        summary.notes.append(
            f"{TASK_TITLES[sample.task]}: intervals of group parameters need three people a condition."
        )
    group = {
        name: summary.fit_group(models[name], holds[name], refits, seed, evidence[name].fits[0])
        for name in each_of(models, len(models), part(advance, 0.4))
    }

    ranking, ids = _ranking(compared, holds, evidence, included), everyone.people["participant"].to_numpy()
    tables = summary.tables(models, group, {name: expected[name] for name in models}, seed)
    by_model = {
        "participant_parameters": {
            name: estimates.participant_parameters(evidence[name].fits[0], ids[included]) for name in models
        },
        "population": {
            name: estimates.population_table(evidence[name].fits[0], ranking.needless(name))
            for name in models
        },
        "participant_fits": {
            name: pd.DataFrame(
                {"participant": ids} | estimates.participant_fits(each, everyone.answers(), included)
            )
            for name, each in evidence.items()
        },
        "parameters": {name: pd.DataFrame(fit.rows) for name, fit in group.items()},
        "group_fits": {
            name: pd.DataFrame(
                [
                    {
                        "cells": fit.cells,
                        "k": sum(row["status"] != HELD for row in fit.rows),
                        "sse": fit.sse,
                        "rmse": fit.rmse,
                    }
                ]
            )
            for name, fit in group.items()
        },
        "absolute_fit": {name: misfits(summary.residuals(expected[name])) for name in compared},
    }
    for name, parts in by_model.items():
        stacked = pd.concat(parts, names=["model", None])
        if len(stacked):
            tables[name] = stacked.reset_index("model").reset_index(drop=True)
    if patterns := summary.patterns(tables, {name: expected[name] for name in models}):
        tables["patterns"] = pd.DataFrame(patterns)

    resampled = resample(sample.groups.values(), RESAMPLES, generator(seed, 1))
    tables["comparison"] = _comparison(ranking.table(resampled), tables["participant_fits"])
    best = tables["comparison"]["model"].iloc[0]
    with_everyone = _ranking(compared, holds, evidence, np.ones_like(included))
    row = {
        "participants": included.sum(),
        "best": best,
        "best_with_everyone": list(compared)[with_everyone.best],
    }
    tables["verdicts"] = pd.DataFrame(
        [row | _verdict(tables, by_model["absolute_fit"][best], ranking, summary)]
    )
    return tables


def _ranking(
    models: Mapping[str, Model],
    holds: Mapping[str, Mapping[str, float]],
    evidence: Mapping[str, Evidence],
    people: Booleans,
) -> Ranking:
    shares = [estimates.person_aic(evidence[name], int(people.sum()))[people] for name in models]
    return Ranking(models, np.column_stack(shares), holds)


def _comparison(ranked: pd.DataFrame, fits: pd.DataFrame) -> pd.DataFrame:
    """Add each model's totals over the included people to its rank."""
    fits = fits[fits["included"]]
    by_model = fits.assign(squares=fits["n"] * fits["cv_rmse"] ** 2).groupby("model")
    totals = by_model[["k"]].first().join(by_model[["log_likelihood", "aic", "bic"]].sum())
    totals["cv_rmse"] = np.sqrt(by_model["squares"].sum() / by_model["n"].sum())
    return ranked[["model", "rank"]].join(totals, on="model").join(ranked.iloc[:, 2:]).sort_values("rank")


def _verdict(tables: Tables, misfit: pd.DataFrame, ranking: Ranking, summary: Summary) -> dict[str, object]:
    comparison, models = tables["comparison"], ranking.models
    best = comparison["model"].iloc[0]
    sentences = verdict.ranking_sentences(comparison, ranking)
    if len(ranking.aic) < FEWEST_TO_RESAMPLE:
        sentences.append("A ranking of so few people is often wrong.")
    if ranking.beats_baselines:
        sentences += verdict.misfit_sentences(misfit, models[best])
        if "patterns" in tables:
            sentences += verdict.pattern_sentences(tables["patterns"], best, models)
        sentences += verdict.group_sentences(tables["group_fits"], best, models)
        sentences += summary.answers(ranking)
    return {
        "decided": bool(ranking.decided),
        "adequate": bool(misfit["p_corrected"].notna().any() and not misfit["misfit"].any()),
        "verdict": " ".join(sentences),
    }
