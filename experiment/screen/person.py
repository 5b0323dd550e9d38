"""A person taking one task at the screen: the instructions, the check, the practice and the trials."""

from pathlib import Path

from ...stimuli.trial import STUDY, TEST, Trial
from ..enrolment.duration import breaks_within
from ..session import Participant, play, save
from ..storage.log import Answer, DurableLog
from ..storage.resuming import begin_sitting
from ..tasks.kinds import Choose, Sort, Watch
from ..tasks.task import Response
from . import choosing, menus
from .rest import take_break
from .script import Script
from .shapes import BLANK
from .sorting import Sorting
from .stage import Reply, Stage, StoppedError
from .stimulus import watched
from .task_screens import TaskScreens


def read(stage: Stage, script: Script, name: str, **values: object) -> None:
    """Show each page of a text until it has been read."""
    for said in script.pages(name, **values):
        stage.ask(menus.page(script, said))


def wait_for_disk(stage: Stage, script: Script, path: Path, error: OSError) -> None:
    """Wait, with the answer still in memory, until someone has put things right."""
    cause = error.strerror or str(error)
    try:
        stage.ask(menus.page(script, script.say("cannot_save", file=path.name, cause=cause)))
    except StoppedError:
        raise StoppedError(f"{path} cannot be saved ({cause}); earlier rows are intact") from None


class Person(Participant):
    """One sitting of one task."""

    def __init__(self, stage: Stage, script: Script, log: DurableLog) -> None:
        self._stage, self._script, self._log = stage, script, log
        self._screens = TaskScreens(script, log.design, log.sidecar.settings)
        self._sitting = begin_sitting(log, stage.describe())
        self._start = stage.display.now()
        self._sorted: list[Answer] = []
        self._after_break = breaks_within(log.sidecar.settings, log.design)

    def take_task(self) -> None:
        """Go from the instructions to the last trial."""
        read(self._stage, self._script, f"{self._screens.task.section}.instructions")
        if not self._log.rows:
            self._check_comprehension()
        play(self._log, self)

    def respond(self, trial: Trial) -> Answer:
        """Show a trial, after the pages that lead up to it."""
        number = len(self._log.rows) + 1
        if number != self._sitting.first_trial and trial in self._after_break:
            take_break(self._stage, self._script, self._log.sidecar.settings.break_seconds)
        if number == self._sitting.first_trial or self._screens.opens_block(trial):
            self._announce(trial)
        pauses = self._stage.pauses
        answer = self._present(trial)
        if self._stage.pauses > pauses:
            self._sitting.paused_trials.append(number)
        return answer

    def feedback(self, trial: Trial, correct: bool) -> None:
        """Show the trial's feedback, if it has any."""
        shown = self._screens.shown(trial)
        if isinstance(shown, Choose) and shown.feedback:
            scene = choosing.verdict(shown, shown.feedback, correct)
            self._stage.watch(scene, shown.feedback.seconds, shown.gap)

    def cannot_save(self, error: OSError) -> None:
        """Wait until the log can be tried again."""
        wait_for_disk(self._stage, self._script, self._log.path, error)

    def _check_comprehension(self) -> None:
        if (check := self._screens.check()) is None:
            return
        menu, right = check
        sidecar = self._log.sidecar
        sidecar.comprehension_errors = sidecar.comprehension_errors or 0
        while self._stage.ask(menu).value != right:
            sidecar.comprehension_errors += 1
            save(self._log, self)
            read(self._stage, self._script, "check_failed")
            if self._script.pilot:
                return
            read(self._stage, self._script, f"{self._screens.task.section}.instructions")

    def _announce(self, trial: Trial) -> None:
        screens = self._screens
        is_first_test = trial.phase == TEST and all(row["phase"] == STUDY for row in self._log.rows)
        practice = screens.practice() if is_first_test else None
        if practice and not screens.task.practice_follows_page:
            self._stage.ask(practice)
        for page in screens.block_pages(trial):
            self._stage.ask(page, rehearse=screens.block_scenes(trial))
        if practice and screens.task.practice_follows_page:
            self._stage.ask(practice)
        self._stage.clear(screens.shown(trial).gap)

    def _present(self, trial: Trial) -> Answer:
        shown = self._screens.shown(trial)
        if isinstance(shown, Watch):
            return self._watch(shown, trial)
        if isinstance(shown, Sort):
            self._sorted = self._sorted or self._sort(shown)
            return self._sorted[trial.trial - 1]
        reply = self._stage.ask(self._screens.question(shown))
        if isinstance(shown, Choose) and shown.feedback:
            return self._answer(reply, self._stage.clear(0, choosing.answered(shown)))
        return self._answer(reply, self._stage.clear(shown.gap))

    def _watch(self, watch: Watch, trial: Trial) -> Answer:
        trials = self._log.design.trials
        following = self._screens.shown(trials[trial.trial]) if trial.trial < len(trials) else None
        then = watched(following) if isinstance(following, Watch) else BLANK
        onset, offset = self._stage.watch(watched(watch), watch.seconds, watch.gap, then)
        return Answer(None, None, self._clock(onset), self._clock(offset), watch.seconds)

    def _sort(self, sort: Sort) -> list[Answer]:
        piles = self._stage.ask(Sorting(self._script, sort))
        offset = self._stage.clear(sort.gap)
        return [self._answer(Reply(pile, piles.onset, piles.time), offset) for pile in piles.value]

    def _answer(self, reply: Reply[Response], offset: float) -> Answer:
        rt = round(reply.time - reply.onset, 4)
        return Answer(reply.value, rt, self._clock(reply.onset), self._clock(offset))

    def _clock(self, time: float) -> float:
        return round(time - self._start, 4)
