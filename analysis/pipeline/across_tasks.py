"""Which model gets which pattern, over all of a study's tasks."""

from collections.abc import Mapping

import pandas as pd

from ...experiment.tasks import TASKS
from ...models import Model
from ...stimuli.published import OBSERVED
from ..tasks.view import CANNOT, GROUP, NOT_COMPARED


def patterns_across_tasks(patterns: pd.DataFrame, models: Mapping[str, Model]) -> pd.DataFrame:
    """Return `patterns` with a row for every model in every task, and why a model has no result."""
    keys = [name for name in ("task", GROUP, "pattern") if name in patterns]
    sources = pd.DataFrame({"source": [OBSERVED, *models]})
    table = patterns[[*keys, "data"]].drop_duplicates().merge(sources, how="cross")
    table = table.merge(patterns[[*keys, "source", "result"]], how="left")
    reasons = [
        CANNOT if source in models and TASKS[task].modelled_as not in models[source].uses() else NOT_COMPARED
        for task, source in zip(table["task"], table["source"], strict=True)
    ]
    return table.fillna({"result": pd.Series(reasons)})[[*keys, "source", "result", "data"]]
