"""What made a data file: digests of the settings, and the versions of the software."""

import hashlib
import json
import platform
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from importlib.resources import files
from typing import Any

from ..reworded import FORMER_TEXTS
from ..sections import Section
from ..settings import Settings
from ..tasks import TASKS

# These change nothing that a participant meets, or rightly differ between the computers of a study.
_INCIDENTAL = {"exclusions", "hold", "screen.number", "screen.full_screen"}
# A digest always covers these. A later setting counts only away from its default, so adding one changes
# no study's digests. Never edit the list.
_FORMAT_1_SETTINGS = set((files(__package__) / "format_1_settings.txt").read_text(encoding="utf-8").split())


def digest(letter: str, text: str) -> str:
    """Return a short code. It starts with a letter, so that Excel never takes it for a number."""
    return letter + hashlib.sha256(text.encode()).hexdigest()[:10]


def design_digest(settings: Settings, task: str) -> str:
    """Return the code of the settings that decide a task's trials and timing."""
    return digest("d", _digested(TASKS[task].settings_in(settings), f"{TASKS[task].section}."))


def settings_digest(settings: Settings) -> str:
    """Return the code of every setting that a participant meets."""
    return digest("c", _digested(settings, ""))


def _digested(section: Section, prefix: str) -> str:
    text = section.model_dump_json(exclude=_left_out(section, prefix))
    for new, old in FORMER_TEXTS.items():
        text = text.replace(json.dumps(new), json.dumps(old))
    return text


def _left_out(section: Section, prefix: str) -> dict[str, Any]:
    """Return the settings that a digest skips, nested as pydantic's `exclude` wants them."""
    skipped: dict[str, Any] = {}
    for name, field in type(section).model_fields.items():
        place, value = prefix + name, getattr(section, name)
        is_later = place not in _FORMAT_1_SETTINGS
        if place in _INCIDENTAL or (is_later and value == field.get_default(call_default_factory=True)):
            skipped[name] = True
        elif isinstance(value, Section):
            skipped[name] = _left_out(value, f"{place}.")
    return skipped


def changes(before: Settings, after: Settings) -> list[str]:
    """Name the settings that a participant meets and that differ."""
    differing = _differences(before.model_dump(mode="json"), after.model_dump(mode="json"), ())
    return [name for name in differing if name not in _INCIDENTAL and name.split(".")[0] not in _INCIDENTAL]


def study_changes(ran: Settings, current: Settings) -> list[str]:
    """Name the settings that differ for any group that was run."""
    now = current.by_group()
    names = []
    for group, settings in ran.by_group().items():
        place = f"groups.{group}." if group else ""
        names += [place + name for name in changes(settings, now[group])] if group in now else ["groups"]
    return list(dict.fromkeys(names))


def design_changes(before: Settings, after: Settings, task: str) -> list[str]:
    """Name the settings that decide a task's trials and timing and that differ. With none, sessions can pool."""
    return [name for name in changes(before, after) if name.startswith(f"{TASKS[task].section}.")]


def task_changes(before: Settings, after: Settings, task: str) -> list[str]:
    """Name the settings that differ, apart from those that belong to another task."""
    others = {other.section for other in TASKS.values() if other.name != task}
    return [
        name for name in changes(before, after) if name.removeprefix("wording.").split(".")[0] not in others
    ]


def _differences(old: Any, new: Any, place: tuple[str, ...]) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from _differences(old.get(name), new.get(name), (*place, name))
    elif FORMER_TEXTS.get(str(old), old) != FORMER_TEXTS.get(str(new), new):
        yield ".".join(place)


@cache
def versions() -> dict[str, str]:
    """Return the versions that could change a session. None of them names the computer or its user."""
    found = {"python": platform.python_version(), "system": platform.system()}
    for package in ("cityw", "psychopy", "pyglet", "pillow", "numpy"):
        with suppress(metadata.PackageNotFoundError):
            found[package] = metadata.version(package)
    return found
