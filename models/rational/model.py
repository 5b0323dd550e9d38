"""Anderson's (1991) rational model in each task. Its rules for the animals and the sort are this project's."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...stimuli.errors import CitywError
from ...stimuli.structures import SORT_ITEMS
from ...stimuli.trial import LETTERS
from ..arrays import Integers, Values
from ..base import Model, Parameter, Responder, Use
from ..by_task import by_task
from ..classification import Classification
from ..encoding import Animals, sort_passes
from ..softmax import choice
from ..tracing import Choices, choices, given_values, sequences
from .kernel import run

# The best fit to the six types of Nosofsky et al. (1994). The curves jump with small changes, so round no further.
SUPERVISED = {"coupling": 0.31, "feature_prior": 0.492, "label_prior": 0.0038, "gamma": 0.92}
# Fitted to the four accuracies of Billman & Knutson (1996).
UNSUPERVISED = {"coupling": 0.3, "feature_prior": 0.3, "d": 0.41}
SORTING = {"coupling": 0.5, "feature_prior": 1.0}
# A probability multiplies those of all the attributes, and floats end near 2 to the power of -1022.
_MOST_BITS = 900


class Rational(Model):
    """Each item joins the cluster that most probably produced it, which may be a new one."""

    name = "rational"
    title = "Rational"
    parameters = (
        Parameter("coupling", SUPERVISED["coupling"], 0.001, 0.999),
        Parameter("feature_prior", SUPERVISED["feature_prior"], 0.001, 10, knee=0.05),
        Parameter("label_prior", SUPERVISED["label_prior"], 0.001, 10, knee=0.02),
        Parameter("gamma", SUPERVISED["gamma"], 0, 30, knee=0.5),
        Parameter("d", UNSUPERVISED["d"], 0, 20, knee=0.2),
    )

    def uses(self) -> Mapping[str, Use]:
        """Without feedback there is no label."""
        return by_task(
            animals=Use(UNSUPERVISED, tuple(UNSUPERVISED), ("d",), personal=("d",)),
            sorting=Use(SORTING),
            classification=Use(SUPERVISED, tuple(SUPERVISED), ("gamma",)),
        )

    def learn(self, data: Animals | Classification, values: Values) -> Responder:
        """Run the trial loop once. It does not depend on gamma or d."""
        trials = _unlabelled(*data.study_then_pairs()) if isinstance(data, Animals) else data
        leads = run(trials, values).leads
        leads = leads.reshape(len(data.rows), -1, *leads.shape[1:])
        if isinstance(data, Classification):
            return lambda late: choice(leads, late["gamma"])
        tests = leads[..., data.study.shape[1] :]
        familiarity = tests[..., 0::2] - tests[..., 1::2]
        return lambda late: choice(familiarity, late["d"])

    def sort(self, values: Values, random: np.random.Generator) -> Integers:
        """An item's pile is the cluster that it joins in the last pass. As for people, there are two at most."""
        items, order = sort_passes(max(map(np.size, values.values())), random)
        by_person = {name: np.reshape(value, (-1, 1)) for name, value in values.items()}
        data = _unlabelled(items, np.zeros(items.shape[:2], np.int8), levels=2)
        joined = run(data, by_person, winners=True, most_clusters=2).winner[:, -len(SORT_ITEMS) :]
        return np.take_along_axis(joined, order[:, -1].argsort(axis=1), axis=1)


def _unlabelled(items: Integers, labels: Integers, levels: int = len(LETTERS)) -> Classification:
    """One category, whose label is 0 on a study trial and -1 on a test."""
    zeros = np.zeros_like(labels)
    return Classification(zeros, items, labels, labels, zeros, (levels,) * items.shape[2], 1)


@dataclass(frozen=True)
class Trace(Choices):
    """`probabilities` and `p_correct` on each trial, and the `winner`: the cluster that the item joined, or -1."""

    winner: Integers

    @property
    def clusters(self) -> Integers:
        """How many clusters each learner made."""
        return np.asarray(self.winner.max(axis=1) + 1)


def trace(
    items: ArrayLike,
    labels: ArrayLike | None = None,
    *,
    coupling: float | None = None,
    feature_prior: float | None = None,
    label_prior: float | None = None,
    gamma: float | None = None,
    categories: int | None = None,
    levels: ArrayLike | None = None,
) -> Trace:
    """Train one rational learner on each sequence, on all cores.

    Parameters
    ----------
    items
        Integer codes from 0, shaped (learners, trials, attributes), with -1 where an attribute is hidden.
    labels
        Category codes from 0, shaped (learners, trials), with -1 on a test trial, which teaches nothing.
        None is unsupervised learning.
    coupling, feature_prior, label_prior, gamma
        By default the best fit to the six types.
    categories, levels
        How many categories there are, and how many values each attribute has, if the codes do not show them all.

    Examples
    --------
    >>> trace([[[0, 0], [1, 1], [0, 0]]], [[0, 1, 0]]).winner.tolist()
    [[0, 1, 0]]
    """
    data = sequences(items, labels, categories, levels)
    if np.log2(data.values).sum() > _MOST_BITS:
        raise CitywError(
            f"items has too many attributes for the rational model: the limit is {_MOST_BITS} with two values, "
            "and fewer with more"
        )
    given = {"coupling": coupling, "feature_prior": feature_prior, "label_prior": label_prior, "gamma": gamma}
    values = given_values(Rational(), SUPERVISED, **given)
    record = run(data, values, winners=True)
    return Trace(*choices(data, record.leads[:, : data.categories - 1], values["gamma"]), record.winner)
