"""The six types: classification with feedback (Shepard, Hovland & Jenkins, 1961)."""

from random import Random
from typing import Annotated

from pydantic import Field

from ...stimuli.problems import SIX_TYPES_PROBLEMS, Item, Problem
from ...stimuli.trial import LABELS, SIX_TYPES
from ..sections import BodyParts, Exposure, Seconds, Section, Words, some_of
from .learning import WITHIN, LearningTask, LearningWording

_CONDITIONS = tuple(SIX_TYPES_PROBLEMS)


class SixTypesSettings(Section):
    """The six types (Shepard, Hovland & Jenkins, 1961)."""

    conditions: Annotated[tuple[str, ...], some_of(_CONDITIONS)] = Field(
        _CONDITIONS, min_length=1, description="The problems to run."
    )
    within: bool = Field(False, description=WITHIN)
    attributes: BodyParts = Field(
        ("head", "texture", "tail"), min_length=3, max_length=3, description="The three that vary."
    )
    passes: int = Field(32, ge=1, le=200, description="The most passes through the eight items.")
    criterion: int = Field(4, ge=1, le=200, description="Perfect passes in a row that end a problem.")
    feedback: Exposure = Field(1.0, description="Seconds that the feedback stays on the screen.")
    gap: Seconds = Field(0.25, description="Seconds of blank screen between trials.")


class SixTypesWording(LearningWording):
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


class SixTypesTask(LearningTask):
    """People learn, from feedback, which of two kinds each of eight animals is."""

    name = SIX_TYPES
    title = "Six types"
    settings_type = SixTypesSettings
    wording_type = SixTypesWording
    conditions = _CONDITIONS

    def problems(self, settings: SixTypesSettings) -> dict[str, Problem]:
        return SIX_TYPES_PROBLEMS

    def training(self, problem: Problem, random: Random) -> list[Item]:
        """Draw which category is called A, as A is always on the left."""
        renamed = dict(zip(LABELS, random.sample(LABELS, 2), strict=True))
        return [row._replace(category=renamed[row.category]) for row in problem.training]

    def answers(self, problem: Problem, random: Random) -> list[str]:
        return list(LABELS)
