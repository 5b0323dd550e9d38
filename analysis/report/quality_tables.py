"""Who was analysed, how well the timing held, and what the analysis was made from."""

import platform
from collections import defaultdict
from importlib import metadata
from pathlib import Path

import pandas as pd

from ...experiment.tasks import TASKS
from ..data.timing import DEFAULT_REFRESH_RATE
from ..display.names import capitalised
from ..display.table import Table, numbers, words
from ..display.text import MISSING, clean, listed, tenths, three_places, whole
from ..tasks import ANALYSES
from ..tasks.view import EXCLUDED, STATUSES, Computed

_TITLES = {name: task.title for name, task in TASKS.items()}
_LIBRARIES = ("cityw", "numpy", "pandas", "scipy", "numba", "matplotlib")


def participants(analysis: Computed) -> Table:
    """How many were included, in each task."""
    rows = analysis.tables["participants"]
    tasks = [task for task in _TITLES if task in set(rows["task"])]
    counts = rows.value_counts(["task", "status"])
    columns = [
        words("Task", map(_TITLES.get, tasks)),
        words(
            "Data",
            [
                ", ".join(analysis.labels[task]) or "real" if task in analysis.labels else MISSING
                for task in tasks
            ],
        ),
        *(
            numbers(status.capitalize(), [counts.get((task, status), 0) for task in tasks], whole)
            for status in STATUSES
        ),
    ]
    note = (
        "Excluded sessions meet one of the study’s exclusion rules, or were excluded by hand. Those left out were "
        "never candidates: pilots, simulated or incomplete sessions beside better data, and sessions with no responses."
    )
    return Table("Participants", columns, note, source="participants")


def exclusions(analysis: Computed) -> Table | None:
    """Everyone against whom there is a reason."""
    rows = analysis.tables["participants"]
    rows = rows[rows["reason"].fillna("") != ""]
    if rows.empty:
        return None
    columns = [
        words("Participant", rows["participant"]),
        words("Task", rows["task"].map(_TITLES)),
        words("Status", rows["status"]),
        words("Reason", rows["reason"]),
    ]
    return Table("Exclusions", columns, source="participants")


def exclusion_effects(analysis: Computed) -> Table | None:
    """The headline results with and without the excluded."""
    people, rows = analysis.tables["participants"], analysis.tables["exclusion_effects"]
    rows = rows[rows["task"].isin(people.loc[people["status"] == EXCLUDED, "task"])]
    if rows.empty:
        return None
    columns = [
        words(
            "Measure",
            [capitalised(ANALYSES[row["task"]].spell(row["measure"])) for row in rows.to_dict("records")],
        ),
        numbers("Included only", rows["included"], three_places),
        numbers("Everyone", rows["everyone"], three_places),
    ]
    notes = [
        f"{_TITLES[row['task']]}: with everyone, {clean(analysis.titles[row['best_with_everyone']])} "
        f"{'still ranks first' if row['best'] == row['best_with_everyone'] else 'ranks first instead'}."
        for row in analysis.tables.get("verdicts", pd.DataFrame()).to_dict("records")
        if row["task"] in set(rows["task"])
    ]
    sections = [
        _TITLES[row["task"]] + (f", group {group}" if (group := clean(row.get("group"))) else "")
        for row in rows.to_dict("records")
    ]
    return Table(
        "Results with and without the exclusions", columns, " ".join(notes), sections, "exclusion_effects"
    )


def timing(analysis: Computed) -> Table | None:
    """Each task's exposure errors."""
    if "timing" not in analysis.tables:
        return None
    rows = (
        analysis.tables["timing"]
        .groupby("task", as_index=False)
        .agg({"timed_trials": "sum", "median_error_ms": "median", "worst_error_ms": "max", "faults": "sum"})
    )
    table = _timing_table(
        "Timing", rows.sort_values("task", key=lambda tasks: tasks.map(list(_TITLES).index))
    )
    return table._replace(
        note=f"{table.note} The median is that of the sessions’ medians, excluded sessions among them."
    )


def session_timing(analysis: Computed) -> Table | None:
    """Each session's exposure errors."""
    if (rows := analysis.tables.get("timing")) is None:
        return None
    table = _timing_table("Each session’s timing", rows)
    who, rate = (
        words("Participant", rows["participant"]),
        numbers("Refresh rate (Hz)", rows["refresh_rate"], whole),
    )
    note = f"{table.note} Where no refresh rate was recorded, {DEFAULT_REFRESH_RATE:g} Hz is assumed."
    return table._replace(columns=[who, *table.columns, rate], note=note)


def _timing_table(title: str, rows: pd.DataFrame) -> Table:
    columns = [
        words("Task", rows["task"].map(_TITLES)),
        numbers("Timed trials", rows["timed_trials"], whole),
        numbers("Median", rows["median_error_ms"], tenths, "Error (ms)"),
        numbers("Worst", rows["worst_error_ms"], tenths, "Error (ms)"),
        numbers("Faults", rows["faults"], whole),
    ]
    note = (
        "An error is the unsigned gap between a trial’s planned and logged exposure. A fault is one of more "
        "than a frame."
    )
    return Table(title, columns, note, source="timing")


def versions(analysis: Computed) -> Table:
    """The software that analysed the data, and that made it."""
    now = {"python": platform.python_version()} | {name: _version(name) for name in _LIBRARIES}
    then: dict[str, set[str]] = defaultdict(set)
    for session in analysis.sessions.values():
        for name, version in session["versions"].items():
            then[name].add(version)
        for sitting in session.get("sittings", []):
            if sitting.get("version"):
                then["cityw"].add(sitting["version"])
    names = list(now | then)
    columns = [words("Software", names), words("This analysis", [now.get(name, MISSING) for name in names])]
    if then:
        columns.append(words("The sessions", [listed(sorted(then[name])) or MISSING for name in names]))
    return Table("Versions", columns)


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return MISSING


def file_names(files: list[str]) -> list[str]:
    """Name files by as little of their paths as tells them apart, and never by a home folder."""
    home, paths = Path.home().parts, [Path(file).absolute().parts for file in files]
    paths = [parts[len(home) :] if parts[: len(home)] == home else parts for parts in paths]
    # Two computers may each have a file of the same name.
    depth = next((n for n in (1, 2) if len({parts[-n:] for parts in paths}) == len(paths)), 3)
    return [clean("/".join(parts[-depth:]).lstrip("/")) for parts in paths]
