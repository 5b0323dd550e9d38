"""A task's verdict, in plain words."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...models import Model
from ...models.baselines import Baseline
from ..display.text import counted, listed, percent, proportion, thousandths
from ..fitting.ranking import SLIGHT, Ranking
from ..statistics.intervals import FEWEST_TO_RESAMPLE
from ..statistics.stacking import Tables
from ..tasks import ANALYSES
from ..tasks.summary import Summary
from ..tasks.view import GROUP
from .grouping import EVERYONE

_MISFITS_NAMED = 2


def verdict(tables: Tables, ranking: Ranking, summary: Summary) -> dict[str, object]:
    """Return the columns decided, adequate, verdict and answers, from a task's other tables."""
    models, spell = ranking.models, ANALYSES[summary.sample.task].spell
    best = list(models)[ranking.best]
    misfit = tables["absolute_fit"][tables["absolute_fit"]["model"] == best]
    sentences, answers = ranking_sentences(tables["comparison"], ranking), []
    if len(ranking.aic) < FEWEST_TO_RESAMPLE:
        sentences.append("A ranking of so few people is often wrong.")
    if ranking.beats_baselines:
        places = misfit["measure"].map(spell)
        if GROUP in misfit:
            places += " in group " + misfit[GROUP]
        sentences += misfit_sentences(
            misfit.assign(measure=places), models[best], "participant_fits" in tables
        )
        for group, patterns in _each_group(tables.get("patterns")):
            sentences += pattern_sentences(
                patterns.assign(pattern=patterns["pattern"].map(spell)), best, models, group
            )
        for group, fits in _each_group(tables.get("group_fits")):
            sentences += group_sentences(fits, best, models, group)
        answers = summary.answers(ranking)
    return {
        "decided": bool(ranking.decided),
        "adequate": bool(misfit["p_corrected"].notna().any() and not misfit["misfit"].any()),
        "verdict": " ".join(sentences + answers),
        "answers": " ".join(answers),
    }


def _each_group(table: pd.DataFrame | None) -> list[tuple[str, pd.DataFrame]]:
    if table is None:
        return []
    if GROUP not in table:
        return [(EVERYONE, table)]
    return [(str(group), rows) for group, rows in table.groupby(GROUP, sort=False)]


def ranking_sentences(comparison: pd.DataFrame, ranking: Ranking) -> list[str]:
    """Say what a comparison, in order of rank, shows."""
    models, people = ranking.models, counted(len(ranking.aic), "participant")
    best, *others = comparison.to_dict("records")
    first, tied = models[best["model"]], [row for row in others if not row["separated"]]
    rivals = listed((_named(models[row["model"]]) for row in tied), "or")
    if isinstance(first, Baseline):
        return [f"No model beats a baseline: {_named(first)} ranks first."]
    if not ranking.beats_baselines:
        return [
            f"No model beats a baseline: {first.title} ranks first, but {people} cannot separate it from {rivals}."
        ]
    if not tied:
        sentences = [
            f"{first.title} fits best, {others[0]['delta_aic']:,.1f} AIC ahead of {_named(models[others[0]['model']])}."
        ]
        if not np.isnan(best["bootstrap_wins"]):
            sentences.append(
                f"It is first in {percent(best['bootstrap_wins'])} of bootstrap samples of the {people}."
            )
        return sentences
    sentences = [f"{first.title} ranks first, but these data cannot separate it from {rivals}."]
    for row in tied:
        if ranking.inside.get(row["model"]) == best["model"]:
            gain = "has the lower AIC, but not reliably" if row["delta_aic"] < 0 else "fits no better"
            sentences.append(
                f"{models[row['model']].title} contains it and {gain}, so the simpler model is named."
            )
    return sentences


def misfit_sentences(misfit: pd.DataFrame, best: Model, is_by_person: bool) -> list[str]:
    """Say where the people depart from the first-ranked model, if they do."""
    untested = int(misfit["p_corrected"].isna().sum())
    if untested == len(misfit):
        return ["There are too few people to test its absolute fit."]
    failed = misfit[misfit["misfit"]].sort_values("p_corrected", kind="stable").to_dict("records")
    if not failed:
        gaps = (
            f", though {untested} of the {len(misfit)} measures had too few people to test"
            if untested
            else ""
        )
        return [f"The test of absolute fit finds no misfit{gaps}."]
    places = []
    for row in failed[:_MISFITS_NAMED]:
        way = "higher" if row["residual"] > 0 else "lower"
        places.append(f"{row['measure']} is {proportion(abs(row['residual']))} {way}")
    more = (
        f", and {len(failed) - len(places)} more of {len(misfit)} measures differ"
        if failed[len(places) :]
        else ""
    )
    # The main tables show fits to the group, which may be closer.
    fit = " when fitted to each person" if is_by_person else ""
    return [f"{best.title} still misfits: people’s {listed(places)} than it predicts{fit}{more}."]


def pattern_sentences(
    patterns: pd.DataFrame, best: str, models: Mapping[str, Model], group: str = EVERYONE
) -> list[str]:
    """Say which of the people's patterns the best model gets wrong, as a ranking alone would hide that."""
    sentences, people = [], f"the people in group {group}" if group else "the people"
    for pattern, rows in patterns.groupby("pattern", sort=False):
        if ((rows["source"] == best) & (rows["result"] == "wrong")).any():
            who = listed(models[name].title for name in rows.loc[rows["result"] == "right", "source"])
            sentences.append(
                f"It misses a pattern that {people} show ({pattern}), which is predicted by "
                f"{who or 'no model'}."
            )
    return sentences


def group_sentences(
    group_fits: pd.DataFrame, best: str, models: Mapping[str, Model], group: str = EVERYONE
) -> list[str]:
    """Say so if the group's means clearly favour another model than the individual trials do."""
    if not (other := favoured_by_means(group_fits, best)):
        return []
    fits = group_fits.set_index("model")
    means = f"the means of group {group}" if group else "the group’s means"
    return [
        f"Unlike the individual trials, {means} favour {models[other].title} "
        f"(RMSE {thousandths(fits['rmse'][other])}, against {thousandths(fits['rmse'][best])})."
    ]


def favoured_by_means(group_fits: pd.DataFrame, best: str) -> str | None:
    """Return the model that fits the group's means clearly better than the first-ranked one, if any does."""
    # A fit with a parameter for every mean fits whatever the means are.
    fits = group_fits[group_fits["k"] < group_fits["cells"]].set_index("model")
    if best not in fits.index:
        return None
    aic = fits["cells"] * np.log(fits["sse"].clip(lower=1e-12)) + 2 * fits["k"]
    other = str(aic.idxmin())
    return other if aic[best] - aic[other] >= SLIGHT else None


def _named(model: Model) -> str:
    return f"the {model.title.lower()}" if isinstance(model, Baseline) else model.title
