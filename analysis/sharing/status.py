"""How far a study has come: who is complete, partial or missing, the balance, and timing faults."""

import html
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from ...experiment.enrolment.roster import Slot, find_roster, find_slot
from ...experiment.settings import Settings, find_settings, settings_file
from ...experiment.storage.ids import replaced_id, twin_key
from ...experiment.tasks import TASKS
from ...experiment.tasks.learning import THEN
from ...stimuli.errors import CitywError
from ..data.files import EXPORT_FILE, Paths, as_paths, study_folder
from ..data.history import design_notes, history_notes
from ..data.recorded import sidecars
from ..data.remarks import notes_in
from ..data.selection import sessions
from ..data.sidecar_file import read_sidecar
from ..data.timing import session_timing
from ..data.trials import Loaded
from ..pipeline.loading import load_all, no_data

COMPLETE, PARTIAL, MISSING, REPLACED, EXCLUDED, WITHDRAWN, PILOT, SIMULATED = STATES = (
    "complete", "partial", "missing", "replaced", "excluded", "withdrawn", "pilot", "simulated",
)  # fmt: skip
_ORDER, _ALL_TASKS = "task order", "all tasks"
# A group ("" in a study with none), a task, and its condition.
_Cell = tuple[str, str, str]


@dataclass(frozen=True)
class Status:
    """The state of a study.

    Attributes
    ----------
    people
        participant, station, state, a column for each task, and note.
    balance
        task, condition, planned (by the roster), complete and partial. Only real sessions count.
    timing
        The exposure errors of each session with timed trials, as from `session_timing`.
    notes
        Settings that changed, long breaks in sessions, and what the search passed over, such as copies.
    """

    people: pd.DataFrame
    balance: pd.DataFrame
    timing: pd.DataFrame
    notes: tuple[str, ...]

    @property
    def summary(self) -> str:
        """One line, such as `80 complete, 1 partial, 3 missing`."""
        counts = Counter(self.people["state"])
        return ", ".join(f"{counts[state]} {state}" for state in STATES if counts[state] or state == COMPLETE)

    @property
    def faults(self) -> pd.DataFrame:
        """The sessions in which an exposure was off by more than a frame."""
        return self.timing[self.timing["faults"] > 0]

    def _tables(self) -> dict[str, pd.DataFrame]:
        tables = {"People": self.people, "Balance": self.balance, "Timing faults": self.faults}
        return {title: table for title, table in tables.items() if len(table)}

    def __repr__(self) -> str:
        tables = (f"{title}\n{table.to_string(index=False)}" for title, table in self._tables().items())
        return "\n\n".join([self.summary, *tables, *self.notes])

    def _repr_html_(self) -> str:
        tables = (f"<h4>{title}</h4>{table.to_html(index=False)}" for title, table in self._tables().items())
        notes = (f"<p>{html.escape(note)}</p>" for note in self.notes)
        return "".join([f"<p><b>{self.summary}</b></p>", *tables, *notes])


@dataclass
class _Person:
    name: str
    slot: Slot | None = None
    # pilot, simulated or withdrawn; empty for someone who counts toward the study.
    kind: str = ""
    planned: set[str] = field(default_factory=set)
    # Task -> trials so far, for the tasks that were started.
    trials: dict[str, int] = field(default_factory=dict)
    finished: set[str] = field(default_factory=set)
    conditions: dict[str, str] = field(default_factory=dict)
    order: tuple[str, ...] = ()
    group: str = ""
    # The experimenter's reason for excluding them, and other notes.
    exclusion: str = ""
    remarks: list[str] = field(default_factory=list)

    @property
    def state(self) -> str:
        if self.kind or not self.trials:
            return self.kind or MISSING
        if self.exclusion:
            return EXCLUDED
        return COMPLETE if self.finished >= self.planned | set(self.trials) else PARTIAL

    @property
    def place(self) -> str:
        """The ID of the first person to hold this place in the design."""
        return (self.slot and self.slot.replaces) or replaced_id(self.name) or self.name


