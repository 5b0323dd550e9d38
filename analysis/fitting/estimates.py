"""A model's population and its people, as tables."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ...models.arrays import Booleans, Floats
from ..statistics.intervals import Z, with_interval
from ..statistics.stacking import stack
from .evidence import Evidence
from .population import PopulationFit

FEWEST_FOR_POPULATION = 5
# On the search scale, an estimate this near an end is at its bound.
_NEAR_BOUND = 0.01
# A person's trials identify a parameter if they leave less than this share of the population's variance.
_NARROWED = 0.8


def person_aic(evidence: Evidence, people: int) -> Floats:
    """Return each person's share of the AIC of a study of so many people."""
    return 2 * evidence.k / people - 2 * evidence.people.log_evidence


def participant_fits(evidence: Evidence, answers: Any, included: Booleans) -> dict[str, Any]:
    """Return each person's evidence. AIC and BIC are shared out, so that those of the included sum to the study's."""
    people, log_evidence = int(included.sum()), evidence.people.log_evidence
    return {
        "included": included,
        "n": answers,
        "k": evidence.k,
        "log_likelihood": log_evidence,
        "aic": person_aic(evidence, people),
        "bic": evidence.k * np.log(people) / people - 2 * log_evidence,
        "cv_rmse": np.sqrt(evidence.people.held_out_error),
        "off_task": 1 - evidence.people.on_task,
    }


def participant_parameters(fit: PopulationFit, participants: Any) -> pd.DataFrame:
    """Return each person's posterior median and 95% interval."""
    parts = []
    for n, (name, quantiles) in enumerate(fit.values(fit.people.quantiles).items()):
        median, low, high = quantiles.T
        parts.append(
            {
                "participant": participants,
                "parameter": name,
                "estimate": median,
                "low": low,
                "high": high,
                "at_bound": special.ndtr(-np.abs(fit.people.quantiles[:, 0, n])) < _NEAR_BOUND,
                "identified": fit.people.covariance[:, n, n] < _NARROWED * fit.population.spread[n] ** 2,
                "hierarchical": median,
            }
        )
    return stack(parts) if parts else pd.DataFrame()


def population_table(fit: PopulationFit, needless: dict[str, float]) -> pd.DataFrame:
    """Return each parameter's centre, and the range of 95% of people.

    `needless` has the values at which the model becomes a simpler one that it did not beat. They lie at a bound,
    which no interval on the probit scale can reach, so the interval is stretched to them.
    """
    people = len(fit.people.log_evidence)
    if people < FEWEST_FOR_POPULATION:
        return pd.DataFrame()
    (mean, spread), sides = fit.population, np.array([[-1], [1]])
    ends = fit.values(mean + sides * special.stdtrit(people - 1, 0.975) * fit.mean_errors())
    between = fit.values(mean + sides * Z * spread)
    rows = []
    for name, centre in fit.values(mean).items():
        reach = [*ends[name], needless.get(name, centre)]
        row = {"parameter": name} | with_interval("centre", float(centre), (min(reach), max(reach)))
        rows.append(row | {"people_low": between[name][0], "people_high": between[name][1]})
    return pd.DataFrame(rows)
