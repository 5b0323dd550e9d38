"""Odd but natural arguments and set-ups get the obvious result or one clear line."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import cityw
from cityw.experiment.enrolment.roster import read_roster
from cityw.models import Estimator, Parameter


@pytest.fixture(scope="module")
def trials():
    return cityw.simulate("city-w", "bayesian", 3, seed=1, settings={"city_w": {"study_blocks": 1}})


@pytest.mark.parametrize("reader", ["load", "status"])
def test_a_table_is_not_taken_for_a_list_of_files(trials, reader):
    with pytest.raises(cityw.CitywError, match="a DataFrame goes straight to analyze"):
        getattr(cityw, reader)(trials)


def test_joined_tables_that_share_ids_are_refused_with_the_remedy(trials):
    with pytest.raises(cityw.CitywError, match="give each their own ID"):
        cityw.predict(pd.concat([trials, trials]), "bayesian")


def test_settings_may_be_a_dict(trials):
    assert trials["block"].max() == 1
    with pytest.raises(cityw.CitywError, match=r"did you mean city_w\.study_blocks"):
        cityw.simulate("city-w", "bayesian", settings={"city_w": {"study_block": 1}})


@pytest.mark.parametrize("seed", ["1", 1.5, -1])
def test_a_seed_must_be_a_whole_number(trials, seed):
    for call in (
        lambda: cityw.simulate("city-w", "bayesian", seed=seed),
        lambda: cityw.analyze(trials, seed=seed),
        lambda: cityw.fit(trials, "bayesian", by="group", seed=seed),
        lambda: cityw.reproduce(seed=seed),
        lambda: cityw.recover(studies=1, workers=1, seed=seed),
    ):
        with pytest.raises(cityw.CitywError, match="seed must be a whole number"):
            call()


class Idle(Estimator):
    name = "idle"
    parameters = (Parameter("q", 0.7, 0, 1), Parameter("unused", 0.5, 0, 1))

    def estimate(self, history, prior, unused):
        return (history.hits + 10 * prior) / (history.seen + 10)


class Forgetful(Idle):
    name = "forgetful"

    def estimate(self, history, prior):
        return prior


def test_an_unused_parameter_is_not_identified_or_is_named(trials):
    assert cityw.fit(trials, Idle)["flags"].str.contains("unused not identified").all()
    assert "unused not identified" in cityw.fit(trials, Idle, by="group")["flags"].item()
    assert "idle" in cityw.analyze(trials, models=[Idle]).tables["comparison"]["model"].tolist()
    animals = cityw.simulate("animals", Idle, 2, seed=1)
    assert cityw.fit(animals, Idle, by="group")["sse"].item() >= 0
    with pytest.raises(cityw.CitywError, match=r"must take \(self, history, prior, unused\)"):
        cityw.fit(trials, Forgetful)


def test_a_hold_in_two_spellings_is_refused(trials):
    hold = {"city-w": {"bayesian": {"G": 3}}, "city_w": {"network": {"beta": 0.1}}}
    with pytest.raises(cityw.CitywError, match="city-w and city_w are the same task"):
        cityw.analyze(trials, settings={"hold": hold})


def test_a_replacement_may_be_sorted_above_its_original(tmp_path):
    path = tmp_path / "roster.csv"
    path.write_text("participant,animals,replaces\nA1,,B1\nB1,,P1\nP1,exp2-structured,\n")
    assert {slot.participant: (slot.conditions["animals"], slot.replaces) for slot in read_roster(path)} == {
        "P1": ("exp2-structured", None),
        "B1": ("exp2-structured", "P1"),
        "A1": ("exp2-structured", "P1"),
    }


def test_models_run_where_nothing_can_be_cached(tmp_path):
    """A file stands where each cache folder would go, which stops the administrator too."""
    source, package = Path(cityw.__file__).parent, tmp_path / "site" / "cityw"
    for folder in ("models", "stimuli"):
        shutil.copytree(source / folder, package / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for folder in package.rglob("__init__.py"):
        folder.with_name("__pycache__").touch()
    shutil.copy(source / "__init__.py", package)
    (home := tmp_path / "home").touch()
    names = ("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA")
    environment = os.environ | dict.fromkeys(names, str(home)) | {"PYTHONPATH": str(package.parent)}
    script = "from cityw.models.vector_math import logistic; print(logistic([0.0])[0])"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("0.5\n", "")
