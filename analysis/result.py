"""What `analyze` returns."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..experiment.settings import Settings
from .report.output import Result


@dataclass(frozen=True, repr=False)
class Analysis(Result):
    """Every table of an analysis, and what it was made from.

    Attributes
    ----------
    tables
        Tidy, unrounded DataFrames by name. Only tasks that have data have tables.
    trials
        The sessions that were considered, excluded participants among them.
    labels
        For each task, any of "simulated", "pilot" and "incomplete".
    titles
        Each model's name as it is printed.
    notes
        What could not be computed, and anything else that a reader should know.
    settings
        Where the exclusion rules and held parameters came from.
    sessions
        What each (participant, task) really ran, where its file has a sidecar.
    """

    kind = "analysis"

    tables: dict[str, pd.DataFrame]
    trials: pd.DataFrame
    labels: dict[str, tuple[str, ...]]
    titles: dict[str, str]
    notes: list[str]
    settings: Settings
    sessions: dict[tuple[str, str], dict[str, Any]]
    files: list[str]
    seed: int
