"""Fitted parameters as tables."""

from typing import Any

import numpy as np
import pandas as pd

from .fitting.flags import at_bound, identified
from .fitting.hierarchy import FEWEST_PEOPLE, fit_population
from .fitting.people import PersonFits
from .statistics.intervals import Z, with_interval
from .tasks.base import Tables, stack


def fit_statistics(fits: PersonFits) -> dict[str, Any]:
    """Return each person's n, number of free parameters, log likelihood, AIC and BIC."""
    return {
        "n": fits.problem.weight.sum(axis=1).astype(int),
        "k": len(fits.problem.free),
        "log_likelihood": fits.log_likelihood,
        "aic": fits.aic,
        "bic": fits.bic,
    }


def own_estimates(fits: PersonFits) -> dict[str, dict[str, Any]]:
    """Return each free parameter's estimates, Wald intervals on the search scale, and flags."""
    points, variances = fits.points[:, 0], fits.problem.slope(fits.points).variances()[:, 0]
    estimates = {}
    for n in fits.problem.free:
        parameter, unit, margin = fits.problem.parameters[n], points[:, n], Z * np.sqrt(variances[:, n])
        low, high = (parameter.from_unit(end.clip(0, 1)) for end in (unit - margin, unit + margin))
        estimates[parameter.name] = {
            "estimate": parameter.from_unit(unit),
            "low": low,
            "high": high,
            "at_bound": at_bound(unit),
            "identified": identified(variances[:, n]),
        }
    return estimates


def parameter_tables(fits: PersonFits, participants: Any) -> Tables:
    """Return each person's parameters and, with enough people, the population's."""
    own, rows = own_estimates(fits), []
    population = fit_population(fits) if len(participants) >= FEWEST_PEOPLE and own else None
    for n in fits.problem.free:
        parameter = fits.problem.parameters[n]
        own[parameter.name]["hierarchical"] = (
            parameter.from_unit(population.points[:, n]) if population else np.nan
        )
        if population:
            error, spread = (
                Z * each[n] * np.array([-1, 1]) for each in (population.error, population.spread)
            )
            centre, ends, people = (
                parameter.from_unit(np.clip(population.mean[n] + each, 0, 1)) for each in (0, error, spread)
            )
            between = {"people_low": people[0], "people_high": people[1]}
            rows.append({"parameter": parameter.name} | with_interval("centre", centre, ends) | between)
    each = [{"participant": participants, "parameter": name} | columns for name, columns in own.items()]
    return {
        "participant_parameters": stack(each) if each else pd.DataFrame(),
        "population": pd.DataFrame(rows),
    }
