"""The screens of one participant's task, as the task describes them."""

from collections.abc import Iterator

from ...stimuli.trial import Trial
from ..settings import Settings
from ..tasks import TASKS
from ..tasks.kinds import Choose, Rate, Said, Shown, Sort, Watch
from ..tasks.task import Design, Response
from . import menus
from .choosing import Practice, choice
from .rating import Rating
from .script import Script
from .shapes import Scene
from .sorting import Sorting
from .stage import Widget
from .stimulus import watched


class TaskScreens:
    """Asks a task what to show, in a study's own words."""

    def __init__(self, script: Script, design: Design, study: Settings) -> None:
        self._script = script
        self._design = design
        self.task = TASKS[design.task]
        self.settings = self.task.settings_in(study)
        self._wording = getattr(script.wording, self.task.section)

    def say(self, name: str, **values: object) -> Said:
        """Return one of the task's own texts."""
        return self._script.say(f"{self.task.section}.{name}", **values)

    def shown(self, trial: Trial) -> Shown:
        """Return what a trial shows."""
        return self.task.show(trial, self._design, self.settings, self.say)

    def question(self, shown: Rate | Choose, practice: bool = False) -> Widget[Response]:
        """Return a screen that waits for one response."""
        if isinstance(shown, Rate):
            return Rating(self._script, shown, practice)
        return Practice(self._script, shown) if practice else choice(self._script, shown)

    def first_scene(self, shown: Shown) -> Scene:
        """Return a trial as it first appears."""
        if isinstance(shown, Watch):
            return watched(shown)
        if isinstance(shown, Sort):
            return Sorting(self._script, shown).scene()
        return self.question(shown).scene()

    def practice(self) -> Widget[Response] | None:
        """Return the question that is not recorded, if the task has one."""
        shown = self.task.practice(self.say)
        return self.question(shown, practice=True) if shown else None

    def check(self) -> tuple[menus.Menu, str] | None:
        """Return the comprehension check and its right answer, if the task has one."""
        script, question, right = self._script, self.say("check"), self._wording.check_answer
        options = script.options(f"{self.task.section}.check_options")
        menu = menus.multiple_choice(script, question, options, skip_to=right if script.pilot else None)
        return (menu, str(right)) if question.text else None

    def opens_block(self, trial: Trial) -> bool:
        """Say whether a page of progress comes before a trial."""
        before = self._design.trials[trial.trial - 2]
        if trial.trial > 1 and _block(before) == _block(trial):
            return False
        return self.task.announces(trial.block)

    def block_pages(self, trial: Trial) -> Iterator[menus.Menu]:
        """Yield the pages that announce the rest of a trial's block."""
        if trial.trial > 1 and self._design.trials[trial.trial - 2].condition != trial.condition:
            problems = list(self._design.layouts)
            counts = {"problem": problems.index(str(trial.condition)) + 1, "problems": len(problems)}
            for said in self._script.pages(f"{self.task.section}.next_problem", **counts):
                yield menus.page(self._script, said)
        if not hasattr(self._wording, trial.phase):
            return
        phase = [
            other
            for other in self._design.trials
            if (other.condition, other.phase) == (trial.condition, trial.phase)
        ]
        blocks = sorted({other.block for other in phase})
        count = sum(other.block == trial.block and other.trial >= trial.trial for other in phase)
        name, block = f"{self.task.section}.{trial.phase}", blocks.index(trial.block) + 1
        for said in self._script.pages(name, block=block, blocks=len(blocks), count=count):
            yield menus.page(self._script, said, self.task.progress(trial, self._design))

    def block_scenes(self, trial: Trial) -> Iterator[Scene]:
        """Yield the trials of a block as they first appear."""
        for other in self._design.trials:
            if _block(other) == _block(trial):
                yield self.first_scene(self.shown(other))


def _block(trial: Trial) -> tuple[str | None, str, int]:
    return trial.condition, trial.phase, trial.block
