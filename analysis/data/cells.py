"""What the text of one cell means. A parser returns None for a missing value, or raises ValueError."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable

from ...experiment.files.spreadsheet import MISSING_MARKS

Parser = Callable[[str], object]

# Excel translates TRUE and FALSE when it saves.
_BOOLEANS = {
    **dict.fromkeys(("true", "t", "yes", "y", "wahr", "vrai", "verdadero", "vero", "waar"), True),
    **dict.fromkeys(("false", "f", "no", "n", "falsch", "faux", "falso", "onwaar"), False),
}
_SEPARATORS = re.compile(r"[\s_.\-\u2010-\u2015]+")


def squeeze(text: str) -> str:
    """Return what is left of a name without letter case and separators: `City W` is `cityw`."""
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", text)).casefold()


def is_missing(text: str) -> bool:
    """Say whether a cell stands for no value."""
    return text.lower() in MISSING_MARKS


def identifier(text: str) -> str | None:
    """Parse an ID, which may well be `NA`."""
    return unicodedata.normalize("NFC", text) or None


def wording(text: str) -> str | None:
    """Parse a feature or a couplet's name, which may well be `none` or `NA`."""
    return identifier(" ".join(text.split()))


def label(text: str) -> str | None:
    """Parse any other text."""
    return None if is_missing(text) else text


def group(text: str) -> str | None:
    """Parse a group's name, which may well be `none`."""
    return text if text.lower() == "none" else label(text)


def number(text: str) -> float | None:
    """Parse a number with a decimal point or a decimal comma."""
    try:
        value = float(text.replace(",", ".").replace("．", "."))
    except ValueError:
        value = math.nan
    if math.isfinite(value) and "_" not in text:
        return value
    if is_missing(text):
        return None
    raise ValueError("is not a number")


def rating(text: str) -> float | None:
    """Parse `75` or `75%`."""
    return number(text.removesuffix("%"))


def proportion(text: str) -> float | None:
    """Parse `0.75` or `75%`."""
    value = rating(text)
    return value / 100 if value is not None and text.endswith("%") else value


def integer(text: str) -> int | None:
    """Parse a whole number, which SPSS writes as `7.00`."""
    value = int(text) if text.isdecimal() and len(text) < 20 else number(text)
    if value is not None and (value != int(value) or abs(value) >= 2**63):
        raise ValueError("is not a whole number of at most 18 digits")
    return None if value is None else int(value)


def boolean(text: str) -> bool | None:
    """Parse `TRUE`, `true`, `1` and their opposites."""
    if is_missing(text) or text.lower() in _BOOLEANS:
        return _BOOLEANS.get(text.lower())
    if not re.fullmatch(r"[01]([.,]0*)?", text):
        raise ValueError("is neither true nor false")
    return text.startswith("1")


def keyword(choices: Iterable[str]) -> Callable[[str], str | None]:
    """Return a parser for one of `choices`, however it is capitalised or spaced."""
    known = {squeeze(choice): choice for choice in choices}

    def parse(text: str) -> str | None:
        if not is_missing(text) and squeeze(text) not in known:
            raise ValueError(f"is not one of {', '.join(known.values())}")
        return known.get(squeeze(text))

    return parse


def item(letters: str, length: int) -> Callable[[str], str | None]:
    """Return a parser for an item of `length` of the `letters`."""

    def parse(text: str) -> str | None:
        if not is_missing(text) and (len(text) != length or text.lower().strip(letters)):
            raise ValueError(f"is not {length} letters from {', '.join(letters)}")
        return label(text.lower())

    return parse
