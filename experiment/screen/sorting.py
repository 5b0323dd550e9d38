"""The sort: ten animals into two piles of five, by dragging or with keys."""

from ...stimuli.trial import SIDES
from ..tasks.kinds import Said, Sort
from .events import Key, Pointer
from .menus import button, note
from .script import Script
from .shapes import ACCENT, BAD, CARD, LINE, MUTED, Box, Drawing, Placed, Scene, Text

_PILE_SIZE = 5
_CARD_HEIGHT, _ACROSS, _DOWN = 0.174, 0.246, 0.186
_PILE_X, _PILE_Y = (-0.395, 0.395), -0.115
_MOVES = {"left": -1, "right": 1, "up": -_PILE_SIZE, "down": _PILE_SIZE}


def _in_pile(pile_x: float, place: int) -> tuple[float, float]:
    """Return the centre of one of a pile's six places. The first holds its name."""
    row, column = divmod(place, 3)
    return pile_x + (column - 1) * _ACROSS, _PILE_Y + (0.5 - row) * _DOWN


class Sorting:
    """Animals start in a tray. Each can be moved again until two full piles are confirmed."""

    def __init__(self, script: Script, sort: Sort) -> None:
        self._script = script
        self._sort = sort
        self._pile_x = dict(zip(sort.piles, _PILE_X, strict=True))
        self._pictures = [Drawing(look, _CARD_HEIGHT) for look in sort.looks]
        # Animal -> pile, in the order of placing.
        self._piles: dict[int, str] = {}
        self._outlined: int | None = 0
        # Where the outlined animal is while it is dragged, and where on it the pointer holds it.
        self._carried: tuple[float, float] | None = None
        self._grip = (0.0, 0.0)
        self._refused = False

    @property
    def _complete(self) -> bool:
        return len(self._piles) == len(self._pictures)

    def _members(self, label: str) -> list[int]:
        return [animal for animal, pile in self._piles.items() if pile == label]

    def _position(self, animal: int) -> tuple[float, float]:
        if label := self._piles.get(animal):
            return _in_pile(self._pile_x[label], self._members(label).index(animal) + 1)
        row, column = divmod(animal, _PILE_SIZE)
        return (column - 2) * _ACROSS, 0.39 - row * _DOWN

    def scene(self) -> Scene:
        """Return how it looks."""
        say = self._script.say
        parts = []
        for (label, name), side in zip(self._sort.piles.items(), SIDES, strict=True):
            count = f"{len(self._members(label))} / {_PILE_SIZE}  ({self._script.key_labels[side]})"
            x, y = _in_pile(self._pile_x[label], 0)
            parts += [
                Placed(Box(0.765, 0.395, CARD, LINE), self._pile_x[label], _PILE_Y, label),
                Placed(Text(name, 0.036, 0.22, 0.08, bold=True), x, y + 0.025),
                Placed(Text(Said(count, f"keys.{side}"), 0.026, 0.22, 0.05, MUTED), x, y - 0.03),
            ]
        for animal in sorted(range(len(self._pictures)), key=lambda animal: animal == self._outlined):
            picture, (x, y) = self._pictures[animal], self._position(animal)
            if animal == self._outlined:
                x, y = self._carried or (x, y)
                parts.append(
                    Placed(Box(picture.width + 0.018, picture.height + 0.018, ACCENT, radius=0.009), x, y)
                )
            parts.append(Placed(picture, x, y, str(animal)))
        if self._refused:
            parts.append(note(self._sort.pile_full, -0.36, BAD))
        else:
            parts.append(note(self._sort.ready if self._complete else self._sort.hint, -0.36))
        return Scene(
            "sort", parts + button(say("confirm"), 0, -0.445, "confirm" if self._complete else None, True)
        )

    def handle(self, event: Key | Pointer) -> list[str] | None:
        """Return each animal's pile once the sort is confirmed."""
        confirmed = self._press(event) if isinstance(event, Key) else self._point(event)
        return [self._piles[n] for n in range(len(self._pictures))] if confirmed and self._complete else None

    def _press(self, key: Key) -> bool:
        keys = self._script.keys
        pile = dict(zip((keys.left, keys.right), self._sort.piles, strict=True)).get(key.digit or key.name)
        if pile and self._outlined is not None:
            self._put(self._outlined, pile)
        elif key.name in _MOVES and not pile:
            start = self._outlined
            self._outlined = 0 if start is None else (start + _MOVES[key.name]) % len(self._pictures)
        elif key.name == "backspace" and self._piles:
            self._outlined = self._outlined if self._outlined in self._piles else next(reversed(self._piles))
            del self._piles[self._outlined]
            self._refused = False
        return key.name in ("enter", keys.next)

    def _point(self, pointer: Pointer) -> bool:
        if pointer.action == "down":
            target = self.scene().target_at(pointer.x, pointer.y) or ""
            if target.isdecimal():
                self._outlined = int(target)
                x, y = self._position(self._outlined)
                self._grip, self._carried = (x - pointer.x, y - pointer.y), (x, y)
            # Tapping an animal and then a pile suits a trackpad better than dragging.
            elif target in self._sort.piles and self._outlined is not None:
                self._put(self._outlined, target)
            return target == "confirm"
        if self._carried and self._outlined is not None:
            self._carried = pointer.x + self._grip[0], pointer.y + self._grip[1]
            if pointer.action == "up":
                self._drop(self._outlined, pointer)
        return False

    def _drop(self, animal: int, pointer: Pointer) -> None:
        self._carried = None
        others = Scene("", [part for part in self.scene().parts if part.target != str(animal)])
        target = others.target_at(pointer.x, pointer.y) or ""
        under = int(target) if target.isdecimal() else None
        pile = None if under is None else self._piles.get(under)
        if target in self._sort.piles:
            pile = target
        origin = self._piles.get(animal)
        if pile == origin:
            return
        if pile is None:
            del self._piles[animal]
            return
        # Dropped on an animal in a full pile, it changes places with that one.
        if under is not None and len(self._members(pile)) == _PILE_SIZE:
            del self._piles[under]
            if origin:
                self._piles[under] = origin
        self._put(animal, pile)

    def _put(self, animal: int, pile: str) -> None:
        self._carried = None
        self._refused = self._piles.get(animal) != pile and len(self._members(pile)) == _PILE_SIZE
        if not self._refused:
            self._piles.pop(animal, None)
            self._piles[animal] = pile
            self._outlined = next((n for n in range(len(self._pictures)) if n not in self._piles), None)
