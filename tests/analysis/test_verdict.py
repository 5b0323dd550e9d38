"""The people here are made apart from the package, and the right verdict is known from how they were made."""

import numpy as np
import pandas as pd
import pytest
from invented_people import animals, city_w

import cityw
from cityw.analysis.fitting.ranking import Ranking
from cityw.analysis.pipeline.verdict import group_sentences
from cityw.models import MODELS


def verdict_of(trials):
    return cityw.analyze(trials).tables["verdicts"].iloc[0]


@pytest.mark.parametrize(
    ("kind", "best"), [("guessing", "baseline-constant"), ("never-learning", "baseline-prior")]
)
def test_people_who_learn_nothing_crown_no_model(kind, best):
    verdict = verdict_of(city_w(kind, 0, people=20)[0])
    assert verdict["best"] == best
    assert verdict["verdict"].startswith("No model beats a baseline")
    assert "bootstrap" not in verdict["verdict"]


def test_people_who_revise_once_are_a_misfit_and_the_verdict_says_where():
    verdict = verdict_of(city_w("revising-once", 0)[0])
    assert not verdict["adequate"]
    assert "still misfits: people’s" in verdict["verdict"]
    assert "at category size" in verdict["verdict"]


def test_untidy_integration_people_get_both_of_city_ws_answers():
    verdict = verdict_of(city_w("integration", 0, people=84, untidy=True)[0])
    assert verdict["best"] == "integration"
    assert "The learning rate falls" in verdict["verdict"]
    assert "confusion in memory or a narrow use of the scale" in verdict["verdict"]


def test_bayesian_people_show_no_conservatism_even_beside_someone_who_always_says_50():
    trials = city_w("bayesian", 0, people=25)[0]
    trials.loc[(trials["participant"] == "sim025") & (trials["phase"] == "test"), "response"] = 50
    tables = cityw.analyze(trials).tables
    assert tables["participants"]["status"].iloc[-1] == "excluded"
    assert tables["verdicts"][["best", "best_with_everyone"]].iloc[0].tolist() == ["bayesian", "bayesian"]
    assert tables["patterns"].query("pattern == 'conservatism'")["result"].iloc[0] == "not shown"
    assert tables["parameters"].query("parameter == 's'")["low"].item() == 0
    assert tables["population"].query("parameter == 's'")["centre_low"].item() == 0
    constant = tables["participant_fits"].query("participant == 'sim025'")
    assert np.ptp(constant["log_likelihood"]) < 0.5


def test_sustain_leads_heits_models_on_people_with_other_parameters():
    ranks = (
        cityw.analyze(animals("sustain", 0, people=48, tau=0.6)[0])
        .tables["comparison"]
        .set_index("model")["rank"]
    )
    assert ranks["sustain"] < ranks[["bayesian", "linear-operator", "integration", "network"]].min()


@pytest.mark.parametrize(("lead", "best", "decided"), [(0.1, "bayesian", False), (3, "integration", True)])
def test_a_larger_model_is_named_only_if_separated_from_the_one_inside_it(lead, best, decided):
    models = {name: MODELS[name] for name in ("bayesian", "integration", "network")}
    aic = np.column_stack([np.zeros(20), np.tile([1, -1], 10) - lead, np.full(20, 9.0)])
    ranking = Ranking(models, aic)
    assert (list(models)[ranking.best], ranking.decided) == (best, decided)


def test_the_verdict_says_when_the_groups_means_favour_another_model():
    fits = pd.DataFrame({"model": ["network", "integration"], "cells": 50, "k": 4, "rmse": [0.04, 0.02]})
    fits["sse"] = 50 * fits["rmse"] ** 2
    assert "favour Integration (RMSE .020, against .040)" in group_sentences(fits, "network", MODELS)[0]
    assert group_sentences(fits, "integration", MODELS) == []


def test_the_simpler_model_is_not_named_past_a_third_or_when_a_hold_parts_them():
    models = {name: MODELS[name] for name in ("bayesian", "integration", "network")}
    larger = np.tile([3.0, -3.0], 10) - 0.5
    assert Ranking(models, np.column_stack([np.zeros(20), larger, np.full(20, -0.2)])).best == 1
    aic = np.column_stack([np.zeros(20), larger, np.ones(20)])
    assert Ranking(models, aic).best == 0
    assert Ranking(models, aic, {"integration": {"s": 0.1}}).best == 1
