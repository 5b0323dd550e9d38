"""A person taking one task at the screen: the instructions, the check, the practice and the trials."""

from collections.abc import Iterator

from ...stimuli.assignment import Look
from ...stimuli.trial import ANIMALS, CITY_W, SIX_TYPES, SORT, STUDY, TEST, Trial
from ..designs import Design
from ..session import Participant, play, possible_responses, save
from ..settings import section_name
from ..storage.log import Answer, DurableLog, Response
from ..storage.resuming import begin_sitting
from . import menus, rating
from .script import Script
from .shapes import BLANK, Said, Scene
from .sorting import Sorting
from .stage import Reply, Stage, StoppedError, Widget

_PASSES_BETWEEN_RESTS = 4


def read(stage: Stage, script: Script, name: str, **values: object) -> None:
    """Show each page of a text until it has been read."""
    for said in script.pages(name, **values):
        stage.ask(menus.page(script, said))


class TaskScreens:
    """The screens of one design."""

    def __init__(self, script: Script, design: Design) -> None:
        self._script = script
        self._design = design
        self.section = section_name(design.task)

    def check(self) -> tuple[menus.Menu, str] | None:
        """Return the comprehension check and its right answer, if the task has one."""
        script, name = self._script, self.section
        question, right = script.say(f"{name}.check"), getattr(script.wording, name).check_answer
        options = script.options(f"{name}.check_options")
        menu = menus.multiple_choice(script, question, options, skip_to=right if script.pilot else None)
        return (menu, str(right)) if question.text else None

    def opens_block(self, trial: Trial) -> bool:
        """Say whether a page of progress comes before a trial."""
        before = self._design.trials[trial.trial - 2]
        if trial.trial > 1 and (before.phase, before.block) == (trial.phase, trial.block):
            return False
        return self._design.task != SIX_TYPES or trial.block % _PASSES_BETWEEN_RESTS == 1

    def block_pages(self, trial: Trial) -> Iterator[menus.Menu]:
        """Yield the pages that announce the rest of a trial's block."""
        trials = self._design.trials
        if self._design.task == SORT:
            return
        phase = [other for other in trials if other.phase == trial.phase]
        blocks = sorted({other.block for other in phase})
        count = sum(other.block == trial.block and other.trial >= trial.trial for other in phase)
        # During the animals' study phase, even the bar must not give away that a test follows.
        progress = (trial.trial - 1) / len(
            phase if self._design.task == ANIMALS and trial.phase == STUDY else trials
        )
        name = f"{self.section}.{trial.phase}"
        for said in self._script.pages(
            name, block=blocks.index(trial.block) + 1, blocks=len(blocks), count=count
        ):
            yield menus.page(self._script, said, progress)

    def block_scenes(self, trial: Trial) -> Iterator[Scene]:
        """Yield the trials of a block as they first appear."""
        for other in self._design.trials:
            if (other.phase, other.block) == (trial.phase, trial.block):
                yield self.watched(other) if self.is_watched(other) else self.question(other).scene()

    def practice(self) -> Widget[Response]:
        """Return a question that is not recorded."""
        if self._design.task == ANIMALS:
            return menus.practice_choice(self._script)
        given, asked = (self._script.say(f"city_w.practice_{part}") for part in ("given", "asked"))
        return rating.Rating(self._script, given, asked, practice=True)

    def is_watched(self, trial: Trial) -> bool:
        """Say whether a trial passes by itself."""
        return possible_responses(self._design.task, trial) == (None,)

    def watched(self, trial: Trial) -> Scene:
        """Return a trial that passes by itself."""
        if self._design.task == CITY_W:
            return rating.description(self._script, *_features(trial))
        return menus.animal(self.look(trial.item))

    def question(self, trial: Trial) -> Widget[Response]:
        """Return a trial that waits for its response."""
        if self._design.task == CITY_W:
            return rating.Rating(self._script, *_features(trial))
        if self._design.task == ANIMALS:
            return menus.choice(self._script, self.look(trial.left), self.look(trial.right))
        return menus.classification(self._script, self.look(trial.item))

    def sorting(self) -> Sorting:
        """Return the one screen that takes all of the sort's trials."""
        return Sorting(self._script, [self.look(trial.item) for trial in self._design.trials])

    def feedback(self, trial: Trial, correct: bool) -> Scene:
        """Return what follows a classification."""
        return menus.feedback(self._script, self.look(trial.item), str(trial.correct_response), correct)

    def look(self, item: str | None) -> Look:
        """Return what to draw for an item."""
        assert self._design.assignment and item
        return self._design.assignment.look(item)


