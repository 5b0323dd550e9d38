"""Figures of recovery and power. Their data are always simulated."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ...experiment.tasks import TASKS
from ..display.style import GREY, INK, PAGE, PALE, looks, mark, new_figure, styled

_SIMULATED = ("simulated",)
_MOST_POINTS = 1000


@styled()
def confusion_figure(confusion: pd.DataFrame, titles: Mapping[str, str]) -> Figure:
    """Draw the share of studies from each model that got each verdict."""
    figure, ((axes,),) = new_figure(height=3.3)
    made_by, verdicts = (
        list(map(titles.get, confusion[name].unique())) for name in ("generating", "verdict")
    )
    shares = confusion["share"].to_numpy().reshape(len(made_by), -1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (row, column), share in np.ndenumerate(shares):
        axes.text(
            column, row, f"{share:.2f}", ha="center", va="center", color="white" if share > 0.6 else INK
        )
    axes.set_xticks(range(len(verdicts)), verdicts, rotation=35, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(made_by)), made_by)
    axes.set(xlabel="Verdict", ylabel="Model that made the data")
    return mark(figure, _SIMULATED)


@styled()
def recovery_figure(pairs: pd.DataFrame, titles: Mapping[str, str]) -> Figure:
    """Draw fitted against true values, for each parameter that varied, with a row for each model."""
    varied = pairs[pairs.groupby(["model", "parameter"])["true"].transform("nunique") > 1]
    pairs = varied if len(varied) else pairs
    titles = {model: titles[model] for model in pairs["model"].unique()}
    columns = int(pairs.groupby("model")["parameter"].nunique().max())
    width = min(PAGE, 0.4 + 2.1 * max(columns, 1.5))
    figure, panels = new_figure(len(titles), columns, width=width, height=0.2 + 1.7 * len(titles))
    for row, (model, look) in zip(panels, looks(titles).items(), strict=True):
        parts = list(pairs[pairs["model"] == model].groupby("parameter", sort=False))
        for axes, (name, part) in zip(row, parts, strict=False):
            shown = part[:_MOST_POINTS]
            axes.axline((part["true"].mean(),) * 2, slope=1, color=GREY, linewidth=0.7)
            axes.plot(
                shown["true"], shown["fitted"], ".", color=look.color, alpha=0.45, mew=0, rasterized=True
            )
            if part["fitted"].max() > 10 * part["true"].max() > 0:
                axes.set_yscale("symlog", linthresh=10 ** np.floor(np.log10(part["true"].median())))
                axes.lines[0].remove()
                axes.plot(*[np.sort(shown["true"])] * 2, color=GREY, linewidth=0.7)
                axes.yaxis.set_major_formatter("{x:g}")
            axes.set(title=f"{titles[model]}: {name}", xlabel="True", ylabel="Fitted")
        for axes in row[len(parts) :]:
            axes.remove()
    return mark(figure, _SIMULATED)


@styled()
def power_figure(power: pd.DataFrame) -> Figure:
    """Draw each outcome's chance against the number of participants, with a panel for each task."""
    tasks, look = list(power.groupby("task", sort=False)), looks(power["source"])
    figure, (panels,) = new_figure(1, len(tasks), width=PAGE / 2 * len(tasks), height=3.9)
    for axes, (task, rows) in zip(panels, tasks, strict=True):
        axes.axhline(0.8, color=PALE, linewidth=0.8)
        for outcome, line in rows.groupby("outcome", sort=False):
            style = look[line["source"].iloc[0]]
            axes.fill_between(
                line["participants"],
                line["power_low"],
                line["power_high"],
                color=style.color,
                alpha=0.12,
                lw=0,
            )
            axes.plot(line["participants"], line["power"], label=outcome, clip_on=False, **style._asdict())
            axes.plot(line["participants"], line["decided"], color=style.color, linewidth=0.6, linestyle=":")
        if rows["decided"].notna().any():
            axes.plot(
                [], [], color=GREY, linewidth=0.6, linestyle=":", label="Also separated from every rival"
            )
        axes.set(
            title=TASKS[str(task)].title,
            xlabel="Participants in all",
            ylabel="Chance",
            ylim=(0, 1.02),
            xlim=0,
        )
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2))
    return mark(figure, _SIMULATED)
