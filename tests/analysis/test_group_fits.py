import numpy as np
import pandas as pd
import pytest

import cityw
from cityw.analysis.fitting.flags import covers_most
from cityw.analysis.fitting.losses import SQUARES
from cityw.analysis.fitting.problem import Problem
from cityw.analysis.fitting.search import search_broadly
from cityw.models.base import Parameter


@pytest.fixture(scope="module")
def runs(real_data):
    """Lewandowsky's (2011) people did every type, so each run gets an ID of its own."""
    trials = pd.read_csv(real_data / "lewandowsky_2011_trials.csv")
    return trials.assign(participant=trials["participant"] + "-" + trials["condition"])


@pytest.fixture(scope="module")
def free_fits(runs):
    return [cityw.fit(runs, "sustain", by="group", seed=seed).iloc[0] for seed in (0, 1)]


def test_holding_a_parameter_does_not_beat_the_free_fit(runs, free_fits):
    """A valley near eta = 1 has an SSE of .29, and the best one lies near eta = .1."""
    held = cityw.fit(runs, "sustain", by="group", eta=0.1)["sse"].item()
    assert free_fits[0]["sse"] <= 1.02 * held


def test_a_flag_follows_from_the_interval_whatever_the_seed(free_fits):
    for fit in free_fits:
        assert fit["d_high"] - fit["d_low"] > 90  # of a range of 100
        assert "d not identified" in fit["flags"]
        assert fit["beta_high"] - fit["beta_low"] < 4  # of 40
        assert "beta not identified" not in fit["flags"]


@pytest.mark.parametrize(
    ("ends", "expected"),
    [((0, 100), True), ((15, 100), True), ((0, 50), True), ((3, 7), False), ((90, 100), False)],
)
def test_an_interval_covers_most_of_a_range_on_either_scale(ends, expected):
    """On the search scale, 0 to 50 is log(51) / log(101), or 85% of the range."""
    assert covers_most(Parameter("d", 1, 0, 100, knee=1), np.array(ends, float)) is expected


def test_a_broad_search_leaves_a_wide_valley_for_a_narrow_deeper_one():
    """The error is 0 at (.85, .15), and at least .3 in the valley around the start."""

    def learn(_, values):
        x, y = values["x"], values["y"]
        wide, narrow = 0.3 + np.hypot(x - 0.3, y - 0.6), 6 * np.hypot(x - 0.85, y - 0.15)
        return lambda _: np.minimum(wide, narrow)

    early = (Parameter("x", 0.3, 0, 1), Parameter("y", 0.6, 0, 1))
    problem = Problem(learn, np.zeros((1, 1)), np.zeros((1, 1)), np.ones((1, 1)), SQUARES, early, (), {})
    best = search_broadly([problem] * 3, problem.point({})).best()
    assert best.points.ravel() == pytest.approx([0.85, 0.15], abs=0.01)


def test_a_lone_person_who_rates_at_random_gives_no_model_a_falling_slope():
    """Heit's equations all rise with the observed proportion. This person may or may not be ignoring the task."""
    settings = cityw.Settings(city_w={"study_blocks": 1, "questions": 1})
    trials = cityw.simulate("city-w", "bayesian", 1, seed=5, settings=settings)
    is_test = trials["phase"] == "test"
    trials.loc[is_test, "response"] = np.random.default_rng(5).integers(10, 45, is_test.sum())
    table = cityw.analyze(trials).tables["sensitivity_bias"]
    assert table.query("source != 'observed' and category_size > 0")["sensitivity"].min() > -0.01
