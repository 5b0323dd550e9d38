"""A choice between stimuli, or between labels for one stimulus, and its feedback."""

from ...stimuli.trial import SIDES
from ..tasks.kinds import Choose, Feedback, Said
from .menus import Menu, badge, button, prompt
from .script import Script
from .shapes import BAD, CARD, GOOD, LINE, MUTED, Box, Placed, Scene, Text
from .stimulus import place

_DIRECTIONS = {"left": -1, "right": 1}


def choice(script: Script, choose: Choose, practice: bool = False) -> Menu:
    """Return a choice that is made with the left or the right key, or with a click."""
    name, prompt_y = ("choice", 0.37) if choose.stimulus is None else ("classification", 0.41)
    parts = [prompt(choose.prompt, prompt_y), *answered(choose).parts]
    if practice:
        name = f"practice {name}"
        parts += badge(script.say("practice"))
    keys = {}
    for side, (response, shown) in zip(SIDES, choose.answers.items(), strict=True):
        keys[getattr(script.keys, side)] = response
        if isinstance(shown, Said):
            x = 0.23 * _DIRECTIONS[side]
            parts += button(shown, x, -0.345, response) + _key_cap(script, side, x, -0.435)
        else:
            x = 0.39 * _DIRECTIONS[side]
            parts += place(shown, x, 0, 0.555, response) + _key_cap(script, side, x, -0.36)
    return Menu(Scene(name, parts), keys)


def answered(choose: Choose) -> Scene:
    """Return the part of a choice that stays up for its feedback."""
    return Scene("answered", [] if choose.stimulus is None else place(choose.stimulus, 0, 0.03, 0.62))


def verdict(choose: Choose, feedback: Feedback, correct: bool) -> Scene:
    """Return the same stimulus with its feedback."""
    said, colour = (feedback.correct, GOOD) if correct else (feedback.wrong, BAD)
    words = Text(said, 0.048, 1.4, 0.14, colour, bold=True)
    return Scene("feedback", [*answered(choose).parts, Placed(words, 0, -0.37)])


def _key_cap(script: Script, side: str, x: float, y: float) -> list[Placed]:
    label = Said(script.key_labels[side], f"keys.{side}")
    width = 0.07 if len(label.text) == 1 else 0.16
    return [
        Placed(Box(width, 0.07, CARD, LINE), x, y),
        Placed(Text(label, 0.032, width, 0.06, MUTED, bold=True), x, y),
    ]
