"""The model results of Gureckis & Love (2002)."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...experiment.settings import Settings
from ...experiment.simulation.participants import Cohort
from ...models import Model
from ...models.arrays import Floats
from ...models.classification import Classification
from ...models.encoding import Animals
from ...models.sustain.model import (
    SUPERVISED,
    UNIFIED,
    UNSUPERVISED,
    Sustain,
    ThresholdSustain,
    study_animals,
    study_sort,
)
from ...stimuli.published import GURECKIS_LOVE_TABLE_2, ONE_DIMENSIONAL_SORTS
from ...stimuli.structures import SIX_TYPES_LABELS, SORT_ITEMS
from ...stimuli.trial import ANIMALS
from ..display.text import proportion
from ..statistics.intervals import Estimate, difference, mean_of
from ..statistics.stacking import stack
from ..tasks.animals.correlations import EXP3_CONDITIONS, by_correlation, tested_correlation
from ..tasks.animals.names import EXPERIMENTS, condition_title
from ..tasks.six_types.measures import BLOCK, FITTED_BLOCKS, shuffled_passes
from ..tasks.sort.measures import ONE_DIMENSIONAL, classify
from .claims import Rows, beyond, within

Changes = Mapping[str, float]
# Sets of animals, and study orders of each; learners for the sort, and for each of the six types.
_SETS, _ORDERS, SORTERS, _LEARNERS = 160, 16, 5000, 400
# A correlation counts as learned above this chance of a correct choice. Learners end near .5 or .8.
_LEARNED = 0.65
_NOTABLE_GAP = 0.02
SIX_TYPES_RUNS = {
    "error rule": (Sustain(), SUPERVISED),
    "unified rule, beta 0.25 as printed": (ThresholdSustain(), UNIFIED | {"beta": 0.25}),
    "unified rule, beta 1.25": (ThresholdSustain(), UNIFIED),
}


def animal_studies(random: np.random.Generator) -> dict[str, list[Animals]]:
    """Return each condition's sets of animals, in several study orders."""
    studies = {}
    for condition in GURECKIS_LOVE_TABLE_2["sustain"]:
        data: Any = Cohort.draw(ANIMALS, Settings(), _SETS, random, condition).data
        passes = data.study.reshape(_SETS, Settings().animals.passes, -1, data.study.shape[-1])
        studies[condition] = [
            replace(data, study=_reshuffled(passes, random).reshape(data.study.shape)) for _ in range(_ORDERS)
        ]
    return studies


def billman_knutson(
    studies: Mapping[str, list[Animals]], changes: Changes
) -> tuple[Rows, Rows, dict[str, Estimate]]:
    """Return the rows of Table 2, those of the two new predictions, and the accuracies."""
    values, published = {**UNSUPERVISED, **changes}, GURECKIS_LOVE_TABLE_2["sustain"]
    rows, accuracy, learned = [], {}, {}
    for condition, orders in studies.items():
        data = orders[0]
        correct = np.array([Sustain().predict(order, values) for order in orders])
        # Learners who share a set of animals are not independent, so errors are taken over the sets.
        accuracy[condition] = ours = mean_of(correct.mean(axis=(0, 2)))
        note = _gap_in_words(condition, float(ours.value) - published[condition])
        rows.append(
            within(f"accuracy, {condition}", published[condition], ours.value, 0.04, ours.error, note)
        )
        if condition.endswith("isolating"):
            modal = np.bincount(study_animals(data, values).clusters).argmax()
            rows.append(within(f"modal clusters, {condition}", 3, int(modal), 0))
        if condition in EXP3_CONDITIONS:
            tested = tested_correlation(data.pairs, condition)
            learned[condition] = np.array(
                [by_correlation(answers, np.ones_like(answers), tested)[0] > _LEARNED for answers in correct]
            )
    rows += [beyond(name, 0, gain.value, gain.error) for name, gain in structured_advantage(accuracy).items()]
    return rows, _predictions(*(learned[name].sum(axis=-1) for name in EXP3_CONDITIONS)), accuracy


def structured_advantage(accuracy: Mapping[str, Estimate]) -> dict[str, Estimate]:
    """Return how much more accurate Structured is than Isolating, in each experiment."""
    return {
        f"Structured minus Isolating, {name}": difference(
            accuracy[f"{name}-structured"], accuracy[f"{name}-isolating"]
        )
        for name in EXPERIMENTS
    }


