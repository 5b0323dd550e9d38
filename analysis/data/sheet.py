"""Columns held as codes, so that each distinct cell is parsed once and each check is one array operation."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...stimuli.errors import CitywError

Mask = NDArray[np.bool_]
Codes = NDArray[np.intp]
Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Coded:
    """A column as positions in `values`. Position 0 is the missing value."""

    codes: Codes
    values: NDArray[Any]

    @classmethod
    def of(cls, codes: Codes, values: Iterable[object]) -> "Coded":
        """Build a column in which equal values share one code, and None has code 0."""
        positions: dict[object, int] = {None: 0}
        merged = np.array([positions.setdefault(value, len(positions)) for value in values], dtype=np.intp)
        return cls(merged[codes], np.array(list(positions), dtype=object))

    @classmethod
    def of_numbers(cls, numbers: Numbers) -> "Coded":
        """Wrap measurements, which seldom repeat."""
        codes = np.where(np.isnan(numbers), 0, np.arange(1, len(numbers) + 1))
        return cls(codes, np.concatenate([[np.nan], numbers]))

    @classmethod
    def blank(cls, rows: int) -> "Coded":
        """Return a column with no values."""
        return cls(np.zeros(rows, dtype=np.intp), np.array([None]))

    def __getitem__(self, row: int) -> Any:
        return self.values[self.codes[row]]

    @property
    def filled(self) -> Mask:
        """Which rows have a value."""
        return self.codes > 0

    def equals(self, value: object) -> Mask:
        """Return which rows have this value."""
        found: Mask = (self.values == value)[self.codes]
        return found

    def numbers(self) -> Numbers:
        """Return each row's number, or NaN."""
        return self.values.astype(float)[self.codes]

    def only(self, rows: Mask) -> "Coded":
        """Return the column with the other rows emptied."""
        codes = self.codes * rows
        used = np.zeros(len(self.values), dtype=bool)
        used[0] = used[codes] = True
        return Coded((used.cumsum() - 1)[codes], self.values[used])

    def overlaid(self, other: "Coded") -> "Coded":
        """Return the column with the values of `other` wherever that has one."""
        if len(self.values) == 1 or len(other.values) == 1:
            return self if len(other.values) == 1 else other
        codes = np.where(other.filled, other.codes + len(self.values), self.codes)
        return Coded.of(codes, [*self.values, *other.values])


class Source(NamedTuple):
    """A file, or a DataFrame, and the columns that it has."""

    name: str
    columns: Collection[str]


@dataclass(frozen=True)
class Sheet:
    """Rows from any number of sources, each knowing where it came from."""

    columns: dict[str, Coded]
    sources: Sequence[Source]
    source: Codes
    lines: NDArray[Any]

    def __len__(self) -> int:
        return len(self.source)

    def __getitem__(self, name: str) -> Coded:
        return self.columns[name] if name in self.columns else Coded.blank(len(self))

    @cached_property
    def session(self) -> Codes:
        """A code for each pairing of a participant and a task."""
        return group(self["participant"].codes, self["task"].codes)

    def of_task(self, task: str) -> "Sheet":
        """Return one task's rows."""
        rows = self["task"].equals(task)
        return self if rows.all() else self.take(np.flatnonzero(rows))

    def take(self, rows: Codes) -> "Sheet":
        """Return these rows, in this order."""
        columns = {name: Coded(column.codes[rows], column.values) for name, column in self.columns.items()}
        return replace(self, columns=columns, source=self.source[rows], lines=self.lines[rows])

    def place(self, row: int) -> str:
        """Say where a row is, as a user would look for it."""
        return f"{self.sources[self.source[row]].name}, row {self.lines[row]}"

    def refuse(self, rows: Mask, cause: Callable[[int], str]) -> None:
        """Raise for the first of these rows, if there is any."""
        if rows.any():
            row = int(rows.argmax())
            raise CitywError(f"{self.place(row)}: {cause(row)}")

    def parse(self, name: str, parser: Callable[[str], object], rows: Mask | None = None) -> Coded:
        """Return a text column's meaning in these rows, or refuse the first cell that has none."""
        column = self[name] if rows is None else self[name].only(rows)
        return Coded.of(column.codes, self._meanings(name, column, parser))

    def parse_numbers(self, name: str, parser: Callable[[str], object], rows: Mask | None = None) -> Coded:
        """Do the same for measurements, which seldom repeat, and may be numbers already."""
        column = self[name] if rows is None else self[name].only(rows)
        if column.values.dtype != object:
            return column
        # Plain numbers, which every parser reads alike, are converted in one go.
        with suppress(ValueError):
            plain = column.values.astype(float)
            if np.isfinite(plain[1:]).all() and "_" not in "".join(column.values[1:]):
                return Coded(column.codes, plain)
        column = Coded(column.codes, np.array(self._meanings(name, column, parser), dtype=float))
        return column.only(~np.isnan(column.numbers()))

    def _meanings(self, name: str, column: Coded, parser: Callable[[str], object]) -> list[object]:
        meanings: list[object] = [None]
        for text in column.values[1:].tolist():
            try:
                meanings.append(parser(str(text)))
            except ValueError as error:
                if (rows := column.codes == len(meanings)).any():
                    raise CitywError(
                        f"{self.place(int(rows.argmax()))}: {name} {str(text)[:60]!r} {error}"
                    ) from None
                meanings.append(None)
        return meanings


def group(first: Codes, second: Codes) -> Codes:
    """Return a code for each combination of two columns of codes."""
    pairs: Codes = first * (second.max(initial=0) + 1) + second
    # Codes index arrays, so they must stay small.
    return pairs if pairs.max(initial=0) < 4 * len(pairs) else pd.factorize(pairs)[0]


def first_rows(groups: Codes, among: Mask | None = None) -> Codes:
    """Return, for each row, the first row of its group. Rows outside `among` point to themselves."""
    rows = np.arange(len(groups))
    members = rows if among is None else rows[among]
    firsts = np.full(groups.max(initial=0) + 1, len(groups))
    np.minimum.at(firsts, groups[members], members)
    rows[members] = firsts[groups[members]]
    return rows


def anywhere(groups: Codes, rows: Mask) -> Mask:
    """Return which rows share a group with one of `rows`."""
    return np.bincount(groups, rows)[groups] > 0
