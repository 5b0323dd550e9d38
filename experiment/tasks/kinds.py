"""The four kinds of trial that the screen can run. A task describes each of its trials as one of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...stimuli.assignment import Look


class Said(NamedTuple):
    """Words, with the setting that they come from, so that a complaint about them can name it."""

    text: str
    source: str = ""


# Returns one of a task's own texts with its placeholders filled, as in `say("pile", label="A")`.
Say = Callable[..., Said]


@dataclass(frozen=True)
class Card:
    """Lines of words on a white card. `wrapped` lines may be long or many, and get smaller type."""

    lines: Sequence[Said]
    large: bool = False
    wrapped: bool = False


@dataclass(frozen=True)
class Picture:
    """A file in the study folder, and the setting that names it."""

    file: str
    source: str


# A drawn animal, words or a picture. `screen.stimulus.place` draws each.
Stimulus = Look | Card | Picture


@dataclass(frozen=True)
class Watch:
    """A stimulus that passes by itself. Here and below, `gap` is the seconds of blank screen that follow."""

    stimulus: Stimulus
    seconds: float
    gap: float
    heading: Said | None = None


@dataclass(frozen=True)
class Rate:
    """A number from 0 to 100, for what is asked in view of what is given."""

    given_prompt: Said
    given: Said
    asked_prompt: Said
    asked: Said
    hint: Said
    out_of_range: Said
    gap: float


@dataclass(frozen=True)
class Feedback:
    """What is said after a right or a wrong choice, and for how long."""

    correct: Said
    wrong: Said
    seconds: float


@dataclass(frozen=True)
class Correction:
    """The answer that ends a practice, and what is said after any other."""

    right_answer: str
    said: Said


@dataclass(frozen=True)
class Choose:
    """One of some answers, from left to right: two stimuli, or up to six buttons under `stimulus`."""

    prompt: Said
    # The response that is logged -> what is shown for it.
    answers: Mapping[str, Stimulus | Said]
    gap: float
    stimulus: Stimulus | None = None
    feedback: Feedback | None = None
    correction: Correction | None = None


@dataclass(frozen=True)
class Sort:
    """Ten animals, one for each trial of the task, to put into two equal piles on one screen."""

    looks: Sequence[Look]
    # The response that is logged -> the pile's name.
    piles: Mapping[str, Said]
    hint: Said
    pile_full: Said
    ready: Said
    gap: float = 0


Shown = Watch | Rate | Choose | Sort
