"""A classification problem: its items, their categories, and how each is shown."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from .structures import FIVE_FOUR, FIVE_FOUR_TRANSFER, SIX_TYPES_ITEMS, SIX_TYPES_LABELS
from .trial import HIDDEN, LETTERS, STUDY, TEST

MOST_ATTRIBUTES, MOST_CATEGORIES, MOST_ITEMS, MOST_PROBLEMS = 20, 6, 500, 20
ITEM_CODE = rf"[a-z0-9{HIDDEN}]{{1,{MOST_ATTRIBUTES}}}"


class Item(NamedTuple):
    """A row of an items file. With no picture and no words, it is drawn as an animal."""

    problem: str
    item: str
    category: str = ""
    phase: str = STUDY
    picture: str = ""
    words: str = ""
    # Of the picture file, so that replacing it changes the design. It is computed, never typed.
    checksum: str = ""


@dataclass(frozen=True)
class Problem:
    """The rows of one problem. A pass through the training shows each study row once."""

    rows: tuple[Item, ...]

    @cached_property
    def training(self) -> list[Item]:
        """The rows that are shown with feedback."""
        return [row for row in self.rows if row.phase == STUDY]

    @cached_property
    def categories(self) -> list[str]:
        """The names that feedback gives, in alphabetical order."""
        return sorted({row.category for row in self.training})

    @cached_property
    def by_code(self) -> dict[str, Item]:
        """A row for each distinct item."""
        return {row.item: row for row in self.rows}

    @cached_property
    def values(self) -> list[list[str]]:
        """The letters or digits that each attribute takes, in alphabetical order."""
        return [sorted(set(symbols) - {HIDDEN}) for symbols in zip(*self.by_code, strict=True)]

    @cached_property
    def uncertain(self) -> set[str]:
        """The training items that belong to a category only some of the time."""
        last = {row.item: row.category for row in self.training}
        return {row.item for row in self.training if row.category != last[row.item]}

    @property
    def is_drawn(self) -> bool:
        """Whether its items are shown as animals."""
        return not (self.rows[0].picture or self.rows[0].words)

    def test(self, with_training: bool) -> list[Item]:
        """Return the rows of one pass through the test. An uncertain item has no right answer there."""
        listed = [row for row in self.rows if row.phase == TEST]
        if not with_training:
            return listed
        codes = {row.item for row in listed}
        trained = {row.item: row for row in self.training if row.item not in codes}
        return listed + [
            row._replace(category="") if row.item in self.uncertain else row for row in trained.values()
        ]

    def letters(self, code: str) -> str:
        """Respell an item for drawing: each attribute's values become a, b and c, in alphabetical order."""
        return "".join(
            HIDDEN if symbol == HIDDEN else LETTERS[values.index(symbol)]
            for symbol, values in zip(code, self.values, strict=True)
        )


def by_problem(rows: Iterable[Item]) -> dict[str, Problem]:
    """Return the problems in the order of their first rows."""
    grouped: dict[str, list[Item]] = {}
    for row in rows:
        grouped.setdefault(row.problem, []).append(row)
    return {name: Problem(tuple(members)) for name, members in grouped.items()}


SIX_TYPES_PROBLEMS = by_problem(
    Item(name, item, label)
    for name, labels in SIX_TYPES_LABELS.items()
    for item, label in zip(SIX_TYPES_ITEMS, labels, strict=True)
)
FIVE_FOUR_NAME = "5-4"
FIVE_FOUR_ROWS = (
    *(Item(FIVE_FOUR_NAME, item, label) for label, items in FIVE_FOUR.items() for item in items),
    *(Item(FIVE_FOUR_NAME, item, phase=TEST) for item in FIVE_FOUR_TRANSFER),
)
