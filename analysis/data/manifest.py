"""Writing into a folder again, without touching a file that someone else made or edited."""

import hashlib
import json
import os
from collections.abc import Mapping
from itertools import count
from pathlib import Path, PurePosixPath

from ...experiment.files import durable
from ...stimuli.errors import CitywError

EXPORT = "export"
# For each kind of output, its files and their checksums: two of them while a file is being replaced.
_Checksums = dict[str, dict[str, list[str]]]


class Manifest:
    """The list of files that one kind of output has written into a folder, kept in the file at `path`."""

    def __init__(self, path: Path, kind: str) -> None:
        self._path, self._folder, self._kind = path, path.parent, kind
        self._all_kinds = _read(path)
        self._earlier = self._all_kinds.get(kind, {})

    def files(self) -> list[Path]:
        """Return the earlier files that are still there."""
        return [self._folder / name for name in sorted(self._earlier) if (self._folder / name).is_file()]

    def edited(self) -> list[Path]:
        """Return the earlier files that have changed since they were written."""
        return [
            path
            for path in self.files()
            if _checksum(path.read_bytes()) not in self._earlier[path.relative_to(self._folder).as_posix()]
        ]

    def check(self, files: Mapping[str, bytes]) -> None:
        """Refuse, before anything changes, if these files cannot take the place of the earlier ones."""
        for folder in dict.fromkeys([self._folder, *((self._folder / name).parent for name in files)]):
            check_can_write_in(folder)
        for name in dict.fromkeys([*files, *self._earlier]):
            path = self._folder / name
            if not os.path.lexists(path):
                continue
            if name not in self._earlier and not (path.is_file() and path.read_bytes() == files[name]):
                owners = [kind for kind, names in self._all_kinds.items() if name in names]
                whose = "is not on record as cityw's output"
                if owners:
                    whose = f"belongs to the {owners[0]} in that folder"
                raise CitywError(
                    f"{path} {whose}, and would be overwritten: move it, or choose another folder"
                )
            try:
                # This fails for a file that is read-only, or that Excel holds open on Windows.
                path.open("r+b").close()
            except OSError as error:
                raise _unwritable(path, error) from None

    def replace(self, files: Mapping[str, bytes]) -> list[Path]:
        """Put these files, in order, in the place of the earlier ones. Return where edited ones were kept."""
        self.check(files)
        new = {name: [_checksum(content)] for name, content in files.items()}
        both = {name: self._earlier.get(name, []) + new.get(name, []) for name in self._earlier | new}
        path = self._folder
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            # Recorded first, so that an interrupted run's files are still known as ours.
            self._record(both)
            kept = [_set_aside(edited) for edited in self.edited()]
            # All go before any is written, so that an interruption cannot mix old files with new.
            for path in self.files():
                path.unlink()
            for name, content in files.items():
                path = self._folder / name
                path.parent.mkdir(exist_ok=True)
                # Output can be made again, and waiting for the disk is slow over thousands of files.
                durable.replace(path, content, sync=False)
            self._record(new)
        except OSError as error:
            raise _unwritable(path, error) from None
        return kept

    def _record(self, checksums: dict[str, list[str]]) -> None:
        durable.replace(self._path, json.dumps(self._all_kinds | {self._kind: checksums}, indent=1).encode())
        self._earlier = checksums


def check_can_write_in(folder: Path) -> None:
    """Refuse a folder that cannot be made or written to."""
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise CitywError(f"{nearest} is a file, where a folder is needed: choose another folder")
    if not os.access(nearest, os.W_OK):
        raise CitywError(f"{nearest} cannot be written to: choose another folder")


def _read(path: Path) -> _Checksums:
    try:
        stored = json.loads(path.read_bytes())
        # The exports of cityw 0.1 list only their files, with one checksum each.
        if all(isinstance(checksum, str) for checksum in stored.values()):
            stored = {EXPORT: {name: [checksum] for name, checksum in stored.items()}}
        return {
            kind: {name: list(checksums) for name, checksums in files.items() if _is_inside(name)}
            for kind, files in stored.items()
        }
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (ValueError, TypeError, AttributeError):
        raise CitywError(f"{path} is damaged: choose another folder") from None


def _is_inside(name: str) -> bool:
    return not (PurePosixPath(name).is_absolute() or ".." in name.split("/") or set(name) & set(":\\"))


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _set_aside(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-edited" + (f"-{n}" if n > 1 else "")) for n in count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))


def _unwritable(path: Path, error: OSError) -> CitywError:
    if isinstance(error, PermissionError):
        return CitywError(f"{path} is read-only, or open in Excel or Word: close it and try again")
    return CitywError(f"{path} cannot be written ({error.strerror})")
