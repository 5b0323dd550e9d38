"""Parameter values that differ between groups."""

from collections.abc import Mapping
from typing import Any

from ...stimuli.errors import CitywError, choose
from ..settings import Settings, check_group_names


def parameters_by_group(given: Mapping[str, Any], settings: Settings) -> dict[str | None, dict[str, Any]]:
    """Return each group's values, from `G={"fast": 20}` or `fast.G=20`. A plain `G=5` is for all the others.

    The groups are those of the settings, or else those that are named here. With neither, there is one: None.
    """
    shared: dict[str, Any] = {}
    specific: list[tuple[str, str, Any]] = []
    for key, value in given.items():
        group, dot, name = key.rpartition(".")
        if isinstance(value, Mapping):
            specific += [(str(label), key, groups_value) for label, groups_value in value.items()]
        elif dot:
            specific.append((group, name, value))
        else:
            shared[key] = value
    groups: dict[str, dict[str, Any]] = {
        group: {} for group in settings.groups or [row[0] for row in specific]
    }
    check_group_names(groups)
    for group, name, value in specific:
        if groups[choose("group", group, groups)].setdefault(name, value) is not value:
            raise CitywError(f"{name} is given twice for the group {group}")
    return {group: _overridden(shared, values) for group, values in groups.items()} or {None: shared}


def _overridden(shared: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    """Parameters are known in any letter case."""
    replaced = {name.casefold() for name in values}
    return {name: value for name, value in shared.items() if name.casefold() not in replaced} | values
