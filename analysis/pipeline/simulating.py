"""`simulate`: a model's responses, to new trials or to real people's."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...experiment.simulation.classifying import choose_categories
from ...experiment.simulation.model_choice import ModelChoice
from ...experiment.simulation.participants import answer, generator, population, simulate_rows
from ...experiment.tasks import TASKS, find_task
from ...models import Model
from ...models.arrays import Floats
from ...models.classification import Problems
from ...models.responses import is_rated
from ...stimuli.errors import CitywError
from ...stimuli.trial import SIDES
from ..display.progress import each_of, stage
from ..tasks import ANALYSES, samples
from ..tasks.sample import Sample
from .criteria import with_criteria
from .fitted import Chosen, chosen_from, table_among
from .loading import tidy
from .options import SettingsChoice, as_settings

# These describe what the real person did, or where their data are.
_OF_THE_PERSON = ["rt", "onset", "offset", "comprehension_errors", "session", "file"]


def simulate(
    task: str | None = None,
    model: ModelChoice | pd.DataFrame | None = None,
    participants: int | pd.DataFrame | None = None,
    *,
    fitted: pd.DataFrame | None = None,
    trials: pd.DataFrame | None = None,
    seed: int | None = None,
    condition: str | None = None,
    spread: float = 0.0,
    settings: SettingsChoice = None,
    data: str | Path | None = None,
    progress: bool = False,
    **parameters: float | str | Mapping[str, float | str],
) -> pd.DataFrame:
    """Make participants from a model, through the same loop and writer as people.

    Parameters
    ----------
    task, model
        Their names. A model may also be the path of a model file.
    participants
        How many. They take the groups and conditions in turn, unless `condition` names one. By default there
        is one, or one for each person in `fitted`.
    fitted
        The table that `fit` returns, which may also stand in place of `model` or `participants`. Simulated
        people take its rows in turn or, with `trials`, the row with their own ID.
    trials
        Real people's trials, as from `load`, to answer in place of new ones. The result is a copy with the same
        index, the model's responses and no times. `task` picks one task's rows; by default all are answered.
    seed
        The same seed gives the same trials and responses.
    spread
        How much parameters vary between people: 0 for not at all, 1 for about as much as Heit's people did.
    settings
        A study folder or its settings file, for a design other than the default.
    data
        A folder to write the CSV files to as well. Nothing there is overwritten.
    **parameters
        Values other than the table's or the model's defaults; `noise` and `offset` for ratings; `lapse` for choices.
        A dict gives a value for each group, as in ``G={"fast": 20, "slow": 5}``.

    Returns
    -------
    pandas.DataFrame
        A row for each trial, as from `load`, with `simulated` True.

    Examples
    --------
    >>> len(simulate("city-w", "network", participants=2, seed=1, beta=0.2))
    520
    """
    table = table_among(model, participants, fitted)
    count = None if isinstance(participants, pd.DataFrame) else participants
    if spread and table is not None and "participant" in table:
        raise CitywError("the fitted table gives each person's parameters: leave out spread")
    if trials is not None:
        for name, value in {"participants": count, "condition": condition, "settings": settings}.items():
            if value is not None:
                raise CitywError(f"the trials are the design: leave out {name}")
        if data is not None:
            raise CitywError(
                "answers to real people's trials are not written to a data folder: leave out data"
            )
        trials = _rows_of(task, tidy(trials))
        chosen = chosen_from(model, table, trials["task"].unique().tolist(), parameters)
        if spread and chosen.is_by_group:
            raise CitywError("the fitted table has several groups: keep one group's row, or leave out spread")
        return _answered(trials, chosen, spread, seed)

    if not isinstance(task, str):
        raise CitywError("name the task first, or give real people's trials under trials=")
    personal: dict[str, Floats] = {}
    if table is not None:
        chosen = chosen_from(model, table, [find_task(task).name], parameters)
        model, values = chosen.model, chosen.values(find_task(task).name)
        if chosen.is_by_participant and "group" in table and as_settings(settings).groups:
            raise CitywError("new people would get the fits of any group: give the fitted people's trials=")
        if chosen.is_by_participant:
            personal = values
        else:
            parameters = {name: column.item() for name, column in values.items()} | parameters
    if model is None or isinstance(model, pd.DataFrame):
        raise CitywError("name a model, or give the table that `fit` returns")
    if count is None:
        count = max(map(len, personal.values()), default=1)
    with stage("Simulating", progress) as advance:
        sessions = simulate_rows(
            task,
            model,
            count,
            parameters,
            personal=personal,
            seed=seed,
            settings=as_settings(settings),
            condition=condition,
            spread=spread,
            folder=None if data is None else Path(data).expanduser(),
        )
        trials = tidy(pd.DataFrame([row for rows in each_of(sessions, count, advance) for row in rows]))
    return with_criteria(trials, as_settings(settings))


def _rows_of(task: str | None, trials: pd.DataFrame) -> pd.DataFrame:
    if task is not None:
        trials = trials[trials["task"] == find_task(task).name]
    if trials.empty:
        raise CitywError(f"the trials have no rows of {task}")
    for name in trials["task"].unique():
        if not ANALYSES[name].is_fitted:
            raise CitywError(f"{name} has no trial order to follow: name another task, or leave out its rows")
    return trials


def _answered(trials: pd.DataFrame, chosen: Chosen, spread: float, seed: int | None) -> pd.DataFrame:
    """Return a copy of the trials with none of the people's responses, and all of the model's."""
    responses = np.full(len(trials), np.nan, object)
    for sample in samples(trials):
        random, people = (
            generator(seed, list(TASKS).index(sample.task)),
            sample.people["participant"].tolist(),
        )
        personal = chosen.values(sample.task, sample)
        centre = {name: column[0] for name, column in personal.items()} | chosen.given
        values = population(chosen.model, sample.task, centre, spread, len(people), random)
        if chosen.is_by_participant or chosen.is_by_group:
            values |= personal
        rows = sample.responses.data.rows
        responses[sample.trials.index[rows[rows >= 0]]] = _draw(sample, chosen.model, values, random)[
            rows >= 0
        ]
    return tidy(trials.assign(response=responses, simulated=True, **dict.fromkeys(_OF_THE_PERSON, np.nan)))


def _draw(sample: Sample, model: Model, values: dict[str, Floats], random: np.random.Generator) -> Any:
    """Return responses as a data file has them, shaped (people, trials)."""
    data = sample.responses.data
    if isinstance(data, Problems):
        drawn = choose_categories(data, model, values, random.random(data.rows.shape))
        most = max(len(structure.categories) for structure in data.structures)
        names = np.full((len(data.structures), most), None)
        for problem, structure in enumerate(data.structures):
            names[problem, : len(structure.categories)] = structure.categories
        return names[data.problem, drawn]
    scores = answer(sample.task, data, model, values, random)
    if is_rated(sample.kind):
        return np.round(100 * scores)
    return np.where((sample.column("correct_response") == SIDES[0]) == (scores == 1), *SIDES)
