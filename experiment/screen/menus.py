"""Screens with a fixed set of answers: pages, consent and multiple choice, and the parts that screens share."""

from dataclasses import dataclass

from ..tasks.kinds import Said
from .events import Key, Pointer
from .script import Script
from .shapes import ACCENT, CARD, INK, LINE, MUTED, Box, Placed, Scene, Text

_BUTTON_Y = -0.41


@dataclass(frozen=True)
class Menu:
    """A scene whose answers are its click targets, and the keys that stand for them."""

    shown: Scene
    keys: dict[str, str]

    def scene(self) -> Scene:
        """Return how it looks."""
        return self.shown

    def handle(self, event: Key | Pointer) -> str | None:
        """Return the answer that a key or a click gives."""
        if isinstance(event, Key):
            return self.keys.get(event.digit or event.name) or self.keys.get(event.text.casefold())
        return self.shown.target_at(event.x, event.y) if event.action == "down" else None


def button(
    said: Said, x: float, y: float, target: str | None, main: bool = False, width: float = 0.42
) -> list[Placed]:
    """Return a labelled button. With no target it is greyed out."""
    if main and target:
        box, colour = Box(width, 0.075, ACCENT), CARD
    else:
        box, colour = Box(width, 0.075, CARD, LINE), INK if target else MUTED
    return [Placed(box, x, y, target), Placed(Text(said, 0.028, width - 0.03, 0.07, colour, bold=True), x, y)]


def note(said: Said, y: float, colour: str = MUTED) -> Placed:
    """Return a line or two of small print."""
    return Placed(Text(said, 0.025, 1.45, 0.075, colour), 0, y)


def prompt(said: Said, y: float) -> Placed:
    """Return the question of a trial."""
    return Placed(Text(said, 0.036, 1.45, 0.08), 0, y)


def badge(said: Said) -> list[Placed]:
    """Return a mark in the top corner."""
    return [
        Placed(shape, -0.66, 0.46)
        for shape in (Box(0.22, 0.048, MUTED, radius=0.024), Text(said, 0.026, 0.2, 0.045, CARD, bold=True))
    ]


def _sheet(script: Script, said: Said) -> list[Placed]:
    text = Placed(Text(said, 0.034, 1.12, 0.76, page=True), 0, 0.04)
    return [text, *badge(script.say("pilot"))] if script.pilot else [text]


def page(script: Script, said: Said, progress: float | None = None) -> Menu:
    """Return a page to read, with a bar for the share of the task that is done."""
    parts = _sheet(script, said) + button(script.say("go_on"), 0, _BUTTON_Y, "next", main=True)
    if progress is not None:
        parts.append(Placed(Box(0.8, 0.01, LINE, radius=0.005), 0, 0.44))
    if progress:
        parts.append(Placed(Box(0.8 * progress, 0.01, ACCENT, radius=0.005), 0.4 * (progress - 1), 0.44))
    return Menu(Scene(said.source.removeprefix("wording."), parts), {script.keys.next: "next"})


def _either(script: Script, name: str, said: Said, answers: tuple[str, str], keys: dict[str, str]) -> Menu:
    parts = _sheet(script, said)
    for answer, x in zip(answers, (-0.44, 0.44), strict=True):
        # Clear of the Continue button, so that a double click on the page before answers nothing.
        parts += button(script.say(answer), x, _BUTTON_Y, answer)
    return Menu(Scene(name, parts), keys)


def consent(script: Script, said: Said) -> Menu:
    """Return the page that is answered `agree` or `decline`."""
    keys = {script.keys.agree: "agree", script.keys.decline: "decline"}
    passing = {script.keys.next: "agree"} if script.pilot else {}
    return _either(script, "consent", said, ("agree", "decline"), keys | passing)


def stop_question(script: Script) -> Menu:
    """Return the page after Escape, which is answered `stop` or `go_on`."""
    keys = {script.keys.agree: "stop", script.keys.decline: "go_on", script.keys.next: "go_on"}
    return _either(script, "quit", script.say("quit"), ("stop", "go_on"), keys)


def option(number: str, said: Said, y: float, offered: bool = True, marked: bool = False) -> list[Placed]:
    """Return a numbered row to click. One that is not offered is greyed out."""
    box = (
        Box(1.0, 0.095, CARD, ACCENT, line=0.006)
        if marked
        else Box(1.0, 0.095, CARD if offered else None, LINE)
    )
    return [
        Placed(box, 0, y, number if offered else None),
        Placed(Text(Said(number), 0.034, 0.06, 0.09, ACCENT if offered else LINE, bold=True), -0.45, y),
        Placed(Text(said, 0.032, 0.82, 0.09, INK if offered else LINE), 0, y),
    ]


def multiple_choice(script: Script, question: Said, options: list[Said], skip_to: int | None = None) -> Menu:
    """Return a question that is answered with an option's number. The next key gives `skip_to`."""
    parts = [Placed(Text(question, 0.038, 1.12, 0.28, page=True), 0, 0.28)]
    numbers = [str(n) for n in range(1, len(options) + 1)]
    for row, (number, said) in enumerate(zip(numbers, options, strict=True)):
        parts += option(number, said, 0.07 - 0.115 * row)
    parts.append(note(script.say("how_to_choose"), _BUTTON_Y))
    keys = dict(zip(numbers, numbers, strict=True)) | ({script.keys.next: str(skip_to)} if skip_to else {})
    return Menu(Scene(question.source.removeprefix("wording."), parts), keys)
