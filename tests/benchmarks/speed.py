"""Time every command and public function, on small and large inputs with fresh seeds.

    uv run python tests/benchmarks/speed.py [--only WORD]

The first line gives the yardstick's speed, by which another machine's times can be compared.
"""

import argparse
import os
import platform
import secrets
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numba
import numpy as np
import pandas as pd
import yardstick

import cityw
from cityw.models import alcove, rational, sustain

CHECKOUT = Path(__file__).parents[2]
SHARED = CHECKOUT.parent / "shared"
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seed():
    return secrets.randbits(31)


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def ready(scratch):
    """Return a study that `check` passes."""
    study = scratch / "ready"
    study.mkdir(exist_ok=True)
    (study / "settings.toml").write_text('wording.consent = "Do you agree?"')
    return study


def command(*words, **environment):
    """Return a command's time and, in MB, the peak memory of its largest process."""
    environment = {**os.environ, **environment, "PYTHONDONTWRITEBYTECODE": ""}
    # A child's peak memory starts at its parent's, so a small process stands between.
    words = [sys.executable, "-c", MEASURE, sys.executable, "-m", "cityw", *map(str, words)]
    taken, kilobytes = subprocess.run(words, env=environment, capture_output=True, check=True).stdout.split()
    return float(taken), int(kilobytes) / 1024


def on_threads(count, work):
    most = numba.get_num_threads()
    numba.set_num_threads(count)
    try:
        return seconds(work)
    finally:
        numba.set_num_threads(most)


def kernel_ratios():
    random = np.random.default_rng(seed())
    items, labels = yardstick.type_six(seed=seed())
    animals = random.integers(3, size=(4000, 108, 7))
    wide = random.integers(4, size=(1000, 200, 12))
    workloads = {
        "Type VI": (items, labels),
        "Type I": (items, items[..., 0].copy()),
        "Type IV": (items, (items.sum(axis=2) > 1).astype(int)),
        "7 attributes of 3 values": (animals, (animals[..., 0] == 0).astype(int)),
        "12 attributes of 4 values": (wide, (wide[..., 0] + wide[..., 1] > 3).astype(int)),
    }
    print("| `trace`: one core against the yardstick (all cores against one) | SUSTAIN | ALCOVE | rational |")
    for name, given in workloads.items():
        traces = [partial(model.trace, *given) for model in (sustain, alcove, rational)]
        # Alternating them, and keeping the best of each, cancels most of a noisy machine's drift.
        runs = [
            [given[1].size / yardstick.trials_per_second(*given)]
            + [on_threads(threads, trace) for trace in traces for threads in (1, numba.get_num_threads())]
            for _ in range(4)
        ]
        plain, *ours = np.min(runs, axis=0)
        ratios = [f"{plain / one:.1f}x ({one / every:.1f}x)" for one, every in np.reshape(ours, (-1, 2))]
        print(f"| {name} | {' | '.join(ratios)} |")


def study(folder, city_w, animals):
    cityw.simulate("city-w", "integration", city_w, seed=seed(), spread=0.4, data=folder)
    cityw.simulate("animals", "sustain", animals, seed=seed(), spread=0.4, data=folder)
    return folder


def classified(folder, people):
    cityw.simulate("classify", "alcove", people, seed=seed(), spread=1, data=folder)
    return folder


def repeated(path, folder):
    trials = pd.read_csv(path)
    copies = [trials.assign(participant=trials["participant"].astype(str) + f"-{n}") for n in range(10)]
    pd.concat(copies).to_csv(folder / "repeated.csv", index=False)
    return folder / "repeated.csv"


