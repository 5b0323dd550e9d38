"""Response times are in seconds. Those in milliseconds are converted if that is known, or else refused."""

from contextlib import suppress
from pathlib import Path
from statistics import median

import pandas as pd

from ...experiment.files.spreadsheet import TextTable
from ...stimuli.errors import CitywError
from . import cells
from .refusals import SESSION, refuse
from .rules import RulesByTask

MILLISECONDS = "rt_ms"
# The median of fewer times says little about their unit.
_ENOUGH_TIMES = 5
_FASTEST_MEDIAN_MS = 20
_SPREADSHEET = (
    "a spreadsheet with German or similar settings took the decimal point for a thousands separator "
    "(1.234 became 1234)"
)


def rt_in_seconds(table: TextTable, column: str, path: Path) -> None:
    """Turn a column of milliseconds into `rt`. Junk is left to the checks."""
    place = table.header.index(column)
    table.header[place] = "rt"
    times = []
    for row in table.rows:
        with suppress(ValueError):
            if (milliseconds := cells.number(row[place])) is not None:
                row[place] = str(milliseconds / 1000)
                times.append(milliseconds)
    if len(times) >= _ENOUGH_TIMES and 0 < median(times) < _FASTEST_MEDIAN_MS:
        raise CitywError(
            f"{path}: its response times are read as milliseconds, but their median of {median(times):g} "
            "looks like seconds; give all files that are read together the same unit"
        )


def check_seconds(trials: pd.DataFrame, rules: RulesByTask) -> None:
    """Refuse times that cannot be seconds. A slow person, or one who took a break, passes."""
    rt = trials["rt"]
    slowest = trials["task"].map({name: task.slowest_median_rt for name, task in rules.items()}).astype(float)
    if not (rt > slowest).any():
        return
    times = trials.groupby(SESSION, sort=False)["rt"]
    typical = times.transform("median")
    refuse(
        trials,
        (rt > slowest) & (typical > slowest) & (times.transform("count") >= _ENOUGH_TIMES),
        "rt is in seconds, but participant {participant!r} has a median of {typical:g}. If these are "
        f"milliseconds, use --column rt={MILLISECONDS}, or name the column {MILLISECONDS}. "
        f"If {_SPREADSHEET}, go back to the original file",
        typical=typical,
    )
    # Such a spreadsheet may leave 0.734 and 1.2 alone, and so spoil only some of a person's times.
    refuse(
        trials,
        (rt > slowest) & (rt >= 1000) & (rt % 1 == 0),
        f"rt {{rt:.0f}} is too long for seconds: it is in milliseconds, or {_SPREADSHEET}; "
        "go back to the original file, or empty the cell if this was a break",
    )
