"""The model comparison, for the group and for each person."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..display.names import Titles
from ..display.panels import LETTER, ends, grid, in_order, person_style, scatter, segments, short_title
from ..display.style import PALE, looks, styled


@styled()
def comparison(ranking: pd.DataFrame, fits: pd.DataFrame, titles: Titles = None) -> Figure:
    """Draw how far each model's AIC is behind the best model's: summed, and for each included participant.

    The two tables are one task's rows of `comparison` and `participant_fits`.
    """
    ranking, styles = ranking.sort_values("rank"), looks(in_order(fits["model"]))
    models = ranking["model"].tolist()
    names = [short_title(model, titles) for model in models]
    aic = fits[fits["included"]].pivot(index="participant", columns="model", values="aic")
    left = 0.2 + LETTER * max(map(len, names))
    figure, axes = grid(
        1 + (len(aic) > 1),
        panel_height=0.2 * len(models) + 0.1,
        left=left,
        right=0.16,
        top=0.2,
        gap=(0, 0.64),
    )
    intervals = ends(ranking, "delta_aic")
    for row, (model, behind) in enumerate(zip(models, ranking["delta_aic"], strict=True)):
        colour, marker, _ = styles[model]
        axes[0, 0].plot(*segments(intervals[:, [row]], row), color=colour)
        axes[0, 0].plot(behind, row, color=colour, marker=marker, markersize=4.5)
        if len(aic) > 1 and row:
            gaps = np.sort((aic[model] - aic[models[0]]).to_numpy())
            axes[1, 0].plot(
                gaps, row + 0.28 * scatter(len(gaps)), **person_style(len(gaps)) | {"color": colour}
            )
    headings = ("Summed over participants", "Each participant") if len(aic) > 1 else ("One participant",)
    for panel, heading in zip(axes[:, 0], headings, strict=True):
        panel.axvline(0, color=PALE, linewidth=0.6, zorder=0)
        panel.set(title=heading, xlabel="Difference in AIC", ylim=(len(models) - 0.4, -0.6))
        panel.set_yticks(range(len(models)), names)
        panel.tick_params(axis="y", length=0, pad=4)
        # Baselines can be so far behind that a linear scale would hide the differences between models.
        panel.set_xscale("symlog", linthresh=10)
        panel.autoscale(axis="x")
        panel.xaxis.set_major_formatter("{x:g}")
        if np.abs(panel.get_xlim()).max() < 30:
            panel.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5]))
    axes[-1, 0].set_ylim(bottom=len(models) - 0.4, top=0.4 if len(aic) > 1 and models[1:] else -0.6)
    return figure
