"""ALCOVE (Kruschke, 1992): exemplars with learned attention and learned links to the categories."""

from collections.abc import Mapping
from dataclasses import dataclass

from numpy.typing import ArrayLike

from ...stimuli.errors import CitywError
from ..arrays import Floats, Values
from ..base import Model, Parameter, Responder, Use
from ..by_task import by_task
from ..classification import Classification
from ..softmax import choice
from ..tracing import Choices, choices, given_values, sequences
from .kernel import run

# The best fit to the six types of Nosofsky et al. (1994).
DEFAULTS = {"c": 5.82, "phi": 1.95, "lw": 0.0754, "la": 0.986}


class Alcove(Model):
    """It needs feedback, so it does only classification."""

    name = "alcove"
    title = "ALCOVE"
    parameters = (
        Parameter("c", DEFAULTS["c"], 0, 30, knee=2),
        Parameter("phi", DEFAULTS["phi"], 0, 30, knee=0.5),
        Parameter("lw", DEFAULTS["lw"], 0, 1, knee=0.01),
        Parameter("la", DEFAULTS["la"], 0, 3, knee=0.01),
    )

    def uses(self) -> Mapping[str, Use]:
        """All four parameters are free."""
        return by_task(classification=Use(DEFAULTS, tuple(DEFAULTS), ("phi",)))

    def learn(self, data: Classification, values: Values) -> Responder:
        """Run the trial loop once. It does not depend on phi."""
        leads, _ = run(data, values)
        return lambda late: choice(leads, late["phi"])


@dataclass(frozen=True)
class Trace(Choices):
    """`probabilities` and `p_correct` on each trial, and the last `attention`, shaped (learners, attributes)."""

    attention: Floats


def trace(
    items: ArrayLike,
    labels: ArrayLike,
    *,
    c: float | None = None,
    phi: float | None = None,
    lw: float | None = None,
    la: float | None = None,
    categories: int | None = None,
) -> Trace:
    """Train one ALCOVE learner on each sequence, on all cores.

    Parameters
    ----------
    items
        Integer codes from 0, shaped (learners, trials, attributes), with -1 where an attribute is hidden.
    labels
        Category codes from 0, shaped (learners, trials), with -1 on a test trial, which teaches nothing.
    c, phi, lw, la
        Specificity, decisiveness, and the learning rates of the weights and of attention.
    categories
        How many there are, if the labels do not show them all.

    Examples
    --------
    >>> trace([[[0, 0], [1, 1], [0, -1]]], [[0, 1, -1]]).probabilities.round(2).tolist()
    [[[0.5, 0.5], [0.5, 0.5], [0.57, 0.43]]]
    """
    if labels is None:
        raise CitywError("ALCOVE learns only from feedback, so it needs labels")
    data = sequences(items, labels, categories)
    values = given_values(Alcove(), DEFAULTS, c=c, phi=phi, lw=lw, la=la)
    leads, attention = run(data, values)
    return Trace(*choices(data, leads[:, 0], values["phi"]), attention)
