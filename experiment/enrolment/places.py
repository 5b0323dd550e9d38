"""Who holds a place in the study now, and where they stopped. A place passes from a dropout to a replacement."""

from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from ...stimuli.errors import CitywError
from ..storage.ids import replaced_id
from ..storage.log import DurableLog
from ..storage.resuming import recover, stopped_at
from ..storage.sidecar import Sidecar
from ..storage.unanswered import unanswered
from .roster import find_slot
from .study import Study


class Stop(NamedTuple):
    """Whose session was interrupted, when, and how far it had got."""

    participant: str
    when: datetime
    task: str
    trials: int

    @classmethod
    def of(cls, log: DurableLog) -> "Stop":
        """Describe the end of a session, in this computer's time zone."""
        return cls(log.sidecar.participant, stopped_at(log).astimezone(), log.design.task, len(log.rows))

    def __str__(self) -> str:
        return (
            f"{self.participant} stopped at {self.when:%H:%M on %Y-%m-%d}, "
            f"with {self.trials} of the trials of {self.task} saved"
        )


def place_of(study: Study, participant: str) -> str:
    """Return the first ID of a place: `P012` for itself, and for each of its replacements."""
    slot = find_slot(study.roster, participant)
    return (slot and slot.replaces) or replaced_id(participant) or participant


def _by_time(study: Study) -> list[Sidecar]:
    real = [sidecar for sidecar in study.sidecars() if sidecar.sittings and not sidecar.pilot]
    return sorted(real, key=lambda sidecar: sidecar.sittings[-1].started)


def successor(study: Study, participant: str) -> str | None:
    """Return whoever has taken this ID's place in the data folder, if anyone has."""
    place = place_of(study, participant)
    people = [sidecar.participant for sidecar in _by_time(study)]
    holders = [person for person in people if place_of(study, person) == place]
    # The first ID may have been withdrawn, or used on another computer. Any other with no data is new.
    if holders and holders[-1] != participant and participant in (place, *holders):
        return holders[-1]
    return None


def last_interruption(study: Study) -> Stop | None:
    """Return where the latest participant stopped, unless they finished."""
    if sessions := _by_time(study):
        latest = sessions[-1]
        # Another person's damaged file must not stop this one.
        with suppress(CitywError):
            log = recover(study.data, latest.participant, latest.task)
            did_tasks = all(study.is_complete(latest.participant, task) for task in latest.plan)
            if not did_tasks or unanswered(log, "after"):
                return Stop.of(log)
    return None
