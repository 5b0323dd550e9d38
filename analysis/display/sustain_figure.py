"""SUSTAIN's clusters and attention over trials."""

import textwrap
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from .panels import grid
from .style import BLUE, GREEN, INK, ORANGE, PURPLE, SKY, VERMILION, styled

_COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INK)


@styled()
def draw_history(history: pd.DataFrame) -> Figure:
    """Draw a table with study_trial, cluster, recruited, and the attention to each role."""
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
    _draw_attention(attention, history.filter(like="attention_"))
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
        label = textwrap.fill(", ".join(ascii_uppercase[n] for n in sorted(group)), 8)
        place = 1.02, values[group, -1].mean()
        panel.text(*place, label, transform=panel.get_yaxis_transform(), va="center", color=colour, size=7)
