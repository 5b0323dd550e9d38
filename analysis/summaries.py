"""Each task's summary, and the measures of each person."""

import pandas as pd

from ..stimuli.trial import ANIMALS, CITY_W, SIX_TYPES, SORT
from .tasks.animals.measures import AnimalsSummary
from .tasks.city_w.measures import CityWSummary
from .tasks.sample import Sample, samples
from .tasks.six_types.measures import SixTypesSummary
from .tasks.sort.measures import SortSummary
from .tasks.summary import Summary, stack

_SUMMARIES: dict[str, type[Summary]] = {
    CITY_W: CityWSummary,
    ANIMALS: AnimalsSummary,
    SORT: SortSummary,
    SIX_TYPES: SixTypesSummary,
}


def summarise(sample: Sample) -> Summary:
    """Return the summary of a sample in which everyone has responded."""
    return _SUMMARIES[sample.task](sample)


def person_measures(trials: pd.DataFrame) -> pd.DataFrame:
    """Return the columns participant, task, condition, measure and value, for everyone who responded."""
    parts = []
    for everyone in samples(trials):
        if everyone.answers().any():
            sample = everyone.only(everyone.answers() > 0)
            who = {name: sample.people[name].to_numpy() for name in ("participant", "condition")} | {
                "task": sample.task
            }
            parts += [
                who | {"measure": name, "value": value}
                for name, value in summarise(sample).measures().items()
            ]
    columns = ["participant", "task", "condition", "measure", "value"]
    return stack(parts)[columns] if parts else pd.DataFrame(columns=columns)
