"""The logical structure of the items in the three picture tasks.

An item is one letter for each role (A, B, ...), so `aab` has the first value on roles A and B.
"""

import itertools
import re

from .errors import CitywError

ROLES = "ABCDEFG"

# Billman & Knutson (1996): the sets of roles whose values always go together.
CORRELATED_SETS = {
    "exp2-isolating": ("AB",),
    "exp2-structured": ("ABCD",),
    "exp3-isolating": ("AB", "CD", "EF"),
    "exp3-structured": ("ABC",),
}

# Gureckis & Love (2002), Table 3: the two families of Medin, Wattenmaker & Hampson (1987).
SORT_FAMILIES = (("aaaa", "aaab", "aaba", "abaa", "baaa"), ("bbbb", "bbba", "bbab", "babb", "abbb"))
SORT_ITEMS = SORT_FAMILIES[0] + SORT_FAMILIES[1]

# Gureckis & Love (2002), Table 4: the category of each of the eight items, in this order.
SIX_TYPES_ITEMS = tuple("".join(letters) for letters in itertools.product("ab", repeat=3))
SIX_TYPES_LABELS = {
    "type-1": "AAAABBBB",
    "type-2": "AABBBBAA",
    "type-3": "BBBAABAA",
    "type-4": "BBBABAAA",
    "type-5": "BBBAAAAB",
    "type-6": "BAABABBA",
}


def animals_condition(name: str) -> str:
    """Return a published condition, or a lab's own sets in their one spelling: `ed + cab` is `ABC+DE`."""
    for published in CORRELATED_SETS:
        if re.sub(r"[\s_-]", "", name.lower()) == published.replace("-", ""):
            return published
    sets = ["".join(sorted(roles.strip())) for roles in name.upper().split("+")]
    together = "".join(sets)
    if not set(together) <= set(ROLES):
        raise CitywError(
            f"is not one of {', '.join(CORRELATED_SETS)}, nor sets of the roles A to G, such as ABC+DE"
        )
    if min(map(len, sets)) < 2:
        raise CitywError("has a set of fewer than two roles: leave out the roles that vary freely")
    if repeated := [role for role in ROLES if together.count(role) > 1]:
        raise CitywError(f"has the role {repeated[0]} twice: roles that go together belong in one set")
    return "+".join(sorted(sets))


def correlated_sets(condition: str) -> tuple[str, ...]:
    """Return the sets of roles that go together. A lab's own condition is named by them."""
    return CORRELATED_SETS.get(condition) or tuple(condition.split("+"))


def correlations(condition: str) -> list[str]:
    """Return every correlated pair of roles in an animals condition, such as `AB`."""
    return [
        "".join(pair) for roles in correlated_sets(condition) for pair in itertools.combinations(roles, 2)
    ]


# Medin & Schaffer (1978), Experiments 2 and 3: the items of each category, and those that only the test shows.
FIVE_FOUR = {"A": ("1110", "1010", "1011", "1101", "0111"), "B": ("1100", "0110", "0001", "0000")}
FIVE_FOUR_TRANSFER = ("1001", "1000", "1111", "0010", "0101", "0011", "0100")
