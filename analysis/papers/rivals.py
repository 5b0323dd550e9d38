"""SUSTAIN, ALCOVE and the rational model beside people. These are findings about models, and reproduce nothing."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...models import MODELS
from ...models.classification import Classification
from ...models.encoding import Animals
from ...stimuli.published import GURECKIS_LOVE_TABLE_2, NOSOFSKY_MEAN_ERROR, OBSERVED, ONE_DIMENSIONAL_SORTS
from ...stimuli.trial import ANIMALS, SIX_TYPES, SORT
from ..display.table import Table, numbers, words
from ..display.text import MISSING, three_places
from ..statistics.intervals import Estimate, mean_of
from ..statistics.stacking import stack
from ..tasks.animals.names import condition_title
from ..tasks.six_types.measures import spell
from ..tasks.sort.measures import CLASSES, ONE_DIMENSIONAL, classify
from .claims import Rows, holds
from .gureckis_love_2002 import (
    SORTERS,
    Changes,
    block_errors,
    curve_points,
    order_of_difficulty,
    structured_advantage,
)

COMPARED = ("sustain", "alcove", "rational")
# The sets of animals, not their orders, make most of the Monte Carlo error.
_ORDERS = 4
_HEADINGS = {
    SIX_TYPES: (
        "Rivals, six types: mean error",
        "People are Nosofsky et al.'s (1994). Each model's parameters come from a fit to their curves.",
    ),
    ANIMALS: (
        "Rivals, animals: accuracy",
        "People are Billman & Knutson's (1996). Both models' parameters come from a fit to these accuracies.",
    ),
    SORT: (
        "Rivals, sort: share of each class",
        "People are Medin et al.'s (1987). SUSTAIN keeps its parameters from the animals, "
        "and the rational model has its defaults for the sort.",
    ),
}
_PATTERNS_NOTE = (
    'A "yes" says only that the difference is above 0, as for people: compare its size too. '
    'A "no" is a finding about that model, not a failed reproduction. '
    "ALCOVE needs feedback, so it does only the six types."
)


def on_six_types(data: Classification, changes: Changes) -> tuple[Rows, pd.DataFrame]:
    """Return each type's mean error and the steps in difficulty, and the curves."""
    people, rows, curves = _exact(NOSOFSKY_MEAN_ERROR), [], []
    for name in COMPARED:
        errors = block_errors(MODELS[name], data, _values(name, SIX_TYPES, changes))
        means = {kind: mean_of(error.mean(axis=1)) for kind, error in zip(people, errors, strict=True)}
        rows += _levels(SIX_TYPES, name, people, means)
        rows += _patterns(SIX_TYPES, name, *(order_of_difficulty([*of.values()]) for of in (people, means)))
        curves.append(curve_points(name, errors))
    return rows, stack(curves)


def on_animals(studies: Mapping[str, list[Animals]], sustain: Mapping[str, Estimate]) -> Rows:
    """Return the accuracies and the Structured advantage. `sustain` has its accuracies on the same animals."""
    people, rows = _exact(GURECKIS_LOVE_TABLE_2[OBSERVED]), []
    values, rational = _values("rational", ANIMALS, {}), {}
    for condition, orders in studies.items():
        correct = [MODELS["rational"].predict(order, values) for order in orders[:_ORDERS]]
        rational[condition] = mean_of(np.mean(correct, axis=(0, 2)))
    for name, accuracy in (("sustain", sustain), ("rational", rational)):
        rows += _levels(ANIMALS, name, people, accuracy)
        rows += _patterns(ANIMALS, name, structured_advantage(people), structured_advantage(accuracy))
    return rows


def on_sort(changes: Changes, random: np.random.Generator) -> Rows:
    """Return the share of each class of sort, and whether most are one-dimensional."""
    # Everyone sorted on one dimension, which leaves nobody for the other classes.
    people = _exact(dict.fromkeys(CLASSES, 0.0) | {ONE_DIMENSIONAL: ONE_DIMENSIONAL_SORTS[OBSERVED]})
    rows = []
    for name in ("sustain", "rational"):
        values = {key: np.full(SORTERS, value) for key, value in _values(name, SORT, changes).items()}
        classes = classify(MODELS[name].sort(values, random))
        shares = {kind: mean_of((classes == kind).astype(float)) for kind in CLASSES}
        rows += _levels(SORT, name, people, shares)
        rows += _patterns(SORT, name, _majority(people), _majority(shares))
    return rows


def _majority(shares: Mapping[str, Estimate]) -> dict[str, Estimate]:
    share = shares[ONE_DIMENSIONAL]
    return {"one-dimensional minus one half": share._replace(value=share.value - 0.5)}


def _values(name: str, task: str, sustain_changes: Changes) -> dict[str, float]:
    changes = sustain_changes if name == "sustain" else {}
    return {**MODELS[name].use(task).defaults, **changes}


def _exact(published: Mapping[str, float]) -> dict[str, Estimate]:
    return {name: Estimate(value, 0.0, np.inf) for name, value in published.items()}


def _levels(task: str, model: str, people: Mapping[str, Estimate], ours: Mapping[str, Estimate]) -> Rows:
    return [
        {
            "task": task,
            "measure": measure,
            "model": model,
            "people": float(people[measure].value),
            "simulated": float(estimate.value),
            "monte_carlo_error": float(estimate.error),
            "shows_pattern": None,
        }
        for measure, estimate in ours.items()
    ]


def _patterns(task: str, model: str, people: Mapping[str, Estimate], ours: Mapping[str, Estimate]) -> Rows:
    """Each pattern is a difference that is above 0 for people."""
    return [
        row | {"shows_pattern": holds(row["simulated"], row["monte_carlo_error"])}
        for row in _levels(task, model, people, ours)
    ]


def rival_tables(rivals: pd.DataFrame) -> list[Table]:
    """Lay out each task with a column for each model, and then the patterns across the tasks."""
    levels, tables = rivals[rivals["shows_pattern"].isna()], []
    for task, (title, note) in _HEADINGS.items():
        rows = levels[levels["task"] == task]
        tables.append(_by_model(title, rows, note))
    patterns = rivals.dropna(subset="shows_pattern")
    return [*tables, _by_model("Rivals: people's patterns", patterns, _PATTERNS_NOTE)]


def _by_model(title: str, rows: pd.DataFrame, note: str) -> Table:
    first = rows.drop_duplicates("measure")
    columns = [
        words("Measure", first["measure"].map(spell).map(condition_title)),
        numbers("People", first["people"], three_places),
    ]
    for name, part in rows.groupby("model", sort=False):
        model, theirs = MODELS[str(name)].title, part.set_index("measure").reindex(first["measure"])
        if part["shows_pattern"].isna().all():
            columns.append(numbers(model, theirs["simulated"], three_places))
        else:
            shown = theirs["shows_pattern"].map({True: "yes", False: "no"}).fillna(MISSING)
            columns += [
                numbers("Size", theirs["simulated"], three_places, model),
                words("Shown", shown, model),
            ]
    return Table(title, columns, note, source="rivals")
