import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster
from scipy import stats

import cityw

HEIT = ["bayesian", "linear-operator", "integration", "network"]


def test_the_verdict_names_the_true_model():
    tables = cityw.recover(models=HEIT, studies=2, spread=0.4, workers=1).tables
    assert tables["confusion"].query("generating == verdict")["share"].min() >= 0.9
    assert (
        tables["parameter_recovery"].set_index(["model", "parameter"])["correlation"]["bayesian", "G"] > 0.7
    )


def test_workers_and_clusters_change_nothing():
    def run(**options):
        return cityw.recover(participants=3, studies=3, models=["network", "sustain"], **options).tables[
            "recovered_parameters"
        ]

    alone = run(workers=1)
    pd.testing.assert_frame_equal(run(workers=2), alone, check_exact=True)
    with LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster:
        pd.testing.assert_frame_equal(run(scheduler=cluster.scheduler_address), alone, check_exact=True)


def test_recovery_uses_the_studys_own_design_and_stopping_rule():
    short = cityw.Settings(city_w={"study_blocks": 1, "questions": 1})
    errors = [
        cityw.recover(studies=1, models=["bayesian"], settings=each, workers=1).tables["parameter_recovery"][
            "median_absolute_error"
        ][1]
        for each in (None, short)
    ]
    assert errors[1] > errors[0]
    six = cityw.recover("six-types", participants=2, studies=1, models=["sustain"], workers=1)
    assert six.tables["recovered_parameters"]["fitted"].notna().all()


def test_recovery_runs_on_a_classification():
    settings = cityw.Settings(classify={"passes": 2})
    result = cityw.recover(
        "classify", participants=3, studies=1, models=["sustain"], settings=settings, workers=1
    )
    fitted = result.tables["recovered_parameters"]["fitted"]
    assert len(fitted) > 0 and np.isfinite(fitted).all()


def test_power_runs_on_a_classification():
    settings = cityw.Settings(tasks=["classify"], classify={"passes": 2})
    table = cityw.power([4, 16], pool=8, settings=settings, workers=1).tables["power"]
    assert set(table["task"]) == {"classify"} and set(table["participants"]) == {4, 16}
    assert table["power"].between(0, 1).all()


def test_power_grows_with_people_and_matches_direct_simulation(tmp_path):
    settings = cityw.Settings(
        tasks=["animals"], animals={"conditions": ["exp3-isolating", "exp3-structured"]}
    )
    result = cityw.power([6, 16, 60], pool=300, spread=0, settings=settings, workers=1)
    ours = result.tables["power"].query("source == 'exp3'")["power"].tolist()
    assert ours == sorted(ours)

    people = cityw.simulate("animals", "sustain", 16 * 40, seed=1, settings=settings)
    chance = cityw.predict(people, "sustain").dropna().to_numpy().reshape(-1, 2, 45)
    random = np.random.default_rng(0)
    accuracy = (random.choice(chance, (1000, 8)) > random.random((1000, 8, 2, 45))).mean(axis=-1)
    welch = stats.ttest_ind(accuracy[..., 1], accuracy[..., 0], axis=1, equal_var=False)
    assert ours[1] == pytest.approx(((welch.pvalue < 0.05) & (welch.statistic > 0)).mean(), abs=0.15)
    assert (result.save(tmp_path) / "figures" / "power.png").exists()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: cityw.recover(studies=10**6), "in all"),
        (lambda: cityw.recover("sort"), "task to recover"),
        (lambda: cityw.recover("six-types", models=["network"]), "network model cannot do six-types"),
        (lambda: cityw.recover(noise=-1), "noise must be"),
        (lambda: cityw.power([0]), "participants must be"),
        (lambda: cityw.simulate("city-w", "network", 10**7), "participants must be"),
    ],
)
def test_bad_requests_are_refused(call, cause):
    with pytest.raises(cityw.CitywError, match=cause):
        call()
