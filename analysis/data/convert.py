"""From text to typed values, with the checks that need only one row."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...experiment.storage.columns import COLUMNS
from ...stimuli.couplets import COUPLETS
from ...stimuli.errors import CitywError
from ...stimuli.structures import CONDITIONS, ROLES, SIX_TYPES_ITEMS, SORT_ITEMS
from ...stimuli.trial import (
    ANIMALS,
    CITY_W,
    HIDDEN,
    LABELS,
    LETTERS,
    PHASES,
    SIDES,
    SIX_TYPES,
    SORT,
    STUDY,
    TASKS,
    TEST,
)
from . import cells
from .sheet import Coded, Mask, Sheet

REQUIRED = ("participant", "task", "trial", "phase", "block", "response")
# City W's responses are kept apart from the other tasks' until the end, as they are numbers.
RATING = "response: rating"

Parser = Callable[[str], object]
_TEST_ANIMAL = cells.item(LETTERS + HIDDEN, len(ROLES))
_PAIRING: dict[str, Parser] = {
    "couplet": cells.wording,
    "feature_1": cells.wording,
    "feature_2": cells.wording,
    "congruent": cells.boolean,
}
# What each kind of trial has. All but the response is required, and other tasks' fields are emptied.
_FIELDS: dict[tuple[str, str], dict[str, Parser]] = {
    (CITY_W, STUDY): _PAIRING,
    (CITY_W, TEST): _PAIRING,
    (ANIMALS, STUDY): {
        "condition": cells.keyword(CONDITIONS[ANIMALS]),
        "item": cells.item(LETTERS, len(ROLES)),
    },
    (ANIMALS, TEST): {
        "condition": cells.keyword(CONDITIONS[ANIMALS]),
        "left": _TEST_ANIMAL,
        "right": _TEST_ANIMAL,
        "correct_response": cells.keyword(SIDES),
        "response": cells.keyword(SIDES),
    },
    (SORT, TEST): {
        "item": cells.keyword(SORT_ITEMS),
        "response": lambda text: cells.label(text.upper()),
    },
    (SIX_TYPES, STUDY): {
        "condition": cells.keyword(CONDITIONS[SIX_TYPES]),
        "item": cells.keyword(SIX_TYPES_ITEMS),
        "correct_response": cells.keyword(LABELS),
        "response": cells.keyword(LABELS),
    },
}
_COMMON: dict[str, Parser] = {
    "participant": cells.identifier,
    "task": cells.keyword(TASKS),
    "trial": cells.integer,
    "phase": cells.keyword(PHASES),
    "block": cells.integer,
}
_BY_KIND: dict[str, Parser] = {"text": cells.label, "integer": cells.integer, "boolean": cells.boolean}
_PUBLISHED_WORDING = [
    text for name, couplet in COUPLETS.items() for text in (name, *couplet.first, *couplet.second)
]


def convert(text: Sheet) -> Sheet:
    """Return the sheet with every known column parsed. Other columns pass through."""
    for source in text.sources:
        for name in REQUIRED:
            if name not in source.columns:
                raise CitywError(missing_column(source.name, name))
    columns = {name: text.parse(name, parser) for name, parser in _COMMON.items()}
    # A sort has one phase, whatever another program calls it.
    is_sort = columns["task"].equals(SORT)
    columns["phase"] = columns["phase"].overlaid(Coded.of(is_sort.astype(np.intp), [None, TEST]))
    for name in _COMMON:
        _require(text, name, ~columns[name].filled)
    kinds = {kind: columns["task"].equals(kind[0]) & columns["phase"].equals(kind[1]) for kind in _FIELDS}
    text.refuse(
        ~np.any(list(kinds.values()), axis=0),
        lambda _: f"every {SIX_TYPES} trial gives feedback, so its phase must be {STUDY}",
    )

    columns |= _task_fields(text, kinds)
    columns |= _ratings(text, kinds[CITY_W, TEST])
    unasked = text.parse("response", cells.label, kinds[CITY_W, STUDY] | kinds[ANIMALS, STUDY])
    text.refuse(unasked.filled, lambda row: f"a study trial takes no response, but has {unasked[row]!r}")
    for name, column in COLUMNS.items():
        if name not in columns and column.kind == "number":
            columns[name] = text.parse_numbers(name, cells.number)
        elif name not in columns:
            columns[name] = text.parse(name, _BY_KIND[column.kind])

    typed = replace(text, columns=text.columns | columns)
    typed.refuse(typed["block"].numbers() < 0, lambda row: f"block {typed['block'][row]} is below 0")
    _check_test_pairs(typed, kinds[ANIMALS, TEST])
    return typed


def missing_column(source: str, name: str) -> str:
    """Return the message for a column that a file lacks."""
    return f"{source}: no column named {name!r} (if it has another name, use --column THEIRS={name})"


def _require(text: Sheet, name: str, lacking: Mask) -> None:
    if lacking.any():
        source = text.sources[text.source[lacking.argmax()]]
        if name not in source.columns:
            raise CitywError(missing_column(source.name, name))
        text.refuse(lacking, lambda _: f"{name} has no value")


def _task_fields(text: Sheet, kinds: dict[tuple[str, str], Mask]) -> dict[str, Coded]:
    columns = {name: Coded.blank(len(text)) for fields in _FIELDS.values() for name in fields}
    for kind, rows in kinds.items():
        for name, parser in _FIELDS[kind].items() if rows.any() else ():
            parsed = text.parse(name, parser, rows)
            if name != "response":
                _require(text, name, rows & ~parsed.filled)
            columns[name] = columns[name].overlaid(parsed)
    return columns | _one_spelling(columns, "couplet") | _one_spelling(columns, "feature_1", "feature_2")


def _one_spelling(columns: dict[str, Coded], *names: str) -> dict[str, Coded]:
    """Spell each text as Heit did, or else as most rows do. The columns come to share their codes."""
    texts = [text for name in names for text in columns[name].values]
    starts = np.cumsum([0, *(len(columns[name].values) for name in names)])
    codes = {name: columns[name].codes + start for name, start in zip(names, starts, strict=False)}
    uses = np.bincount(np.concatenate(list(codes.values())), minlength=len(texts))
    by_use = [texts[code] for code in np.argsort(uses, kind="stable") if texts[code]]
    spelling = {text.casefold(): text for text in by_use + _PUBLISHED_WORDING}
    values = [text and spelling[text.casefold()] for text in texts]
    return {name: Coded.of(codes[name], values) for name in names}


def _ratings(text: Sheet, questions: Mask) -> dict[str, Coded]:
    observed = text.parse_numbers("observed", cells.proportion, questions)
    _require(text, "observed", questions & ~observed.filled)
    ratings = text.parse_numbers("response", cells.rating, questions)
    _check_range(text, "observed", observed, 1)
    _check_range(text, "the rating", ratings, 100)
    # Without rounding, 1 - 0.7 and 0.3 would be two cells of the design.
    return {"observed": Coded(observed.codes, observed.values.round(9)), RATING: ratings}


def _check_range(text: Sheet, name: str, column: Coded, top: int) -> None:
    numbers = column.numbers()
    text.refuse((numbers < 0) | (numbers > top), lambda row: f"{name} {numbers[row]:g} is outside 0 to {top}")


def _check_test_pairs(sheet: Sheet, rows: Mask) -> None:
    left, right = (
        sheet[side]
        .values.astype(f"U{len(ROLES)}")
        .view("U1")
        .reshape(-1, len(ROLES))[sheet[side].codes[rows]]
        for side in SIDES
    )
    unlike = np.zeros_like(rows)
    unlike[rows] = ((left == HIDDEN) != (right == HIDDEN)).any(axis=1) | (left == right).all(axis=1)
    sheet.refuse(
        unlike,
        lambda row: (
            f"left {sheet['left'][row]} and right {sheet['right'][row]} "
            "must differ, and must hide the same attributes"
        ),
    )
