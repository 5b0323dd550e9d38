"""Sentences on the differences between groups, and on correlations."""

from collections.abc import Iterator

from ..display.names import PARTIAL_ETA
from ..display.prose import Paragraph, Row, estimate, p_statement, t_statement
from ..display.symbols import symbol
from ..display.text import clean, counted, degrees, italic, listed, number, proportion, significant
from ..statistics.intervals import ALPHA
from ..tasks.view import TaskView
from .group_tables import effect_title, is_two_groups, measure_title
from .model_names import the_model


def between_people(view: TaskView) -> list[Paragraph]:
    """Return the paragraphs on how one task's people differ."""
    return [*_tests(view), *_mixed_anova(view), *_parameters(view), *_correlations(view)]


def _f_statement(row: Row) -> str:
    return f"{italic('F')}({degrees(float(row['df1']))}, {degrees(float(row['df2']))}) = {number(row['F'])}"


def _tests(view: TaskView) -> Iterator[Paragraph]:
    if view["group_means"].empty:
        return
    groups = listed(map(clean, view["group_means"]["group"].unique()))
    about = (f"{view.task}_group_tests", f"groups_{view.task}")
    if (rows := view["group_tests"].dropna(subset="p")).empty:
        yield Paragraph(f"The groups ({groups}) could not be tested against each other.", about)
        return
    differing = rows[rows["p_holm"] < ALPHA]
    names = listed(measure_title(view, name) for name in differing["measure"])
    sentences = [
        f"The groups ({groups}) were compared on {counted(len(rows), 'measure')} by Welch’s test, and after Holm’s "
        f"correction differed reliably on {names or 'none of them'}."
    ]
    # The table has the others.
    for row in differing.nsmallest(1, "p").to_dict("records"):
        sentences.append(f"The clearest difference was in {measure_title(view, row['measure'])},")
        corrected = f"corrected {p_statement(row['p_holm'])}"
        if is_two_groups(view):
            sentences.append(
                f"where the mean of group {clean(row['group_1'])} minus that of group {clean(row['group_2'])} was "
                f"{estimate(row, 'difference')}, "
                f"{t_statement(row)}, {corrected}, {italic('d')} = {number(row['cohens_d'])}."
            )
        else:
            sentences.append(f"{_f_statement(row)}, {corrected}, ω² = {proportion(row['omega_squared'])}.")
    yield Paragraph(" ".join(sentences), about)


def _mixed_anova(view: TaskView) -> Iterator[Paragraph]:
    if (rows := view["mixed_anova"]).empty:
        return
    rows = rows[rows["effect"].str.startswith("group")]
    found = [
        f"{effect_title(view, row['effect'])}, {_f_statement(row)}, {p_statement(row['p_corrected'])}, "
        f"{PARTIAL_ETA} = {proportion(row['partial_eta_squared'])}"
        for row in rows[rows["p_corrected"] < ALPHA].to_dict("records")
    ]
    text = (
        f"In a mixed analysis of variance with the Greenhouse–Geisser correction, {len(found) or 'none'} of the "
        f"{len(rows)} effects that involve the group {'were' if found[1:] else 'was'} significant"
    )
    yield Paragraph(f"{text}: {'; '.join(found)}." if found else f"{text}.", (f"{view.task}_mixed_anova",))


def _parameters(view: TaskView) -> Iterator[Paragraph]:
    if (rows := view["parameter_differences"]).empty:
        return
    ranked = view["comparison"]["model"]
    best = ranked[ranked.isin(rows["model"])].iloc[0]
    differing = rows[(rows["model"] == best) & ((rows["difference_low"] > 0) | (rows["difference_high"] < 0))]
    found = [
        f"The difference in {symbol(row['parameter'])}, {clean(row['group_1'])} minus {clean(row['group_2'])}, was "
        f"{estimate(row, 'difference', significant)}."
        for row in differing.to_dict("records")
    ]
    sentences = [
        f"A population was also fitted to each group. For {the_model(view, best)}, which ranked highest, the "
        f"uncorrected 95% interval (Zou & Donner, 2008) excluded zero for {len(found) or 'none'} of the "
        f"{counted(int((rows['model'] == best).sum()), 'difference')} in its parameters.",
        *found,
    ]
    yield Paragraph(" ".join(sentences), (f"{view.task}_parameter_differences",))


def _correlations(view: TaskView) -> Iterator[Paragraph]:
    if view["correlations"].empty or (rows := view["correlations"].dropna(subset="p")).empty:
        return
    found = [
        f"For {measure_title(view, row['measure'])}, {italic('r')} was {estimate(row, 'r', proportion)}, corrected "
        f"{p_statement(row['p_holm'])}."
        for row in rows[rows["p_holm"] < ALPHA].to_dict("records")
    ]
    opening = (
        f"After Holm’s correction, {clean(rows['column'].iloc[0])} was reliably correlated with "
        f"{len(found) or 'none'} of {counted(len(rows), 'measure')}."
    )
    yield Paragraph(" ".join([opening, *found]), (f"{view.task}_correlations",))
