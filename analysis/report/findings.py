"""The Results section: sentences that carry the computed statistics, and claim no more than those show."""

from collections.abc import Iterator

from ..display.prose import Paragraph
from ..display.text import (
    clean,
    italic,
    listed,
    thousandths,
)
from ..tasks import ANALYSES
from ..tasks.view import EXCLUDED, TaskView
from .group_findings import between_people


def findings(view: TaskView) -> list[Paragraph]:
    """Return one task's paragraphs."""
    described = [
        _of_group(group, paragraph)
        for group in view.groups
        for paragraph in ANALYSES[view.task].findings(group)
    ]
    if len(view.groups) == 1:
        return [*described, *between_people(view), *_models(view)]
    return [*between_people(view), *described, *_models(view)]


def _of_group(view: TaskView, paragraph: Paragraph) -> Paragraph:
    """Say which group a paragraph is about, if the view is of one."""
    if view.group is None:
        return paragraph
    about = tuple(name + view.suffix for name in paragraph.about)
    return Paragraph(f"{italic(f'Group {clean(view.group)}.')} {paragraph.text}", about)


def _models(view: TaskView) -> Iterator[Paragraph]:
    if not view.verdict:
        return
    sentences = [view.verdict]
    if (view["participants"]["status"] == EXCLUDED).any():
        best = view.name(view["verdicts"]["best_with_everyone"].item())
        sentences.append(f"With the excluded participants put back, {best} ranked first.")
    about = (f"{view.task}_comparison", f"{view.task}_fit_statistics", f"comparison_{view.task}")
    yield Paragraph(" ".join(sentences), about)
    for group in view.groups:
        yield _of_group(group, _fits_and_patterns(group))


def _fits_and_patterns(view: TaskView) -> Paragraph:
    sentences = []
    if len(view["group_fits"]):
        fits = view["group_fits"].sort_values("rmse", kind="stable").to_dict("records")
        errors = listed(f"{thousandths(row['rmse'])} ({view.name(row['model'])})" for row in fits)
        sentences.append(f"The group fits had a root mean square error of {errors}.")
    for pattern, rows in view["patterns"].groupby("pattern", sort=False) if len(view["patterns"]) else ():
        name = ANALYSES[view.task].patterns[str(pattern)].phrase
        right = [view.name(source) for source in rows.loc[rows["result"] == "right", "source"]]
        if (rows["result"] == "shown").any():
            sentences.append(
                f"The participants showed {name}, which was predicted by {listed(right) or 'no model'}."
            )
        else:
            sentences.append(f"The data did not establish {name}.")
    about = tuple(f"{view.task}_{name}" for name in ("absolute_fit", "patterns", "parameters"))
    return Paragraph(" ".join(sentences), about)
