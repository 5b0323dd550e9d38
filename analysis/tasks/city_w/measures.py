"""City W: cell means, sensitivity and bias (Heit's Figure 1 and Table 2), and his ANOVA."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

import numpy as np
import pandas as pd

from ....models import Model
from ....models.arrays import Booleans, Floats
from ....models.encoding import CityW
from ....models.sustain.ratings import CONGRUENT_PAIRS
from ....stimuli.errors import CitywError, choose
from ....stimuli.published import OBSERVED
from ....stimuli.trial import STUDY
from ...display.text import clean
from ...fitting.group import Cells, GroupFit, Orders, fit_group
from ...fitting.population import PopulationFit, Sampler
from ...fitting.ranking import Ranking
from ...statistics.anova import repeated_measures
from ...statistics.intervals import ALPHA, Estimate, mean_of, percentiles, pseudo_values, ratio, with_interval
from ...statistics.stacking import Tables, stack
from ..sample import Sample
from ..summary import StudySequence, Summary, cell_sums, pattern_rows, person_sums
from .priors import prior_table

MEASURES = ("sensitivity", "bias")


def line_weights(proportions: Floats, present: Booleans) -> Floats:
    """Return the weights that turn a block's cell means into sensitivity and bias.

    `present` is (..., congruence, proportion), incongruent first, and the result is (..., 2, cells).
    They are the slope of, and the gap between, two parallel lines through the cells that are there. With every
    cell, that is the mean of the two lines' slopes and the mean of congruent minus incongruent.
    """
    design = np.column_stack(
        [np.tile(proportions, 2), np.repeat([0, 1], len(proportions)), np.ones(2 * len(proportions))]
    )
    used = design * present.reshape(*present.shape[:-2], -1, 1)
    weights = np.linalg.pinv(used)
    estimable = np.abs(weights @ used - np.eye(3)).max(axis=-1, keepdims=True) < 1e-6
    return np.where(estimable, weights, np.nan)[..., :2, :]


def heit_anchors(means: Floats, first_bias: Floats) -> Floats:
    """Return the first block's congruent rating, less the offset; and the offset, grand mean - .5."""
    needed = np.flatnonzero(~(np.abs(first_bias) < 1e-9))
    first = 0.5 + means[:, needed] @ first_bias[needed] / 2
    return np.column_stack([first, mean_of(means.T).value - 0.5])


