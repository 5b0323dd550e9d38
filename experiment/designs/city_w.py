"""City W: test blocks around study blocks (Heit, 1995)."""

import itertools
from random import Random

from ...stimuli.couplets import Couplet
from ...stimuli.trial import STUDY, TEST, Trial
from .settings import CityWSettings

# couplet, feature_1, feature_2, congruent, observed
_Pairing = tuple[str, str, str, bool, float | None]


def trials(settings: CityWSettings, random: Random) -> list[Trial]:
    """Return one participant's trials."""
    names = random.sample(list(settings.couplets), len(settings.shares))
    descriptions: list[_Pairing] = []
    cells: list[list[_Pairing]] = []
    for name, share in zip(names, settings.shares, strict=True):
        descriptions += _descriptions(name, settings.couplets[name], share, settings.descriptions)
        cells += [_questions(name, settings.couplets[name], share, congruent) for congruent in (True, False)]

    sequence: list[Trial] = []
    for block in range(settings.study_blocks + 1):
        if settings.draw == "free":
            questions = random.sample(list(itertools.chain(*cells)), settings.questions * len(cells))
        else:
            questions = [question for cell in cells for question in random.sample(cell, settings.questions)]
        for phase, pairings in ((STUDY, descriptions if block else []), (TEST, questions)):
            random.shuffle(pairings)
            sequence += [
                Trial(n, phase, block, *pairing) for n, pairing in enumerate(pairings, len(sequence) + 1)
            ]
    return sequence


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
