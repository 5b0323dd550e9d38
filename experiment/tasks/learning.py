"""Learning categories from feedback, one problem after another. `classify` and `six-types` are both this."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any

from ...stimuli.assignment import ATTRIBUTES, Assignment
from ...stimuli.errors import choose
from ...stimuli.problems import Item, Problem
from ...stimuli.trial import STUDY, TEST, Trial
from ..sections import Section, TaskWording, Words
from .kinds import Card, Choose, Feedback, Picture, Said, Say, Stimulus
from .task import Design, Layout, Response, Task

# A person's problems, in order, are one condition, such as `type-1+type-2`.
THEN = "+"
WITHIN = "true gives each person every listed problem, in counterbalanced order; false gives each one."
_PASSES_BETWEEN_RESTS = 4


def balanced_orders(names: Sequence[str]) -> list[tuple[str, ...]]:
    """Return Williams's (1949) orders: each name is equally often in each place, and after each other name."""
    count = len(names)
    # 0, 1, n - 1, 2, n - 2, ...
    first = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(count)]
    orders = [tuple(names[(n + shift) % count] for n in first) for shift in range(count)]
    if count % 2 and count > 1:
        orders += [order[::-1] for order in orders]
    return orders


class LearningWording(TaskWording):
    """What is said between a person's problems."""

    next_problem: Words = (
        "Problem {problem} of {problems}\n\n"
        "This is a new problem. What you learned before no longer holds, so at first you will have to guess again."
    )


class LearningTask(Task):
    """Its settings have conditions, within, attributes, passes, criterion, feedback and gap."""

    fields = ("item", "correct_response")
    pilot_limits = {"passes": 4, "criterion": 2, "feedback": 0.4, "gap": 0.05}

    @property
    def has_conditions(self) -> bool:
        return True

    @abstractmethod
    def problems(self, settings: Any) -> Mapping[str, Problem]:
        """Return every problem that it knows, by name."""

    def training(self, problem: Problem, random: Random) -> list[Item]:
        """Return the rows of one person's training."""
        return list(problem.training)

    def tests(self, problem: Problem, settings: Any) -> list[list[Item]]:
        """Return the rows of each pass through the test."""
        return []

    def answers(self, problem: Problem, random: Random) -> list[str]:
        """Return the categories from left to right."""
        return random.sample(problem.categories, len(problem.categories))

    def conditions_run(self, study: Section) -> tuple[str, ...]:
        settings = self.settings_in(study)
        known = self.problems(settings)
        names = [choose("problem", name, known) for name in settings.conditions or known]
        return tuple(map(THEN.join, balanced_orders(names)) if settings.within else names)

    def conditions_known(self, study: Section) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.problems(self.settings_in(study)), *self.conditions_run(study)]))

    def find_condition(self, name: str) -> str:
        names = [part.strip() for part in name.split(THEN)]
        return THEN.join(map(super().find_condition, names) if self.conditions else names)

    def criterion_run(self, study: Section, name: str) -> int | None:
        """Return the correct answers in a row that end a problem's training: 0 if none do, None if it is unknown."""
        settings = self.settings_in(study)
        problem = self.problems(settings).get(name)
        return int(settings.criterion) * len(problem.training) if problem else None

    def design(self, study: Section, seed: int, condition: str | None = None) -> Design:
        condition = choose(f"{self.name} condition", condition or "", self.conditions_known(study))
        settings, random = self.settings_in(study), self.random(seed)
        trials: list[Trial] = []
        layouts = {}
        for name in condition.split(THEN):
            before = len(trials)
            trials += [
                trial._replace(trial=before + trial.trial) for trial in self.trials(settings, name, random)
            ]
            layouts[name] = self._layout(self.problems(settings)[name], settings, random)
        return Design(
            self.name, condition, seed, trials, criterion=settings.criterion or None, layouts=layouts
        )

    def trials(self, settings: Any, condition: str, random: Random) -> list[Trial]:
        """Return the longest sequence of one problem. A block is one pass."""
        problem = self.problems(settings)[condition]
        passes = {
            STUDY: [self.training(problem, random)] * settings.passes,
            TEST: self.tests(problem, settings),
        }
        sequence: list[Trial] = []
        for phase, blocks in passes.items():
            for block, rows in enumerate(blocks, 1):
                random.shuffle(rows)
                sequence += [
                    Trial(
                        n,
                        phase,
                        block,
                        item=row.item,
                        correct_response=row.category or None,
                        condition=condition,
                    )
                    for n, row in enumerate(rows, len(sequence) + 1)
                ]
        return sequence

    def _layout(self, problem: Problem, settings: Any, random: Random) -> Layout:
        assignment = None
        if problem.is_drawn:
            levels = max(2, *map(len, problem.values))
            assignment = Assignment.shuffled(settings.attributes[: len(problem.values)], levels, random)
        return Layout(tuple(self.answers(problem, random)), assignment)

    def possible_responses(self, trial: Trial, design: Design) -> Sequence[Response]:
        return design.layouts[str(trial.condition)].answers

    def show(self, trial: Trial, design: Design, settings: Any, say: Say) -> Choose:
        name, code = str(trial.condition), str(trial.item)
        problem, (answers, assignment) = self.problems(settings)[name], design.layouts[name]
        stimulus = assignment.look(problem.letters(code)) if assignment else self._own(problem.by_code[code])
        taught = trial.correct_response if trial.phase == STUDY else None
        return _question(stimulus, answers, taught, settings, say)

    def other_screens(self, settings: Any, say: Say) -> Iterator[Choose]:
        any_animal = (0,) * len(ATTRIBUTES)
        known = self.problems(settings)
        for name in settings.conditions or known:
            problem = known[choose("problem", name, known)]
            for row in problem.rows:
                stimulus = any_animal if problem.is_drawn else self._own(row)
                yield _question(stimulus, problem.categories, row.category, settings, say)

    def _own(self, row: Item) -> Stimulus:
        source = f"{self.section}.items, item {row.item} of {row.problem}"
        if row.picture:
            return Picture(row.picture, source)
        return Card([Said(line.strip(), source) for line in row.words.split("|")], wrapped=True)

    def announces(self, block: int) -> bool:
        return block % _PASSES_BETWEEN_RESTS == 1


def _question(
    stimulus: Stimulus, answers: Sequence[str], taught: str | None, settings: Any, say: Say
) -> Choose:
    buttons = {label: say("category", label=label) for label in answers}
    feedback = None
    if taught:
        feedback = Feedback(say("correct", label=taught), say("wrong", label=taught), settings.feedback)
    return Choose(say("question"), buttons, settings.gap, stimulus, feedback)
