"""Parameters as a paper prints them. The CSV tables and the settings keep their plain names."""

from collections.abc import Iterable

from .table import Column
from .text import clean, italic, subscript

_SYMBOLS = {
    "beta": "β",
    "eta": "η",
    "tau": "τ",
    "theta": "θ",
    "phi": "φ",
    "gamma": "γ",
    "lw": "λ" + subscript("w"),
    "la": "λ" + subscript("a"),
    "prior": "prior weight",
    "feature_prior": "feature prior",
    "label_prior": "label prior",
}


def symbol(parameter: str) -> str:
    """Return "β" for "beta", and a single letter in italics."""
    name = clean(parameter)
    return _SYMBOLS.get(name, italic(name) if len(name) == 1 else name)


def symbols(parameters: Iterable[str]) -> Column:
    """Return a table's column of parameters."""
    return Column("Parameter", list(map(symbol, parameters)), numeric=False)
