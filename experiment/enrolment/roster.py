"""The roster: each ID's group, conditions and task order, fixed before the study starts.

As the ID decides the conditions, computers that share no network stay balanced. There are no spare
rows. The replacement of `P012` runs as `P012-R1` (then `-R2`), which needs no row of its own; or a lab
adds a row with a new ID and `P012` under `replaces`. `find_slot` resolves both. A withdrawn ID keeps
its row, and is marked in the data folder: see `data_folder.withdrawn`.
"""

import csv
import difflib
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from ...stimuli.errors import CitywError
from ..files.spreadsheet import read_table
from ..settings import Settings, task_names
from ..storage.ids import check_id, replaced_id, twin_key
from ..tasks import TASKS
from .orders import spoilers, spoilt, task_orders

ROSTER_FILE = "roster.csv"
_CONDITION_COLUMNS = {task.section: task.name for task in TASKS.values() if task.has_conditions}
ROSTER_COLUMNS = ("participant", "station", "group", "order", "replaces", *_CONDITION_COLUMNS)


@dataclass(frozen=True)
class Slot:
    """One row of the roster. The study is complete when each slot with no `replaces` has one finisher."""

    participant: str
    # Task -> condition, for the tasks that have conditions.
    conditions: dict[str, str]
    # The tasks in the order to run them; empty leaves that to the balance of the data folder.
    order: tuple[str, ...] = ()
    station: str = ""
    # The ID of the original slot whose place, conditions and order this person takes.
    replaces: str | None = None
    group: str | None = None


def find_slot(roster: Sequence[Slot], participant: str) -> Slot | None:
    """Return an ID's slot, also for a replacement such as `P012-R1`, or None if it has none."""
    slots = {slot.participant: slot for slot in roster}
    original = slots.get(replaced_id(participant) or "")
    if participant in slots or original is None:
        return slots.get(participant)
    return replace(original, participant=participant, replaces=original.replaces or original.participant)


def find_roster(study: Path) -> list[Slot]:
    """Return a study folder's roster, also if Excel saved it as a workbook; empty where it has none."""
    paths = [path for path in (study / ROSTER_FILE, study / "roster.xlsx") if path.is_file()]
    rosters = [read_roster(path) for path in paths]
    if rosters and rosters[0] != rosters[-1]:
        raise CitywError(f"{paths[0]} and {paths[1]} differ: keep only the right one")
    return rosters[0] if rosters else []


def read_roster(path: Path) -> list[Slot]:
    """Read a roster. Its columns are participant, and any of station, order, replaces and a task's name."""
    table = read_table(path, required=["participant"])
    header = [name.replace("-", "_").replace(" ", "_") for name in table.header]
    # Other columns are the lab's own, but ignoring a misspelt one would undo the assignment.
    missing = [name for name in ROSTER_COLUMNS if name not in header and name != "group"]
    for name in header:
        if name not in ROSTER_COLUMNS and (
            close := difflib.get_close_matches(name, missing, n=1, cutoff=0.8)
        ):
            raise CitywError(f"{path}: unknown column {name!r}: did you mean {close[0]}?")
        if name in ROSTER_COLUMNS and header.count(name) > 1:
            raise CitywError(f"{path}: two columns are named {name!r}")
    slots: dict[str, Slot] = {}
    rows = [
        (line, dict(zip(header, cells, strict=False)))
        for line, cells in zip(table.lines, table.rows, strict=True)
    ]
    for line, row in _originals_first(rows):
        try:
            slot = _slot(row, list(slots.values()))
            if twin := slots.get(twin_key(slot.participant)):
                raise CitywError(f"{slot.participant} repeats {twin.participant}, or is too like it")
        except CitywError as error:
            raise CitywError(f"{path}, row {line}: {error}") from None
        slots[twin_key(slot.participant)] = slot
    if not slots:
        raise CitywError(f"{path} lists nobody: add rows, or delete it to run without a roster")
    return list(slots.values())


