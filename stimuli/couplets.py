"""Heit's (1995) Table 1."""

from typing import NamedTuple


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
