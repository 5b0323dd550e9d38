"""The look that all figures share. Nothing here uses pyplot, opens a window or leaves a setting changed."""

import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import cycle
from typing import Any, NamedTuple

import matplotlib
from matplotlib.figure import Figure

from ...models.baselines import PREFIX
from ...stimuli.published import OBSERVED

# A journal's one and two columns, in inches.
COLUMN, PAGE = 3.4, 7.0
DPI = 300
# Kept free along the top of every figure, for `mark`.
MARK_HEIGHT = 0.16
INK, GREY, PALE = "#1a1a1a", "#6b6b6b", "#d4d4d4"
# Okabe and Ito's colours without the yellow, then some of Tol's: all are safe for colour-blind readers.
BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY = "#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9"
INDIGO, WINE, OLIVE, TEAL, SAND, ROSE = "#332288", "#882255", "#999933", "#44aa99", "#ddcc77", "#cc6677"

_STYLE: dict[Any, Any] = {
    name: value
    for name, value in matplotlib.rcParamsDefault.items()
    if not name.startswith(("backend", "interactive"))
} | {
    "font.family": ["sans-serif", "DejaVu Sans"],
    "font.sans-serif": ["Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 8,
    # Labels may hold users' text, in which a dollar is a dollar.
    "text.parse_math": False,
    "text.color": INK,
    "text.hinting": "no_hinting",
    "axes.titlesize": 8,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titlepad": 4,
    # A fixed height saves measuring every axis at each draw.
    "axes.titley": 1.0,
    "axes.edgecolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    **{
        f"{axis}tick.{name}": value
        for axis in "xy"
        for name, value in {"labelsize": 7, "major.size": 2.5, "major.width": 0.6, "major.pad": 2}.items()
    },
    "lines.linewidth": 1.1,
    "lines.markersize": 3.8,
    "lines.markeredgewidth": 0.8,
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
    "savefig.dpi": DPI,
    # Text stays text, which a publisher can edit.
    "svg.fonttype": "none",
    "svg.hashsalt": "cityw",
}


class Look(NamedTuple):
    """How a source is drawn: `axes.plot(x, y, **look._asdict())`."""

    color: str
    marker: str
    linestyle: Any = "-"


_LOOKS = {
    OBSERVED: Look(INK, "o"),
    "published": Look(GREY, "s", (0, (3, 2))),
    "bayesian": Look(ORANGE, "^", (0, (4, 1.5))),
    "linear-operator": Look(SKY, "v", (0, (1, 1))),
    "integration": Look(BLUE, "s"),
    "network": Look(GREEN, "D", (0, (4, 1.2, 1, 1.2))),
    "sustain": Look(VERMILION, "P"),
    "sustain-threshold": Look(PURPLE, "X", (0, (4, 1.5))),
    "alcove": Look(TEAL, "d", (0, (4, 1.2, 1, 1.2))),
    "rational": Look(INDIGO, "h", (0, (1, 1))),
}
_SPARE = (
    Look(SAND, "<", (0, (2, 1))),
    Look(WINE, ">", (0, (6, 1.5))),
    Look(OLIVE, "p", (0, (3, 1, 1, 1, 1, 1))),
    Look(ROSE, "*", (0, (1, 2))),
)


def looks(sources: Iterable[str]) -> dict[str, Look]:
    """Return each source's look. Users' own models take the spare ones in turn."""
    spare = cycle(_SPARE)
    styles = {}
    for source in dict.fromkeys(sources):
        styles[source] = Look(GREY, "x") if source.startswith(PREFIX) else _LOOKS.get(source) or next(spare)
    return styles


@contextmanager
def styled() -> Iterator[None]:
    """Apply the style for a while. Decorate each drawing function with `@styled()`."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        # As rc_context itself restores them: validating 300 known values takes longer than a panel.
        dict.update(matplotlib.rcParams, _STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


class StyledFigure(Figure):
    """A figure that keeps its style when it is saved later, and shows in a notebook without pyplot."""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        """Save as matplotlib does, by default at 300 dots an inch."""
        with styled():
            super().savefig(*args, **kwargs)

    def _repr_png_(self) -> bytes:
        return render(self, "png", dpi=150)


def new_figure(
    rows: int = 1, columns: int = 1, *, width: float = COLUMN, height: float = 2.6
) -> tuple[Figure, Any]:
    """Return a figure that lays itself out, and its axes shaped (rows, columns). Call it under `styled`.

    A legend for the whole figure goes at `loc="outside lower center"`, as the top is kept for `mark`.
    """
    figure = StyledFigure(figsize=(width, height))
    figure.set_layout_engine("constrained", rect=(0, 0, 1, 1 - MARK_HEIGHT / height))
    return figure, figure.subplots(rows, columns, squeeze=False)


@styled()
def mark(figure: Figure, labels: Iterable[str]) -> Figure:
    """Say in the top corner that the data are, for example, "simulated" or "pilot". No labels, no mark."""
    if words := ", ".join(labels):
        width, height = figure.get_size_inches()
        corner = 1 - 0.05 / width, 1 - 0.04 / height
        figure.text(*corner, f"{words} data".upper(), ha="right", va="top", size=7, weight="bold", color=WINE)
    return figure


def render(figure: Figure, kind: str, dpi: int = DPI) -> bytes:
    """Return a figure as "png" or "svg". The same figure gives the same bytes."""
    content = io.BytesIO()
    options: dict[str, Any] = (
        {"metadata": {"Date": None}} if kind == "svg" else {"pil_kwargs": {"compress_level": 3}}
    )
    figure.savefig(content, format=kind, dpi=dpi, **options)
    if figure.get_layout_engine():
        # The layout is now settled. Only None, under our own style, saves the next format a trial draw.
        with styled():
            figure.set_layout_engine(None)
    return content.getvalue()
