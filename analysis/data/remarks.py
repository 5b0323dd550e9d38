"""What lies beside the trials: people's answers, the experimenter's notes, and who withdrew."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from ...experiment.storage.data_folder import withdrawn
from ...experiment.storage.records import Answers, Notes, Value

# In `trials.attrs`: the searched folders that have such files. One may be a later copy of the trials' own.
RECORD_FOLDERS = "record_folders"


def with_records(folders: Iterable[Path]) -> tuple[str, ...]:
    """Return the folders that hold answers, notes or the marks of withdrawals."""
    return tuple(
        str(folder)
        for folder in folders
        if withdrawn(folder) or any(any(folder.glob(f"*{kind.ending}")) for kind in (Answers, Notes))
    )


def folders_of(trials: pd.DataFrame) -> list[Path]:
    """Return where to look for the records of these trials."""
    beside = {Path(file).parent for file in trials["file"].dropna().unique()}
    return sorted(beside | set(map(Path, trials.attrs.get(RECORD_FOLDERS, ()))))


def answers_of(trials: pd.DataFrame) -> dict[str, dict[str, Value | None]]:
    """Return each person's answers. Those beside their trials count, and a copy only adds to them."""
    files = trials[["participant", "file"]].dropna().drop_duplicates()
    homes = {(participant, Path(file).parent) for participant, file in files.to_numpy()}
    found: dict[str, dict[str, Value | None]] = {}
    for folder in folders_of(trials):
        for record in Answers.all_in(folder):
            known, is_home = found.get(record.participant, {}), (record.participant, folder) in homes
            found[record.participant] = known | record.answers if is_home else record.answers | known
    return found


def notes_in(folders: Iterable[Path]) -> dict[str, Notes]:
    """Return each person's notes, with those of all copies in the order of writing."""
    found: dict[str, Notes] = {}
    for folder in folders:
        for record in Notes.all_in(folder):
            joint = found.setdefault(record.participant, record)
            entries = dict.fromkeys([*joint.entries, *record.entries])
            joint.entries = sorted(entries, key=lambda entry: entry.time.timestamp() if entry.time else 0)
    return found


def excluded_by_hand(trials: pd.DataFrame) -> dict[str, str]:
    """Return the reason for each person whom the experimenter has excluded."""
    return {name: notes.exclusion for name, notes in notes_in(folders_of(trials)).items() if notes.exclusion}


def withdrawn_from(trials: pd.DataFrame) -> list[str]:
    """Return the IDs of the participants whose data were deleted."""
    names = {name for folder in folders_of(trials) for name in withdrawn(folder)}
    return sorted(name for name in names if not name.startswith("pilot-"))
