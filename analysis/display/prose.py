"""Statistics as they stand in a sentence."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import pandas as pd

from ..statistics.intervals import ALPHA
from .table import Spell, interval
from .text import MISSING, counted, degrees, is_missing, italic, listed, number, p_value

Row = dict[Hashable, Any]


class Paragraph(NamedTuple):
    """Prose, and the names of the tables and figures that it reports."""

    text: str
    about: tuple[str, ...] = ()


def estimate(row: Row, name: str, spell: Spell = number) -> str:
    """Return "0.52 (95% CI [0.48, 0.56])"."""
    ends = interval(row[f"{name}_low"], row[f"{name}_high"], spell)
    value = "not estimable" if is_missing(row[name]) else spell(row[name])
    return value if ends == MISSING else f"{value} (95% CI {ends})"


def p_statement(value: float) -> str:
    """Return "p = .031" or "p < .001"."""
    printed = p_value(value)
    return f"{italic('p')} = {printed}" if printed.startswith(".") else f"{italic('p')} {printed}"


def t_statement(row: Row) -> str:
    """Return "t(41) = 2.24, p = .031"."""
    return f"{italic('t')}({degrees(row['df'])}) = {number(row['t'])}, {p_statement(row['p'])}"


def direction(row: Row, more: str, less: str, neither: str) -> str:
    """Return the words that a t test supports."""
    if row["p"] >= ALPHA:
        return neither
    return more if row["t"] > 0 else less


def span(counts: "pd.Series[Any]", noun: str, plural: str = "") -> str:
    """Return "40 trials", or "32 to 40 trials" where people differ."""
    low, high = (int(counts.min()), int(counts.max())) if len(counts) else (0, 0)
    most = counted(high, noun, plural)
    return f"{low} to {most}" if low < high else most


def percentages(shares: Iterable[float]) -> str:
    """Return "0, 50 and 100%"."""
    return listed(f"{100 * share:.3g}" for share in sorted(shares)) + "%"
