"""What the report says about the animals."""

from collections.abc import Iterable, Iterator

from ....stimuli.structures import correlated_sets
from ...display.exhibit import Exhibit
from ...display.names import D_PRIME
from ...display.prose import Paragraph, Row, direction, estimate, span, t_statement
from ...display.text import (
    counted,
    is_missing,
    italic,
    listed,
    number,
    proportion,
    thousandths,
)
from ..view import TaskView
from .correlations import EXP3_CONDITIONS
from .names import (
    EXPERIMENTS,
    ISOLATING_MINUS_STRUCTURED,
    advantage_test,
    condition_title,
    experiment_title,
    own_comparisons,
    own_conditions,
)


def procedure(view: TaskView) -> Iterable[str]:
    """Yield the sentences of the Method section."""
    (study, test), design = view.phases, view.design
    if design:
        yield (
            "The task was modelled on Billman and Knutson’s (1996) Experiments 2 and 3, as Gureckis and Love (2002) "
            "describe them, with drawings of animals."
        )
    yield (
        "Items had seven attributes of three values each, and the conditions differed in which attributes "
        "were correlated."
    )
    if set(view.trials["condition"]) - set(own_conditions(view.trials["condition"])):
        yield (
            "The conditions are named after Billman and Knutson’s (1996) experiments: in a Structured condition "
            "the correlations were interrelated, and in an Isolating condition each stood alone."
        )
    for name in own_conditions(view.trials["condition"]):
        sets = listed([f"among {listed(list(roles))}" for roles in correlated_sets(name)])
        yield f"In the condition {name}, which was our own, values went together {sets} (of the roles A to G)."
    if design.get("random_roles"):
        yield "Attributes were assigned to their roles at random for each participant."
    if design.get("orthogonal") and design["items"] == 27:
        yield "No other pair of attributes was correlated."
    passes = (
        f", in {counted(design['passes'], 'shuffled pass', 'shuffled passes')} through {design['items']} items"
        if design
        else ""
    )
    yield f"There were {span(study.groupby('participant').size(), 'study trial')}{passes}."
    yield from view.pace("study item")
    hidden = span(test["left"].drop_duplicates().str.count(r"\?"), "attribute")
    yield (
        f"The test had {span(test.groupby('participant').size(), 'forced choice')} between two items, with "
        f"{hidden} hidden."
    )
    if design:
        yield "One item of each pair kept a studied correlation, and the other broke it."
    if design.get("novel"):
        yield "The correct item’s visible values matched no studied item."


def departures(view: TaskView) -> Iterable[str]:
    """Yield the sentences on what is not in the papers."""
    yield (
        f"The use of Heit’s (1995) models and of the rational model in the {view.title} task is cityw’s extension. "
        "Heit’s models estimated the probability of each attribute’s value given each other’s, and an item’s "
        "familiarity was the mean of these estimates over its visible pairs. For the rational model, it was the "
        "item’s log probability. Every model chose between two items by a logistic function of their difference, "
        "as SUSTAIN does in Love et al. (2004). Hidden attributes were left out of SUSTAIN’s activation, a point "
        "on which Gureckis and Love (2002) are silent."
    )


