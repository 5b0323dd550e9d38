"""Time every command and public function, on small and large inputs with fresh seeds.

    uv run python tests/benchmarks/speed.py [--only WORD] [--yardstick FILE]

The yardstick is SUSTAIN as a plain Numba loop: a file with `workload()`, `learn()` and `trials_per_second()`.
Targets are for a machine on which it does 2.6 million trials a second, so times are also given scaled to that.
"""

import argparse
import os
import platform
import secrets
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numba
import numpy as np

import cityw
from cityw.models.sustain import trace

CHECKOUT = Path(__file__).parents[2]
SHARED = CHECKOUT.parent / "shared"
REFERENCE_SPEED = 2.6e6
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


def command(*words, **environment):
    """Return a command's time and, in MB, the peak memory of its largest process."""
    environment = {**os.environ, **environment, "PYTHONDONTWRITEBYTECODE": ""}
    # A child's peak memory starts at its parent's, so a small process stands between.
    words = [sys.executable, "-c", MEASURE, sys.executable, "-m", "cityw", *map(str, words)]
    taken, kilobytes = subprocess.run(words, env=environment, capture_output=True, check=True).stdout.split()
    return float(taken), int(kilobytes) / 1024


def load_yardstick(path, levels=2):
    """The yardstick is written for two values an attribute, so widen it for more."""
    source = path.read_text("utf-8").replace("attributes, 2)", f"attributes, {levels})")
    names = {"__name__": "yardstick"}
    exec(source.replace("for value in range(2)", f"for value in range({levels})"), names)
    return names


def on_threads(count, work):
    most = numba.get_num_threads()
    numba.set_num_threads(count)
    try:
        return seconds(work)
    finally:
        numba.set_num_threads(most)


def kernel_ratios(path):
    random = np.random.default_rng(seed())
    items, labels = load_yardstick(path)["workload"](seed=seed())
    animals = random.integers(3, size=(4000, 108, 7))
    wide = random.integers(4, size=(1000, 200, 12))
    workloads = {
        "the yardstick's workload": (items, labels),
        "Type I": (items, items[..., 0].copy()),
        "Type IV": (items, (items.sum(axis=2) > 1).astype(int)),
        "7 attributes of 3 values": (animals, (animals[..., 0] == 0).astype(int)),
        "12 attributes of 4 values": (wide, (wide[..., 0] + wide[..., 1] > 3).astype(int)),
    }
    trace(items[:2], labels[:2])
    for name, given in workloads.items():
        plain = load_yardstick(path, given[0].max() + 1)["trials_per_second"]
        # Alternating the three, and keeping the best of each, cancels most of a noisy machine's drift.
        runs = [
            (
                given[1].size / plain(*given),
                *(on_threads(n, lambda given=given: trace(*given)) for n in (1, numba.get_num_threads())),
            )
            for _ in range(5)
        ]
        theirs, one, every = np.min(runs, axis=0)
        print(
            f"| trace, {name} | {theirs / one:.2f}x the yardstick on one core | {one / every:.2f}x that on all |"
        )


def study(folder, city_w, animals):
    cityw.simulate("city-w", "integration", city_w, seed=seed(), spread=0.4, data=folder)
    cityw.simulate("animals", "sustain", animals, seed=seed(), spread=0.4, data=folder)
    return folder


