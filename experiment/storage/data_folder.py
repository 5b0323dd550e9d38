"""A data folder: which IDs it holds, which are running now, and which were withdrawn."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ...stimuli.errors import CitywError
from ..tasks import TASKS
from .ids import twin_key

_WITHDRAWN = ".withdrawn"
# The data, the sidecar, answers and notes, and what was saved beside them: drafts, workbooks, copies.
_SESSION_FILE = re.compile(
    rf"(?:\._?|~\$)?(?P<participant>.+)(?:_(?P<task>{'|'.join(TASKS)})|\.answers|\.notes)(?:[ .].*)"
)


def session_files(folder: Path) -> dict[str, list[Path]]:
    """Return each ID's files in a folder."""
    files: dict[str, list[Path]] = {}
    for path in sorted(folder.glob("*")):
        if (match := _SESSION_FILE.fullmatch(path.name)) and path.is_file():
            files.setdefault(match["participant"], []).append(path)
    return files


def withdrawn(folder: Path) -> set[str]:
    """Return the IDs withdrawn from a folder. Each left an empty `<ID>.withdrawn` in place of its data."""
    return {path.stem for path in folder.glob(f"[!.]*{_WITHDRAWN}")}


def used_ids(folder: Path) -> set[str]:
    """Return every ID that has files in a folder, or had them."""
    return set(session_files(folder)) | withdrawn(folder)


def withdraw(folder: Path, participant: str, files: Iterable[Path]) -> None:
    """Delete an ID's files, and keep the ID from being used again in the folder."""
    with reserve(folder, participant):
        for path in files:
            path.unlink()
        (folder / f"{participant}{_WITHDRAWN}").touch()


@contextmanager
def reserve(folder: Path, participant: str) -> Iterator[None]:
    """Keep other processes off an ID and its twins. The system lets go when a process dies."""
    locks = folder / ".locks"
    try:
        locks.mkdir(parents=True, exist_ok=True)
        # The prefix keeps IDs such as AUX clear of Windows' device names.
        held = FileLock(locks / f"id {twin_key(participant)}.lock").acquire(blocking=False)
    except Timeout:
        raise CitywError(f"{participant} is running in another window: close that one first") from None
    except OSError as error:
        raise CitywError(f"{folder}: data cannot be saved there ({error.strerror})") from None
    with held:
        yield
