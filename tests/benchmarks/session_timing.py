"""Run full-length sessions in a real window under Xvfb, and print their timing and memory.

    python tests/benchmarks/session_timing.py [TASK]...

Each task takes up to 11 minutes. Use an otherwise idle Linux machine.
"""

import csv
import os
import re
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "experiment"))
from real_window import WATCHED, Run, x_server

from cityw.experiment.settings import Settings
from cityw.experiment.tasks import TASKS

TRIAL_SCREENS = (*WATCHED, "rating", "choice", "classification", "sort")


def resident_mb(run):
    return (
        int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{run.process.pid}/status").read_text("utf-8"))[1])
        / 1000
    )


def first_screen_seconds(display, folder):
    start = time.perf_counter()
    with Run(display, folder, "run") as run:
        next(run)
        return time.perf_counter() - start


def describe_exposures(rows, gap):
    timed = [row for row in rows if row["exposure"]]
    if not timed:
        return "no timed trials"
    errors = [
        abs(float(row["offset"]) - float(row["onset"]) - float(row["exposure"])) * 1000 for row in timed
    ]
    drifts = {}
    for first, second in pairwise(timed):
        if first["block"] == second["block"]:
            late = float(second["onset"]) - float(first["onset"]) - float(first["exposure"]) - gap
            drifts[first["block"]] = drifts.get(first["block"], 0) + late * 1000
    median, p99, worst = np.percentile(errors, [50, 99, 100])
    return (
        f"{len(timed)} exposures, error in ms: median {median:.1f}, 99th percentile {p99:.1f}, "
        f"worst {worst:.1f}; worst drift over a block {max(map(abs, drifts.values())):.1f} ms"
    )


def measure(display, folder, task):
    memory = []
    with Run(display, folder, "run", task, "--participant", "timing", "--seed", 1) as run:
        for screen in run:
            if screen in TRIAL_SCREENS:
                memory.append(resident_mb(run))
            run.answer(screen)
        if run.process.wait():
            sys.exit(run.output)
    with (folder / "data" / f"timing_{task}.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    gap = getattr(TASKS[task].settings_in(Settings()), "gap", 0)
    print(f"{task}: {len(rows)} trials; {describe_exposures(rows, gap)}")
    print(f"  {memory[0]:.0f} MB at the first trial, at most {max(memory) - memory[0]:.0f} MB more later")
    print(f"  load average {os.getloadavg()[2]:.1f} on {os.cpu_count()} cores", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, x_server(1920, 1080) as display:
        # The first start stores bytecode and PsychoPy's preferences.
        first, *later = (first_screen_seconds(display, Path(scratch)) for _ in range(6))
        print(f"first screen after {np.median(later):.2f} s (median of 5); {first:.2f} s at the first start")
        for task in sys.argv[1:] or TASKS:
            measure(display, Path(scratch), task)
