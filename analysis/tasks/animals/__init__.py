"""The animals: forced choices after incidental study (Billman & Knutson, 1996)."""

from ....experiment.tasks import TASKS
from ....models.arrays import Values
from ....models.base import Parameter, Responder
from ....models.baselines import Baseline, Coin
from ....models.encoded import Encoded
from ....stimuli.trial import ANIMALS
from ..task import Contrast, Pattern, TaskAnalysis
from . import checks, sentences, tables
from .charts import charts
from .measures import AnimalsSummary
from .names import EXPERIMENTS, advantage_pattern, experiment_title, spell


class ConditionMeans(Baseline):
    """A person is equally accurate on every pair, and conditions differ in their mean."""

    name = "baseline-means"
    title = "Condition-means baseline"
    assumes = "each participant has one accuracy for all pairs, and each condition has its own population"
    parameters = (Parameter("accuracy", 0.7, 0, 1),)
    by_condition = True

    def learn(self, data: Encoded, values: Values) -> Responder:
        """Predict the person's accuracy."""
        return lambda late: late["accuracy"].repeat(data.rows.shape[1], axis=2)


ANALYSIS = TaskAnalysis(
    task=TASKS[ANIMALS],
    rules=checks.RULES,
    summary=AnimalsSummary,
    models=("bayesian", "linear-operator", "integration", "network", "sustain", "rational"),
    baselines=(Coin(), ConditionMeans()),
    # Here a lapse rate does what a lower d does. Fitting both rewards a model for noise in its predictions.
    held={"lapse": 0.02},
    measures={
        "accuracy": "the proportion of correct forced choices.",
        "sensitivity": "d' for a forced choice, with the log-linear correction.",
        "bias": "the side bias c, above 0 for a preference for the right.",
    },
    patterns={
        advantage_pattern(name): Pattern(
            f"a Structured advantage in {experiment_title(name)}",
            "Difference",
            "Structured advantage: Structured minus Isolating accuracy is above 0.",
        )
        for name in EXPERIMENTS
    },
    tables={
        "opening": {"by_condition": tables.by_condition},
        "details": {"forced_choice": tables.forced_choice},
        "published": {"published": tables.beside_published},
        "results": {
            "tests": tables.choice_tests,
            "correlation_accuracy": tables.correlation_accuracy,
            "correlation_variance": tables.correlation_variance,
        },
        "people": {"people": tables.people},
    },
    exhibits=sentences.exhibits,
    charts=charts,
    has_published_design=tables.has_published_design,
    procedure=sentences.procedure,
    departures=sentences.departures,
    findings=sentences.findings,
    spell=spell,
    group_aim="each condition’s accuracy in the Animals task",
    about_parameters="This task barely separates the learning parameters of Heit’s models from d, so they are held.",
    about_rivals="Heit’s four models predict nearly the same in this task, and cannot be told apart. "
    "SUSTAIN and the rational model both predict a Structured advantage, so that alone favours neither.",
    telling_condition="exp3-isolating",
    distinct_models=("sustain", "rational"),
    contrasts=[Contrast(name, advantage_pattern(name), *pair) for name, pair in EXPERIMENTS.items()],
)
