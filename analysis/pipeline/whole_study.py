"""The whole analysis: from trials to every table."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from ...experiment.simulation.model_choice import ModelChoice, find_model
from ...experiment.simulation.participants import generator
from ...models import Model
from ...stimuli.errors import CitywError
from ...stimuli.trial import TASK_TITLES
from ..data.files import Paths
from ..data.selection import select, sidecars, study_settings
from ..data.timing import session_timing
from ..display.progress import stage
from ..fitting.evidence import with_baselines
from ..report.analysis import Analysis
from ..tasks.sample import samples
from .exclusions import LEFT_OUT
from .loading import load, tidy
from .one_task import analyze_task
from .options import SettingsChoice, as_settings, models_for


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
    generator(seed)  # Refuses a bad seed before the long part.
    chosen, extra = select(trials), [find_model(each) for each in _as_list(models)]
    settings = as_settings(settings or study_settings(trials))

    parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
    titles: dict[str, str] = {}
    notes = list(trials.attrs.get("notes", ()))
    for sample in samples(chosen.trials):
        fitted = models_for(sample.task, extra)
        titles |= {name: model.title for name, model in with_baselines(sample.task, fitted).items()}
        with stage(TASK_TITLES[sample.task], progress) as advance:
            tables, said = analyze_task(sample, fitted, settings, seed, advance)
        notes += said
        data = ", ".join(chosen.labels[sample.task]) or "real"
        for name, table in tables.items():
            parts[name].append(table.assign(task=sample.task, data=data)[["task", *table, "data"]])
    if not parts.keys() - {"participants"}:
        raise CitywError("there is nothing to analyse: no participant has given a response")
    notes += [
        f"The {model.name} model does none of these tasks." for model in extra if model.name not in titles
    ]

    parts["participants"].append(chosen.left_out.assign(status=LEFT_OUT))
    recorded = sidecars(chosen.trials)
    tables = {name: pd.concat(each, ignore_index=True) for name, each in parts.items()}
    if len(timing := session_timing(chosen.trials, recorded)):
        tables["timing"] = timing
    files = sorted(trials["file"].dropna().unique())
    return Analysis(tables, chosen.trials, chosen.labels, titles, notes, settings, recorded, files, seed)


def _as_list(models: Iterable[ModelChoice]) -> list[ModelChoice]:
    return [models] if isinstance(models, str | Path | Model | type) else list(models)
