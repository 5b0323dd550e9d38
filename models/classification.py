"""Classification trials as arrays, and how a person's several problems become separate learners."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..stimuli.trial import HIDDEN, STUDY
from .arrays import Floats, Integers, Values
from .base import Model, Responder
from .compiled import kernel
from .encoded import NONE, Columns, Encoded, grouped, values_at


@dataclass(frozen=True)
class Classification(Encoded):
    """One fresh learner a row. A prediction is the probability of answering with the `asked` category.

    Attributes
    ----------
    items
        (learners, trials, attributes): each attribute's value, from 0, or -1 where it is hidden.
    labels
        (learners, trials): the category that feedback gave, from 0, or -1 where there was none.
    correct, asked
        (learners, trials). `correct` is -1 where no answer is right. In the six types, both equal `labels`.
    values, categories
        How many values each attribute has, and how many categories there are.
    """

    items: Integers
    labels: Integers
    correct: Integers
    asked: Integers
    values: tuple[int, ...]
    categories: int
    every_trial_is_predicted: ClassVar[bool] = True

    @property
    def chance(self) -> Floats:
        """The probability that a guess is the asked category."""
        return np.full(self.rows.shape, 1 / self.categories)

    @cached_property
    def lengths(self) -> Integers:
        """How many trials each learner has. The rest are padding."""
        return np.asarray((self.rows >= 0).sum(axis=1))

    @cached_property
    def exemplars(self) -> tuple[Integers, Integers]:
        """Each learner's distinct study items, shaped (learners, most, attributes), and how many they are."""
        first_trials, counts = _first_trials(
            np.ascontiguousarray(self.items), np.ascontiguousarray(self.labels)
        )
        first_trials = first_trials[:, : counts.max(initial=1)]
        return self.items[np.arange(len(counts))[:, None], first_trials], counts


@kernel
def _first_trials(items: Integers, labels: Integers) -> tuple[Integers, Integers]:
    learners, trials, attributes = items.shape
    first, counts = np.zeros((learners, trials), np.int32), np.zeros(learners, np.int64)
    known = np.zeros(trials, np.int64)
    for learner in range(learners):
        count = 0
        for t in range(trials):
            # A 64-bit checksum stands for the item, so that all known items are compared at once.
            checksum, matches = 0, 0
            for i in range(attributes):
                checksum = (checksum + items[learner, t, i] + 2) * 0x5851F42D4C957F2D
            for j in range(count):
                matches += known[j] == checksum
            if matches == 0 and labels[learner, t] >= 0:
                known[count], first[learner, count] = checksum, t
                count += 1
        counts[learner] = count
    return first, counts


class Structure(NamedTuple):
    """A problem's name, the number of values of each attribute, and its categories in alphabetical order."""

    name: str
    values: tuple[int, ...]
    categories: tuple[str, ...]


class _Learners(NamedTuple):
    """The runs of all problems of one shape."""

    person: Integers
    places: Integers  # (learners, trials): where each trial lies among the person's, then -1
    data: Classification


