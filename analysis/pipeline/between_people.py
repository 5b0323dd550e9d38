"""How people differ: tests between groups, and correlations with a number such as age."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ..display.text import listed
from ..statistics.anova import repeated_measures
from ..statistics.groups import balanced_mean, correlation, difference_of_intervals, welch_anova, welch_t
from ..statistics.intervals import holm
from ..statistics.stacking import Tables
from ..tasks.summary import Summary
from ..tasks.view import GROUP, NO_VALUE


def compare_groups(
    summaries: Mapping[str, Summary], population: pd.DataFrame | None, within_conditions: bool
) -> tuple[Tables, list[str]]:
    """Return the tables that set the groups against each other, and notes on what could not be done."""
    measures = person_measures(summaries)
    (tests, notes), (anova, about_anova) = group_tests(measures, within_conditions), mixed_anova(summaries)
    tables = {"measures_by_participant": measures} | tests | anova
    if population is not None and len(differences := parameter_differences(population)):
        tables["parameter_differences"] = differences
    return tables, notes + about_anova


def person_measures(summaries: Mapping[str, Summary]) -> pd.DataFrame:
    """Return a row for each person and measure."""
    measures = {group: summary.measures() for group, summary in summaries.items()}
    are_alike = len({tuple(names) for names in measures.values()}) == 1
    parts = []
    for group, summary in summaries.items():
        values = measures[group] if are_alike else measures[group] | summary.final_measures()
        people = summary.sample.people[["participant", "condition"]].assign(group=group)
        parts += [
            people.assign(measure=name, value=np.asarray(scores, float)) for name, scores in values.items()
        ]
    rows = pd.concat(parts, ignore_index=True).dropna(subset="value")
    return rows[[GROUP, "participant", "condition", "measure", "value"]]


def group_tests(measures: pd.DataFrame, within_conditions: bool = True) -> tuple[Tables, list[str]]:
    """Return each group's means and the tests between them, and notes on who could not be compared."""
    measures = measures[measures[GROUP] != NO_VALUE]
    measures = measures.assign(condition=measures["condition"].fillna("") if within_conditions else "")
    names = measures[GROUP].unique().tolist()
    means, tests, unmatched = [], [], set()
    for measure, rows in measures.groupby("measure", sort=False):
        compared = _comparable(rows)
        if len(compared):
            unmatched |= set(rows["condition"]) - set(compared["condition"])
        row: dict[str, Any] = {"measure": measure}
        for n, name in enumerate(names, 1):
            # A group that cannot be tested is still described.
            if strata := _strata(compared, name) or _strata(rows, name):
                count, mean = sum(map(len, strata)), balanced_mean(strata)
                means.append({GROUP: name, "measure": measure, "n": count} | mean.columns("mean"))
                row |= {f"group_{n}": name, f"n_{n}": count, f"mean_{n}": mean.value}
        if rows[GROUP].nunique() > 1:
            tested = [strata for name in names if (strata := _strata(compared, name))]
            # Values that are missing give the columns of a test that could not be run.
            tested = tested or [[np.full(2, np.nan)]] * len(names)
            tests.append(row | (welch_t(*tested) if len(names) == 2 else welch_anova(tested)))
    table, notes = _with_holm(tests), []
    if unmatched:
        notes.append(
            f"the tests between groups leave out {listed(sorted(unmatched))}, which some group has fewer than "
            "two people in."
        )
    if table["p"].isna().all():
        notes.append(
            "the groups cannot be tested: each needs two people who met the same condition, and whose measures differ."
        )
    elif few := [
        name for name in names if measures.loc[measures[GROUP] == name, "participant"].nunique() < 2
    ]:
        notes.append(f"the tests between groups leave out {listed(few)}, with only one person.")
    return {"group_means": pd.DataFrame(means), "group_tests": table}, notes


def _comparable(rows: pd.DataFrame) -> pd.DataFrame:
    """Keep the groups of two or more, in the conditions in which they all have two or more."""
    rows = rows[rows.duplicated(GROUP, keep=False)]
    if rows[GROUP].nunique() < 2:
        return rows[:0]
    fewest = rows.groupby(["condition", GROUP]).size().unstack(fill_value=0).min(axis=1)
    return rows[rows["condition"].map(fewest) >= 2]


def _strata(rows: pd.DataFrame, group: str) -> list[Any]:
    return [values.to_numpy() for _, values in rows[rows[GROUP] == group].groupby("condition")["value"]]


def _with_holm(rows: list[dict[str, Any]]) -> pd.DataFrame:
    table = pd.DataFrame(rows) if rows else pd.DataFrame(columns=["measure", "p"])
    return table.assign(p_holm=holm(table["p"].to_numpy(float)))


def mixed_anova(summaries: Mapping[str, Summary]) -> tuple[Tables, list[str]]:
    """Return the ANOVA of the cells that all groups have, in a task that has such cells; and notes."""
    found = {
        group: cells
        for group, summary in summaries.items()
        if group != NO_VALUE and (cells := summary.within_cells()) is not None
    }
    if not found:
        return {}, []
    usable = {group: cells for group, cells in found.items() if len(cells) > 1}
    if len(usable) < 2:
        return {}, ["the mixed ANOVA cannot be run: it needs two groups of two or more."]
    every_cell = pd.concat(usable)
    shared = every_cell.dropna(axis=1).sort_index(axis=1)
    factors = [str(name) for name in shared.columns.names]
    levels = [shared.columns.unique(name).size for name in factors]
    if min(levels) < 2 or np.prod(levels) != shared.shape[1]:
        return {}, ["the mixed ANOVA cannot be run: the groups share too few cells of the design."]
    notes = []
    if shared.shape[1] < every_cell.shape[1]:
        notes.append(f"the mixed ANOVA uses the {shared.shape[1]} cells of the design that all groups have.")
    groups = pd.factorize(shared.index.get_level_values(0))[0]
    return {"mixed_anova": repeated_measures(shared.to_numpy().reshape(-1, *levels), factors, groups)}, notes


def parameter_differences(population: pd.DataFrame) -> pd.DataFrame:
    """Return the difference between the centres of each two groups' populations, with its interval."""
    rows, known = [], population[population[GROUP] != NO_VALUE]
    for (model, parameter), part in known.groupby(["model", "parameter"], sort=False):
        centres = dict(
            zip(part[GROUP], part[["centre", "centre_low", "centre_high"]].to_numpy(), strict=True)
        )
        for one, other in combinations(centres, 2):
            row = {"model": model, "parameter": parameter, "group_1": one, "group_2": other}
            row |= {"centre_1": centres[one][0], "centre_2": centres[other][0]}
            rows.append(row | difference_of_intervals(centres[one], centres[other]))
    return pd.DataFrame(rows)


def correlations(measures: pd.DataFrame, covariate: "pd.Series[float]") -> pd.DataFrame:
    """Correlate each measure with a number, given by participant, within groups and conditions."""
    known = measures.assign(number=measures["participant"].map(covariate)).dropna(subset="number")
    rows = []
    for measure, part in known.groupby("measure", sort=False):
        cells = [cell for _, cell in part.groupby([GROUP, "condition"], dropna=False)]
        x, y = ([cell[name].to_numpy(float) for cell in cells] for name in ("number", "value"))
        rows.append({"column": covariate.name, "measure": measure} | correlation(x, y))
    return _with_holm(rows)
