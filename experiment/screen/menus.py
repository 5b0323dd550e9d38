"""Screens with a fixed set of answers: pages, consent, multiple choice, and the choices between pictures."""

from dataclasses import dataclass

from ...stimuli.assignment import Look
from ...stimuli.trial import LABELS, SIDES
from .events import Key, Pointer
from .script import Script
from .shapes import ACCENT, BAD, CARD, GOOD, INK, LINE, MUTED, Box, Picture, Placed, Said, Scene, Text

_BUTTON_Y = -0.41
_SIDE_X = dict(zip(SIDES, (-0.39, 0.39), strict=True))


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


def button(said: Said, x: float, y: float, target: str | None, main: bool = False) -> list[Placed]:
    """Return a labelled button. With no target it is greyed out."""
    box = Box(0.42, 0.075, ACCENT) if main and target else Box(0.42, 0.075, CARD, LINE)
    colour = MUTED if target is None else CARD if main else INK
    return [Placed(box, x, y, target), Placed(Text(said, 0.028, 0.39, 0.07, colour, bold=True), x, y)]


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


def multiple_choice(script: Script, question: Said, options: list[Said], skip_to: int | None = None) -> Menu:
    """Return a question that is answered with an option's number. The next key gives `skip_to`."""
    parts = [Placed(Text(question, 0.038, 1.12, 0.28, page=True), 0, 0.28)]
    numbers = [str(n) for n in range(1, len(options) + 1)]
    for row, (number, option) in enumerate(zip(numbers, options, strict=True)):
        y = 0.07 - 0.115 * row
        parts += [
            Placed(Box(1.0, 0.095, CARD, LINE), 0, y, number),
            Placed(Text(Said(number), 0.034, 0.06, 0.09, ACCENT, bold=True), -0.45, y),
            Placed(Text(option, 0.032, 0.82, 0.09), 0, y),
        ]
    parts.append(note(script.say("how_to_choose"), _BUTTON_Y))
    keys = dict(zip(numbers, numbers, strict=True)) | ({script.keys.next: str(skip_to)} if skip_to else {})
    return Menu(Scene(question.source.removeprefix("wording."), parts), keys)


def _key_cap(script: Script, side: str, x: float, y: float) -> list[Placed]:
    label = Said(script.key_labels[side], f"keys.{side}")
    width = 0.07 if len(label.text) == 1 else 0.16
    return [
        Placed(Box(width, 0.07, CARD, LINE), x, y),
        Placed(Text(label, 0.032, width, 0.06, MUTED, bold=True), x, y),
    ]


def _left_or_right(script: Script, name: str, parts: list[Placed]) -> Menu:
    for side, x in _SIDE_X.items():
        parts += _key_cap(script, side, x, -0.36)
    return Menu(Scene(name, parts), {getattr(script.keys, side): side for side in SIDES})


def choice(script: Script, left: Look, right: Look) -> Menu:
    """Return a forced choice between two animals."""
    pictures = [
        Placed(Picture(look, 0.555), _SIDE_X[side], 0, side)
        for side, look in zip(SIDES, (left, right), strict=True)
    ]
    return _left_or_right(script, "choice", [prompt(script.say("animals.question"), 0.37), *pictures])


def practice_choice(script: Script) -> Menu:
    """Return a forced choice that practises the keys and shows no animal."""
    parts = [prompt(script.say("animals.practice"), 0.37), *badge(script.say("practice"))]
    for side, number in zip(SIDES, "38", strict=True):
        parts += [
            Placed(Box(0.74, 0.555, CARD, LINE), _SIDE_X[side], 0, side),
            Placed(Text(Said(number), 0.16, 0.3, 0.3, bold=True), _SIDE_X[side], 0),
        ]
    return _left_or_right(script, "practice choice", parts)


def to_classify(look: Look) -> Scene:
    """Return the part of a classification that stays up for its feedback."""
    return Scene("answered", [Placed(Picture(look, 0.62), 0, 0.03)])


def classification(script: Script, look: Look) -> Menu:
    """Return an animal to put in category A or B."""
    parts = [prompt(script.say("six_types.question"), 0.41), *to_classify(look).parts]
    for side, label, sign in zip(SIDES, LABELS, (-1, 1), strict=True):
        parts += button(script.say("six_types.category", label=label), 0.23 * sign, -0.345, label)
        parts += _key_cap(script, side, 0.23 * sign, -0.435)
    keys = {getattr(script.keys, side): label for side, label in zip(SIDES, LABELS, strict=True)}
    return Menu(Scene("classification", parts), keys)


def feedback(script: Script, look: Look, label: str, correct: bool) -> Scene:
    """Return the same animal with its right category."""
    said = script.say("six_types.correct" if correct else "six_types.wrong", label=label)
    verdict = Text(said, 0.048, 1.4, 0.14, GOOD if correct else BAD, bold=True)
    return Scene("feedback", [*to_classify(look).parts, Placed(verdict, 0, -0.37)])


def animal(look: Look) -> Scene:
    """Return an animal to study."""
    return Scene("animal", [Placed(Picture(look, 0.76), 0, 0)])
