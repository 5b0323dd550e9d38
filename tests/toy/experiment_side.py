"""A toy task: which of two kinds is each of four animals? The test copies this to experiment/tasks/toy.py."""

from ...stimuli.assignment import Assignment
from ...stimuli.trial import LABELS, STUDY, Trial
from ..sections import Section, TaskWording, Words
from .kinds import Choose, Feedback
from .task import Task

KINDS = {"aaa": "A", "aab": "A", "bba": "B", "bbb": "B"}


class ToySettings(Section):
    passes: int = 3


class ToyWording(TaskWording):
    question: Words = "Which kind?"
    kind: Words = "Kind {label}"


class ToyTask(Task):
    name, title, modelled_as = "toy", "Toy", "six-types"
    settings_type, wording_type = ToySettings, ToyWording
    fields = ("item", "correct_response")

    def trials(self, settings, condition, random):
        shown = [(block, item) for block in range(settings.passes) for item in random.sample(list(KINDS), 4)]
        return [
            Trial(n, STUDY, block + 1, item=item, correct_response=KINDS[item])
            for n, (block, item) in enumerate(shown, 1)
        ]

    def assignment(self, settings, random):
        return Assignment.shuffled(("head", "tail", "legs"), 2, random)

    def show(self, trial, design, settings, say):
        right = say("kind", label=trial.correct_response)
        answers = {label: say("kind", label=label) for label in LABELS}
        return Choose(say("question"), answers, 0, design.look(trial.item), Feedback(right, right, 0.1))
