"""A study as one computer sees it: the settings, the roster and the data folder."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ...stimuli.errors import CitywError
from ..files.spreadsheet import read_table
from ..settings import SETTINGS_FILE, Settings, find_settings
from ..storage.data_folder import session_files, used_ids
from ..storage.log import data_path
from ..storage.provenance import changes
from ..storage.sidecar import Sidecar
from ..tasks import TASKS
from .roster import ROSTER_FILE, Slot, find_roster

DATA_FOLDER = "data"


def data_folder(study: Path, data: Path | None) -> Path:
    """Return the data folder that was asked for, or else the study's own."""
    return (data or study / DATA_FOLDER).expanduser()


@dataclass(frozen=True)
class Study:
    """With no study folder, this is the default settings and no roster."""

    settings: Settings
    roster: list[Slot]
    data: Path
    folder: Path = Path()

    @classmethod
    def open(cls, folder: Path, data: Path | None = None) -> Self:
        """Read a study folder, and refuse a roster that was made for other settings."""
        if not folder.is_dir():
            raise CitywError(f"{folder} is not a folder: make a study there with `cityw init`")
        settings, roster = find_settings(folder), find_roster(folder)
        by_group = settings.by_group()
        for slot in roster:
            # With no groups in the settings, a group column is the lab's own.
            group = slot.group if settings.groups else None
            if group not in by_group:
                raise CitywError(
                    f"{folder / ROSTER_FILE} gives {slot.participant} {f'the group {group}' if group else 'no group'}, "
                    f"but {SETTINGS_FILE} has {', '.join(settings.groups)}: correct the group column, "
                    "or delete the roster and run `cityw init` again"
                )
            for task, condition in slot.conditions.items():
                if condition not in TASKS[task].conditions_run(by_group[group]):
                    raise CitywError(
                        f"{folder / ROSTER_FILE} gives {slot.participant} {condition}, which {SETTINGS_FILE} "
                        "does not list: list it, or delete the roster and run `cityw init` again"
                    )
        return cls(settings, roster, data_folder(folder, data), folder)

    def sidecars(self) -> Iterator[Sidecar]:
        """Yield the sessions that people gave. Another person's damaged file must not stop this one."""
        for paths in session_files(self.data).values():
            for path in paths:
                with suppress(CitywError):
                    if path.suffix == ".json" and (sidecar := Sidecar.read(path)).simulation is None:
                        yield sidecar

    def change_warning(self) -> str:
        """Name the settings that were edited since each group's latest participant began, or return nothing."""
        real = [sidecar for sidecar in self.sidecars() if sidecar.sittings and not sidecar.pilot]
        real.sort(key=lambda sidecar: sidecar.sittings[0].started)
        by_group = self.settings.by_group()
        # Someone who ran before the study had groups says nothing once a group has run.
        latest = {
            sidecar.group: sidecar for sidecar in real if sidecar.group in by_group or sidecar is real[-1]
        }
        for group, sidecar in latest.items():
            changed = changes(sidecar.settings, by_group[group]) if group in by_group else ["groups"]
            if changed:
                names = ", ".join(changed[:3]) + (f" and {len(changed) - 3} more" if changed[3:] else "")
                whose = f" of the group {group}" if group else ""
                return (
                    f"The settings{whose} changed after {sidecar.participant}: {names}. "
                    "Unless the researcher meant this, stop and put them back."
                )
        return ""

    def is_complete(self, participant: str, task: str) -> bool:
        """Say whether a session's file can be read and has its last row."""
        with suppress(CitywError):
            table = read_table(data_path(self.data, participant, task), required=["last"])
            return any(row[table.header.index("last")].casefold() == "true" for row in table.rows)
        return False

    def next_free(self) -> list[str]:
        """Return the first unused ID of each station that has run here: at first, of every station, named."""
        used = used_ids(self.data)
        here = {slot.station for slot in self.roster if slot.participant in used}
        firsts: dict[str, str] = {}
        for slot in self.roster:
            if slot.participant not in used and (slot.station in here or not here):
                firsts.setdefault(slot.station, slot.participant)
        return [f"{first} ({station})" if len(firsts) > 1 else first for station, first in firsts.items()]
