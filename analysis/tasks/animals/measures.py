"""The animals: accuracy, d' and side bias, and the Structured advantage."""

from collections.abc import Mapping
from typing import Any, cast

import numpy as np
import pandas as pd
from scipy import special

from ....models import Model
from ....models.arrays import Floats
from ....models.encoding import Animals
from ....stimuli.published import OBSERVED
from ....stimuli.trial import SIDES, STUDY
from ...fitting.group import Cells, GroupFit, Orders
from ...statistics.intervals import Z, difference, mean_of, percentiles, ratio, wilson, with_interval
from ...statistics.stacking import Tables, stack
from ..sample import Sample
from ..summary import StudySequence, Summary, pattern_rows
from .correlations import accuracy_tables, variance_table
from .names import (
    EXPERIMENTS,
    advantage_pattern,
    advantage_test,
    condition_title,
    own_comparisons,
)

MEASURES = ("accuracy", "sensitivity", "bias")
NOT_MODELLED = "bias is not modelled"
# A model's Structured advantage counts from here, which is above what trial order alone gives.
_LEAST_ADVANTAGE = 0.02


class AnimalsSummary(Summary):
    """Each measure is computed for each person, and then averaged."""

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        side = sample.column("correct_response")
        self._sides = np.stack([(side == name) * sample.responses.weight for name in SIDES], axis=-1)
        self._counts = self._sides.sum(axis=1, keepdims=True)
        self.personal = self._measure(sample.responses.observed[:, None])[:, 0]

    def _rates(self, correct: Floats) -> Floats:
        """Return the rate correct where left and where right is correct, with the log-linear correction."""
        return np.asarray((correct @ self._sides + 0.5) / (self._counts + 1))

    def _measure(self, correct: Floats) -> Floats:
        """Turn scores or probabilities, (people, candidates, trials), into (people, candidates, MEASURES)."""
        rates = self._rates(correct)
        hit, false_alarm = special.ndtri(rates[..., 0]), -special.ndtri(rates[..., 1])
        accuracy = (rates * (self._counts + 1) - 0.5).sum(axis=-1) / self._counts.sum(axis=-1)
        return np.stack([accuracy, (hit - false_alarm) / np.sqrt(2), -(hit + false_alarm) / 2], axis=-1)

    def _personal_intervals(self) -> dict[str, Any]:
        """Return Wilson's interval for accuracy, and the delta method's for d' and c."""
        rates, count = (
            self._rates(self.sample.responses.observed[:, None])[:, 0],
            self._counts.sum(axis=(1, 2)),
        )
        density = np.exp(-0.5 * special.ndtri(rates) ** 2) / np.sqrt(2 * np.pi)
        margin = (
            Z * np.sqrt(ratio(rates * (1 - rates), self._counts[:, 0] * density**2).sum(axis=1)) * [[-1], [1]]
        )
        accuracy, sensitivity, bias = self.personal.T
        return (
            with_interval("accuracy", accuracy, wilson(accuracy * count, count))
            | with_interval("sensitivity", sensitivity, sensitivity + margin / np.sqrt(2))
            | with_interval("bias", bias, bias + margin / 2)
        )

    def cells(self, seed: int) -> Cells:
        """Fit each condition's mean accuracy, as Gureckis & Love did, and predict its d'."""
        member = np.array(list(self.sample.conditions.values())).T
        people = np.where(member[:, None], self.personal[:, :2, None], np.nan).reshape(len(member), -1)

        def summarise(correct: Floats) -> Floats:
            means = self._measure(correct)[..., :2].transpose(1, 2, 0) @ (member / member.sum(axis=0))
            return np.asarray(means.reshape(correct.shape[1], -1))

        fitted = np.repeat([True, False], member.shape[1])
        return Cells(self.sample.kind, people, fitted, Orders(self.sample.responses.data, summarise))

    def tables(
        self,
        models: Mapping[str, Model],
        group: Mapping[str, GroupFit],
        expected: Mapping[str, Floats],
        seed: int,
    ) -> Tables:
        """Return the forced-choice table, the same for each person, and the tests."""
        groups, intervals = self.sample.conditions, self._personal_intervals()
        table = []
        for condition, members in groups.items():
            row = {"condition": condition, "source": OBSERVED, "participants": members.sum()}
            for n, name in enumerate(MEASURES):
                row |= mean_of(self.personal[members, n]).columns(
                    name, *((0, 1) if name == "accuracy" else ())
                )
            if members.sum() == 1:
                row |= {name: column[members][0] for name, column in intervals.items()}
            table.append(row | {"note": ""})
        for name, fit in group.items():
            values, ends = fit.predicted.reshape(2, -1), percentiles(fit.replicates).reshape(2, 2, -1)
            row = {
                "condition": list(groups),
                "source": name,
                "participants": [members.sum() for members in groups.values()],
            }
            row |= with_interval("accuracy", values[0], ends[:, 0].clip(0, 1))
            table.append(row | with_interval("sensitivity", values[1], ends[:, 1]) | {"note": NOT_MODELLED})

        who = {name: self.sample.people[name].to_numpy() for name in ("participant", "condition")}
        by_person = [who | {"source": OBSERVED} | intervals | {"note": ""}]
        for name, correct in expected.items():
            fitted = dict(zip(MEASURES[:2], self._measure(correct[:, None])[:, 0].T, strict=False))
            by_person.append(who | {"source": name} | fitted | {"note": NOT_MODELLED})

        tests = self.tests()
        if tests["p"].isna().any():
            self.notes.append(
                "Some animals tests cannot be run: each needs two people a condition who differ."
            )
        predicted = {
            name: models[name].predict(self.sample.responses.data, fit.values) for name, fit in group.items()
        }
        return (
            {
                "forced_choice": stack(table),
                "forced_choice_by_participant": stack(by_person),
                "forced_choice_tests": tests,
            }
            | accuracy_tables(self.sample, predicted)
            | variance_table(self.sample, predicted)
        )

    def tests(self) -> pd.DataFrame:
        """Test Structured against Isolating in each experiment, a lab's own sets against the rest, and chance."""
        accuracy = {
            condition: self.personal[members, 0] for condition, members in self.sample.conditions.items()
        }
        rows = [
            {"test": advantage_test(name)} | advantage(accuracy[structured], accuracy[isolating])
            for name, (structured, isolating) in EXPERIMENTS.items()
            if structured in accuracy and isolating in accuracy
        ]
        rows += [
            {"test": name} | advantage(accuracy[one], accuracy[other])
            for name, (one, other) in own_comparisons(accuracy).items()
        ]
        for condition, values in accuracy.items():
            above = mean_of(values - 0.5)
            size = float(ratio(above.test()["t"], np.sqrt(len(values))))
            row = {"test": f"{condition} - chance", "method": "one-sample t", "participants": len(values)}
            rows.append(row | above.columns("difference") | above.test() | {"cohens_d": size})
        return pd.DataFrame(rows)

    def residuals(self, expected: Floats) -> pd.DataFrame:
        """Return the residual accuracy, with a column for each condition."""
        residual = self.personal[:, 0] - self._measure(expected[:, None])[:, 0, 0]
        return pd.DataFrame(
            {
                f"accuracy in {name}": np.where(members, residual, np.nan)
                for name, members in self.sample.conditions.items()
            }
        )

    def study_sequence(self, couplet: str | None) -> StudySequence:
        """Return the studied animals."""
        studied = (self.sample.trials["phase"] == STUDY).sum()
        about = condition_title(self.sample.people["condition"][0])
        return StudySequence(about, cast(Animals, self.sample.responses.data).study[0, :studied])

    def measures(self) -> dict[str, Any]:
        """Return accuracy, d' and side bias."""
        return dict(zip(MEASURES, self.personal.T, strict=True))

    def headline(self) -> dict[str, float]:
        """Return each condition's accuracy."""
        return {
            f"accuracy, {name}": self.personal[members, 0].mean()
            for name, members in self.sample.conditions.items()
        }

    def patterns(self, tables: Tables, expected: Mapping[str, Floats]) -> list[dict[str, Any]]:
        """People show the Structured advantage if its interval lies above 0. A right model's is in that interval."""
        accuracy = tables["forced_choice"].set_index(["condition", "source"])["accuracy"]
        tests = tables["forced_choice_tests"].set_index("test")
        rows = []
        for name, (structured, isolating) in EXPERIMENTS.items():
            if (test := advantage_test(name)) in tests.index:
                gain = accuracy[structured] - accuracy[isolating]
                low, high = tests["difference_low"][test], tests["difference_high"][test]
                right = gain.between(max(low, _LEAST_ADVANTAGE), high)
                rows += pattern_rows(advantage_pattern(name), "difference in accuracy", gain, low, right)
        return rows


def advantage(structured: Floats, isolating: Floats) -> dict[str, Any]:
    """Return Welch's test of two groups' accuracies, with Cohen's d on the pooled spread."""
    gain, people = difference(mean_of(structured), mean_of(isolating)), len(structured) + len(isolating)
    pooled = np.sqrt(ratio(sum(scores.var() * len(scores) for scores in (structured, isolating)), people - 2))
    row = {"method": "Welch's t", "participants": people} | gain.columns("difference") | gain.test()
    return row | {"cohens_d": float(ratio(gain.value, pooled)) if np.isfinite(gain.test()["t"]) else np.nan}
