"""What changed while a study ran: its designs, its wording, and long breaks inside a session."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import pairwise
from typing import Any, NamedTuple

import pandas as pd

from ...experiment.settings import Settings
from ...experiment.storage.provenance import design_changes, task_changes
from ...experiment.tasks import TASKS
from ...stimuli.errors import CitywError, choose
from ...stimuli.trial import TEST
from .convert import TEXT
from .recorded import Sidecars, in_run_order, settings_of
from .selection import sessions

POOL, COMPARE = DESIGN_CHOICES = ("pool", "compare")
# Longer than it takes to restart a computer.
LONG_GAP = timedelta(minutes=30)


class Arm(NamedTuple):
    """A task as one of the settings' groups does it. Arms differ on purpose; a change within one is news."""

    task: str
    group: str | None

    @property
    def title(self) -> str:
        """Its name in a note."""
        return TASKS[self.task].title + (f" (group {self.group})" if self.group else "")


@dataclass
class Design:
    """One way in which a task was run. Its settings are None where no session has a sidecar."""

    name: str
    settings: Settings | None
    participants: list[str] = field(default_factory=list)


def designs_run(trials: pd.DataFrame, recorded: Sidecars) -> dict[Arm, list[Design]]:
    """Return each arm's designs in order of first use, leaving out sessions that record none."""
    table = sessions(trials).dropna(subset="design")
    rows = {(row["participant"], row["task"]): row for row in table.to_dict("records")}
    ordered = [session for session in in_run_order(recorded) if session in rows]
    ordered += [session for session in rows if session not in recorded]

    designs: dict[Arm, list[Design]] = {}
    by_digest: dict[tuple[Arm, str], Design] = {}
    for participant, task in ordered:
        row, sidecar = rows[participant, task], recorded.get((participant, task))
        arm = Arm(task, sidecar.get("group") if sidecar else _logged_group(row))
        key = arm, row["design"]
        if key not in by_digest:
            settings = settings_of(sidecar) if sidecar else None
            by_digest[key] = _find_or_add(designs.setdefault(arm, []), settings, task)
        by_digest[key].participants.append(participant)
    return designs


def _logged_group(session: Mapping[Hashable, Any]) -> str | None:
    """A group in format 1 was added afterwards, and so explains no difference in design."""
    is_logged = pd.notna(session["group"]) and pd.notna(session["format"]) and session["format"] > 1
    return session["group"] if is_logged else None


def _find_or_add(designs: list[Design], settings: Settings | None, task: str) -> Design:
    """Two digests may mean one design, as a newer cityw may digest more settings."""
    for design in designs:
        if settings and design.settings and not design_changes(design.settings, settings, task):
            return design
    designs.append(Design(f"design {len(designs) + 1}", settings))
    return designs[-1]


def one_table(trials: pd.DataFrame, recorded: Sidecars, choice: str | None) -> tuple[pd.DataFrame, list[str]]:
    """Return the trials to analyse under a choice of `DESIGN_CHOICES`, and notes on what that did."""
    choice = None if choice is None else choose("use of designs", choice, DESIGN_CHOICES)
    designs = designs_run(trials, recorded)
    mixed = {arm: several for arm, several in designs.items() if len(several) > 1}
    if mixed and choice is None:
        raise CitywError(
            f"{'; '.join(_describe(arm, several) for arm, several in mixed.items())}. Add --designs pool "
            'to analyse them as one, or --designs compare to make them groups (in Python, designs="pool")'
        )
    notes = []
    if choice == COMPARE:
        names = pd.Series(_groups(trials, designs), trials.index, TEXT)
        trials = trials.assign(group=(trials["group"] + ", ").fillna("") + names)
        if not mixed:
            notes.append("Each task was run under one design, so there are no designs to compare.")
    for arm, several in mixed.items():
        trials, respelled = _in_latest_spelling(trials, arm.task, several)
        outcome = "They are pooled." if choice == POOL else "The column group names each session's design."
        spelling = " Features are spelled as in the latest design." if respelled else ""
        notes.append(f"{_describe(arm, several)}. {outcome}{spelling}")
    return trials, notes


