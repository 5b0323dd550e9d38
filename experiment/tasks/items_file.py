"""Reading and checking the file in which a lab lists its own items."""

import difflib
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PureWindowsPath

from ...stimuli.errors import CitywError, choose
from ...stimuli.problems import (
    ITEM_CODE,
    MOST_ATTRIBUTES,
    MOST_CATEGORIES,
    MOST_ITEMS,
    MOST_PROBLEMS,
    Item,
    by_problem,
)
from ...stimuli.trial import HIDDEN, PHASES, STUDY, TEST
from ..files.spreadsheet import MISSING_MARKS, read_table

_MOST_BYTES = 5_000_000
_LONGEST_NAME = 40
# The problem of a file that has no such column.
_ONLY_PROBLEM = "main"


def read_items(path: Path) -> tuple[Item, ...]:
    """Read an items file, or name the first row that is wrong."""
    if path.is_file() and path.stat().st_size > _MOST_BYTES:
        raise CitywError(f"{path}: is over the limit of {_MOST_BYTES // 10**6} MB for an items file")
    table = read_table(path, required=("item", "category"))
    # Other columns are the lab's own, but ignoring a misspelt one would change the design.
    missing = [name for name in Item._fields if name not in table.header]
    for name in table.header:
        if name not in Item._fields and (close := difflib.get_close_matches(name, missing, n=1, cutoff=0.8)):
            raise CitywError(f"{path}: unknown column {name!r}: did you mean {close[0]}?")
        if name in Item._fields and table.header.count(name) > 1:
            raise CitywError(f"{path}: two columns are named {name!r}")

    def numbered() -> Iterator[tuple[int, Item]]:
        for line, cells in zip(table.lines, table.rows, strict=True):
            row = {"problem": _ONLY_PROBLEM} | dict(zip(table.header, cells, strict=True))
            yield line, Item(*(row.get(name, "") for name in Item._fields))

    return checked_items(numbered(), str(path))


def with_checksum(row: Item, folder: Path) -> Item:
    """Add the checksum of a row's picture. One that cannot be read is refused later, by those who show it."""
    try:
        checksum = f"{zlib.crc32((folder / row.picture).read_bytes()):08x}" if row.picture else ""
    except (OSError, ValueError):
        checksum = ""
    return row._replace(checksum=checksum)


def checked_items(numbered: Iterable[tuple[int, Item]], source: str) -> tuple[Item, ...]:
    """Return rows in their standard spelling, or name the first that is wrong."""
    rows: list[tuple[int, Item]] = []
    problems: dict[str, list[Item]] = {}
    for line, typed in numbered:
        try:
            row = _tidy(typed)
            _check_name("problem", row.problem, list(problems), MOST_PROBLEMS)
            _check_against(row, problems.setdefault(row.problem, []))
        except CitywError as error:
            raise CitywError(f"{source}, row {line}: {error}") from None
        problems[row.problem].append(row)
        rows.append((line, row))
    if not rows:
        raise CitywError(f"{source}: lists no items")
    whole = by_problem(row for _, row in rows)
    for line, row in rows:
        categories = whole[row.problem].categories
        if len(categories) < 2:
            raise CitywError(
                f"{source}, row {line}: {row.problem} needs study rows in at least two categories"
            )
        if row.category and row.category not in categories:
            raise CitywError(f"{source}, row {line}: no study row of {row.problem} teaches {row.category!r}")
    return tuple(row for _, row in rows)


def _tidy(row: Item) -> Item:
    if not re.fullmatch(r"\w[\w .-]*", row.problem):
        raise CitywError(
            f"the problem needs a name of letters, digits, spaces and hyphens, not {row.problem!r}"
        )
    if not re.fullmatch(ITEM_CODE, row.item.lower()):
        raise CitywError(
            f"the item {row.item[:40]!r} is not one letter, digit or {HIDDEN} for each of up to "
            f"{MOST_ATTRIBUTES} attributes"
        )
    phase = choose("phase", row.phase or STUDY, PHASES)
    if phase == STUDY and not row.category:
        raise CitywError(f"{row.item} has no category: give it one, or write {TEST} in a column named phase")
    if row.category and row.category.lower() in MISSING_MARKS:
        raise CitywError(
            f"the category {row.category!r} would be read as no answer: rename it, or empty the cell"
        )
    if row.picture and row.words:
        raise CitywError(f"{row.item} has both a picture and words: keep one")
    # A Windows path splits on both kinds of slash.
    picture = PureWindowsPath(row.picture)
    if picture.anchor:
        raise CitywError("give the picture's place within the study folder, such as pictures/cat.png")
    return row._replace(
        item=row.item.lower(),
        category=" ".join(row.category.split()),
        phase=phase,
        picture=picture.as_posix() if row.picture else "",
    )


def _check_name(kind: str, name: str, known: list[str], most: int) -> None:
    if name in known:
        return
    if len(name) > _LONGEST_NAME:
        raise CitywError(f"the name of the {kind} is over the limit of {_LONGEST_NAME} letters")
    for other in known:
        if other.casefold().replace("_", "-") == name.casefold().replace("_", "-"):
            raise CitywError(f"the {kind} {name!r} is spelt {other!r} above")
    if len(known) == most:
        raise CitywError(f"the {kind} {name!r} is one more than the limit of {most}")


def _check_against(row: Item, above: list[Item]) -> None:
    """Compare a row with the earlier ones of its problem."""
    if len(above) == MOST_ITEMS:
        raise CitywError(f"{row.problem} has more than the limit of {MOST_ITEMS} rows")
    if row.category:
        _check_name(
            "category", row.category, list({other.category for other in above} - {""}), MOST_CATEGORIES
        )
    if not above:
        return
    first = above[0]
    if len(row.item) != len(first.item):
        raise CitywError(
            f"{row.item} has another number of attributes than {first.item}; if a spreadsheet dropped "
            "leading zeros, format the column as text and type them again"
        )
    if _shown_as(row) != _shown_as(first):
        raise CitywError(f"{row.item} has {_shown_as(row)}, but {first.item} has {_shown_as(first)}")
    same = next((other for other in above if other.item == row.item), row)
    if (same.picture, same.words) != (row.picture, row.words):
        raise CitywError(
            f"{row.item} is shown differently above: give each picture or text a code of its own"
        )


def _shown_as(row: Item) -> str:
    if row.picture:
        return "a picture"
    return "words" if row.words else "no picture or words"
