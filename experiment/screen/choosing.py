"""A choice between stimuli, or between labels for one stimulus, and its feedback."""

from ...stimuli.trial import SIDES
from ..tasks.kinds import Choose, Correction, Feedback, Said
from .events import Key, Pointer
from .menus import Menu, badge, button, prompt
from .script import Script
from .shapes import BAD, CARD, GOOD, LINE, MUTED, Box, Placed, Scene, Text
from .stimulus import place

_BUTTON_SPACING, _ROW_WIDTH = 0.46, 1.56


def choice(script: Script, choose: Choose) -> Menu:
    """Return a choice that is made with a click or a key: left or right for two answers, and a number for more."""
    name, prompt_y = ("choice", 0.37) if choose.stimulus is None else ("classification", 0.41)
    parts = [prompt(choose.prompt, prompt_y), *answered(choose).parts]
    keys, count = {}, len(choose.answers)
    spacing = min(_BUTTON_SPACING, _ROW_WIDTH / count)
    for n, (response, shown) in enumerate(choose.answers.items()):
        key, label = _key(script, n, count)
        keys[key] = response
        from_centre = n - (count - 1) / 2
        if isinstance(shown, Said):
            x = spacing * from_centre
            parts += button(shown, x, -0.345, response, width=min(0.42, spacing - 0.015)) + _key_cap(
                label, x, -0.435, response
            )
        else:
            x = 0.78 * from_centre
            parts += place(shown, x, 0, 0.555, response) + _key_cap(label, x, -0.36, response)
    return Menu(Scene(name, parts), keys)


class Practice:
    """A choice that is not recorded. A wrong answer is corrected, and only the right one goes on."""

    def __init__(self, script: Script, choose: Choose) -> None:
        self._menu = choice(script, choose)
        self._badge = badge(script.say("practice"))
        self._correction = choose.correction
        self._notes: list[Placed] = []

    def scene(self) -> Scene:
        """Return how it looks now."""
        name, parts = self._menu.scene()
        return Scene(f"practice {name}", parts + self._badge + self._notes)

    def handle(self, event: Key | Pointer) -> str | None:
        """Return the answer, once it is right."""
        answer = self._menu.handle(event)
        if answer is None or self._correction is None or answer == self._correction.right_answer:
            return answer
        self._notes = [correction_note(self._correction)]
        return None


def correction_note(correction: Correction) -> Placed:
    """Return what a wrong answer in the practice is told."""
    return Placed(Text(correction.said, 0.032, 1.45, 0.08, BAD, bold=True), 0, -0.445)


def _key(script: Script, place: int, answers: int) -> tuple[str, Said]:
    """Return an answer's key, and what to call it."""
    if answers > len(SIDES):
        return str(place + 1), Said(str(place + 1))
    side = SIDES[place]
    return getattr(script.keys, side), Said(script.key_labels[side], f"keys.{side}")


def answered(choose: Choose) -> Scene:
    """Return the part of a choice that stays up for its feedback."""
    return Scene("answered", [] if choose.stimulus is None else place(choose.stimulus, 0, 0.03, 0.62))


def verdict(choose: Choose, feedback: Feedback, correct: bool) -> Scene:
    """Return the same stimulus with its feedback."""
    said, colour = (feedback.correct, GOOD) if correct else (feedback.wrong, BAD)
    words = Text(said, 0.048, 1.4, 0.14, colour, bold=True)
    return Scene("feedback", [*answered(choose).parts, Placed(words, 0, -0.37)])


def _key_cap(label: Said, x: float, y: float, target: str) -> list[Placed]:
    width = 0.07 if len(label.text) == 1 else 0.16
    return [
        Placed(Box(width, 0.07, CARD, LINE), x, y, target),
        Placed(Text(label, 0.032, width, 0.06, MUTED, bold=True), x, y),
    ]
