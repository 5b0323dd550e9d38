"""From an ID to the sessions to run, with every reason to refuse before anything is stored."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ...stimuli.errors import CitywError, choose
from ..settings import Settings
from ..storage.data_folder import reserve, used_ids, withdrawn
from ..storage.ids import check_id, fresh_id, twin_key
from ..storage.log import DurableLog, data_path
from ..storage.provenance import changes, digest
from ..storage.resuming import recover
from ..storage.sidecar import Sidecar
from ..storage.unanswered import unanswered
from ..tasks import TASKS
from .allocation import Allocation
from .places import Stop, last_interruption, successor
from .refusals import AlreadyUsedError, InterruptedSessionError, ReplacedError, WithdrawnError
from .roster import ROSTER_FILE, Slot, find_slot
from .study import Study

SEED_LIMIT = 2**31
_PILOT = "pilot-"


@dataclass(frozen=True)
class Request:
    """What `cityw run` was asked for. No task means all of the study's."""

    task: str | None = None
    condition: str | None = None
    seed: int | None = None
    pilot: bool = False
    resume: bool = False
    group: str | None = None

    def __post_init__(self) -> None:
        if self.seed is not None and not 0 <= self.seed < SEED_LIMIT:
            raise CitywError(f"--seed must be from 0 to {SEED_LIMIT - 1}, not {self.seed}")

    def tasks(self, settings: Settings) -> tuple[str, ...]:
        """Return the tasks that were asked for."""
        return (choose("task", self.task, TASKS),) if self.task else settings.tasks

    def group_in(self, settings: Settings) -> str | None:
        """Return the group that was asked for."""
        if self.group is not None and not settings.groups:
            raise CitywError("the settings have no [groups]: leave out --group")
        return None if self.group is None else choose("group", self.group, settings.groups)

    def conditions(self, settings: Settings) -> dict[str, str]:
        """Return the condition that was asked for, under the task that has it."""
        if self.condition is None:
            return {}
        tasks = {
            name: task for task in self.tasks(settings) for name in TASKS[task].conditions_known(settings)
        }
        if not tasks:
            raise CitywError(f"{', '.join(self.tasks(settings))} has no conditions: leave out --condition")
        name = choose("condition", self.condition, tasks)
        return {tasks[name]: name}


@dataclass(frozen=True)
class Enrolment:
    """The unfinished sessions of one sitting, in order."""

    participant: str
    logs: list[DurableLog]
    resumed: bool
    # Where a resumed person had got to.
    stop: Stop | None = None


def pilot_id(study: Study, request: Request) -> str:
    """Return an ID for a pilot that was given none: a fresh one, or the latest to resume."""
    if not request.resume:
        return fresh_id(_PILOT, used_ids(study.data))
    pilots = [sidecar for sidecar in study.sidecars() if sidecar.pilot and sidecar.sittings]
    if request.task:
        pilots = [sidecar for sidecar in pilots if request.tasks(study.settings)[0] in sidecar.plan]
    if not pilots:
        raise CitywError(f"{study.data} has no such pilot to resume")
    return max(pilots, key=lambda sidecar: sidecar.sittings[-1].started).participant


@contextmanager
def enrol(study: Study, request: Request, participant: str) -> Iterator[Enrolment]:
    """Reserve an ID for as long as the context lasts, and return what it is to do."""
    participant = check_id(participant)
    slot = find_slot(study.roster, participant)
    if request.pilot and _roster_twin(study, participant, slot):
        # The pilot shows what that ID will get, and leaves the ID to its participant.
        participant = _PILOT + participant
    with reserve(study.data, participant):
        if not request.pilot:
            _refuse_replaced(study, participant)
        _refuse_confusion(study, participant)
        earlier = _earlier_sessions(study, participant)
        pilot = _is_pilot(request, participant, list(earlier.values()))
        if study.roster and not (slot or pilot or earlier):
            twin = _roster_twin(study, participant, slot)
            advice = f"did you mean {twin}?" if twin else "check the ID, or add a row for it"
            raise CitywError(f"{participant} is not in {ROSTER_FILE}: {advice}")
        _refuse_reuse(study, request, participant, earlier)
        logs = _sessions(study, request, participant, slot, earlier, pilot)
        yield Enrolment(
            participant,
            logs,
            resumed=request.resume,
            stop=_stop(earlier.values()) if request.resume else None,
        )


def _roster_twin(study: Study, participant: str, slot: Slot | None) -> str | None:
    twins = (row.participant for row in study.roster if twin_key(row.participant) == twin_key(participant))
    return slot.participant if slot else next(twins, None)


def _stop(logs: Iterable[DurableLog]) -> Stop:
    return max(map(Stop.of, logs), key=lambda stop: stop.when)


def _refuse_replaced(study: Study, participant: str) -> None:
    if (holder := successor(study, participant)) is None:
        return
    fate = "withdrawn and replaced" if participant in withdrawn(study.data) else "replaced"
    sessions = _earlier_sessions(study, holder)
    if all(study.is_complete(holder, task) for log in sessions.values() for task in log.sidecar.plan):
        advice = ", who has finished: use another ID"
    else:
        advice = f". {_stop(sessions.values())}: to go on with them, use --participant {holder} --resume"
    raise ReplacedError(participant, holder, f"{participant} was {fate} by {holder}{advice}")


def _refuse_confusion(study: Study, participant: str) -> None:
    if participant in withdrawn(study.data):
        raise WithdrawnError(participant, f"{participant} was withdrawn: use another ID")
    for other in sorted(used_ids(study.data) - {participant}):
        if twin_key(other) == twin_key(participant):
            raise CitywError(
                f"{participant} is too like {other}, who has files in {study.data}: "
                f"type {other} for the same person, or use another ID"
            )


