"""What a task must say about itself, and the design that it makes from a seed."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from ...stimuli.assignment import Assignment, Look
from ...stimuli.errors import CitywError, choose
from ...stimuli.trial import LABELS, STUDY, Trial
from ..sections import Section, TaskWording
from .kinds import Choose, Rate, Say, Shown

Response = int | str | None
# The possible responses of a trial that is only watched.
NO_RESPONSE = (None,)


class Layout(NamedTuple):
    """How one person sees one problem: its categories from left to right, and its animals, if it has any."""

    answers: tuple[str, ...]
    assignment: Assignment | None


@dataclass(frozen=True)
class Design:
    """Everything that one participant will be shown in one task."""

    task: str
    condition: str | None
    seed: int
    # The longest sequence. Trials are numbered by their places here, and the log renumbers after a skip.
    trials: list[Trial]
    assignment: Assignment | None = None
    # This many perfect blocks in a row end a problem's training early.
    criterion: int | None = None
    # By problem, in the order of the problems.
    layouts: Mapping[str, Layout] = field(default_factory=dict)

    def assignment_on(self, trial: Trial) -> Assignment | None:
        """Return how a trial's item is drawn, if it is an animal."""
        return self.layouts[trial.condition].assignment if trial.condition else self.assignment

    def look(self, item: str | None) -> Look:
        """Return the animal that this participant sees for an item."""
        assert self.assignment and item
        return self.assignment.look(item)

    def after(self, trial: Trial, responses: Sequence[object]) -> Trial | None:
        """Return the next trial, if there is one. `responses` are those so far, this trial's last."""
        if trial.trial == len(self.trials):
            return None
        following = self.trials[trial.trial]
        if following.block > trial.block and self._meets_criterion(trial, responses):
            later = self.trials[trial.trial :]
            return next(
                (other for other in later if (other.condition, other.phase) != (trial.condition, STUDY)), None
            )
        return following

    def _meets_criterion(self, trial: Trial, responses: Sequence[object]) -> bool:
        if self.criterion is None or trial.phase != STUDY or trial.block < self.criterion:
            return False
        for earlier, response in zip(self.trials[trial.trial - 1 :: -1], reversed(responses), strict=False):
            if earlier.condition != trial.condition or earlier.block <= trial.block - self.criterion:
                break
            if response != earlier.correct_response:
                return False
        return True

    def taken(self, planned: Sequence[object]) -> list[Trial]:
        """Return the trials that someone gets who has a response planned for each of the longest sequence."""
        trials: list[Trial] = []
        responses: list[object] = []
        trial: Trial | None = self.trials[0]
        while trial:
            trials.append(trial)
            responses.append(planned[trial.trial - 1])
            trial = self.after(trial, responses)
        return trials


class Task(ABC):
    """A task. In its methods, `study` is all of a study's settings, and `settings` is the task's own table."""

    name: str
    title: str
    settings_type: type[Section]
    # Its `study` and `test` texts, where it has them, are the page before a block of that phase.
    wording_type: type[TaskWording]
    # The Trial fields, and so the data columns, that it fills beyond trial, phase and block.
    fields: tuple[str, ...]
    # Those that it knows under any settings. A setting named `conditions` lists those to run.
    conditions: tuple[str, ...] = ()
    # The most that each of these settings can be in a pilot.
    pilot_limits: Mapping[str, float] = {}
    # Whether all its trials are one sort: a single answer, saved as a row for each item.
    is_sort = False
    # Whether people must meet its creatures with no idea that there is something to learn.
    is_incidental = False
    # Whether the practice waits for the page before the first test block, as that page explains it.
    practice_follows_page = False

    @property
    def section(self) -> str:
        """The name of its table, in the settings and in the wording."""
        return self.name.replace("-", "_")

    @property
    def modelled_as(self) -> str:
        """The name that the models know it by. A new task may give another's, and so use its models."""
        return self.name

    @property
    def has_conditions(self) -> bool:
        """Whether people are allocated to conditions."""
        return bool(self.conditions)

    def settings_in(self, study: Section) -> Any:
        """Return its own table of a study's settings."""
        return getattr(study, self.section)

    def conditions_run(self, study: Section) -> tuple[str, ...]:
        """Return the conditions that a study runs."""
        return tuple(self.settings_in(study).conditions) if self.conditions else ()

    def find_condition(self, name: str) -> str:
        """Return the condition that a user named, in its one spelling."""
        return choose(f"{self.name} condition", name, self.conditions)

    def conditions_known(self, study: Section) -> tuple[str, ...]:
        """Return the conditions that can be asked for by name."""
        return tuple(dict.fromkeys([*self.conditions, *self.conditions_run(study)]))

    def random(self, seed: int) -> Random:
        """Return the random numbers of a seed's design."""
        return Random(f"{self.name} {seed}")

    def for_pilot(self, settings: Section) -> Section:
        """Return a short, fast version of its settings."""
        limited = {name: min(getattr(settings, name), most) for name, most in self.pilot_limits.items()}
        return settings.model_copy(update=limited)

    def new_spelling(self, shown: dict[str, Any], before: Any, after: Any, label: str) -> dict[str, str]:
        """Return the fields of a trial to respell, so that it pools with those of later settings.

        `label` names the earlier settings, to mark materials that must not pass for the later ones.
        """
        return {}

    def design(self, study: Section, seed: int, condition: str | None = None) -> Design:
        """Return the design for a seed. The same arguments always give the same design."""
        if self.conditions:
            condition = self.find_condition(condition or "")
        elif condition:
            raise CitywError(f"{self.name} has no conditions, but {condition!r} was given")
        settings, random = self.settings_in(study), self.random(seed)
        trials = self.trials(settings, condition or "", random)
        assignment = self.assignment(settings, random)
        return Design(self.name, condition or None, seed, trials, assignment)

    @abstractmethod
    def trials(self, settings: Any, condition: str, random: Random) -> list[Trial]:
        """Return the longest sequence that a participant can get."""

    def assignment(self, settings: Any, random: Random) -> Assignment | None:
        """Return how items are drawn as animals, if they are."""
        return None

    def possible_responses(self, trial: Trial, design: Design) -> Sequence[Response]:
        """Return the responses that a trial allows."""
        return LABELS

    @abstractmethod
    def show(self, trial: Trial, design: Design, settings: Any, say: Say) -> Shown:
        """Describe a trial for the screen."""

    def practice(self, say: Say) -> Rate | Choose | None:
        """Return a question that is not recorded, to come before the first test trial."""
        return None

    def other_screens(self, settings: Any, say: Say) -> Iterable[Shown]:
        """Return screens with words that only some participants get, so that those are proofread too."""
        return ()

    def announces(self, block: int) -> bool:
        """Say whether a block starts with a page."""
        return True

    def progress(self, trial: Trial, design: Design) -> float:
        """Return the share of the task to show as done before a trial."""
        return (trial.trial - 1) / len(design.trials)

    def simulated_responses(self, design: Design, scores: Sequence[float]) -> list[Response]:
        """Return a response for every trial, from a model's score for each trial that is answered."""
        remaining = iter(scores)
        return [
            None
            if self.possible_responses(trial, design) == NO_RESPONSE
            else self.response_for(trial, design, next(remaining))
            for trial in design.trials
        ]

    def response_for(self, trial: Trial, design: Design, score: float) -> Response:
        """Return the correct response for a score of 1, and the other one for 0."""
        if score:
            return trial.correct_response
        return next(
            response
            for response in self.possible_responses(trial, design)
            if response != trial.correct_response
        )
