"""The models' fits and their comparison, as formatted tables."""

import pandas as pd

from ..display.names import THIS_STUDY, capitalised
from ..display.prose import span
from ..display.symbols import symbols
from ..display.table import Column, Table, interval, intervals, numbers, words
from ..display.text import (
    MISSING,
    clean,
    counted,
    italic,
    number,
    p_value,
    percent,
    proportion,
    significant,
    tenths,
    thousandths,
    whole,
)
from ..fitting.flags import HELD, UNIDENTIFIED
from ..statistics.misfit import NEGLIGIBLE
from ..tasks import ANALYSES
from ..tasks.task import PublishedFits
from ..tasks.view import CANNOT, NOT_COMPARED, TaskView
from .model_names import meaning, the_model

_WHEN_RIGHT = (
    "Models are tested only on a pattern that the people show reliably, and are right only if they predict its "
    "size or, for an order, all of it."
)


def free_and_held(view: TaskView) -> Table | None:
    """What was free in the ranking, within which bounds, and what was held."""
    models = view.analysis.specifications[view.task]
    shared = [each for each in next(iter(models.values())) if all(each in other for other in models.values())]
    rows = [
        (view.name(model), model, each)
        for model, parameters in models.items()
        for each in parameters
        if each not in shared
    ]
    rows += [("Every model and baseline", "", each) for each in shared]
    if not rows:
        return None
    sections, _, found = zip(*rows, strict=True)
    columns = [
        symbols(each.name for each in found),
        words("Meaning", [meaning(model, each.name) for _, model, each in rows]),
        Column(
            "Bounds",
            [interval(each.low, each.high, _as_given) if each.low < each.high else MISSING for each in found],
        ),
        words("Scale", [MISSING if each.low == each.high else _scale(each.knee) for each in found]),
        Column("Held at", [MISSING if each.low < each.high else _as_given(each.low) for each in found]),
    ]
    note = (
        "A parameter with bounds was free in the ranking. Its place between them was measured on a linear scale, "
        "or on the logarithm of its distance from the lower bound plus the constant shown."
    )
    return Table("Free and held parameters", columns, note, sections)


def _scale(knee: float | None) -> str:
    return "linear" if knee is None else f"log, {knee:g}"


def comparison(view: TaskView) -> Table:
    """The ranking, and how sure it is."""
    rows = view["comparison"]
    # A share of bootstrap samples would make a tie look settled.
    resampled = rows["bootstrap_wins"].notna().any() and view["verdicts"]["decided"].item()
    ends = [each._replace(cells=[MISSING, *each.cells[1:]]) for each in intervals(rows, "delta_aic", tenths)]
    columns = [
        words("Model", map(view.name, rows["model"])),
        numbers("Rank", rows["rank"], whole),
        numbers("ΔAIC", rows["delta_aic"], tenths),
        *ends,
        words("Separated", [MISSING, *rows["separated"].map({True: "yes", False: "no"})[1:]]),
        *([numbers("Ranked first", rows["bootstrap_wins"], percent)] if resampled else []),
        numbers("Frequency", rows["frequency"], proportion),
        numbers("PXP", rows["protected_exceedance"], proportion),
    ]
    note = (
        f"{ANALYSES[view.task].about_evidence} Baselines "
        "need no theory of learning. ΔAIC is the distance from the first row, with its interval over participants. "
        "A model ranks above a simpler one inside it only if it is separated from it."
    )
    if resampled:
        note += (
            " The share of samples in which a model had the lowest AIC is from a bootstrap over participants."
        )
    note += (
        " Frequency is a model’s estimated share of the population, and PXP the protected probability that its share "
        "is the largest; both rest on AIC."
    )
    return Table("Model comparison", columns, note, source="comparison")


def _published_fits(view: TaskView) -> PublishedFits | None:
    task = ANALYSES[view.task]
    return task.published_fits if task.published_fits and task.has_published_design(view) else None


def fit_statistics(view: TaskView) -> Table | None:
    """How well each model fits the group's means and the people's trials."""
    if view["group_fits"].empty:
        return None
    rows, trials = view["comparison"], "Individual trials"
    fits = {each.group: each["group_fits"].set_index("model").reindex(rows["model"]) for each in view.groups}
    published, errors = _published_fits(view), []
    for name, group in fits.items():
        if name or published:
            errors.append(numbers(clean(name) or THIS_STUDY, group["rmse"], thousandths, "Group RMSE"))
        else:
            errors += [
                numbers(error.upper(), group[error], thousandths, "Group fit") for error in ("sse", "rmse")
            ]
    if published:
        errors.append(
            numbers(published.source, map(published.rmse.get, rows["model"]), thousandths, "Group RMSE")
        )
    columns = [
        words("Model", map(view.name, rows["model"])),
        *errors,
        numbers(italic("k"), rows["k"], whole, trials),
        *(
            numbers(header, rows[name], tenths, trials)
            for header, name in {"LL": "log_likelihood", "AIC": "aic", "BIC": "bic"}.items()
        ),
        numbers("CV", rows["cv_rmse"], thousandths, trials),
    ]
    note = (
        f"RMSE is the root mean square error over the group’s {span(view['group_fits']['cells'], 'mean')}"
        f"{'' if published or len(fits) > 1 else ', and SSE the summed squared error'}. "
        f"{italic('k')} counts the population’s "
        "means and spreads. The log likelihood (LL), AIC and BIC are those of the population, for "
        f"{counted(len(view.included), 'participant')}. CV is the root mean square error on held-out trials."
    )
    return Table("Fit statistics", columns, note, source="group_fits comparison")


