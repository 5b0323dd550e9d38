"""The Method section. Counts come from the trials, and the rest from the sessions' own records, or is not said."""

import platform
from collections import Counter
from collections.abc import Iterable
from importlib import metadata

import pandas as pd

from ...experiment.storage.provenance import design_changes
from ...experiment.tasks import TASKS
from ..data.criterion import ASSUMED_RUN, CRITERION
from ..data.history import designs_run
from ..display.prose import Paragraph, percentages
from ..display.text import clean, counted, italic, listed, proportion
from ..statistics.intervals import ALPHA
from ..tasks import ANALYSES
from ..tasks.view import EXCLUDED, GROUP, LEFT_OUT, TaskView
from .contents import Contents
from .model_methods import model_methods
from .model_names import the_model
from .sample_text import demographics, fates


def methods(contents: Contents) -> dict[str, Paragraph]:
    """Return each paragraph by its heading."""
    views = contents.views
    people = " ".join(
        [
            *map(_participants, views),
            *demographics(contents.analysis),
            *_overlap(views),
            *_exclusion_rules(contents),
            *fates(contents.analysis),
        ]
    )
    paragraphs = {"Participants": Paragraph(people, ("participants", "exclusions", "exclusion_effects"))}
    for view in views:
        sentences = [*_procedure(view), *_pooling(view), *_criterion(view), *_apparatus(view)]
        about = [name for name in contents.tables(view, "materials") if not name.endswith("free_and_held")]
        if len(view["timing"]):
            about.append("timing")
        paragraphs[view.title] = Paragraph(" ".join(sentences), tuple(about))
    return paragraphs | model_methods(views) | {"Software": Paragraph(" ".join(_software(contents)))}


def _procedure(view: TaskView) -> Iterable[str]:
    """Say once what all groups met, and then what was particular to each."""
    described = {group.group: list(ANALYSES[view.task].procedure(group)) for group in view.groups}
    first, *others = described.values()
    shared = [sentence for sentence in first if all(sentence in other for other in others)]
    yield from shared
    for name, sentences in described.items():
        if particular := [sentence for sentence in sentences if sentence not in shared]:
            for sentence in particular:
                yield f"In group {clean(name)}, {sentence[0].lower()}{sentence[1:]}"


def _pooling(view: TaskView) -> Iterable[str]:
    """Say which sessions were analysed as one although they differed."""
    for group in view.groups:
        for first, *later in designs_run(group.trials, view.analysis.sessions).values():
            if not later:
                continue
            sizes = listed(len(design.participants) for design in (first, *later))
            changes = dict.fromkeys(
                clean(name).partition(".")[2].replace("_", " ").replace(".", " ")
                for design in later
                if first.settings and design.settings
                for name in design_changes(first.settings, design.settings, view.task)
            )
            whose = f" of group {clean(group.group)}" if group.group else ""
            yield (
                f"The settings{whose} changed during the study, and we pooled {len(later) + 1} designs, with "
                f"{sizes} participants, that differed in {listed(changes) or 'settings that were not recorded'}."
            )
    if len(view.groups) > 1 and GROUP in view.trials:
        assigned = set(view.trials[GROUP].dropna())
        if len(assigned) > 1 and not assigned <= set(view.included[GROUP]):
            yield f"The study’s own groups ({listed(sorted(map(clean, assigned)))}) were pooled."


def _criterion(view: TaskView) -> Iterable[str]:
    if not ANALYSES[view.task].criterion_run:
        return
    runs = view.trials[CRITERION]
    if known := sorted(int(run) for run in runs.dropna().unique() if run):
        yield f"The learning criterion was a run of {listed(known, 'or')} correct answers."
    if runs.isna().any():
        yield (
            "Where the data did not record a learning criterion, we took it to be a run of "
            f"{ASSUMED_RUN} correct answers at the end of a problem."
        )
    if known or runs.isna().any():
        yield (
            "Participants who reached it counted as making no further errors in the learning curves, but only "
            "the trials that they did entered the likelihood."
        )
    else:
        yield "There was no learning criterion."


