"""One verdict for each task.

Models are ranked by AIC summed over people. Summed BIC charges so much for a third parameter that it
seldom finds the integration model when that made the data; AIC passes the recovery test.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..models import Model
from ..models.arrays import Floats
from .report.text import listed, percent
from .statistics.frequencies import model_frequencies
from .statistics.intervals import percentiles, with_interval

# Differences in AIC below these separate nothing: with, and without, enough people to resample.
_SLIGHT, _SLIGHT_ALONE = 4.0, 10.0


def best_model(aic: Floats) -> Any:
    """Return the verdict's column, given AIC shaped (people, models) or (people, studies, models)."""
    return _totals(aic).argmin(axis=-1)


def _totals(aic: Floats) -> Floats:
    """Round away the searches' last digits, so that of models that fit alike the simpler, earlier one leads."""
    totals = aic.sum(axis=0)
    least = totals.min(axis=-1, keepdims=True)
    return np.where(totals < least + 0.01, least, totals)


def rank(aic: Floats, resampled: Floats) -> dict[str, Any]:
    """Return each model's rank and its uncertainty. `resampled` holds the bootstrap samples of people."""
    best, totals = best_model(aic), resampled @ aic
    behind = _totals(aic) - _totals(aic)[best]
    ends = percentiles(totals - totals[:, [best]])
    wins = np.bincount(totals.argmin(axis=1), minlength=len(behind)) / len(totals) if len(totals) else np.nan
    frequencies = model_frequencies(-aic / 2)
    return {
        "rank": behind.argsort(kind="stable").argsort() + 1,
        **with_interval("delta_aic", behind, ends),
        "bootstrap_wins": wins,
        "separated": (ends[0] > 0) & (behind >= _SLIGHT) if len(totals) else behind >= _SLIGHT_ALONE,
        "frequency": frequencies.expected,
        "protected_exceedance": frequencies.protected_exceedance,
    }


def verdict(comparison: pd.DataFrame, titles: Mapping[str, str], people: int) -> str:
    """Say in words what one task's ranked comparison shows."""
    best, *others = comparison.sort_values("rank").to_dict("records")
    name, rivals = titles[best["model"]], [titles[row["model"]] for row in others if not row["separated"]]
    if not others:
        return f"Only one model was fitted: {name}."
    if rivals:
        words = f"{name} ranks first, but these data cannot separate it from {listed(rivals, 'or')}."
    else:
        words = f"{name} fits best, {others[0]['delta_aic']:,.1f} AIC ahead of {titles[others[0]['model']]}."
    if np.isnan(best["bootstrap_wins"]):
        few = "one person" if people == 1 else "so few people in a condition"
        return f"{words} With {few} there is no bootstrap, and the ranking is often wrong."
    wins = percent(best["bootstrap_wins"])
    return f"{words} It is first in {wins} of bootstrap samples of the {people} participants."


def misses(patterns: pd.DataFrame, best: str, models: Mapping[str, Model]) -> str:
    """Say which of the people's patterns the best model gets wrong, as a ranking alone would hide that."""
    missed = patterns.loc[(patterns["source"] == best) & (patterns["result"] == "wrong"), "pattern"]
    words = ""
    for pattern in missed:
        right = patterns.loc[(patterns["pattern"] == pattern) & (patterns["result"] == "right"), "source"]
        who = listed(models[name].title for name in right) or "no model"
        words += f" It misses a pattern that the people show ({pattern}), which is predicted by {who}."
    return words


def tables(fits: pd.DataFrame, models: Mapping[str, Model], resampled: Floats) -> dict[str, pd.DataFrame]:
    """Return the comparison and the verdict, from a row for each model and participant."""
    names, included = list(models), fits[fits["included"]]
    totals = included.assign(squares=included["n"] * included["cv_rmse"] ** 2).groupby("model", sort=False)
    table = totals[["log_likelihood", "aic", "bic"]].sum()
    table["cv_rmse"] = np.sqrt(totals["squares"].sum() / totals["n"].sum())
    aic, everyones = (each["aic"].to_numpy().reshape(len(names), -1).T for each in (included, fits))
    table = table.assign(k=totals["k"].first(), **rank(aic, resampled)).reset_index().sort_values("rank")
    summary = {
        "participants": len(aic),
        "best": names[best_model(aic)],
        "best_with_everyone": names[best_model(everyones)],
        "verdict": verdict(table, {name: model.title for name, model in models.items()}, len(aic)),
    }
    first = ["model", "rank", "k"]
    return {"comparison": table[[*first, *table.columns.drop(first)]], "verdicts": pd.DataFrame([summary])}
