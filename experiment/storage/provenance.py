"""What made a data file: digests of the settings, and the versions of the software."""

import hashlib
import json
import platform
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from typing import Any

from ..settings import Settings, section_name

# These change nothing that a participant meets, or rightly differ between the computers of a study.
_INCIDENTAL: dict[str, Any] = {"exclusions": True, "hold": True, "screen": {"number", "full_screen"}}


def digest(letter: str, text: str) -> str:
    """Return a short code. It starts with a letter, so that Excel never takes it for a number."""
    return letter + hashlib.sha256(text.encode()).hexdigest()[:10]


def design_digest(settings: Settings, task: str) -> str:
    """Return the code of the settings that decide a task's trials and timing."""
    return digest("d", getattr(settings, section_name(task)).model_dump_json())


def settings_digest(settings: Settings) -> str:
    """Return the code of every setting that a participant meets."""
    return digest("c", settings.model_dump_json(exclude=_INCIDENTAL))


def changes(before: Settings, after: Settings) -> list[str]:
    """Name the settings that a participant meets and that differ."""
    old, new = (json.loads(settings.model_dump_json(exclude=_INCIDENTAL)) for settings in (before, after))
    return list(_differences(old, new, ()))


def _differences(old: Any, new: Any, place: tuple[str, ...]) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from _differences(old.get(name), new.get(name), (*place, name))
    elif old != new:
        yield ".".join(place)


@cache
def versions() -> dict[str, str]:
    """Return the versions that could change a session. None of them names the computer or its user."""
    found = {"python": platform.python_version(), "system": platform.system()}
    for package in ("cityw", "psychopy", "pyglet", "pillow", "numpy"):
        with suppress(metadata.PackageNotFoundError):
            found[package] = metadata.version(package)
    return found
