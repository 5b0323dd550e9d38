import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cityw
from cityw.analysis.fitting import ranking as comparison
from cityw.analysis.pipeline import verdict
from cityw.analysis.statistics.anova import repeated_measures
from cityw.analysis.statistics.frequencies import model_frequencies
from cityw.analysis.statistics.intervals import mean_of, pseudo_values, resample, wilson
from cityw.analysis.tasks import samples, summarise
from cityw.analysis.tasks.animals.correlations import accuracy_tables, variance_table
from cityw.analysis.tasks.sample import Sample
from cityw.analysis.tasks.sort.measures import classify
from cityw.models import MODELS
from cityw.stimuli.structures import SORT_ITEMS


def tables_of(trials):
    return summarise(samples(trials)[0]).tables({}, {}, {}, 0)


@pytest.fixture(scope="module")
def independent(checks):
    return tables_of(cityw.load(checks / "city_w_simulated.csv"))


def test_sensitivity_and_bias_match_an_independent_computation(independent, checks):
    expected = pd.read_csv(checks / "city_w_sensitivity_bias.csv")
    assert independent["sensitivity_bias"][expected.columns].to_numpy() == pytest.approx(
        expected.to_numpy(), abs=1e-8
    )


def test_the_anova_matches_r(independent, checks):
    """Expected values are from car::Anova."""
    expected = pd.read_csv(checks / "city_w_anova.csv")
    pd.testing.assert_frame_equal(
        independent["anova"][expected.columns], expected, rtol=1e-6, atol=0, check_dtype=False
    )


def test_group_intervals_are_scipys_t_intervals(independent):
    own = independent["sensitivity_bias_by_participant"].query("category_size == 8")["bias"]
    row = independent["sensitivity_bias"].set_index("category_size").loc[8]
    assert (row["bias_low"], row["bias_high"]) == pytest.approx(
        tuple(stats.ttest_1samp(own, 0).confidence_interval())
    )


