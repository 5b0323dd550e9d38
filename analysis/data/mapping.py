"""Another program's table, turned into ours by the user's rules.

`THEIRS=OURS` renames a column. `COLUMN:OLD=NEW` replaces a value, and an empty OLD fills the blanks
of a column, or makes one. docs/other-programs.md has the whole list.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from ...experiment.files.spreadsheet import TextTable
from ...experiment.storage.columns import COLUMNS
from ...stimuli.errors import CitywError
from ...stimuli.trial import STUDY, TEST
from . import cells
from .convert import TASK_COLUMNS
from .response_times import MILLISECONDS
from .rules import RulesByTask

SKIP, FILE, ROW, AUTO = "SKIP", "FILE", "ROW", "AUTO"
_OURS = {cells.squeeze(name): name for name in (*COLUMNS, MILLISECONDS)}
_TRIAL_FIELDS = set(TASK_COLUMNS) - {"condition", "response"}
# One answer, as Builder and jsPsych wrap it: ['f'] or {"Q0":"75"}.
_WRAPPED = re.compile(r"""(?:\[|\{"[^"]*":)\s*['"]?([^'",]*)['"]?\s*[\]}]""")

Row = dict[str, str]


@cache
def our_name(name: str) -> str:
    """Return a header as we spell it, if it is one of ours: R writes `feature.1` for `Feature 1`."""
    return _OURS.get(cells.squeeze(name), name.strip().lower())


class ColumnMap:
    """The rules, and which of them have found their column in some file."""

    def __init__(self, rules: Mapping[str, str], tasks: RulesByTask) -> None:
        self._only_at_test = {cells.squeeze(name): task.only_at_test for name, task in tasks.items()}
        self._renames: dict[str, str] = {}
        self._values: dict[str, dict[str, str]] = defaultdict(dict)
        for key, target in rules.items():
            name, colon, old = key.partition(":")
            if colon:
                self._values[our_name(name)][old.strip().casefold()] = str(target).strip()
            elif target == SKIP or our_name(target) in _OURS.values():
                self._renames[our_name(name)] = SKIP if target == SKIP else our_name(target)
            else:
                hint = (
                    f"did you mean {target}={key}?"
                    if our_name(key) in COLUMNS
                    else "see docs/other-programs.md"
                )
                raise CitywError(f"--column {key}={target}: {target!r} is not one of our columns; {hint}")
        self.names = {*self._renames, *self._values}
        self._unmet = set(self._renames) | (set(self._values) - set(COLUMNS))

    def check_all_met(self) -> None:
        """Refuse a rule for a column that no file has, as it is probably misspelt."""
        if self._unmet:
            raise CitywError(f"--column: no data file has a column named {min(self._unmet)!r}")

    def rename(self, header: list[str]) -> list[str]:
        """Return each column's new name. A column whose name goes to another column gets none."""
        taken = {self._renames[name] for name in header if name in self._renames}
        names = [self._renames.get(name, "" if name in taken else name) for name in header]
        if "pilot" not in names:
            # This is Builder's name for it.
            names = ["pilot" if name == "piloting" else name for name in names]
        return ["" if name == SKIP else name for name in names]

    def apply(self, table: TextTable, path: Path) -> tuple[TextTable, list[str]]:
        """Return the table in our terms, and notes on what that took."""
        self._unmet -= set(table.header)
        names = self.rename(table.header)
        made = [name for name, values in self._values.items() if "" in values]
        header = [name for name in dict.fromkeys([*names, *made]) if name]
        _spread_flags(table, names)
        kept: dict[int, Row] = {}
        for line, found in zip(table.lines, table.rows, strict=True):
            try:
                row = self._translate(dict.fromkeys(header, ""), names, table.header, found)
            except ValueError as error:
                raise CitywError(f"{path}, row {line}: {error}") from None
            if row is not None:
                kept[line] = row
        if table.rows and not kept:
            raise CitywError(f"{path}: no row has an item or features, or all are skipped; check --column")

        rows = list(kept.values())
        self._fill_in(rows, path)
        if "block" in self._renames.values():
            # A block that a rule supplies is already counted our way.
            places = [place for place, name in enumerate(names) if name == "block"]
            counted = [
                kept[line]
                for line, found in zip(table.lines, table.rows, strict=True)
                if line in kept and any(found[place] for place in places)
            ]
            _blocks_from_one(counted)
        if self._values.get("trial", {}).get("") == ROW:
            _number_by_row(kept, path)
        elif "trial" in self._renames.values():
            _count_from_one(rows)
        notes = []
        if skipped := [line for line in table.lines if line not in kept]:
            listed = ", ".join(map(str, skipped[:5]))
            if len(skipped) > 5:
                listed += ", ..."
            notes.append(f"{path}: skipped as not being trials: {len(skipped)} rows ({listed})")
        return TextTable(header, [list(row.values()) for row in rows], list(kept), {}), notes

    def _translate(self, row: Row, names: list[str], theirs: list[str], found: list[str]) -> Row | None:
        """Return one row in our terms, or None if it is no trial."""
        for name, old_name, cell in zip(names, theirs, found, strict=True):
            if name in ("response", "rt", MILLISECONDS) and (wrapped := _WRAPPED.fullmatch(cell)):
                cell = wrapped[1].strip()
            if old_name != name:
                cell = self._values.get(old_name, {}).get(cell.casefold(), cell)
            if cell == SKIP:
                return None
            if name and not cells.is_missing(row[name]) and not cells.is_missing(cell) and cell != row[name]:
                if name in _OURS.values():
                    raise ValueError(f"two columns give its {name}: {row[name]!r} and {cell!r}")
            elif name and cell and cells.is_missing(row[name]):
                row[name] = cell
        if not _is_trial(row):
            return None
        for name, values in self._values.items():
            if name in row:
                row[name] = values.get(row[name].casefold(), row[name])
        return None if SKIP in row.values() else row

    def _fill_in(self, rows: list[Row], path: Path) -> None:
        for row in rows:
            if row.get("participant") == FILE:
                row["participant"] = path.stem
            if row.get("phase") == AUTO:
                telling = self._only_at_test.get(_session(row)[1], "")
                row["phase"] = STUDY if cells.is_missing(row.get(telling, "")) else TEST


def _is_trial(row: Row) -> bool:
    """Instruction screens have none of a trial's fields. A row with only some is kept, to be refused."""
    given = {name for name, cell in row.items() if not cells.is_missing(cell)}
    return bool(given & _TRIAL_FIELDS) or (row.get("phase", "").lower() == TEST and "response" in given)


def _session(row: Row) -> tuple[str, str]:
    return row.get("participant", ""), cells.squeeze(row.get("task", ""))


def _spread_flags(table: TextTable, names: list[str]) -> None:
    """Builder writes `piloting` on the first row only, which is seldom a trial."""
    ids = [place for place, name in enumerate(names) if name == "participant"]
    people = ["".join(row[place] for place in ids) for row in table.rows]
    for place in [place for place, name in enumerate(names) if name in ("pilot", "simulated")]:
        flagged = [
            (person, row[place])
            for person, row in zip(people, table.rows, strict=True)
            if not cells.is_missing(row[place])
        ]
        flags = dict(reversed(flagged))
        for person, row in zip(people, table.rows, strict=True):
            if cells.is_missing(row[place]):
                row[place] = flags.get(person, flags.get("", ""))


def _whole_number(row: Row, name: str) -> int | None:
    """Junk is left to the checks."""
    with suppress(ValueError):
        return cells.integer(row.get(name, ""))
    return None


def _blocks_from_one(rows: list[Row]) -> None:
    """Only a study block 0 shows counting from 0: a test block 0 is a test before any study."""
    from_zero = {
        _session(row)
        for row in rows
        if _whole_number(row, "block") == 0 and row.get("phase", "").lower() != TEST
    }
    for row in rows:
        if _session(row) in from_zero and (block := _whole_number(row, "block")) is not None and block >= 0:
            row["block"] = str(block + 1)


def _number_by_row(rows: dict[int, Row], path: Path) -> None:
    """Without trial numbers, only the blocks can show that a second person began under the same ID."""
    counts: Counter[tuple[str, str]] = Counter()
    stages: dict[tuple[str, str], list[tuple[str, int]]] = defaultdict(list)
    for line, row in rows.items():
        counts[_session(row)] += 1
        row["trial"] = str(counts[_session(row)])
        phase, block = row.get("phase", "").lower(), _whole_number(row, "block")
        passed = stages[_session(row)]
        if block is None or passed[-1:] == [(phase, block)]:
            continue
        if any(phase == earlier and block <= number for earlier, number in passed):
            raise CitywError(
                f"{path}, row {line}: participant {row.get('participant', '')!r} goes back to {phase} block "
                f"{block}, so trial:=ROW may join two sessions; give each its own ID, or put the rows in order"
            )
        passed.append((phase, block))


def _count_from_one(rows: list[Row]) -> None:
    """Other programs count from 0, and count instructions too. Repeats and junk are left to the checks."""
    sessions: dict[tuple[str, str], dict[int, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if (number := _whole_number(row, "trial")) is not None:
            sessions[_session(row)][number].append(row)
    for numbered in sessions.values():
        for trial, number in enumerate(sorted(numbered), 1):
            for row in numbered[number]:
                row["trial"] = str(trial)
