"""One task's analysis: exclude, summarise, fit and compare."""

from collections.abc import Mapping
from typing import cast

import numpy as np
import pandas as pd

from ...experiment.settings import Settings
from ...experiment.tasks import TASKS
from ...models import Model
from ..display.progress import Advance
from ..statistics.stacking import Tables
from ..tasks import ANALYSES, summarise
from ..tasks.sample import Sample
from ..tasks.summary import OutcomeSummary
from ..tasks.view import EXCLUDED, GROUP, INCLUDED, LEFT_OUT
from . import exclusions
from .between_people import compare_groups, correlations, person_measures
from .grouping import Grouping, by_group, lacking, members_of, of_people
from .model_comparison import ModelComparison
from .options import held_values
from .share_comparison import compare_shares


def analyze_task(
    loaded: Sample,
    models: Mapping[str, Model],
    settings: Settings,
    grouping: Grouping,
    by_hand: Mapping[str, str],
    seed: int,
    advance: Advance,
) -> tuple[Tables, list[str]]:
    """Return the task's tables, and notes on what could not be done."""
    why, notes = exclusions.reasons(loaded, settings.exclusions, by_hand), []
    answered, passed = loaded.answers() > 0, (why == "").to_numpy()
    candidates = answered & ~loaded.people["participant"].isin(list(by_hand)).to_numpy()
    if candidates.any() and not passed.any():
        notes.append(
            f"{TASKS[loaded.task].title}: every participant meets an exclusion rule, so all are analysed."
        )
        passed = candidates
    status = np.select([passed, answered], [INCLUDED, EXCLUDED], LEFT_OUT)
    tables = {"participants": loaded.people.assign(status=status, reason=why)}
    if not passed.any():
        return tables, notes

    names, said = grouping.groups(loaded, passed)
    notes += said
    if names is not None:
        tables["participants"].insert(1, GROUP, names)
    members = members_of(names, passed)
    summaries = {group: summarise(loaded.only(who & passed)) for group, who in members.items()}
    effects = {}
    for group, who in members.items():
        is_whole = passed[who & answered].all()
        with_all = summaries[group] if is_whole else summarise(loaded.only(who & answered))
        results = {"included": summaries[group].headline(), "everyone": with_all.headline()}
        effects[group] = {"exclusion_effects": pd.DataFrame(results).rename_axis("measure").reset_index()}
    tables |= by_group(effects)

    holds, everyone = held_values(settings, loaded.task, models), loaded.only(answered)
    if ANALYSES[loaded.task].is_fitted:
        tables |= ModelComparison(everyone, passed[answered], summaries, models, holds, seed).tables(advance)
    elif isinstance(whole := summarise(everyone), OutcomeSummary):
        outcomes = cast(Mapping[str, OutcomeSummary], summaries)
        tables |= compare_shares(whole, passed[answered], outcomes, models, holds, seed)
    else:
        tables |= by_group(
            {group: summary.tables(models, {}, {}, seed) for group, summary in summaries.items()}
        )
    for group, summary in summaries.items():
        notes += [f"Group {group}: {note}" if group else note for note in summary.notes]

    if names is not None:
        compared, said = compare_groups(summaries, tables.get("population"), grouping.column != "condition")
        tables |= compared
        notes += [f"{TASKS[loaded.task].title}: {note}" for note in said]
    if grouping.covariate is not None:
        numbers = of_people(grouping.covariate, loaded).set_axis(pd.Index(loaded.people["participant"]))
        tables["correlations"] = correlations(person_measures(summaries), numbers)
        unknown = numbers.isna().to_numpy() & passed
        notes += lacking(loaded, unknown, str(numbers.name), "The correlations leave them out.")
    return tables, notes
