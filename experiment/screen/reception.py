"""Asking for the participant's ID inside the window."""

from contextlib import ExitStack
from dataclasses import replace

from ...stimuli.errors import CitywError
from ..enrolment.enrol import AlreadyUsedError, Enrolment, Request, enrol
from ..enrolment.study import Study
from ..storage.data_folder import used_ids
from ..storage.ids import LONGEST_ID, replacement_id
from ..tasks.kinds import Said
from . import menus
from .events import Key, Pointer
from .script import Script
from .shapes import ACCENT, BAD, CARD, Box, Placed, Scene, Text
from .stage import Stage, StoppedError

USED_ID_ANSWERS = ["resume", "replace", "other_id"]


class IdEntry:
    """A line to type in, with the reason why the last ID was refused."""

    def __init__(self, script: Script, free: list[str], complaint: str = "") -> None:
        self._entry = ""
        self._script = script
        self._fixed = [
            Placed(Text(script.say("ask_id"), 0.05, 1.2, 0.1, bold=True), 0, 0.22),
            Placed(Box(0.9, 0.11, CARD, ACCENT), 0, 0.08),
            menus.note(script.say("how_to_enter_id"), -0.03),
            Placed(Text(Said(complaint), 0.03, 1.2, 0.18, BAD), 0, -0.23),
            *([menus.note(script.say("next_free", ids=", ".join(free[:6])), -0.085)] if free else []),
        ]

    def scene(self) -> Scene:
        """Return how it looks."""
        entry = Placed(Text(Said(self._entry), 0.05, 0.86, 0.1, bold=True), 0, 0.08)
        target = "confirm" if self._entry else None
        return Scene(
            "id", [*self._fixed, entry, *menus.button(self._script.say("confirm"), 0, -0.41, target, True)]
        )

    def handle(self, event: Key | Pointer) -> str | None:
        """Return the ID once it is confirmed."""
        if isinstance(event, Pointer):
            return (
                self._entry if event.action == "down" and self.scene().target_at(event.x, event.y) else None
            )
        if event.name == "enter":
            return self._entry or None
        if event.name == "backspace":
            self._entry = self._entry[:-1]
        elif event.text.isprintable():
            # AZERTY's top row types - and _, which IDs use; its other marks can only mean their digits.
            mark = event.text if event.text in ("-", "_") else event.digit or event.text
            self._entry = (self._entry + mark).lstrip()[: LONGEST_ID + 1]
        return None


def used_id_menu(script: Script, participant: str, replacement: str, answers: list[str]) -> menus.Menu:
    """Return the offer that follows an ID with data. Each answer is the name of its wording."""
    options = [script.say(answer, id=replacement) for answer in answers]
    return menus.multiple_choice(script, script.say("id_used", id=participant), options)


def receive(stage: Stage, script: Script, study: Study, request: Request, held: ExitStack) -> Enrolment:
    """Ask until an ID can run, and hold its reservation in `held`."""
    complaint = study.change_warning()
    while True:
        participant = stage.ask(IdEntry(script, study.next_free(), complaint)).value.strip()
        complaint = ""
        try:
            try:
                return held.enter_context(enrol(study, request, participant))
            except AlreadyUsedError as used:
                answers = USED_ID_ANSWERS if used.resumable else USED_ID_ANSWERS[1:]
            replacement = replacement_id(participant, used_ids(study.data))
            number = stage.ask(used_id_menu(script, participant, replacement, answers)).value
            answer = answers[int(number) - 1]
            if answer == "resume":
                return held.enter_context(enrol(study, replace(request, resume=True), participant))
            if answer == "replace":
                return held.enter_context(enrol(study, replace(request, resume=False), replacement))
        except StoppedError:
            raise
        except CitywError as error:
            complaint = str(error)
