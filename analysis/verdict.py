"""A task's verdict, in plain words."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..models import Model
from ..models.baselines import Baseline
from .comparison import SLIGHT
from .report.names import condition_title
from .report.text import listed, percent, proportion, thousandths

_MISFITS_NAMED = 2


def beats_baselines(comparison: pd.DataFrame, models: Mapping[str, Model]) -> bool:
    """Say whether the first row is a model that is separated from every baseline."""
    return bool(
        comparison.loc[
            [isinstance(models[name], Baseline) for name in comparison["model"]], "separated"
        ].all()
    )


def ranking_sentences(comparison: pd.DataFrame, models: Mapping[str, Model], people: int) -> list[str]:
    """Say what a comparison, in order of rank, shows."""
    best, *others = comparison.to_dict("records")
    first, tied = models[best["model"]], [models[row["model"]] for row in others if not row["separated"]]
    if not beats_baselines(comparison, models):
        baseline = next(model for model in (first, *tied) if isinstance(model, Baseline))
        words = (
            f"No model beats a baseline: {_named(baseline)} describes these data about as well, or better."
        )
    elif not tied:
        margin = f"{others[0]['delta_aic']:,.1f} AIC ahead of {_named(models[others[0]['model']])}"
        words = f"{first.title} fits best, {margin}."
        if not np.isnan(best["bootstrap_wins"]):
            wins = percent(best["bootstrap_wins"])
            words += f" It is first in {wins} of bootstrap samples of the {people} participants."
    else:
        words = f"{first.title} ranks first, but these data cannot separate it from {listed(map(_named, tied), 'or')}."
        if larger := [model.title for model in tied if model.contains and model.contains[0] is type(first)]:
            words += f" It is a special case of {listed(larger)}, whose extra freedom is not needed."
    return [words]


def misfit_sentences(misfit: pd.DataFrame, best: Model) -> list[str]:
    """Say where the people depart from the first-ranked model, if they do."""
    if misfit.empty:
        return ["There are too few people to test its absolute fit, and a ranking of so few is often wrong."]
    failed = misfit[misfit["misfit"]].sort_values("p_corrected", kind="stable").to_dict("records")
    if not failed:
        return [f"{best.title} passes the test of absolute fit."]
    places = []
    for row in failed[:_MISFITS_NAMED]:
        measure, way = (
            condition_title(row["measure"], capital=False),
            "higher" if row["residual"] > 0 else "lower",
        )
        places.append(f"{measure} is {proportion(abs(row['residual']))} {way}")
    more = (
        f", and {len(failed) - len(places)} more of {len(misfit)} measures differ"
        if failed[len(places) :]
        else ""
    )
    return [f"{best.title} still misfits: people’s {listed(places)} than it predicts{more}."]


def pattern_sentences(patterns: pd.DataFrame, best: str, models: Mapping[str, Model]) -> list[str]:
    """Say which of the people's patterns the best model gets wrong, as a ranking alone would hide that."""
    sentences = []
    for pattern, rows in patterns.groupby("pattern", sort=False):
        if ((rows["source"] == best) & (rows["result"] == "wrong")).any():
            who = listed(models[name].title for name in rows.loc[rows["result"] == "right", "source"])
            name = condition_title(str(pattern), capital=False)
            sentences.append(
                f"It misses the size of a pattern that the people show ({name}), which is predicted by "
                f"{who or 'no model'}."
            )
    return sentences


def group_sentences(group_fits: pd.DataFrame, best: str, models: Mapping[str, Model]) -> list[str]:
    """Say so if the group's means clearly favour another model than the individual trials do."""
    # A fit with a parameter for every mean fits whatever the means are.
    fits = group_fits[group_fits["k"] < group_fits["cells"]].set_index("model")
    if best not in fits.index:
        return []
    aic = fits["cells"] * np.log(fits["sse"].clip(lower=1e-12)) + 2 * fits["k"]
    other = str(aic.idxmin())
    if aic[best] - aic[other] < SLIGHT:
        return []
    return [
        f"That ranking is of the individual trials. The group’s means favour {models[other].title} instead "
        f"(RMSE {thousandths(fits['rmse'][other])}, against {thousandths(fits['rmse'][best])})."
    ]


def _named(model: Model) -> str:
    return f"the {model.title.lower()}" if isinstance(model, Baseline) else model.title
