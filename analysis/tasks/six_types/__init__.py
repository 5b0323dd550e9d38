"""The six types: classification with feedback (Shepard, Hovland & Jenkins, 1961)."""

from functools import partial

from ....experiment.tasks import TASKS
from ....experiment.tasks.six_types import SixTypesTask
from ....stimuli.trial import SIX_TYPES
from ..classify import tables as classify_tables
from ..classify.baselines import BASELINES
from ..classify.charts import charts
from ..task import Pattern, TaskAnalysis
from . import checks, sentences, tables
from .measures import BLOCK, FITTED_BLOCKS, ORDER, SixTypesSummary, spell

ANALYSIS = TaskAnalysis(
    task=TASKS[SIX_TYPES],
    rules=checks.RULES,
    summary=SixTypesSummary,
    models=("sustain", "sustain-threshold", "alcove", "rational"),
    baselines=BASELINES,
    criterion_run=SixTypesTask().criterion_run,
    measures={
        "trials": "the number of trials taken.",
        "errors": "the number of wrong answers.",
        "reached_criterion": "1 if the learning criterion was reached, else 0.",
    },
    patterns={
        ORDER: Pattern(
            "an order of difficulty among the types",
            "Pairs",
            "Order of difficulty: some pairs of types differ in errors, after Holm’s correction. A model’s fitted "
            "curves must put all of those pairs in the people’s order.",
        )
    },
    tables={
        "opening": {"mean_error": tables.mean_error},
        "published": {"published": tables.beside_published},
        "results": {
            "problems": partial(classify_tables.problems, spell=spell),
            "problem_tests": partial(classify_tables.problem_tests, spell=spell),
            "learning_curves": partial(classify_tables.learning_curves, spell=spell),
        },
    },
    exhibits=sentences.exhibits,
    charts=partial(charts, block_size=BLOCK, spell=spell),
    has_published_design=tables.has_published_design,
    procedure=sentences.procedure,
    findings=sentences.findings,
    spell=spell,
    group_aim=f"the six types’ learning curves (up to {FITTED_BLOCKS} blocks, over simulated trial orders)",
    telling_condition="type-2",
)
