"""Measure how often the search finds the optimum, and how often intervals cover the truth.

uv run python tests/benchmarks/validation.py optimum [TASK [PEOPLE]]
uv run python tests/benchmarks/validation.py coverage
"""

import sys

import numpy as np
import pandas as pd

import cityw
from cityw.analysis.pipeline.options import models_for
from cityw.analysis.tasks import samples, summarise


def optimum(task="city-w", people=200):
    """The people come from the task's models in equal shares, so each model also meets data that it cannot fit."""
    models = list(models_for(task))
    parts = [
        cityw.simulate(task, name, int(people) // len(models), seed=100 + n, spread=0.4)
        for n, name in enumerate(models)
    ]
    trials = pd.concat(
        [
            part.assign(participant=name + part["participant"])
            for name, part in zip(models, parts, strict=True)
        ]
    )
    fits = {}
    for name in models:
        fits[name], thorough = (
            cityw.fit(trials, name, effort=effort)["log_likelihood"] for effort in (1, 20)
        )
        gap = thorough - fits[name]
        print(f"{name}: {(gap <= 0.01).mean():.1%} within 0.01, worst gap {gap.max():.3f}", flush=True)
    if "integration" in fits:
        print(f"integration minus bayesian, least: {(fits['integration'] - fits['bayesian']).min():.2g}")


def coverage(studies=500, people=42):
    """The truth is the mean of everyone simulated. Each person's truth is that of people with the same parameters."""

    def summaries(count, seed, spread):
        trials = cityw.simulate("city-w", "integration", count * people, seed=seed, spread=spread)
        everyone = samples(trials)[0]
        return [summarise(everyone.only(np.arange(count * people) // people == n)) for n in range(count)]

    groups = [each.group for seed in range(studies // 100) for each in summaries(100, seed, 0.4)]
    alike = [each.personal for each in summaries(100, 99, 0)]
    for name, estimates in (("studies", groups), ("single people", alike)):
        value, low, high = (
            np.array([each.columns("x")[key] for each in estimates]).reshape(-1, 5, 2)
            for key in ("x", "x_low", "x_high")
        )
        covered = ((low <= value.mean(axis=0)) & (value.mean(axis=0) <= high)).mean(axis=0)
        print(
            f"{len(value)} {name}, by block\n  sensitivity {covered[:, 0].round(3)}\n  bias {covered[:, 1].round(3)}"
        )


if __name__ == "__main__":
    {"optimum": optimum, "coverage": coverage}[sys.argv[1]](*sys.argv[2:])
