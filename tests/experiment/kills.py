"""Killing a session at a random moment, to see what is left and whether it resumes."""

import multiprocessing
import os
import random
import signal
import time

from fake_window import SHORT, FakeWindow, obliging, rows_of, sequence_of, sit
from real_window import WATCHED

from cityw.experiment.enrolment.study import Study
from cityw.experiment.storage.log import data_path
from cityw.experiment.tasks import TASKS

TRIAL_SCREENS = ("description", "animal", "rating", "choice", "classification")


def confirmed(screens):
    """Return how many trials a person has seen the end of: those that another screen followed."""
    return sum(10 if screen == "sort" else screen in TRIAL_SCREENS for screen in screens[:-1])


def _report_screens(study, task, seed, pipe):
    def person(screen):
        pipe.send(screen)
        return obliging(screen)

    sit(study, "killed", window=FakeWindow(person), task=task, seed=seed)


def kill_and_resume(folder, seed):
    """Kill the real loop and writer. Return the confirmed trials, and if any were left."""
    chance, task = random.Random(seed), list(TASKS)[seed % len(TASKS)]
    whole, study = (Study(SHORT, [], folder / name) for name in ("whole", "killed"))
    screens = sit(whole, "killed", task=task, seed=seed).screens
    expected = sequence_of(data_path(whole.data, "killed", task))

    ours, theirs = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(
        target=_report_screens, args=(study, task, seed, theirs)
    )
    child.start()
    theirs.close()
    last_trial = max(n for n, screen in enumerate(screens) if screen in (*TRIAL_SCREENS, *WATCHED, "sort"))
    seen = [ours.recv() for _ in range(chance.randint(1, last_trial + 1))]
    time.sleep(chance.uniform(0, 0.002))
    os.kill(child.pid, chance.choice([signal.SIGKILL, signal.SIGTERM]))
    child.join()
    try:
        while True:
            seen.append(ours.recv())
    except EOFError:
        ours.close()

    path = data_path(study.data, "killed", task)
    kept = rows_of(path) if path.exists() else []
    assert len(kept) >= confirmed(seen), f"seed {seed} lost an answer"
    if len(kept) < len(expected):
        sit(study, "killed", task=task, seed=seed, resume=path.with_suffix(".json").exists())
    assert rows_of(path)[: len(kept)] == kept, f"seed {seed} changed a saved row"
    assert sequence_of(path) == expected, f"seed {seed} resumed with another sequence"
    return confirmed(seen), len(kept) < len(expected)
