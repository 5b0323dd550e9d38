"""Exclusions by hand, and by the study's rules. No rule looks at the effect under study."""

from collections.abc import Mapping

import pandas as pd

from ...experiment.settings import Exclusions
from ..tasks import ANALYSES
from ..tasks.sample import Sample

NO_RESPONSES = "no responses"
BY_HAND = "by the experimenter: "
# A handful of answers can be the same by chance.
_FEWEST_FOR_CONSTANCY = 10


def reasons(sample: Sample, rules: Exclusions, by_hand: Mapping[str, str]) -> "pd.Series[str]":
    """Return why each participant is excluded, or an empty text."""
    trials, answers = sample.trials.assign(person=sample.person), sample.answers()
    answered = trials[trials["response"].notna()]
    everyone = range(len(answers))
    errors = trials.groupby("person")["comprehension_errors"].max().fillna(0)
    commonest = answered.groupby(["person", "response"]).size().groupby("person").max().reindex(everyone)
    speed = answered.groupby("person")["rt"].median().reindex(everyone)

    found = []
    for name, count, wrong, same, seconds in zip(
        sample.people["participant"], answers, errors, commonest, speed, strict=True
    ):
        why = [] if count else [NO_RESPONSES]
        if wrong > rules.max_comprehension_errors:
            why.append(f"{wrong} errors in the comprehension check")
        if (
            ANALYSES[sample.task].is_fitted
            and count >= _FEWEST_FOR_CONSTANCY
            and same / count >= rules.constant_share
        ):
            why.append(f"{same:.0f} of {count} answers were the same")
        if seconds < rules.min_median_rt:
            why.append(f"median response time of {seconds:.2f} s")
        if name in by_hand:
            why.append(BY_HAND + by_hand[name])
        found.append("; ".join(why))
    return pd.Series(found, dtype=str)
