"""Classification results as formatted tables."""

from collections.abc import Callable

from ....stimuli.published import OBSERVED
from ...display.table import Table, intervals, numbers, t_columns, words
from ...display.text import clean, italic, p_value, percent, proportion, tenths, thousandths, whole
from ..view import TaskView
from .measures import FITTED_TRIALS

Spelling = Callable[[str], str]
ABOUT_CURVES = (
    "Participants who reached the criterion count as error-free afterwards. The models are fitted to the group’s "
    f"curves over the first {FITTED_TRIALS} trials."
)


def problems(view: TaskView, spell: Spelling = clean) -> Table | None:
    """How hard each problem was."""
    if (rows := view["problems"]).empty or rows["errors"].isna().all():
        return None
    columns = [
        words("Problem", map(spell, rows["condition"])),
        numbers(italic("n"), rows["participants"], whole),
        numbers("Mean", rows["errors"], tenths, "Errors"),
        *intervals(rows, "errors", tenths, "Errors"),
    ]
    if rows["reached_criterion"].isna().all():
        return Table(
            "Errors", columns, "Errors are counted over the trials with feedback.", source="problems"
        )
    columns += [
        numbers("Reached criterion", rows["reached_criterion"], percent),
        numbers("Mean", rows["trials_to_criterion"], tenths, "Trials to criterion"),
        *intervals(rows, "trials_to_criterion", tenths, "Trials to criterion"),
    ]
    note = (
        "Errors are counted over the trials with feedback. Trials to criterion are of those who reached it."
    )
    return Table("Errors and trials to criterion", columns, note, source="problems")


def problem_tests(view: TaskView, spell: Spelling = clean) -> Table | None:
    """Each pair of problems compared."""
    rows = view["problem_tests"]
    if rows.empty or (rows := rows[rows["measure"] == "errors"])["p"].isna().all():
        return None
    columns = [
        words("Comparison", rows["first"].map(spell) + " − " + rows["second"].map(spell)),
        numbers("Errors", rows["difference"], tenths),
        *intervals(rows, "difference", tenths),
        *t_columns(rows)[:2],
        numbers(italic("p"), rows["p_holm"], p_value),
        numbers(italic("d"), rows["cohens_d"]),
    ]
    note = (
        f"The problems are compared by {' or '.join(rows['method'].unique())} tests. A person who did both "
        f"problems counts once. The {italic('p')} values have Holm’s correction, and {italic('d')} is Cohen’s."
    )
    return Table("Tests between problems", columns, note, source="problem_tests")


def learning_curves(view: TaskView, spell: Spelling = clean) -> Table | None:
    """Each block's errors."""
    if view["learning_curves"].empty:
        return None
    errors = view.wide("learning_curves", ["source", "block"], "error", "condition")
    columns = [words("Block", errors.index.get_level_values("block"))]
    columns += [numbers(spell(str(name)), curve, thousandths) for name, curve in errors.items()]
    sections = [view.name(source) for source in errors.index.get_level_values("source")]
    note = f"The proportion of errors in each block. {ABOUT_CURVES}"
    return Table("Learning curves", columns, note, sections, "learning_curves")


def transfer(view: TaskView) -> Table | None:
    """Each test item's choices, beside the models'."""
    if view["transfer"].empty:
        return None
    shares, people = (
        view.wide("transfer", ["condition", "item", "category"], "share"),
        view.observed("transfer"),
    )
    columns = [words("Item", people["item"]), words("Category", people["category"])]
    for source, column in shares.items():
        columns.append(numbers(view.name(source), column, proportion))
        if source == OBSERVED:
            columns += intervals(people, "share", proportion)
    note = "The share of test trials on which an item was put in a category. The models’ are from people’s own fits."
    return Table("Transfer test", columns, note, list(map(clean, people["condition"])), "transfer")
