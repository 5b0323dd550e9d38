"""From cells to typed columns, with the checks that need only one row."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...experiment.files.spreadsheet import cell_text
from ...experiment.storage.columns import COLUMNS
from ...stimuli.errors import CitywError
from ...stimuli.trial import PHASES, STUDY, Trial
from . import cells
from .refusals import ROW, SOURCE, cells_of, refuse
from .response_times import check_seconds
from .rules import DataRules, RulesByTask

REQUIRED = ("participant", "task", "trial", "phase", "block", "response")
TEXT = pd.StringDtype(na_value=np.nan)
# Each task's rules say what these mean.
TASK_COLUMNS = (
    "condition",
    *(name for name in Trial._fields if name not in (*REQUIRED, "condition")),
    "response",
)

_PARSERS: dict[str, cells.Parser] = {
    "text": cells.label,
    "integer": cells.integer,
    "number": cells.number,
    "boolean": cells.boolean,
}
_KIND_DTYPES = {"text": TEXT, "integer": "Int64", "number": "float64", "boolean": "boolean"}
_DTYPES: dict[str, Any] = {name: _KIND_DTYPES[column.kind] for name, column in COLUMNS.items()}
_DTYPES |= {"response": object, "file": TEXT}

# The columns that each source has, to tell a missing column from an empty cell.
Headers = Mapping[str, Collection[str]]


def convert(raw: pd.DataFrame, headers: Headers, rules: RulesByTask) -> pd.DataFrame:
    """Return every column of the file format, parsed, and where each row came from."""
    absent = [name for name in COLUMNS if name not in raw]
    raw = raw.assign(**dict.fromkeys(absent, np.nan))
    columns = _identifying_columns(raw, headers, rules)
    columns |= _task_columns(raw, columns["task"], columns["phase"], headers, rules)
    columns["group"] = _groups(raw, columns)
    for name, column in COLUMNS.items():
        if column.kind == "number" and name not in columns and raw[name].dtype == "float64":
            columns[name] = raw[name]
        elif name not in columns:
            columns[name] = parse(raw, name, _PARSERS[column.kind])
    for flag in ("pilot", "simulated"):
        columns[flag] = columns[flag].fillna(False).astype(bool)

    trials = pd.DataFrame({name: columns[name] for name in COLUMNS} | {SOURCE: raw[SOURCE], ROW: raw[ROW]})
    refuse(trials, trials["block"] < 0, "block {block} is below 0")
    refuse(
        trials,
        (trials["block"] == 0) & (trials["phase"] == STUDY),
        "study block 0 is out of order, as blocks count from 1 (to renumber them, use --column block=block)",
    )
    check_seconds(trials, rules)
    tasks = trials["task"].unique()
    for task in tasks:
        if (respell := rules[task].respell) is not None:
            respelled = respell(trials[trials["task"].isin([task])])
            for name in respelled.columns:
                trials.loc[respelled.index, name] = respelled[name]
        if rules[task].several_conditions:
            rows = trials[trials["task"].isin([task])]
            trials.loc[rows.index, "trial"] += _trials_before(rows)
    if all(rules[task].numeric_response for task in tasks):
        trials["response"] = trials["response"].astype(float)
    return trials


def parse(raw: pd.DataFrame, name: str, parser: cells.Parser) -> "pd.Series[Any]":
    """Return what a column's cells mean, or refuse the first that means nothing."""
    # Most cells repeat, so each distinct one is parsed once.
    codes, distinct = pd.factorize(raw[name])
    meanings: list[object] = []
    for cell in distinct.tolist():
        text = cell_text(cell).strip()
        try:
            meanings.append(parser(text) if text else None)
        except ValueError as error:
            row = cells_of(raw, raw.index[codes == len(meanings)][0])
            raise CitywError(f"{row['place']}: {name} {text[:60]!r} {error}") from None
    # A missing cell has the code -1, and so takes the last meaning.
    return pd.Series([*meanings, None], dtype=_DTYPES[name]).take(codes).set_axis(raw.index)


def require_columns(source: str, header: Collection[str], names: Collection[str] = REQUIRED) -> None:
    """Refuse a file or a DataFrame that lacks one of these columns."""
    for name in names:
        if name not in header:
            raise CitywError(
                f"{source}: no column named {name!r} (if it has another name, use --column THEIRS={name})"
            )


def _require_values(raw: pd.DataFrame, name: str, values: "pd.Series[Any]", headers: Headers) -> None:
    empty = values.isna()
    if empty.any():
        source = cells_of(raw, empty.idxmax())[SOURCE]
        require_columns(source, headers[source], [name])
        refuse(raw, empty, f"{name} has no value")