def status(paths: Paths, columns: Mapping[str, str] | None = None) -> Status:
    """Say who is complete, partial or missing, how the conditions balance, and where timing failed.

    Parameters
    ----------
    paths
        Study folders, data folders or files, such as one folder from each station. A roster and settings
        are taken from the study folders that hold them.
    columns
        Another program's column names, as for `load`.

    Returns
    -------
    Status
        Its `people`, `balance` and `timing` are DataFrames.

    Raises
    ------
    CitywError
        For whatever `load` would refuse, such as two sessions under one ID.

    Examples
    --------
    >>> state = status(["station-1", "station-2", "station-3"])  # doctest: +SKIP
    >>> state.people.query("state == 'partial'")  # doctest: +SKIP
    """
    searched = as_paths(paths)
    loaded = load_all(searched, columns)
    trials, empty, found = loaded
    folders = {*found.folders, *(path.parent for path in found.tables)}
    studies = sorted(filter(None, set(map(study_folder, folders))))
    roster = _joint_roster(studies)
    if trials.empty and not (roster or empty or found.withdrawn):
        raise CitywError(no_data(searched, found.notes))
    table = sessions(trials)

    configured = [study for study in studies if settings_file(study) and not (study / EXPORT_FILE).exists()]
    settings = find_settings(configured[0]) if configured else None
    recorded = sidecars(trials)
    people = _people(loaded, table, roster)
    notes = notes_in(sorted(folders))
    for person in people:
        if said := notes.get(person.name):
            person.exclusion, person.remarks = said.exclusion, said.remarks
        plans = [recorded.get((person.name, task), {}).get("plan", {}) for task in person.trials]
        person.order = tuple(max(plans, key=len, default=()))
        person.planned = set(person.order)
        for task, first in person.conditions.items():
            # With several problems a person, the order is what was allocated. The rows name one at a time.
            order = recorded.get((person.name, task), {}).get("condition") or ""
            if order.startswith(first + THEN):
                person.conditions[task] = order
        # The settings decide which tasks are run, as they do when a sitting starts.
        if settings and not person.kind:
            person.planned |= set(settings.tasks)
        elif person.slot and not person.kind:
            person.planned |= set(person.slot.order)
    # People who have not finished yet count too, as a change matters as soon as it is made.
    real = trials[~trials[PILOT] & ~trials[SIMULATED]]
    return Status(
        _people_table(people, bool(roster)),
        _balance(people, roster, settings),
        session_timing(trials, recorded),
        (*design_notes(real, recorded), *history_notes(real, recorded), *found.notes),
    )


def _joint_roster(studies: list[Path]) -> list[Slot]:
    """Each station has a copy of the roster, to which it may have added replacements."""
    slots: dict[str, tuple[Slot, Path]] = {}
    for study in studies:
        for slot in find_roster(study):
            first, where = slots.setdefault(twin_key(slot.participant), (slot, study))
            if replace(first, participant=slot.participant, station=slot.station) != slot:
                raise CitywError(
                    f"the rosters in {where} and {study} differ on {slot.participant}: "
                    "every station needs the same roster"
                )
    return [slot for slot, _ in slots.values()]


def _people(loaded: Loaded, table: pd.DataFrame, roster: list[Slot]) -> list[_Person]:
    people = {twin_key(slot.participant): _Person(slot.participant, slot) for slot in roster}

    def named(name: str) -> _Person:
        if twin_key(name) not in people:
            people[twin_key(name)] = _Person(name, find_slot(roster, name))
        return people[twin_key(name)]

    for name in loaded.found.withdrawn:
        named(name).kind = WITHDRAWN
    for name, task, file in loaded.empty:
        named(name).trials[task] = 0
        if read_sidecar(Path(file), ours=False).get(PILOT):
            named(name).kind = PILOT
    real = set(table.loc[~table[SIMULATED] & ~table[PILOT], "participant"])
    for row in table.to_dict("records"):
        name, task = row["participant"], row["task"]
        kind = SIMULATED if row[SIMULATED] else PILOT if row[PILOT] else ""
        # A trial run under a participant's ID must not pass for that participant's session.
        if kind and (name in real or find_slot(roster, name)):
            name = f"{name} ({kind})"
        person = named(name)
        person.name, person.kind, person.trials[task] = name, kind, row["trials"]
        if not row["incomplete"]:
            person.finished.add(task)
        if pd.notna(row["group"]):
            person.group = row["group"]
        if pd.notna(row["condition"]):
            person.conditions[task] = row["condition"]
    return sorted(people.values(), key=lambda person: (person.kind in (PILOT, SIMULATED), person.name))


