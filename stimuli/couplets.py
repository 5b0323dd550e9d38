"""Heit's (1995) Table 1."""

from collections.abc import Iterable
from typing import NamedTuple

from .errors import CitywError


class Couplet(NamedTuple):
    """Two pairs of opposites. Features at the same place in the two pairs are congruent."""

    first: tuple[str, str]
    second: tuple[str, str]


COUPLETS = {
    "parties": Couplet(("shy", "not shy"), ("does not attend parties often", "attends parties often")),
    "jogging": Couplet(
        ("jogs regularly", "does not jog regularly"),
        ("owns expensive running shoes", "does not own expensive running shoes"),
    ),
    "travel": Couplet(
        ("travels two or more times per year", "travels less than two times per year"),
        ("has frequent flyer number", "does not have frequent flyer number"),
    ),
    "television": Couplet(
        ("watches more TV than average", "watches less TV than average"),
        ("reads books less than average", "reads books more than average"),
    ),
    "charity": Couplet(("generous", "not generous"), ("donates to charity", "does not donate to charity")),
}
CONGRUENT_SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)


def feature_codes(pairings: Iterable[tuple[str, str, str, bool]]) -> dict[tuple[str, str], tuple[int, int]]:
    """Work out each feature's pair and place from rows of (couplet, feature, feature, congruent).

    Data files do not list the couplets, but two features on one row are in different pairs, and
    have the same place just when they are congruent.
    """
    links: dict[tuple[str, str], set[tuple[str, bool]]] = {}
    for name, one, other, congruent in pairings:
        links.setdefault((name, one), set()).add((other, congruent))
        links.setdefault((name, other), set()).add((one, congruent))

    table = [
        feature.casefold() for couplet in COUPLETS.values() for feature in couplet.first + couplet.second
    ]
    rank = {feature: n for n, feature in enumerate(table)}
    codes: dict[tuple[str, str], tuple[int, int]] = {}
    for start in sorted(links, key=lambda key: (rank.get(key[1].casefold(), len(table)), key)):
        if start in codes:
            continue
        name = start[0]
        taken = {code for (couplet, _), code in codes.items() if couplet == name}
        codes[start] = (0, int((0, 0) in taken))
        reached = [start]
        for key in reached:
            pair, place = codes[key]
            for feature, congruent in sorted(links[key]):
                code = (1 - pair, place if congruent else 1 - place)
                if (name, feature) not in codes:
                    reached.append((name, feature))
                if codes.setdefault((name, feature), code) != code:
                    raise CitywError(
                        f"couplet {name!r}: the rows disagree on whether {key[1]!r} and {feature!r} are congruent"
                    )
    return codes
