"""Text files and tables as Excel, Notepad, R and SPSS save them."""

import csv
import io
import itertools
import json
import logging
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bs4 import UnicodeDammit

from ...stimuli.errors import CitywError

MAX_FILE_BYTES = 200_000_000
# How Excel, R, SPSS, Python and JavaScript spell a missing value.
MISSING_MARKS = frozenset(
    ("", "na", "n/a", "nan", "none", "null", "undefined", "<na>", "#n/a", "#null!", ".", "-", "[]")
)
_ENCODINGS = ["utf-8", "windows-1252"]
# These are known by their byte-order mark.
_MARKED_ENCODINGS = ["utf-16le", "utf-16be"]
_DELIMITERS = ",;\t| "
_TITLE_ROWS = 100
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# jsPsych saves a list of trials, bare or under the name "trials".
_JSON_ROWS = re.compile(r'\s*(\{\s*"trials"\s*:\s*)?\[\s*\{')

# A file that cannot be decoded gets our own message.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


@dataclass(frozen=True)
class TextTable:
    """The rows under a header, each as wide as the header, with their row numbers in the file."""

    header: list[str]
    rows: list[list[str]]
    lines: list[int]
    # Row numbers, with the number of cells that the file really has there. Short rows are padded.
    uneven: dict[int, int]


def read_bytes(path: str | Path) -> bytes:
    """Return a file's contents, unless it is over the size limit."""
    try:
        _check_size(Path(path).stat().st_size, path)
        return Path(path).read_bytes()
    except OSError as error:
        raise CitywError(f"{path}: cannot be read ({error.strerror})") from None


def read_text(path: str | Path) -> str:
    """Return the text of a file in UTF-8, UTF-16 or Windows-1252, with `\\n` ending each line."""
    return _decode(read_bytes(path), path)


def read_table(path: str | Path, required: Collection[str]) -> TextTable:
    """Read a CSV file or a workbook whose header has the `required` lower-case names."""
    table = parse_table(read_bytes(path), path, required)
    for name in required:
        if name not in table.header:
            raise CitywError(f"{path}: no column named {name!r}")
        if table.header.count(name) > 1:
            raise CitywError(f"{path}: two columns are named {name!r}")
    check_no_overflow(table, path)
    return table


def check_no_overflow(table: TextTable, path: str | Path) -> None:
    """Refuse a row with more cells than the header, as its values may sit under the wrong names."""
    for line, cells in table.uneven.items():
        if cells > len(table.header):
            raise CitywError(
                f"{path}, row {line}: {cells} cells under a header of {len(table.header)}; "
                "look for a missing column name, or a comma that is not in quotes"
            )


def parse_table(data: bytes, path: str | Path, names: Collection[str]) -> TextTable:
    """Return the table whose header is the row that has the most of `names`, however few."""
    if data.startswith((_ZIP, _OLD_EXCEL)):
        return _best_sheet(data, path, names)
    text = _decode(data, path)
    if _JSON_ROWS.match(text):
        return _json_table(text, path)
    top = text.split("\n", _TITLE_ROWS)[:_TITLE_ROWS]
    # The delimiter is the one under which the names show. Sniffing is misled by titles and decimal commas.
    start, delimiter = 0, _DELIMITERS[0]
    best = 0
    for number, line in enumerate(top):
        for candidate in _DELIMITERS:
            if candidate not in line and candidate != ",":
                continue
            found = _matches(next(_reader(line[: csv.field_size_limit()], candidate), []), names)
            # Split at spaces, a title can pass for a header of one name.
            if found > best and (found > 1 or candidate != " "):
                best, start, delimiter = found, number, candidate
        if best >= min(len(names), 5):
            break
    return _table(_numbered_rows(text.split("\n", start)[-1], delimiter, start + 1, path))


def holds_json_rows(path: Path) -> bool:
    """Say whether a JSON file begins as a table does. A sidecar does not."""
    try:
        with path.open("rb") as file:
            return bool(
                _JSON_ROWS.match(UnicodeDammit(file.read(64), user_encodings=_ENCODINGS).unicode_markup or "")
            )
    except OSError as error:
        raise CitywError(f"{path}: cannot be read ({error.strerror})") from None


