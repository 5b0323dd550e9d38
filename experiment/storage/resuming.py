"""Reading a person's session back from the disk, in order to resume it."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from ...stimuli.errors import CitywError
from ..files.spreadsheet import parse_table, read_bytes
from ..tasks import TASKS
from .columns import unprotect
from .log import Answer, DurableLog, data_path
from .provenance import versions
from .sidecar import Sidecar, Sitting
from .torn import without_torn_row

_SHOWN = ("condition", "feature_1", "feature_2", "item", "left", "right")


def recover(folder: Path, participant: str, task: str) -> DurableLog:
    """Return a session's log with every whole row in it. This changes nothing on the disk."""
    path = data_path(folder, participant, task)
    if not path.with_suffix(".json").exists():
        raise CitywError(f"{participant} is already used for {task}, and has no {path.with_suffix('.json')}")
    sidecar = Sidecar.read(path.with_suffix(".json"))
    if (sidecar.participant, sidecar.task) != (participant, task):
        raise CitywError(f"{path} was renamed: it holds {sidecar.participant}'s session of {sidecar.task}")
    log = DurableLog(TASKS[task].design(sidecar.settings, sidecar.seed, sidecar.condition), sidecar, folder)
    rows = _whole_rows(log) if path.exists() else []
    # Part of a sort was never confirmed on the screen, as its ten rows are saved in one go.
    if TASKS[task].is_sort and len(rows) < len(log.design.trials):
        rows = []
    for line, row in rows:
        try:
            log.add(_answer(log, row), sitting=int(row["sitting"]))
        except (KeyError, ValueError):
            raise CitywError(
                f"{path}, row {line}: is not trial {len(log.rows) + 1} of this session; "
                "restore the file as it was saved"
            ) from None
    if sidecar.sittings and len(log.rows) + 1 < sidecar.sittings[-1].first_trial:
        raise CitywError(f"{path} has lost rows, or was moved: put the whole file back")
    return log


def _whole_rows(log: DurableLog) -> list[tuple[int, dict[str, str]]]:
    data = read_bytes(log.path)
    # The power failed before even the header was whole.
    if log.to_bytes().startswith(data.rstrip(b"\0")):
        return []
    table = parse_table(
        without_torn_row(data), log.path, ("participant", "task", "trial", "response", "session")
    )
    rows = [dict(zip(table.header, cells, strict=True)) for cells in table.rows]
    return list(zip(table.lines, rows, strict=True))


def _answer(log: DurableLog, row: dict[str, str]) -> Answer:
    if log.finished or row["session"] != log.sidecar.session:
        raise ValueError
    trial = log.next_trial
    shown = {name: text.strip() for name in _SHOWN if (text := getattr(trial, name))}
    if assignment := log.design.assignment_on(trial):
        shown["assignment"] = str(assignment)
    if int(row["trial"]) != len(log.rows) + 1 or any(unprotect(row[name]) != shown[name] for name in shown):
        raise ValueError
    possible = TASKS[log.design.task].possible_responses(trial, log.design)
    responses = {"" if response is None else str(response): response for response in possible}
    times = (float(row[name].replace(",", ".")) if row[name] else None for name in Answer._fields[1:])
    return Answer(responses[unprotect(row["response"])], *times)


def stopped_at(log: DurableLog) -> datetime:
    """Return the time of a begun session's last row, or of its latest start if it has none."""
    if not log.sidecar.sittings:
        # An export has no dates.
        return datetime.fromtimestamp(log.path.with_suffix(".json").stat().st_mtime, UTC)
    if not log.rows:
        return log.sidecar.sittings[-1].started
    last = log.rows[-1]
    sitting: Sitting = log.sidecar.sittings[last["sitting"] - 1]
    return sitting.started + timedelta(seconds=last["offset"] or 0)


def begin_sitting(log: DurableLog, screen: dict[str, object] | None) -> Sitting:
    """Note in the sidecar that a sitting starts now, and how long after the last row."""
    sitting = Sitting(first_trial=len(log.rows) + 1, version=versions().get("cityw"), screen=screen)
    if log.rows:
        sitting.gap = round((sitting.started - stopped_at(log)).total_seconds(), 3)
    log.sidecar.screen = log.sidecar.screen or screen
    log.sidecar.sittings.append(sitting)
    return sitting
