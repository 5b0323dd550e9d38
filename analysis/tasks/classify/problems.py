"""Each problem's measures, the tests between problems, and the transfer test."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ....models.arrays import Floats
from ....models.classification import Structure
from ....stimuli.published import OBSERVED
from ...statistics.intervals import (
    Estimate,
    difference,
    holm,
    mean_of,
    pseudo_values,
    ratio,
    wilson,
    with_interval,
)

# One person's go at one problem.
RUN = ["person", "condition"]
_SHARE = "share of {category} choices for {item} in {condition}"


def problem_means(runs: pd.DataFrame) -> pd.DataFrame:
    """Return each problem's mean errors and trials, and the share of people who reached the criterion."""
    rows = []
    for name, people in runs.groupby("condition"):
        reached = people["reached_criterion"]
        rows.append(
            {"condition": name, "participants": len(people)}
            | mean_of(people["errors"].to_numpy(float)).columns("errors", 0)
            | mean_of(people["trials"].to_numpy(float)).columns("trials", 0)
            | with_interval("reached_criterion", reached.mean(), wilson(reached.sum(), reached.count()))
            | mean_of(people.loc[reached == 1, "trials"].to_numpy(float)).columns("trials_to_criterion", 0)
        )
    return pd.DataFrame(rows)


def problem_tests(runs: pd.DataFrame) -> pd.DataFrame:
    """Compare each pair of problems on errors and on trials taken. A person who did both counts once."""
    parts = []
    for measure in ("errors", "trials"):
        by_person = runs[measure].unstack("condition")
        rows = []
        for pair in itertools.combinations(by_person, 2):
            scores = by_person[list(pair)].dropna(how="all").to_numpy(float)
            method, gap = _compare(scores)
            row = {
                "measure": measure,
                "first": pair[0],
                "second": pair[1],
                "method": method,
                "participants": len(scores),
            }
            spread = np.sqrt(np.mean(mean_of(scores).error ** 2 * np.isfinite(scores).sum(axis=0)))
            rows.append(
                row | gap.columns("difference") | gap.test() | {"cohens_d": float(ratio(gap.value, spread))}
            )
        # With no criterion, everyone takes the same number of trials.
        if rows and (measure == "errors" or by_person.nunique().max() > 1):
            parts.append(pd.DataFrame(rows).assign(p_holm=lambda table: holm(table["p"].to_numpy(float))))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def _compare(scores: Floats) -> tuple[str, Estimate]:
    """`scores` is shaped (people, 2), with NaN where a person did not do the problem."""
    did_both = np.isfinite(scores).all(axis=1)
    if not did_both.any():
        return "Welch's t", difference(mean_of(scores[:, 0]), mean_of(scores[:, 1]))
    paired = pseudo_values(scores) if len(scores) > 1 else scores
    return "paired t" if did_both.all() else "jackknife t", mean_of(paired[:, 0] - paired[:, 1])


def _choices(
    tests: pd.DataFrame, structures: Sequence[Structure], expected: Mapping[str, Floats]
) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """Yield each problem, item and category, with each person's share of such choices and each model's."""
    categories = {structure.name: structure.categories for structure in structures}
    for problem, trials in tests.dropna(subset="response").groupby("condition"):
        for code, category in enumerate(filter(None, categories[str(problem)])):
            chosen: dict[str, Any] = {OBSERVED: (trials["response"] == category).astype(float)}
            chosen |= {name: probabilities[trials.index, code] for name, probabilities in expected.items()}
            shares = pd.DataFrame(chosen).groupby([trials["item"], trials["person"]]).mean()
            for item, people in shares.groupby("item"):
                yield {"condition": problem, "item": item, "category": category}, people.droplevel("item")


def transfer_table(
    tests: pd.DataFrame, structures: Sequence[Structure], expected: Mapping[str, Floats]
) -> pd.DataFrame:
    """Return how often each test item was put in each category, by people and by their own fits of each model."""
    rows = []
    for keys, people in _choices(tests, structures, expected):
        keys["participants"] = len(people)
        # Most people give an item one answer, so each counts as one choice.
        ends = wilson(people[OBSERVED].sum(), len(people))
        rows.append(keys | {"source": OBSERVED} | with_interval("share", people[OBSERVED].mean(), ends))
        rows += [keys | {"source": name, "share": people[name].mean()} for name in expected]
    return pd.DataFrame(rows).sort_values(["condition", "item"], kind="stable") if rows else pd.DataFrame()


def transfer_residuals(
    tests: pd.DataFrame, structures: Sequence[Structure], expected: Floats
) -> dict[str, Any]:
    """Return each person's share of each choice less a model's. The last category follows from the others."""
    last = {structure.name: structure.categories[-1] for structure in structures}
    return {
        _SHARE.format(**keys): people[OBSERVED] - people["model"]
        for keys, people in _choices(tests, structures, {"model": expected})
        if keys["category"] != last[keys["condition"]]
    }


def transfer_errors(
    tests: pd.DataFrame, structures: Sequence[Structure], expected: Floats
) -> dict[str, float]:
    """Return the standard error that each mean share would have if the model were true."""
    answered = tests.dropna(subset="response")
    repeats = answered.groupby([*RUN, "item"])["response"].transform("size").to_numpy(float)
    variances = expected * (1 - expected)
    variances[answered.index] /= repeats[:, None]
    return {
        _SHARE.format(**keys): float(np.sqrt(people["variance"].sum()) / len(people))
        for keys, people in _choices(tests, structures, {"variance": variances})
    }
