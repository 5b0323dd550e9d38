"""Ranking the models and baselines by their evidence."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...models import Model
from ...models.arrays import Booleans, Floats
from ...models.baselines import Baseline
from ..statistics.frequencies import model_frequencies
from ..statistics.intervals import FEWEST_TO_RESAMPLE, Estimate, ratio, with_interval

# Differences in AIC below these separate nothing: with, and without, enough people for an interval.
SLIGHT, SLIGHT_ALONE = 4.0, 10.0


@dataclass(frozen=True)
class Ranking:
    """`aic` holds each person's share of each model's AIC, shaped (people, models) or (people, studies, models)."""

    models: Mapping[str, Model]
    aic: Floats
    holds: Mapping[str, Mapping[str, float]] = field(default_factory=dict)

    @cached_property
    def inside(self) -> dict[str, str]:
        """Return the simpler model that each one contains, where both are ranked and what is held keeps it so."""
        names, found = {type(model): name for name, model in self.models.items()}, {}
        for name, model in self.models.items():
            simpler = names.get(model.contains[0]) if model.contains else None
            if simpler and self.holds.get(name, {}) == self.holds.get(simpler, {}):
                found[name] = simpler
        return found

    @cached_property
    def lead(self) -> Estimate:
        """Return how far each model is ahead of each other, shaped (..., leader, rival)."""
        people, totals = len(self.aic), self.aic.sum(axis=0)
        # A person's own level cancels in every difference, and taking it out first keeps the sums accurate.
        relative = self.aic - self.aic.min(axis=-1, keepdims=True)
        centred = np.moveaxis(relative - relative.mean(axis=0), 0, -1)
        products = centred @ centred.swapaxes(-1, -2)
        squares = np.einsum("...ii->...i", products)
        scatter = (squares[..., None] + squares[..., None, :] - 2 * products).clip(0)
        return Estimate(
            totals[..., None, :] - totals[..., None], np.sqrt(ratio(scatter * people, people - 1)), people - 1
        )

    @cached_property
    def beats(self) -> Booleans:
        """Say which leads are both large and reliable over people, shaped (..., leader, rival)."""
        if len(self.aic) < FEWEST_TO_RESAMPLE:
            return np.asarray(self.lead.value >= SLIGHT_ALONE)
        return np.asarray((self.lead.value >= SLIGHT) & (self.lead.columns("lead")["lead_low"] > 0))

    @cached_property
    def best(self) -> Any:
        """Return the place of the lowest AIC or, if it does not beat a simpler runner-up inside it, of that one."""
        totals, names = self.aic.sum(axis=0), list(self.models)
        best = totals.argmin(axis=-1)
        # Larger models come later, so the step can repeat, as from integration with decay to the Bayesian model.
        for name in reversed(self.inside):
            larger, simpler = names.index(name), names.index(self.inside[name])
            without = np.where(
                (best == larger)[..., None] & (np.arange(len(names)) == larger), np.inf, totals
            )
            steps_down = (
                (best == larger) & (without.argmin(axis=-1) == simpler) & ~self.beats[..., larger, simpler]
            )
            best, totals = (
                np.where(steps_down, simpler, best),
                np.where(steps_down[..., None], without, totals),
            )
        return best[()]

    @cached_property
    def _beaten(self) -> Booleans:
        return np.take_along_axis(self.beats, np.asarray(self.best)[..., None, None], axis=-2)[..., 0, :]

    @cached_property
    def beats_baselines(self) -> Any:
        """Say whether the best is a model that is separated from every baseline."""
        return self._beaten[..., [isinstance(model, Baseline) for model in self.models.values()]].all(axis=-1)

    @cached_property
    def decided(self) -> Any:
        """Say whether the best is separated from every other."""
        return self._beaten.sum(axis=-1) == len(self.models) - 1

    def table(self, resampled: Floats) -> pd.DataFrame:
        """Return one study's ranking. `resampled` holds the bootstrap samples of its people."""
        best, totals = int(self.best), resampled @ self.aic
        behind = Estimate(self.lead.value[best], self.lead.error[best], self.lead.df).columns("delta_aic")
        if len(self.aic) < FEWEST_TO_RESAMPLE:
            behind = with_interval("delta_aic", behind["delta_aic"], [np.nan, np.nan])
        order = np.where(np.arange(len(self.models)) == best, -np.inf, behind["delta_aic"])
        wins = (
            np.bincount(totals.argmin(axis=1), minlength=len(order)) / len(totals) if len(totals) else np.nan
        )
        frequencies = model_frequencies(-self.aic / 2)
        columns = {
            "model": list(self.models),
            "rank": order.argsort(kind="stable").argsort() + 1,
            **behind,
            "bootstrap_wins": wins,
            "separated": self.beats[best],
            "frequency": frequencies.expected,
            "protected_exceedance": frequencies.protected_exceedance,
        }
        return pd.DataFrame(columns)

    def needless(self, name: str) -> dict[str, float]:
        """Return the values that turn a model into the simpler one inside it, unless it beats that one."""
        contains = self.models[name].contains
        if contains and name in self.inside and not self.side_beats((name,), (self.inside[name],)):
            return dict(contains[1])
        return {}

    def first_of(self, names: tuple[str, ...]) -> int:
        """Return the place of the lowest AIC among some of the models, in one study."""
        places = [list(self.models).index(name) for name in names]
        return places[int(self.aic.sum(axis=0)[places].argmin())]

    def side_beats(self, side: tuple[str, ...], other: tuple[str, ...]) -> bool:
        """Say whether the best of some models beats the best of some others, in one study."""
        return bool(self.beats[self.first_of(side), self.first_of(other)])
