"""Who is in which group, and the number that each person's measures are correlated with."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...experiment.tasks import TASKS
from ...models.arrays import Booleans
from ...stimuli.errors import CitywError
from ..data.people import one_each, person_column
from ..data.refusals import SESSION
from ..display.text import counted, listed
from ..statistics.stacking import Tables
from ..tasks.sample import Sample
from ..tasks.view import GROUP, NO_VALUE, in_group_order

# The name of the one group of a task that has none.
EVERYONE = ""
MOST_GROUPS = 12
# A column with more distinct numbers than this is a quantity, not a code.
_MOST_CODES = 6


@dataclass(frozen=True)
class Grouping:
    """Each series is indexed by participant and task, and lacks the people who have no value."""

    column: str
    names: "pd.Series[str]"
    covariate: "pd.Series[float] | None" = None

    def groups(self, sample: Sample, included: Booleans) -> tuple["pd.Series[str] | None", list[str]]:
        """Return each person's group, or None with fewer than two groups to compare; and notes."""
        names, title = of_people(self.names, sample), TASKS[sample.task].title
        count = names[included].nunique()
        if count > MOST_GROUPS:
            raise CitywError(f"the column {self.column} makes {count} groups, and the limit is {MOST_GROUPS}")
        if count < 2:
            is_expected = self.column == GROUP and names.nunique() < 2
            note = (
                f"{title}: those analysed do not differ in {self.column}, so there are no groups to compare."
            )
            return None, [] if is_expected else [note]
        fate = f"Their tables are under “{NO_VALUE}”, and the tests between groups leave them out."
        return names.fillna(NO_VALUE), lacking(sample, names.isna().to_numpy() & included, self.column, fate)


def find_grouping(trials: pd.DataFrame, by: str | None) -> Grouping:
    """Group by a column. Given none, or a quantity such as age, the groups are those of the data."""
    assigned = one_each(trials[SESSION].assign(value=trials.get(GROUP)), GROUP)
    if by is None:
        return Grouping(GROUP, assigned)
    values = person_column(trials, str(by))
    if values.empty:
        raise CitywError(f"nobody has a value in the column {by}")
    numbers = pd.to_numeric(values.str.replace(",", "."), errors="coerce").astype(float)
    is_number = np.isfinite(numbers)
    if by == GROUP or numbers[is_number].nunique() <= _MOST_CODES:
        return Grouping(by, values)
    for participant, _, text in values[~is_number].reset_index().to_numpy():
        raise CitywError(
            f"the column {by} holds numbers, but participant {participant!r} has {text!r}: correct or empty it"
        )
    return Grouping(GROUP, assigned, numbers.rename(by))


def of_people(values: pd.Series, sample: Sample) -> pd.Series:
    """Return a value for each of a sample's people, missing where they have none."""
    sessions = pd.MultiIndex.from_frame(sample.people.assign(task=sample.task)[SESSION])
    return values.reindex(sessions).reset_index(drop=True)


def lacking(sample: Sample, who: Booleans, column: str, fate: str) -> list[str]:
    """Return a note that lists the people with no value, if there are any."""
    if not who.any():
        return []
    people = f"{counted(int(who.sum()), 'participant')} ({listed(sample.people['participant'][who])})"
    return [f"{TASKS[sample.task].title}: there is no {column} for {people}. {fate}"]


def members_of(names: "pd.Series[str] | None", included: Booleans) -> dict[str, Booleans]:
    """Return who is in each group that has anyone included, in alphabetical order."""
    if names is None:
        return {EVERYONE: np.ones_like(included)}
    return {name: (names == name).to_numpy(bool) for name in in_group_order(names[included])}


def by_group(parts: Mapping[str, Tables]) -> Tables:
    """Stack the groups' tables, under a first column that names the group."""
    if EVERYONE in parts:
        return parts[EVERYONE]
    stacked = {}
    for name in dict.fromkeys(name for tables in parts.values() for name in tables):
        found = {group: tables[name] for group, tables in parts.items() if name in tables}
        stacked[name] = pd.concat(found, names=[GROUP, None]).reset_index(GROUP).reset_index(drop=True)
    return stacked
