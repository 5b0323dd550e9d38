"""City W: ratings after each block of descriptions (Heit, 1995)."""

import numpy as np

from ....experiment.tasks import TASKS
from ....models.arrays import Values
from ....models.base import Parameter, Responder
from ....models.baselines import Baseline, Coin
from ....models.encoding import CityW
from ....stimuli.published import HEIT_OFFSET, HEIT_PARAMETERS, HEIT_RMSE
from ....stimuli.trial import CITY_W
from ..task import Pattern, PublishedFits, TaskAnalysis
from . import checks, sentences, tables
from .charts import charts
from .measures import CityWSummary


class ConstantRating(Coin):
    """Every question gets the same rating, which the person's offset sets."""

    name = "baseline-constant"
    title = "Constant-rating baseline"
    assumes = "each participant gives every question the same rating"


class NoLearning(Baseline):
    """Every rating is the prior."""

    name = "baseline-prior"
    title = "No-learning baseline"
    assumes = "every rating reflects the prior alone"
    parameters = (Parameter("q", 0.72, 0, 1),)

    def learn(self, data: CityW, values: Values) -> Responder:
        """Predict q for a congruent question, and 1 - q for an incongruent one."""
        return lambda late: np.where(data.congruent, late["q"], 1 - late["q"])


ANALYSIS = TaskAnalysis(
    task=TASKS[CITY_W],
    rules=checks.RULES,
    summary=CityWSummary,
    models=("bayesian", "linear-operator", "integration", "network", "sustain"),
    baselines=(ConstantRating(), NoLearning()),
    measures={
        "sensitivity": "the slope of rating (0 to 1) on observed proportion, at category size {}.",
        "bias": "congruent minus incongruent ratings (0 to 1), at category size {}.",
    },
    numbered_measure=r" at size \1",
    factors=tables.FACTORS,
    patterns={
        "conservatism": Pattern(
            "conservatism",
            "Growth",
            "Conservatism: after the first study block, people’s sensitivity grows less than that of their own "
            "Bayesian fits.",
        ),
        "lasting bias": Pattern("lasting bias", "Bias", "Lasting bias: bias in the last block is above 0."),
    },
    tables={
        "materials": {"couplets": tables.couplets},
        "opening": {"sensitivity_bias": tables.sensitivity_bias},
        "published": {"published": tables.beside_published, "published_anova": tables.anova_beside_published},
        "results": {"couplet_priors": tables.couplet_priors, "anova": tables.anova},
        "details": {"model_intervals": tables.model_intervals},
        "people": {"people": tables.people},
    },
    exhibits=sentences.exhibits,
    main_figure="sensitivity_bias",
    charts=charts,
    has_published_design=tables.has_published_design,
    procedure=sentences.procedure,
    departures=sentences.departures,
    findings=sentences.findings,
    group_aim="the cell means in City W (allowing for the ends of the scale and for differences between people)",
    about_parameters="The fit allows for the ends of the scale, and for differences between people.",
    about_rivals="The Bayesian model and the linear operator are hard to separate from rivals that mimic them.",
    published_fits=PublishedFits(
        tables.HEIT,
        HEIT_RMSE,
        {name: values | {"offset": HEIT_OFFSET} for name, values in HEIT_PARAMETERS.items()},
    ),
)
