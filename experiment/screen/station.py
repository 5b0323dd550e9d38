"""`cityw check`: testing a computer before anyone is run on it."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from ...stimuli.assignment import ATTRIBUTES
from ...stimuli.errors import CitywError
from ..enrolment.readiness import Finding, review
from ..enrolment.study import Study
from ..files import durable
from ..settings import Settings
from ..tasks.kinds import Said, Watch
from . import menus
from .proof import proofread
from .script import Script
from .shapes import Placed, Scene, Text
from .sitting import open_stage
from .stage import Stage
from .stimulus import watched

_FREE_MB = 50
_SLOWEST_SAVE = 0.1
_SMALLEST_HEIGHT = 600
_REFRESH_RATES = (48, 400)
_EXPOSURE, _GAP = 0.3, 0.1
_PATIENCE = 15


def examine(study: Study, window: bool, windowed: bool) -> Iterator[Finding]:
    """Test the study, the texts, the disk and, with `window`, the screen and the keys."""
    settings = study.settings
    yield from review(study)
    painter = proofread(settings, settings.tasks, study.folder)
    yield Finding("fonts", "every text fits, and the font has every letter")
    yield _disk(study.data)
    if not window:
        return
    try:
        with open_stage(settings, painter, windowed) as stage:
            yield from _screen(stage)
            yield _keys(stage, settings)
    except CitywError as error:
        yield Finding("screen", "not tested to the end", str(error))


def _disk(data: Path) -> Finding:
    try:
        data.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=data, prefix=".") as scratch:
            seconds = []
            for rows in range(1, 11):
                start = time.perf_counter()
                durable.extend(Path(scratch, "rows"), b"row\n" * rows)
                seconds.append(time.perf_counter() - start)
    except OSError as error:
        return Finding(
            "disk", f"{data} cannot be written ({error.strerror})", "move the study to a folder of yours"
        )
    free = shutil.disk_usage(data).free // 10**6
    found = f"{free} MB free; the slowest of 10 saves took {max(seconds) * 1000:.0f} ms"
    if free < _FREE_MB:
        return Finding("disk", found, f"free at least {_FREE_MB} MB")
    if max(seconds) > _SLOWEST_SAVE:
        return Finding("disk", found, "keep the study on this computer's own disk, outside synced folders")
    return Finding("disk", found)


def _screen(stage: Stage) -> Iterator[Finding]:
    width, height = stage.display.size
    yield Finding(
        "screen", f"{width} x {height} pixels", "use a larger screen" if height < _SMALLEST_HEIGHT else ""
    )
    intervals = stage.frame_intervals(120)
    uneven = sum(abs(interval / stage.frame - 1) > 0.25 for interval in intervals)
    steady = _REFRESH_RATES[0] <= 1 / stage.frame <= _REFRESH_RATES[1] and uneven <= len(intervals) // 20
    yield Finding(
        "refresh",
        f"{1 / stage.frame:.1f} Hz; {uneven} of {len(intervals)} frames uneven",
        "turn on vertical sync in the graphics settings, plug in the power, close other programs"
        if not steady
        else "",
    )
    scenes = [watched(Watch(tuple(n % 3 for _ in ATTRIBUTES), _EXPOSURE, _GAP)) for n in range(6)]
    for scene in scenes:
        stage.display.rehearse(scene)
    times = [stage.watch(scene, _EXPOSURE, _GAP, then) for scene, then in pairwise(scenes)]
    worst = max(abs(offset - onset - _EXPOSURE) for onset, offset in times)
    late = worst > max(stage.frame, 0.005)
    yield Finding(
        "timing", f"worst exposure error {worst * 1000:.1f} ms", "close other programs" if late else ""
    )


def _keys(stage: Stage, settings: Settings) -> Finding:
    labels = Script(settings).key_labels
    wanted = {getattr(settings.keys, role): f"Press {label}" for role, label in labels.items()}
    wanted |= {
        "5": "Press 5",
        "backspace": "Press Backspace",
        "enter": "Press Enter",
        "click": "Click anywhere",
    }
    for name, request in wanted.items():
        text = Placed(
            Text(Said(request), 0.06, 1.6, 1, bold=True), 0, 0, "click" if name == "click" else None
        )
        if not stage.awaits(menus.Menu(Scene(f"press {name}", [text]), {name: name}), _PATIENCE):
            return Finding(
                "keys",
                f'nothing answered "{request}" within {_PATIENCE} s',
                "click the window once and check the keyboard layout; on macOS, allow the terminal under "
                "Privacy & Security, Input Monitoring",
            )
    return Finding("keys", "every key and the mouse arrived")