def _participants(view: TaskView) -> str:
    counts, statuses = view.included["condition"].value_counts().sort_index(), view["participants"]["status"]
    kind = " ".join([label for label in view.labels if label != "incomplete"] + ["participant"])
    text = f"The analysis of the {view.title} task included {counted(len(view.included), kind)}"
    if len(counts) == 1:
        # Someone who did several problems has them all as their condition.
        text += f" in {listed(ANALYSES[view.task].spell(str(counts.index[0])).split(', '))}"
    elif len(counts):
        text += f" ({listed(f'{count} in {ANALYSES[view.task].spell(str(name))}' for name, count in counts.items())})"
    if "incomplete" in view.labels:
        text += " who did not finish the task"
    pilots = (statuses == LEFT_OUT) & view["participants"]["reason"].str.contains("pilot", na=False)
    others = [
        f"{count} more {'was' if count == 1 else 'were'} {fate}"
        for status, fate in (
            (EXCLUDED, "excluded"),
            (LEFT_OUT, "left out before the exclusion rules applied"),
        )
        if (count := int((statuses[~pilots] == status).sum()))
    ]
    text += f"; {listed(others)}." if others else "."
    if len(view.groups) > 1:
        sizes = listed(
            f"{clean(group.group)} ({italic('n')} = {len(group.included)})" for group in view.groups
        )
        text += f" The groups were {sizes}."
    if count := int(pilots.sum()):
        text += f" We did not analyse {counted(count, 'pilot run')}."
    return text


def _overlap(views: list[TaskView]) -> Iterable[str]:
    """Say in which orders people did the tasks. Simulated participants share IDs without being one person."""
    real = [view for view in views if "simulated" not in view.labels]
    if len(real) < 2:
        return
    sessions = pd.concat(view.trials.drop_duplicates("participant") for view in real)
    several = sessions[sessions.duplicated("participant", keep=False)]
    ordered = (
        several["task_order"].notna().all() and not several.duplicated(["participant", "task_order"]).any()
    )
    if len(several) and ordered:
        orders = Counter(several.sort_values("task_order").groupby("participant")["task"].agg(tuple))
        described = (
            f"{count} did {', then '.join(TASKS[task].title for task in order)}"
            for order, count in orders.items()
        )
        yield f"Of those analysed in more than one task, {'; '.join(described)}."


def _exclusion_rules(contents: Contents) -> Iterable[str]:
    """Name only the rules that these data let the analysis apply."""
    rules, trials = contents.analysis.settings.exclusions, contents.analysis.trials
    applied = {
        f"more than {counted(rules.max_comprehension_errors, 'error')} in the comprehension check": (
            trials["comprehension_errors"].notna().any()
        ),
        f"the same answer on {percentages([rules.constant_share])} of trials or more": (
            rules.constant_share <= 1 and any(ANALYSES[view.task].is_fitted for view in contents.views)
        ),
        f"a median response time below {rules.min_median_rt:g} s": rules.min_median_rt
        and trials["rt"].notna().any(),
    }
    if named := [rule for rule, applies in applied.items() if applies]:
        yield f"The exclusion rules removed any session with {', or with '.join(named)}."
    if spared := [view.title for view in contents.views if (view.included["reason"] != "").any()]:
        yield (
            f"In the {listed(spared)} {'tasks' if spared[1:] else 'task'}, every participant "
            f"met one of these rules, so the rules were set aside."
        )


def _apparatus(view: TaskView) -> Iterable[str]:
    if "simulated" in view.labels:
        models = sorted(
            {the_model(view, each["simulation"]["model"]) for each in view.sidecars if each.get("simulation")}
        )
        source = f" from {listed(models)}" if models else ""
        yield f"No people took part: the responses were simulated{source}."
        return
    if len(timing := view["timing"]):
        trials = counted(int(timing["timed_trials"].sum()), "timed trial")
        yield (
            "Over all sessions, the logged exposure was off by more than one frame on "
            f"{timing['faults'].sum()} of {trials}."
        )


def _software(contents: Contents) -> Iterable[str]:
    sidecars = [each for view in contents.views if "simulated" not in view.labels for each in view.sidecars]
    ours, theirs = (
        listed(sorted({clean(each["versions"].get(name)) for each in sidecars} - {""}))
        for name in ("cityw", "psychopy")
    )
    if ours and theirs:
        yield f"The sessions were run with cityw {ours} in PsychoPy {theirs} (Peirce et al., 2019)."
    yield (
        f"The data were analysed with cityw {metadata.version('cityw')} in Python {platform.python_version()}, "
        f"with the random seed set to {contents.analysis.seed}. All {italic('t')} tests were two-sided, the "
        f"significance level was {proportion(ALPHA)}, and CI denotes a confidence interval."
    )