def _people_table(people: list[_Person], has_roster: bool) -> pd.DataFrame:
    tasks = [task for task in TASKS if any(task in {*person.planned, *person.trials} for person in people)]
    finishers: dict[str, list[str]] = {}
    for person in people:
        if person.state == COMPLETE:
            finishers.setdefault(person.place, []).append(person.name)

    rows = []
    for person in people:
        state, slot, notes = person.state, person.slot, []
        others = ", ".join(name for name in finishers.get(person.place, []) if name != person.name)
        if others and state == COMPLETE:
            notes.append(f"shares a place with {others}")
        elif others and state not in (PILOT, SIMULATED):
            state = state if state in (EXCLUDED, WITHDRAWN) else REPLACED
            notes.append(f"replaced by {others}")
        if has_roster and slot is None and not person.kind:
            notes.append("not on the roster")
        for task, condition in slot.conditions.items() if slot else ():
            if person.conditions.get(task, condition) != condition:
                notes.append(f"ran {person.conditions[task]}, but the roster says {condition}")
        if slot and slot.group and person.group not in ("", slot.group):
            notes.append(f"ran in the group {person.group}, but the roster says {slot.group}")
        if person.exclusion:
            notes.append(f"excluded: {person.exclusion}")
        notes += person.remarks
        progress = [_progress(person, task) for task in tasks]
        rows.append(
            [person.name, slot.station if slot else "", _group(person), state, *progress, "; ".join(notes)]
        )
    return _without_empty_group(
        pd.DataFrame(rows, columns=["participant", "station", "group", "state", *tasks, "note"])
    )


def _group(person: _Person) -> str:
    return person.group or (person.slot and person.slot.group) or ""


def _without_empty_group(table: pd.DataFrame) -> pd.DataFrame:
    return table if (table["group"] != "").any() else table.drop(columns="group")


def _progress(person: _Person, task: str) -> str:
    if task in person.finished:
        return COMPLETE
    if task in person.trials:
        return f"stopped after {person.trials[task]}" if person.trials[task] else "no trials"
    return MISSING if task in person.planned else ""


def _balance(people: list[_Person], roster: list[Slot], settings: Settings | None) -> pd.DataFrame:
    planned: Counter[_Cell] = Counter()
    counts: dict[str, Counter[_Cell]] = {COMPLETE: Counter(), PARTIAL: Counter()}
    # A group or a condition that nobody has run yet is the one to notice.
    for name, its_settings in settings.by_group().items() if settings else ():
        # A lab may have groups of its own in the roster, which the settings know nothing of.
        for group in {name} if name else {_group(person) for person in people if not person.kind} or {""}:
            planned.update(dict.fromkeys(_person_cells(group, ()), 0))
            for task in its_settings.tasks:
                planned.update(
                    {(group, task, condition): 0 for condition in TASKS[task].conditions_run(its_settings)}
                )
    for slot in roster:
        if not slot.replaces:
            planned.update(_person_cells(slot.group or "", slot.order))
            planned.update((slot.group or "", *cell) for cell in slot.conditions.items())
    for person in people:
        if person.state in counts:
            counts[person.state].update(_person_cells(_group(person), person.order))
            for task, condition in person.conditions.items():
                counts[COMPLETE if task in person.finished else PARTIAL][_group(person), task, condition] += 1
    cells = sorted({*planned, *counts[COMPLETE], *counts[PARTIAL]})
    balance = pd.DataFrame(
        [[*cell, planned[cell], counts[COMPLETE][cell], counts[PARTIAL][cell]] for cell in cells],
        columns=["group", "task", "condition", "planned", COMPLETE, PARTIAL],
    )
    return _without_empty_group(balance if roster else balance.drop(columns="planned"))


def _person_cells(group: str, order: tuple[str, ...]) -> list[_Cell]:
    """Return the cells that count whole people: the group's total, and the task order."""
    cells = [(group, _ALL_TASKS, "")] if group else []
    if len(order) > 1:
        cells.append((group, _ORDER, ", ".join(order)))
    return cells
