"""Numbers and words as they are printed, in every format."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

MISSING = "–"
# Styles are marked by control characters, which `clean` removes from users' text. There is no other markup.
_STYLES = {"\x01": "italic", "\x02": "subscript"}
_STYLED = re.compile("([\x01\x02][^\x03]*)\x03")


def italic(symbol: str) -> str:
    """Mark a statistical symbol."""
    return f"\x01{symbol}\x03"


def subscript(letters: str) -> str:
    """Mark a subscript."""
    return f"\x02{letters}\x03"


def runs(text: str) -> Iterator[tuple[str, str]]:
    """Split text into pieces, each with its style: "italic", "subscript" or none."""
    for n, piece in enumerate(_STYLED.split(text)):
        if piece:
            yield (clean(piece[1:]), _STYLES[piece[0]]) if n % 2 else (clean(piece), "")


def plain(text: str) -> str:
    """Return text without its styles."""
    return "".join(piece for piece, _ in runs(text))


def clean(text: object) -> str:
    """Return users' text on one line, without the control characters that no format can hold."""
    if not isinstance(text, str):
        return "" if is_missing(text) else str(text)
    return text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)


def is_missing(value: Any) -> bool:
    """Say whether there is nothing to print."""
    return not math.isfinite(value) if isinstance(value, float) else bool(pd.isna(value))


def number(value: Any, digits: int = 2) -> str:
    """Round a number, with a real minus sign."""
    return MISSING if is_missing(value) else f"{value:z,.{digits}f}".replace("-", "−")


def proportion(value: Any, digits: int = 2) -> str:
    """Round a number that cannot exceed 1, which APA style prints without its zero."""
    return re.sub(r"^(−?)0\.", r"\1.", number(value, digits))


def whole(value: Any) -> str:
    """Print a count."""
    return number(value, 0)


def tenths(value: Any) -> str:
    """Round to one decimal."""
    return number(value, 1)


def three_places(value: Any) -> str:
    """Round to three decimals, keeping the zero."""
    return number(value, 3)


def thousandths(value: Any) -> str:
    """Round a small proportion to three decimals."""
    return proportion(value, 3)


def significant(value: Any) -> str:
    """Round to three significant digits, for parameters, whose scales differ."""
    if is_missing(value) or abs(value) < 5e-6:
        return number(value, 0)
    return number(value, min(max(2 - math.floor(math.log10(abs(float(f"{value:.3g}")))), 0), 5))


def percent(value: Any) -> str:
    """Print a share, which reads 0% or 100% only if it is exactly that."""
    if is_missing(value):
        return MISSING
    return "<1%" if 0 < value <= 0.005 else ">99%" if 0.995 <= value < 1 else f"{value:.0%}"


def p_value(value: Any) -> str:
    """Print a probability as APA style does."""
    if is_missing(value):
        return MISSING
    return "< .001" if value < 0.001 else "> .999" if value > 0.999 else proportion(value, 3)


def degrees(value: Any) -> str:
    """Print degrees of freedom, with decimals only if they have some."""
    return number(value, 2).removesuffix(".00").replace(",", "")


def counted(count: int, noun: str, plural: str = "") -> str:
    """Return "1 block" or "5 blocks"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(words: Iterable[object], last: str = "and") -> str:
    """Return "a", "a and b" or "a, b and c"."""
    *most, final = [str(word) for word in words] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final
