"""What the analysis asks of a task. Each task's package fills in one `TaskAnalysis`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...experiment.settings import Settings
from ...experiment.tasks import Task
from ...models import Model
from ...models.baselines import Baseline
from ..data.rules import DataRules
from ..display.exhibit import Exhibit
from ..display.prose import Paragraph
from ..display.table import Table
from ..display.text import clean
from .charts import Chart, by_block
from .sample import Sample
from .summary import OutcomeSummary, Summary
from .view import TaskView

# By name. A function returns None where there is nothing to show.
TableMakers = Mapping[str, Callable[[TaskView], Table | None]]


class Pattern(NamedTuple):
    """How a row of `patterns` is put into words."""

    phrase: str  # "The participants showed ..."
    header: str  # of its measure
    meaning: str


class PublishedFits(NamedTuple):
    """A paper's own group fits, by model."""

    source: str
    rmse: Mapping[str, float]
    parameters: Mapping[str, Mapping[str, float]]


class Contrast(NamedTuple):
    """A predicted difference in accuracy between two conditions."""

    name: str
    title: str
    higher: str
    lower: str


@dataclass(frozen=True)
class TaskAnalysis:
    """Everything that is particular to one task."""

    task: Task
    rules: DataRules
    summary: type[Summary]
    # The models that are compared by default.
    models: tuple[str, ...]
    # The first also describes people who ignore the task. With none, models are not ranked.
    baselines: tuple[Baseline, ...] = ()
    # Response parameters that every model holds.
    held: Mapping[str, float] = field(default_factory=dict)
    # In a task that ends at a criterion, the correct answers in a row that the settings ask for in a problem.
    criterion_run: Callable[[Settings, str], int | None] | None = None
    # The meaning of each of a person's measures, for the codebook. A number that ends its name fills the braces.
    measures: Mapping[str, str] = field(default_factory=dict)
    # How such a number, \1, is put into words.
    numbered_measure: str = r" \1"
    # What the factors of `Summary.within_cells` are called in print.
    factors: Mapping[str, str] = field(default_factory=dict)
    patterns: Mapping[str, Pattern] = field(default_factory=dict)

    # For the report. The parts are: materials, opening, published, results, details and people.
    tables: Mapping[str, TableMakers] = field(default_factory=dict)
    exhibits: Callable[[TaskView], Iterable[Exhibit]] = lambda _: ()
    # The exhibit that opens the report, if it is not the first.
    main_figure: str = ""
    # One participant's responses against the models' fits.
    charts: Callable[[Sample], Iterable[Chart]] = by_block
    # Published values are shown only beside the design that gave them.
    has_published_design: Callable[[TaskView], bool] = lambda _: True
    procedure: Callable[[TaskView], Iterable[str]] = lambda _: ()
    # Sentences on where the models, as they are used in this task, go beyond their papers.
    departures: Callable[[TaskView], Iterable[str]] = lambda _: ()
    findings: Callable[[TaskView], Iterable[Paragraph]] = lambda _: ()
    # Spells out the names of conditions in a text.
    spell: Callable[[str], str] = clean
    group_aim: str = "the group’s means"
    about_parameters: str = ""
    about_rivals: str = ""
    about_evidence: str = (
        "Each model has one population of people, over which each person’s parameters are integrated out."
    )
    published_fits: PublishedFits | None = None
    # Where SUSTAIN's attention has the most to show.
    telling_condition: str | None = None

    # For `power`: the models that a verdict could single out, if not all can be; and the contrasts to detect.
    distinct_models: tuple[str, ...] = ()
    contrasts: Sequence[Contrast] = ()

    @property
    def is_fitted(self) -> bool:
        """Whether models predict the task trial by trial."""
        return bool(self.baselines) and not issubclass(self.summary, OutcomeSummary)

    def with_baselines(self, models: Mapping[str, Model]) -> dict[str, Model]:
        """Return the baselines, then the models."""
        return {baseline.name: baseline for baseline in self.baselines} | dict(models)
