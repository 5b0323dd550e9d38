"""What every result can do: show itself, in a terminal or a notebook, and save itself."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import pandas as pd

from ...experiment.storage.columns import protect
from ..display.table import Table, from_frame
from .output_folder import check_folder, replace_files

if TYPE_CHECKING:
    from matplotlib.figure import Figure


# A string is a paragraph.
Block = Table | str


class Result:
    """Tables and figures.

    A subclass, which may be a dataclass with `repr=False`, sets `kind` and `tables`, and overrides
    `_draw` and `_blocks`.
    """

    # Each kind replaces only its own files in a folder.
    kind: ClassVar[str]
    tables: dict[str, pd.DataFrame]

    def _draw(self) -> "dict[str, Figure]":
        """Return the figures by file name."""
        return {}

    def _blocks(self) -> list[Block]:
        """Return the paragraphs and formatted tables that the terminal and a notebook show."""
        return [from_frame(name, table) for name, table in self.tables.items()]

    def _brief(self) -> list[Block]:
        """Return the few that a terminal shows unless it is asked for everything."""
        return self._blocks()

    def _documents(self, files: dict[str, bytes]) -> dict[str, bytes]:
        """Return any further files to save, given those of the tables and figures."""
        return {}

    @cached_property
    def figures(self) -> "dict[str, Figure]":
        """The matplotlib figures by name, drawn when they are first asked for."""
        return self._draw()

    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Write `tables/` and `figures/` in a folder, and return the folder.

        The earlier output of this kind of result is replaced, and nothing else is touched. If one of those
        files has been edited, it is kept with "-edited" in its name.
        """
        from ..display.style import render
        from ..display.terminal import say

        folder = Path(folder).expanduser()
        check_folder(folder, self.kind)
        files = {f"tables/{name}.csv": _as_csv(table) for name, table in self.tables.items()}
        for name, figure in self.figures.items():
            files |= {f"figures/{name}.{kind}": render(figure, kind) for kind in ("png", "svg")}
        for kept in replace_files(folder, self.kind, files | self._documents(files)):
            say(f"An earlier file had been edited, so it is kept as {kept}")
        return folder

    def show(self, everything: bool = False) -> None:
        """Print the main results or, with `everything`, all the tables of results."""
        from .console import print_blocks

        print_blocks(self._blocks() if everything else self._brief())

    def __repr__(self) -> str:
        return f"<{type(self).__name__} with tables {', '.join(self.tables)}>"

    def _repr_html_(self) -> str:
        from .html import notebook_html

        return notebook_html(self._blocks())


def _as_csv(table: pd.DataFrame) -> bytes:
    safe = table.copy()
    for name, values in table.items():
        if values.dtype.kind == "O":
            changed = {each: protect(each) for each in values.unique() if isinstance(each, str)}
            if any(before != after for before, after in changed.items()):
                safe[name] = [changed.get(each, each) for each in values]
    text = safe.rename(columns=lambda name: protect(str(name))).to_csv(index=False, lineterminator="\n")
    # Excel reads UTF-8 only after a byte-order mark, which plain ASCII is better without.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "replace")
