"""A view inside SUSTAIN: its clusters and attention over one participant's trials."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...experiment.model_choice import configure
from ...models.encoding import Animals, SixTypes
from ...models.sustain.learners import run
from ...models.sustain.model import Sustain
from ...models.sustain.ratings import CONGRUENT_PAIRS
from ...stimuli.errors import CitywError, choose
from ...stimuli.structures import ROLES
from ...stimuli.trial import SIX_TYPES, SORT, STUDY
from ..data.load import tidy
from ..data.selection import select
from ..sample import Sample, samples
from .panels import grid
from .style import BLUE, GREEN, INK, ORANGE, PURPLE, SKY, VERMILION, mark, styled

_ATTENTION = "attention_"
_COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INK)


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
    attention = {_ATTENTION + role: each for role, each in zip(ROLES, record.attention.T, strict=False)}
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


@styled()
def draw_history(history: pd.DataFrame) -> Figure:
    """Draw a table from `sustain_history`."""
    wins: dict[str, Any] = {"color": INK, "marker": "|", "markersize": 4, "linestyle": ""}
    new: dict[str, Any] = {"color": VERMILION, "marker": "o", "markersize": 4, "linestyle": ""}
    figure, ((clusters,), (attention,)) = grid(
        2, key={"Wins the trial": wins, "Is recruited": new}, right=0.5
    )
    trial, cluster, recruited = (history[name].to_numpy() for name in ("study_trial", "cluster", "recruited"))
    clusters.plot(trial, cluster, **wins | {"markeredgewidth": min(0.8, 120 / len(trial))})
    clusters.plot(trial[recruited], cluster[recruited], **new)
    clusters.set(ylabel="Cluster", ylim=(0.4, cluster.max() + 0.6))
    clusters.yaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    clusters.tick_params(labelbottom=False)
    _draw_attention(attention, history.filter(like=_ATTENTION))
    attention.set(xlabel="Study trial", ylabel="Attention (λ)")
    attention.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5]))
    for panel in (clusters, attention):
        panel.set_xlim(-0.02 * len(trial), 1.02 * len(trial))
        panel.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5]))
    return figure


def _draw_attention(panel: Axes, attention: pd.DataFrame) -> None:
    """Label the lines at their ends. Correlated attributes share a line, and lines that end close share a label."""
    # Attention starts at 1.
    values = np.vstack([np.ones(attention.shape[1]), attention]).T
    order = np.argsort(-values[:, -1], kind="stable")
    apart = np.flatnonzero(-np.diff(values[order, -1]) > 0.1 * np.ptp(values)) + 1
    for group, colour in zip(np.split(order, apart), _COLOURS, strict=False):
        panel.plot(values[group].T, color=colour, linewidth=1.1 if len(group) < 3 else 0.6)
        label = textwrap.fill(", ".join(ROLES[n] for n in sorted(group)), 8)
        place = 1.02, values[group, -1].mean()
        panel.text(*place, label, transform=panel.get_yaxis_transform(), va="center", color=colour, size=7)
