"""The six types: learning curves in blocks of 16 trials."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np
import pandas as pd

from ....models import Model
from ....models.arrays import Floats
from ....models.encoding import SixTypes, item_codes
from ....stimuli.published import OBSERVED
from ....stimuli.structures import SIX_TYPES_ITEMS, SIX_TYPES_LABELS
from ....stimuli.trial import LABELS
from ...data.criterion import reached_criterion
from ...display.text import clean
from ...fitting.group import Cells, GroupFit, Orders
from ...statistics.intervals import mean_of, percentiles, ratio, with_interval
from ...statistics.stacking import Tables, stack
from ..sample import Sample
from ..summary import StudySequence, Summary, person_sums

BLOCK = 16
# The published curves, and the 32 passes that SUSTAIN's authors simulated, end here.
FITTED_BLOCKS = 16
# Simulated learners of each type: to try many starts, in the search, at its end, and for the reported curve.
_SCREEN, _SEARCH, _FINISH, _REPORT = 12, 48, 160, 2400
_STRETCHES = ((1, 16), (17, 48), (49, 112), (113, 240))
_PASS = len(SIX_TYPES_ITEMS)


def shuffled_passes(
    conditions: Sequence[str], learners: int, blocks: int, random: np.random.Generator
) -> SixTypes:
    """Return fresh trial orders: `learners` for each condition in turn."""
    passes = np.tile(
        np.arange(_PASS, dtype=np.int8), (len(conditions) * learners, blocks * BLOCK // _PASS, 1)
    )
    order = random.permuted(passes, axis=2).reshape(len(passes), -1)
    labels = np.array(
        [[LABELS.index(label) for label in SIX_TYPES_LABELS[name]] for name in conditions], np.int8
    )
    return SixTypes(
        order, item_codes(SIX_TYPES_ITEMS, 3)[order], np.take_along_axis(labels.repeat(learners, 0), order, 1)
    )


class SixTypesSummary(Summary):
    """People who reached the criterion count as error-free afterwards in a curve, but never in a likelihood."""

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        responses = sample.responses
        shown = responses.data.rows >= 0
        self.lengths = shown.sum(axis=1)
        block = np.broadcast_to(np.arange(shown.shape[1]) // BLOCK, shown.shape)
        reached = reached_criterion(sample.trials).droplevel("task")
        self.learned = reached.loc[sample.people["participant"]].to_numpy()
        # If the longest session ended at criterion, the task could have gone on, and so do the curves.
        open_ended = self.learned[self.lengths == self.lengths.max()].all()
        self.blocks = max(int(block.max()) + 1, FITTED_BLOCKS if open_ended else 0)
        self.errors = (responses.weight - responses.observed).sum(axis=1)
        answered = person_sums(responses.weight, block, self.blocks)
        skipped = (BLOCK - person_sums(shown.astype(float), block, self.blocks)) * self.learned[:, None]
        self.curves = ratio(
            person_sums(responses.weight - responses.observed, block, self.blocks), answered + skipped
        )

    def cells(self, seed: int) -> Cells:
        """Fit the curves with fresh trial orders, as people's own end when they stop."""
        groups, random = self.sample.groups, np.random.default_rng(seed)
        member = np.array(list(groups.values())).T
        people = np.where(member[..., None], self.curves[:, None], np.nan).reshape(len(member), -1)

        def orders(learners: int, blocks: int) -> Orders:
            def summarise(correct: Floats) -> Floats:
                curves = np.zeros((correct.shape[1], len(groups), self.blocks))
                by_trial = correct.reshape(len(groups), learners, correct.shape[1], -1).mean(axis=1)
                curves[..., :blocks] = 1 - by_trial.reshape(*by_trial.shape[:2], blocks, BLOCK).mean(
                    axis=-1
                ).swapaxes(0, 1)
                return curves.reshape(len(curves), -1)

            return Orders(shuffled_passes(list(groups), learners, blocks, random), summarise)

        blocks = min(self.blocks, FITTED_BLOCKS)
        fitted = np.tile(np.arange(self.blocks) < blocks, len(groups))
        more = orders(_FINISH, blocks), orders(_REPORT, self.blocks)
        search, few = orders(_SEARCH, blocks), orders(_SCREEN, blocks)
        return Cells(self.sample.kind, people, fitted, search, more_orders=more, few_orders=few)

    def tables(
        self,
        models: Mapping[str, Model],
        group: Mapping[str, GroupFit],
        expected: Mapping[str, Floats],
        seed: int,
    ) -> Tables:
        """Return the group's curves beside the models', and each person's."""
        groups, blocks = self.sample.groups, np.arange(1, self.blocks + 1)
        curves = [
            {"condition": name, "block": blocks, "source": OBSERVED}
            | mean_of(self.curves[members]).columns("error", 0, 1)
            for name, members in groups.items()
        ]
        for name, fit in group.items():
            ends = percentiles(fit.replicates).clip(0, 1).reshape(2, len(groups), -1)
            # Beyond the fitted blocks the curve is not refitted, so it has no interval.
            ends[..., FITTED_BLOCKS:] = np.nan
            keys = {"condition": np.array(list(groups))[:, None], "block": blocks, "source": name}
            curves.append(keys | with_interval("error", fit.predicted.reshape(len(groups), -1), ends))
        who = {name: self.sample.people[[name]].to_numpy() for name in ("participant", "condition")}
        return {
            "learning_curves": stack(curves).dropna(subset="error"),
            "learning_curves_by_participant": stack([who | {"block": blocks, "error": self.curves}]).dropna(
                subset="error"
            ),
        }

    def residuals(self, expected: Floats) -> pd.DataFrame:
        """Return each type's residual errors a trial, over stretches of trials that double in length."""
        responses, columns = self.sample.responses, {}
        extra_errors = (expected - responses.observed) * responses.weight
        for name, members in self.sample.groups.items():
            for first, last in _STRETCHES:
                # Dividing by the trials that a person took would favour those who were lucky and stopped early.
                rate = extra_errors[:, first - 1 : last].sum(axis=1) / (last - first + 1)
                took_part = members & (self.lengths >= first)
                columns[f"error rate on trials {first} to {last} of {name}"] = np.where(
                    took_part, rate, np.nan
                )
        return pd.DataFrame(columns)

    def study_sequence(self, couplet: str | None) -> StudySequence:
        """Return the items with their feedback."""
        data = cast(SixTypes, self.sample.responses.data)
        return StudySequence(spell(self.sample.people["condition"][0]), data.items[0], data.labels[0])

    def measures(self) -> dict[str, Any]:
        """Return the trials taken, the errors made, and 1 where the criterion was reached."""
        return {
            "trials": self.lengths,
            "errors": self.errors,
            "reached_criterion": self.learned.astype(float),
        }

    def headline(self) -> dict[str, float]:
        """Return each type's mean error over the fitted blocks."""
        return {
            f"mean error, {name}": float(mean_of(mean_of(self.curves[members, :FITTED_BLOCKS]).value).value)
            for name, members in self.sample.groups.items()
        }


def spell(text: str) -> str:
    """Spell out the types in a text: "type-4" is "Type IV"."""
    numerals = ("I", "II", "III", "IV", "V", "VI")
    return re.sub(r"type-([1-6])", lambda match: f"Type {numerals[int(match[1]) - 1]}", clean(text))
