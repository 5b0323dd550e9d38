"""Classification with feedback, then a transfer test."""

from random import Random

from pydantic import Field

from ...stimuli.assignment import Assignment
from ...stimuli.structures import FIVE_FOUR, FIVE_FOUR_TRANSFER
from ...stimuli.trial import CLASSIFY, LABELS, STUDY, TEST, Trial
from ..sections import Exposure, Seconds, Section
from .kinds import Choose, Feedback, Say
from .six_types import SixTypesWording
from .task import Design, Task


class ClassifySettings(Section):
    """Classification of Medin & Schaffer's (1978) 5-4 structure."""

    passes: int = Field(16, ge=1, le=200, description="The most passes through the training items.")
    criterion: int = Field(0, ge=0, le=200, description="Perfect passes in a row that end training; 0: none.")
    feedback: Exposure = Field(1.0, description="Seconds that the feedback stays on the screen.")
    gap: Seconds = Field(0.25, description="Seconds of blank screen between trials.")


class ClassifyTask(Task):
    """People learn the items' categories from feedback, and then classify new items."""

    name = CLASSIFY
    title = "Classification"
    settings_type = ClassifySettings
    wording_type = SixTypesWording
    fields = ("item", "correct_response")
    conditions = ("5-4",)
    pilot_limits = {"passes": 4, "criterion": 2, "feedback": 0.4, "gap": 0.05}

    def conditions_run(self, study: Section) -> tuple[str, ...]:
        return self.conditions

    def trials(self, settings: ClassifySettings, condition: str, random: Random) -> list[Trial]:
        taught = [(item, label) for label, items in FIVE_FOUR.items() for item in items]
        trials: list[Trial] = []
        for block in range(1, settings.passes + 1):
            for item, label in random.sample(taught, len(taught)):
                trials.append(Trial(len(trials) + 1, STUDY, block, item=item, correct_response=label))
        for item in random.sample(FIVE_FOUR_TRANSFER, len(FIVE_FOUR_TRANSFER)):
            trials.append(Trial(len(trials) + 1, TEST, 1, item=item))
        return trials

    def assignment(self, settings: ClassifySettings, random: Random) -> Assignment:
        return Assignment.shuffled(("head", "texture", "tail", "legs"), 2, random)

    def criterion(self, settings: ClassifySettings) -> int | None:
        return settings.criterion or None

    def response_for(self, trial: Trial, score: float) -> str:
        return LABELS[(trial.correct_response == LABELS[1]) == bool(score)]

    def show(self, trial: Trial, design: Design, settings: ClassifySettings, say: Say) -> Choose:
        categories = {label: say("category", label=label) for label in LABELS}
        label, look = (
            trial.correct_response,
            design.look(str(trial.item).translate(str.maketrans("01", "ab"))),
        )
        feedback = Feedback(say("correct", label=label), say("wrong", label=label), settings.feedback)
        return Choose(say("question"), categories, settings.gap, look, feedback if label else None)
