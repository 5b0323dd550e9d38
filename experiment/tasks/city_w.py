"""City W: test blocks around study blocks (Heit, 1995)."""

import itertools
from collections.abc import Iterator, Sequence
from random import Random
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ...stimuli.couplets import CONGRUENT_SHARES, COUPLETS, Couplet
from ...stimuli.trial import CITY_W, STUDY, TEST, Trial
from ..reworded import NUMBERED_PERSON
from ..sections import Exposure, Seconds, Section, TaskWording, Words
from .kinds import Card, Rate, Said, Say, Watch
from .task import NO_RESPONSE, Design, Response, Task

# couplet, feature_1, feature_2, congruent, observed
_Pairing = tuple[str, str, str, bool, float | None]


class CityWSettings(Section):
    """City W (Heit, 1995)."""

    study_blocks: int = Field(
        4, ge=1, le=20, description="Study blocks. A test block comes before and after each."
    )
    descriptions: int = Field(
        4, ge=1, le=20, description="Descriptions of each category, such as shy people, in a study block."
    )
    shares: tuple[Annotated[float, Field(ge=0, le=1)], ...] = Field(
        CONGRUENT_SHARES,
        min_length=2,
        description="The shares of congruent pairings. Each goes to one couplet, at random, and may repeat.",
    )
    questions: int = Field(
        2, ge=1, le=4, description="Questions in a test block for each couplet and congruence, out of 4."
    )
    draw: Literal["balanced", "free"] = Field(
        "balanced",
        description='"balanced" fills every cell of the ANOVA; "free" draws from all questions, as Heit did.',
    )
    exposure: Exposure = Field(3.5, description="Seconds that a description stays on the screen.")
    gap: Seconds = Field(0.25, description="Seconds of blank screen between trials.")
    couplets: dict[str, Couplet] = Field(
        COUPLETS,
        description="Two pairs of opposites each. Features at the same place in the two pairs are congruent.",
    )

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        if len(self.couplets) < len(self.shares):
            raise ValueError(f"{len(self.shares)} shares need as many couplets, not {len(self.couplets)}")
        if len(set(self.shares)) < 2:
            raise ValueError("shares needs two different values, as sensitivity is a slope over them")
        for share in self.shares:
            if abs(share * self.descriptions - round(share * self.descriptions)) > 1e-9:
                raise ValueError(
                    f"a share of {share} is not a whole number of {self.descriptions} descriptions"
                )
        for name, couplet in self.couplets.items():
            if len({feature.strip().casefold() for feature in couplet.first + couplet.second} - {""}) < 4:
                raise ValueError(f"the couplet {name!r} needs four different features")
        return self


class CityWWording(TaskWording):
    """City W. The question is in Heit's words."""

    instructions: Words = (
        "People in City W\n\n"
        "You will see descriptions of people who live in City W, a city located in Illinois.\n\n"
        "Before the first descriptions, and again after each set, you will be asked how likely it is that "
        "a person from City W has a certain characteristic.\n\n"
        "Answer from 0% (certainly not) to 100% (certainly). If you are unsure, give your best guess."
    )
    check: Words = Field(
        "What does a high percentage mean in your answers?",
        description='The comprehension check. "" leaves it out.',
    )
    check_options: tuple[Words, ...] = (
        "I like the person",
        "The person probably has the characteristic",
        "The person probably lacks the characteristic",
    )
    check_answer: int = Field(2, description="The number of the right option, from 1.")
    debrief: Words = (
        "About the people in City W\n\n"
        "Some descriptions agreed with what most of us expect, and others did not. "
        "Your answers show how people weigh what they already believe against what they see."
    )
    given: Words = "Consider a person from City W with the following characteristic:"
    asked: Words = "How likely is it that this person would also have this characteristic?"
    how_to_rate: Words = "Type a number or click the scale, then press Enter. Backspace corrects."
    out_of_range: Words = "Please give a whole number from 0 to 100."
    practice_given: Words = "owns a bicycle"
    practice_asked: Words = "was born in the summer"
    description: Words = Field(
        NUMBERED_PERSON,
        description="{number} shows that two like descriptions in a row are two people.",
    )
    study: Words = (
        "Descriptions: set {block} of {blocks}\n\n"
        "You will now see {count} people from City W, one at a time. Read each description carefully.\n\n"
        "The descriptions move on by themselves."
    )
    test: Words = (
        "Questions: set {block} of {blocks}\n\nYou will now answer {count} questions about people in City W."
    )


