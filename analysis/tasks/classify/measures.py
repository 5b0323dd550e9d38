"""Classification: learning curves, errors and trials to criterion, and the transfer test."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, cast

import numpy as np
import pandas as pd

from ....models import Model
from ....models.arrays import Booleans, Floats
from ....models.classification import Problems
from ....stimuli.published import OBSERVED
from ....stimuli.trial import STUDY
from ...data.criterion import CRITERION, reached_criterion
from ...display.text import clean
from ...fitting.evidence import Evidence
from ...fitting.group import Cells, GroupFit, Orders
from ...statistics.intervals import mean_of, percentiles, with_interval
from ...statistics.stacking import Tables, stack
from ..sample import Sample
from ..summary import StudySequence, Summary, cell_sums
from .orders import reshuffled
from .problems import RUN, problem_means, problem_tests, transfer_errors, transfer_residuals, transfer_table

# Curves are fitted this far, as those that SUSTAIN's authors fitted end here.
FITTED_TRIALS = 256
_STRETCHES = ((1, 16), (17, 48), (49, 112), (113, 240))


class ClassifySummary(Summary):
    """People who reached the criterion count as error-free afterwards in a curve, but never in a likelihood."""

    # Simulated learners of each problem: to try many starts, in the search, at its end, and for the reported curve.
    learners = (6, 24, 72, 600)

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self.data = cast(Problems, sample.responses.data)
        trials = sample.trials.reset_index(drop=True).assign(person=sample.person)
        is_scored = trials["response"].notna() & trials["correct_response"].notna()
        trials["error"] = (trials["response"] != trials["correct_response"]).astype(float).where(is_scored)
        self.tests, study = trials[trials["phase"] != STUDY], trials[trials["phase"] == STUDY]
        study = study.assign(place=study.groupby(RUN).cumcount() + 1)
        self.study = study.assign(block=self.curve_blocks(study))
        errors = self.study.groupby(RUN)["error"]
        # Someone who only watched has no count of errors, which is not the same as none.
        self.runs = pd.DataFrame({"trials": errors.size(), "errors": errors.sum(min_count=1)})
        reached = reached_criterion(sample.trials.assign(participant=sample.person)).droplevel("task")
        reached = reached.rename_axis(RUN).reindex(self.runs.index, fill_value=False)
        has_none = self.study[CRITERION].isin([0]).groupby([self.study[name] for name in RUN]).all()
        self.runs["reached_criterion"] = reached.astype(float).mask(has_none | self.runs["errors"].isna())

    def curve_blocks(self, study: pd.DataFrame) -> "pd.Series[int]":
        """Return the point of the curve that each study trial belongs to."""
        return study["block"]

    @cached_property
    def block_sizes(self) -> "pd.Series[int]":
        """The number of trials in each problem's blocks. These are the cells of the curves."""
        return self.study.groupby([*RUN, "block"]).size().groupby(["condition", "block"]).max()

    @cached_property
    def curves(self) -> pd.DataFrame:
        """Each person's share of errors, with a column for each problem and block."""
        by_block, cells = self.study.groupby([*RUN, "block"])["error"], self.block_sizes.index
        people = range(len(self.sample.people))
        errors, answered, shown = (
            count.unstack(["condition", "block"]).reindex(index=people, columns=cells).fillna(0)
            for count in (by_block.sum(), by_block.count(), by_block.size())
        )
        reached = self.runs["reached_criterion"].unstack("condition").reindex(people).fillna(0)
        spared = (self.block_sizes - shown) * reached[cells.get_level_values("condition")].to_numpy()
        return errors / (answered + spared).replace(0, np.nan)

    @cached_property
    def _is_fitted(self) -> "pd.Series[bool]":
        before = self.block_sizes.groupby("condition").cumsum() - self.block_sizes
        return before < FITTED_TRIALS

    @property
    def has_means(self) -> bool:
        """People who only watch their training have no learning curve."""
        return bool(self.study["error"].notna().any())

    def fresh_orders(self, sizes: "pd.Series[int]", learners: int, random: np.random.Generator) -> Any:
        """Return `learners` trial orders for each problem in turn, with blocks of these sizes."""
        return reshuffled(self.data, self.study, sizes, learners, random)

    def cells(self, seed: int) -> Cells:
        """Fit the curves with fresh trial orders, as people's own end when they stop."""
        random, sizes = np.random.default_rng(seed), self.block_sizes

        def orders(learners: int, used: "pd.Series[int]") -> Orders:
            data = self.fresh_orders(used, learners, random)
            cell, share = np.zeros(data.rows.shape, int), np.zeros(data.rows.shape)
            for n, (_, blocks) in enumerate(used.groupby("condition")):
                theirs = np.s_[n * learners : (n + 1) * learners, : blocks.sum()]
                cell[theirs] = sizes.index.get_indexer(blocks.index).repeat(blocks)
                share[theirs] = 1 / (learners * blocks.to_numpy().repeat(blocks))
            return Orders(data, lambda correct: 1 - cell_sums(correct, cell, share, len(sizes)))

        screen, search, finish, report = self.learners
        fitted = sizes[self._is_fitted]
        more = orders(finish, fitted), orders(report, sizes)
        searched, few = orders(search, fitted), orders(screen, fitted)
        people, is_fitted = self.curves.to_numpy(), self._is_fitted.to_numpy()
        return Cells(self.sample.kind, people, is_fitted, searched, more_orders=more, few_orders=few)

    def expected(self, model: Model, evidence: Evidence, included: Booleans) -> Floats:
        """Return every category's probability on each of the sample's trials, shaped (trials, categories)."""
        most = max(len(structure.categories) for structure in self.data.structures)
        by_category = [
            evidence.fits[0].predict(model, self.data.asking(category)) for category in range(most)
        ]
        return np.stack(by_category, axis=-1)[self.data.rows >= 0]

    def tables(
        self,
        models: Mapping[str, Model],
        group: Mapping[str, GroupFit],
        expected: Mapping[str, Floats],
        seed: int,
    ) -> Tables:
        """Return the curves beside the models', each problem's measures and their tests, and the transfer test."""
        keys = {
            name: self.block_sizes.index.get_level_values(name).to_numpy() for name in ("condition", "block")
        }
        curves = [keys | {"source": OBSERVED} | mean_of(self.curves.to_numpy()).columns("error", 0, 1)]
        for name, fit in group.items():
            # Beyond the fitted blocks the curve is not refitted, so it has no interval.
            ends = np.where(self._is_fitted, percentiles(fit.replicates).clip(0, 1), np.nan)
            curves.append(keys | {"source": name} | with_interval("error", fit.predicted, ends))
        ids = self.sample.people["participant"].to_numpy()
        by_person = stack([{"participant": ids[:, None]} | keys | {"error": self.curves.to_numpy()}])
        runs = self.runs.reset_index()
        runs.insert(0, "participant", ids[runs.pop("person")])
        tables = {
            "learning_curves": stack(curves).dropna(subset="error"),
            "learning_curves_by_participant": by_person.dropna(subset="error"),
            "problems": problem_means(self.runs),
            "problems_by_participant": runs,
            "problem_tests": problem_tests(self.runs),
            "transfer": transfer_table(self.tests, self.data.structures, expected),
        }
        return {name: table for name, table in tables.items() if len(table)}

    def residuals(self, expected: Floats) -> pd.DataFrame:
        """Return residual errors over stretches of trials that double in length, and residual transfer choices."""
        correct = self.data.correct[self.data.rows >= 0][self.study.index]
        extra = self.study["error"] - (1 - expected[self.study.index, correct])
        columns = {}
        for name, trials in self.study.assign(extra=extra).groupby("condition"):
            for first, last in _STRETCHES:
                stretch = trials[trials["place"].between(first, last)]
                by_person = stretch.groupby("person")["extra"].sum(min_count=1)
                # Dividing by the trials that a person took would favour those who were lucky and stopped early.
                length = min(last, trials["place"].max()) - first + 1
                columns[f"error rate on trials {first} to {first + length - 1} of {name}"] = (
                    by_person / length
                )
        columns |= self._repeated_errors(extra)
        columns |= transfer_residuals(self.tests, self.data.structures, expected)
        return pd.DataFrame(columns).dropna(axis=1, how="all")

    def least_errors(self, expected: Floats) -> dict[str, float]:
        """Return those of the transfer choices, in which everyone may well do the same."""
        return transfer_errors(self.tests, self.data.structures, expected)

    def _repeated_errors(self, extra: "pd.Series[float]") -> dict[str, Any]:
        """People who test rules or memorise items can have a model's curve, but not its sequence of errors."""
        study, (_, last) = self.study, _STRETCHES[2]
        was_wrong = (
            (study.groupby([*RUN, "item"])["error"].shift() == 1) & (study["place"] <= last) & extra.notna()
        )
        # Dividing by the group's mean count, and not by a person's own, keeps a true model's mean at 0.
        chances = was_wrong.groupby(study["person"]).sum().mean()
        repeats = extra.where(was_wrong, 0).groupby(study["person"]).sum()
        return {"error rate on items that they last got wrong": repeats / chances} if chances else {}

    def study_sequence(self, couplet: str | None) -> StudySequence:
        """Return the first problem's items with their feedback."""
        place = self.data.problem[0, 0]
        structure, taught = (
            self.data.structures[place],
            (self.data.problem[0] == place) & (self.data.labels[0] >= 0),
        )
        items = self.data.items[0, taught, : len(structure.values)]
        return StudySequence(clean(structure.name), items, self.data.labels[0, taught])

    def measures(self) -> dict[str, Any]:
        """Return the trials taken, the errors made, and 1 where the criterion was reached: by problem, if several."""
        people = range(len(self.sample.people))
        runs = self.runs.join(1 - self.tests.groupby(RUN)["error"].mean().rename("test_accuracy")).dropna(
            axis=1, how="all"
        )
        if "reached_criterion" not in runs:
            runs = runs.drop(columns="trials")
        if not runs.index.get_level_values("person").has_duplicates:
            return {
                str(name): values.droplevel("condition").reindex(people).to_numpy(float)
                for name, values in runs.items()
            }
        wide = runs.unstack("condition").reindex(people)
        return {
            f"{name} in {problem}": wide[name, problem].to_numpy(float)
            for name, problem in cast(pd.MultiIndex, wide.columns).tolist()
        }

    def headline(self) -> dict[str, float]:
        """Return each problem's mean error over the fitted blocks."""
        means = self.curves.mean()[self._is_fitted].groupby("condition").mean()
        return {f"mean error, {name}": float(error) for name, error in means.items()}
