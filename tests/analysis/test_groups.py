"""Comparing groups of people, and correlating their measures with a number."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cityw
from cityw.analysis.pipeline.between_people import correlations, group_tests, mixed_anova
from cityw.analysis.pipeline.grouping import find_grouping
from cityw.analysis.statistics.groups import welch_anova
from cityw.analysis.tasks import samples, summarise

CHECKS = Path(__file__).parents[1] / "checks"


def with_column(trials, name, values):
    return trials.assign(
        **{name: trials["participant"].map(dict(zip(trials["participant"].unique(), values, strict=True)))}
    )


def one_measure(values, groups, conditions):
    rows = {"group": groups, "condition": conditions, "measure": "accuracy", "value": values}
    return pd.DataFrame(rows).rename_axis("participant").reset_index()


@pytest.fixture(scope="module")
def trials():
    return with_column(cityw.simulate("city-w", "bayesian", 11, seed=1), "group", ["a"] * 5 + ["b"] * 6)


@pytest.fixture(scope="module")
def result(trials):
    return cityw.analyze(trials)


@pytest.mark.parametrize("sizes", ["9 15", "5 8 11"])
def test_the_mixed_anova_matches_r(sizes):
    """From car::Anova(lm(cells ~ group), idesign = ~ congruent * observed * block, type = 3), with sum contrasts."""
    (sample,) = samples(cityw.load(CHECKS / "city_w_simulated.csv"))
    group = np.repeat(range(len(sizes.split())), list(map(int, sizes.split())))
    tables, _ = mixed_anova({str(n): summarise(sample.only(group == n)) for n in set(group)})
    expected = pd.read_csv(CHECKS / "city_w_mixed_anova.csv").query("sizes == @sizes").drop(columns="sizes")
    ours = tables["mixed_anova"][expected.columns]
    pd.testing.assert_frame_equal(ours, expected.reset_index(drop=True), rtol=1e-7, atol=0)


def test_welchs_anova_matches_r():
    """From oneway.test."""
    test = welch_anova([[np.array(values, float)] for values in ([1, 2, 4, 7], [3, 5, 6, 9, 14], [8, 9, 11])])
    assert (test["F"], test["df2"], test["p"]) == pytest.approx((6.056154642, 5.964617813, 0.0366347345))


def test_two_groups_get_scipys_welch_test(result):
    people = result.tables["sensitivity_bias_by_participant"].query(
        "source == 'observed' and category_size == 16"
    )
    expected = stats.ttest_ind(
        *(values for _, values in people.groupby("group")["sensitivity"]), equal_var=False
    )
    row = result.tables["group_tests"].set_index("measure").loc["sensitivity_16"]
    assert row[["t", "df", "p", "difference_low", "difference_high"]].tolist() == pytest.approx(
        [expected.statistic, expected.df, expected.pvalue, *expected.confidence_interval()]
    )
    assert row["cohens_d"] == pytest.approx(
        stats.ttest_ind(*(values for _, values in people.groupby("group")["sensitivity"])).statistic
        * np.sqrt(1 / 5 + 1 / 6)
    )


def test_groups_keep_the_ranking_and_get_the_tables_they_would_have_alone(trials, result):
    pooled, alone = cityw.analyze(trials.drop(columns="group")), cityw.analyze(trials[trials["group"] == "b"])
    for name in ("comparison", "participant_fits", "participant_parameters"):
        pd.testing.assert_frame_equal(result.tables[name], pooled.tables[name])
    for name in ("sensitivity_bias", "anova", "parameters", "patterns"):
        theirs = result.tables[name].query("group == 'b'").drop(columns="group").reset_index(drop=True)
        pd.testing.assert_frame_equal(theirs, alone.tables[name])


def test_the_report_has_each_group_and_the_tests(result, tmp_path):
    page = (result.save(tmp_path) / "report.html").read_text("utf-8")
    for name in (
        "city-w_group_tests",
        "city-w_mixed_anova",
        "city-w_parameter_differences",
        "city-w_anova_2-b",
    ):
        assert f'id="table-{name}"' in page
    assert {"groups_city-w", "figure_1_1-a", "figure_1_2-b"} <= result.figures.keys()


def test_conditions_do_not_pass_for_a_difference_between_groups():
    conditions = ["easy"] * 8 + ["hard"] * 2 + ["easy"] * 2 + ["hard"] * 8
    values = np.where(np.equal(conditions, "easy"), 0.9, 0.5) + np.tile([-0.01, 0.01], 10)
    tables, _ = group_tests(one_measure(values, ["a"] * 10 + ["b"] * 10, conditions))
    assert tables["group_tests"]["difference"].item() == pytest.approx(0)
    tables, notes = group_tests(one_measure(values, conditions, conditions))
    assert tables["group_tests"]["p"].isna().all()
    assert "cannot be tested" in notes[0]


def test_a_correlation_matches_scipy():
    x, y = np.random.default_rng(0).normal(size=(2, 15))
    row, expected = (
        correlations(one_measure(y, "", None), pd.Series(x, name="age")).iloc[0],
        stats.pearsonr(x, y),
    )
    assert row[["r", "p", "r_low", "r_high"]].tolist() == pytest.approx(
        [*expected, *expected.confidence_interval()]
    )


def test_a_roster_column_is_found_and_those_without_a_value_are_listed(tmp_path):
    trials = cityw.simulate("sort", "sustain", 9, seed=1)
    trials.drop(columns="file").to_csv(tmp_path / "all.csv", index=False)
    people = trials["participant"].unique()
    roster = pd.DataFrame({"participant": people[:8], "Age": range(20, 28), "hand": [0, 1] * 4})
    roster.to_csv(tmp_path / "roster.csv", index=False)
    by_age, by_hand = (cityw.analyze(tmp_path, by=column) for column in ("Age", "hand"))
    assert set(by_age.tables["correlations"]["n"]) == {8}
    assert set(by_hand.tables["sort_classes"]["group"]) == {"0", "1", "(no value)"}
    assert all(people[8] in " ".join(result.notes) for result in (by_age, by_hand))


@pytest.mark.parametrize(
    ("column", "message"), [("phase", "one value a person"), ("agee", "agee"), ("age", "'sim011' has 'old'")]
)
def test_a_column_that_cannot_group_people_is_refused(trials, column, message):
    with pytest.raises(cityw.CitywError, match=message):
        find_grouping(with_column(trials, "age", [*range(10), "old"]), column)


def test_groups_with_sessions_of_different_length_are_compared_and_one_person_is_described(trials):
    short = cityw.simulate(
        "city-w", "bayesian", 4, seed=2, settings=cityw.Settings(city_w={"study_blocks": 2})
    )
    short = with_column(
        short.assign(participant="s" + short["participant"]), "group", ["short"] * 3 + ["alone"]
    )
    result = cityw.analyze(
        pd.concat([trials[trials["group"] == "a"], short], ignore_index=True).drop(columns="design")
    )
    tests = result.tables["group_tests"].set_index("measure")
    assert tests.loc[["sensitivity_8", "sensitivity_in_the_last_block"], "p"].notna().all()
    assert "sensitivity_16" not in tests.index
    assert result.tables["mixed_anova"].set_index("effect").loc["group:block", "df1"] == 2
    assert result.tables["sensitivity_bias"].groupby("group")["category_size"].max().to_dict() == {
        "a": 16,
        "alone": 8,
        "short": 8,
    }
