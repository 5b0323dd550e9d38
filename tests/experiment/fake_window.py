"""The whole sitting without a display: a clock that never waits, and a participant who presses keys."""

import csv
import math
from collections import deque
from functools import partial

from real_window import WATCHED, default_keys

from cityw.experiment.enrolment.enrol import Request, enrol
from cityw.experiment.screen import menus
from cityw.experiment.screen.events import Key
from cityw.experiment.screen.script import Script
from cityw.experiment.screen.sitting import conduct
from cityw.experiment.screen.stage import Stage
from cityw.experiment.settings import Settings

SHORT = Settings.model_validate(
    {
        "city_w": {"study_blocks": 1, "questions": 1, "shares": [0, 1], "descriptions": 1, "exposure": 0.05},
        "animals": {"passes": 2, "items": 3, "pairs": 4, "exposure": 0.05},
        "six_types": {"passes": 2, "criterion": 1, "feedback": 0.05},
        "classify": {"passes": 2, "feedback": 0.05},
    }
)
REACTION = 0.01


def key(name, time=0.0):
    text = name if len(name) == 1 else ""
    return Key(time, {"return": "enter"}.get(name.lower(), name.lower()), text)


def obliging(screen):
    return [] if screen in WATCHED else default_keys(screen)


class FakeWindow:
    """Flips wait for a refresh. `person` maps the name of each new screen to the keys that it gets."""

    size = (1600, 1000)

    def __init__(self, person=obliging, hertz=60, paint_seconds=0.0):
        self.person, self.hertz, self.paint_seconds = person, hertz, paint_seconds
        self.clock = 0.0
        self.shown = []
        self.pending = deque()
        self._painted = deque(maxlen=4)

    def now(self):
        return self.clock

    def sleep(self, seconds):
        self.clock += max(seconds, 0.0002)
        assert self.clock < 3600, f"stuck on {self.shown[-1].name}"

    def rehearse(self, scene):
        pass

    def preload(self, scene):
        if scene.parts and scene not in self._painted:
            self._painted.append(scene)
            self.clock += self.paint_seconds

    def draw(self, scene):
        self.preload(scene)
        self._drawn = scene

    def flip(self):
        self.clock = (math.floor(self.clock * self.hertz + 1e-6) + 1) / self.hertz
        if self._drawn.name not in ("blank", "answered"):
            self.shown.append(self._drawn)
            self.pending += [key(name, self.clock + REACTION) for name in self.person(self._drawn.name)]
        return self.clock

    def events(self):
        while self.pending and self.pending[0].time <= self.clock:
            yield self.pending.popleft()

    @property
    def screens(self):
        return [scene.name for scene in self.shown]


def stage_for(window, settings=SHORT):
    return Stage(window, partial(menus.stop_question, Script(settings)))


def sit(study, participant, person=obliging, window=None, **request):
    """Run a sitting, and return its window."""
    window = window or FakeWindow(person)
    with enrol(study, Request(**request), participant) as enrolment:
        conduct(stage_for(window, study.settings), enrolment, lambda message: None)
    return window


def leaving_at(wanted, occurrence=1):
    """Return a person who presses Escape on a screen, and confirms it."""
    seen = []

    def person(screen):
        seen.append(screen)
        if screen == wanted and seen.count(wanted) == occurrence:
            return ["escape"]
        return ["y"] if screen == "quit" else obliging(screen)

    return person


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def sequence_of(path):
    """Return the rows without what rightly differs between two runs of one seed."""
    varying = ("participant", "rt", "onset", "offset", "sitting", "session")
    return [{name: cell for name, cell in row.items() if name not in varying} for row in rows_of(path)]
