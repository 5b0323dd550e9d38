"""Small studies that the report's tests share. Each is analysed and saved once."""

from pathlib import Path

import pandas as pd
import pytest

import cityw

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="session")
def awkward():
    """Text that each format would misread if it were not escaped."""
    return {
        "sim001": "<script>alert(1)</script>",
        "sim002": "=1+1",
        "sim003": r"[bold]$\frac{a}_& 5% #~^ Zoë 李",
        "parties": "<i>p&q</i> $5_%$",
    }


@pytest.fixture(scope="session")
def study(awkward):
    """Both main tasks and the sort. Three City W participants always answer 50, and so are excluded."""
    plan = [("city-w", "integration", 8), ("animals", "sustain", 12), ("sort", "sustain", 5)]
    trials = pd.concat([cityw.simulate(*each, seed=3, spread=0.3) for each in plan], ignore_index=True)
    constant = (
        trials["participant"].isin(awkward) & (trials["task"] == "city-w") & (trials["phase"] == "test")
    )
    trials.loc[constant, "response"] = 50
    return cityw.analyze(trials.replace({"participant": awkward, "couplet": awkward}))


@pytest.fixture(scope="session")
def saved(study, tmp_path_factory):
    return study.save(tmp_path_factory.mktemp("study"))


@pytest.fixture(scope="session")
def pilot():
    """One person's pilot of all four tasks, with its sidecars."""
    return cityw.analyze(FIXTURES / "format-1")


@pytest.fixture(scope="session")
def saved_pilot(pilot, tmp_path_factory):
    return pilot.save(tmp_path_factory.mktemp("pilot"))
