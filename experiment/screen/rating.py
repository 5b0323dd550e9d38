"""A rating from 0 to 100."""

from dataclasses import replace

from ..tasks.kinds import Rate, Said
from .events import Key, Pointer
from .menus import badge, button, note, prompt
from .script import Script
from .shapes import ACCENT, BAD, CARD, LINE, MUTED, Box, Placed, Scene, Text
from .stimulus import card_line

SCALE_WIDTH, SCALE_Y = 1.2, -0.19
_NUDGES = {"left": -1, "right": 1}


def _scale_x(value: int) -> float:
    return SCALE_WIDTH * (value / 100 - 0.5)


def _scale() -> list[Placed]:
    # The place to click is wider than the line, so that 0 and 100 are easy to hit.
    parts = [
        Placed(Box(SCALE_WIDTH + 0.14, 0.14), 0, SCALE_Y - 0.015, "scale"),
        Placed(Box(SCALE_WIDTH, 0.006, MUTED, radius=0), 0, SCALE_Y),
    ]
    for value in range(0, 101, 10):
        parts.append(
            Placed(Box(0.003, 0.02 if value % 50 else 0.036, MUTED, radius=0), _scale_x(value), SCALE_Y)
        )
    for value in (0, 50, 100):
        parts.append(
            Placed(Text(Said(f"{value}%"), 0.028, 0.2, 0.05, MUTED), _scale_x(value), SCALE_Y - 0.052)
        )
    return parts


class Rating:
    """A number that is typed or clicked, and can be changed until it is confirmed."""

    def __init__(self, script: Script, rate: Rate, practice: bool = False) -> None:
        self._script = script
        self._rate = rate
        self._name = "practice rating" if practice else "rating"
        self._fixed = [
            prompt(rate.given_prompt, 0.385),
            Placed(card_line(rate.given), 0, 0.305),
            prompt(rate.asked_prompt, 0.18),
            Placed(card_line(rate.asked), 0, 0.1),
            Placed(Box(0.24, 0.095, CARD, LINE), 0, -0.06),
            *_scale(),
            *(badge(script.say("practice")) if practice else []),
        ]
        self._entry = ""
        self._typed = self._dragging = self._refused = False

    @property
    def _value(self) -> int | None:
        return int(self._entry) if self._entry.isdecimal() and int(self._entry) <= 100 else None

    def scene(self) -> Scene:
        """Return how it looks. The scale has no marker until there is a number, so it suggests none."""
        value, say = self._value, self._script.say
        wrong = self._refused or (bool(self._entry) and value is None)
        entry = Text(Said(f"{self._entry}%"), 0.052, 0.23, 0.09, BAD if wrong else ACCENT, bold=True)
        parts = [
            *self._fixed,
            Placed(entry if self._entry else replace(entry, colour=LINE), 0, -0.06),
            note(self._rate.out_of_range, -0.32, BAD) if wrong else note(self._rate.hint, -0.32),
            *button(say("confirm"), 0, -0.41, None if value is None else "confirm", main=True),
        ]
        if value is not None:
            parts.append(
                Placed(Box(0.04, 0.04, ACCENT, CARD, radius=0.02, line=0.004), _scale_x(value), SCALE_Y)
            )
        return Scene(self._name, parts)

    def handle(self, event: Key | Pointer) -> int | None:
        """Return the rating once it is confirmed."""
        return self._press(event) if isinstance(event, Key) else self._point(event)

    def _press(self, key: Key) -> int | None:
        value = self._value
        if key.name == "enter":
            if value is None and self._entry:
                self._entry, self._refused = "", True
            return value
        if key.name == "backspace":
            self._entry, self._typed = self._entry[:-1], True
        elif key.name in _NUDGES and value is not None:
            self._set(value + _NUDGES[key.name])
        # Marks are kept, and so is a fourth digit, or 7.5 would pass for 75 and 1000 for 100.
        elif mark := key.digit or (key.text if key.text in (".", ",", "-") else ""):
            self._entry = ((self._entry if self._typed else "") + mark)[:4]
            self._typed, self._refused = True, False
        return None

    def _point(self, pointer: Pointer) -> int | None:
        if pointer.action == "down":
            target = self.scene().target_at(pointer.x, pointer.y)
            if target == "confirm":
                return self._value
            self._dragging = target == "scale"
        if self._dragging and pointer.action != "up":
            self._set(round(100 * (pointer.x / SCALE_WIDTH + 0.5)))
        return None

    def _set(self, value: int) -> None:
        self._entry = str(min(max(value, 0), 100))
        self._typed = self._refused = False
