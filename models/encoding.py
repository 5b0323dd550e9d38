"""Trials as the padded arrays that models read, with people on the first axis.

Each encoder takes the CSV's columns as arrays, sorted by person and trial, and `person`, a code from 0.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..stimuli.couplets import feature_codes
from ..stimuli.structures import ROLES, SORT_ITEMS
from ..stimuli.trial import LETTERS, SIDES, STUDY, Trial
from .arrays import Booleans, Floats, Integers
from .by_task import by_task
from .classification import Classification, encode_problems
from .encoded import Columns, Encoded, grouped, values_at
from .history import UNSEEN, History

# The six types are one kind of classification.
SixTypes = Classification
PROBE = -1  # The label of a trial that is shown, but not learned from.
SORT_PASSES = 10


@dataclass(frozen=True)
class CityW(Encoded):
    """Predictions are ratings, from 0 to 1, for the test questions."""

    congruent: Booleans  # (people, 1, questions)
    history: History
    # Each couplet's own sequence, shaped (people, couplets, steps).
    items: Integers  # with a last axis of the two attributes; a question hides the asked one
    labels: Integers
    question: Integers  # which question a step is, or -1
    asked: Integers  # the value that it asks about


@dataclass(frozen=True)
class Animals(Encoded):
    """Predictions are the probabilities of a correct choice in the test pairs."""

    history: History  # of every (attribute, value) given every (attribute, value)
    study: Integers  # (people, trials, attributes), padded with -1
    pairs: Integers  # (people, pairs, 2, attributes): the correct item, then the foil; -1 where hidden

    def study_then_pairs(self) -> tuple[Integers, Integers]:
        """Return the study items, then both members of every pair, with a label of 0 where they are learned."""
        probes = self.pairs.reshape(len(self.pairs), -1, self.pairs.shape[-1])
        labels = np.where(self.study[..., 0] >= 0, 0, PROBE)
        labels = np.pad(labels, ((0, 0), (0, probes.shape[1])), constant_values=PROBE)
        return np.concatenate([self.study, probes], axis=1), labels


def sort_passes(people: int, random: np.random.Generator) -> tuple[Integers, Integers]:
    """Return shuffled passes of the sort's items, and their order, shaped (people, passes, items)."""
    order = random.permuted(np.tile(np.arange(len(SORT_ITEMS)), (people, SORT_PASSES, 1)), axis=2)
    return item_codes(SORT_ITEMS, len(SORT_ITEMS[0]))[order.reshape(people, -1)], order


def columns_of(sequences: Sequence[Sequence[Trial]]) -> dict[str, Any]:
    """Return the columns of several people's trials."""
    table = np.empty((sum(map(len, sequences)), len(Trial._fields)), object)
    table[:] = [trial for sequence in sequences for trial in sequence]
    person = np.arange(len(sequences)).repeat(list(map(len, sequences)))
    return dict(zip(Trial._fields, table.T, strict=True)) | {"person": person}


def item_codes(items: Sequence[str], attributes: int) -> Integers:
    """Turn items such as `ab?` into rows such as (0, 1, -1)."""
    letters = np.frombuffer("".join(items).encode(), np.int8).reshape(-1, attributes)
    return np.maximum(letters - ord(LETTERS[0]), -1)


def _city_w(columns: Columns, person: Integers, people: int) -> CityW:
    study, congruent = columns["phase"] == STUDY, np.asarray(columns["congruent"], bool)
    kinds: dict[tuple[str, str, str, bool], int] = {}
    pairings = zip(
        columns["couplet"], columns["feature_1"], columns["feature_2"], congruent.tolist(), strict=True
    )
    kind = np.array([kinds.setdefault(pairing, len(kinds)) for pairing in pairings])
    codes, names = feature_codes(list(kinds)), sorted({name for name, *_ in kinds})
    coded = np.array(
        [(names.index(name), *codes[name, one], codes[name, two][1]) for name, one, two, _ in kinds]
    )
    couplet, attribute, first, second = coded[kind].T

    everything = np.arange(len(person))
    items = np.empty((len(person), 2), np.int8)
    items[everything, attribute], items[everything, 1 - attribute] = first, np.where(study, second, -1)
    # Number each person's couplets from 0, since people may draw different ones from a larger pool.
    present = np.zeros((people, len(names)), int)
    present[person, couplet] = 1
    couplets = int(present.sum(axis=1).max())
    network = person * couplets + present.cumsum(axis=1)[person, couplet] - 1
    steps = grouped(network, np.ones(len(person)), people * couplets).reshape(people, couplets, -1)
    rows = grouped(person, ~study, people)
    question = np.full(len(person), -1)
    question[rows[rows >= 0]] = np.nonzero(rows >= 0)[1]

    # Every description is a member of two categories, one for each of its features.
    members = [
        grouped(network * 2 + np.maximum(items[:, i], 0), study, people * couplets * 2) for i in (0, 1)
    ]
    width = max(category.shape[1] for category in members)
    stacked = np.stack(
        [
            np.pad(category, ((0, 0), (0, width - category.shape[1])), constant_values=-1)
            for category in members
        ]
    )
    seen = stacked[attribute[rows], (network * 2 + first)[rows]]
    outcomes = np.where(
        (seen >= 0) & (seen < rows[..., None]), congruent[seen] == congruent[rows, None], UNSEEN
    )
    return CityW(
        rows=rows,
        congruent=congruent[rows][:, None],
        history=History.of(outcomes.swapaxes(1, 2), 2),
        items=values_at(items, steps),
        labels=values_at(np.where(study, 0, PROBE).astype(np.int8), steps, PROBE),
        question=values_at(question, steps),
        asked=values_at(second, steps),
    )


def _animals(columns: Columns, person: Integers, people: int) -> Animals:
    is_study, attributes, levels = columns["phase"] == STUDY, len(ROLES), len(LETTERS)
    shown = np.empty((len(person), 2, attributes), np.int8)
    shown[is_study, 0] = item_codes(columns["item"][is_study], attributes)
    wrong_side = (columns["correct_response"][~is_study] != SIDES[0]).astype(int)
    for side, name in enumerate(SIDES):
        shown[np.flatnonzero(~is_study), side ^ wrong_side] = item_codes(columns[name][~is_study], attributes)
    study, rows = (
        values_at(shown[:, 0], grouped(person, is_study, people)),
        grouped(person, ~is_study, people),
    )

    has = one_hot(study).astype(bool)
    members = np.argsort(~has, axis=1, kind="stable")[:, : has.sum(axis=1).max(initial=1)]
    outcomes = has[np.arange(people)[:, None, None], members].astype(np.int8)
    outcomes[~np.take_along_axis(has, members, axis=1)] = UNSEEN
    history = History.of(outcomes.reshape(people, members.shape[1], -1), levels)
    return Animals(rows, history, study, values_at(shown, rows))


def one_hot(items: Integers) -> Floats:
    """Replace the last axis of animals' attributes with one of every (attribute, value)."""
    return (items[..., None] == np.arange(len(LETTERS))).reshape(*items.shape[:-1], -1).astype(float)  # type: ignore[no-any-return]


_ENCODERS: dict[str, Callable[[Columns, Integers, int], Encoded]] = by_task(
    city_w=_city_w, animals=_animals, classification=encode_problems
)


def encode(task: str, columns: Columns) -> Encoded:
    """Encode one task's trials."""
    person = np.asarray(columns["person"], np.int64)
    return _ENCODERS[task](columns, person, int(person[-1]) + 1)
