"""The timed break."""

from ..tasks.kinds import Said
from . import menus
from .script import Script
from .shapes import ACCENT, Placed, Scene, Text
from .stage import Stage

_IN_A_PILOT = 3


def countdown(script: Script, seconds: int) -> menus.Menu:
    """Return the break's page, which no key or click answers."""
    clock = Said(f"{seconds // 60}:{seconds % 60:02}")
    parts = [
        Placed(Text(script.say("timed_break"), 0.034, 1.12, 0.4, page=True), 0, 0.16),
        Placed(Text(clock, 0.08, 0.6, 0.14, ACCENT, bold=True), 0, -0.12),
    ]
    return menus.Menu(Scene("timed_break", parts), {})


def take_break(stage: Stage, script: Script, seconds: int) -> None:
    """Count the seconds down."""
    seconds = min(seconds, _IN_A_PILOT) if script.pilot else seconds
    end = stage.display.now() + seconds
    for left in range(seconds, 0, -1):
        # Each second ends by the clock, so neither drawing nor Escape makes the break longer.
        if (wait := end - (left - 1) - stage.display.now()) > 0:
            stage.awaits(countdown(script, left), wait)
