import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import cityw
from cityw.analysis.fitting.people import fit_people
from cityw.analysis.tasks import samples
from cityw.models import MODELS

FIVE = ["bayesian", "linear-operator", "integration", "network", "sustain"]


@pytest.fixture(scope="module")
def people():
    return cityw.simulate("city-w", "integration", 6, seed=5, spread=0.4, noise=0.3, offset=0.03)


def censored_normal(predicted, ratings, offset, noise):
    normal = stats.norm(predicted + offset, noise)
    return np.select(
        [ratings == 0, ratings == 1], [normal.logcdf(0), normal.logsf(1)], normal.logpdf(ratings)
    ).sum()


@pytest.mark.parametrize("name", FIVE)
def test_the_likelihood_is_scipys_censored_normal(people, name):
    trials = people[people["participant"] == "sim001"].copy()
    trials.loc[trials["trial"].isin([3, 250]), "response"] = np.nan
    fit = cityw.fit(trials, name).iloc[0]
    rated = trials["response"].notna()
    predicted = cityw.predict(trials, name, **fit[list(MODELS[name].use("city-w").free)])
    expected = censored_normal(predicted[rated], trials["response"][rated] / 100, fit["offset"], fit["noise"])
    assert fit["n"] == 98
    assert fit["log_likelihood"] == pytest.approx(expected, abs=1e-8)
    assert fit["aic"] == pytest.approx(2 * fit["k"] - 2 * expected)
    assert fit["bic"] == pytest.approx(np.log(98) * fit["k"] - 2 * expected)


@pytest.mark.parametrize(
    ("task", "name"), [("animals", "network"), ("animals", "sustain"), ("six-types", "sustain")]
)
def test_the_choice_likelihood_is_bernoulli_with_a_lapse(task, name):
    trials = cityw.simulate(task, name, seed=2, lapse=0.1)
    fit = cityw.fit(trials, name, effort=0.2).iloc[0]
    p = cityw.predict(trials, name, **fit[[*MODELS[name].use(task).defaults, "lapse"]]).dropna()
    correct = (trials["response"] == trials["correct_response"])[p.index]
    assert fit["log_likelihood"] == pytest.approx(
        stats.bernoulli(p).logpmf(correct.astype(int)).sum(), abs=1e-8
    )


@pytest.mark.parametrize("name", ["linear-operator", "integration", "network"])
def test_scipys_differential_evolution_finds_nothing_better(people, name):
    responses, model = samples(people)[0].responses.take([1]), MODELS[name]
    ratings = responses.observed[0]

    def loss(points):
        values = {
            each.name: row.reshape(1, -1, 1) for each, row in zip(model.parameters, points, strict=False)
        }
        mean, noise = (
            model.learn(responses.data, values)(values)[0] + points[-2][:, None],
            points[-1][:, None],
        )
        z = (ratings - mean) / noise
        return -np.select(
            [ratings == 0, ratings == 1],
            [stats.norm.logcdf(z), stats.norm.logsf(z)],
            stats.norm.logpdf(z) - np.log(noise),
        ).sum(axis=1)

    bounds = [(each.low, each.high) for each in model.parameters] + [(-0.5, 0.5), (0.01, 1)]
    theirs = optimize.differential_evolution(
        loss, bounds, rng=0, tol=1e-5, vectorized=True, updating="deferred", polish=False
    )
    assert fit_people(responses, model, {}).log_likelihood[0] >= -theirs.fun - 0.01


@pytest.mark.parametrize("name", FIVE)
def test_a_larger_search_finds_nothing_better(people, name):
    ours, thorough = (cityw.fit(people, name, effort=effort)["log_likelihood"] for effort in (1, 5))
    assert (thorough - ours).max() < 0.01


def test_a_model_never_fits_worse_than_one_inside_it():
    trials = cityw.simulate("city-w", "bayesian", 40, seed=1, spread=0.8)
    fits = {
        name: cityw.fit(trials, name)["log_likelihood"]
        for name in ("bayesian", "integration", "integration-decay")
    }
    assert (fits["integration"] >= fits["bayesian"] - 1e-9).all()
    assert (fits["integration-decay"] >= fits["integration"] - 1e-9).all()


@pytest.mark.parametrize(
    ("name", "truth"),
    [
        ("bayesian", {"q": 0.8, "G": 6}),
        ("linear-operator", {"q": 0.65, "beta": 0.15}),
        ("integration", {"q": 0.9, "G": 7, "s": 0.15}),
        ("network", {"q": 0.5, "beta": 0.2, "theta": 2}),
        ("network-falling", {"q": 0.5, "beta": 0.3, "theta": 2, "fall": 0.4}),
        ("integration-decay", {"q": 0.9, "G": 3, "s": 0.15, "decay": 0.15}),
        ("sustain", {"d": 1.6, "eta": 0.11, "prior": 0.6}),
    ],
)
@pytest.mark.parametrize("by", ["participant", "group"])
def test_parameters_come_back_from_quiet_data(name, truth, by):
    trials = cityw.simulate("city-w", name, 6, seed=1, noise=0.005, **truth)
    assert cityw.fit(trials, name, by=by)[list(truth)].median().to_dict() == pytest.approx(truth, rel=0.1)


