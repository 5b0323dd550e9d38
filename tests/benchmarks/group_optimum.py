"""Check that group fits reach the optimum: no fit with a parameter held may beat the free fit by more than 2%.

Run `python tests/benchmarks/group_optimum.py`. It needs the real six-types data in ../shared/real, and takes
a few minutes. `--every` tries each held value on each subset, for both models, and takes about seven times as long.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

import cityw

REAL = Path(__file__).parents[3] / "shared" / "real"
FILES = ("nosofsky_1994_trials.csv", "lewandowsky_2011_trials.csv")
SUBSETS, HELD_FITS, LIMIT = 20, 3, 1.02
SHARED_VALUES = {"r": (1.5, 9, 25), "beta": (0.4, 1.25, 5), "d": (4, 8, 17), "eta": (0.1, 0.3, 0.9)}
VALUES = {"sustain": SHARED_VALUES, "sustain-threshold": SHARED_VALUES | {"tau": (0.5, 0.65, 0.8)}}


def subset(number):
    """Return 50% to 90% of each type's runs in one of the files, with an ID for each run."""
    trials = pd.read_csv(REAL / FILES[number % 2])
    trials["participant"] += "-" + trials["condition"]
    random = np.random.default_rng(number)
    runs = trials.drop_duplicates("participant").groupby("condition")
    chosen = runs.sample(frac=random.uniform(0.5, 0.9), random_state=random)["participant"]
    return trials[trials["participant"].isin(chosen)]


def sse(trials, model, seed, **held):
    return cityw.fit(trials, model, by="group", seed=seed, **held)["sse"].item()


def compare(number, model, every):
    """Print the held fit that does best against the free one, and return the ratio of their errors."""
    trials, random = subset(number), np.random.default_rng(number)
    holds = [{name: value} for name, values in VALUES[model].items() for value in values]
    started = time.perf_counter()
    free = sse(trials, model, number)
    seconds = time.perf_counter() - started
    tried = holds if every else random.choice(holds, HELD_FITS, replace=False)
    lowest, held = min((sse(trials, model, number, **hold), str(hold)) for hold in tried)
    print(
        f"{number:2} {FILES[number % 2]:28} {model:18} free {free:.4f} in {seconds:.1f} s, "
        f"{held:15} {lowest:.4f}, ratio {free / lowest:.3f}",
        flush=True,
    )
    return free / lowest


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", action="store_true")
    every, models = parser.parse_args().every, list(VALUES)
    worst = max(
        compare(number, model, every)
        for number in range(SUBSETS)
        for model in (models if every else [models[number // 2 % 2]])
    )
    print(f"Worst ratio of the free fit's SSE to a held fit's: {worst:.3f} (limit {LIMIT})")
    return int(worst > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
