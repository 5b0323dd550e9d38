"""Writing results into a folder again, without touching a file that someone else made."""

import os
from collections.abc import Mapping
from pathlib import Path

from ..data.files import OUTPUT_FILE
from ..data.manifest import Manifest, check_can_write_in

# The kinds of result that have a report.
ANALYSIS, REPRODUCTION = "analysis", "reproduce"
REPORT_FILE, WORD_FILE = "report.html", "manuscript/results.docx"
_DOCUMENTS = {ANALYSIS: [REPORT_FILE, WORD_FILE], REPRODUCTION: [REPORT_FILE]}


def check_folder(folder: str | os.PathLike[str], kind: str) -> None:
    """Refuse, before a long computation, a folder that this kind of result could not be saved in."""
    folder = Path(folder).expanduser()
    certain = _DOCUMENTS.get(kind, [f"tables/{kind}.csv"])
    Manifest(folder / OUTPUT_FILE, kind).check(dict.fromkeys(certain, b""))
    check_can_write_in(folder / "figures")


def replace_files(folder: Path, kind: str, files: Mapping[str, bytes]) -> list[Path]:
    """Put these files in the place of this kind's earlier ones. Return where any edited ones were kept."""
    return Manifest(folder / OUTPUT_FILE, kind).replace(files)
