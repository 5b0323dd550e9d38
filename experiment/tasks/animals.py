"""The animals: study passes, then forced choices (Billman & Knutson's Experiments 2 and 3)."""

import itertools
from collections.abc import Sequence
from functools import cache
from operator import itemgetter
from random import Random
from typing import Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from ...stimuli.assignment import ATTRIBUTES, Assignment
from ...stimuli.errors import CitywError
from ...stimuli.structures import CORRELATED_SETS, ROLES, animals_condition, correlated_sets, correlations
from ...stimuli.trial import ANIMALS, HIDDEN, LETTERS, SIDES, STUDY, TEST, Trial
from ..reworded import PICTURE_QUESTION, PICTURE_TEST, corrected
from ..sections import Exposure, Seconds, Section, TaskWording, Words
from .kinds import Card, Choose, Correction, Said, Say, Watch
from .task import NO_RESPONSE, Design, Response, Task

_CONDITIONS = tuple(CORRELATED_SETS)
# The 13 columns of the 27-run orthogonal array: sums of multiples of x, y and z, modulo 3.
# Doubling a column only renames its values, so each has 1 as its first multiple other than 0.
_RUNS = tuple(itertools.product(range(3), repeat=3))
_COLUMNS = tuple(
    tuple((a * x + b * y + c * z) % 3 for x, y, z in _RUNS) for a, b, c in _RUNS if (a or b or c) == 1
)


