"""SUSTAIN on any sequences of items, trial by trial."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from ...stimuli.errors import CitywError, choose
from ..arrays import Floats, Integers
from ..tracing import Choices, choices, given_values, sequences
from .model import RULES, UNIFIED, UNSUPERVISED, Sustain, classify


@dataclass(frozen=True)
class Trace(Choices):
    """`probabilities` and `p_correct` on each trial, and what each learner did.

    Attributes
    ----------
    winner, winner_output
        Shaped (learners, trials): the cluster that learned, from 0, and its output, after any recruitment.
    attention
        Shaped (learners, attributes), after the last trial.
    clusters
        Shaped (learners,): how many were recruited.
    """

    winner: Integers
    winner_output: Floats
    attention: Floats
    clusters: Integers


def trace(
    items: ArrayLike,
    labels: ArrayLike | None = None,
    *,
    r: float | None = None,
    beta: float | None = None,
    d: float | None = None,
    eta: float | None = None,
    tau: float | None = None,
    recruitment: str | None = None,
    max_clusters: int | None = None,
    categories: int | None = None,
) -> Trace:
    """Train one SUSTAIN learner on each sequence, on all cores.

    Parameters
    ----------
    items
        Integer codes from 0, shaped (learners, trials, attributes), with -1 where an attribute is hidden.
    labels
        Category codes from 0, shaped (learners, trials), with -1 on a test trial, which teaches nothing.
        None is unsupervised learning.
    r, beta, d, eta, tau
        By default the published six-types set where there are labels, and the unsupervised set where not.
    recruitment
        "error" (the default with labels) or "threshold".
    max_clusters
        No cluster is recruited beyond this many.
    categories
        How many there are, if the labels do not show them all.

    Examples
    --------
    >>> trace([[[0, 0], [1, 1], [0, 0]]], [[0, 1, 0]]).winner.tolist()
    [[0, 1, 0]]
    """
    data = sequences(items, labels, categories)
    rule = choose("recruitment rule", recruitment or RULES[labels is None], RULES)
    if labels is None and rule == "error":
        raise CitywError('recruitment="error" needs labels: without feedback, use "threshold"')
    if max_clusters is not None and max_clusters < 1:
        raise CitywError(f"max_clusters must be at least 1, not {max_clusters}")
    defaults = UNSUPERVISED if labels is None else UNIFIED
    values = given_values(Sustain(), defaults, r=r, beta=beta, d=d, eta=eta, tau=tau)
    record = classify(data, values, rule == "error", max_clusters=max_clusters, winners=True)
    answers = choices(data, record.leads, values["d"])
    return Trace(*answers, record.winner.T, record.output.T, record.attention, record.clusters)
