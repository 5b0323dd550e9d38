"""Adding a note about a person, excluding them, and including them again. No data file is touched."""

from collections.abc import Mapping
from pathlib import Path

from ...experiment.storage.ids import check_id
from ...experiment.storage.records import Action, Entry, Notes
from ...stimuli.errors import CitywError
from ..data.remarks import notes_in
from .withdrawal import find_traces

LONGEST_NOTE = 1000


def annotate(
    places: list[Path], participant: str, action: Action, text: str, columns: Mapping[str, str]
) -> list[Path]:
    """Add an entry beside each copy of a person's data, and return the files."""
    participant, text = check_id(participant), " ".join(text.split())
    if not (text or action == "include") or len(text) > LONGEST_NOTE or not text.isprintable():
        raise CitywError(f"the text must have 1 to {LONGEST_NOTE} printable characters")
    traces = find_traces(places, participant, columns)
    traces.require_data(participant, places)
    folders = sorted({path.parent for path in [*traces.files, *traces.shared]})
    if (
        action == "include"
        and not notes_in(folders).get(participant, Notes(participant=participant)).exclusion
    ):
        raise CitywError(
            f"{participant} is not excluded by hand; the rules are under [exclusions] in the settings"
        )
    entry = Entry(action=action, text=text)
    for folder in folders:
        notes = Notes.of(folder, participant)
        notes.entries.append(entry)
        notes.save(folder)
    return [Notes.path(folder, participant) for folder in folders]