def test_a_persons_fit_does_not_depend_on_the_others(people):
    together = cityw.fit(people, "sustain").iloc[[2]].reset_index(drop=True)
    pd.testing.assert_frame_equal(
        cityw.fit(people[people["participant"] == "sim003"], "sustain"), together, atol=1e-6
    )


def test_held_parameters_are_not_counted(people):
    held = cityw.fit(people, "integration", s=0, offset=0)
    assert (held["k"] == 3).all()
    assert (held[["s", "offset"]] == 0).all(axis=None)
    assert held["log_likelihood"].to_numpy() == pytest.approx(
        cityw.fit(people, "bayesian", offset=0)["log_likelihood"], abs=1e-3
    )


def test_flags_name_bounds_and_what_cannot_be_identified(people):
    before_study = people[people["block"] == 0]
    assert cityw.fit(before_study, "bayesian")["flags"].str.contains("G not identified").all()
    certain = cityw.simulate("city-w", "bayesian", seed=1, q=1, G=400, noise=0)
    assert "noise at a bound" in cityw.fit(certain, "bayesian")["flags"].item()


def test_a_person_with_no_responses_keeps_a_row(people):
    silent_one = people.assign(response=people["response"].mask(people["participant"] == "sim002"))
    assert cityw.fit(silent_one, "bayesian").set_index("participant").loc[
        "sim002", ["n", "flags"]
    ].tolist() == [0, "no responses"]


def test_heits_method_ties_q_to_the_first_block():
    """Heit (1995): q = .5 + half the first bias, times (1 + s) / (1 - s); and q = logit of that over theta.

    These people are alike and stay clear of the ends of the scale, so his plain equations apply.
    """
    people = cityw.simulate("city-w", "integration", 6, seed=5, noise=0.03, offset=0.03)
    tests = people[people["phase"] == "test"]
    first = tests[tests["block"] == 0].groupby("congruent")["response"].mean() / 100
    half = (first[True] - first[False]) / 2
    bayesian, integration, network = (
        cityw.fit(people, name, by="group").iloc[0] for name in ("bayesian", "integration", "network")
    )
    assert bayesian["offset"] == pytest.approx(tests["response"].mean() / 100 - 0.5, abs=0.002)
    assert bayesian["q"] == pytest.approx(0.5 + half, abs=0.002)
    assert integration["q"] == pytest.approx(
        0.5 + half * (1 + integration["s"]) / (1 - integration["s"]), abs=0.004
    )
    assert network["q"] == pytest.approx(np.log((0.5 + half) / (0.5 - half)) / network["theta"], abs=0.01)

    cells = [tests[name] for name in ("block", "congruent", "observed")]
    errors = cityw.predict(people, "bayesian", **bayesian[["q", "G", "offset"]]) - tests["response"] / 100
    assert bayesian["rmse"] == pytest.approx(np.sqrt((errors.groupby(cells).mean() ** 2).mean()), rel=0.05)


def test_the_group_fit_does_not_take_the_ends_of_the_scale_for_conservatism():
    """With this much noise, the plain equations give Bayesian people an s of about .15."""
    fit = cityw.fit(cityw.simulate("city-w", "bayesian", 60, seed=1, noise=0.35), "integration", by="group")
    assert fit["s"].item() < 0.05
    assert fit["s_low"].item() == 0


@pytest.mark.parametrize(("name", "most"), [("sustain", 0.040), ("alcove", 0.143), ("rational", 0.185)])
def test_a_fit_to_the_real_six_types_holds_on_fresh_orders(real_data, name, most):
    """Against Nosofsky et al.'s (1994) curves, catlearn's best ALCOVE has a summed squared error of .142.

    An independent rational model has .184, and SUSTAIN's published parameters give .067.
    """
    fit = cityw.fit(cityw.load(real_data / "nosofsky_1994_trials.csv"), name, by="group").iloc[0]
    values = fit[list(MODELS[name].use("six-types").free)]
    published = pd.read_csv(real_data / "nosofsky_1994_curves.csv")["error"].to_numpy().reshape(6, 16)
    items = np.array(np.unravel_index(range(8), (2, 2, 2))).T
    random, sse = np.random.default_rng(99), 0
    for curve, labels in zip(
        published, ["00001111", "00111100", "11100100", "11101000", "11100001", "10010110"], strict=True
    ):
        order = random.permuted(np.tile(np.arange(8), (4000, 32, 1)), axis=2).reshape(4000, -1)
        learners = getattr(cityw.models, name).trace(
            items[order], np.array(list(labels), int)[order], **values
        )
        sse += np.sum((1 - learners.p_correct.mean(axis=0).reshape(16, 16).mean(axis=1) - curve) ** 2)
    assert sse <= most


def test_a_cell_missing_from_a_bootstrap_sample_is_not_a_rating_of_zero():
    trials = cityw.simulate(
        "city-w", "bayesian", 4, seed=4, noise=0.02, settings=cityw.Settings(city_w={"draw": "free"})
    )
    assert cityw.fit(trials, "bayesian", by="group")["q_low"].item() > 0.7
