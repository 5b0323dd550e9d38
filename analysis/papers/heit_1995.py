"""The model results of Heit (1995)."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...models import MODELS
from ...models.arrays import Floats
from ...models.bayesian import Bayesian
from ...models.history import History
from ...stimuli.published import HEIT_OFFSET, HEIT_PARAMETERS, HEIT_RMSE, HEIT_SIZES, HEIT_TABLE_2, OBSERVED
from ...stimuli.trial import CITY_W
from ..fitting.group import fit_group
from ..pipeline.simulating import simulate
from ..statistics.intervals import mean_of
from ..statistics.stacking import stack
from ..tasks.city_w.measures import MEASURES, CityWSummary
from ..tasks.sample import Sample
from .claims import not_comparable, within

TABLE, REFIT, IDENTITY = (
    "Heit, Table 2",
    "Heit, refitted to cells rebuilt from Table 2",
    "Heit, Equations 1 and 4",
)
_ORDERS = 100  # as many as he used
_OTHER_DATA = (
    "Not comparable: he fitted his cell means, which are not printed. "
    "The rebuilt cells lack their scatter about the lines, so every model fits them better."
)


def heit_results(
    changes: Mapping[str, Mapping[str, float]], seed: int
) -> tuple[dict[str, list[dict[str, Any]]], pd.DataFrame]:
    """Return the rows of each part, and the points of Figure 1."""
    summary = CityWSummary(Sample(CITY_W, simulate(CITY_W, "bayesian", _ORDERS, seed=seed)))
    data: Any = summary.sample.responses.data
    rebuilt = _rebuilt_cells(summary.proportions)
    cells = replace(summary.cells(seed), people=rebuilt[None])
    rows: dict[str, list[dict[str, Any]]] = {TABLE: [], REFIT: []}
    points, errors = [summary.cell_keys | {"source": OBSERVED, "rating": rebuilt}], {}
    for name, published in HEIT_PARAMETERS.items():
        model, changed = MODELS[name], changes.get(name, {})
        ratings = model.predict(data, {**published, **changed})
        points.append(
            summary.cell_keys
            | {"source": name, "rating": cells.orders.summarise(ratings[:, None])[0] + HEIT_OFFSET}
        )
        ours = mean_of(summary.measure_people(ratings))
        rows[TABLE] += [
            within(f"{name}: {measure} at {size}", printed, ours.value[block, n], 0.02, ours.error[block, n])
            for n, measure in enumerate(MEASURES)
            for block, (size, printed) in enumerate(zip(HEIT_SIZES, HEIT_TABLE_2[measure][name], strict=True))
        ]
        fit = fit_group(cells, model, changed, np.empty((0, 1)))
        rows[REFIT] += [
            not_comparable(f"{name}: {key}", value, fit.values[key], _OTHER_DATA)
            for key, value in published.items()
        ]
        errors[name] = fit.rmse
    ours_ranked, his_ranked = (pd.Series(by_model).rank() for by_model in (errors, HEIT_RMSE))
    rows[REFIT] += [
        not_comparable(f"{name}: rank by RMSe", his_ranked[name], ours_ranked[name], _OTHER_DATA)
        for name in errors
    ]
    rows[REFIT] += [
        not_comparable(f"{name}: RMSe", HEIT_RMSE[name], errors[name], _OTHER_DATA) for name in errors
    ]
    rows[IDENTITY] = [_identity(data.history, {**HEIT_PARAMETERS["bayesian"], **changes.get("bayesian", {})})]
    return rows, stack(points)


def _rebuilt_cells(proportions: Floats) -> Floats:
    """Return two parallel lines for each block, with the slope and the gap of Table 2's Results columns."""
    slope, gap = (np.reshape(HEIT_TABLE_2[measure][OBSERVED], (-1, 1, 1)) for measure in MEASURES)
    return np.ravel(0.5 + HEIT_OFFSET + slope * (proportions - 0.5) + gap * np.array([[-0.5], [0.5]]))


def _identity(history: History, values: Mapping[str, float]) -> dict[str, Any]:
    """Equation 4 is a linear operator whose rate is 1 / (G + N)."""
    prior, rate = np.full_like(history.seen, values["q"]), 1 / (values["G"] + history.earlier + 1)
    stepwise = history.running(prior, keep=1 - rate, hit=rate)
    at_once = Bayesian().estimate(history, prior, np.array(values["G"]))
    return within("largest difference between them", 0, float(np.abs(stepwise - at_once).max()), 1e-9)
