"""The sort: ten animals into two piles (Medin, Wattenmaker & Hampson, 1987)."""

from ....experiment.tasks import TASKS
from ....stimuli.trial import SORT
from ..task import TaskAnalysis
from . import checks, sentences, tables
from .measures import SortSummary

ANALYSIS = TaskAnalysis(
    task=TASKS[SORT],
    rules=checks.RULES,
    summary=SortSummary,
    models=("sustain", "rational"),
    measures={
        "uneven": "1 if the piles differ in size, else 0.",
        "one_dimensional": "1 if one attribute decides the piles, else 0.",
        "family_resemblance": "1 if the piles are the two families, else 0.",
        "other": "1 for any other sort, else 0.",
    },
    tables={
        "opening": {"classes": tables.sort_classes},
        "published": {"published": tables.beside_published},
        "people": {"people": tables.people},
    },
    exhibits=sentences.exhibits,
    procedure=sentences.procedure,
    findings=sentences.findings,
)
