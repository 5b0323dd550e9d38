"""The six types: classification with feedback (Shepard, Hovland & Jenkins, 1961)."""

from random import Random
from typing import Annotated

from pydantic import Field

from ...stimuli.assignment import Assignment
from ...stimuli.structures import SIX_TYPES_ITEMS, SIX_TYPES_LABELS
from ...stimuli.trial import LABELS, SIX_TYPES, STUDY, Trial
from ..sections import BodyParts, Exposure, Seconds, Section, TaskWording, Words, some_of
from .kinds import Choose, Feedback, Say
from .task import Design, Task

_CONDITIONS = tuple(SIX_TYPES_LABELS)
_PASSES_BETWEEN_RESTS = 4


class SixTypesSettings(Section):
    """The six types (Shepard, Hovland & Jenkins, 1961)."""

    conditions: Annotated[tuple[str, ...], some_of(_CONDITIONS)] = Field(
        _CONDITIONS, min_length=1, description="The problems to run, between participants."
    )
    attributes: BodyParts = Field(
        ("head", "texture", "tail"), min_length=3, max_length=3, description="The three that vary."
    )
    passes: int = Field(32, ge=1, le=200, description="The most passes through the eight items.")
    criterion: int = Field(4, ge=1, le=200, description="Perfect passes in a row that end the task.")
    feedback: Exposure = Field(1.0, description="Seconds that the feedback stays on the screen.")
    gap: Seconds = Field(0.25, description="Seconds of blank screen between trials.")


class SixTypesWording(TaskWording):
    """The six types."""

    instructions: Words = (
        "Two kinds of animal\n\n"
        "You will see imaginary animals, one at a time. Each belongs to kind A or to kind B. "
        "Press {left} for kind A and {right} for kind B.\n\n"
        "At first you will have to guess. After each answer you will see the right one, so you can learn. "
        "The task ends early once you keep getting them all right."
    )
    check: Words = "How can you find out which kind an animal belongs to?"
    check_options: tuple[Words, ...] = (
        "From the order of the pictures",
        "From the feedback after each answer",
        "There is no way to find out",
    )
    check_answer: int = 2
    study: Words = "Round {block} of at most {blocks}\n\nPress {left} for kind A and {right} for kind B."
    question: Words = "Which kind is this animal?"
    category: Words = "Kind {label}"
    correct: Words = "Correct. This is kind {label}."
    wrong: Words = "Wrong. This is kind {label}."


class SixTypesTask(Task):
    """People learn, from feedback, which of two kinds each of eight animals is."""

    name = SIX_TYPES
    title = "Six types"
    settings_type = SixTypesSettings
    wording_type = SixTypesWording
    fields = ("item", "correct_response")
    conditions = _CONDITIONS
    pilot_limits = {"passes": 4, "criterion": 2, "feedback": 0.4, "gap": 0.05}

    def trials(self, settings: SixTypesSettings, condition: str, random: Random) -> list[Trial]:
        """Return the longest sequence that a participant can get. A block is one pass."""
        renamed = dict(zip(LABELS, random.sample(LABELS, 2), strict=True))
        problem = list(zip(SIX_TYPES_ITEMS, SIX_TYPES_LABELS[condition], strict=True))
        sequence: list[Trial] = []
        for block in range(1, settings.passes + 1):
            random.shuffle(problem)
            sequence += [
                Trial(n, STUDY, block, item=item, correct_response=renamed[label])
                for n, (item, label) in enumerate(problem, len(sequence) + 1)
            ]
        return sequence

    def assignment(self, settings: SixTypesSettings, random: Random) -> Assignment:
        return Assignment.shuffled(settings.attributes, 2, random)

    def criterion(self, settings: SixTypesSettings) -> int:
        return settings.criterion

    def show(self, trial: Trial, design: Design, settings: SixTypesSettings, say: Say) -> Choose:
        categories = {label: say("category", label=label) for label in LABELS}
        label = trial.correct_response
        feedback = Feedback(say("correct", label=label), say("wrong", label=label), settings.feedback)
        return Choose(say("question"), categories, settings.gap, design.look(trial.item), feedback)

    def announces(self, block: int) -> bool:
        return block % _PASSES_BETWEEN_RESTS == 1
