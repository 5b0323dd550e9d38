"""Absolute fit in the transfer test, where everyone may give the same answer."""

import numpy as np
import pandas as pd
import pytest

from cityw.analysis.statistics.misfit import misfits
from cityw.analysis.tasks.classify.problems import transfer_errors, transfer_residuals
from cityw.models.classification import Structure


@pytest.mark.parametrize(("people", "repeats", "is_misfit"), [(8, 1, False), (80, 1, True), (8, 10, True)])
def test_a_choice_that_nobody_makes_is_a_misfit_only_if_that_is_unlikely(people, repeats, is_misfit):
    """At about 1 in 8, no such choice in 8 trials has probability .34, and none in 80 has .00002."""
    person = np.arange(people).repeat(repeats)
    tests = pd.DataFrame({"person": person, "condition": "p", "item": "00", "response": "B"})
    share = np.linspace(0.12, 0.13, people)[person]
    given = tests, [Structure("p", (2, 2), ("A", "B"))], np.column_stack([share, 1 - share])
    errors = pd.Series(transfer_errors(*given))
    assert errors.to_numpy() == pytest.approx(np.sqrt(1 / 8 * 7 / 8 / len(tests)), rel=0.001)
    assert misfits(pd.DataFrame(transfer_residuals(*given)), errors)["misfit"].item() == is_misfit
