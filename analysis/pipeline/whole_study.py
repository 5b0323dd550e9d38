"""The whole analysis: from trials to every table."""

from collections import defaultdict
from dataclasses import replace

import pandas as pd

from ...experiment.simulation.participants import generator
from ...experiment.tasks import TASKS
from ...models import Model
from ...stimuli.errors import CitywError
from ..data.history import history_notes, one_table
from ..data.people import details, is_identifying
from ..data.recorded import sidecars, study_settings
from ..data.remarks import excluded_by_hand, folders_of, notes_in, withdrawn_from
from ..data.selection import select
from ..data.timing import session_timing
from ..display.progress import stage
from ..statistics.stacking import Tables
from ..tasks import ANALYSES, samples
from ..tasks.sample import Sample
from ..tasks.view import GROUP, INCLUDED, LEFT_OUT, Computed, Walkthrough
from .across_tasks import patterns_across_tasks
from .criteria import assumed_criteria, with_criteria
from .grouping import find_grouping
from .inside_sustain import example_walkthrough
from .one_task import analyze_task
from .options import SettingsChoice, as_settings, models_for
from .person_points import PERSON_POINTS
from .specification import specifications


def compute(
    trials: pd.DataFrame,
    extra: list[Model],
    settings: SettingsChoice,
    designs: str | None,
    by: str | None,
    seed: int,
    progress: bool,
) -> Computed:
    """Summarise, fit and compare, for every task that tidy trials have."""
    generator(seed)  # Refuses a bad seed before the long part.
    if settings is not None:
        trials = with_criteria(trials, as_settings(settings))
    chosen = select(trials)
    recorded = sidecars(chosen.trials)
    analysed, about_designs = one_table(chosen.trials, recorded, designs)
    chosen = replace(chosen, trials=analysed)
    settings = as_settings(settings or study_settings(trials))
    grouping, by_hand = find_grouping(chosen.trials, by), excluded_by_hand(trials)

    parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
    titles: dict[str, str] = {}
    compared: dict[str, Model] = {}
    walkthroughs: dict[str, Walkthrough] = {}
    specified = {}
    person_points: Tables = {}
    notes = [*trials.attrs.get("notes", ()), *about_designs, *history_notes(analysed, recorded)]
    notes += assumed_criteria(trials)
    if grouping.column != GROUP and GROUP in analysed and analysed[GROUP].nunique() > 1:
        notes.append(f"People are grouped by {by}, so the study’s own groups are pooled and not allowed for.")
    for sample in samples(chosen.trials):
        fitted = models_for(sample.task, extra)
        compared |= fitted
        specified[sample.task] = specifications(sample.task, fitted, settings)
        titles |= {name: model.title for name, model in ANALYSES[sample.task].with_baselines(fitted).items()}
        with stage(TASKS[sample.task].title, progress) as advance:
            tables, said = analyze_task(sample, fitted, settings, grouping, by_hand, seed, advance)
        notes += said
        if PERSON_POINTS in tables:
            person_points[sample.task] = tables.pop(PERSON_POINTS)
        if "parameters" in tables and (walkthrough := _walkthrough(sample, tables)):
            walkthroughs[sample.task] = walkthrough
        data = ", ".join(chosen.labels[sample.task]) or "real"
        for name, table in tables.items():
            parts[name].append(table.assign(task=sample.task, data=data)[["task", *table, "data"]])
    if not parts.keys() - {"participants"}:
        who = "who is not excluded by hand " if by_hand else ""
        raise CitywError(f"there is nothing to analyse: no participant {who}has given a response")
    notes += [
        f"The {model.name} model does none of these tasks." for model in extra if model.name not in titles
    ]

    parts["participants"].append(chosen.left_out.assign(status=LEFT_OUT))
    tables = {name: pd.concat(by_task, ignore_index=True) for name, by_task in parts.items()}
    tables["participants"], withheld = _with_details(tables["participants"], trials)
    if withheld:
        notes.append(f"The table of participants leaves out what may identify people: {', '.join(withheld)}.")
    if len(parts["patterns"]) > 1:
        tables["patterns_across_tasks"] = patterns_across_tasks(tables["patterns"], compared)
    if len(timing := session_timing(chosen.trials, recorded)):
        tables["timing"] = timing
    files = sorted(trials["file"].dropna().unique())
    return Computed(
        tables,
        chosen.trials,
        chosen.labels,
        titles,
        notes,
        settings,
        recorded,
        files,
        seed,
        walkthroughs,
        specified,
        len(withdrawn_from(trials)),
        person_points,
    )


def _with_details(people: pd.DataFrame, trials: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Add the answers, the roster's own columns and the notes; and name the columns that are kept out."""
    known = details(trials)
    columns = {str(name): column for name, column in known.items() if not is_identifying(column)}
    withheld = [str(name) for name in known if name not in columns]
    notes = notes_in(folders_of(trials))
    if remarks := {name: "; ".join(said.remarks) for name, said in notes.items() if said.remarks}:
        columns["notes"] = pd.Series(remarks)
    return people.join(pd.DataFrame(columns), on="participant") if columns else people, withheld


def _walkthrough(sample: Sample, tables: Tables) -> Walkthrough | None:
    """Follow someone who was included: with groups, someone from the first."""
    people, parameters = tables["participants"], tables["parameters"]
    candidates = people["status"] == INCLUDED
    if GROUP in parameters:
        first = parameters[GROUP].iloc[0]
        candidates &= people[GROUP] == first
        parameters = parameters[parameters[GROUP] == first]
    return example_walkthrough(sample.only(candidates.to_numpy()), parameters)
