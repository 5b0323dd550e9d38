"""The one exception that users are meant to see."""

from collections.abc import Iterable


class CitywError(ValueError):
    """Bad input. The message is one line that names the file, the place and the cause."""


def choose(kind: str, name: str, known: Iterable[str]) -> str:
    """Return the known name that was meant, whatever its letter case, or list the choices."""
    names = {option.casefold().replace("_", "-"): option for option in known}
    try:
        return names[name.strip().casefold().replace("_", "-")]
    except KeyError:
        raise CitywError(f"unknown {kind} {name!r}: choose from {', '.join(names.values())}") from None
