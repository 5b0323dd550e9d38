"""Each task's own checks, measures, baselines, tables, figures and sentences."""

import pandas as pd

from . import animals, city_w, six_types, sort
from .sample import Sample
from .summary import Summary
from .task import TaskAnalysis

ANALYSES: dict[str, TaskAnalysis] = {
    home.ANALYSIS.task.name: home.ANALYSIS for home in (city_w, animals, sort, six_types)
}


def samples(trials: pd.DataFrame) -> list[Sample]:
    """Split tidy trials by task. Each part's index is its rows' positions in `trials`."""
    ordered = trials.reset_index(drop=True).sort_values(["participant", "trial"], kind="stable")
    parts = dict(list(ordered.groupby("task", sort=False)))
    return [Sample(task, parts[task], analysis.held) for task, analysis in ANALYSES.items() if task in parts]


def summarise(sample: Sample) -> Summary:
    """Return the summary of a sample in which everyone has responded."""
    return ANALYSES[sample.task].summary(sample)
