"""Finding out who is at the computer: the ID, what to do if it was used, and a last look before it starts."""

from contextlib import ExitStack
from dataclasses import replace

from ...stimuli.errors import CitywError
from ..enrolment.enrol import Enrolment, Request, enrol
from ..enrolment.places import last_interruption, place_of
from ..enrolment.refusals import AlreadyUsedError, InterruptedSessionError, ReplacedError, WithdrawnError
from ..enrolment.study import Study
from ..storage.data_folder import used_ids
from ..storage.ids import replacement_id
from .id_screens import IdEntry, UsedIdMenu, confirmation
from .script import Script
from .stage import Stage, StoppedError

_HEADINGS = {
    InterruptedSessionError: "id_used",
    WithdrawnError: "id_withdrawn",
    AlreadyUsedError: "id_finished",
}


def receive(
    stage: Stage,
    script: Script,
    study: Study,
    request: Request,
    held: ExitStack,
    given: Enrolment | None = None,
) -> Enrolment:
    """Ask until an ID can run and is confirmed, starting with one that was `given`.

    `held` holds that ID's reservation, and nothing else: it is emptied when the ID is taken back.
    """
    enrolment = given
    while True:
        enrolment = enrolment or _ask(stage, script, study, request, held)
        if request.pilot or _confirms(stage, script, study, enrolment):
            return enrolment
        held.close()
        enrolment = None


def _ask(stage: Stage, script: Script, study: Study, request: Request, held: ExitStack) -> Enrolment:
    complaint = study.change_warning()
    while True:
        entry = IdEntry(script, study.next_free(), last_interruption(study), complaint)
        typed = stage.ask(entry).value.strip()
        complaint = ""
        try:
            try:
                return held.enter_context(enrol(study, request, typed))
            except AlreadyUsedError as error:
                used = _holder(study, request, error)
            replacement = replacement_id(used.participant, used_ids(study.data))
            stop = used.stop if isinstance(used, InterruptedSessionError) else None
            state = _HEADINGS[type(used)]
            answer = stage.ask(UsedIdMenu(script, state, typed, used.participant, replacement, stop)).value
            if answer == "resume":
                return held.enter_context(enrol(study, replace(request, resume=True), used.participant))
            if answer == "replace":
                return held.enter_context(enrol(study, replace(request, resume=False), replacement))
        except StoppedError:
            raise
        except CitywError as error:
            complaint = str(error)


def _holder(study: Study, request: Request, used: AlreadyUsedError) -> AlreadyUsedError:
    """Return the state of whoever holds a used ID's place now."""
    if not isinstance(used, ReplacedError):
        return used
    try:
        with enrol(study, replace(request, resume=False), used.successor):
            # The replacement has yet to begin this task, so there is nothing to resume or replace.
            raise CitywError(f"{used.participant} was replaced by {used.successor}: type that ID")
    except AlreadyUsedError as error:
        return error


def _confirms(stage: Stage, script: Script, study: Study, enrolment: Enrolment) -> bool:
    other = last_interruption(study)
    if other and place_of(study, other.participant) == place_of(study, enrolment.participant):
        other = None
    menu = confirmation(script, enrolment.participant, enrolment.stop, other)
    return stage.ask(menu).value == "start"
