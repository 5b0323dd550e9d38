"""`predict` and `fit`: the models, on DataFrames."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from ...experiment.simulation.model_choice import ModelChoice, configure
from ...experiment.simulation.participants import generator
from ...models import Model
from ...models.classification import Problems
from ...models.responses import expected
from ...stimuli.errors import CitywError, choose
from ..fitting.flags import AT_BOUND, HELD, UNIDENTIFIED, at_bound, identified
from ..fitting.group import REFITS
from ..fitting.people import fit_people
from ..statistics.intervals import resample
from ..tasks import ANALYSES, samples, summarise
from ..tasks.sample import Sample
from .exclusions import NO_RESPONSES
from .fitted import chosen_from, table_among
from .loading import tidy


def predict(
    trials: pd.DataFrame,
    model: ModelChoice | pd.DataFrame | None = None,
    fitted: pd.DataFrame | None = None,
    **parameters: float | str,
) -> "pd.Series[float]":
    """Return a model's prediction for each trial, over each participant's own trial order.

    Parameters
    ----------
    trials
        A row for each trial, study trials included, as from `load`.
    model
        Its name, or the path of a model file.
    fitted
        The table that `fit` returns, by participant or by group. It may stand in place of `model`.
    **parameters
        Values other than the table's or the model's defaults. No `offset` or `lapse` applies unless it is given
        here or in the table.

    Returns
    -------
    pandas.Series
        With the index of `trials`: the rating from 0 to 1, or P(correct). NaN where there is no such response.

    Examples
    --------
    >>> from cityw import simulate
    >>> trials = simulate("city-w", "integration", seed=1)
    >>> sorted(set(predict(trials, "bayesian", q=0.75)[:20]))
    [0.25, 0.75]
    """
    parts = samples(tidy(trials))
    chosen = chosen_from(model, table_among(model, fitted), [sample.task for sample in parts], parameters)
    predictions = np.full(len(trials), np.nan)
    for sample in (part for part in parts if ANALYSES[part.task].is_fitted):
        data = sample.responses.data
        personal = chosen.values(sample.task, sample)
        values: dict[str, Any] = {**chosen.model.use(sample.kind).defaults, **chosen.given}
        values |= {name: column[:, None] for name, column in personal.items()}
        if isinstance(data, Problems):
            data = data.asking(data.correct)
        predicted = expected(sample.kind, chosen.model.predict(data, values), values, data.chance)
        if isinstance(data, Problems):
            predicted = np.where(data.correct >= 0, predicted, np.nan)
        predictions[sample.trials.index[data.rows[data.rows >= 0]]] = predicted[data.rows >= 0]
    return pd.Series(predictions, trials.index, name=chosen.model.name)


def fit(
    trials: pd.DataFrame,
    model: ModelChoice,
    by: Literal["participant", "group"] = "participant",
    *,
    seed: int = 0,
    effort: float = 1.0,
    **hold: float | str,
) -> pd.DataFrame:
    """Fit a model to every participant in `trials`, with no exclusions.

    Parameters
    ----------
    trials
        A row for each trial, study trials included, as from `load`.
    model
        Its name, or the path of a model file.
    by
        "participant": maximum likelihood on each person's trials. "group": least squares on each group's
        means, which is Heit's method in City W.
    seed
        For a group fit's bootstrap and simulated trial orders. A person's fit has nothing random in it.
    effort
        Multiplies the size of the search for each person.
    **hold
        Parameters to hold at these values.

    Returns
    -------
    pandas.DataFrame
        A row for each participant, or for each task and group, with a column for each parameter. `flags` names
        those at a bound or not identified.

    Examples
    --------
    >>> from cityw import simulate
    >>> trials = simulate("city-w", "bayesian", participants=3, seed=1, noise=0)
    >>> fit(trials, "bayesian")["q"].round(1).tolist()
    [0.7, 0.7, 0.7]
    """
    trials = tidy(trials)
    generator(seed)  # Refuses a bad seed before the long part.
    if trials["simulated"].nunique() > 1:
        raise CitywError("the trials mix simulated and real participants: fit each kind alone")
    if not 0.1 <= effort <= 100:
        raise CitywError(f"effort must be from 0.1 to 100, not {effort}")
    parts = [
        sample for sample in samples(trials) if ANALYSES[sample.task].is_fitted and sample.answers().any()
    ]
    if not parts:
        raise CitywError("there is nothing to fit: the trials have no ratings or choices")
    chosen, given = configure(model, [sample.task for sample in parts], hold)
    if choose("kind of fit", by, ("participant", "group")) == "group":
        tables = [
            _fit_group(sample.only((sample.groups == name).to_numpy()), chosen, given, seed).assign(
                task=sample.task, group=name
            )
            for sample in parts
            for name in sorted(set(sample.groups[sample.answers() > 0]))
        ]
    else:
        tables = [
            _fit_each(sample, chosen, given, effort).assign(task=sample.task, group=sample.groups)
            for sample in parts
        ]
    table = pd.concat(tables, ignore_index=True).assign(
        model=chosen.name, simulated=trials["simulated"].iloc[0]
    )
    if table["group"].eq("").all():
        table = table.drop(columns="group")
    first = [name for name in ("participant", "group", "task", "model") if name in table]
    return table[[*first, *table.columns.drop(first)]]


def _fit_each(sample: Sample, model: Model, hold: dict[str, float], effort: float) -> pd.DataFrame:
    answered = sample.answers() > 0
    fits = fit_people(sample.responses.take(answered), model, hold, effort)
    problem, variances = fits.problem, fits.problem.slope(fits.points).variances()[:, 0]
    flags: list[list[str]] = [[] for _ in fits.points]
    for n in problem.free:
        is_at_bound = at_bound(fits.points[:, 0, n])
        for person in np.flatnonzero(is_at_bound | ~identified(variances[:, n])):
            flags[person].append(
                f"{problem.parameters[n].name} {AT_BOUND if is_at_bound[person] else UNIDENTIFIED}"
            )
    columns: dict[str, Any] = {
        **fits.estimates,
        **problem.held,
        "n": problem.weight.sum(axis=1).astype(int),
        "k": len(problem.free),
        "log_likelihood": fits.log_likelihood,
        "aic": fits.aic,
        "bic": fits.bic,
    }
    table = pd.DataFrame(columns | {"flags": list(map("; ".join, flags))}, np.flatnonzero(answered))
    return sample.people.dropna(axis=1, how="all").join(table).fillna({"n": 0, "flags": NO_RESPONSES})


def _fit_group(sample: Sample, model: Model, hold: dict[str, float], seed: int) -> pd.DataFrame:
    sample = sample.only(sample.answers() > 0)
    refits = resample(sample.conditions.values(), REFITS, generator(seed, 0))
    summary = summarise(sample)
    if not summary.has_means:
        raise CitywError(
            'no study trial has a response, so a group has no means to fit: use by="participant"'
        )
    result = summary.fit_group(model, hold, refits, seed)
    row: dict[str, Any] = {fitted["parameter"]: fitted["estimate"] for fitted in result.rows}
    row |= {"participants": len(sample.people), "cells": result.cells, "sse": result.sse, "rmse": result.rmse}
    row |= {
        f"{estimate['parameter']}_{end}": estimate[end]
        for estimate in result.rows
        if estimate["status"] != HELD
        for end in ("low", "high")
    }
    flagged = [estimate for estimate in result.rows if estimate["status"] in (AT_BOUND, UNIDENTIFIED)]
    return pd.DataFrame(
        [row | {"flags": "; ".join(f"{estimate['parameter']} {estimate['status']}" for estimate in flagged)}]
    )