class AnimalsSettings(Section):
    """The animals (Billman & Knutson's Experiments 2 and 3)."""

    conditions: tuple[str, ...] = Field(
        _CONDITIONS,
        min_length=1,
        max_length=20,
        description='The conditions to run, between participants. Your own are sets of roles, as in "ABC+DE".',
    )
    passes: int = Field(4, ge=1, le=50, description="Shuffled passes through the study items.")
    items: int = Field(
        27, ge=3, le=27, description="Study items. With fewer than 27, chance correlations arise."
    )
    pairs: int = Field(45, ge=1, le=108, description="Forced choices in the test.")
    orthogonal: bool = Field(
        True, description="Keep every pair of attributes uncorrelated but the intended ones."
    )
    random_roles: bool = Field(
        True, description="Draw anew for each person which attribute plays which role."
    )
    novel: bool = Field(True, description="The correct animal's visible values match no studied item.")
    hidden: Literal["random", "last"] = Field(
        "random",
        description='Which uncorrelated attributes a test pair hides: "random", or the "last" roles.',
    )
    exposure: Exposure = Field(5.0, description="Seconds that an animal stays on the screen.")
    gap: Seconds = Field(0.25, description="Seconds of blank screen between trials.")

    @field_validator("conditions")
    @classmethod
    def _one_spelling(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        conditions = tuple(map(_condition_named, names))
        if len(set(conditions)) < len(conditions):
            raise ValueError("lists a name twice")
        return conditions

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        for condition in self.conditions:
            _check_enough_animals(condition, self.novel)
        return self


class AnimalsWording(TaskWording):
    """The animals. Learning is incidental: nothing up to `study` may hint at correlations or at the test."""

    instructions: Words = (
        "Visual memory\n\n"
        "This is a study of visual memory. You will see pictures of imaginary animals, one at a time.\n\n"
        "Look at each picture carefully for as long as it is on the screen. "
        "The pictures move on by themselves."
    )
    check: Words = "What should you do while a picture is on the screen?"
    check_options: tuple[Words, ...] = (
        "Press a key quickly",
        "Write down what I see",
        "Look at it carefully",
    )
    check_answer: int = 3
    debrief: Words = (
        "About the visual memory task\n\n"
        "Some features of the animals always went together. We called this a memory task, and did not "
        "mention the test, because we study whether people pick up such patterns without looking for them."
    )
    study: Words = "Pictures: round {block} of {blocks}\n\nYou will now see {count} pictures."
    test: Words = PICTURE_TEST
    practice: Words = "Which number is larger?"
    practice_wrong: Words = (
        "Not quite. Press {left} for the left one and {right} for the right one. Try again."
    )
    question: Words = PICTURE_QUESTION

    @field_validator("test", "question")
    @classmethod
    def _true_of_the_drawings(cls, text: str, info: ValidationInfo) -> str:
        # Only a settings file is read with a context. A sidecar keeps the words that it began with.
        return corrected(text) if info.context else text


class AnimalsTask(Task):
    """People watch animals, and then choose the more familiar of two."""

    name = ANIMALS
    title = "Animals"
    settings_type = AnimalsSettings
    wording_type = AnimalsWording
    fields = ("item", "left", "right", "correct_response")
    conditions = _CONDITIONS
    pilot_limits = {"passes": 2, "pairs": 12, "exposure": 0.3, "gap": 0.05}
    practice_follows_page = True
    is_incidental = True

    def find_condition(self, name: str) -> str:
        """Any sets of roles are a condition."""
        return _condition_named(name)

    def trials(self, settings: AnimalsSettings, condition: str, random: Random) -> list[Trial]:
        """Return one participant's trials."""
        _check_enough_animals(condition, settings.novel)
        items = _study_items(condition, settings.orthogonal, random)[: settings.items]
        sequence: list[Trial] = []
        for block in range(1, settings.passes + 1):
            random.shuffle(items)
            sequence += [Trial(n, STUDY, block, item=item) for n, item in enumerate(items, len(sequence) + 1)]

        # Correlations take turns, so alternating sides along the sorted list balances them within each one too.
        order = random.sample(correlations(condition), len(correlations(condition)))
        tested = sorted((order[n % len(order)] for n in range(settings.pairs)), key=order.index)
        plan = list(zip(tested, itertools.cycle(random.sample(SIDES, 2))))
        random.shuffle(plan)
        used: set[tuple[str, str]] = set()
        for pair, side in plan:
            members = _test_pair(settings, condition, pair, items, random)
            while members in used:
                members = _test_pair(settings, condition, pair, items, random)
            used.add(members)
            left, right = members if side == SIDES[0] else members[::-1]
            sequence.append(Trial(len(sequence) + 1, TEST, 1, left=left, right=right, correct_response=side))
        return sequence

    def assignment(self, settings: AnimalsSettings, random: Random) -> Assignment:
        if settings.random_roles:
            return Assignment.shuffled(ATTRIBUTES, 3, random)
        return Assignment(ATTRIBUTES, tuple((0, 1, 2) for _ in ATTRIBUTES))

    def possible_responses(self, trial: Trial, design: Design) -> Sequence[Response]:
        return NO_RESPONSE if trial.phase == STUDY else SIDES

    def show(self, trial: Trial, design: Design, settings: AnimalsSettings, say: Say) -> Watch | Choose:
        if trial.phase == STUDY:
            return Watch(design.look(trial.item), settings.exposure, settings.gap)
        pair = {"left": design.look(trial.left), "right": design.look(trial.right)}
        return Choose(say("question"), pair, settings.gap)

    def practice(self, say: Say) -> Choose:
        """This practises the keys, and shows no animal."""
        numbers = {"left": Card([Said("8")], large=True), "right": Card([Said("3")], large=True)}
        return Choose(say("practice"), numbers, gap=0, correction=Correction("left", say("practice_wrong")))

    def progress(self, trial: Trial, design: Design) -> float:
        """During the study phase, even the bar must not give away that a test follows."""
        if trial.phase == STUDY:
            return (trial.trial - 1) / sum(other.phase == STUDY for other in design.trials)
        return super().progress(trial, design)


def _condition_named(name: str) -> str:
    try:
        return animals_condition(name)
    except CitywError as error:
        raise CitywError(f"unknown animals condition {name[:60]!r}: it {error}") from None


def _check_enough_animals(condition: str, novel: bool) -> None:
    """Refuse sets that leave too few animals, for which the draws below would never end."""
    possible = len(LETTERS) ** len(_factors(condition)[0])
    if possible < len(_RUNS):
        raise CitywError(
            f"{condition} allows only {possible} different animals, and {len(_RUNS)} are needed: "
            "correlate fewer roles"
        )
    if novel and possible == len(_RUNS):
        raise CitywError(
            f"{condition} allows only {possible} different animals, too few for new ones in the test: "
            "correlate fewer roles, or set novel = false in [animals]"
        )


@cache
def _factors(condition: str) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """Return the sets of roles that vary independently, and the set that each role is in."""
    sets = correlated_sets(condition)
    factors = (*sets, *(role for role in ROLES if role not in "".join(sets)))
    return factors, tuple(n for role in ROLES for n, roles in enumerate(factors) if role in roles)


def _study_items(condition: str, orthogonal: bool, random: Random) -> list[str]:
    factors, factor_of = _factors(condition)
    rows = [] if orthogonal else list(itertools.product(LETTERS, repeat=len(factors)))
    # A few choices of columns repeat nine items three times.
    while len(set(rows)) < len(_RUNS):
        columns = [
            itemgetter(*column)(random.sample(LETTERS, 3)) for column in random.sample(_COLUMNS, len(factors))
        ]
        rows = list(zip(*columns, strict=True))
    return ["".join([row[factor] for factor in factor_of]) for row in random.sample(rows, len(_RUNS))]


def _hidden_roles(settings: AnimalsSettings, condition: str, pair: str, random: Random) -> list[str]:
    """Hide whatever would show a second correlation, then uncorrelated roles until at least two are hidden."""
    hidden: list[str] = []
    for roles in correlated_sets(condition):
        if pair[0] in roles:
            hidden += [role for role in roles if role not in pair]
        else:
            hidden += random.sample(roles, len(roles) - 1)
    free = [roles for roles in reversed(_factors(condition)[0]) if len(roles) == 1]
    missing = max(0, 2 - len(hidden))
    return hidden + (random.sample(free, missing) if settings.hidden == "random" else free[:missing])


def _test_pair(
    settings: AnimalsSettings, condition: str, pair: str, studied: list[str], random: Random
) -> tuple[str, str]:
    """Return a correct animal and its foil."""
    factors, factor_of = _factors(condition)
    hidden = _hidden_roles(settings, condition, pair, random)
    visible = itemgetter(*(n for n, role in enumerate(ROLES) if role not in hidden))
    seen = set(map(visible, studied)) if settings.novel else set()
    while True:
        values = random.choices(LETTERS, k=len(factors))
        correct = [HIDDEN if role in hidden else values[f] for role, f in zip(ROLES, factor_of, strict=True)]
        if visible(correct) not in seen:
            break
    foil = correct.copy()
    changed = ROLES.index(random.choice(pair))
    foil[changed] = random.choice(LETTERS.replace(correct[changed], ""))
    return "".join(correct), "".join(foil)
