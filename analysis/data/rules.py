"""What a task says about its own rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from ...stimuli.trial import STUDY, TEST
from .cells import Parser, keyword

# Is given one task's rows, and refuses a bad one with a function of `refusals`.
Check = Callable[[pd.DataFrame], None]


@dataclass(frozen=True)
class DataRules:
    """How a task's rows are read and checked. Only `fields` is required.

    Attributes
    ----------
    fields
        For each phase that the task has, the parser of each column that its trials fill. Only the response
        may be empty, and a phase that does not list it takes none. Other tasks' columns are emptied.
    conditions
        The values that `condition` may take, if the task has any.
    several_conditions
        Whether a person may have several. Each is learned afresh, and `trial` may run on or start again.
    optional
        Pairs of a phase and a column that may be empty there, as the response always may.
    fixed_phase
        The phase of every trial, whatever a file calls it.
    numeric_response
        Whether responses are numbers.
    slowest_median_rt
        Seconds. A person whose median response time is longer is taken to have it in another unit.
    respell
        Is given the task's rows, and returns the columns in which it has made spellings alike.
    checks
        These hold for any subset of the rows, in any order.
    whole_session_checks
        These are given whole sessions, each in the order of its trials.

    Examples
    --------
    >>> rules = DataRules({"test": {"item": keyword(["cat", "dog"]), "response": keyword(["yes", "no"])}})
    """

    fields: Mapping[str, Mapping[str, Parser]]
    conditions: Sequence[str] = ()
    several_conditions: bool = False
    optional: Sequence[tuple[str, str]] = ()
    fixed_phase: str | None = None
    numeric_response: bool = False
    slowest_median_rt: float = 60
    respell: Callable[[pd.DataFrame], pd.DataFrame] | None = None
    checks: Sequence[Check] = ()
    whole_session_checks: Sequence[Check] = ()

    def parsers(self, phase: str) -> Mapping[str, Parser]:
        """Return the parser of each of the task's columns in this phase, `condition` among them."""
        if self.conditions:
            return {"condition": keyword(self.conditions), **self.fields[phase]}
        return self.fields[phase]

    @property
    def only_at_test(self) -> str:
        """The column by which `phase:=AUTO` knows a test trial: the first that study trials lack."""
        at_study = {"response", *self.fields.get(STUDY, {})}
        return next((name for name in self.fields.get(TEST, {}) if name not in at_study), "")


RulesByTask = Mapping[str, DataRules]
