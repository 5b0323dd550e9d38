"""The same ID in several places: a copy counts once, and anything else is refused."""

from pathlib import Path

import numpy as np
import pandas as pd

from ...experiment.storage.ids import twin_key
from ...stimuli.trial import Trial
from .checks import WHO, check_no_repeats
from .files import FoundFiles
from .refusals import SESSION, SOURCE, first_in_group, refuse, refuse_disagreement, refuse_pair

_TRIAL = ["task", "participant", "trial"]
# Another program may have saved a copy's numbers with fewer digits.
_ROUNDING = 1e-6


def merge_copies(trials: pd.DataFrame, found: FoundFiles) -> pd.DataFrame:
    """Return each trial once, sorted by task, participant and trial, and note the files with copies."""
    check_ids(trials, found.withdrawn)
    trials = _keep_pilots_apart(trials, found.notes)
    check_no_repeats(trials, [*SESSION, SOURCE])
    # Of a session's copies, the longest comes first: the others may be backups made halfway.
    length = trials.groupby([*SESSION, SOURCE], observed=True)["trial"].transform("size")
    precedence = trials[_TRIAL].assign(shortness=-length, foreign=trials["format"].isna())
    trials = trials.loc[precedence.sort_values([*_TRIAL, "shortness", "foreign"]).index]
    _check_session_codes(trials)

    copies = trials[trials.duplicated(_TRIAL, keep=False)]
    if copies.empty:
        return trials
    original = first_in_group(copies, _TRIAL)
    _check_copies_agree(copies, original)
    repeated = copies.index != original
    files = pd.DataFrame({"copy": copies[SOURCE], "kept": copies[SOURCE].loc[original].array})[repeated]
    (copy, kept), *others = files.drop_duplicates().sort_values(["copy", "kept"]).to_numpy()
    more = f", and {len(others)} more such" if others else ""
    found.notes.append(f"copies count once: {copy} repeats {kept}{more}")
    return trials.drop(files.index)


def _keep_pilots_apart(trials: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Stations that share no network give their pilots the same IDs, which must not block a real study."""
    if not trials["pilot"].any():
        return trials
    shared_id = trials.groupby(SESSION)["session"].transform("nunique") > 1
    pilots = trials[trials["pilot"] & trials["session"].notna() & shared_id]
    names = pilots["participant"] + " (" + pilots["session"] + ")"
    for file, name in dict(zip(pilots[SOURCE], names, strict=True)).items():
        notes.append(f"{file}: this pilot shares its ID, and is read as {name}")
    return trials.assign(participant=names.reindex(trials.index).fillna(trials["participant"]))


def check_ids(trials: pd.DataFrame, withdrawn: dict[str, Path]) -> None:
    """Refuse one person under two IDs, and anyone who was withdrawn."""
    people = trials.drop_duplicates("participant")
    people = people.assign(twin=people["participant"].map(twin_key))
    refuse_disagreement(
        people,
        ["twin"],
        "participant",
        "the ID {participant!r} may be the {first[participant]!r} of {first[place]} "
        "(Excel drops leading zeros); spell one person's ID alike everywhere, or rename one of two people",
    )
    folders = people["twin"].map({twin_key(name): folder for name, folder in withdrawn.items()})
    cause = "{participant!r} was withdrawn in {folder}; delete this copy of their data"
    refuse(people, folders.notna(), cause, folder=folders)
    # Other programs call every session 001, and two simulations with one seed have the same code.
    ours = trials["format"].notna() & trials["session"].notna() & ~trials["simulated"]
    refuse_disagreement(
        trials[ours & ~trials[[*SESSION, "session", "format"]].duplicated()],
        ["session", "task"],
        "participant",
        "{participant!r} has the same session as {first[participant]!r} of {first[place]}, "
        "so one person would count twice; leave one of the two out",
    )


def _check_session_codes(trials: pd.DataFrame) -> None:
    files = trials.drop_duplicates([*SESSION, SOURCE, "session"]).dropna(subset="session")
    refuse_disagreement(files.drop_duplicates([*SESSION, SOURCE]), SESSION, "session", _clash("session code"))


def _check_copies_agree(copies: pd.DataFrame, original: "pd.Series[int]") -> None:
    originals = copies.loc[original].set_axis(copies.index)
    for name in (*Trial._fields, "group", "response", "pilot", "simulated"):
        values, expected = copies[name], originals[name]
        same = (values == expected).fillna(False) | (values.isna() & expected.isna())
        if name in ("observed", "response"):
            number, expected_number = (pd.to_numeric(cells, errors="coerce") for cells in (values, expected))
            same |= np.isclose(number, expected_number, atol=_ROUNDING)
        refuse_pair(copies, ~same, original, _clash(name))


def _clash(what: str) -> str:
    return (
        f"two different sessions of {WHO}: the {what} is not that of {{first[place]}}; "
        "move one file away, or give it another ID"
    )
