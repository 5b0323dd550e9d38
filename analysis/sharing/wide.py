"""One row for each participant, with column names that JASP, jamovi and SPSS accept."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from ...experiment.settings import Exclusions
from ...experiment.storage.columns import COLUMNS, Variable
from ...experiment.tasks import TASKS
from ..data.selection import Selection
from ..pipeline.exclusions import reasons
from ..tasks import ANALYSES, samples, summarise

_ABOUT = {
    "status": Variable("text", "complete, or else simulated, pilot, incomplete or no trials."),
    "condition": Variable("text", "the between-participants condition."),
    "excluded": Variable(
        "integer", "1 if excluded by a rule or by hand, else 0. Filter on it to match the report."
    ),
    "exclusion_reason": Variable("text", "the exclusion rules that apply, and the experimenter's reason."),
}


def wide_table(
    selection: Selection,
    people: list[str],
    rules: Exclusions,
    by_hand: Mapping[str, str],
    details: pd.DataFrame,
) -> tuple[pd.DataFrame, dict[str, Variable]]:
    """Return the table and the meaning of each column. A session that is left out has only its status."""
    columns: dict[str, pd.Series[Any]] = {}
    meanings = {"participant": COLUMNS["participant"]}
    # A person's group is usually that of all their sessions. Where not, each task has a column.
    groups = selection.trials[["participant", "task", "group"]].dropna().drop_duplicates()
    one_each = groups.groupby("participant")["group"].nunique().max() == 1
    for task, rows in groups.groupby("task"):
        variable = "group" if one_each else f"{task}_group".replace("-", "_")
        found = rows.set_index("participant")["group"]
        columns[variable] = found.combine_first(columns.get(variable, found))
        meanings[variable] = COLUMNS["group"]
    for detail, given in details.items():
        variable = re.sub(r"\W", "_", str(detail))
        while variable in columns:
            variable += "_2"
        columns[variable] = given
        meanings[variable] = Variable(
            "number" if given.dtype.kind in "if" else "text",
            "An answer to a question, or a column of the roster.",
        )
    for task, name, values in sorted(_columns(selection, rules, by_hand), key=lambda column: column[0]):
        variable = re.sub(r"\W", "_", f"{task}_{name}")
        # Two problems' names may differ only in their punctuation.
        while variable in columns:
            variable += "_2"
        meaning = _ABOUT.get(name) or _measure(task, name)
        columns[variable] = pd.Series(values)
        meanings[variable] = Variable(meaning.kind, f"{TASKS[task].title}: {meaning.description}")
    return pd.DataFrame(columns, index=pd.Index(people, name="participant")).reset_index(), meanings


def _columns(
    selection: Selection, rules: Exclusions, by_hand: Mapping[str, str]
) -> Iterator[tuple[str, str, dict[Any, Any]]]:
    """Yield each column's task, its name, and its values by participant."""
    states: dict[str, dict[str, str]] = {task: {} for task in TASKS}
    for participant, task, reason in selection.left_out.to_numpy():
        states.get(task, {})[participant] = reason
    analysed = samples(selection.trials)
    for sample in analysed:
        state = ", ".join(selection.labels[sample.task]) or "complete"
        states[sample.task] |= dict.fromkeys(sample.people["participant"], state)
    yield from ((task, "status", values) for task, values in states.items() if values)

    for sample in analysed:
        names, why = sample.people["participant"], reasons(sample, rules, by_hand)
        found = {"condition": sample.people["condition"], "excluded": (why != "").astype(int)}
        for name, values in (found | {"exclusion_reason": why}).items():
            if values.notna().any():
                yield sample.task, name, dict(zip(names, values, strict=True))
        if sample.answers().any():
            answered = sample.only(sample.answers() > 0)
            for name, values in summarise(answered).measures().items():
                yield (
                    sample.task,
                    name,
                    dict(zip(answered.people["participant"], values.astype(float), strict=True)),
                )


def _measure(task: str, name: str) -> Variable:
    measure, _, problem = name.partition(" in ")
    stem, *size = re.split(r"_(?=\d)", measure, maxsplit=1)
    meaning = ANALYSES[task].measures.get(stem, f"{measure}.").format(*size)
    return Variable("number", f"in {problem}, {meaning}" if problem else meaning)
