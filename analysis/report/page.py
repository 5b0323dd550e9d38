"""An analysis's report.html."""

from collections.abc import Mapping

from ..display.exhibit import Exhibit
from ..display.text import counted
from ..tasks import ANALYSES
from ..tasks.view import EXCLUDED, LEFT_OUT, TaskView
from . import quality_tables
from .contents import Contents
from .findings import findings
from .gallery import pictures
from .group_findings import between_people
from .methods import methods
from .participant_view import participant_data
from .template import render_page

_Pictures = list[tuple[TaskView, Exhibit]]


def report_page(contents: Contents, files: Mapping[str, bytes]) -> bytes:
    """Return the report, given the saved tables and figures."""
    analysis, gallery = contents.analysis, _with_openings(list(pictures(contents.views)))
    return render_page(
        "report.html",
        files,
        labels=contents.labels,
        contents=contents,
        views=contents.views,
        fitted=[view for view in contents.views if view.verdict],
        published=[view for view in contents.views if contents.tables(view, "published")],
        pictures=lambda view, section: [
            (owner, each) for owner, each in gallery if owner.task == view.task and each.section == section
        ],
        head_count=_head_count,
        findings=findings,
        between_people=between_people,
        participants=[participant_data(view) for view in contents.views],
        methods=methods(contents),
        session_timing=quality_tables.session_timing(analysis),
        versions=quality_tables.versions(analysis),
        seed=analysis.seed,
        files=quality_tables.file_names(analysis.files),
    )


def _with_openings(gallery: _Pictures) -> _Pictures:
    """Move each task's main figure to the opening. With groups, that is the one of the groups side by side."""
    main: dict[str, str] = {}
    for view, exhibit in gallery:
        wanted = ANALYSES[view.task].main_figure or exhibit.name
        if exhibit.section == "between people" or (exhibit.section == "results" and exhibit.name == wanted):
            main.setdefault(view.task, exhibit.name)
    return [
        (view, exhibit._replace(section="opening") if exhibit.name == main.get(view.task) else exhibit)
        for view, exhibit in gallery
    ]


def _head_count(view: TaskView) -> str:
    counts = view["participants"]["status"].value_counts()
    text = f"{counted(len(view.included), 'participant')} analysed, {counts.get(EXCLUDED, 0):,} excluded"
    return f"{text}, {counts[LEFT_OUT]:,} left out" if LEFT_OUT in counts else text