@dataclass(frozen=True)
class Problems(Encoded):
    """Each person's trials of one or more problems, with the arrays of `Classification` by person."""

    items: Integers
    labels: Integers
    correct: Integers
    asked: Integers
    given: Integers  # the response, or -1
    problem: Integers  # (people, trials): a place in `structures`, then -1
    structures: tuple[Structure, ...]
    every_trial_is_predicted: ClassVar[bool] = True

    @property
    def chance(self) -> Floats:
        """The probability that a guess is the asked category."""
        counts = np.array([len(structure.categories) for structure in self.structures])
        return np.asarray(1 / counts[self.problem])

    def asking(self, category: Integers | int) -> "Problems":
        """Return the same trials, to predict another category. Where there is no such one, the first is asked."""
        exists = (category >= 0) & (category < np.round(1 / self.chance))
        return replace(self, asked=np.where(exists, category, 0).astype(np.int8))

    def probabilities(self, model: Model, values: Mapping[str, Any]) -> Floats:
        """Return every category's probability, lapses included, shaped (people, trials, most categories)."""
        lapse, most = (
            np.reshape(values.get("lapse", 0.0), (-1, 1)),
            max(len(s.categories) for s in self.structures),
        )
        by_category = []
        for category in range(most):
            predicted = (1 - lapse) * model.predict(self.asking(category), values) + lapse * self.chance
            by_category.append(np.where(category < np.round(1 / self.chance), predicted, 0))
        return np.stack(by_category, axis=-1)

    def learned_by(self, model: Model, values: Values) -> Responder:
        """Start a fresh learner for each problem, with the person's parameters."""

        def spread(learners: _Learners, values: Values) -> Values:
            return {
                name: value[learners.person] if len(value) > 1 else value for name, value in values.items()
            }

        responders = [model.learn(learners.data, spread(learners, values)) for learners in self._learners]

        def respond(late: Values) -> Floats:
            parts = [
                respond(spread(learners, late))
                for learners, respond in zip(self._learners, responders, strict=True)
            ]
            if self._is_one_each:
                return parts[0]
            predicted = np.full(
                (len(self.rows), max(part.shape[1] for part in parts), self.rows.shape[1]), 0.5
            )
            for learners, part in zip(self._learners, parts, strict=True):
                for n, (person, length) in enumerate(
                    zip(learners.person, learners.data.lengths, strict=True)
                ):
                    predicted[person][:, learners.places[n, :length]] = part[n, :, :length]
            return predicted

        return respond

    @cached_property
    def _is_one_each(self) -> bool:
        return [len(learners.person) for learners in self._learners] == [len(self.rows)]

    @cached_property
    def _learners(self) -> list[_Learners]:
        by_shape: dict[tuple[tuple[int, ...], int], list[tuple[int, Integers]]] = {}
        for person, problems in enumerate(self.problem):
            for problem in np.unique(problems[problems >= 0]):
                _, values, categories = self.structures[problem]
                by_shape.setdefault((values, len(categories)), []).append(
                    (person, np.flatnonzero(problems == problem))
                )
        runs = sum(map(len, by_shape.values()))
        found = []
        for (values, count), members in by_shape.items():
            # With one run each, the predictions can be used as they are, padding and all.
            as_they_are = len(by_shape) == 1 and runs == len(self.rows)
            longest = self.rows.shape[1] if as_they_are else max(len(places) for _, places in members)
            owners = np.array([person for person, _ in members])
            places = np.array(
                [np.pad(places, (0, longest - len(places)), constant_values=NONE) for _, places in members]
            )
            flat = np.where(places >= 0, owners[:, None] * self.rows.shape[1] + places, NONE)
            rows, labels, correct = (
                values_at(part.ravel(), flat) for part in (self.rows, self.labels, self.correct)
            )
            items = values_at(self.items.reshape(self.rows.size, -1)[:, : len(values)], flat)
            asked = values_at(self.asked.ravel(), flat, padding=0)
            found.append(
                _Learners(owners, places, Classification(rows, items, labels, correct, asked, values, count))
            )
        return found


def encode_problems(columns: Columns, person: Integers, people: int) -> Problems:
    """Of two categories the correct one is asked, as its probability gives the other's. Of more, the chosen one."""
    names, problem = np.unique(_texts(columns.get("condition", [""] * len(person))), return_inverse=True)
    shown, right = _texts(columns["item"]), _texts(columns["correct_response"])
    responses = _texts(columns["response"]) if "response" in columns else right
    letters = shown.view("U1").reshape(len(shown), -1)
    items = np.full(letters.shape, NONE, np.int8)
    correct, asked, given = np.empty((3, len(person)), np.int8)
    structures = []
    for place, name in enumerate(names.tolist()):
        rows, values = problem == place, []
        for attribute in range(len(shown[rows.argmax()])):
            codes, symbols = _codes(letters[rows, attribute], HIDDEN)
            items[rows, attribute] = codes
            values.append(max(2, len(symbols)))
        codes, categories = _codes(np.stack([right[rows], responses[rows]]), "")
        correct[rows], given[rows] = codes
        asked[rows] = np.maximum(codes[1] if len(categories) > 2 else codes[0], 0)
        # A session that was cut short may have met only one.
        structures.append(Structure(name, tuple(values), (*categories, "", "")[: max(2, len(categories))]))
    rows = grouped(person, np.ones(len(person)), people)
    labels = np.where(columns["phase"] == STUDY, correct, NONE).astype(np.int8)
    return Problems(
        rows=rows,
        items=values_at(items, rows),
        labels=values_at(labels, rows),
        correct=values_at(correct, rows),
        asked=values_at(asked, rows, padding=0),
        given=values_at(given, rows),
        problem=values_at(problem, rows),
        structures=tuple(structures),
    )


def _texts(column: Any) -> Any:
    return np.array([cell if isinstance(cell, str) else "" for cell in column])


def _codes(texts: Any, missing: str) -> tuple[Integers, list[str]]:
    """Number the distinct texts in alphabetical order, with -1 for the missing one."""
    distinct = np.setdiff1d(texts, [missing])
    return np.where(texts == missing, NONE, np.searchsorted(distinct, texts)), distinct.tolist()
