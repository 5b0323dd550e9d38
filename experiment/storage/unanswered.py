"""Which questions a person has yet to answer."""

from ..questions import Question, When
from .log import DurableLog, data_path
from .records import Answers
from .resuming import recover


def unanswered(log: DurableLog, when: When) -> dict[str, Question]:
    """Return the questions that are due before or after a session, under the settings that it began with."""
    sidecar = log.sidecar
    asked = {name: question for name, question in sidecar.settings.questions.items() if question.when == when}
    # Asking about patterns would spoil a task that is left for another sitting.
    if not asked or (when == "after" and not (sidecar.pilot or _finished_the_study(log))):
        return {}
    given = Answers.of(log.path.parent, sidecar.participant).answers
    return {name: question for name, question in asked.items() if name not in given}


def _finished_the_study(log: DurableLog) -> bool:
    folder, participant = log.path.parent, log.sidecar.participant
    return all(
        data_path(folder, participant, task).exists() and recover(folder, participant, task).finished
        for task in log.sidecar.settings.tasks
    )
