"""Reading every screen of a study before the window opens, for text that would not show or fit."""

from collections.abc import Iterable, Iterator

from ...stimuli.errors import CitywError
from ...stimuli.trial import ANIMALS, CITY_W, SIX_TYPES, SORT
from ..designs import build, conditions
from ..settings import SETTINGS_FILE, Settings
from ..storage.ids import LONGEST_ID
from . import menus, rating
from .painter import Painter
from .person import TaskScreens
from .reception import USED_ID_ANSWERS, IdEntry, used_id_menu
from .script import Script
from .shapes import Said, Scene, Text

_PAGES = ("debrief", "end", "declined", "next_task", "resumed", "check_failed", "cannot_save")
_ID = "0" * LONGEST_ID


def proofread(settings: Settings, tasks: Iterable[str]) -> Painter:
    """Return the painter for a study's font, or refuse the first text that it could not show."""
    painter = Painter(settings.screen.font)
    texts = {part.shape: None for scene in _scenes(settings, tasks) for part in scene.parts}
    try:
        for shape in texts:
            if isinstance(shape, Text):
                painter.check(shape)
    except CitywError as error:
        raise CitywError(f"{SETTINGS_FILE}: {error}") from None
    return painter


def _scenes(settings: Settings, tasks: Iterable[str]) -> Iterator[Scene]:
    script = Script(settings, pilot=True)
    yield from _pages(script, _PAGES)
    yield from (menus.consent(script, said).scene() for said in script.pages("consent"))
    yield menus.stop_question(script).scene()
    yield IdEntry(script, [_ID]).scene()
    yield used_id_menu(script, _ID, _ID, USED_ID_ANSWERS).scene()
    for task in tasks:
        yield from _task_scenes(script, settings, task)


def _pages(script: Script, names: Iterable[str]) -> Iterator[Scene]:
    return (menus.page(script, said).scene() for name in names for said in script.pages(name))


def _notes(script: Script, *names: str) -> Scene:
    return Scene("notes", [menus.note(script.say(name), 0) for name in names])


def _task_scenes(script: Script, settings: Settings, task: str) -> Iterator[Scene]:
    design = build(task, settings, 0, next(iter(conditions(task, settings)), None))
    screens, last = TaskScreens(script, design), design.trials[-1]
    yield from _pages(script, (f"{screens.section}.instructions", f"{screens.section}.debrief"))
    if check := screens.check():
        yield check[0].scene()
    for trial in {trial.phase: trial for trial in design.trials}.values():
        yield from (page.scene() for page in screens.block_pages(trial))
    yield (screens.sorting() if task == SORT else screens.question(last)).scene()
    if task in (CITY_W, ANIMALS):
        yield screens.practice().scene()
    if task == CITY_W:
        yield _notes(script, "city_w.out_of_range")
        for name, couplet in settings.city_w.couplets.items():
            for pair in couplet:
                yield rating.description(script, *(Said(text, f"city_w.couplets.{name}") for text in pair))
    elif task == SORT:
        yield _notes(script, "sort.pile_full", "sort.ready")
    elif task == SIX_TYPES:
        yield from (screens.feedback(last, correct) for correct in (True, False))
