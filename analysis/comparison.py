"""Ranking the models and baselines by their evidence."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..models import Model
from ..models.arrays import Booleans, Floats
from .statistics.frequencies import model_frequencies
from .statistics.intervals import FEWEST_TO_RESAMPLE, Estimate, ratio, with_interval

# Differences in AIC below these separate nothing: with, and without, enough people for an interval.
SLIGHT, _SLIGHT_ALONE = 4.0, 10.0


@dataclass(frozen=True)
class Ranking:
    """`aic` holds each person's share of each model's AIC, shaped (people, models) or (people, studies, models)."""

    models: Mapping[str, Model]
    aic: Floats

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
            return np.asarray(self.lead.value >= _SLIGHT_ALONE)
        return np.asarray((self.lead.value >= SLIGHT) & (self.lead.columns("lead")["lead_low"] > 0))

    @cached_property
    def best(self) -> Any:
        """Return the place of the lowest AIC, among the models that beat any simpler one inside them."""
        totals, kinds = self.aic.sum(axis=0), [type(model) for model in self.models.values()]
        for place, model in enumerate(self.models.values()):
            if model.contains and model.contains[0] in kinds:
                simpler = kinds.index(model.contains[0])
                # It stands just behind the simpler model, but keeps its place ahead of the others.
                needless = ~self.beats[..., place, simpler] & (totals[..., place] == totals.min(axis=-1))
                totals[..., simpler] = np.where(needless, totals[..., place] - 1, totals[..., simpler])
        return totals.argmin(axis=-1)

    @cached_property
    def decided(self) -> Any:
        """Say whether the best is separated from every other."""
        beaten = self.beats.sum(axis=-1)
        return np.take_along_axis(beaten, self.best[..., None], axis=-1)[..., 0] == len(self.models) - 1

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
        for other, model in self.models.items():
            if contains and type(model) is contains[0] and not self.side_beats((name,), (other,)):
                return dict(contains[1])
        return {}

    def first_of(self, names: tuple[str, ...]) -> int:
        """Return the place of the lowest AIC among some of the models, in one study."""
        places = [list(self.models).index(name) for name in names]
        return places[int(self.aic.sum(axis=0)[places].argmin())]

    def side_beats(self, side: tuple[str, ...], other: tuple[str, ...]) -> bool:
        """Say whether the best of some models beats the best of some others, in one study."""
        return bool(self.beats[self.first_of(side), self.first_of(other)])