def _originals_first(rows: list[tuple[int, dict[str, str]]]) -> list[tuple[int, dict[str, str]]]:
    """Put each replacement after the person whom it replaces, as a spreadsheet may have sorted it above."""
    replaces = {row["participant"]: row.get("replaces") or replaced_id(row["participant"]) for _, row in rows}

    def generation(participant: str | None) -> int:
        seen = set()
        while participant and participant not in seen:
            seen.add(participant)
            participant = replaces.get(participant) or replaced_id(participant)
        return len(seen)

    return sorted(rows, key=lambda numbered: generation(numbered[1]["participant"]))


def _slot(row: dict[str, str], above: list[Slot]) -> Slot:
    chosen = {
        task: TASKS[task].find_condition(row[column])
        for column, task in _CONDITION_COLUMNS.items()
        if row.get(column)
    }
    participant = check_id(row.get("participant", ""))
    slot = Slot(
        participant,
        chosen,
        task_names(row.get("order", "")),
        _station(row.get("station", "")),
        group=row.get("group") or None,
    )
    replaces = row.get("replaces") or replaced_id(participant)
    if not replaces:
        if empty := [task for column, task in _CONDITION_COLUMNS.items() if row.get(column) == ""]:
            raise CitywError(f"{participant} has no {empty[0]} condition")
        return slot
    original = find_slot(above, replaces)
    if original is None:
        raise CitywError(f"{participant} replaces {replaces}, who has no row")
    if not chosen.items() <= original.conditions.items() or slot.group not in (None, original.group):
        raise CitywError(f"{participant} must take the conditions of {replaces}: leave those cells empty")
    return replace(original, participant=participant, replaces=original.replaces or original.participant)


def _station(text: str) -> str:
    """Another program may have saved station 1 as `1.0`."""
    with suppress(ValueError):
        if float(text).is_integer():
            return str(int(float(text)))
    return text


def make_roster(settings: Settings, participants: int, stations: int, seed: int | None) -> list[Slot]:
    """Assign groups, and conditions within each, in permuted blocks. Each station gets consecutive IDs."""
    random = Random(seed)
    blocks = {
        group: {
            task: _permuted_blocks(known, random)
            for task in settings.tasks
            if (known := TASKS[task].conditions_run(groups_settings))
        }
        for group, groups_settings in settings.by_group().items()
    }
    groups = _permuted_blocks(list(settings.groups), random) if settings.groups else itertools.repeat(None)
    orders = task_orders(settings)
    if problem := spoilt(orders[0], spoilers(settings)):
        raise CitywError(
            f"{problem}, which spoils incidental learning: change the order of tasks in the settings"
        )
    given: dict[str | None, list[tuple[str, ...]]] = defaultdict(list)
    within: dict[tuple[str | None, ...], list[tuple[str, ...]]] = defaultdict(list)
    slots: list[Slot] = []
    for n in range(participants):
        group = next(groups)
        chosen = {task: next(block) for task, block in blocks[group].items()}
        # Order is crossed with the group and the first task's condition, and otherwise kept level in the group.
        peers = within[group, *list(chosen.values())[:1]]
        shuffled = random.sample(orders, len(orders))
        order = min(shuffled, key=lambda option: (peers.count(option), given[group].count(option)))
        peers.append(order)
        given[group].append(order)
        name = f"P{n + 1:0{max(3, len(str(participants)))}}"
        slots.append(Slot(name, chosen, order, station=str(n * stations // participants + 1), group=group))
    return slots


def _permuted_blocks(names: Sequence[str], random: Random) -> Iterator[str]:
    while True:
        yield from random.sample(names, len(names))


def write_roster(path: Path, roster: Sequence[Slot]) -> None:
    """Write a new roster file."""
    rows = [
        {"participant": slot.participant, "station": slot.station}
        | ({"group": slot.group} if slot.group else {})
        | {"order": " ".join(slot.order), **slot.conditions, "replaces": slot.replaces}
        for slot in roster
    ]
    with path.open("x", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)
