"""The one writer: a CSV file for each participant and task, and its sidecar."""

import csv
import io
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ...stimuli.errors import CitywError
from ...stimuli.trial import Trial
from ..files import durable
from ..tasks import TASKS
from ..tasks.task import Design, Response
from .columns import COLUMNS, protect
from .sidecar import Sidecar

Row = dict[str, Any]


class Answer(NamedTuple):
    """What happened on a trial. Only people have times."""

    response: Response
    rt: float | None = None
    onset: float | None = None
    offset: float | None = None
    exposure: float | None = None


def data_path(folder: Path, participant: str, task: str) -> Path:
    """Return where a session's rows go. Its sidecar has the suffix `.json`."""
    return folder / f"{participant}_{task}.csv"


def _file_columns(design: Design, group: str | None) -> list[str]:
    """Return the columns that apply to a task, in the order of the file."""
    unused = set(Trial._field_defaults) - set(TASKS[design.task].fields)
    if design.condition:
        unused.remove("condition")
    if not (design.assignment or any(layout.assignment for layout in design.layouts.values())):
        unused.add("assignment")
    if group is None:
        unused.add("group")
    return [name for name in COLUMNS if name not in unused]


class Log:
    """A session's rows, in memory."""

    def __init__(self, design: Design, sidecar: Sidecar) -> None:
        self.design = design
        self.sidecar = sidecar
        self.rows: list[Row] = []
        self.responses: list[Response] = []
        self._next: Trial | None = design.trials[0]
        constants = {
            "participant": sidecar.participant,
            "task": design.task,
            "group": sidecar.group,
            "task_order": list(sidecar.plan).index(design.task) + 1,
            "seed": design.seed,
            "pilot": sidecar.pilot,
            "simulated": sidecar.simulation is not None,
            "session": sidecar.session,
            "design": sidecar.design_digest,
            "settings": sidecar.settings_digest,
            "format": sidecar.format,
        }
        self._blank_row: Row = {name: constants.get(name) for name in _file_columns(design, sidecar.group)}
        self._trial_fields = [name for name in Trial._fields if name in self._blank_row]
        self._lines = [_csv_line(self._blank_row)]

    @property
    def finished(self) -> bool:
        """Whether the last row completed the task."""
        return self._next is None

    @property
    def next_trial(self) -> Trial:
        """The trial of the design that comes next."""
        assert self._next
        return self._next

    def add(self, answer: Answer, sitting: int | None = None) -> None:
        """Add the row of the next trial, by default in the latest sitting."""
        trial = self.next_trial
        self.responses.append(answer.response)
        row = self._blank_row.copy()
        for name in self._trial_fields:
            row[name] = getattr(trial, name)
        row.update(zip(Answer._fields, answer, strict=True))
        row["trial"] = len(self.rows) + 1
        if "condition" in row:
            row["condition"] = trial.condition or self.design.condition
        if assignment := self.design.assignment_on(trial):
            row["assignment"] = str(assignment)
        self._next = self.design.after(trial, self.responses)
        row["last"] = self.finished
        row["sitting"] = sitting or len(self.sidecar.sittings) or 1
        row["comprehension_errors"] = self.sidecar.comprehension_errors
        self.rows.append(row)

    def save(self) -> None:
        """Make the rows so far safe. Rows that no person gave can be made again, so this does nothing."""

    def to_bytes(self) -> bytes:
        """Return the CSV file's content."""
        self._lines += [_csv_line(row.values()) for row in self.rows[len(self._lines) - 1 :]]
        return b"".join(self._lines)

    def unused_path(self, folder: Path) -> Path:
        """Return the data file's path in a folder, or refuse if it or its sidecar exists."""
        path = data_path(folder, self.sidecar.participant, self.design.task)
        for file in (path, path.with_suffix(".json")):
            if file.exists():
                raise CitywError(f"{file} exists and is never overwritten: choose another folder or ID")
        folder.mkdir(parents=True, exist_ok=True)
        return path

    def write(self, folder: Path) -> None:
        """Write a whole session at once, as new files."""
        path = self.unused_path(folder)
        for file, content in ((path.with_suffix(".json"), self.sidecar.to_bytes()), (path, self.to_bytes())):
            with file.open("xb") as stream:
                stream.write(content)


class DurableLog(Log):
    """A person's session. The file is closed between rows, so it can be copied at any time."""

    def __init__(self, design: Design, sidecar: Sidecar, folder: Path) -> None:
        super().__init__(design, sidecar)
        self.path = data_path(folder, sidecar.participant, design.task)
        self._saved_sidecar = b""

    def save(self) -> None:
        """Put the sidecar and every row on the disk. After an OSError it is safe to call this again."""
        try:
            self._save()
        except PermissionError:
            # On Windows a virus scanner or a sync client holds a changed file for a moment.
            time.sleep(0.2)
            self._save()

    def _save(self) -> None:
        if (sidecar := self.sidecar.to_bytes()) != self._saved_sidecar or not self.path.exists():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            durable.replace(self.path.with_suffix(".json"), sidecar)
            self._saved_sidecar = sidecar
        if self.rows:
            durable.extend(self.path, self.to_bytes())


def _csv_line(cells: Iterable[object]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow([protect(cell) if isinstance(cell, str) else cell for cell in cells])
    return line.getvalue().encode()
