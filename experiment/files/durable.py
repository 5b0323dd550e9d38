"""Writing that survives a kill, a power cut and a full disk."""

import errno
import itertools
import os
import sys
from contextlib import suppress
from pathlib import Path


def replace(path: Path, content: bytes, *, sync: bool = True) -> None:
    """Give a file new content, so that a crash leaves either the old or the new.

    Without `sync` it does not wait for the disk, so it survives a kill but perhaps not a power cut.
    """
    draft = path.with_name(f".{path.name}.tmp")
    try:
        if sync:
            _append(draft, content, at=0)
        else:
            draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    if not sync:
        return
    # The new name is safe only once its folder is synced. Windows neither needs nor allows that.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            _flush(folder)
        finally:
            os.close(folder)


def extend(path: Path, content: bytes) -> None:
    """Make a growing file hold `content`, by appending wherever that is enough.

    A torn last line is cut off. A file that another program has rewritten is kept under another name.
    """
    if not path.exists():
        replace(path, content)
        return
    found = path.read_bytes()
    intact = found[: found.rfind(b"\n") + 1]
    if content.startswith(intact):
        _append(path, content[len(intact) :], at=len(intact))
        return
    copies = (path.with_name(f"{path.name}.replaced-{n}") for n in itertools.count(1))
    replace(next(copy for copy in copies if not copy.exists() or copy.read_bytes() == found), found)
    replace(path, content)


def _append(path: Path, content: bytes, at: int) -> None:
    with path.open("ab", buffering=0) as file:
        file.truncate(at)
        try:
            while content:
                content = content[file.write(content) :]
            _flush(file.fileno())
        except OSError:
            file.truncate(at)
            raise


def _flush(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        # On macOS, fsync stops at the drive's own cache. Network drives offer no more than that.
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.ENOTTY, errno.EINVAL):
                raise
