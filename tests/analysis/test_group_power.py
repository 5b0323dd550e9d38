"""The chance of finding a difference between groups."""

import numpy as np
import pytest
from scipy import stats

import cityw
from cityw.analysis.pipeline.loading import tidy
from cityw.analysis.tasks import samples, summarise

SHORT = {"tasks": ["city-w"], "city_w": {"study_blocks": 1}}


def sensitivity_power(**values):
    result = cityw.power([40], model="integration", pool=400, settings=SHORT, **values)
    return result.tables["power"].query("measure == 'sensitivity_in_the_last_block'")["power"].item()


def test_power_is_that_of_the_noncentral_t():
    def people(weight):
        trials = cityw.simulate("city-w", "integration", 400, seed=weight, spread=1, settings=SHORT, G=weight)
        return summarise(samples(tidy(trials))[0]).measures()["sensitivity_4"]

    one, other = people(20), people(2)
    shift = abs(one.mean() - other.mean()) / np.sqrt((one.var() + other.var()) / 20)
    expected = stats.nct.sf(stats.t.ppf(0.975, 38), 38, shift)
    assert sensitivity_power(G={"fast": 20, "slow": 2}) == pytest.approx(expected, abs=0.12)


def test_equal_groups_differ_at_the_rate_of_false_alarms():
    assert sensitivity_power(G={"fast": 5, "slow": 5}) == pytest.approx(0.05, abs=0.03)


@pytest.mark.parametrize(
    ("given", "message"),
    [({"G": {"a": 1, "b": 2}}, "whose parameters"), ({"model": "integration", "G": 2}, "two groups or more")],
)
def test_an_incomplete_request_is_refused(given, message):
    with pytest.raises(cityw.CitywError, match=message):
        cityw.power(**given)
