"""The experimenter's screens. No key of an ID, nor Enter, answers a menu, so an ID typed at one starts nothing."""

from ..enrolment.places import Stop
from ..storage.ids import LONGEST_ID
from ..tasks.kinds import Said
from . import menus
from .events import Key, Pointer
from .script import Script
from .shapes import ACCENT, BAD, CARD, INK, Box, Placed, Scene, Text

# A number keeps its meaning: an answer that does not apply is greyed out, not left out.
_ANSWERS = {"1": "resume", "2": "replace", "3": "other_id"}


def _stopped(script: Script, stop: Stop) -> Said:
    when = {"time": f"{stop.when:%H:%M}", "date": f"{stop.when:%Y-%m-%d}"}
    return script.say("id_stopped", id=stop.participant, task=stop.task, trials=stop.trials, **when)


def _suggestion(script: Script, stop: Stop | None, y: float) -> list[Placed]:
    if stop is None:
        return []
    return [
        menus.note(script.say("id_interrupted", id=stop.participant), y, ACCENT),
        menus.note(_stopped(script, stop), y - 0.045, ACCENT),
    ]


class IdEntry:
    """A line to type in, with the reason why the last ID was refused."""

    def __init__(
        self, script: Script, free: list[str], interrupted: Stop | None, complaint: str = ""
    ) -> None:
        self._entry = ""
        self._script = script
        self._fixed = [
            Placed(Text(script.say("ask_id"), 0.05, 1.2, 0.1, bold=True), 0, 0.22),
            Placed(Box(0.9, 0.11, CARD, ACCENT), 0, 0.08),
            menus.note(script.say("how_to_enter_id"), -0.03),
            *_suggestion(script, interrupted, 0.4),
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


class UsedIdMenu:
    """The offer that follows a used ID. A number marks an answer, and the space bar gives it.

    `state` names the heading in the wording. `holder` has the place now, and may not be the ID that was typed.
    """

    def __init__(
        self, script: Script, state: str, typed: str, holder: str, replacement: str, stop: Stop | None
    ) -> None:
        self._state = state
        self._marked: str | None = None
        self._open = [number for number, answer in _ANSWERS.items() if stop or answer != "resume"]
        self._options = {number: script.say(answer, id=replacement) for number, answer in _ANSWERS.items()}
        self._fixed = [
            Placed(Text(script.say(state, id=holder), 0.038, 1.12, 0.28, page=True), 0, 0.28),
            menus.note(script.say("how_to_mark"), -0.41),
        ]
        if typed != holder:
            self._fixed.append(menus.note(script.say("id_replaced", id=typed, replacement=holder), 0.44, BAD))
        if stop:
            self._fixed.append(menus.note(_stopped(script, stop), 0.13, INK))

    def scene(self) -> Scene:
        """Return how it looks."""
        parts = list(self._fixed)
        for row, (number, said) in enumerate(self._options.items()):
            y = 0.01 - 0.115 * row
            parts += menus.option(number, said, y, number in self._open, number == self._marked)
        return Scene(self._state, parts)

    def handle(self, event: Key | Pointer) -> str | None:
        """Return `resume`, `replace` or `other_id`."""
        if isinstance(event, Pointer):
            clicked = self.scene().target_at(event.x, event.y) if event.action == "down" else None
            return _ANSWERS.get(clicked or "")
        if event.name == "backspace":
            return "other_id"
        if event.name == "space":
            return _ANSWERS.get(self._marked or "")
        self._marked = event.digit if event.digit in self._open else None
        return None


def confirmation(script: Script, participant: str, resumed: Stop | None, other: Stop | None) -> menus.Menu:
    """Return the last look at an ID, which is answered `start` or `other_id`. `other` is someone else's stop."""
    parts = [
        Placed(Text(Said(participant), 0.09, 1.45, 0.27, bold=True), 0, 0.24),
        menus.prompt(script.say("id_resuming" if resumed else "id_new"), 0.08),
        *([menus.note(_stopped(script, resumed), 0.01, INK)] if resumed else []),
        *_suggestion(script, other, -0.13),
        menus.note(script.say("how_to_start"), -0.42),
        # Clear of the buttons on the screens before and after, so that a double click answers only once.
        *menus.button(script.say("start"), 0.44, -0.32, "start", main=True),
        *menus.button(script.say("back"), -0.44, -0.32, "other_id"),
    ]
    return menus.Menu(Scene("id_confirm", parts), {"space": "start", "backspace": "other_id"})
