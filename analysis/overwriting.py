"""What results and exports share when they write over their earlier files."""

import hashlib
from pathlib import Path

from ..stimuli.errors import CitywError


def checksum(content: bytes) -> str:
    """Return what is recorded of a file, to tell later whether it was edited."""
    return hashlib.sha256(content).hexdigest()


def check_writable(path: Path) -> None:
    """Refuse a file that is read-only, or that another program holds open, as Excel does on Windows."""
    try:
        path.open("r+b").close()
    except OSError as error:
        raise unwritable(path, error) from None


def unwritable(path: Path, error: OSError) -> CitywError:
    """Return the error to show for a file that could not be written."""
    if isinstance(error, PermissionError):
        return CitywError(f"{path} is read-only, or open in Excel or Word: close it and try again")
    return CitywError(f"{path} cannot be written ({error.strerror})")
