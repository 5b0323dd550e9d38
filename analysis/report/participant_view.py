"""The numbers from which the page draws any one participant. They are compact, as a study may have thousands."""

import base64
from typing import Any

import numpy as np
import pandas as pd

from ..display.style import looks
from ..display.text import clean
from ..tasks import ANALYSES
from ..tasks.view import EXCLUDED, GROUP, LEFT_OUT, TaskView

# A value from 0 to 1 is sent as one byte, from 0 to this.
_STEPS = 200
_PLACE = ["chart", "x_label", "y_label", "panel", "x"]


def participant_data(view: TaskView) -> dict[str, Any]:
    """Return one task's people, in the form that `report.js` reads."""
    points = view.analysis.person_points.get(view.task, pd.DataFrame())
    places, layouts, drawn = _packed(points) if len(points) else ([], [], {})
    fits = view["participant_fits"]
    aic = view.wide("participant_fits", "participant", "aic", "model") if len(fits) else pd.DataFrame()
    aic_of = dict(zip(aic.index, aic.map("{:.1f}".format).to_numpy().tolist(), strict=True))
    rows = view["participants"][view["participants"]["status"] != LEFT_OUT]
    people = [
        {
            "id": clean(row["participant"]),
            "status": row["status"],
            "about": _about(view, row),
            "aic": aic_of.get(row["participant"], []),
            **drawn.get(row["participant"], {}),
        }
        for row in rows.to_dict("records")
    ]
    return {
        "title": view.title,
        "labels": ", ".join(view.labels),
        "steps": _STEPS,
        "sources": [
            {"title": view.name(source), "colour": look.color, "dashes": _dashes(look.linestyle)}
            for source, look in looks(points.columns).items()
        ],
        "ranked": [view.name(model) for model in aic],
        "places": places,
        "layouts": layouts,
        "people": people,
    }


def _packed(points: pd.DataFrame) -> tuple[list[list[Any]], list[list[int]], dict[str, dict[str, Any]]]:
    """Return every point's place; the lists of places that people have; and each person's list and values."""
    keys = points.index.to_frame(index=False)
    numbers = keys.groupby(_PLACE, sort=False).ngroup().to_numpy()
    places = [
        [clean(each) if isinstance(each, str) else float(each) for each in place]
        for place in keys[_PLACE].iloc[np.unique(numbers, return_index=True)[1]].to_numpy()
    ]
    values = np.round(points.to_numpy().clip(0, 1) * _STEPS).astype(np.uint8)
    layouts: dict[tuple[int, ...], int] = {}
    drawn = {
        str(participant): {
            "layout": layouts.setdefault(tuple(numbers[rows].tolist()), len(layouts)),
            "values": base64.b64encode(values[rows].tobytes()).decode(),
        }
        for participant, rows in keys.groupby("participant").indices.items()
    }
    return places, [list(layout) for layout in layouts], drawn


def _about(view: TaskView, row: dict[Any, Any]) -> str:
    facts = {
        "Reason" if row["status"] == EXCLUDED else "Analysed despite": clean(row["reason"]),
        "Group": clean(row.get(GROUP)),
        "Condition": ANALYSES[view.task].spell(clean(row["condition"])),
    }
    return " ".join(f"{name}: {fact}." for name, fact in facts.items() if fact)


def _dashes(linestyle: Any) -> str:
    return "" if isinstance(linestyle, str) else " ".join(f"{2 * length:g}" for length in linestyle[1])