@pytest.mark.parametrize("draw", ["balanced", "free"])
def test_intervals_cover_the_truth(draw):
    """The Bayesian model's sensitivity is N / (N + G), and its bias (2q - 1) G / (N + G). Ratings stay off the ends."""
    settings = cityw.Settings(city_w={"draw": draw})
    trials = cityw.simulate("city-w", "bayesian", 600, seed=1, q=0.6, G=20, noise=0.08, settings=settings)
    everyone, n = samples(trials)[0], np.arange(0, 17, 4)
    truth = np.column_stack([n / (n + 20), 0.2 * 20 / (n + 20)])
    own = summarise(everyone).personal.columns("x")
    covered = (own["x_low"] <= truth) & (truth <= own["x_high"])
    assert 0.92 < covered.mean() < 0.98
    groups = [
        summarise(everyone.only(np.arange(600) // 10 == study)).group.columns("x") for study in range(60)
    ]
    assert 0.92 < np.mean([(each["x_low"] <= truth) & (truth <= each["x_high"]) for each in groups]) < 0.98


def test_the_anova_keeps_its_error_rate_with_missing_cells():
    random, rejected = np.random.default_rng(0), []
    for _ in range(300):
        cells = random.normal(size=(24, 18)) + random.normal(size=(24, 1))
        cells[random.random(cells.shape) < 0.1] = np.nan
        rejected += list(
            repeated_measures(pseudo_values(cells).reshape(-1, 2, 3, 3), "abc")["p_corrected"] < 0.05
        )
    assert 0.03 < np.mean(rejected) < 0.065


def test_missing_cells_drop_nobody_and_name_the_method():
    anova = tables_of(
        cityw.simulate("city-w", "network", 12, seed=1, settings=cityw.Settings(city_w={"draw": "free"}))
    )["anova"]
    assert anova["df2"].iloc[0] == 11
    assert anova["method"].str.contains("jackknife").all()


@pytest.fixture(scope="module")
def animals():
    return cityw.simulate("animals", "sustain", 40, seed=1)


def test_d_prime_and_bias_follow_their_definitions(animals):
    tests = animals[animals["phase"] == "test"]
    said_left = (tests["response"] == "left").groupby(
        [tests[name] for name in ("condition", "participant", "correct_response")]
    )
    z = ((said_left.sum() + 0.5) / (said_left.size() + 1)).map(stats.norm.ppf).unstack()
    table = tables_of(animals)["forced_choice"].set_index("condition")
    assert table["sensitivity"].to_numpy() == pytest.approx(
        ((z["left"] - z["right"]) / 2**0.5).groupby("condition").mean()
    )
    assert table["bias"].to_numpy() == pytest.approx(
        (-(z["left"] + z["right"]) / 2).groupby("condition").mean()
    )
    assert table["accuracy"].to_numpy() == pytest.approx(
        (tests["response"] == tests["correct_response"]).groupby(tests["condition"]).mean()
    )


def test_the_animals_tests_match_scipy(animals):
    tables = tables_of(animals)
    accuracy = dict(list(tables["forced_choice_by_participant"].groupby("condition")["accuracy"]))
    ours = tables["forced_choice_tests"].set_index("test")[["t", "df", "p"]]
    for name, theirs in {
        "exp3: structured - isolating": stats.ttest_ind(
            accuracy["exp3-structured"], accuracy["exp3-isolating"], equal_var=False
        ),
        "exp2-isolating - chance": stats.ttest_1samp(accuracy["exp2-isolating"], 0.5),
    }.items():
        assert ours.loc[name].tolist() == pytest.approx([theirs.statistic, theirs.df, theirs.pvalue])


@pytest.mark.parametrize(("model", "isolating"), [("sustain", 0.03), ("bayesian", 0)])
def test_variance_beyond_binomial_noise(model, isolating):
    """Learning one of three correlations (.8, .5, .5) has a variance of .03; learning them alike has none."""
    trials = cityw.simulate(
        "animals",
        model,
        400,
        seed=2,
        settings=cityw.Settings(animals={"conditions": ["exp3-isolating", "exp3-structured"]}),
    )
    tables = accuracy_tables(Sample("animals", trials), {}) | variance_table(Sample("animals", trials), {})
    assert (tables["correlations_by_participant"]["pairs"] == 15).all()
    assert tables["correlation_variance"]["excess"].tolist() == pytest.approx(
        [isolating, 0, isolating], abs=0.006
    )


def test_sorts_are_classified_in_order():
    rules = {
        "uneven": lambda item: item == "aaaa",
        "one-dimensional": lambda item: item[2] == "a",
        "family resemblance": lambda item: item.count("a") < 2,
        "other": lambda item: item in ("aaaa", "bbbb", "aaab", "bbba", "abaa"),
    }
    assert classify(
        np.array([[rule(item) for item in SORT_ITEMS] for rule in rules.values()], int)
    ).tolist() == list(rules)


def test_real_learning_curves_match_the_published_ones(real_data):
    curves = tables_of(cityw.load(real_data / "nosofsky_1994_trials.csv"))["learning_curves"].query(
        "block <= 16"
    )
    assert curves["error"].to_numpy() == pytest.approx(
        pd.read_csv(real_data / "nosofsky_1994_curves.csv")["error"], abs=0.001
    )


def test_someone_who_merely_stopped_is_not_counted_as_error_free():
    trials = cityw.simulate("six-types", "sustain", 2, seed=1, condition="type-6", d=0)
    cut = trials[(trials["participant"] == "sim001") | (trials["trial"] <= 32)]
    assert tables_of(cut)["learning_curves_by_participant"].groupby("participant").size().tolist() == [16, 2]


def test_model_frequencies_match_closed_forms():
    """Decisive evidence gives a Dirichlet of the counts plus one; no evidence gives chance."""
    decisive = model_frequencies(np.where(np.eye(2)[[0] * 7 + [1] * 3] > 0, 0, -1e3))
    assert decisive.expected == pytest.approx([8 / 12, 4 / 12])
    assert decisive.exceedance[0] == pytest.approx(stats.beta(8, 4).sf(0.5), abs=1e-3)
    differing = 1 / (11 * 120)  # the beta integral for 7 and 3
    risk = 0.5**10 / (0.5**10 + differing)
    assert decisive.protected_exceedance[0] == pytest.approx(
        (1 - risk) * decisive.exceedance[0] + risk / 2, abs=1e-6
    )
    assert model_frequencies(np.zeros((20, 4))).protected_exceedance == pytest.approx([0.25] * 4)


def test_the_verdict_says_when_models_cannot_be_separated():
    random = np.random.default_rng(0)
    aic = random.normal(size=(30, 3)) * [0, 3, 1]
    aic += [0, 0.2, 5] - aic.mean(axis=0)
    models = {name: MODELS[name] for name in ("bayesian", "network", "sustain")}
    ranking = comparison.Ranking(models, aic)
    table = ranking.table(resample([np.ones(30, bool)], 2000, random))
    assert table["rank"].tolist() == [1, 2, 3]
    paired = stats.ttest_rel(aic[:, 1], aic[:, 0]).confidence_interval()
    assert table.loc[1, ["delta_aic_low", "delta_aic_high"]].tolist() == pytest.approx(30 * np.array(paired))
    assert verdict.ranking_sentences(table, ranking) == [
        "Bayesian ranks first, but these data cannot separate it from Network."
    ]


def test_simple_intervals_match_scipy():
    assert wilson(7, 20) == pytest.approx(tuple(stats.binomtest(7, 20).proportion_ci(method="wilson")))
    assert np.isnan(mean_of(np.array([0.4])).columns("x")["x_low"])


def test_a_types_curve_does_not_depend_on_the_other_types():
    trials = cityw.simulate("six-types", "sustain", 18, seed=1)
    alone, among = (
        tables_of(each)["learning_curves"] for each in (trials.query("condition == 'type-1'"), trials)
    )
    assert alone["error"].tolist() == among.query("condition == 'type-1'")["error"].tolist()


def test_the_studys_own_criterion_and_length_are_respected():
    lenient, short = (cityw.Settings(six_types=each) for each in ({"criterion": 2}, {"passes": 10}))
    easy = cityw.simulate("six-types", "sustain", 6, seed=1, condition="type-1", settings=lenient)
    assert summarise(samples(easy)[0]).measures()["reached_criterion"].all()
    assert (
        tables_of(cityw.simulate("six-types", "sustain", 12, seed=1, settings=short))["learning_curves"][
            "block"
        ].max()
        == 5
    )


def test_the_bootstrap_of_a_mean_is_as_wide_as_its_t_interval():
    values = np.random.default_rng(0).normal(size=6)
    means = resample([np.ones(6, bool)], 20_000, np.random.default_rng(1)) @ values / 6
    assert 1.96 * means.std() == pytest.approx(stats.t(5).ppf(0.975) * stats.sem(values), rel=0.02)
