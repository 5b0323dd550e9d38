"""The animals: study passes, then forced choices (Billman & Knutson's Experiments 2 and 3)."""

import itertools
from functools import cache
from operator import itemgetter
from random import Random

from ...stimuli.structures import CORRELATED_SETS, ROLES, correlations
from ...stimuli.trial import HIDDEN, LETTERS, SIDES, STUDY, TEST, Trial
from .settings import AnimalsSettings

# The 13 columns of the 27-run orthogonal array: sums of multiples of x, y and z, modulo 3.
_RUNS = tuple(itertools.product(range(3), repeat=3))
_COLUMNS = tuple(
    tuple((a * x + b * y + c * z) % 3 for x, y, z in _RUNS) for a, b, c in _RUNS if (a or b or c) == 1
)


def trials(settings: AnimalsSettings, condition: str, random: Random) -> list[Trial]:
    """Return one participant's trials."""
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
        while (members := _test_pair(settings, condition, pair, items, random)) in used:
            pass
        used.add(members)
        left, right = members if side == SIDES[0] else members[::-1]
        sequence.append(Trial(len(sequence) + 1, TEST, 1, left=left, right=right, correct_response=side))
    return sequence


@cache
def _factors(condition: str) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """Return the sets of roles that vary independently, and the set that each role is in."""
    sets = CORRELATED_SETS[condition]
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
    """Hide whatever would show a second correlation, then uncorrelated roles until two are hidden."""
    hidden: list[str] = []
    for roles in CORRELATED_SETS[condition]:
        hidden += [role for role in roles if role not in pair] if pair[0] in roles else random.choice(roles)
    free = [roles for roles in reversed(_factors(condition)[0]) if len(roles) == 1]
    missing = 2 - len(hidden)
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