def cases(scratch):
    """Yield each case's name, and a function that prepares and times it."""

    def function(call, prepare=lambda: None):
        def timed():
            given = prepare()
            return min(seconds(lambda: call(given)) for _ in range(2)), None

        return timed

    def people(task, count):
        return lambda: cityw.simulate(
            task, "sustain" if task != "city-w" else "integration", count, seed=seed(), spread=0.4
        )

    def folder(name, city_w, animals):
        return scratch / name if (scratch / name).exists() else study(scratch / name, city_w, animals)

    def out():
        return "--out", tempfile.mkdtemp(dir=scratch)

    def best(*words):
        return min(command(*words) for _ in range(3))

    real = SHARED / "real" / "nosofsky_1994_trials.csv"
    pilot = CHECKOUT / "tests" / "fixtures" / "format-1" / "data" / "pilot-1_city-w.csv"
    yield (
        "the first `demo`, compilation included",
        lambda: command("demo", *out(), NUMBA_CACHE_DIR=str(scratch / "cache")),
    )
    yield "`cityw --help`", lambda: best("--help")
    yield "`status`, 84 people", lambda: best("status", folder("lab", 84, 84))
    yield "`analyze`, one pilot", lambda: best("analyze", pilot, *out())
    yield "`analyze`, 42 + 96 people", lambda: command("analyze", folder("study", 42, 96), *out())
    yield "`analyze`, 420 + 960 people", lambda: command("analyze", folder("large", 420, 960), *out())
    yield "`demo`", lambda: command("demo", *out())
    yield "`reproduce`", lambda: command("reproduce", "--seed", seed(), *out())
    yield (
        "`recover`, 5 models x 20 studies x 42 people",
        lambda: command("recover", "--seed", seed(), *out()),
    )
    yield "`power`", lambda: command("power", "--seed", seed(), *out())
    yield "`export`, 42 + 96 people", lambda: command("export", folder("study", 42, 96), *out())
    yield "`export`, 420 + 960 people", lambda: command("export", folder("large", 420, 960), *out())
    yield "`init`", lambda: command("init", scratch / "new")
    yield "`check --no-window`", lambda: command("check", "--no-window", "--study", ready(scratch))
    yield "`withdraw`", lambda: command("withdraw", "sim001", "--yes", "--data", folder("lab", 84, 84))
    for count in (42, 420):
        words = (
            "simulate",
            "city-w",
            "--model",
            "sustain",
            "--participants",
            count,
            "--data",
            scratch / str(count),
        )
        yield f"`simulate`, {count} people", lambda words=words: command(*words)
    for count in (24, 240):
        yield (
            f"`analyze`, {count} people in the 5-4 task",
            lambda count=count: command("analyze", classified(scratch / f"5-4-{count}", count), *out()),
        )
    if real.exists():
        yield "`analyze`, the 240 real six-types runs", lambda: command("analyze", real, *out())
        yield "`analyze`, ten times those runs", lambda: command("analyze", repeated(real, scratch), *out())
        six = function(
            lambda trials: cityw.fit(trials, "sustain", by="group", seed=seed()), lambda: cityw.load(real)
        )
        yield "`fit()`, SUSTAIN to the six-types curves", six
    for count in (42, 420):
        city = people("city-w", count)
        yield (
            f"`fit()`, linear operator, each of {count}",
            function(lambda t: cityw.fit(t, "linear-operator"), city),
        )
        yield f"`fit()`, SUSTAIN, each of {count}", function(lambda t: cityw.fit(t, "sustain"), city)
        yield (
            f"`predict()`, SUSTAIN, {count} animals",
            function(lambda t: cityw.predict(t, "sustain"), people("animals", count)),
        )
        yield f"`simulate()`, {count} in City W", function(lambda _, city=city: city())
    for name, sizes in {"study": (42, 96), "large": (420, 960)}.items():
        made, label = (lambda name=name, sizes=sizes: folder(name, *sizes)), "{} + {} people".format(*sizes)
        yield f"`load()`, {label}", function(cityw.load, made)
        yield f"`status()`, {label}", function(cityw.status, made)
    yield (
        "`analyze()`, 42 + 96 people, tables only",
        function(cityw.analyze, lambda: cityw.load(folder("study", 42, 96))),
    )
    yield "`sustain_view()`", function(cityw.sustain_view, people("animals", 1))
    yield "`reproduce()`, tables only", function(lambda _: cityw.reproduce(seed=seed()))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", default="", help="run the cases whose name has this word")
    options = parser.parse_args()
    speed = max(yardstick.trials_per_second(*yardstick.type_six()) for _ in range(3))
    print(f"The yardstick does {speed:,.0f} trials a second.")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    if options.only in "trace":
        kernel_ratios()
    print("| work | seconds | memory, MB |")
    with tempfile.TemporaryDirectory() as scratch:
        for name, timed in cases(Path(scratch)):
            if options.only in name:
                taken, memory = timed()
                print(f"| {name} | {taken:.3g} | {f'{memory:.0f}' if memory else ''} |", flush=True)


if __name__ == "__main__":
    main()