def _earlier_sessions(study: Study, participant: str) -> dict[str, DurableLog]:
    paths = {task: data_path(study.data, participant, task) for task in TASKS}
    begun = [task for task, path in paths.items() if path.exists() or path.with_suffix(".json").exists()]
    logs = [recover(study.data, participant, task) for task in begun]
    logs.sort(key=lambda log: list(log.sidecar.plan).index(log.design.task))
    return {log.design.task: log for log in logs}


def _is_pilot(request: Request, participant: str, earlier: list[DurableLog]) -> bool:
    if any(log.sidecar.simulation is not None for log in earlier):
        raise CitywError(f"{participant} is already used by a simulated participant: use another ID")
    if not earlier or earlier[0].sidecar.pilot == request.pilot:
        return request.pilot
    if request.resume and not request.pilot:
        return True
    kind = "a real participant" if request.pilot else "a pilot"
    raise CitywError(f"{participant} is already used by {kind}: use another ID")


def _refuse_reuse(study: Study, request: Request, participant: str, earlier: dict[str, DurableLog]) -> None:
    tasks = request.tasks(study.settings)
    begun = [earlier[task] for task in tasks if task in earlier]
    if len(begun) == len(tasks) and all(log.finished for log in begun) and not unanswered(begun[-1], "after"):
        raise AlreadyUsedError(
            participant,
            f"{participant} has already finished {' and '.join(tasks)}, so there is nothing to resume: "
            "use another ID",
        )
    if begun and not request.resume:
        raise InterruptedSessionError(_stop(begun))
    if request.resume and not (begun or any(tasks[0] in log.sidecar.plan for log in earlier.values())):
        stop = last_interruption(study)
        advice = (
            f"start without --resume, or use the ID that was interrupted. {stop}"
            if stop
            else "start without --resume"
        )
        raise CitywError(f"{participant} has nothing to resume in {study.data}: {advice}")


def _sessions(
    study: Study,
    request: Request,
    participant: str,
    slot: Slot | None,
    earlier: dict[str, DurableLog],
    pilot: bool,
) -> list[DurableLog]:
    tasks = request.tasks(study.settings)
    seed = _seed(study, request, [earlier[task] for task in tasks if task in earlier])
    group = _given_group(study, request, participant, None if pilot else slot, list(earlier.values()))
    allocation = Allocation(study, participant, slot, seed, group)
    settings = study.settings.for_group(allocation.group)
    settings = settings.for_pilot([*tasks, *earlier]) if pilot else settings
    asked = request.conditions(settings)
    if request.resume:
        for log in earlier.values():
            # A pilot that began before an upgrade has not had the newer tasks shortened.
            began = log.sidecar.settings.for_pilot() if pilot else log.sidecar.settings
            if not (request.task and log.finished) and (changed := changes(began, settings)):
                raise CitywError(
                    f"{participant} cannot be resumed under changed settings: put back "
                    f"{', '.join(changed[:4])} as in {log.path.with_suffix('.json')}"
                )
    planned = {task: name for log in earlier.values() for task, name in log.sidecar.plan.items()}
    fixed = (slot.conditions if slot and not pilot else {}) | planned
    for task, name in asked.items():
        if fixed.get(task, name) != name:
            raise CitywError(f"{participant} is assigned to {fixed[task]}, not {name}: leave out --condition")
    given = asked | planned
    chosen = {task: given[task] if task in given else allocation.condition(task) for task in tasks}
    order = tasks if request.task else [*planned, *allocation.order(chosen)]
    plan = {task: (planned | chosen)[task] for task in [*earlier, *order, *planned]}

    def new(task: str) -> DurableLog:
        design = TASKS[task].design(settings, seed, plan[task])
        session = digest("s", secrets.token_hex())
        sidecar = Sidecar.of(
            design,
            settings,
            participant=participant,
            session=session,
            pilot=pilot,
            plan=plan,
            group=allocation.group,
        )
        return DurableLog(design, sidecar, study.data)

    logs = [earlier.get(task) or new(task) for task in plan if task in tasks]
    # With only the closing questions left, the last session stands for the sitting.
    return [log for log in logs if not log.finished] or logs[-1:]


def _given_group(
    study: Study, request: Request, participant: str, slot: Slot | None, earlier: list[DurableLog]
) -> str | None:
    """Return the group of the person's earlier sessions, of their slot or of the request, which must agree."""
    asked = request.group_in(study.settings)
    fixed = slot.group if slot and study.settings.groups else None
    if earlier:
        fixed = earlier[0].sidecar.group
        if fixed not in study.settings.by_group():
            began = f"in the group {fixed}" if fixed else "before the study had groups"
            raise CitywError(
                f"{participant} began {began}: put the [groups] back as they were, or use another ID"
            )
    if asked and fixed not in (None, asked):
        raise CitywError(f"{participant} is in the group {fixed}, not {asked}: leave out --group")
    return fixed or asked


def _seed(study: Study, request: Request, begun: list[DurableLog]) -> int:
    if begun:
        seed = begun[-1].design.seed
        if request.seed not in (None, seed):
            raise CitywError(f"{begun[-1].path} began with the seed {seed}: leave out --seed")
        return seed
    if request.seed is not None:
        return request.seed
    used = {sidecar.seed for sidecar in study.sidecars()}
    seed = secrets.randbelow(SEED_LIMIT)
    while seed in used:
        seed = secrets.randbelow(SEED_LIMIT)
    return seed
