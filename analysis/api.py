"""The functions that join the pipeline to the report."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..experiment.simulation.model_choice import ModelChoice, find_model
from ..models import Model
from ..stimuli.errors import CitywError, choose
from .data.files import Paths
from .data.selection import select
from .pipeline.inside_sustain import walk_through
from .pipeline.loading import load, tidy
from .pipeline.options import SettingsChoice
from .pipeline.whole_study import compute
from .report.analysis import Analysis
from .tasks import ANALYSES, samples

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def analyze(
    trials: pd.DataFrame | Paths,
    *,
    models: Iterable[ModelChoice] = (),
    settings: SettingsChoice = None,
    designs: str | None = None,
    by: str | None = None,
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
    designs
        For a task whose settings changed during the study, which is otherwise refused: "pool" analyses
        its sessions as one, and "compare" names each session's design in the column `group`.
    by
        A question, or a column of the data or the roster with one value a person, whose groups are compared;
        by default `group`, if the data have groups. A quantity such as age is correlated instead.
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
    ['observed', 'sustain', 'rational']
    """
    trials = tidy(trials) if isinstance(trials, pd.DataFrame) else load(trials)
    choices = [models] if isinstance(models, str | Path | Model | type) else models
    computed = compute(
        trials, [find_model(choice) for choice in choices], settings, designs, by, seed, progress
    )
    return Analysis(**vars(computed))


def sustain_view(
    trials: pd.DataFrame,
    participant: str | None = None,
    *,
    task: str | None = None,
    couplet: str | None = None,
    **parameters: float | str,
) -> "Figure":
    """Draw SUSTAIN's clusters and attention as it goes through one participant's study trials.

    Parameters
    ----------
    trials
        A row for each trial, as from `load` or `simulate`.
    participant, task
        Whose trials, and in which task. Each is by default the first that there is.
    couplet
        City W has a network for each couplet: which one, by default the first in alphabetical order.
    **parameters
        Values other than SUSTAIN's defaults, and `recruitment` for the six types.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import cityw
    >>> trials = cityw.simulate("six-types", "sustain", condition="type-2", seed=1)
    >>> [panel.get_ylabel() for panel in sustain_view(trials, eta=0.2).axes]
    ['Cluster', 'Attention (λ)']
    """
    from .display.style import mark
    from .display.sustain_figure import draw_history

    trials = tidy(trials)
    if participant is not None:
        trials = trials[trials["participant"] == str(participant)]
        if trials.empty:
            raise CitywError(f"the trials have no participant {participant!r}")
    parts = {sample.task: sample for sample in samples(trials) if ANALYSES[sample.task].is_fitted}
    if not parts:
        raise CitywError("these trials have no study trials for SUSTAIN to go through: choose another task")
    sample = parts[choose("task", task, parts) if task else next(iter(parts))]
    session = sample.only(np.arange(len(sample.people)) == 0)
    history = walk_through(session, couplet, **parameters).history
    return mark(draw_history(history), select(session.trials).labels[session.task])
