"""The Results section: sentences that carry the computed statistics, and claim no more than those show."""

from collections.abc import Iterator

from ..display.prose import Paragraph
from ..display.text import (
    clean,
    italic,
)
from ..tasks import ANALYSES
from ..tasks.view import TaskView
from .group_findings import between_people
from .model_findings import adequacy, ranking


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
    if view.verdict:
        yield ranking(view)
        for group in view.groups:
            yield from (_of_group(group, paragraph) for paragraph in adequacy(group))