def parameters(view: TaskView) -> Table | None:
    """The group's parameters."""
    rows = view["parameters"]
    if rows.empty:
        return None
    unknown = rows["status"] == UNIDENTIFIED
    columns = [
        symbols(rows["parameter"]),
        Column("Estimate", list(map(_estimate, rows["estimate"], rows["status"]))),
        *intervals(
            rows.assign(value_low=rows["low"].mask(unknown), value_high=rows["high"]), "value", significant
        ),
        words("Status", rows["status"].str.replace(" - ", " − ")),
    ]
    task = ANALYSES[view.task]
    if published := _published_fits(view):
        printed = [
            published.parameters.get(model, {}).get(name)
            for model, name in zip(rows["model"], rows["parameter"], strict=True)
        ]
        columns.append(
            numbers(published.source, printed, lambda value: MISSING if value is None else f"{value:g}")
        )
    note = "The models were fitted to the group’s means by least squares. A held parameter was not fitted."
    if rows["low"].mask(unknown).notna().any():
        note += " Intervals come from refitting to bootstrap samples of the participants."
    if task.about_parameters:
        note += f" {task.about_parameters}"
    if unknown.any():
        note += " Where a parameter is not identified, very different values fit as well."
    return Table("Group parameters", columns, note, list(map(view.name, rows["model"])), "parameters")


def _estimate(value: float, status: str) -> str:
    """A held value is not an estimate, so it is printed as it was given."""
    return _as_given(value) if status == HELD else significant(value)


def _as_given(value: float) -> str:
    return f"{value:.7g}".replace("-", "−")


def patterns(view: TaskView) -> Table | None:
    """Which models get the qualitative patterns right."""
    if view["patterns"].empty:
        return None
    values, results = (view.wide("patterns", "source", name, "pattern") for name in ("value", "result"))
    columns = [words("Source", map(view.name, values.index))]
    task = ANALYSES[view.task]
    for pattern in values:
        title = capitalised(task.spell(str(pattern)))
        columns += [
            numbers(task.patterns[str(pattern)].header, values[pattern], number, title),
            words("Result", results[pattern], title),
        ]
    meanings = dict.fromkeys(task.patterns[pattern].meaning for pattern in values.columns)
    note = " ".join(
        [
            *meanings,
            _WHEN_RIGHT,
        ]
    )
    return Table("Qualitative patterns", columns, note, source="patterns")


def across_tasks(views: list[TaskView]) -> Table | None:
    """Which model gets which pattern, over all tasks."""
    name = "patterns_across_tasks"
    parts = [group for view in views for group in view.groups if len(group[name])]
    if not parts:
        return None
    results = [part.wide(name, "pattern", "result") for part in parts]
    titles, sections = [], []
    for part, rows in zip(parts, results, strict=True):
        titles += [capitalised(ANALYSES[part.task].spell(pattern)) for pattern in rows.index]
        sections += [part.title + (f" ({', '.join(part.labels)} data)" if part.labels else "")] * len(rows)
    cells = pd.concat(results).replace({CANNOT: "n/a", NOT_COMPARED: MISSING, "not tested": MISSING})
    columns = [
        words("Pattern", titles),
        *(words(parts[0].name(source), each) for source, each in cells.items()),
    ]
    note = (
        f"{_WHEN_RIGHT} Each model is fitted to each task separately. n/a: the model does not do the task. "
        f"{MISSING}: not tested."
    )
    return Table("Patterns across tasks", columns, note, sections, name)


def absolute_fit(view: TaskView) -> Table | None:
    """Where the people depart from the first-ranked model."""
    rows, best = view["absolute_fit"], view["verdicts"]["best"].item()
    if rows.empty or (rows := rows[rows["model"] == best]).empty:
        return None
    columns = [
        words("Measure", [capitalised(ANALYSES[view.task].spell(name)) for name in rows["measure"]]),
        numbers("People − model", rows["residual"], thousandths),
        *intervals(rows, "residual", thousandths),
        numbers(italic("p"), rows["p_corrected"], p_value),
        words(
            "Misfit",
            rows["misfit"].map({True: "yes", False: "no"}).mask(rows["p_corrected"].isna(), "not tested"),
        ),
    ]
    method = (
        "Each person is compared with their own fit."
        if ANALYSES[view.task].is_fitted
        else "Each share is compared with the model’s fitted share, by an exact binomial test."
    )
    note = (
        f"{method} The {italic('p')} values have Bonferroni’s correction, and a "
        f"misfit is a significant difference of {proportion(NEGLIGIBLE)} or more."
    )
    return Table(f"Absolute fit of {the_model(view, best)}", columns, note, source="absolute_fit")


def population(view: TaskView) -> Table | None:
    """Where each model puts the typical person, and how much people differ."""
    rows = view["population"]
    if rows.empty:
        return None
    spread = zip(rows["people_low"], rows["people_high"], strict=True)
    columns = [
        symbols(rows["parameter"]),
        numbers("Centre", rows["centre"], significant),
        *intervals(rows, "centre", significant),
        Column("95% of people", [interval(low, high, significant) for low, high in spread]),
    ]
    note = "The centre is the median of the population, fitted to the participants’ individual trials."
    return Table("Population parameters", columns, note, list(map(view.name, rows["model"])), "population")
