"""What `cityw check` says about a study itself, on any computer."""

from collections.abc import Iterator
from typing import NamedTuple

from ..settings import SETTINGS_FILE, Settings
from ..tasks import TASKS
from ..wording import Wording
from .duration import session_length
from .orders import completed, spoilers, spoilt, task_orders
from .roster import ROSTER_FILE, Slot
from .study import Study

_NEW_ROSTER = f"correct {ROSTER_FILE} or, if nobody has run yet, delete it and run `cityw init` again"


class Finding(NamedTuple):
    """What was found, and what to do about it if anything."""

    subject: str
    found: str
    fix: str = ""


def review(study: Study) -> Iterator[Finding]:
    """Check the consent, the roster and the task orders, and say how long a session takes."""
    settings = study.settings
    yield Finding("settings", f"tasks: {', '.join(settings.tasks)}")
    if settings.groups:
        yield Finding("groups", ", ".join(settings.groups))
    yield Finding("session", session_length(settings))
    yield _consent(settings)
    yield _roster(study)
    if pairs := spoilers(settings):
        yield _order(study, pairs)


def _consent(settings: Settings) -> Finding:
    texts = {group: met.wording.consent.split() for group, met in settings.by_group().items()}
    for group, words in texts.items():
        if words == Wording().consent.split():
            whose = f", in the group {group}" if group else ""
            fix = (
                f'put your approved text in wording.consent in {SETTINGS_FILE}, or "" if people sign on paper'
            )
            return Finding("consent", f"still the placeholder{whose}", fix)
    return Finding("consent", "your own text" if any(texts.values()) else "not asked on the screen")


def _roster(study: Study) -> Finding:
    if not study.roster:
        return Finding("roster", "none: the data folder is balanced")
    if not any(slot.order or slot.conditions for slot in study.roster):
        return Finding("roster", f"{len(study.roster)} IDs, with no conditions: the data folder is balanced")
    for slot in study.roster:
        if problem := _mismatch(slot, study.settings):
            return Finding("roster", f"{slot.participant} {problem}", _NEW_ROSTER)
    return Finding("roster", f"{len(study.roster)} IDs")


def _mismatch(slot: Slot, settings: Settings) -> str:
    for task in settings.tasks:
        if slot.order and task not in slot.order:
            return f"has an order that lacks {task}"
        if TASKS[task].has_conditions and task not in slot.conditions:
            return f"has no condition for {task}"
    extra = [task for task in slot.order if task not in settings.tasks]
    return f"has {extra[0]} in the order, which the study does not run" if extra else ""


def _order(study: Study, pairs: set[tuple[str, str]]) -> Finding:
    settings, why = study.settings, "which spoils incidental learning"
    for slot in study.roster:
        if slot.order and (problem := spoilt(completed(slot.order, settings), pairs)):
            return Finding("order", f"for {slot.participant}, {problem}, {why}", _NEW_ROSTER)
    roster_decides = study.roster and all(slot.order for slot in study.roster)
    if not roster_decides and (problem := spoilt(task_orders(settings)[0], pairs)):
        return Finding("order", f"{problem}, {why}", f"change the order of tasks in {SETTINGS_FILE}")
    return Finding("order", "nobody meets the creatures before learning them incidentally")