class CityWSummary(Summary):
    """Cells are ordered by block, congruence and observed proportion."""

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self._weight = sample.responses.weight
        self.blocks, block = np.unique(sample.column("block", int), return_inverse=True)
        self.proportions, level = np.unique(sample.column("observed", float).round(6), return_inverse=True)
        self.shape = (len(self.blocks), 2, len(self.proportions))
        self._cell = np.ravel_multi_index((block, sample.column("congruent", int), level), self.shape)
        self._counts = person_sums(self._weight, self._cell, int(np.prod(self.shape)))
        self.means = self._person_means(sample.responses.observed)
        self._lines = line_weights(self.proportions, self._counts.sum(axis=0).reshape(self.shape) > 0)
        self._personal_lines = line_weights(self.proportions, (self._counts > 0).reshape(-1, *self.shape))

    @cached_property
    def sizes(self) -> Any:
        """Return how many members of each category had been studied at each test block."""
        trials = self.sample.trials
        studied = np.bincount(self.sample.person, trials["phase"] == STUDY).argmax()
        longest = trials[self.sample.person == studied]
        blocks = longest.loc[longest["phase"] == STUDY, "block"].to_numpy()
        sizes = np.round(
            (blocks <= self.blocks[:, None]).sum(axis=1) / (2 * longest["couplet"].nunique())
        ).astype(int)
        if len(set(sizes)) < len(sizes):
            raise CitywError("city-w: the participants differ in how their blocks are numbered")
        return sizes

    @property
    def cell_keys(self) -> dict[str, Any]:
        """Return the columns that name each cell."""
        grid = np.meshgrid(self.sizes, [False, True], self.proportions, indexing="ij")
        return dict(zip(("category_size", "congruent", "observed"), map(np.ravel, grid), strict=True))

    def _person_means(self, ratings: Floats) -> Floats:
        return np.asarray(
            ratio(person_sums(ratings * self._weight, self._cell, self._counts.shape[1]), self._counts)
        )

    def _measure(self, means: Floats, lines: Floats) -> Floats:
        """Turn (..., cells) into (..., blocks, 2)."""
        cells = np.nan_to_num(means).reshape(
            *means.shape[:-1], len(self.blocks), 2 * len(self.proportions), 1
        )
        return np.asarray(lines @ cells)[..., 0]

    def measure_people(self, ratings: Floats) -> Floats:
        """Turn a rating for each trial into each person's sensitivity and bias, shaped (people, blocks, 2)."""
        return self._measure(self._person_means(ratings), self._personal_lines)

    @cached_property
    def personal(self) -> Estimate:
        """Return each person's sensitivity and bias, with errors from their scatter within cells."""
        fitted = np.take_along_axis(np.nan_to_num(self.means), self._cell, axis=1)
        df = self._weight.sum(axis=1) - (self._counts > 0).sum(axis=1)
        scatter = ratio(((self.sample.responses.observed - fitted) ** 2 * self._weight).sum(axis=1), df)
        variance = self._measure(ratio(1, self._counts), self._personal_lines**2) * scatter[:, None, None]
        df = np.where(df > 0, df, np.nan)[:, None, None]
        return Estimate(self._measure(self.means, self._personal_lines), np.sqrt(variance), df)

    @cached_property
    def group(self) -> Estimate:
        """Return the sensitivity and bias of the group's cell means, shaped (blocks, 2)."""
        if len(self.means) == 1:
            return Estimate(*(part[0] for part in self.personal))
        pseudo = pseudo_values(self.means)
        lone = self._measure(((self._counts > 0).sum(axis=0) == 1).astype(float), self._lines**2) > 0
        spread = mean_of(self._measure(pseudo, self._lines))
        value = self._measure(mean_of(self.means).value, self._lines)
        return Estimate(value, np.where(lone, np.nan, spread.error), spread.df)

    def cells(self, seed: int) -> Cells:
        """Heit's method: every cell mean, with q tied to the first block where that came before any study."""
        counts = self._counts * (self._counts > 0).sum(axis=0)
        share = np.nan_to_num(ratio(self._weight, np.take_along_axis(counts, self._cell, axis=1)))
        first_bias = self._lines[0, 1] if self.sizes[0] == 0 else np.full_like(self._lines[0, 1], np.nan)
        return Cells(
            self.sample.kind,
            self.means,
            np.ones(counts.shape[1], bool),
            Orders(
                self.sample.responses.data,
                lambda predicted: cell_sums(predicted, self._cell, share, counts.shape[1]),
            ),
            lambda means: heit_anchors(means, first_bias),
        )

    def fit_group(
        self,
        model: Model,
        hold: Mapping[str, float],
        refits: Floats,
        seed: int,
        people: PopulationFit | None = None,
    ) -> GroupFit:
        """Heit's method, allowing for two things that flatten a group's means, and would pass for conservatism.

        Ratings stop at the ends of the scale, and people differ. The fit to the individual trials says how far
        that moves each cell from the plain prediction for the typical person.
        """
        people, cells = people or Sampler(self.sample.responses, model, hold, seed).fit(), self.cells(seed)
        # With few people the population's own centre leans toward its prior, which would pass for a shift.
        centre = np.average(people.people.samples.mean(axis=1), axis=0, weights=people.people.on_task + 1e-9)
        typical: dict[str, Any] = {**people.held, **people.values(centre)}
        plain = model.predict(self.sample.responses.data, typical) + typical["offset"]
        moved = people.people.on_task[:, None] * (people.following[:, : plain.shape[1]] - plain)
        shift = cells.orders.summarise(moved[:, None])[0]
        fit = fit_group(replace(cells, people=cells.people - shift), model, hold, refits)
        return replace(fit, predicted=fit.predicted + shift, replicates=fit.replicates + shift)

    def tables(
        self,
        models: Mapping[str, Model],
        group: Mapping[str, GroupFit],
        expected: Mapping[str, Floats],
        seed: int,
    ) -> Tables:
        """Return Table 2, Figure 1's points, the same for each person, the ANOVA and the priors."""
        keys = self.cell_keys
        points = [keys | {"source": OBSERVED} | mean_of(self.means).columns("rating", 0, 1)]
        table = [{"category_size": self.sizes, "source": OBSERVED} | _split(self.group.columns("value"))]
        for name, fit in group.items():
            points.append(
                keys | {"source": name} | with_interval("rating", fit.predicted, percentiles(fit.replicates))
            )
            measured = (
                self._measure(fit.predicted, self._lines),
                percentiles(self._measure(fit.replicates, self._lines)),
            )
            table.append(
                {"category_size": self.sizes, "source": name} | _split(with_interval("value", *measured))
            )

        who = {"participant": self.sample.people[["participant"]].to_numpy(), "category_size": self.sizes}
        by_person = [who | {"source": OBSERVED} | _split(self.personal.columns("value"))]
        for name, ratings in expected.items():
            by_person.append(who | {"source": name} | _split({"value": self.measure_people(ratings)}))
        return {
            "sensitivity_bias": stack(table),
            "sensitivity_bias_by_participant": stack(by_person),
            "cell_means": stack(points)[np.tile(self._counts.any(axis=0), len(points))],
            "anova": self.anova(),
        } | prior_table(self.sample.trials)

    def anova(self) -> pd.DataFrame:
        """Return Heit's three-way ANOVA, or no rows and a note on why not."""
        factors, present = ("congruent", "observed", "block"), (self._counts > 0).sum(axis=0)
        if min(self.shape) < 2 or present.min() < 2:
            needed = (
                "two test blocks, and two people in every cell of congruence, observed proportion and block. "
                "For that, each share, such as .25, needs its opposite, .75"
            )
            self.notes.append(
                f"The ANOVA cannot be run: it needs {needed if len(self.means) > 1 else 'two people or more'}."
            )
            return repeated_measures(np.zeros((2, 2, 2, 2)), factors).assign(method="")[:0]
        method = "repeated measures"
        if missing := int((self._counts == 0).sum()):
            method += " on jackknife pseudo-values of the available cells"
            self.notes.append(
                f"{missing} of the participants' {self._counts.size} City W cells have no rating. Nobody is dropped: "
                "the ANOVA uses jackknife pseudo-values of the available cells. Read its corrected p values."
            )
        cells = pseudo_values(self.means).reshape(-1, *self.shape).transpose(0, 2, 3, 1)
        return repeated_measures(cells, factors).assign(method=method)

    def measures(self) -> dict[str, Any]:
        """Return sensitivity and bias at each category size."""
        return {
            f"{name}_{size}": self.personal.value[:, block, n]
            for n, name in enumerate(MEASURES)
            for block, size in enumerate(self.sizes)
        }

    def final_measures(self) -> dict[str, Any]:
        """Return the last block's sensitivity and bias."""
        return {f"{name}_in_the_last_block": self.personal.value[:, -1, n] for n, name in enumerate(MEASURES)}

    def within_cells(self) -> pd.DataFrame:
        """Return the cell means, as in `anova`. Groups' blocks are matched by their category size."""
        keys = self.cell_keys
        levels = {
            "congruent": keys["congruent"],
            "observed": keys["observed"],
            "block": keys["category_size"],
        }
        return pd.DataFrame(pseudo_values(self.means), columns=pd.MultiIndex.from_frame(pd.DataFrame(levels)))

    def headline(self) -> dict[str, float]:
        """Return the last block's sensitivity and bias."""
        return {f"{name} in the last block": self.group.value[-1, n] for n, name in enumerate(MEASURES)}

    def residuals(self, expected: Floats) -> pd.DataFrame:
        """Return the residual sensitivity and bias at each category size."""
        residual = self.personal.value - self.measure_people(expected)
        return pd.DataFrame(
            {
                f"{name} at category size {size}": residual[:, block, n]
                for n, name in enumerate(MEASURES)
                for block, size in enumerate(self.sizes)
            }
        )

    def patterns(self, tables: Tables, expected: Mapping[str, Floats]) -> list[dict[str, Any]]:
        """People are conservative if their sensitivity grows less than their own Bayesian fit's. Bias lasts if above 0.

        A model is right if people's departures from their own fits of it average 0, within the 95% interval.
        """
        measured = {OBSERVED: self.personal.value} | {
            name: self.measure_people(predicted) for name, predicted in expected.items()
        }
        first = min(int(np.sum(self.sizes == 0)), len(self.sizes) - 1)
        growth = pd.DataFrame(
            {name: slopes[:, -1, 0] - slopes[:, first, 0] for name, slopes in measured.items()}
        )
        if first == len(self.sizes) - 1:
            growth[:] = np.nan
        bias = pd.DataFrame({name: slopes[:, -1, 1] for name, slopes in measured.items()})
        margins = {
            "conservatism": _lowest(growth["bayesian"] - growth[OBSERVED]),
            "lasting bias": _lowest(bias[OBSERVED]) if self.sizes[-1] else np.nan,
        }
        rows = []
        for name, measure, values in (
            ("conservatism", "growth in sensitivity after the first study block", growth),
            ("lasting bias", "bias in the last block", bias),
        ):
            departure = mean_of(values.sub(values[OBSERVED], axis=0).to_numpy()).test()["p"]
            rows += pattern_rows(
                name, measure, values.mean(), margins[name], pd.Series(departure >= ALPHA, values.columns)
            )
        return rows

    def study_sequence(self, couplet: str | None) -> StudySequence:
        """Each couplet has a network of its own, which starts with clusters on the congruent pairs."""
        names, data = sorted(set(self.sample.trials["couplet"])), cast(CityW, self.sample.responses.data)
        network = names.index(choose("couplet", couplet, names)) if couplet else 0
        studied = data.labels[0, network] >= 0
        about = f"the couplet “{clean(names[network])}”"
        return StudySequence(about, data.items[0, network, studied], start=CONGRUENT_PAIRS)

    def answers(self, ranking: Ranking) -> list[str]:
        """The design asks two things of Heit's four models, which are their four combinations."""
        falling, fixed = ("bayesian", "integration"), ("linear-operator", "network")
        compressed, plain = ("integration", "network"), ("bayesian", "linear-operator")
        if list(ranking.models)[ranking.best] not in falling + fixed:
            return []
        if ranking.side_beats(falling, fixed):
            rate = "The learning rate falls with experience."
        elif ranking.side_beats(fixed, falling):
            rate = "The learning rate stays fixed."
        else:
            rate = "These data do not show whether the learning rate falls."
        if any(ranking.holds.get(name, {}).keys() & {"s", "theta"} for name in compressed):
            return [rate]
        if ranking.side_beats(compressed, plain):
            return [
                rate,
                "Ratings are compressed toward 50%, which may be confusion in memory or a narrow use of the scale.",
            ]
        return [rate, "There is no reliable sign that ratings are compressed toward 50%."]


def _lowest(values: "pd.Series[float]") -> float:
    """Return the lower end of a mean's 95% interval."""
    return float(mean_of(np.asarray(values, float)).columns("mean")["mean_low"])


def _split(columns: dict[str, Any]) -> dict[str, Any]:
    """Turn `value` columns whose last axis is the measure into `sensitivity` and `bias` columns."""
    return {
        name.replace("value", measure): values[..., n]
        for n, measure in enumerate(MEASURES)
        for name, values in columns.items()
    }
