"""The Method section. Counts come from the trials, and the rest from the sessions' own records, or is not said."""

from collections import Counter
from collections.abc import Iterable

import pandas as pd

from ...experiment.tasks import TASKS
from ...models.responses import is_rated
from ..display.prose import Paragraph, percentages
from ..display.text import clean, counted, listed
from ..fitting.group import REFITS
from ..fitting.population import FOLDS, OFF_TASK
from ..fitting.ranking import SLIGHT
from ..tasks import ANALYSES
from ..tasks.view import EXCLUDED, LEFT_OUT, TaskView
from .contents import Contents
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
        sentences = [*_procedure(view), *_apparatus(view)]
        about = [*contents.tables(view, "materials")]
        if len(view["timing"]):
            about.append("timing")
        paragraphs[view.title] = Paragraph(" ".join(sentences), tuple(about))
    fitted = [view for view in views if view.verdict and ANALYSES[view.task].is_fitted]
    sentences = [*_fitting(fitted)] if fitted else []
    for view in views:
        if view.verdict and view not in fitted:
            sentences += _averaging(view)
    if sentences:
        paragraphs["Model fitting"] = Paragraph(" ".join(sentences))
    return paragraphs


def _procedure(view: TaskView) -> Iterable[str]:
    """Say once what all groups met, and then what was particular to each."""
    described = {group.group: list(ANALYSES[view.task].procedure(group)) for group in view.groups}
    first, *others = described.values()
    shared = [sentence for sentence in first if all(sentence in other for other in others)]
    yield from shared
    for name, sentences in described.items():
        if particular := [sentence for sentence in sentences if sentence not in shared]:
            yield f"Group {clean(name)}: {' '.join(particular)}"


def _participants(view: TaskView) -> str:
    counts, statuses = view.included["condition"].value_counts().sort_index(), view["participants"]["status"]
    kind = " ".join([label for label in view.labels if label != "incomplete"] + ["participant"])
    text = f"The {view.title} analysis included {counted(len(view.included), kind)}"
    if len(counts) == 1:
        text += f" in {ANALYSES[view.task].spell(str(counts.index[0]))}"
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
        sizes = listed(f"{clean(group.group)} ({len(group.included)})" for group in view.groups)
        text += f" The groups were {sizes}."
    if count := int(pilots.sum()):
        text += f" Not counted here {'is' if count == 1 else 'are'} {counted(count, 'pilot run')}."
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
        yield f"A session met an exclusion rule if it had {listed(named, 'or')}."
    if spared := [view.title for view in contents.views if (view.included["reason"] != "").any()]:
        yield f"In {listed(spared)}, every participant met a rule, so none was excluded."


def _apparatus(view: TaskView) -> Iterable[str]:
    if "simulated" in view.labels:
        models = sorted(
            {view.name(each["simulation"]["model"]) for each in view.sidecars if each.get("simulation")}
        )
        source = f" from the {listed(models)} model" if models else ""
        yield f"No people took part: the responses were simulated{source}."
        return
    ours, theirs = (
        listed(sorted({clean(each["versions"].get(name)) for each in view.sidecars} - {""}))
        for name in ("cityw", "psychopy")
    )
    if ours and theirs:
        yield f"The task was run with cityw {ours} in PsychoPy {theirs}."
    if len(timing := view["timing"]):
        trials = counted(int(timing["timed_trials"].sum()), "timed trial")
        yield (
            "Over all sessions, the logged exposure was off by more than one frame on "
            f"{timing['faults'].sum()} of {trials}."
        )


def _averaging(view: TaskView) -> Iterable[str]:
    yield f"In {view.title}, each participant gave one outcome. {ANALYSES[view.task].about_evidence}"
    yield (
        f"Every model was allowed a {OFF_TASK:.0%} share of people who guessed, and was ranked against a "
        "baseline in which everyone did. Absolute fit was tested by exact binomial tests, with Bonferroni’s correction."
    )


def _fitting(views: list[TaskView]) -> Iterable[str]:
    likelihoods = dict.fromkeys(
        "a normal likelihood, censored at both ends of the scale, for ratings"
        if is_rated(TASKS[view.task].modelled_as)
        else "a Bernoulli likelihood, with a lapse rate, for choices"
        for view in views
    )
    aims = listed(ANALYSES[view.task].group_aim for view in views)
    yield f"Each model was fitted to the group by least squares, on {aims}."
    yield (
        "Each was also fitted to the participants’ own sequences of trials, with "
        f"{' and '.join(likelihoods)}. Each person’s parameters were integrated out, by importance sampling, over one "
        "population for all conditions: independent normal distributions on a probit scale. Every model was allowed "
        f"a {OFF_TASK:.0%} share of people who ignored the task."
    )
    for view in views:
        if len(estimated := view["participant_parameters"]):
            free = (
                estimated.drop_duplicates(["model", "parameter"])
                .groupby("model", sort=False)["parameter"]
                .agg(listed)
            )
            alike = free.groupby(free.to_numpy(), sort=False).groups
            described = "; ".join(
                f"{clean(names)} for {listed(map(view.name, models))}" for names, models in alike.items()
            )
            yield f"In {view.title}, each person’s free parameters were {described}."
    yield "Any other parameters were held fixed."
    yield (
        "Models, and baselines that need no theory of learning, were ranked by the AIC of that population. Two were "
        f"separated if they differed by {SLIGHT:g} or more and the 95% interval over participants excluded 0. Absolute "
        f"fit was tested on the participants’ residuals, with Bonferroni’s correction. Predictions were "
        f"cross-validated over {FOLDS} interleaved folds of trials."
    )
    if any(view["comparison"]["bootstrap_wins"].notna().any() for view in views):
        yield (
            f"The group parameters’ intervals come from refitting {REFITS} bootstrap samples of participants, for "
            "models that learn clusters or exemplars with a linear approximation around the optimum."
        )
