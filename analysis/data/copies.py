"""The same ID in several places: a copy counts once, and anything else is refused."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ...experiment.storage.ids import twin_key
from ...stimuli.trial import Trial
from .checks import check_no_repeats, describe
from .convert import RATING
from .files import Found
from .sheet import Coded, Codes, Mask, Sheet, anywhere, first_rows, group


def merge_copies(sheet: Sheet, found: Found) -> Sheet:
    """Return each trial once, sorted by task, participant and trial, and note the files with copies."""
    _check_ids(sheet, found.withdrawn)
    sheet = _keep_pilots_apart(sheet, found.notes)
    parts = group(sheet.session, sheet.source)
    check_no_repeats(sheet, parts)
    # Of a session's copies, the longest comes first: the others may be backups made halfway.
    order = np.lexsort(
        (
            sheet.source,
            ~sheet["format"].filled,
            -np.bincount(parts)[parts],
            *(_ranks(sheet[name]) for name in ("trial", "participant", "task")),
        )
    )
    sheet = sheet.take(order)
    original = first_rows(group(sheet.session, sheet["trial"].codes))
    _check_copies_agree(sheet, original)
    copied = original != np.arange(len(sheet))
    files = np.unique(np.column_stack([sheet.source[copied], sheet.source[original[copied]]]), axis=0)
    repeats = [f"{sheet.sources[copy].name} repeats {sheet.sources[kept].name}" for copy, kept in files]
    if repeats:
        more = f", and {len(repeats) - 1} more such" if repeats[1:] else ""
        found.notes.append(f"copies count once: {repeats[0]}{more}")
    return sheet.take(np.flatnonzero(~copied))


def _keep_pilots_apart(sheet: Sheet, notes: list[str]) -> Sheet:
    """Stations that share no network give their pilots the same IDs, which must not block a real study."""
    code = sheet["session"]
    differs = code.codes != code.codes[first_rows(sheet.session, code.filled)]
    rows = np.flatnonzero(sheet["pilot"].equals(True) & code.filled & anywhere(sheet.session, differs))
    names: list[str | None] = [None] * len(sheet)
    for row in rows:
        names[row] = f"{sheet['participant'][row]} ({code[row]})"
    files = {sheet.sources[sheet.source[row]].name: names[row] for row in rows}
    notes += [f"{file}: this pilot shares its ID, and is read as {name}" for file, name in files.items()]
    if not files:
        return sheet
    renamed = sheet["participant"].overlaid(Coded.of(np.arange(len(sheet)), names))
    return replace(sheet, columns=sheet.columns | {"participant": renamed})


def _ranks(column: Coded) -> Codes:
    return column.values[1:].argsort().argsort()[column.codes - 1]


def _check_ids(sheet: Sheet, withdrawn: dict[str, Path]) -> None:
    participant = sheet["participant"]
    keys = Coded.of(participant.codes, [name and twin_key(name) for name in participant.values])
    twin = first_rows(keys.codes)
    sheet.refuse(
        participant.codes != participant.codes[twin],
        lambda row: (
            f"the ID {participant[row]!r} may be the {participant[twin[row]]!r} of {sheet.place(twin[row])} "
            "(Excel drops leading zeros); spell one person's ID alike everywhere, or rename one of two people"
        ),
    )
    gone = {twin_key(name): folder for name, folder in withdrawn.items()}
    sheet.refuse(
        np.array([key in gone for key in keys.values])[keys.codes],
        lambda row: (
            f"{participant[row]!r} was withdrawn in {gone[keys[row]]}; delete this copy of their data"
        ),
    )
    # Other programs call every session 001.
    ours = sheet["format"].filled & sheet["session"].filled
    same = first_rows(group(sheet["session"].codes, sheet["task"].codes), ours)
    sheet.refuse(
        participant.codes != participant.codes[same],
        lambda row: (
            f"{participant[row]!r} has the same session as {participant[same[row]]!r} of "
            f"{sheet.place(same[row])}, so one person would count twice; leave one of the two out"
        ),
    )


def _check_copies_agree(sheet: Sheet, original: Codes) -> None:
    code = sheet["session"].codes
    first = first_rows(sheet.session, code > 0)
    _refuse_clash(sheet, (code != code[first]) & (sheet.source != sheet.source[first]), first, "session code")
    for name in (*Trial._fields, "condition", "response", RATING, "pilot", "simulated"):
        column = sheet[name]
        if name in ("observed", RATING):
            numbers = column.numbers()
            differs = ~np.isclose(numbers, numbers[original], atol=1e-6, equal_nan=True)
        else:
            values = column.equals(True) if name in ("pilot", "simulated") else column.codes
            differs = values != values[original]
        _refuse_clash(sheet, differs, original, "response" if name == RATING else name)


def _refuse_clash(sheet: Sheet, differs: Mask, other: Codes, what: str) -> None:
    sheet.refuse(
        differs,
        lambda row: (
            f"two different sessions of {describe(sheet, row)}: the {what} is not that of "
            f"{sheet.place(other[row])}; move one file away, or give it another ID"
        ),
    )