def findings(view: TaskView) -> Iterator[Paragraph]:
    """Yield the paragraphs of the Results section."""
    tests = {row["test"]: row for row in view["forced_choice_tests"].to_dict("records")}
    sentences = []
    for row in view.observed("forced_choice").to_dict("records"):
        test = tests[f"{row['condition']} - chance"]
        against_chance = "; a test against chance could not be run."
        if not is_missing(test["p"]):
            side = direction(test, "above", "below", "not significantly different from")
            against_chance = f", {side} chance, {t_statement(test)}."
        sentences.append(
            f"In the {condition_title(row['condition'])} condition, {D_PRIME} was {number(row['sensitivity'])} "
            f"and accuracy was {estimate(row, 'accuracy', proportion)}{against_chance}"
        )
    about = ("animals_by_condition", "animals_published", "animals_correlation_accuracy", "forced_choice")
    yield Paragraph(" ".join(sentences), about)
    compared = [name for name in EXPERIMENTS if advantage_test(name) in tests]
    if advantages := [_advantage(experiment_title(name), tests[advantage_test(name)]) for name in compared]:
        yield Paragraph(" ".join(advantages), ("animals_tests",))
    if pairs := own_comparisons(view["forced_choice"]["condition"]):
        differences = [_comparison(pair, tests[name]) for name, pair in pairs.items()]
        yield Paragraph(" ".join(differences), ("animals_tests", "correlation_accuracy"))
    if len(view["correlation_variance"]):
        excesses = [_excess(row) for row in view.observed("correlation_variance").to_dict("records")]
        lead = (
            "To ask whether participants in Experiment 3 learned some correlations at the expense of others, we "
            "computed how far the variance of their accuracy over the three correlations exceeded binomial noise."
        )
        yield Paragraph(" ".join([lead, *excesses]), ("animals_correlation_variance", "correlations"))


def _advantage(experiment: str, row: Row) -> str:
    if is_missing(row["p"]):
        return f"The conditions of {experiment} could not be compared."
    return f"In {experiment}, {_difference('Structured accuracy', 'Isolating accuracy', row)}"


def _comparison(conditions: tuple[str, str], row: Row) -> str:
    one, other = map(condition_title, conditions)
    if is_missing(row["p"]):
        return f"{one} and {other} could not be compared."
    return _difference(f"Accuracy in {one}", f"that in {other}", row)


def _difference(one: str, other: str, row: Row) -> str:
    verb = direction(row, "was higher than", "was lower than", "did not differ significantly from")
    return (
        f"{one} {verb} {other}, with a difference of {estimate(row, 'difference', proportion)}, "
        f"Welch’s {t_statement(row)}, {italic('d')} = {number(row['cohens_d'])}."
    )


def _excess(row: Row) -> str:
    subject = (
        "The Isolating excess minus the Structured excess"
        if row["condition"] == ISOLATING_MINUS_STRUCTURED
        else f"In the {condition_title(row['condition'])} condition, this excess"
    )
    test = "" if is_missing(row["p"]) else f", {t_statement(row)}"
    return f"{subject} was {estimate(row, 'excess', thousandths)}{test}."


def exhibits(view: TaskView) -> Iterator[Exhibit]:
    """Describe the task's figures. Matplotlib is slow to import, so that waits until they are wanted."""
    from . import figures

    table = view["forced_choice"]
    yield Exhibit(
        "forced_choice", "results", "Forced choices in each condition",
        f"Grey points are participants, and bars are 95% confidence intervals. The horizontal lines mark chance "
        f"accuracy, a {D_PRIME} of 0, and no side bias. Side bias ({italic('c')}) is not modelled.",
        lambda: figures.forced_choice(table, view["forced_choice_by_participant"], view.analysis.titles),
    )  # fmt: skip
    if own_conditions(table["condition"]):
        yield Exhibit(
            "correlation_accuracy", "results", "Accuracy on each correlation",
            "Bars are the participants’ 95% confidence intervals, and the horizontal line marks chance.",
            lambda: figures.correlation_accuracy(view["correlation_accuracy"], view.analysis.titles),
        )  # fmt: skip
    everyone = view["correlations_by_participant"]
    if len(people := everyone[everyone["condition"].isin(EXP3_CONDITIONS)]):
        yield Exhibit(
            "correlations", "results", "Accuracy on each of Experiment 3’s correlations",
            "Each participant’s correlations are ordered by their own accuracy, so chance alone gives the lines "
            "some slope. Gureckis and Love (2002) predict from SUSTAIN a further slope in the Isolating condition.",
            lambda: figures.correlations(people),
        )  # fmt: skip
