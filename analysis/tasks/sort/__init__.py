"""The sort: ten animals into two piles (Medin, Wattenmaker & Hampson, 1987)."""

from ....experiment.tasks import TASKS
from ....stimuli.trial import SORT
from ..task import Pattern, TaskAnalysis
from . import checks, sentences, tables
from .measures import PATTERN, SETTINGS, RandomSorts, SortSummary

ANALYSIS = TaskAnalysis(
    task=TASKS[SORT],
    rules=checks.RULES,
    summary=SortSummary,
    models=("sustain", "rational"),
    baselines=(RandomSorts(),),
    patterns={
        PATTERN: Pattern(
            "a preference for one-dimensional sorts",
            "Share",
            "One-dimensional sorts: more than half of the sorts into piles of five follow one attribute.",
        )
    },
    measures={
        "uneven": "1 if the piles differ in size, else 0.",
        "one_dimensional": "1 if one attribute decides the piles, else 0.",
        "family_resemblance": "1 if the piles are the two families, else 0.",
        "other": "1 for any other sort, else 0.",
    },
    tables={
        "opening": {"classes": tables.sort_classes},
        "published": {"published": tables.beside_published},
        "results": {"fits": tables.fits},
        "people": {"people": tables.people},
    },
    exhibits=sentences.exhibits,
    procedure=sentences.procedure,
    departures=sentences.departures,
    findings=sentences.findings,
    about_rivals="Either model can make mostly one-dimensional or mostly family-resemblance sorts at some "
    "parameters, so the ranking says which does so more readily.",
    about_evidence=f"The likelihood of the classes of sort, given two piles of five, is averaged over {SETTINGS} "
    "settings of each model’s parameters, spread evenly over their search scales. AIC is −2 times its logarithm.",
)