def _gap_in_words(condition: str, gap: float) -> str:
    """The tolerance is wide, so a "yes" must not hide a gap that rounding and chance cannot explain."""
    if abs(gap) < _NOTABLE_GAP:
        return ""
    side = "below" if gap < 0 else "above"
    return f"{condition_title(condition)} is {proportion(abs(gap))} {side} the published value."


def _reshuffled(passes: Any, random: np.random.Generator) -> Any:
    return np.take_along_axis(passes, random.random((*passes.shape[:3], 1)).argsort(axis=2), axis=2)


def _predictions(isolating: Any, structured: Any) -> Rows:
    """Each argument holds how many of the three correlations were learned, shaped (orders, sets)."""
    # The chance of learning both of two correlations, less what it would be if they were independent.
    both, one = (isolating * (isolating - 1) / 6).mean(axis=0), isolating.mean() / 3
    interference = mean_of(both - one * isolating.mean(axis=0) / 3)
    together = mean_of((structured % 3 == 0).mean(axis=0))
    return [
        within("modal correlations learned, Isolating", 1, int(np.bincount(isolating.ravel()).argmax()), 0),
        beyond(
            "covariance of learning two correlations, Isolating",
            0,
            interference.value,
            interference.error,
            above=False,
        ),
        within("share who learn all or none, Structured", 1, together.value, 0.02, together.error),
    ]


def sorts(changes: Changes, random: np.random.Generator) -> Rows:
    """Return the shares of one-dimensional sorts and of two clusters."""
    values = {name: np.full(SORTERS, value) for name, value in {**UNSUPERVISED, **changes}.items()}
    capped, free = (study_sort(values, random, most) for most in (2, None))
    shares = {
        "one-dimensional, two clusters at most": classify(capped.winner[-len(SORT_ITEMS) :].T)
        == ONE_DIMENSIONAL,
        "one-dimensional, with no cap": classify(free.winner[-len(SORT_ITEMS) :].T) == ONE_DIMENSIONAL,
        "two clusters, with no cap": free.clusters == 2,
    }
    means = {name: mean_of(sorts.astype(float)) for name, sorts in shares.items()}
    return [
        within(name, ONE_DIMENSIONAL_SORTS["sustain"], mean.value, 0.01, mean.error)
        for name, mean in means.items()
    ]


def six_types_orders(random: np.random.Generator) -> Classification:
    """Return fresh trial orders for each type in turn."""
    return shuffled_passes(list(SIX_TYPES_LABELS), _LEARNERS, FITTED_BLOCKS, random)


def block_errors(model: Model, data: Classification, values: Changes) -> Floats:
    """Return the errors, shaped (types, learners, blocks)."""
    correct = model.predict(data, values).reshape(len(SIX_TYPES_LABELS), _LEARNERS, -1, BLOCK)
    return np.asarray(1 - correct.mean(axis=3))


def order_of_difficulty(errors: Sequence[Estimate]) -> dict[str, Estimate]:
    """Return the three steps of the order I, II, III to V, VI, from each type's mean error."""
    first, second, *middle, last = errors
    easiest, hardest = (pick(middle, key=lambda mean: mean.value) for pick in (min, max))
    return {
        "II minus I": difference(second, first),
        "III to V minus II": difference(easiest, second),
        "VI minus III to V": difference(last, hardest),
    }


def curve_points(source: str, errors: Floats) -> dict[str, Any]:
    """Return the columns of one source's learning curves."""
    keys = {"condition": np.array(list(SIX_TYPES_LABELS))[:, None], "block": np.arange(1, FITTED_BLOCKS + 1)}
    return keys | {"source": source, "error": errors.mean(axis=1)}


def six_types(data: Classification, changes: Changes) -> tuple[Rows, pd.DataFrame]:
    """Return the order of difficulty and the last block's error under each rule, and the curves."""
    rows, curves = [], []
    for run, (model, values) in SIX_TYPES_RUNS.items():
        errors = block_errors(model, data, {**values, **changes})
        steps = order_of_difficulty([mean_of(curves.mean(axis=1)) for curves in errors])
        rows += [beyond(f"{run}: error of {name}", 0, gap.value, gap.error) for name, gap in steps.items()]
        if model.by_error:
            mastered = errors[2:5, :, -1]
        else:
            for numeral, left in zip(("III", "IV", "V"), errors[2:5, :, -1] - mastered, strict=True):
                end = mean_of(left)
                rows.append(
                    beyond(
                        f"{run}: last block's error beyond the error rule's, {numeral}",
                        0,
                        end.value,
                        end.error,
                    )
                )
        curves.append(curve_points(run, errors))
    return rows, stack(curves)
