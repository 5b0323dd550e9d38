"""The Results section: sentences that carry the computed statistics, and claim no more than those show."""

from collections.abc import Hashable, Iterator
from typing import Any

from ...stimuli.published import OBSERVED
from ...stimuli.trial import ANIMALS, CITY_W, SIX_TYPES, SORT
from ..display.names import D_PRIME, PARTIAL_ETA, condition_title, effect_title
from ..display.table import Spell, interval
from ..display.text import (
    MISSING,
    degrees,
    is_missing,
    italic,
    listed,
    number,
    p_value,
    percent,
    proportion,
    thousandths,
)
from ..pipeline.exclusions import EXCLUDED
from ..statistics.intervals import ALPHA
from ..tasks.sort.measures import ONE_DIMENSIONAL
from ..tasks.view import TaskView
from .contents import Paragraph
from .task_tables import mean_errors

Row = dict[Hashable, Any]


def findings(view: TaskView) -> list[Paragraph]:
    """Return one task's paragraphs."""
    return [*_BY_TASK[view.task](view), *_models(view)]


def _estimate(row: Row, name: str, spell: Spell = number) -> str:
    ends = interval(row[f"{name}_low"], row[f"{name}_high"], spell)
    value = "not estimable" if is_missing(row[name]) else spell(row[name])
    return value + f" (95% CI {ends})" * (ends != MISSING)


def _p(value: float) -> str:
    printed = p_value(value)
    return f"{italic('p')} {'= ' * printed.startswith('.')}{printed}"


def _t(row: Row) -> str:
    return f"{italic('t')}({degrees(row['df'])}) = {number(row['t'])}, {_p(row['p'])}"


def _direction(row: Row, more: str, less: str, neither: str) -> str:
    return neither if row["p"] >= ALPHA else more if row["t"] > 0 else less


def _city_w(view: TaskView) -> Iterator[Paragraph]:
    blocks = view.observed("sensitivity_bias").to_dict("records")
    sentences = [
        f"At category size {row['category_size']}, sensitivity was {_estimate(row, 'sensitivity')} and bias was "
        f"{_estimate(row, 'bias')}."
        for row in blocks[:1] + blocks[1:][-1:]
    ]
    about = ("city-w_sensitivity_bias", "city-w_published", "figure_1", "sensitivity_bias")
    yield Paragraph(" ".join(sentences), about)
    effects = view["anova"].to_dict("records")
    if not effects:
        yield Paragraph("The analysis of variance could not be run with these data.")
        return
    sentences = [
        "Mean ratings were entered into a congruence × observed proportion × test block analysis of variance "
        f"({effects[0]['method']}). Degrees of freedom are uncorrected, and {italic('p')} values have the "
        "Greenhouse–Geisser correction.",
        *map(_effect, effects),
    ]
    yield Paragraph(" ".join(sentences), ("city-w_anova", "city-w_published_anova"))


def _effect(row: Row) -> str:
    name = effect_title(row["effect"])
    subject = f"The {name} interaction" if ":" in row["effect"] else f"The main effect of {name}"
    if is_missing(row["F"]):
        return f"{subject} could not be tested, as it did not vary between participants."
    epsilon = f", ε = {proportion(row['epsilon'])}" * (row["df1"] > 1)
    return (
        f"{subject} was {'not ' * (row['p_corrected'] >= ALPHA)}significant, "
        f"{italic('F')}({row['df1']}, {row['df2']}) = {number(row['F'])}{epsilon}, {_p(row['p_corrected'])}, "
        f"{PARTIAL_ETA} = {proportion(row['partial_eta_squared'])}."
    )


def _animals(view: TaskView) -> Iterator[Paragraph]:
    tests = {row["test"]: row for row in view["forced_choice_tests"].to_dict("records")}
    sentences = []
    for row in view.observed("forced_choice").to_dict("records"):
        test = tests[f"{row['condition']} - chance"]
        sentences.append(
            f"In {condition_title(row['condition'])}, {D_PRIME} was {number(row['sensitivity'])} and accuracy was "
            f"{_estimate(row, 'accuracy', proportion)}"
            + (
                "; a test against chance could not be run."
                if is_missing(test["p"])
                else f", {_direction(test, 'above', 'below', 'not significantly different from')} chance, {_t(test)}."
            )
        )
    yield Paragraph(" ".join(sentences), ("animals_forced_choice", "animals_published", "forced_choice"))
    if advantages := [_advantage(name, row) for name, row in tests.items() if ":" in name]:
        yield Paragraph(" ".join(advantages), ("animals_tests",))
    if len(view["correlation_variance"]):
        excesses = [_excess(row) for row in view.observed("correlation_variance").to_dict("records")]
        lead = (
            "For Experiment 3, we computed the variance of each participant’s accuracy over the three "
            "correlations, less binomial noise."
        )
        yield Paragraph(" ".join([lead, *excesses]), ("animals_correlation_variance", "correlations"))


