"""The Method section. Counts come from the trials, and the rest from the sessions' own records, or is not said."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import pandas as pd

from ...stimuli.trial import ANIMALS, CITY_W, SIX_TYPES, SORT, STUDY, TASK_TITLES, TEST
from ..display.names import condition_title
from ..display.text import clean, counted, listed
from ..fitting.group import REFITS
from ..fitting.population import FOLDS, OFF_TASK
from ..fitting.ranking import SLIGHT
from ..pipeline.exclusions import EXCLUDED, LEFT_OUT
from ..tasks.six_types.measures import FITTED_BLOCKS
from ..tasks.view import TaskView
from .contents import Contents, Paragraph


def methods(contents: Contents) -> dict[str, Paragraph]:
    """Return each paragraph by its heading."""
    views = contents.views
    people = " ".join([*map(_participants, views), *_overlap(views), *_exclusion_rules(contents)])
    paragraphs = {"Participants": Paragraph(people, ("participants", "exclusions", "exclusion_effects"))}
    for view in views:
        sentences = [*_PROCEDURES[view.task](view), *_apparatus(view)]
        paragraphs[view.title] = Paragraph(
            " ".join(sentences), (f"{view.task}_couplets", *["timing"] * bool(len(view["timing"])))
        )
    if fitted := [view for view in views if view.verdict]:
        paragraphs["Model fitting"] = Paragraph(" ".join(_fitting(fitted)))
    return paragraphs


def _span(counts: "pd.Series[Any]", noun: str, plural: str = "") -> str:
    """Return "40 trials", or "32 to 40 trials" where people differ."""
    low, high = (int(counts.min()), int(counts.max())) if len(counts) else (0, 0)
    return f"{low} to " * (low < high) + counted(high, noun, plural)


def _percentages(shares: Iterable[float]) -> str:
    return listed(f"{100 * share:.3g}" for share in sorted(shares)) + "%"


def _participants(view: TaskView) -> str:
    counts, statuses = view.included["condition"].value_counts().sort_index(), view["participants"]["status"]
    kind = " ".join([label for label in view.labels if label != "incomplete"] + ["participant"])
    text = f"The {view.title} analysis included {counted(len(view.included), kind)}"
    if len(counts) == 1:
        text += f" in {condition_title(str(counts.index[0]))}"
    elif len(counts):
        text += f" ({listed(f'{count} in {condition_title(str(name))}' for name, count in counts.items())})"
    if "incomplete" in view.labels:
        text += " who did not finish the task"
    others = [
        f"{count} more {'was' if count == 1 else 'were'} {fate}"
        for status, fate in (
            (EXCLUDED, "excluded"),
            (LEFT_OUT, "left out before the exclusion rules applied"),
        )
        if (count := int((statuses == status).sum()))
    ]
    return f"{text}; {listed(others)}." if others else f"{text}."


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
            f"{count} did {', then '.join(map(TASK_TITLES.__getitem__, order))}"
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
        f"the same answer on {_percentages([rules.constant_share])} of trials or more": (
            rules.constant_share <= 1 and (trials["task"] != SORT).any()
        ),
        f"a median response time below {rules.min_median_rt:g} s": rules.min_median_rt
        and trials["rt"].notna().any(),
    }
    if named := [rule for rule, applies in applied.items() if applies]:
        yield f"A session met an exclusion rule if it had {listed(named, 'or')}."
    if spared := [view.title for view in contents.views if (view.included["reason"] != "").any()]:
        yield f"In {listed(spared)}, every participant met a rule, so none was excluded."


def _pace(view: TaskView, what: str) -> Iterable[str]:
    exposures = (
        [view.design["exposure"]] if "exposure" in view.design else view.trials["exposure"].dropna().unique()
    )
    if len(exposures) == 1:
        gap = f", followed by a blank screen for {view.design['gap']:g} s" if view.design.get("gap") else ""
        yield f"Each {what} was shown for {exposures[0]:g} s{gap}."


def _phases(view: TaskView) -> tuple[pd.DataFrame, pd.DataFrame]:
    return view.trials[view.trials["phase"] == STUDY], view.trials[view.trials["phase"] == TEST]


def _city_w(view: TaskView) -> Iterable[str]:
    (study, test), design = _phases(view), view.design
    blocks = [
        f"{_span(rows.groupby('participant')['block'].nunique(), f'{phase} block')} of "
        f"{_span(rows.groupby(['participant', 'block']).size(), noun)}"
        for rows, phase, noun in ((study, STUDY, "description"), (test, TEST, "question"))
        if len(rows)
    ]
    if design:
        yield "The task followed Heit (1995)."
    first = " The first test block came before any study." * bool(len(study) and test["block"].min() == 0)
    yield f"A session had {listed(blocks)}.{first}"
    couplets = _span(view.trials.groupby("participant")["couplet"].nunique(), "couplet")
    yield (
        f"Each description paired two features from one of {couplets}, congruently or incongruently with "
        "prior knowledge."
    )
    if design:
        yield f"The couplets were assigned at random to {_percentages(design['shares'])} congruent pairings."
    else:
        yield f"The observed proportions were {_percentages(test['observed'].round(6).unique())}."
    yield from _pace(view, "description")
    yield "Each question gave one feature and asked for the likelihood of another, from 0 to 100."
    if design.get("draw") == "balanced":
        yield f"A test block drew {design['questions']} of the 4 questions for each couplet and congruence."
    elif design:
        yield "A test block’s questions were drawn at random from all that were possible."


def _animals(view: TaskView) -> Iterable[str]:
    (study, test), design = _phases(view), view.design
    if design:
        yield (
            "The task was modelled on Billman and Knutson’s (1996) Experiments 2 and 3, as Gureckis and Love (2002) "
            "describe them, with drawings of animals."
        )
    yield (
        "Items had seven attributes of three values each, and the conditions differed in which attributes "
        "were correlated."
    )
    if design.get("random_roles"):
        yield "Attributes were assigned to their roles at random for each participant."
    if design.get("orthogonal") and design["items"] == 27:
        yield "No other pair of attributes was correlated."
    passes = (
        f", in {counted(design['passes'], 'shuffled pass', 'shuffled passes')} through {design['items']} items"
        if design
        else ""
    )
    yield f"There were {_span(study.groupby('participant').size(), 'study trial')}{passes}."
    yield from _pace(view, "study item")
    hidden = _span(test["left"].drop_duplicates().str.count(r"\?"), "attribute")
    yield (
        f"The test had {_span(test.groupby('participant').size(), 'forced choice')} between two items, with "
        f"{hidden} hidden."
    )
    if design:
        yield "One item of each pair kept a studied correlation, and the other broke it."
    if design.get("novel"):
        yield "The correct item’s visible values matched no studied item."


def _sort(view: TaskView) -> Iterable[str]:
    items = _span(view.trials.groupby("participant").size(), "item")
    if view.design:
        varied = listed(view.design["attributes"])
        yield (
            f"Following Medin et al. (1987), participants sorted {items}, animals that varied in {varied}, "
            "into two piles of five."
        )
    else:
        yield f"Participants sorted {items} that varied on four binary attributes."


def _six_types(view: TaskView) -> Iterable[str]:
    design, lengths = view.design, view.trials.groupby("participant").size()
    yield (
        "Each session was one of Shepard et al.’s (1961) problems: classifying eight items, which varied on "
        "three binary attributes, into two categories."
    )
    if design:
        yield f"The items were animals that varied in {listed(design['attributes'])}."
        yield f"Feedback followed each response for {design['feedback']:g} s."
        yield (
            "Items came in shuffled passes of eight, until "
            f"{counted(design['criterion'], 'perfect pass', 'perfect passes')} "
            f"in a row, or for at most {counted(design['passes'], 'pass', 'passes')}."
        )
    yield (
        f"Sessions had {_span(lengths, 'trial')}"
        + f" (median {lengths.median():g})" * (lengths.nunique() > 1)
        + "."
    )


def _apparatus(view: TaskView) -> Iterable[str]:
    if "simulated" in view.labels:
        models = sorted(
            {view.name(each["simulation"]["model"]) for each in view.sidecars if each.get("simulation")}
        )
        yield f"No people took part: the responses were simulated{f' from the {listed(models)} model' * bool(models)}."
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


def _fitting(views: list[TaskView]) -> Iterable[str]:
    tasks = {view.task for view in views}
    aims = {
        CITY_W: "the cell means in City W (allowing for the ends of the scale and for differences between people)",
        ANIMALS: "each condition’s accuracy in the Animals task",
        SIX_TYPES: f"the six types’ learning curves (up to {FITTED_BLOCKS} blocks, over simulated trial orders)",
    }
    likelihoods = ["a normal likelihood, censored at both ends of the scale, for ratings"] * (CITY_W in tasks)
    likelihoods += ["a Bernoulli likelihood, with a lapse rate, for choices"] * bool(tasks - {CITY_W})
    yield f"Each model was fitted to the group by least squares, on {listed(aims[view.task] for view in views)}."
    yield (
        "Each was also fitted to the participants’ own sequences of trials, with "
        f"{' and '.join(likelihoods)}. Each person’s parameters were integrated out, by importance sampling, over one "
        "population for all conditions: independent normal distributions on a probit scale. Every model was allowed "
        f"a {OFF_TASK:.0%} share of people who ignored the task."
    )
    for view in views:
        if len(own := view["participant_parameters"]):
            free = (
                own.drop_duplicates(["model", "parameter"])
                .groupby("model", sort=False)["parameter"]
                .agg(listed)
            )
            alike = free.groupby(free.to_numpy(), sort=False).groups
            each = "; ".join(
                f"{clean(names)} for {listed(map(view.name, models))}" for names, models in alike.items()
            )
            yield f"In {view.title}, each person’s free parameters were {each}."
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
            "SUSTAIN with a linear approximation around its optimum."
        )


_PROCEDURES = {CITY_W: _city_w, ANIMALS: _animals, SORT: _sort, SIX_TYPES: _six_types}
