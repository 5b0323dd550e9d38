"""What `cityw init` writes: a commented settings file, a roster, and launchers to double-click."""

import inspect
import shlex
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import BaseModel
from tomlkit.items import Table

from ...stimuli.errors import CitywError
from ..settings import SETTINGS_FILE, Settings, find_settings, settings_file, task_names
from .duration import session_length
from .roster import ROSTER_FILE, find_roster, make_roster, write_roster
from .study import DATA_FOLDER

MAX_PARTICIPANTS = 10_000
_COMMENT_WIDTH = 100

_SHELL = """\
#!/bin/sh
# Runs one participant. After copying this folder to another computer, run `cityw init` in it once.
cd "$(dirname "$0")" || exit
python={python}
if [ -x "$python" ]; then "$python" -P -m cityw run "$@"; else cityw run "$@"; fi
status=$?
if [ $status -ne 0 ] && [ -t 0 ]; then printf 'Press Enter to close. '; read -r _; fi
exit $status
"""

_BATCH = """\
@echo off
rem Runs one participant. After copying this folder to another computer, run `cityw init` in it once.
chcp 65001 >nul
pushd "%~dp0"
if exist "{python}" goto known
cityw run %*
goto done
:known
"{python}" -P -m cityw run %*
:done
if errorlevel 1 pause
"""

_CODER = '''\
"""Open this in PsychoPy's Coder and press Run. Add "--pilot" to OPTIONS for a short trial run."""

import os
import shutil
import subprocess
import sys

OPTIONS = []
PYTHON = {python}

# The experiment runs in the Python that cityw is installed in, not in PsychoPy's own.
# A program that was opened with a double click may lack uv's folder of commands on its PATH.
installed = shutil.which("cityw") or shutil.which("cityw", path=os.path.expanduser("~/.local/bin"))
if os.path.exists(PYTHON):
    command = [PYTHON, "-P", "-m", "cityw"]
elif installed:
    command = [installed]
else:
    sys.exit(
        "cityw is not installed on this computer, and Standalone PsychoPy does not include it: "
        "install it as its README says, then run `cityw init` in this folder"
    )
environment = {{name: os.environ[name] for name in os.environ if name not in ("PYTHONHOME", "PYTHONPATH")}}
study = os.path.dirname(os.path.abspath(__file__))
sys.exit(subprocess.call([*command, "run", *OPTIONS], cwd=study, env=environment))
'''


def make_study(
    folder: Path, participants: int, stations: int, tasks: str | None, seed: int | None
) -> Iterator[str]:
    """Write what a study folder lacks, and yield a line about each file."""
    if not 0 <= participants <= MAX_PARTICIPANTS or not 1 <= stations <= (participants or stations):
        raise CitywError(f"--participants must be 0 to {MAX_PARTICIPANTS}, and --stations 1 to that number")
    settings, kept = find_settings(folder), settings_file(folder)
    if kept and tasks and task_names(tasks) != settings.tasks:
        raise CitywError(f"{kept} exists and is never overwritten: change its tasks there")
    (folder / DATA_FOLDER).mkdir(parents=True, exist_ok=True)
    if kept:
        yield f"Kept  {kept}"
    else:
        settings = Settings(
            **Settings.recommendations() | {"tasks": task_names(tasks or "") or settings.tasks}
        )
        (folder / SETTINGS_FILE).write_text(settings_text(settings), encoding="utf-8")
        yield f"Wrote {folder / SETTINGS_FILE}"
    if roster := find_roster(folder):
        yield f"Kept  the roster of {len(roster)} IDs; delete it for a new one"
    elif participants:
        write_roster(folder / ROSTER_FILE, make_roster(settings, participants, stations, seed))
        yield f"Wrote {folder / ROSTER_FILE} with {participants} IDs"
    for launcher in write_launchers(folder):
        yield f"Wrote {launcher}"
    yield f"A session takes {session_length(settings)}."


def write_launchers(study: Path) -> list[Path]:
    """Write the launchers anew, so that they find cityw on this computer."""
    shell = _SHELL.format(python=shlex.quote(sys.executable))
    launchers = {
        study / "run-windows.bat": _BATCH.format(python=sys.executable.replace("%", "%%")).replace(
            "\n", "\r\n"
        ),
        study / "run-mac.command": shell,
        study / "run-linux.sh": shell,
        study / "run_in_coder.py": _CODER.format(python=ascii(sys.executable)),
    }
    for path, text in launchers.items():
        path.write_bytes(text.encode())
        if text == shell:
            path.chmod(0o755)
    return list(launchers)


def settings_text(settings: Settings) -> str:
    """Return a settings file that spells out every value, so that a new default cannot change a study."""
    document = tomlkit.document()
    _fill(document, settings)
    return tomlkit.dumps(document)


def _fill(table: tomlkit.TOMLDocument | Table, section: BaseModel) -> None:
    _comment(table, inspect.getdoc(section))
    fields, values = type(section).model_fields, section.model_dump(mode="json")
    # TOML wants a table's plain values before the tables inside it.
    for name in sorted(fields, key=lambda name: isinstance(values[name], dict)):
        value = getattr(section, name)
        if not isinstance(value, BaseModel | dict):
            _comment(table, fields[name].description)
            table.add(name, _item(values[name]))
            continue
        inner = tomlkit.table()
        if isinstance(value, BaseModel):
            _fill(inner, value)
        else:
            _comment(inner, fields[name].description)
            for example in fields[name].examples or ():
                for line in example.splitlines():
                    _comment(inner, line)
            for key, entry in values[name].items():
                inner.add(key, _item(entry))
        table.add(name, inner)


def _item(value: Any) -> Any:
    if isinstance(value, str) and "\n" in value:
        return tomlkit.string(f"{value}\n", multiline=True)
    if isinstance(value, list) and len(str(value)) > 80:
        return tomlkit.array(tomlkit.item(value).as_string()).multiline(True)
    return value


def _comment(table: tomlkit.TOMLDocument | Table, text: str | None) -> None:
    for line in textwrap.wrap(" ".join((text or "").split()), _COMMENT_WIDTH):
        table.add(tomlkit.comment(line))
