import numpy as np
import pytest
from invented_people import city_w
from scipy import special, stats

import cityw
from cityw.analysis.fitting.draws import Population
from cityw.analysis.fitting.population import Sampler
from cityw.analysis.tasks import samples
from cityw.analysis.tasks.animals import ConditionMeans
from cityw.models import MODELS
from cityw.models.responses import mean_response


def responses_of(trials):
    return samples(trials)[0].responses


def test_evidence_and_quantiles_are_the_beta_binomials():
    """A standard normal on the probit is a flat prior, under which the evidence is a beta function."""
    responses = responses_of(cityw.simulate("animals", "sustain", 8, seed=1, spread=1))
    flat = Population(np.zeros(1), np.ones(1))
    fit = Sampler(responses, ConditionMeans(), {"lapse": 0}, seed=0).fit(flat)
    correct = responses.observed.sum(axis=1)
    assert fit.people.log_evidence == pytest.approx(special.betaln(correct + 1, 46 - correct), abs=0.05)
    posterior = stats.beta(correct[:, None] + 1, 46 - correct[:, None])
    assert fit.values(fit.people.quantiles)["accuracy"] == pytest.approx(
        posterior.ppf([0.5, 0.025, 0.975]), abs=0.015
    )


def test_the_evidence_of_ratings_is_scipys_censored_normal_summed_over_a_grid():
    trials = cityw.simulate("city-w", "bayesian", seed=2, noise=0.3)
    responses, hold = responses_of(trials), {"q": 0.72, "offset": 0.01, "noise": 0.3}
    fit = Sampler(responses, MODELS["bayesian"], hold, seed=0).fit(Population(np.zeros(1), np.ones(1)))
    ratings, logs = responses.observed[0], []
    for G in MODELS["bayesian"].parameter("G").from_unit((np.arange(200) + 0.5) / 200):  # noqa: N806
        normal = stats.norm(MODELS["bayesian"].predict(responses.data, {"q": 0.72, "G": G})[0] + 0.01, 0.3)
        logs.append(
            np.select(
                [ratings == 0, ratings == 1], [normal.logcdf(0), normal.logsf(1)], normal.logpdf(ratings)
            ).sum()
        )
    assert fit.people.log_evidence[0] == pytest.approx(special.logsumexp(logs) - np.log(200), abs=0.02)


def test_a_mean_rating_allows_for_the_ends_of_the_scale():
    """Against SciPy's numerical integral."""
    integral = stats.norm(0.9, 0.25).expect(lambda rating: np.clip(rating, 0, 1))
    assert mean_response("city-w", np.array(0.85), {"offset": 0.05, "noise": 0.25}) == pytest.approx(
        integral, abs=1e-6
    )


def test_peoples_intervals_cover_their_true_parameters():
    trials, truth = city_w("integration", 1, people=80)
    fit = Sampler(responses_of(trials), MODELS["integration"], {}, seed=0).fit()
    for name, true in truth.items():
        _, low, high = fit.values(fit.people.quantiles)[name].T
        assert true.between(low, high).mean() > 0.87


@pytest.mark.parametrize(("noise", "most"), [(0.02, 5), (0.2, 1.5)])
def test_another_seed_gives_nearly_the_same_evidence(noise, most):
    """Quiet people are the hardest to sample, but their evidence differs by hundreds between models."""
    responses = responses_of(city_w("network", 1, people=12, noise=noise)[0])
    totals = [
        Sampler(responses, MODELS["network"], {}, seed).fit().people.log_evidence.sum() for seed in range(3)
    ]
    assert np.ptp(totals) < most


def test_cross_validation_never_sees_the_trials_that_it_predicts():
    """On pure noise, fitted error is below the noise variance and held-out error above the fitted."""
    responses = responses_of(cityw.simulate("city-w", "integration", 40, seed=1, s=1, noise=0.1))
    flat = Population(np.zeros(5), np.ones(5))
    people = Sampler(responses, MODELS["network"], {}, seed=0).fit(flat).people
    variance = np.mean((responses.observed - 0.5) ** 2)
    assert (
        np.mean((people.expected - responses.observed) ** 2)
        < variance
        < people.held_out_error.mean()
        < 1.15 * variance
    )
