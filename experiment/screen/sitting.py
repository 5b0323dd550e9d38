"""One sitting: the ID, consent, each task in turn, and the debrief."""

import gc
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial

from ...stimuli.errors import CitywError
from ..enrolment.enrol import Enrolment, Request, enrol, pilot_id
from ..enrolment.study import Study
from ..session import save
from ..settings import Settings
from ..tasks import TASKS
from . import menus
from .asking import ask_questions
from .consent import consents
from .painter import Painter
from .person import Person, read
from .proof import proofread
from .reception import receive
from .rest import take_break
from .script import Script
from .stage import Stage, StoppedError


@contextmanager
def open_stage(settings: Settings, painter: Painter, windowed: bool) -> Iterator[Stage]:
    """Open the window, or say in one line why it cannot open."""
    # Collecting garbage among all that PsychoPy imports slows the start, and later takes several frames.
    gc.disable()
    try:
        from psychopy import logging

        # Before the window's import, which warns on a new computer and may then find no display.
        logging.console.setLevel(logging.ERROR)
        from .window import Window

        window = Window(painter, settings.screen.number, settings.screen.full_screen and not windowed)
    except CitywError:
        raise
    except (PermissionError, NotADirectoryError) as error:
        raise CitywError(
            f"PsychoPy keeps its preferences in the home folder, and cannot write {error.filename}: "
            "use an account whose home folder can be written to"
        ) from None
    # PsychoPy and pyglet raise many kinds of error here, and their classes cannot be imported then.
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise CitywError(f"cannot open a window: this needs a display with OpenGL ({cause})") from None
    finally:
        gc.freeze()
        gc.enable()
    with closing(window):
        yield Stage(window, partial(menus.stop_question, Script(settings)))


def run(
    study: Study, request: Request, participant: str | None, windowed: bool, tell: Callable[[str], None]
) -> None:
    """Run a sitting. Whatever can be refused is refused before the window opens."""
    request.conditions(study.settings)
    request.group_in(study.settings)
    painter = proofread(study.settings, request.tasks(study.settings), study.folder)
    if participant is None and request.pilot:
        participant = pilot_id(study, request)
    with ExitStack() as held:
        given = None if participant is None else held.enter_context(enrol(study, request, participant))
        with open_stage(study.settings, painter, windowed) as stage:
            enrolment = receive(stage, Script(study.settings), study, request, held, given)
            conduct(stage, enrolment, tell, typed=enrolment is not given)


def conduct(stage: Stage, enrolment: Enrolment, tell: Callable[[str], None], typed: bool = False) -> None:
    """Take an enrolled person from consent to the end, and `tell` the experimenter the outcome."""
    logs = enrolment.logs
    script = Script(logs[0].sidecar.settings, logs[0].sidecar.pilot)
    try:
        if enrolment.resumed:
            read(stage, script, "resumed")
        elif not consents(stage, script):
            tell(f"{enrolment.participant} declined. Nothing was stored, and the ID is still free.")
            with suppress(StoppedError):
                read(stage, script, "declined")
            return
        for log in logs:
            if log is not logs[0]:
                take_break(stage, script, log.sidecar.settings.break_seconds)
                plan = list(log.sidecar.plan)
                read(stage, script, "next_task", part=plan.index(log.design.task) + 1, parts=len(plan))
            log.sidecar.consented = bool(script.wording.consent) or None
            if not log.finished:
                person = Person(stage, script, log)
                # The session is stored first, so that no answer lies under an ID that looks free.
                save(log, person)
                ask_questions(stage, script, log, "before")
                person.take_task()
                tell(f"Saved {len(log.rows)} trials in {log.path}")
        ask_questions(stage, script, logs[-1], "after")
    except StoppedError as stop:
        begun = enrolment.resumed or logs[0].path.with_suffix(".json").exists()
        # An ID that was typed in the window may come from a launcher, which takes no options.
        way = f"start again and type {enrolment.participant}" if typed else "repeat the command with --resume"
        advice = f"to go on, {way}" if begun else "nothing was stored"
        raise StoppedError(f"{stop}: {advice}") from None
    # The data are complete, so leaving now is no failure.
    with suppress(StoppedError):
        plan = list(logs[-1].sidecar.plan)
        for task in plan[: plan.index(logs[-1].design.task) + 1]:
            read(stage, script, f"{TASKS[task].section}.debrief")
        read(stage, script, "debrief")
        read(stage, script, "end")
