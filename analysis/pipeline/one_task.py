"""One task's analysis: exclude, summarise, fit and compare."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...experiment.settings import Settings
from ...experiment.tasks import TASKS
from ...models import Model
from ..display.progress import Advance
from ..statistics.stacking import Tables
from ..tasks import ANALYSES, summarise
from ..tasks.sample import Sample
from ..tasks.view import EXCLUDED, INCLUDED, LEFT_OUT
from . import exclusions
from .model_comparison import ModelComparison
from .options import held_values


def analyze_task(
    loaded: Sample, models: Mapping[str, Model], settings: Settings, seed: int, advance: Advance
) -> tuple[Tables, list[str]]:
    """Return the task's tables, and notes on what could not be done."""
    why, notes = exclusions.reasons(loaded, settings.exclusions), []
    answered, passed = loaded.answers() > 0, (why == "").to_numpy()
    if answered.any() and not passed.any():
        notes.append(
            f"{TASKS[loaded.task].title}: every participant meets an exclusion rule, so all are analysed."
        )
        passed = answered
    status = np.select([passed, answered], [INCLUDED, EXCLUDED], LEFT_OUT)
    tables = {"participants": loaded.people.assign(status=status, reason=why)}
    if not answered.any():
        return tables, notes

    everyone, included = loaded.only(answered), passed[answered]
    summary = summarise(everyone.only(included))
    with_all = summary if included.all() else summarise(everyone)
    results = {"included": summary.headline(), "everyone": with_all.headline()}
    tables["exclusion_effects"] = pd.DataFrame(results).rename_axis("measure").reset_index()
    if ANALYSES[loaded.task].is_fitted:
        holds = held_values(settings, loaded.task, models)
        tables |= ModelComparison(everyone, included, summary, models, holds, seed).tables(advance)
    else:
        tables |= summary.tables(models, {}, {}, seed)
    return tables, notes + summary.notes