class CityWTask(Task):
    """People read descriptions, and rate how likely one feature is given another."""

    name = CITY_W
    title = "City W"
    settings_type = CityWSettings
    wording_type = CityWWording
    fields = ("couplet", "feature_1", "feature_2", "congruent", "observed")
    pilot_limits = {"study_blocks": 1, "questions": 1, "exposure": 0.3, "gap": 0.05}

    def for_pilot(self, settings: Section) -> Section:
        """A free draw of so few questions would leave cells of the ANOVA empty."""
        return super().for_pilot(settings).model_copy(update={"draw": "balanced"})

    def trials(self, settings: CityWSettings, condition: str, random: Random) -> list[Trial]:
        """Return one participant's trials."""
        names = random.sample(list(settings.couplets), len(settings.shares))
        descriptions: list[_Pairing] = []
        cells: list[list[_Pairing]] = []
        for name, share in zip(names, settings.shares, strict=True):
            descriptions += _descriptions(name, settings.couplets[name], share, settings.descriptions)
            cells += [
                _questions(name, settings.couplets[name], share, congruent) for congruent in (True, False)
            ]

        sequence: list[Trial] = []
        for block in range(settings.study_blocks + 1):
            if settings.draw == "free":
                questions = random.sample(list(itertools.chain(*cells)), settings.questions * len(cells))
            else:
                questions = [
                    question for cell in cells for question in random.sample(cell, settings.questions)
                ]
            for phase, pairings in ((STUDY, descriptions if block else []), (TEST, questions)):
                random.shuffle(pairings)
                sequence += [
                    Trial(n, phase, block, *pairing) for n, pairing in enumerate(pairings, len(sequence) + 1)
                ]
        return sequence

    def new_spelling(
        self, shown: dict[str, Any], before: CityWSettings, after: CityWSettings, label: str
    ) -> dict[str, str]:
        """A couplet is known by its name or its features, and a feature by its place in the couplet."""
        earlier = {_plain(name): couplet for name, couplet in before.couplets.items()}
        old = earlier.get(_plain(shown["couplet"]))
        if old is None:
            return {}
        names = [name for name in after.couplets if _plain(name) == _plain(shown["couplet"])]
        names += [
            name for name, couplet in after.couplets.items() if couplet == old and _plain(name) not in earlier
        ]
        if not names:
            return {}
        new = after.couplets[names[0]]
        spelling = dict(zip(map(_plain, old.first + old.second), new.first + new.second, strict=True))
        kept = {was for was, now in spelling.items() if was == _plain(now)}
        moved = (spelling.keys() & set(map(_plain, spelling.values()))) - kept
        if moved or not kept:
            return {"couplet": f"{shown['couplet']} ({label})"}
        features = {name: _plain(shown[name]) for name in ("feature_1", "feature_2")}
        mended = {name: spelling[was] for name, was in features.items() if was in spelling.keys() - kept}
        return mended if _plain(names[0]) in earlier else {"couplet": names[0]}

    def possible_responses(self, trial: Trial, design: Design) -> Sequence[Response]:
        return NO_RESPONSE if trial.phase == STUDY else range(101)

    def show(self, trial: Trial, design: Design, settings: CityWSettings, say: Say) -> Watch | Rate:
        features = _said(str(trial.couplet), (str(trial.feature_1), str(trial.feature_2)))
        if trial.phase == STUDY:
            block = [other for other in design.trials if (other.phase, other.block) == (STUDY, trial.block)]
            heading = say("description", number=block.index(trial) + 1, count=len(block))
            return Watch(Card(features), settings.exposure, settings.gap, heading)
        return _rating(features[0], features[1], settings.gap, say)

    def practice(self, say: Say) -> Rate:
        return _rating(say("practice_given"), say("practice_asked"), 0, say)

    def other_screens(self, settings: CityWSettings, say: Say) -> Iterator[Watch]:
        for name, couplet in settings.couplets.items():
            for opposites in couplet:
                yield Watch(Card(_said(name, opposites)), settings.exposure, settings.gap)

    def response_for(self, trial: Trial, design: Design, score: float) -> int:
        """A model's rating runs from 0 to 1."""
        return round(100 * score)


def _plain(text: str) -> str:
    return " ".join(text.split()).casefold()


def _said(couplet: str, features: Sequence[str]) -> list[Said]:
    return [Said(feature, f"city_w.couplets.{couplet}") for feature in features]


def _rating(given: Said, asked: Said, gap: float, say: Say) -> Rate:
    return Rate(say("given"), given, say("asked"), asked, say("how_to_rate"), say("out_of_range"), gap)


def _descriptions(name: str, couplet: Couplet, share: float, count: int) -> list[_Pairing]:
    congruence = [n < round(share * count) for n in range(count)]
    return [
        (name, couplet.first[value], couplet.second[value if congruent else 1 - value], congruent, None)
        for value in (0, 1)
        for congruent in congruence
    ]


def _questions(name: str, couplet: Couplet, share: float, congruent: bool) -> list[_Pairing]:
    observed = round(share if congruent else 1 - share, 9)
    return [
        (name, given[value], asked[value if congruent else 1 - value], congruent, observed)
        for given, asked in itertools.permutations(couplet)
        for value in (0, 1)
    ]