def _groups(trials: pd.DataFrame, designs: dict[Arm, list[Design]]) -> list[str]:
    names = {
        (participant, arm.task): design.name
        for arm, several in designs.items()
        for design in several
        for participant in design.participants
    }
    row_sessions = zip(trials["participant"], trials["task"], strict=True)
    return [names.get(session, "unknown design") for session in row_sessions]


def _in_latest_spelling(trials: pd.DataFrame, name: str, designs: list[Design]) -> tuple[pd.DataFrame, bool]:
    task, result = TASKS[name], trials.reset_index(drop=True)
    known = [(design, task.settings_in(design.settings)) for design in designs if design.settings]
    respelled = False
    for design, settings in known[:-1]:
        theirs = (result["task"] == name) & result["participant"].isin(design.participants)
        for _, alike in result[theirs].groupby(list(task.fields), dropna=False):
            shown = {column: alike[column].iloc[0] for column in task.fields}
            for column, text in task.new_spelling(shown, settings, known[-1][1], design.name).items():
                respelled |= text != shown[column]
                result.loc[alike.index, column] = text
    return result.set_axis(trials.index), respelled


def _describe(arm: Arm, designs: list[Design]) -> str:
    first, *later = designs
    parts = [f"{first.name} ({_some(first.participants)})"]
    for design in later:
        differing = "settings that no sidecar records"
        if first.settings and design.settings:
            differing = ", ".join(design_changes(first.settings, design.settings, arm.task))
        parts.append(f"{design.name} ({_some(design.participants)}), which differs in {differing}")
    return f"{arm.title} was run under different designs: {', then '.join(parts)}"


def _some(participants: list[str]) -> str:
    return ", ".join(participants[:3]) + (f" and {len(participants) - 3} more" if participants[3:] else "")


def design_notes(trials: pd.DataFrame, recorded: Sidecars) -> list[str]:
    """Return a note for each task that was run under several designs."""
    return [
        f"{_describe(arm, several)}. To analyse them, add --designs pool or --designs compare."
        for arm, several in designs_run(trials, recorded).items()
        if len(several) > 1
    ]


def history_notes(trials: pd.DataFrame, recorded: Sidecars) -> list[str]:
    """Return notes on other settings that changed between these sessions, and on long breaks in them."""
    present = set(zip(trials["participant"], trials["task"], strict=True))
    recorded = {session: sidecar for session, sidecar in recorded.items() if session in present}
    return [*_other_changes(recorded), *_long_gaps(trials, recorded)]


def _other_changes(recorded: Sidecars) -> Iterator[str]:
    versions: dict[Arm, dict[str, list[str]]] = {}
    for participant, task in in_run_order(recorded):
        sidecar = recorded[participant, task]
        by_digest = versions.setdefault(Arm(task, sidecar.get("group")), {})
        by_digest.setdefault(sidecar["settings_digest"], []).append(participant)
    for arm, by_digest in versions.items():
        for earlier, later in pairwise(by_digest.values()):
            before, after = (settings_of(recorded[people[0], arm.task]) for people in (earlier, later))
            in_design = design_changes(before, after, arm.task)
            if changed := [name for name in task_changes(before, after, arm.task) if name not in in_design]:
                yield (
                    f"{arm.title}: {', '.join(changed)} changed during the study, "
                    f"between {_some(earlier)} (before) and {_some(later)} (after)."
                )


def _long_gaps(trials: pd.DataFrame, recorded: Sidecars) -> Iterator[str]:
    for (participant, task), sidecar in recorded.items():
        for sitting in sidecar.get("sittings", []):
            gap = timedelta(seconds=sitting.get("gap") or 0)
            if gap < LONG_GAP:
                continue
            resumed = sitting["first_trial"]
            theirs = trials[(trials["participant"] == participant) & (trials["task"] == task)]
            first_test = theirs.loc[theirs["phase"] == TEST, "trial"].min()
            place = ", between study and test" if resumed in {first_test} else ""
            yield f"{TASKS[task].title}: {participant} had a break of {_length(gap)} before trial {resumed}{place}."


def _length(gap: timedelta) -> str:
    if gap >= timedelta(days=2):
        return f"{gap / timedelta(days=1):.0f} days"
    if gap >= timedelta(hours=2):
        return f"{gap / timedelta(hours=1):.0f} hours"
    return f"{gap / timedelta(minutes=1):.0f} minutes"