def _identifying_columns(
    raw: pd.DataFrame, headers: Headers, rules: RulesByTask
) -> dict[str, "pd.Series[Any]"]:
    columns = {
        "participant": parse(raw, "participant", cells.identifier),
        "task": parse(raw, "task", cells.keyword(rules)),
        "trial": parse(raw, "trial", cells.integer),
        "phase": parse(raw, "phase", cells.keyword(PHASES)),
        "block": parse(raw, "block", cells.integer),
    }
    for task, task_rules in rules.items():
        if task_rules.fixed_phase:
            columns["phase"] = columns["phase"].mask(columns["task"].isin([task]), task_rules.fixed_phase)
    for name, values in columns.items():
        _require_values(raw, name, values, headers)
    return columns | {name: columns[name].astype("int64") for name in ("trial", "block")}


def _groups(raw: pd.DataFrame, columns: Mapping[str, "pd.Series[Any]"]) -> "pd.Series[Any]":
    """A session with no group, in a task with no conditions, takes its one `condition` as its group."""
    groups = _without_empty_marks(parse(raw, "group", cells.group), raw)
    stray = _without_empty_marks(parse(raw, "condition", cells.group).where(columns["condition"].isna()), raw)
    if stray.isna().all():
        return groups
    session = [columns["participant"], columns["task"]]
    has_no_group = groups.groupby(session).transform("count") == 0
    is_constant = stray.groupby(session).transform("nunique") == 1
    return groups.mask(has_no_group & is_constant, stray.groupby(session).transform("first"))


def _without_empty_marks(names: "pd.Series[Any]", raw: pd.DataFrame) -> "pd.Series[Any]":
    """`None` names a group, except in a file that writes it for empty cells and names no other group."""
    is_none = names.isin(["None"])
    if not is_none.any():
        return names
    never_none = ["response", *(name for name, spec in COLUMNS.items() if spec.kind != "text")]
    marks_empty = raw[never_none].isin(["None"]).any(axis=1).groupby(raw[SOURCE]).transform("any")
    is_alone = (is_none | names.isna()).groupby(raw[SOURCE]).transform("all")
    return names.mask(marks_empty & is_alone)


def _task_columns(
    raw: pd.DataFrame, tasks: "pd.Series[str]", phases: "pd.Series[str]", headers: Headers, rules: RulesByTask
) -> dict[str, "pd.Series[Any]"]:
    parts = defaultdict(list)
    for (task, phase), rows in raw[[*TASK_COLUMNS, SOURCE, ROW]].groupby([tasks, phases], sort=False):
        for name, values in _parse_phase(rows, str(task), str(phase), headers, rules[str(task)]).items():
            parts[name].append(values)
    columns = {}
    for name in TASK_COLUMNS:
        filled = pd.concat(parts[name]) if parts[name] else pd.Series(dtype=_DTYPES[name])
        columns[name] = filled.reindex(raw.index)
    return columns


def _parse_phase(
    rows: pd.DataFrame, task: str, phase: str, headers: Headers, rules: DataRules
) -> dict[str, "pd.Series[Any]"]:
    if phase not in rules.fields:
        place = cells_of(rows, rows.index[0])["place"]
        allowed = " or ".join(rules.fields)
        raise CitywError(f"{place}: {task} has no {phase} trials, so its phase must be {allowed}")
    columns = {}
    for name, parser in rules.parsers(phase).items():
        values = parse(rows, name, parser)
        if name == "response" or (phase, name) in rules.optional:
            columns[name] = values.dropna()
        else:
            _require_values(rows, name, values, headers)
            columns[name] = values
    if "response" not in columns:
        given = parse(rows, "response", cells.label)
        refuse(rows, given.notna(), f"a {phase} trial takes no response, but has {{given!r}}", given=given)
    return columns


def _trials_before(trials: pd.DataFrame) -> "pd.Series[int]":
    """Return what to add to trial numbers that start again in each condition, so that they run on."""
    runs = trials.groupby(["participant", "condition"], sort=False)["trial"].agg(["max"])
    lengths = runs["max"].groupby("participant")
    # Problems that are mixed trial by trial overlap too, but share no number.
    numbers = trials.drop_duplicates(["participant", "condition", "trial"])
    starts_again = numbers.duplicated(["participant", "trial"]).groupby(numbers["participant"]).any()
    before = (lengths.cumsum() - runs["max"]).where(starts_again.reindex(runs.index, level="participant"), 0)
    return trials.join(before.rename("before"), on=["participant", "condition"])["before"]
