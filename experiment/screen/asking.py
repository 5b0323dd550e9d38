"""The study's own questions: a number, a choice or a line of text. Each can be skipped."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..questions import LONGEST_ANSWER, Question, When
from ..settings import Settings
from ..storage.log import DurableLog
from ..storage.records import Answers, Value
from ..storage.unanswered import unanswered
from ..tasks.kinds import Said
from .events import Key, Pointer
from .menus import button, note
from .person import wait_for_disk
from .script import Script
from .shapes import ACCENT, BAD, CARD, LINE, Box, Placed, Scene, Text
from .stage import Stage

_LONGEST_NUMBER = 12


class Given(NamedTuple):
    """A confirmed answer, which is None for a skipped question."""

    value: Value | None


class _Asking:
    """An entry that can be changed until it is confirmed."""

    def __init__(self, script: Script, name: str, question: Question) -> None:
        self._script, self._question = script, question
        self._source = f"questions.{name}"
        self._entry = ""
        self._refused = False

    def scene(self) -> Scene:
        """Return how it looks."""
        say, is_ready = self._script.say, self._value() is not None
        parts = [
            Placed(Text(Said(self._question.ask, self._source), 0.042, 1.3, 0.18, bold=True), 0, 0.35),
            *self._body(),
            *button(say("confirm"), 0, -0.41, "confirm" if is_ready else None, main=True),
            *button(say("skip"), 0.48, -0.41, "skip"),
        ]
        return Scene(f"{self._question.kind} question", parts)

    def handle(self, event: Key | Pointer) -> Given | None:
        """Return the answer once it is confirmed or skipped."""
        if isinstance(event, Pointer):
            target = self.scene().target_at(event.x, event.y) if event.action == "down" else None
        elif self._script.pilot and event.name == "space" and not self._entry:
            target = "skip"
        else:
            target = {"enter": "confirm", "tab": "skip"}.get(event.name)
        if target == "skip":
            return Given(None)
        if target == "confirm":
            self._refused = (value := self._value()) is None
            return None if value is None else Given(value)
        if target:
            self._entry = target
        elif isinstance(event, Key):
            self._entry = self._entry[:-1] if event.name == "backspace" else self._after(event)
            self._refused = False
        return None

    def _hint(self, name: str, y: float, **values: object) -> Placed:
        said = self._script.say(name, **values)
        return note(said, y, BAD) if self._refused else note(said, y)

    def _body(self) -> list[Placed]:
        raise NotImplementedError

    def _after(self, key: Key) -> str:
        """Return the entry after a key."""
        raise NotImplementedError

    def _value(self) -> Value | None:
        """Return what the entry means, if it is an answer."""
        raise NotImplementedError


class _Number(_Asking):
    def _body(self) -> list[Placed]:
        low, high = self._question.minimum, self._question.maximum
        return [
            Placed(Box(0.46, 0.11, CARD, ACCENT), 0, 0.1),
            Placed(Text(Said(f"{self._entry}|"), 0.05, 0.44, 0.1), 0, 0.1),
            self._hint(
                "how_to_type" if low is None else "how_to_enter_number", -0.02, minimum=low, maximum=high
            ),
        ]

    def _after(self, key: Key) -> str:
        # Marks are kept, or 7.5 would pass for 75. On AZERTY, - is also the key of 6.
        mark = key.digit or (key.text if key.text in (".", ",", "-") else "")
        return (self._entry + mark)[:_LONGEST_NUMBER]

    def _value(self) -> Value | None:
        # In 1,000 the comma could mean either of two things.
        if not re.fullmatch(r"-?\d+(\.\d+|,\d\d?)?", self._entry):
            return None
        number = float(self._entry.replace(",", "."))
        if not self._question.allows(number):
            return None
        return int(number) if number.is_integer() else number


class _Choice(_Asking):
    """The entry is the number of the chosen option."""

    @property
    def _options(self) -> dict[str, str]:
        return {str(number): option for number, option in enumerate(self._question.options or (), 1)}

    def _body(self) -> list[Placed]:
        parts, step = [], min(0.1, 0.525 / len(self._options))
        for row, (number, option) in enumerate(self._options.items()):
            y, is_chosen = 0.21 - step * row, number == self._entry
            label = Text(Said(option, self._source), 0.03, 0.82, step - 0.012)
            digit = Text(Said(number), 0.032, 0.06, 0.06, CARD if is_chosen else ACCENT, bold=True)
            parts += [
                Placed(Box(1.0, step - 0.012, CARD, ACCENT if is_chosen else LINE), 0, y, number),
                *([Placed(Box(0.05, 0.05, ACCENT, radius=0.025), -0.45, y)] if is_chosen else []),
                Placed(digit, -0.45, y),
                Placed(label, 0, y),
            ]
        return [*parts, self._hint("how_to_pick", -0.32)]

    def _after(self, key: Key) -> str:
        return key.digit if key.digit in self._options else self._entry

    def _value(self) -> Value | None:
        return self._options.get(self._entry)


class _Line(_Asking):
    def _body(self) -> list[Placed]:
        is_full = len(self._entry) == LONGEST_ANSWER
        return [
            Placed(Box(1.2, 0.26, CARD, ACCENT), 0, 0.08),
            Placed(Text(Said(f"{self._entry}|"), 0.034, 1.14, 0.24), 0, 0.08),
            note(self._script.say("line_full"), -0.11, BAD) if is_full else self._hint("how_to_type", -0.11),
        ]

    def _after(self, key: Key) -> str:
        return (self._entry + key.text).lstrip()[:LONGEST_ANSWER] if key.text.isprintable() else self._entry

    def _value(self) -> Value | None:
        return self._entry.strip() or None


def question_screen(script: Script, name: str, question: Question) -> _Asking:
    """Return the screen that asks a question."""
    return {"number": _Number, "choice": _Choice, "text": _Line}[question.kind](script, name, question)


def question_scenes(script: Script, settings: Settings) -> Iterator[Scene]:
    """Yield all that a study's questions can show, for proofreading."""
    for name, question in settings.questions.items():
        yield question_screen(script, name, question).scene()
        yield Scene("notes", [note(script.say("line_full"), 0)])


def ask_questions(stage: Stage, script: Script, log: DurableLog, when: When) -> None:
    """Ask what is still unanswered, and save each answer before the next screen."""
    folder, participant = log.path.parent, log.sidecar.participant
    for name, question in unanswered(log, when).items():
        record = Answers.of(folder, participant)
        record.answers[name] = stage.ask(question_screen(script, name, question)).value.value
        while True:
            try:
                record.save(folder)
                break
            except OSError as error:
                wait_for_disk(stage, script, Answers.path(folder, participant), error)