def cases(scratch):
    """Yield each case's name, its target in seconds, and a function that prepares and times it."""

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
        60,
        lambda: command("demo", *out(), NUMBA_CACHE_DIR=str(scratch / "cache")),
    )
    yield "`cityw --help`", 0.3, lambda: best("--help")
    yield "`status`, 84 people", 1.5, lambda: best("status", folder("lab", 84, 84))
    yield "`analyze`, one pilot", 4, lambda: best("analyze", pilot, *out())
    yield "`analyze`, 42 + 96 people", 20, lambda: command("analyze", folder("study", 42, 96), *out())
    yield "`analyze`, 420 + 960 people", None, lambda: command("analyze", folder("large", 420, 960), *out())
    yield "`demo`", None, lambda: command("demo", *out())
    yield "`reproduce`", 10, lambda: command("reproduce", "--seed", seed(), *out())
    yield (
        "`recover`, 5 models x 20 studies x 42 people",
        120,
        lambda: command("recover", "--seed", seed(), *out()),
    )
    yield "`power`", None, lambda: command("power", "--seed", seed(), *out())
    yield "`export`, 42 + 96 people", None, lambda: command("export", folder("study", 42, 96), *out())
    yield "`export`, 420 + 960 people", None, lambda: command("export", folder("large", 420, 960), *out())
    yield "`init`", None, lambda: command("init", scratch / "new")
    yield "`check --no-window`", None, lambda: command("check", "--no-window", "--study", scratch / "new")
    yield "`withdraw`", None, lambda: command("withdraw", "sim001", "--yes", "--data", folder("lab", 84, 84))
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
        yield f"`simulate`, {count} people", None, lambda words=words: command(*words)
    if real.exists():
        yield "`analyze`, the 240 real six-types runs", None, lambda: command("analyze", real, *out())
        six = function(
            lambda trials: cityw.fit(trials, "sustain", by="group", seed=seed()), lambda: cityw.load(real)
        )
        yield "`fit()`, SUSTAIN to the six-types curves", 6, six
    for count in (42, 420):
        city = people("city-w", count)
        target = 0.15 if count == 42 else None
        yield (
            f"`fit()`, linear operator, each of {count}",
            target,
            function(lambda t: cityw.fit(t, "linear-operator"), city),
        )
        yield f"`fit()`, SUSTAIN, each of {count}", None, function(lambda t: cityw.fit(t, "sustain"), city)
        yield (
            f"`predict()`, SUSTAIN, {count} animals",
            None,
            function(lambda t: cityw.predict(t, "sustain"), people("animals", count)),
        )
        yield f"`simulate()`, {count} in City W", None, function(lambda _, city=city: city())
    for name, sizes in {"study": (42, 96), "large": (420, 960)}.items():
        made, label = (lambda name=name, sizes=sizes: folder(name, *sizes)), "{} + {} people".format(*sizes)
        yield f"`load()`, {label}", None, function(cityw.load, made)
        yield f"`status()`, {label}", None, function(cityw.status, made)
    yield (
        "`analyze()`, 42 + 96 people, tables only",
        None,
        function(cityw.analyze, lambda: cityw.load(folder("study", 42, 96))),
    )
    yield "`sustain_view()`", None, function(cityw.sustain_view, people("animals", 1))
    yield "`reproduce()`, tables only", None, function(lambda _: cityw.reproduce(seed=seed()))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", default="", help="run the cases whose name has this word")
    parser.add_argument("--yardstick", type=Path, default=SHARED / "checks" / "plain_sustain_speed.py")
    options = parser.parse_args()
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    scale = None
    if options.yardstick.exists():
        plain = load_yardstick(options.yardstick)
        speed = max(plain["trials_per_second"](*plain["workload"]()) for _ in range(3))
        scale = speed / REFERENCE_SPEED
        print(
            f"The yardstick does {speed:,.0f} trials a second, so scaled times are {scale:.2f} of those measured."
        )
        if options.only in "trace":
            kernel_ratios(options.yardstick)
    print("| work | measured, s | scaled, s | target, s | memory, MB |")
    with tempfile.TemporaryDirectory() as scratch:
        for name, target, timed in cases(Path(scratch)):
            if options.only in name:
                taken, memory = timed()
                cells = f"{taken:.3g}", scale and f"{taken * scale:.3g}", target, memory and f"{memory:.0f}"
                print(f"| {name} | {' | '.join(str(cell or '') for cell in cells)} |", flush=True)


if __name__ == "__main__":
    main()
