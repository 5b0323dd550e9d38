"""A view inside SUSTAIN: its clusters and attention over one participant's trials."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ...experiment.simulation.model_choice import configure
from ...models.encoding import Animals, SixTypes
from ...models.sustain.learners import run
from ...models.sustain.model import Sustain
from ...models.sustain.ratings import CONGRUENT_PAIRS
from ...stimuli.errors import CitywError, choose
from ...stimuli.structures import ROLES
from ...stimuli.trial import SIX_TYPES, SORT, STUDY
from ..data.selection import select
from ..display.style import mark
from ..report.sustain_figure import ATTENTION, draw_history
from ..tasks.sample import Sample, samples
from .loading import tidy


def sustain_view(
    trials: pd.DataFrame,
    participant: str | None = None,
    *,
    task: str | None = None,
    couplet: str | None = None,
    **parameters: float | str,
) -> Figure:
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
    session = _session(tidy(trials), participant, task)
    history = sustain_history(session, couplet, **parameters)
    return mark(draw_history(history), select(session.trials).labels[session.task])


def _session(trials: pd.DataFrame, participant: str | None, task: str | None) -> Sample:
    if participant is not None:
        trials = trials[trials["participant"] == str(participant)]
        if trials.empty:
            raise CitywError(f"the trials have no participant {participant!r}")
    parts = {sample.task: sample for sample in samples(trials) if sample.task != SORT}
    if not parts:
        raise CitywError("the sort has no study trials for SUSTAIN to go through: choose another task")
    sample = parts[choose("task", task, parts) if task else next(iter(parts))]
    return sample.only(np.arange(len(sample.people)) == 0)


def sustain_history(session: Sample, couplet: str | None = None, **parameters: float | str) -> pd.DataFrame:
    """Return, for each of one person's study trials, the cluster that learned and the attention afterwards."""
    model, given = configure(Sustain.name, [session.task], parameters)
    items, labels, start = _study_sequence(session, couplet)
    if not len(items):
        raise CitywError(f"participant {session.people['participant'][0]!r} has no study trials")
    supervised, trials = session.task == SIX_TYPES, np.arange(1, len(items) + 1)
    # A learner for each length of the sequence gives the state after every trial.
    record = run(
        items[None],
        labels[None],
        {**model.use(session.task).defaults, **given},
        candidates=len(items),
        length=trials,
        start=start,
        units=1 + supervised,
        by_error=supervised and getattr(model, "by_error", False),
        winners=True,
    )
    before = np.append(0 if start is None else len(start), record.clusters[:-1])
    attention = {ATTENTION + role: each for role, each in zip(ROLES, record.attention.T, strict=False)}
    clusters = {"cluster": record.winner[:, -1] + 1, "recruited": record.clusters > before}
    return pd.DataFrame({"study_trial": trials} | clusters | attention)


def _study_sequence(session: Sample, couplet: str | None) -> tuple[Any, Any, Any]:
    """Return the items, their labels, and the clusters that exist beforehand."""
    data: Any = session.responses.data
    if isinstance(data, SixTypes):
        return data.items[0], data.labels[0], None
    if isinstance(data, Animals):
        items = data.study[0, : (session.trials["phase"] == STUDY).sum()]
        return items, np.zeros(len(items)), None
    names = sorted(set(session.trials["couplet"]))
    network = names.index(choose("couplet", couplet, names)) if couplet else 0
    studied = data.labels[0, network] >= 0
    return data.items[0, network, studied], data.labels[0, network, studied], CONGRUENT_PAIRS
