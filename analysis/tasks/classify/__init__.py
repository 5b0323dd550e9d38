"""Classification with feedback, of any structure of discrete attributes."""

from ....experiment.tasks import TASKS
from ....experiment.tasks.classify import ClassifyTask
from ....stimuli.trial import CLASSIFY
from ..task import TaskAnalysis
from . import checks, sentences, tables
from .baselines import BASELINES
from .charts import charts
from .measures import FITTED_TRIALS, ClassifySummary

ANALYSIS = TaskAnalysis(
    task=TASKS[CLASSIFY],
    rules=checks.RULES,
    summary=ClassifySummary,
    models=("sustain", "sustain-threshold", "alcove", "rational"),
    baselines=BASELINES,
    criterion_run=ClassifyTask().criterion_run,
    measures={
        "trials": "the number of trials with feedback.",
        "errors": "the number of wrong answers on them.",
        "reached_criterion": "1 if the learning criterion was reached, else 0.",
        "test_accuracy": "the proportion of correct answers on test trials that have one.",
    },
    tables={
        "opening": {"problems": tables.problems},
        "results": {"problem_tests": tables.problem_tests, "transfer": tables.transfer},
        "details": {"learning_curves": tables.learning_curves},
    },
    exhibits=sentences.exhibits,
    charts=charts,
    procedure=sentences.procedure,
    findings=sentences.findings,
    group_aim=f"the learning curves (up to {FITTED_TRIALS} trials, over reshuffled trial orders)",
)
