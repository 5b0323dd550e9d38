"""Reading every screen of a study before the window opens, for what would not show or fit."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

from ...stimuli.errors import CitywError
from ..enrolment.places import Stop
from ..settings import SETTINGS_FILE, Settings
from ..storage.ids import LONGEST_ID
from ..tasks import TASKS, Task
from ..tasks.kinds import Choose, Rate, Shown, Sort
from . import choosing, menus
from .asking import question_scenes
from .consent import consent_pages
from .id_screens import IdEntry, UsedIdMenu, confirmation
from .painter import Painter
from .rest import countdown
from .script import Script
from .shapes import Photo, Scene, Text
from .task_screens import TaskScreens

_PAGES = ("debrief", "end", "declined", "next_task", "resumed", "check_failed", "cannot_save")
_ID = "0" * LONGEST_ID


def proofread(settings: Settings, tasks: Iterable[str], folder: Path = Path()) -> Painter:
    """Return the painter for a study's font, or refuse the first text or picture that it could not show."""
    painter = Painter(settings.screen.font, folder)
    tasks = list(tasks)
    # The first screens come before the group is known.
    for group, shown in ({None: settings} | settings.by_group()).items():
        try:
            for shape in {part.shape: None for scene in _scenes(shown, tasks) for part in scene.parts}:
                if isinstance(shape, Text):
                    painter.check(shape)
                elif isinstance(shape, Photo):
                    painter.check_picture(shape)
        except CitywError as error:
            place = f"[groups.{group}]: " if group else ""
            raise CitywError(f"{SETTINGS_FILE}: {place}{error}") from None
    return painter


def _scenes(settings: Settings, tasks: Iterable[str]) -> Iterator[Scene]:
    script = Script(settings, pilot=True)
    yield from _pages(script, _PAGES)
    yield from (page.scene() for page in consent_pages(script))
    yield countdown(script, settings.break_seconds).scene()
    yield menus.stop_question(script).scene()
    yield from question_scenes(script, settings)
    stop = Stop(_ID, datetime.now(), max(TASKS, key=len), 1000)
    yield IdEntry(script, [_ID], stop).scene()
    for state in ("id_used", "id_finished", "id_withdrawn"):
        yield UsedIdMenu(script, state, "0", _ID, _ID, stop).scene()
    yield from (confirmation(script, _ID, resumed, stop).scene() for resumed in (stop, None))
    for task in tasks:
        yield from _task_scenes(script, settings, TASKS[task])


def _pages(script: Script, names: Iterable[str]) -> Iterator[Scene]:
    return (menus.page(script, said).scene() for name in names for said in script.pages(name))


def _task_scenes(script: Script, settings: Settings, task: Task) -> Iterator[Scene]:
    design = task.design(settings, 0, next(iter(task.conditions_run(settings)), None))
    screens = TaskScreens(script, design, settings)
    yield from _pages(script, (f"{task.section}.instructions", f"{task.section}.debrief"))
    if check := screens.check():
        yield check[0].scene()
    if practice := screens.practice():
        yield practice.scene()
        yield from _later_scenes(task.practice(screens.say))
    last_of_each_phase = {trial.phase: trial for trial in design.trials}.values()
    first_of_each_problem = {trial.condition: trial for trial in reversed(design.trials)}.values()
    for trial in [*last_of_each_phase, *first_of_each_problem]:
        yield from (page.scene() for page in screens.block_pages(trial))
    for shown in [
        *map(screens.shown, last_of_each_phase),
        *task.other_screens(screens.settings, screens.say),
    ]:
        yield screens.first_scene(shown)
        yield from _later_scenes(shown)


def _later_scenes(shown: Shown | None) -> Iterator[Scene]:
    """Yield the words that a trial shows only after a key or a click."""
    if isinstance(shown, Rate):
        yield Scene("notes", [menus.note(shown.out_of_range, 0)])
    elif isinstance(shown, Sort):
        yield Scene("notes", [menus.note(shown.pile_full, 0), menus.note(shown.ready, 0)])
    elif isinstance(shown, Choose) and shown.correction:
        yield Scene("notes", [choosing.correction_note(shown.correction)])
    elif isinstance(shown, Choose) and shown.feedback:
        yield choosing.verdict(shown, shown.feedback, correct=True)
        yield choosing.verdict(shown, shown.feedback, correct=False)
