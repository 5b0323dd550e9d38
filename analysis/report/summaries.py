"""What a terminal shows of an analysis."""

from collections.abc import Iterator

from ..display.text import clean, listed
from ..tasks.view import INCLUDED, TaskView
from .contents import Contents
from .group_findings import between_people
from .output import Block

_MOST_NAMED = 5


def brief(contents: Contents) -> list[Block]:
    """Return each task's main table and verdict, then what needs attention, as the end stays on the screen."""
    blocks: list[Block] = [*contents.warnings]
    for view in contents.views:
        blocks += [table._replace(note="") for table in contents.tables(view, "opening").values()]
        blocks += [paragraph.text for paragraph in between_people(view)[:1]]
        blocks += _verdict(view)
    return [*blocks, *_not_analysed(contents), *_timing_faults(contents), *_notes(contents)]


def everything(contents: Contents) -> list[Block]:
    """Return every table of results, and end with the verdicts."""
    blocks: list[Block] = [*contents.warnings]
    for view in contents.views:
        blocks += contents.tables(view, "opening", "results", "models", "between people").values()
    blocks += [*contents.quality.values(), *contents.across_tasks.values(), *_notes(contents)]
    return blocks + [verdict for view in contents.views for verdict in _verdict(view)]


def _verdict(view: TaskView) -> list[str]:
    return [f"{view.titled('Verdict')}. {view.verdict}"] if view.verdict else []


def _notes(contents: Contents) -> list[str]:
    return [f"Note: {clean(note)}" for note in contents.analysis.notes]


def _timing_faults(contents: Contents) -> Iterator[str]:
    timing = contents.analysis.tables.get("timing")
    if timing is not None and (faults := int(timing["faults"].sum())):
        yield f"Timing: {faults:,} of {int(timing['timed_trials'].sum()):,} exposures were off by more than a frame."


def _not_analysed(contents: Contents) -> Iterator[str]:
    people = contents.analysis.tables["participants"]
    for status, rows in people[people["status"] != INCLUDED].groupby("status"):
        named = [clean(f"{row.participant} in {row.task} ({row.reason})") for row in rows.itertuples()]
        if len(named) > _MOST_NAMED:
            named[_MOST_NAMED - 1 :] = [f"{len(named) - _MOST_NAMED + 1} more, whom the report lists"]
        yield f"{str(status).capitalize()}: {listed(named)}."
