"""What the report says about City W."""

from collections.abc import Iterable, Iterator

from ....stimuli.published import OBSERVED
from ....stimuli.trial import STUDY, TEST
from ...display.exhibit import Exhibit
from ...display.names import PARTIAL_ETA
from ...display.prose import Paragraph, Row, estimate, p_statement, percentages, span
from ...display.text import (
    clean,
    counted,
    is_missing,
    italic,
    listed,
    number,
    proportion,
)
from ...statistics.intervals import ALPHA
from ..view import TaskView
from .tables import effect_title


def procedure(view: TaskView) -> Iterable[str]:
    """Yield the sentences of the Method section."""
    (study, test), design = view.phases, view.design
    blocks = [
        f"{span(rows.groupby('participant')['block'].nunique(), f'{phase} block')} of "
        f"{span(rows.groupby(['participant', 'block']).size(), noun)}"
        for rows, phase, noun in ((study, STUDY, "description"), (test, TEST, "question"))
        if len(rows)
    ]
    if design:
        yield "The task followed Heit (1995): participants read descriptions of people from a fictional city."
    yield f"A session had {listed(blocks)}."
    if len(study) and test["block"].min() == 0:
        yield "The first test block came before any study."
    couplets = span(view.trials.groupby("participant")["couplet"].nunique(), "couplet")
    yield (
        f"Each description paired two features from one of {couplets} (sets of related features), and the "
        "pairing was either congruent or incongruent with prior knowledge."
    )
    if design:
        yield f"The couplets were assigned at random to {percentages(design['shares'])} congruent pairings."
    else:
        yield f"The observed proportions were {percentages(test['observed'].round(6).unique())}."
    yield from view.pace("description")
    yield "Each question gave one feature and asked for the likelihood of another, from 0 to 100."
    if design.get("draw") == "balanced":
        yield (
            f"For each couplet, a test block drew {design['questions']} of the 4 congruent questions and as many "
            "incongruent ones, whereas Heit drew his questions freely."
        )
    elif design:
        yield "A test block’s questions were drawn at random from all that were possible."
    yield (
        "With ratings scaled from 0 to 1, we measured sensitivity as the slope of ratings on the observed "
        "proportion, and bias as the difference between congruent and incongruent ratings."
    )


def departures(view: TaskView) -> Iterable[str]:
    """Yield the sentences on what is not in the papers."""
    yield (
        "Heit (1995) ranked his models by their error on the group’s means, and averaged the linear operator over "
        "random trial orders. We used each participant’s own order, and our fits to the means allowed for the "
        "ends of the scale and for differences between participants. As in his fits, the grand mean minus .5 was "
        f"added to each predicted mean, and {italic('q')} was tied to any test block that came before study, "
        "unless either was held."
    )
    yield (
        f"The use of SUSTAIN in the {view.title} task is cityw’s extension: each couplet had its own network, in "
        "which prior knowledge took the form of two starting clusters on the congruent pairs."
    )


def findings(view: TaskView) -> Iterator[Paragraph]:
    """Yield the paragraphs of the Results section."""
    blocks = view.observed("sensitivity_bias").to_dict("records")
    sentences = []
    for row in blocks[:1] + blocks[1:][-1:]:
        size = row["category_size"]
        when = (
            f"After {counted(size, 'member')} of each category had been studied"
            if size
            else "Before any study"
        )
        sentences.append(
            f"{when}, sensitivity was {estimate(row, 'sensitivity')} and bias was {estimate(row, 'bias')}."
        )
    about = ("city-w_sensitivity_bias", "city-w_published", "figure_1", "sensitivity_bias")
    yield Paragraph(" ".join(sentences), about)
    if len(priors := view["couplet_priors"]) > 1:
        ordered = priors.sort_values("prior").to_dict("records")
        lowest, highest = (
            f"{estimate(row, 'prior')} for “{clean(row['couplet'])}”" for row in (ordered[0], ordered[-1])
        )
        yield Paragraph(
            f"The strength of prior belief, where 0.50 means no expectation, ranged over the couplets "
            f"from {lowest} to {highest}.",
            ("city-w_couplet_priors",),
        )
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
    epsilon = f", ε = {proportion(row['epsilon'])}" if row["df1"] > 1 else ""
    outcome = "significant" if row["p_corrected"] < ALPHA else "not significant"
    return (
        f"{subject} was {outcome}, "
        f"{italic('F')}({row['df1']}, {row['df2']}) = {number(row['F'])}{epsilon}, {p_statement(row['p_corrected'])}, "
        f"{PARTIAL_ETA} = {proportion(row['partial_eta_squared'])}."
    )


def exhibits(view: TaskView) -> Iterator[Exhibit]:
    """Describe the task's figures. Matplotlib is slow to import, so that waits until they are wanted."""
    from . import figures

    ranked, titles = view["comparison"]["model"], view.analysis.titles
    best = ranked[ranked.isin(view["group_fits"]["model"])].iloc[0]
    note = (
        "Points are the participants’ mean ratings, repeated in every column, with 95% confidence intervals in "
        "the first where there are enough people. Lines under a model’s name are its fit to the group."
    )
    yield Exhibit(
        "figure_1", "results", "Ratings and model fits at each category size", note,
        lambda: figures.figure_1(view["cell_means"], titles),
    )  # fmt: skip
    yield Exhibit(
        "figure_1_column", "files only", "Ratings and the first-ranked model’s fit", note,
        lambda: figures.figure_1(view["cell_means"], titles, [OBSERVED, best]),
    )  # fmt: skip
    yield Exhibit(
        "sensitivity_bias", "results", "Sensitivity and bias over learning",
        "Bars and shading are the participants’ 95% confidence intervals, where they can be computed. "
        "Coloured lines are the models’ fits to the group.",
        lambda: figures.sensitivity_bias(view["sensitivity_bias"], titles),
    )  # fmt: skip
