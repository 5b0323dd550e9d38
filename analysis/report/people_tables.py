"""Tables with a row for each participant."""

import numpy as np

from ..display.symbols import symbol
from ..display.table import Column, Table, numbers, words
from ..display.text import significant, tenths, whole
from ..tasks.view import TaskView


def fits(view: TaskView) -> Table | None:
    """Each model's AIC for each person."""
    if view["participant_fits"].empty:
        return None
    aic = view.wide("participant_fits", "participant", "aic", "model")
    people = view["participant_fits"].drop_duplicates("participant")
    # Models that tie to the printed decimal are not told apart.
    lowest = aic.sub(aic.min(axis=1), axis=0).to_numpy() < 0.05
    names = np.array([view.name(model) for model in aic])
    columns = [
        words("Participant", people["participant"] + np.where(people["included"], "", " (excluded)")),
        numbers("Responses", people["n"], whole),
        *(numbers(view.name(model), each, tenths, "AIC") for model, each in aic.items()),
        words("Lowest", [names[row][0] if row.sum() == 1 else "tie" for row in lowest]),
    ]
    note = (
        "Each person’s share of the study’s AIC: lower is better. One person’s trials often favour the wrong "
        "model, so the verdict rests on the sum."
    )
    return Table("Each participant’s fit", columns, note, source="participant_fits")


def parameters(view: TaskView) -> Table | None:
    """Each person's estimates under the first-ranked model."""
    best, rows = view["verdicts"]["best"].item(), view["participant_parameters"]
    if rows.empty or (rows := rows[rows["model"] == best]).empty:
        return None
    flags = np.where(rows["at_bound"], " †", "").astype(object) + np.where(rows["identified"], "", " ‡")
    cells = rows.assign(text=rows["estimate"].map(significant) + flags)
    columns = [words("Participant", rows["participant"].unique())]
    columns += [
        Column(symbol(str(name)), part["text"].tolist())
        for name, part in cells.groupby("parameter", sort=False)
    ]
    note = (
        "Posterior medians, given the population. † At a bound. ‡ This person’s trials say little about it. The CSV "
        "table has every model, with intervals."
    )
    return Table(
        f"Each participant’s parameters for {view.name(best)}", columns, note, source="participant_parameters"
    )
