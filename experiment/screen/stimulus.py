"""A stimulus on the screen, and the trial in which it is only watched."""

from ...stimuli.drawing import ASPECT
from ..tasks.kinds import Card, Picture, Said, Stimulus, Watch
from .menus import prompt
from .shapes import CARD, LINE, Box, Drawing, Photo, Placed, Scene, Text

_LINE_SPACING = 0.11


def card_line(said: Said, width: float = 1.3, large: bool = False) -> Text:
    """Return one line of a stimulus in words."""
    return Text(said, 0.16, width, 0.3, bold=True) if large else Text(said, 0.052, width, 0.1, bold=True)


def place(stimulus: Stimulus, x: float, y: float, height: float, target: str | None = None) -> list[Placed]:
    """Return a stimulus in a picture's frame. A click on it means `target`."""
    if isinstance(stimulus, Picture):
        return [Placed(Photo(stimulus, height * ASPECT, height), x, y, target)]
    if isinstance(stimulus, Card):
        return _card(stimulus, Placed(Box(height * ASPECT, height, CARD, LINE), x, y, target))
    return [Placed(Drawing(stimulus, height), x, y, target)]


def _card(card: Card, frame: Placed) -> list[Placed]:
    if card.wrapped:
        words = Said("\n".join(said.text for said in card.lines), card.lines[0].source)
        text = Text(words, 0.048, frame.shape.width - 0.08, frame.shape.height - 0.04)
        return [frame, Placed(text, frame.x, frame.y)]
    top = frame.y + _LINE_SPACING * (len(card.lines) - 1) / 2
    parts = [frame]
    for n, said in enumerate(card.lines):
        line = card_line(said, frame.shape.width - 0.1, card.large)
        parts.append(Placed(line, frame.x, round(top - n * _LINE_SPACING, 6)))
    return parts


def watched(watch: Watch) -> Scene:
    """Return a trial that passes by itself."""
    if isinstance(watch.stimulus, Card):
        name, heading_y = "description", 0.2
        parts = _card(watch.stimulus, Placed(Box(1.4, 0.3, CARD, LINE), 0, -0.02))
    else:
        name, heading_y = "animal", 0.43
        parts = place(watch.stimulus, 0, 0, 0.76)
    return Scene(name, [prompt(watch.heading, heading_y), *parts] if watch.heading else parts)
