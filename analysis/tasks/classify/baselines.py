"""What a model of classification has to beat."""

import numpy as np

from ....models.arrays import Floats, Values
from ....models.base import Parameter, Responder
from ....models.baselines import Baseline, Coin
from ....models.classification import Classification


class PracticeCurve(Baseline):
    """Accuracy rises from chance with practice, whatever the item."""

    name = "baseline-curve"
    title = "Practice-curve baseline"
    assumes = "errors fall from chance with practice, whatever the item"
    parameters = (Parameter("time", 30, 0.5, 3000, knee=1), Parameter("shape", 1, 0.1, 10, knee=0.1))

    def learn(self, data: Classification, values: Values) -> Responder:
        """The share of answers that are still guesses is exp(-(trials with feedback so far / time)^shape)."""
        taught, chance = data.labels >= 0, 1 / data.categories
        log_trials = np.log(taught.cumsum(axis=1) - taught + 1e-30)[:, None]
        known = np.where(data.correct >= 0, data.asked == data.correct, chance)[:, None]

        def respond(late: Values) -> Floats:
            guesses = np.exp(-np.exp(late["shape"] * (log_trials - np.log(late["time"]))))
            return np.asarray(known + (chance - known) * guesses)

        return respond


BASELINES = (Coin(), PracticeCurve())
