"""Which files hold one person's data. What a file holds counts for more than its name."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ...experiment.storage.data_folder import session_files
from ...experiment.storage.ids import twin_key
from ...experiment.storage.records import Answers, Notes
from ...stimuli.errors import CitywError
from ..data.files import find_files
from ..data.reading import read_files
from ..data.sidecar_file import read_sidecar
from ..pipeline.loading import DATA_RULES


@dataclass
class Traces:
    """Where a person's data are."""

    # Files that hold nobody else's data.
    files: list[Path] = field(default_factory=list)
    # Files that also hold other people's.
    shared: list[Path] = field(default_factory=list)
    # What the search did not look into.
    notes: list[str] = field(default_factory=list)
    used_ids: set[str] = field(default_factory=set)

    def require_data(self, participant: str, places: list[Path]) -> None:
        """Refuse an ID that no file holds."""
        if self.files or self.shared:
            return
        twins = sorted(
            name for name in self.used_ids - {participant} if twin_key(name) == twin_key(participant)
        )
        hints = [f"did you mean {twin}?" for twin in twins] + self.notes
        raise CitywError(
            ": ".join([f"{participant} has no data in {', '.join(map(str, places))}", *hints[:1]])
        )


def find_traces(paths: list[Path], participant: str, columns: Mapping[str, str]) -> Traces:
    """Search as `load` does. Files are read one by one, so that a damaged one hides no other."""
    found = find_files(paths)
    named = {
        path: name
        for folder in found.folders
        for name, files in session_files(folder).items()
        for path in files
    }
    traces = Traces(notes=found.notes, used_ids=set(found.withdrawn))
    traces.notes += [f"{folder}: an export, which must be made again" for folder in found.exports]
    for path in sorted({*found.tables, *found.sidecars, *named}):
        people = _people_in(path, columns) or ({named[path]} if path in named else set())
        traces.used_ids |= people
        twins = sorted(name for name in people if twin_key(name) == twin_key(participant))
        if people == {participant}:
            traces.files.append(path)
        elif participant in people:
            traces.shared.append(path)
        elif twins:
            traces.notes.append(f"{path}: holds {twins[0]}; if that is the same person, withdraw that ID too")
        elif not people and _mentions(path, participant):
            traces.notes.append(f"{path}: mentions {participant}, but cannot be read as trials; look into it")
    return traces


def _people_in(path: Path, columns: Mapping[str, str]) -> set[str]:
    if path.suffix == ".json" and (sidecar := read_sidecar(path, ours=False)):
        return {sidecar["participant"]}
    for kind in (Answers, Notes) if path.suffix == ".json" else ():
        with suppress(CitywError):
            return {kind.read(path).participant}
    # Rules for another program's files are refused where a file meets none of them.
    for rules in (columns, {}) if columns else ({},):
        try:
            cells = read_files([path], rules, DATA_RULES).cells
        except CitywError:
            continue
        return set(cells["participant"].dropna()) - {""} if len(cells) else set()
    return set()


def _mentions(path: Path, participant: str) -> bool:
    return re.search(rf"\b{re.escape(participant)}\b".encode(), path.read_bytes()) is not None
