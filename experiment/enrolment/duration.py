"""How long a session takes: its timed screens, and an allowance for reading and answering."""

from itertools import pairwise

from ...stimuli.trial import Trial
from ..settings import Settings
from ..tasks import TASKS, Design
from ..tasks.kinds import Rate, Said, Shown, Sort, Watch
from .orders import designs

# Allowances, not measurements. Only the timed screens are exact.
_WORDS_A_SECOND = 3
_RATING, _CHOICE, _SORTED_ANIMAL, _QUESTION = 6, 3, 12, 15


def session_seconds(settings: Settings) -> float:
    """Return the length of a group's longest session, for someone who meets no learning criterion early."""
    wording = settings.wording
    seconds = _reading(wording.consent, wording.debrief) + settings.break_seconds * (len(settings.tasks) - 1)
    seconds += _QUESTION * len(settings.questions)
    for task in settings.tasks:
        texts = getattr(wording, TASKS[task].section)
        seconds += _reading(texts.instructions, texts.check, *texts.check_options, texts.debrief)
        seconds += max(_task_seconds(settings, design) for design in designs(settings, task))
    return seconds


def breaks_within(settings: Settings, design: Design) -> list[Trial]:
    """Return the trials that follow a break in a study of one task: each later problem, or the middle block."""
    if len(settings.tasks) > 1:
        return []
    steps = list(pairwise(design.trials))
    problems = [trial for before, trial in steps if trial.condition != before.condition]
    # A break before the test would lengthen the time for which people must remember.
    blocks = [
        trial
        for before, trial in steps
        if trial.phase == before.phase
        and trial.block != before.block
        and TASKS[design.task].announces(trial.block)
    ]
    return problems or sorted(blocks, key=lambda trial: abs(trial.trial - len(design.trials) / 2))[:1]


def session_length(settings: Settings) -> str:
    """Say how long to book for a session."""
    groups = settings.by_group().values()
    minutes = max(1, round(max(map(session_seconds, groups)) / 60))
    can_end_early = any(next(designs(group, task)).criterion for group in groups for task in settings.tasks)
    length = f"about {minutes} minutes" if minutes > 1 else "about a minute"
    return f"{length}, or less for quick learners" if can_end_early else length


def _reading(*texts: str) -> float:
    return sum(len(text.split()) for text in texts) / _WORDS_A_SECOND


def _task_seconds(settings: Settings, design: Design) -> float:
    task = TASKS[design.task]
    table = task.settings_in(settings)
    screens = (task.show(trial, design, table, lambda name, **_: Said(name)) for trial in design.trials)
    return sum(map(_trial_seconds, screens)) + settings.break_seconds * len(breaks_within(settings, design))


def _trial_seconds(shown: Shown) -> float:
    if isinstance(shown, Watch):
        return shown.seconds + shown.gap
    if isinstance(shown, Rate):
        return _RATING + shown.gap
    if isinstance(shown, Sort):
        return _SORTED_ANIMAL
    return _CHOICE + (shown.feedback.seconds if shown.feedback else 0) + shown.gap
