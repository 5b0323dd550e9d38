"""Kill sessions at random moments, resume each, and compare it with an uninterrupted one.

    python tests/benchmarks/kill_sessions.py

200 kills go through the loop and the writer with a simulated screen, and 8 through the real window.
"""

import random
import signal
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "experiment"))
from fake_window import rows_of, sequence_of, sit
from kills import confirmed, kill_and_resume
from real_window import Run, x_server

from cityw.experiment.enrolment.study import Study
from cityw.experiment.tasks import TASKS


def kill_in_window(display, folder, seed):
    chance, task = random.Random(seed), list(TASKS)[seed % len(TASKS)]
    folder.mkdir()
    screens = sit(Study.open(folder, folder / "whole"), "1", task=task, seed=seed, pilot=True).screens
    command = ("run", task, "--participant", 1, "--seed", seed, "--pilot")
    with Run(display, folder, *command) as run:
        for _ in range(chance.randint(2, len(screens) - 4)):
            run.answer(next(run))
        time.sleep(chance.uniform(0, 0.1))
        run.process.send_signal((signal.SIGKILL, signal.SIGTERM)[seed // len(TASKS) % 2])
        list(run)
    path = folder / "data" / f"1_{task}.csv"
    kept, expected = rows_of(path) if path.exists() else [], sequence_of(folder / "whole" / path.name)
    assert len(kept) >= confirmed(run.seen), f"seed {seed} lost an answer"
    if unfinished := len(kept) < len(expected):
        with Run(display, folder, *command, "--resume") as resumed:
            assert resumed.finish() == 0, resumed.output
    assert sequence_of(path) == expected, f"seed {seed} resumed with another sequence"
    return confirmed(run.seen), unfinished


def report(where, outcomes):
    trials, resumed = map(sum, zip(*outcomes, strict=True))
    print(
        f"{where}: {len(outcomes)} kills, {resumed} resumed; all {trials} confirmed trials kept", flush=True
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        report("same loop", [kill_and_resume(Path(scratch, f"loop-{seed}"), seed) for seed in range(200)])
        with x_server() as display:
            report(
                "real window", [kill_in_window(display, Path(scratch, str(seed)), seed) for seed in range(8)]
            )
