"""Simulated people in each group, with the measures on which `power` compares the groups."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...experiment.settings import Settings
from ...experiment.simulation.model_choice import ModelChoice, find_model
from ...experiment.simulation.participants import simulate_rows
from ...experiment.tasks import TASKS
from ...models import MODELS, Model
from ...models.arrays import Floats
from ...models.responses import is_rated
from ...stimuli.errors import CitywError
from ..pipeline.criteria import with_criteria
from ..pipeline.loading import tidy
from ..tasks import samples, summarise


def generating_models(choice: ModelChoice | None, settings: Settings) -> dict[str, Model]:
    """Return the model for each of a study's tasks that it can do. With no choice, each gets its paper's own."""
    candidates = [MODELS["integration"], MODELS["sustain"]] if choice is None else [find_model(choice)]
    models = {
        task: able[0]
        for task in settings.tasks
        if (able := [model for model in candidates if TASKS[task].modelled_as in model.uses()])
    }
    if not models:
        raise CitywError(
            f"{candidates[0].name} can do none of the study's tasks: {', '.join(settings.tasks)}"
        )
    return models


def measured_pool(
    task: str,
    model: Model,
    parameters: Mapping[str, Any],
    settings: Settings,
    people: int,
    noise: float,
    spread: float,
    seed: int,
) -> dict[str, Floats]:
    """Simulate one group, and return each headline measure of its people, as `analyze` computes it."""
    if is_rated(TASKS[task].modelled_as):
        parameters = {"noise": noise, **parameters}
    sessions = simulate_rows(
        task, model, people, parameters, seed=seed, spread=spread, folder=None, settings=settings
    )
    (sample,) = samples(
        with_criteria(tidy(pd.DataFrame([row for rows in sessions for row in rows])), settings)
    )
    summary = summarise(sample)
    measures = summary.final_measures() or summary.measures()
    return {name: np.asarray(values, float) for name, values in measures.items()}
