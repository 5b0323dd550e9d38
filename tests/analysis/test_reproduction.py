import numpy as np
import pandas as pd
import pytest

import cityw
from cityw.analysis.papers.family_resemblance import by_family, families
from cityw.models.encoding import item_codes
from cityw.stimuli.structures import SORT_FAMILIES


@pytest.fixture(scope="module")
def result():
    return cityw.reproduce()


@pytest.fixture(scope="module")
def reproduced(result):
    return result.tables["reproduction"]


def test_heits_table_2_is_reproduced(reproduced):
    table_2 = reproduced[reproduced["study"] == "Heit, Table 2"]
    assert len(table_2) == 40
    assert (table_2["reproduced"] - table_2["published"]).abs().max() <= 0.02


def test_the_billman_knutson_accuracies_are_reproduced(reproduced):
    """Gureckis & Love (2002), Table 2."""
    ours = reproduced.set_index("measure")["reproduced"].filter(like="accuracy, ").tolist()
    assert ours == pytest.approx([0.67, 0.79, 0.60, 0.77], abs=0.04)
    assert ours[1] > ours[0]
    assert ours[3] > ours[2]


def test_every_result_that_the_authors_simulated_agrees(reproduced):
    assert reproduced.loc[~reproduced["study"].str.contains("numerous"), "agrees"].all()


def test_the_refit_alone_is_not_comparable_and_says_why(reproduced):
    refit = reproduced["study"].str.contains("rebuilt")
    assert reproduced["agrees"].isna().tolist() == refit.tolist()
    assert (reproduced.loc[refit, "criterion"] == "not comparable").all()
    assert reproduced.loc[refit, "note"].str.contains("not printed").all()
    ranks = reproduced[reproduced["measure"].str.contains("rank")]
    assert ranks["reproduced"].tolist() == ranks["published"].tolist() == [3, 4, 1, 2]


def test_every_row_is_computed(reproduced):
    changes = {
        "bayesian": {"q": 0.6, "G": 2},
        "linear-operator": {"q": 0.6, "beta": 0.3},
        "integration": {"q": 0.6, "G": 1, "s": 0.8},
        "network": {"q": 0.3, "beta": 0.5, "theta": 0.5},
        "sustain": {"r": 0.5, "tau": 0.75, "d": 12},
    }
    changed = cityw.reproduce(parameters=changes).tables["reproduction"]
    broken = changed[reproduced["agrees"] & ~changed["agrees"]]
    # Equations 1 and 4 are the same for any parameters, and these too find more families with more attributes.
    unbroken = {"Heit, Equations 1 and 4", "Gureckis & Love, numerous correlations"}
    assert set(broken["study"]) == set(reproduced.dropna(subset="agrees")["study"]) - unbroken
    same = reproduced.loc[(changed["reproduced"] - reproduced["reproduced"]).abs() < 1e-9, "measure"]
    assert same.str.contains("sensitivity at 0|rank|largest difference|minus 4, with no cap").all()


def test_the_printout_counts_only_comparable_results_and_names_the_gap(result, reproduced, capsys):
    result.show()
    printed = " ".join(capsys.readouterr().out.split())
    assert f"of {(reproduced['criterion'] != 'not comparable').sum()} results agree" in printed
    assert "Exp. 3 Structured is .03 below the published value." in printed
    assert printed.index("results agree") < printed.index("Rivals")


def test_the_rivals_are_kept_out_of_the_reproduction(result, reproduced):
    assert not result.tables["rivals"]["shows_pattern"].all()
    assert not (reproduced["study"] + reproduced["measure"]).str.contains("alcove|rational", case=False).any()


def test_the_rational_model_matches_an_independent_implementation(result):
    """That implementation gave these accuracies, and 47% of sorts by family resemblance."""
    rational = result.tables["rivals"].query("model == 'rational'").set_index("measure")["simulated"]
    assert rational.filter(regex="^exp").tolist() == pytest.approx([0.64, 0.77, 0.61, 0.70], abs=0.02)
    assert rational["family resemblance"] == pytest.approx(0.47, abs=0.03)


def test_the_rivals_are_shown_at_their_best(result, real_data):
    """The best summed squared errors against Nosofsky et al.'s (1994) curves, from independent programs."""
    published = pd.read_csv(real_data / "nosofsky_1994_curves.csv")["error"].to_numpy()
    curves = result.tables["rival_curves"].groupby("source")["error"]
    sse = curves.agg(lambda errors: np.sum((errors - published) ** 2))
    assert sse[["alcove", "rational"]].tolist() == pytest.approx([0.142, 0.184], abs=0.01)


def test_sustain_is_the_same_beside_its_rivals(result, reproduced):
    beside = result.tables["rivals"].query("model == 'sustain'").set_index("measure")["simulated"]
    alone = reproduced.set_index("measure")["reproduced"]
    assert beside["II minus I"] == alone["error rule: error of II minus I"]
    assert beside["exp3-structured"] == alone["accuracy, exp3-structured"]
    assert beside["one-dimensional"] == alone["one-dimensional, two clusters at most"]


def test_four_attributes_give_medins_families():
    """Gureckis & Love (2002), Table 3."""
    for ours, printed in zip(np.split(families(4), 2), SORT_FAMILIES, strict=True):
        assert sorted(ours.tolist()) == sorted(item_codes(printed, 4).tolist())


def test_only_the_two_whole_families_count_as_family_resemblance():
    piles = np.array([[2, 2, 2, 0, 0, 0], [0, 0, 0, 0, 0, 0], [0, 0, 1, 1, 1, 0], [0, 0, 2, 1, 1, 1]])
    assert by_family(piles).tolist() == [1, 0, 0, 0]


def test_the_prediction_is_judged_from_the_shares(result, reproduced):
    shares = result.tables["family_resemblance"].pivot(index="attributes", columns="source", values="share")
    gains = (shares.loc[12] - shares.loc[4])[["sustain", "sustain, no cap"]]
    rows = reproduced[reproduced["study"].str.contains("numerous")]
    assert rows["reproduced"].tolist() == pytest.approx(gains.tolist())
    assert rows["agrees"].tolist() == (gains > 0.05).tolist()
