"""What a person can do, and one event for each key press whatever the system reports."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Key:
    """A key going down. `name` is a letter, a digit or a word such as enter; `text` is what it types."""

    time: float
    name: str
    text: str = ""

    @property
    def digit(self) -> str:
        """The digit that was meant, if any. AZERTY's top row types & for the key named 1."""
        return next((str(int(mark)) for mark in (self.text, self.name) if mark.isdecimal()), "")


@dataclass(frozen=True)
class Pointer:
    """The main mouse button, at a point of the canvas."""

    time: float
    action: Literal["down", "drag", "up"]
    x: float
    y: float


@dataclass(frozen=True)
class Notice:
    """The close button was pressed, or the window needs drawing again."""

    time: float
    kind: Literal["close", "uncovered"]


Event = Key | Pointer | Notice


class EventQueue:
    """Joins each key press to its text, and drops the repeats of a held key.

    Systems report the press and the text apart, in either order, and repeat only the text.
    """

    def __init__(self) -> None:
        self._events: list[Event] = []
        self._down: set[int] = set()
        # The half of a key press that is waiting for its other half.
        self._press: Key | None = None
        self._text: Key | None = None

    def press(self, time: float, code: int, name: str) -> None:
        """Note that a key went down."""
        if code in self._down:
            return
        self._down.add(code)
        if self._text:
            self._events.append(Key(time, name, self._text.text))
            self._text = None
        else:
            self._settle()
            self._press = Key(time, name)

    def text(self, time: float, text: str) -> None:
        """Note typed text, which may be a repeat."""
        if self._press:
            self._events.append(Key(self._press.time, self._press.name, text))
            self._press = None
        else:
            self._settle()
            self._text = Key(time, "", text)

    def release(self, code: int) -> None:
        """Note that a key came up."""
        self._settle()
        self._down.discard(code)

    def forget_held_keys(self) -> None:
        """Keys that come up while another window has the focus are never reported."""
        self._down.clear()

    def add(self, event: Event) -> None:
        """Note anything but a key."""
        self._settle()
        self._events.append(event)

    def take(self) -> Iterator[Event]:
        """Remove and yield the events so far."""
        self._settle()
        events, self._events = self._events, []
        return iter(events)

    def _settle(self) -> None:
        if self._press:
            self._events.append(self._press)
        self._press = self._text = None