def _json_table(text: str, path: str | Path) -> TextTable:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise CitywError(f"{path}: is damaged, or is more than one JSON list ({error})") from None
    records = content["trials"] if isinstance(content, dict) else content
    for line, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise CitywError(f"{path}, row {line}: is not a JSON object, as the first row is")
    header = list(dict.fromkeys(itertools.chain.from_iterable(records)))
    _check_size(len(header) * len(records), path)
    rows = ([_json_cell(record.get(name)) for name in header] for record in records)
    return _table(enumerate(itertools.chain([header], rows)))


def _json_cell(value: object) -> str:
    """Spell a value as jsPsych does in its CSV files."""
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _check_size(size: int, path: str | Path) -> None:
    if size > MAX_FILE_BYTES:
        raise CitywError(f"{path}: holds {size / 1e6:.0f} MB, and the limit is {MAX_FILE_BYTES / 1e6:.0f} MB")


def _decode(data: bytes, path: str | Path) -> str:
    decoded = UnicodeDammit(data, user_encodings=_ENCODINGS)
    text = decoded.unicode_markup or ""
    guessed = decoded.original_encoding not in _ENCODINGS + _MARKED_ENCODINGS
    if text and (guessed or decoded.contains_replacement_characters or "\0" in text):
        raise CitywError(f"{path}: is damaged, or is not text in UTF-8, Windows-1252 or UTF-16 with its mark")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _reader(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _numbered_rows(
    text: str, delimiter: str, first: int, path: str | Path
) -> Iterator[tuple[int, list[str]]]:
    # Without `strict`, a quote that is never closed would swallow the rest of the file as one cell.
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = first - 1
    try:
        for line, row in enumerate(reader, first):
            yield line, row
    except csv.Error as error:
        raise CitywError(f"{path}, row {line + 1}: a quotation mark is out of place ({error})") from None


def _matches(row: Iterable[str], names: Collection[str]) -> int:
    return len({cell.strip().lower() for cell in row}.intersection(names))


def _table(numbered: Iterable[tuple[int, Sequence[str]]]) -> TextTable:
    table = TextTable([], [], [], {})
    width = 0
    for line, cells in numbered:
        row = list(map(str.strip, cells))
        if not any(row):
            continue
        if not width:
            table.header.extend(name.lower() for name in row)
            width = len(row)
            continue
        if len(row) != width:
            if len(row) < width or any(row[width:]):
                table.uneven[line] = len(row)
            row = (row + [""] * width)[:width]
        table.rows.append(row)
        table.lines.append(line)
    return table


def _best_sheet(data: bytes, path: str | Path, names: Collection[str]) -> TextTable:
    sheets = []
    for title, rows in _sheets(data, path).items():
        found = [_matches(row, names) for row in rows[:_TITLE_ROWS]] or [0]
        sheets.append((max(found), title, found.index(max(found)), rows))
    sheets.sort(key=lambda sheet: -sheet[0])
    best, title, start, rows = sheets[0] if sheets else (0, "", 0, [])
    if len(sheets) > 1 and sheets[1][0] >= max(1, min(best, 4)):
        raise CitywError(
            f"{path}: the sheets {title!r} and {sheets[1][1]!r} both hold such a table; "
            "keep one table in each workbook"
        )
    return _table(itertools.islice(enumerate(rows, 1), start, None))


def _sheets(data: bytes, path: str | Path) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if data.startswith(_ZIP):
            _check_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()), path)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = (book.get_sheet_by_name(title, load_merged_cells=False) for title in book.sheet_names)
        return {
            sheet.name: [list(map(cell_text, row)) for row in sheet.to_python(skip_empty_area=False)]
            for sheet in sheets
        }
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise CitywError(f"{path}: is a damaged or protected workbook ({error})") from None


def cell_text(cell: object) -> str:
    """Spell a cell as a spreadsheet shows it: the number 7.0 is `7`."""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
