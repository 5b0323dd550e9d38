"""What the report says about a classification."""

from collections.abc import Iterable, Iterator

from ...display.exhibit import Exhibit
from ...display.prose import Paragraph, estimate, p_statement, span
from ...display.text import clean, counted, degrees, italic, listed, number, tenths
from ...statistics.intervals import ALPHA
from ..view import TaskView
from .tables import ABOUT_CURVES, Spelling


def procedure(view: TaskView) -> Iterable[str]:
    """Yield the sentences of the Method section."""
    (study, test), problems = view.phases, view.trials.groupby("condition")
    yield (
        f"There {'was' if len(problems) == 1 else 'were'} {counted(len(problems), 'classification problem')}, and each "
        f"participant did {span(view.trials.groupby('participant')['condition'].nunique(), 'problem')}."
    )
    yield (
        f"A problem had {span(study.groupby('condition')['item'].nunique(), 'training item')} with "
        f"{span(problems['item'].first().str.len(), 'attribute')}, in "
        f"{span(problems['correct_response'].nunique(), 'category', 'categories')}."
    )
    yield f"Training, with feedback, took {span(study.groupby(['participant', 'condition']).size(), 'trial')}."
    if view.design.get("criterion"):
        yield f"It ended early after {counted(view.design['criterion'], 'perfect pass', 'perfect passes')} in a row."
    if len(test):
        yield f"A test without feedback had {span(test.groupby(['participant', 'condition']).size(), 'trial')}."


def findings(view: TaskView, spell: Spelling = clean) -> Iterator[Paragraph]:
    """Yield the paragraphs of the Results section."""
    means = [row for row in view["problems"].to_dict("records") if row["errors"] >= 0]
    if not means:
        about_test = (f"{view.task}_transfer", f"{view.task}_transfer_choices")
        yield Paragraph("No responses were given on trials with feedback.", about_test)
        return
    errors = listed(f"{estimate(row, 'errors', tenths)} in {spell(row['condition'])}" for row in means)
    sentences = [f"The mean number of errors was {errors}."]
    tests = [
        row
        for row in view["problem_tests"].to_dict("records")
        if row["measure"] == "errors" and row["p"] >= 0
    ]
    if tests:
        reliable = [row for row in tests if row["p_holm"] < ALPHA]
        sentences.append(
            f"After Holm’s correction, errors differed in {len(reliable) or 'none'} of the "
            f"{counted(len(tests), 'pair')} of problems."
        )
        for row in reliable if len(reliable) <= 6 else ():
            harder, easier = (row["first"], row["second"]) if row["t"] > 0 else (row["second"], row["first"])
            sentences.append(
                f"Participants made more errors in {spell(harder)} than in {spell(easier)}, "
                f"{italic('t')}({degrees(row['df'])}) "
                f"= {number(abs(row['t']))}, corrected {p_statement(row['p_holm'])}, "
                f"{italic('d')} = {number(abs(row['cohens_d']))}."
            )
    about = (f"{view.task}_{name}" for name in ("problems", "problem_tests", "learning_curves", "transfer"))
    yield Paragraph(" ".join(sentences), (*about, f"{view.task}_curves", f"{view.task}_transfer_choices"))


def exhibits(view: TaskView) -> Iterator[Exhibit]:
    """Describe the task's figures. Matplotlib is slow to import, so that waits until they are wanted."""
    from . import figures

    curves, titles = view["learning_curves"], view.analysis.titles
    if len(curves):
        yield Exhibit(
            "classify_curves",
            "results",
            "Each problem’s learning curve and the models’ fits",
            f"Shading is the participants’ 95% confidence interval. {ABOUT_CURVES}",
            lambda: figures.learning_curves_by_type(curves, titles),
        )
    if len(view["transfer"]):
        yield Exhibit(
            "classify_transfer_choices",
            "results",
            "Choices in the transfer test",
            "Bars are the participants’ 95% confidence intervals, and the faint line is chance.",
            lambda: figures.transfer(view["transfer"], titles),
        )
