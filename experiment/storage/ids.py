"""Participant IDs: which are safe in a file name, which look alike, and which mark a replacement."""

import re
import unicodedata
from collections.abc import Iterable

from ...stimuli.errors import CitywError

LONGEST_ID = 32
# Windows keeps these names for devices.
_DEVICES = r"(?i:CON|PRN|AUX|NUL|COM\d|LPT\d)"
_SAFE = re.compile(rf"(?!{_DEVICES}$)[A-Za-z0-9][A-Za-z0-9_-]{{0,{LONGEST_ID - 1}}}")
_REPLACEMENT = re.compile(r"(.+)-R[1-9]\d*")


def check_id(participant: str) -> str:
    """Return an ID without the spaces around it, or refuse one that some system could not store."""
    participant = participant.strip()
    if not _SAFE.fullmatch(participant):
        raise CitywError(
            f"{participant!r} cannot be an ID: use up to {LONGEST_ID} letters A to Z, digits, - and _, "
            "starting with a letter or digit, and no device name such as CON"
        )
    return participant


def twin_key(participant: str) -> str:
    """Return a key that is equal for IDs that people or spreadsheets confuse: 7 and 007, p1 and P-01."""
    parts = re.findall(r"\d+|[^\W\d_]+", unicodedata.normalize("NFKC", participant).casefold())
    return " ".join(part.lstrip("0") or "0" for part in parts) or participant


def replaced_id(participant: str) -> str | None:
    """Return `P012` for `P012-R1`, the first replacement of P012, and None for an ordinary ID."""
    match = _REPLACEMENT.fullmatch(participant)
    return match[1] if match else None


def fresh_id(prefix: str, used: Iterable[str]) -> str:
    """Return the prefix with the first number that no used ID has."""
    taken = set(map(twin_key, used))
    return next(f"{prefix}{n}" for n in range(1, len(taken) + 2) if twin_key(f"{prefix}{n}") not in taken)


def replacement_id(participant: str, used: Iterable[str]) -> str:
    """Return the ID for the next person to take this participant's place."""
    return fresh_id(f"{replaced_id(participant) or participant}-R", used)