def _advantage(name: str, row: Row) -> str:
    experiment = f"Experiment {name.split(':')[0].removeprefix('exp')}"
    if is_missing(row["p"]):
        return f"The conditions of {experiment} could not be compared."
    verb = _direction(row, "was higher than", "was lower than", "did not differ significantly from")
    return (
        f"In {experiment}, Structured accuracy {verb} Isolating accuracy, with a difference of "
        f"{_estimate(row, 'difference', proportion)}, Welch’s {_t(row)}, {italic('d')} = {number(row['cohens_d'])}."
    )


def _excess(row: Row) -> str:
    subject = (
        "The difference, Isolating minus Structured,"
        if " - " in row["condition"]
        else f"In {condition_title(row['condition'])}, this excess"
    )
    return f"{subject} was {_estimate(row, 'excess', thousandths)}{'' if is_missing(row['p']) else ', ' + _t(row)}."


def _sort(view: TaskView) -> Iterator[Paragraph]:
    shares = view.wide("sort_classes", "sort", "share").drop(columns=OBSERVED).loc[ONE_DIMENSIONAL]
    rows = view.observed("sort_classes").to_dict("records")
    counts = listed(f"{row['count']} {row['sort']}" for row in rows)
    single = next(row for row in rows if row["sort"] == ONE_DIMENSIONAL)
    models = listed(f"{percent(share)} for {view.name(source)}" for source, share in shares.items())
    yield Paragraph(
        f"The sorts were classified as follows: {counts}. The share of one-dimensional "
        f"sorts was {_estimate(single, 'share', percent)}, against {models}.",
        ("sort_classes", "sort_published"),
    )


def _six_types(view: TaskView) -> Iterator[Paragraph]:
    means, span = mean_errors(view)
    errors = listed(
        f"{thousandths(error)} for {condition_title(str(name))}" for name, error in means[OBSERVED].items()
    )
    about = ("six-types_mean_error", "six-types_published", "six-types_learning_curves")
    yield Paragraph(
        f"Over {span}, the mean proportion of errors was {errors}.",
        (*about, "learning_curves", "learning_curves_by_type"),
    )


def _models(view: TaskView) -> Iterator[Paragraph]:
    if not view.verdict:
        return
    fits = view["group_fits"].sort_values("rmse", kind="stable").to_dict("records")
    errors = listed(f"{thousandths(row['rmse'])} ({view.name(row['model'])})" for row in fits)
    sentences = [
        view.verdict,
        f"The group fits had a root mean square error of {errors}.",
    ]
    if (view["participants"]["status"] == EXCLUDED).any():
        best = view.name(view["verdicts"]["best_with_everyone"].item())
        sentences.append(f"With the excluded participants put back, {best} ranked first.")
    for pattern, rows in view["patterns"].groupby("pattern", sort=False) if len(view["patterns"]) else ():
        name = str(pattern).replace(", exp", " in Experiment ").replace("Structured", "a Structured")
        right = [view.name(source) for source in rows.loc[rows["result"] == "right", "source"]]
        if (rows["result"] == "shown").any():
            sentences.append(
                f"The participants showed {name}, and its size was predicted by {listed(right) or 'no model'}."
            )
        else:
            sentences.append(f"The data did not establish {name}.")
    tables = (
        f"{view.task}_{name}"
        for name in ("comparison", "fit_statistics", "absolute_fit", "patterns", "parameters")
    )
    yield Paragraph(" ".join(sentences), (*tables, f"comparison_{view.task}"))


_BY_TASK = {CITY_W: _city_w, ANIMALS: _animals, SORT: _sort, SIX_TYPES: _six_types}
