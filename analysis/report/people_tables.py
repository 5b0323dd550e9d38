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
        words("Participant", people["participant"]),
        numbers("Responses", people["n"], whole),
        *(numbers(view.name(model), each, tenths, "AIC") for model, each in aic.items()),
        words("Lowest", [names[row][0] if row.sum() == 1 else "tie" for row in lowest]),
    ]
    if not people["included"].all():
        columns.append(words("Excluded", np.where(people["included"], "no", "yes")))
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
    people = rows["participant"].unique()
    columns = [words("Participant", people)]
    columns += [
        numbers(symbol(str(name)), part["estimate"], significant)
        for name, part in rows.groupby("parameter", sort=False)
    ]
    for header, flagged in {
        "At a bound": rows[rows["at_bound"]],
        "Not identified": rows[~rows["identified"]],
    }.items():
        if len(flagged):
            names = flagged["parameter"].map(symbol).groupby(flagged["participant"]).agg(", ".join)
            columns.append(Column(header, names.reindex(people, fill_value="").tolist(), numeric=False))
    note = (
        "Posterior medians, given the population. A parameter is not identified if the person’s trials say little "
        "about it. The CSV table has every model, with intervals."
    )
    return Table(
        f"Each participant’s parameters for {view.name(best)}", columns, note, source="participant_parameters"
    )
