"""Each task's own checks, measures, baselines, tables, figures and sentences."""

import pandas as pd

from ...models.responses import is_rated
from ...stimuli.trial import STUDY
from ..data.whole import check_study_rows
from . import animals, city_w, classify, six_types, sort
from .sample import Sample
from .summary import Summary
from .task import TaskAnalysis

ANALYSES: dict[str, TaskAnalysis] = {
    home.ANALYSIS.task.name: home.ANALYSIS for home in (city_w, animals, sort, six_types, classify)
}


def samples(trials: pd.DataFrame) -> list[Sample]:
    """Split tidy trials by task, if no study row is absent. A part's index is its positions in `trials`."""
    ordered = trials.reset_index(drop=True).sort_values(["participant", "trial"], kind="stable")
    parts = dict(list(ordered.groupby("task", sort=False)))
    found = [Sample(task, parts[task], analysis.held) for task, analysis in ANALYSES.items() if task in parts]
    for sample in found:
        if STUDY in ANALYSES[sample.task].rules.fields:
            check_study_rows(sample.trials, tests_between_blocks=is_rated(sample.kind))
    return found


def summarise(sample: Sample) -> Summary:
    """Return the summary of a sample in which everyone has responded."""
    return ANALYSES[sample.task].summary(sample)
