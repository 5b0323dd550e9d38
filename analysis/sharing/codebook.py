"""What an export says about itself: the codebook, the Psych-DS description and the README."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ...experiment.storage.columns import COLUMNS, Variable
from ...experiment.tasks import TASKS
from ..data.selection import Selection

CODEBOOK_FILE = "codebook.csv"
WIDE_FILE = "participants_wide.csv"
_OWN_COLUMN = Variable("text", "One of the lab's own columns.")

_README = """\
# {name}

{description}

| file | content |
|---|---|
| `data/*_data.csv` | one participant's trials in one task, a row for each trial |
| `data/*_data.json` | that session's settings and seed, where they were recorded |
| `data/*.answers.json` | a participant's answers to questions, where they are shared |
| `data/*.notes.json` | the reason for an exclusion by hand, where there was one |
| `data/*.withdrawn` | an empty file for each person who withdrew |
| `{wide}` | a row for each participant, for JASP, jamovi and SPSS |
| `{codebook}` | the meaning of every column |
| `settings.toml` | the settings that were last run and the exclusion rules, where they were recorded |
| `dataset_description.json` | the description that the Psych-DS layout asks for |

Files are UTF-8, and an empty cell is a missing value. An apostrophe stands before text that a spreadsheet
would run as a formula. Pilots, incomplete sessions and simulated participants are marked in the columns
`pilot`, `last` and `simulated`. A pilot with no trials is marked in its `.json` and in `{wide}`.

`cityw analyze` on this folder computes the study's tables and figures.
"""


def codebook(trial_columns: list[str], wide_columns: Mapping[str, Variable]) -> pd.DataFrame:
    """Return a row for each column of the data files and of the wide table."""
    rows = [["data/*_data.csv", name, *COLUMNS.get(name, _OWN_COLUMN)] for name in trial_columns]
    rows += [[WIDE_FILE, name, *column] for name, column in wide_columns.items()]
    return pd.DataFrame(rows, columns=["file", "variable", "type", "description"])


def describe(
    selection: Selection, trial_columns: list[str], name: str | None, description: str | None
) -> dict[str, Any]:
    """Return the content of dataset_description.json."""
    counts = selection.trials.groupby("task")["participant"].nunique()
    samples = []
    for task in TASKS.values():
        if task.name in counts:
            details = [f"n = {counts[task.name]}", *selection.labels[task.name]]
            samples.append(f"{task.title} ({', '.join(details)})")
    others = len(selection.left_out)
    summary = f"Trials from category-learning tasks. Before any exclusions: {', '.join(samples)}."
    if others:
        summary += f" Also included are sessions that the analysis leaves out: {others}."
    return {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": name or "Category-learning data",
        "description": description or summary,
        "variableMeasured": trial_columns,
    }


def readme(about: Mapping[str, Any]) -> str:
    """Return the page that a reader of the export opens first."""
    return _README.format(
        name=about["name"], description=about["description"], wide=WIDE_FILE, codebook=CODEBOOK_FILE
    )
