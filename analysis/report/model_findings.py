"""The Results' paragraphs on the models. Each win stands beside whatever casts doubt on it."""

from collections.abc import Iterator

from ..display.names import capitalised
from ..display.prose import Paragraph, Row, estimate, p_statement
from ..display.symbols import symbol
from ..display.text import clean, counted, listed, percent, proportion, significant, tenths, thousandths
from ..fitting.flags import AT_BOUND, FITTED, UNIDENTIFIED
from ..pipeline.verdict import favoured_by_means
from ..statistics.intervals import FEWEST_TO_RESAMPLE
from ..tasks import ANALYSES
from ..tasks.view import EXCLUDED, TaskView
from .model_names import is_baseline, the_model

_MISFITS_NAMED = 3


def ranking(view: TaskView) -> Paragraph:
    """Say which model came first, and how sure that is."""
    sentences = [*_first_place(view), *_with_excluded(view)]
    if len(view.included) < FEWEST_TO_RESAMPLE:
        sentences.append("A ranking that rests on so few participants is often wrong.")
    if answers := clean(view["verdicts"]["answers"].item()):
        sentences.append(answers)
    about = (f"{view.task}_comparison", f"{view.task}_fit_statistics", f"comparison_{view.task}")
    return Paragraph(" ".join(sentences), about)


def adequacy(view: TaskView) -> Iterator[Paragraph]:
    """Say how well the first model describes one group, and what its parameters were."""
    best = view["verdicts"]["best"].item()
    about = (f"{view.task}_absolute_fit", f"{view.task}_patterns")
    yield Paragraph(" ".join([*_misfits(view, best), *_patterns(view, best)]), about)
    if len(view["group_fits"]):
        sentences = [*_fits_to_means(view, best), *_parameters(view, best)]
        yield Paragraph(" ".join(sentences), (f"{view.task}_parameters",))


def _gap(row: Row) -> str:
    return f"ΔAIC = {estimate(row, 'delta_aic', tenths)}"


def _first_place(view: TaskView) -> Iterator[str]:
    best, *others = view["comparison"].to_dict("records")
    first, tied = the_model(view, best["model"]), [row for row in others if not row["separated"]]
    if is_baseline(view, best["model"]):
        yield f"No model described the responses better than {first}, which ranked first."
    elif not tied:
        yield (
            f"{capitalised(first)} ranked first and was separated from every rival, of which the closest was "
            f"{the_model(view, others[0]['model'])}, {_gap(others[0])}."
        )
        if len(view.included) >= FEWEST_TO_RESAMPLE and best["bootstrap_wins"] >= 0:
            yield f"It had the lowest AIC in {percent(best['bootstrap_wins'])} of the bootstrap samples."
    else:
        rivals = ", or from ".join(f"{the_model(view, row['model'])}, {_gap(row)}" for row in tied)
        yield (
            f"{capitalised(first)} ranked first, but the comparison was not decided: the data did not separate "
            f"it from {rivals}."
        )
        if any(row["delta_aic"] < 0 for row in tied):
            yield "It was placed above a model with a lower AIC because it is a simpler case of that model."
        if any(is_baseline(view, row["model"]) for row in tied):
            yield "Thus no model was reliably better than a baseline."


def _with_excluded(view: TaskView) -> Iterator[str]:
    if (view["participants"]["status"] == EXCLUDED).any():
        best, with_everyone = (view["verdicts"][name].item() for name in ("best", "best_with_everyone"))
        if best == with_everyone:
            yield "First place did not change when the excluded participants were put back."
        else:
            yield (
                "This result depended on the exclusions: with the excluded participants put back, "
                f"{the_model(view, with_everyone)} ranked first."
            )


def _misfits(view: TaskView, best: str) -> Iterator[str]:
    rows, first = view["absolute_fit"], the_model(view, best)
    rows = rows[rows["model"] == best]
    if (tested := rows.dropna(subset="p_corrected")).empty:
        yield f"There were too few participants to test the absolute fit of {first}."
        return
    failed = tested[tested["misfit"]].sort_values("p_corrected", kind="stable").to_dict("records")
    measures = counted(len(tested), "measure")
    if failed:
        yield f"Although it ranked first, {first} misfitted {len(failed)} of the {measures} tested."
    else:
        yield f"The test of absolute fit found no misfit of {first} on the {measures} tested."
    for row in failed[:_MISFITS_NAMED]:
        yield (
            f"The participants’ {ANALYSES[view.task].spell(row['measure'])} was "
            f"{proportion(abs(row['residual']))} {'higher' if row['residual'] > 0 else 'lower'} than predicted, "
            f"corrected {p_statement(row['p_corrected'])}."
        )
    if untested := len(rows) - len(tested):
        yield f"A further {counted(untested, 'measure')} had too few participants to test."


def _patterns(view: TaskView, best: str) -> Iterator[str]:
    absent = []
    for pattern, rows in view["patterns"].groupby("pattern", sort=False) if len(view["patterns"]) else ():
        name = ANALYSES[view.task].patterns[str(pattern)].phrase
        if not (rows["result"] == "shown").any():
            absent.append(name)
            continue
        right = listed(the_model(view, source) for source in rows.loc[rows["result"] == "right", "source"])
        is_missed = ((rows["source"] == best) & (rows["result"] == "wrong")).any()
        if right and is_missed:
            yield f"The participants showed {name}, which {the_model(view, best)} missed but {right} predicted."
        else:
            yield f"The participants showed {name}, which was predicted by {right or 'none of the models'}."
    if absent:
        yield f"The data did not establish {listed(absent, 'or')}."


def _fits_to_means(view: TaskView, best: str) -> Iterator[str]:
    fits = view["group_fits"].sort_values("rmse", kind="stable")
    *closer, worst = (
        f"{error} for {listed(the_model(view, name) for name in names)}"
        for error, names in fits.groupby(fits["rmse"].map(thousandths), sort=False)["model"]
    )
    errors = ", ".join([*closer, f"and {worst}"]) if closer else worst
    yield f"In the fits to the group’s means, the root mean square error was {errors}."
    if other := favoured_by_means(view["group_fits"], best):
        yield (
            f"Unlike the individual trials, the means therefore favoured {the_model(view, other)} over "
            f"{the_model(view, best)}, even allowing for their numbers of parameters."
        )


def _parameters(view: TaskView, best: str) -> Iterator[str]:
    rows = view["parameters"]
    of_best = rows[rows["model"] == best]
    fitted = [
        f"{symbol(row['parameter'])} = "
        + estimate(row | {"estimate_low": row["low"], "estimate_high": row["high"]}, "estimate", significant)
        for row in of_best[of_best["status"] == FITTED].to_dict("records")
    ]
    if fitted:
        yield f"The fit of {the_model(view, best)} gave {listed(fitted)}."
    for status, sentence, joint in (
        (UNIDENTIFIED, "The means did not identify {}.", ", nor "),
        (AT_BOUND, "The fit reached a bound for {}.", ", and for "),
    ):
        flagged = rows[rows["status"] == status].groupby("model", sort=False)["parameter"]
        models: dict[str, list[str]] = {}
        for model, names in flagged:
            models.setdefault(listed(map(symbol, names)), []).append(the_model(view, str(model)))
        if models:
            yield sentence.format(joint.join(f"{names} in {listed(each)}" for names, each in models.items()))
