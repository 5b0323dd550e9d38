"""What `analyze` returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ..tasks.view import Computed
from . import summaries
from .contents import Contents
from .output import Block, Result
from .output_folder import ANALYSIS, REPORT_FILE

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Analysis(Computed, Result):
    """Every table of an analysis, and what it was made from.

    `show()` prints the verdicts and the main tables, and `show(everything=True)` the rest too.
    `save(folder)` writes `report.html`, `tables/`, `figures/` and `manuscript/`.

    Attributes
    ----------
    tables
        Tidy, unrounded DataFrames by name. Only tasks that have data have tables.
    figures
        Matplotlib figures by name, drawn when they are first asked for.
    trials
        The sessions that were considered, excluded participants among them.
    labels
        For each task, any of "simulated", "pilot" and "incomplete".
    titles
        Each model's name as it is printed.
    notes
        What could not be computed, and anything else that a reader should know.
    settings
        Where the exclusion rules and held parameters came from.
    sessions
        What each (participant, task) really ran, where its file has a sidecar.
    specifications
        For each task and model, the parameters and their bounds. A held one has its value for both.
    withdrawn
        How many participants had their data deleted.
    person_points
        For each task, the points that the report draws for each participant.
    """

    kind = ANALYSIS

    @cached_property
    def _contents(self) -> Contents:
        return Contents(self)

    def _draw(self) -> "dict[str, Figure]":
        from .gallery import draw_all

        return draw_all(self._contents.views)

    def _blocks(self) -> list[Block]:
        return summaries.everything(self._contents)

    def _brief(self) -> list[Block]:
        return summaries.brief(self._contents)

    def _documents(self, files: dict[str, bytes]) -> dict[str, bytes]:
        from .manuscript import manuscript_files
        from .page import report_page

        return {REPORT_FILE: report_page(self._contents, files)} | manuscript_files(self._contents, files)
