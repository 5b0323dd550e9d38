"""The one session loop, which people and simulated participants share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from ..stimuli.errors import CitywError
from ..stimuli.trial import Trial
from .settings import Settings
from .storage.log import Answer, Log, Row
from .storage.provenance import digest
from .storage.sidecar import Sidecar
from .tasks import TASKS
from .tasks.task import Design, Response


class Participant(Protocol):
    """Whoever takes the trials: a person at the screen, or a model."""

    def respond(self, trial: Trial) -> Answer:
        """Take one trial."""

    def feedback(self, trial: Trial, correct: bool) -> None:
        """Learn whether an answer was right, if the trial tells. This comes after the answer is saved."""

    def cannot_save(self, error: OSError) -> None:
        """Return to have the saving tried again, or raise to end the session."""
        raise error


def play(log: Log, participant: Participant) -> None:
    """Run a session from its first unanswered trial to its end, saving each row before the next trial."""
    task = TASKS[log.design.task]
    while not log.finished:
        trial = log.next_trial
        answer = participant.respond(trial)
        if answer.response not in task.possible_responses(trial, log.design):
            raise CitywError(f"{answer.response!r} is no response to trial {trial.trial} of {task.name}")
        log.add(answer)
        if log.finished or not task.is_sort:
            save(log, participant)
        participant.feedback(trial, answer.response == trial.correct_response)


def save(log: Log, participant: Participant) -> None:
    """Save the log, for as many tries as the participant will wait."""
    while True:
        try:
            return log.save()
        except OSError as error:
            participant.cannot_save(error)


class Scripted(Participant):
    """A participant whose responses are known beforehand."""

    def __init__(self, responses: Sequence[Response]) -> None:
        self._responses = responses

    def respond(self, trial: Trial) -> Answer:
        """Give the listed response."""
        return Answer(self._responses[trial.trial - 1])

    def feedback(self, trial: Trial, correct: bool) -> None:
        """Ignore it: whatever made the responses has already learned from it."""


def record(
    design: Design,
    responses: Sequence[Response],
    *,
    participant: str,
    settings: Settings,
    folder: Path | None,
    simulation: dict[str, Any],
    group: str | None = None,
) -> list[Row]:
    """Play a model's responses, one for each trial, and return the rows. With a folder, also write them."""
    session = digest("s", f"{participant} {design.task} {design.condition} {design.seed} {simulation}")
    log = Log(
        design,
        Sidecar.of(
            design, settings, participant=participant, session=session, simulation=simulation, group=group
        ),
    )
    play(log, Scripted(responses))
    if folder is not None:
        log.write(folder)
    return log.rows
