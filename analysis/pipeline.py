"""The whole analysis: from trials to every table."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..experiment.model_choice import ModelChoice, find_model
from ..experiment.settings import Settings
from ..experiment.simulate import generator
from ..models import Model
from ..models.arrays import Booleans
from ..models.compiled import on_all_cores
from ..stimuli.errors import CitywError
from ..stimuli.trial import SORT, TASK_TITLES
from . import comparison, exclusions
from .data.files import Paths
from .data.load import load, tidy
from .data.selection import select, sidecars, study_settings
from .data.timing import session_timing
from .estimates import fit_statistics, parameter_tables
from .fitting.group import REFITS, GroupFit, fit_group
from .fitting.people import PersonFits, cross_validated_error, fit_people
from .progress import Advance, part, stage
from .result import Analysis
from .sample import Sample, samples
from .statistics.intervals import resample
from .study import SettingsChoice, as_settings, held_values, models_for
from .summaries import summarise
from .tasks.base import Tables, stack

# Bootstrap samples for the verdict, which are summed and not refitted.
RESAMPLES = 4000


def analyze(
    trials: pd.DataFrame | Paths,
    *,
    models: Iterable[ModelChoice] = (),
    settings: SettingsChoice = None,
    seed: int = 0,
    progress: bool = False,
) -> Analysis:
    """Summarise, fit and compare, for every task that has data.

    Parameters
    ----------
    trials
        A row for each trial, as from `load` or `simulate`, or paths to load.
    models
        Models to fit beside the default ones: names, or paths of model files.
    settings
        The exclusion rules and held parameters. By default, those of the study that made the files.
    seed
        For the bootstrap and for simulated trial orders. The same seed gives the same tables.
    progress
        Show progress bars.

    Returns
    -------
    Analysis
        Its `tables` are DataFrames, its `figures` are matplotlib figures, and `save` writes the report.

    Examples
    --------
    >>> import cityw
    >>> result = cityw.analyze(cityw.simulate("sort", "sustain", participants=20, seed=1))
    >>> result.tables["sort_classes"]["source"].unique().tolist()
    ['observed', 'sustain']
    """
    trials = tidy(trials) if isinstance(trials, pd.DataFrame) else load(trials)
    generator(seed)
    chosen, extra = select(trials), [find_model(each) for each in _as_list(models)]
    settings = as_settings(settings or study_settings(trials))

    parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
    notes, titles = list(trials.attrs.get("notes", ())), {}
    for sample in samples(chosen.trials):
        fitted = models_for(sample.task, extra)
        titles |= {name: model.title for name, model in fitted.items()}
        with stage(TASK_TITLES[sample.task], progress) as advance:
            tables = _analyze_task(sample, fitted, settings, seed, notes, advance)
        data = ", ".join(chosen.labels[sample.task]) or "real"
        for name, table in tables.items():
            parts[name].append(table.assign(task=sample.task, data=data)[["task", *table, "data"]])
    if not parts.keys() - {"participants"}:
        raise CitywError("there is nothing to analyse: no participant has given a response")
    notes += [
        f"The {model.name} model does none of these tasks." for model in extra if model.name not in titles
    ]

    parts["participants"].append(chosen.left_out.assign(status="left out"))
    recorded = sidecars(chosen.trials)
    tables = {name: pd.concat(each, ignore_index=True) for name, each in parts.items()}
    if len(timing := session_timing(chosen.trials, recorded)):
        tables["timing"] = timing
    files = sorted(trials["file"].dropna().unique())
    return Analysis(tables, chosen.trials, chosen.labels, titles, notes, settings, recorded, files, seed)


def _as_list(models: Iterable[ModelChoice]) -> list[ModelChoice]:
    return [models] if isinstance(models, str | Path | Model | type) else list(models)


def _analyze_task(
    loaded: Sample,
    models: Mapping[str, Model],
    settings: Settings,
    seed: int,
    notes: list[str],
    advance: Advance,
) -> Tables:
    why = exclusions.reasons(loaded, settings.exclusions)
    answered, passed = loaded.answers() > 0, (why == "").to_numpy()
    if answered.any() and not passed.any():
        notes.append(f"Every {loaded.task} participant meets an exclusion rule, so all are analysed.")
        passed = answered
    status = np.select([passed, answered], ["included", "excluded"], "left out")
    tables = {"participants": loaded.people.assign(status=status, reason=why)}
    if not answered.any():
        return tables

    everyone, included = loaded.only(answered), passed[answered]
    summary = summarise(everyone.only(included))
    with_all = summary if included.all() else summarise(everyone)
    results = {"included": summary.headline(), "everyone": with_all.headline()}
    tables["exclusion_effects"] = pd.DataFrame(results).rename_axis("measure").reset_index()
    if loaded.task == SORT:
        return tables | summary.tables(models, {}, {}, seed)

    sample, holds = summary.sample, held_values(settings, loaded.task, models)
    cells, groups = summary.cells(seed), sample.groups.values()
    refits = resample(groups, REFITS, generator(seed, 0))
    if not len(refits):
        notes.append(
            f"Group parameters for {loaded.task} have no intervals: a condition has fewer than three people."
        )
    each = part(advance, 1 / (4 * len(models)))
    all_fits = {
        name: fit_people(everyone.responses, model, holds[name], advance=each)
        for name, model in models.items()
    }
    errors = {
        name: cross_validated_error(everyone.responses, model, holds[name], each)
        for name, model in models.items()
    }
    fits = {name: _of(fit, included) for name, fit in all_fits.items()}

    def rest(name: str) -> tuple[GroupFit, Tables]:
        result = fit_group(cells, models[name], holds[name], refits)
        each(1)
        own = parameter_tables(fits[name], sample.people["participant"].to_numpy())
        each(1)
        return result, own

    # The last model is SUSTAIN, the slowest, so it starts first.
    done = dict(zip(list(models)[::-1], on_all_cores(rest, list(models)[::-1]), strict=True))
    group = {name: done[name][0] for name in models}
    for table in ("participant_parameters", "population"):
        stacked = pd.concat({name: done[name][1][table] for name in models}, names=["model", None])
        if len(stacked):
            tables[table] = stacked.reset_index("model")
    tables |= summary.tables(
        models, group, {name: fit.expected(sample.task) for name, fit in fits.items()}, seed
    )
    tables["parameters"] = pd.DataFrame(
        [{"model": name} | row for name, fit in group.items() for row in fit.rows]
    )
    tables["group_fits"] = pd.DataFrame(
        [{"model": name, "cells": fit.cells, "sse": fit.sse, "rmse": fit.rmse} for name, fit in group.items()]
    )
    who = {"participant": everyone.people["participant"].to_numpy(), "included": included}
    tables["participant_fits"] = stack(
        [
            {"model": name} | who | fit_statistics(fit) | {"cv_rmse": np.sqrt(errors[name])}
            for name, fit in all_fits.items()
        ]
    )
    tables |= comparison.tables(
        tables["participant_fits"], models, resample(groups, RESAMPLES, generator(seed, 1))
    )
    if patterns := summary.patterns(tables):
        tables["patterns"] = pd.DataFrame(patterns)
    notes += summary.notes
    return tables


def _of(fits: PersonFits, people: Booleans) -> PersonFits:
    return replace(
        fits,
        problem=fits.problem.take(people),
        points=fits.points[people],
        log_likelihood=fits.log_likelihood[people],
    )
