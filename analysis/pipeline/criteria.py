"""Finding each session's learning criterion in the settings that it ran with."""

import json
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from ...experiment.settings import Settings, find_settings, settings_file
from ...experiment.storage.provenance import design_digest
from ...experiment.tasks import TASKS
from ..data.criterion import ASSUMED_RUN, CRITERION, has_feedback
from ..data.files import study_folder
from ..data.recorded import sidecars
from ..tasks import ANALYSES


def with_criteria(trials: pd.DataFrame, given: Settings | None = None) -> pd.DataFrame:
    """Fill in the criterion wherever settings tell it. `given` come before those of a study folder."""
    rows = trials.reset_index(drop=True)
    runs = rows[CRITERION].copy()
    for task, analysis in ANALYSES.items():
        if analysis.criterion_run is None:
            continue
        # A design's criterion is a fact once it is found. That of another program's files can be corrected.
        unsettled = rows[CRITERION].isna() | (rows["design"].isna() & (given is not None))
        of_task = rows[(rows["task"] == task) & unsettled]
        folders = of_task["file"].map(
            {file: str(Path(file).parent) for file in of_task["file"].dropna().unique()}
        )
        for _, alike in of_task.groupby([of_task["design"], folders], dropna=False):
            if settings := _ran_with(alike, task, given):
                for name, problem in alike.groupby("condition"):
                    runs[problem.index] = analysis.criterion_run(settings, str(name))
        unknown = of_task[runs[of_task.index].isna() & of_task["design"].isna()]
        if _has_fixed_length(unknown):
            runs[unknown.index] = 0
    return trials.assign(**{CRITERION: runs.array})


def _has_fixed_length(trials: pd.DataFrame) -> bool:
    """Return whether each problem took several people the same number of trials, so that none stopped early."""
    lengths = trials[has_feedback(trials)].groupby(["condition", "participant"]).size().groupby("condition")
    return len(lengths) > 0 and bool((lengths.size() > 1).all() and (lengths.nunique() == 1).all())


def _ran_with(trials: pd.DataFrame, task: str, given: Settings | None) -> Settings | None:
    """Return the settings of sessions that have one design and folder, if any are known."""
    design = trials["design"].iloc[0]
    if pd.notna(design):
        for settings in (Settings(), *(given.by_group().values() if given else ())):
            if design_digest(settings, task) == design:
                return settings
    for sidecar in sidecars(trials.drop_duplicates("participant")).values():
        return Settings.model_validate_json(json.dumps(sidecar["settings"]))
    for settings in _offered(trials, given):
        # Settings that were written only for their exclusion rules say nothing of the criterion.
        states_it = "criterion" in TASKS[task].settings_in(settings).model_fields_set
        if states_it or design_digest(settings, task) == str(design):
            return settings
    return None


def _offered(trials: pd.DataFrame, given: Settings | None) -> Iterator[Settings]:
    if given:
        yield given
    file = trials["file"].iloc[0]
    folder = study_folder(Path(file).parent) if pd.notna(file) else None
    if folder and settings_file(folder):
        yield find_settings(folder)


def assumed_criteria(trials: pd.DataFrame) -> list[str]:
    """Return a note for each task in which a criterion had to be assumed."""
    return [
        f"{TASKS[task].title}: no settings give the criterion, so it is taken to be {ASSUMED_RUN} correct "
        f"answers at the end of a session. To change that, set criterion in [{TASKS[task].section}]."
        for task in trials.loc[trials[CRITERION].isna(), "task"].unique()
        if ANALYSES[task].criterion_run
    ]