def _features(trial: Trial) -> tuple[Said, Said]:
    source = f"city_w.couplets.{trial.couplet}"
    return Said(str(trial.feature_1), source), Said(str(trial.feature_2), source)


class Person(Participant):
    """One sitting of one task."""

    def __init__(self, stage: Stage, script: Script, log: DurableLog) -> None:
        self._stage, self._script, self._log = stage, script, log
        self._screens = TaskScreens(script, log.design)
        self._timing = getattr(log.sidecar.settings, self._screens.section)
        self._sitting = begin_sitting(log, stage.describe())
        self._start = stage.display.now()
        self._sorted: list[Answer] = []

    def take_task(self) -> None:
        """Go from the instructions to the last trial."""
        save(self._log, self)
        read(self._stage, self._script, f"{self._screens.section}.instructions")
        if not self._log.rows:
            self._check_comprehension()
        play(self._log, self)

    def respond(self, trial: Trial) -> Answer:
        """Show a trial, after the pages that lead up to it."""
        if trial.trial == self._sitting.first_trial or self._screens.opens_block(trial):
            self._announce(trial)
        pauses = self._stage.pauses
        answer = self._present(trial)
        if self._stage.pauses > pauses:
            self._sitting.paused_trials.append(trial.trial)
        return answer

    def feedback(self, trial: Trial, correct: bool) -> None:
        """Show the right category."""
        self._stage.watch(self._screens.feedback(trial, correct), self._timing.feedback, self._timing.gap)

    def cannot_save(self, error: OSError) -> None:
        """Wait, with the answer still in memory, until someone has put things right."""
        cause = error.strerror or str(error)
        said = self._script.say("cannot_save", file=self._log.path.name, cause=cause)
        try:
            self._stage.ask(menus.page(self._script, said))
        except StoppedError:
            raise StoppedError(
                f"{self._log.path} cannot be saved ({cause}); earlier rows are intact"
            ) from None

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
            read(self._stage, self._script, f"{self._screens.section}.instructions")

    def _announce(self, trial: Trial) -> None:
        task = self._log.design.task
        practise = task in (CITY_W, ANIMALS) and trial.phase == TEST
        practise &= all(row["phase"] == STUDY for row in self._log.rows)
        # City W's instructions have explained its questions; the animals' test is explained only now.
        if practise and task == CITY_W:
            self._stage.ask(self._screens.practice())
        for page in self._screens.block_pages(trial):
            self._stage.ask(page, rehearse=self._screens.block_scenes(trial))
        if practise and task == ANIMALS:
            self._stage.ask(self._screens.practice())
        self._stage.clear(0 if task == SORT else self._timing.gap)

    def _present(self, trial: Trial) -> Answer:
        stage, screens, design = self._stage, self._screens, self._log.design
        if design.task == SORT:
            if not self._sorted:
                piles = stage.ask(screens.sorting())
                offset = stage.clear(0)
                self._sorted = [
                    self._answer(Reply(pile, piles.onset, piles.time), offset) for pile in piles.value
                ]
            return self._sorted[trial.trial - 1]
        if screens.is_watched(trial):
            following = design.trials[trial.trial]
            then = screens.watched(following) if screens.is_watched(following) else BLANK
            onset, offset = stage.watch(screens.watched(trial), self._timing.exposure, self._timing.gap, then)
            return Answer(None, None, self._clock(onset), self._clock(offset), self._timing.exposure)
        reply = stage.ask(screens.question(trial))
        if design.task == SIX_TYPES:
            return self._answer(reply, stage.clear(0, menus.to_classify(screens.look(trial.item))))
        return self._answer(reply, stage.clear(self._timing.gap))

    def _answer(self, reply: Reply[Response], offset: float) -> Answer:
        rt = round(reply.time - reply.onset, 4)
        return Answer(reply.value, rt, self._clock(reply.onset), self._clock(offset))

    def _clock(self, time: float) -> float:
        return round(time - self._start, 4)
