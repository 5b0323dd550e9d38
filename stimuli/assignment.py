"""How one participant's abstract items map onto drawn animals."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Self

from .trial import HIDDEN, LETTERS

ATTRIBUTES = ("head", "body", "texture", "tail", "legs", "habitat", "time")

# A value (0, 1 or 2) for each of ATTRIBUTES, or None where the attribute is hidden.
Look = tuple[int | None, ...]


@dataclass(frozen=True)
class Assignment:
    """For each role, the attribute that plays it and the drawn value of each letter."""

    attributes: tuple[str, ...]
    values: tuple[tuple[int, ...], ...]

    @classmethod
    def shuffled(cls, attributes: Sequence[str], levels: int, random: Random) -> Self:
        """Give the attributes their roles, and their first `levels` values their letters, at random."""
        values = tuple(tuple(random.sample(range(levels), levels)) for _ in attributes)
        return cls(tuple(random.sample(attributes, len(attributes))), values)

    def look(self, item: str) -> Look:
        """Return what to draw for an item. Attributes with no role keep their first value."""
        drawn = {
            attribute: None if letter == HIDDEN else values[LETTERS.index(letter)]
            for attribute, values, letter in zip(self.attributes, self.values, item, strict=True)
        }
        return tuple(drawn.get(attribute, 0) for attribute in ATTRIBUTES)

    def __str__(self) -> str:
        """Spell it for the log: `tail:201 head:012` means that role A is the tail, and its `a` is value 2."""
        return " ".join(
            f"{attribute}:{''.join(map(str, values))}"
            for attribute, values in zip(self.attributes, self.values, strict=True)
        )
