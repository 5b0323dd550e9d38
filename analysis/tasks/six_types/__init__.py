"""The six types: classification with feedback (Shepard, Hovland & Jenkins, 1961)."""

import numpy as np

from ....experiment.tasks import TASKS
from ....models.arrays import Values
from ....models.base import Parameter, Responder
from ....models.baselines import Baseline, Coin
from ....models.encoding import Encoded
from ....stimuli.structures import SIX_TYPES_ITEMS
from ....stimuli.trial import SIX_TYPES
from ..task import TaskAnalysis
from . import checks, sentences, tables
from .measures import FITTED_BLOCKS, SixTypesSummary, spell


class PracticeCurve(Baseline):
    """Accuracy rises from chance with practice, whatever the item."""

    name = "baseline-curve"
    title = "Practice-curve baseline"
    parameters = (Parameter("time", 30, 0.5, 3000, knee=1), Parameter("shape", 1, 0.1, 10, knee=0.1))

    def learn(self, data: Encoded, values: Values) -> Responder:
        """Predict 1 - exp(-(trials so far / time)^shape) / 2."""
        log_trials = np.log(np.arange(data.rows.shape[1]) + 1e-30)
        return lambda late: 1 - 0.5 * np.exp(-np.exp(late["shape"] * (log_trials - np.log(late["time"]))))


ANALYSIS = TaskAnalysis(
    task=TASKS[SIX_TYPES],
    rules=checks.RULES,
    summary=SixTypesSummary,
    models=("sustain", "sustain-threshold"),
    baselines=(Coin(), PracticeCurve()),
    criterion_run=lambda settings: settings.six_types.criterion * len(SIX_TYPES_ITEMS),
    measures={
        "trials": "the number of trials taken.",
        "errors": "the number of wrong answers.",
        "reached_criterion": "1 if the learning criterion was reached, else 0.",
    },
    tables={
        "opening": {"mean_error": tables.mean_error},
        "published": {"published": tables.beside_published},
        "results": {"learning_curves": tables.learning_curves},
    },
    exhibits=sentences.exhibits,
    procedure=sentences.procedure,
    findings=sentences.findings,
    spell=spell,
    group_aim=f"the six types’ learning curves (up to {FITTED_BLOCKS} blocks, over simulated trial orders)",
    telling_condition="type-2",
)
