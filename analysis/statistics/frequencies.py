"""Random-effects model selection (Stephan et al., 2009; Rigoux et al., 2014)."""

from typing import NamedTuple

import numpy as np
from scipy import special

from ...models.arrays import Floats


class Frequencies(NamedTuple):
    """For each model: its expected share of the population, and the chance that its share is the largest."""

    expected: Floats
    exceedance: Floats
    protected_exceedance: Floats


def model_frequencies(log_evidence: Floats) -> Frequencies:
    """Fit a Dirichlet over model frequencies by variational Bayes. `log_evidence` is (people, models)."""
    models = log_evidence.shape[1]
    counts = np.ones(models)
    for _ in range(10_000):
        log_share = special.digamma(counts) - special.digamma(counts.sum())
        before, counts = counts, 1 + special.softmax(log_evidence + log_share, axis=1).sum(axis=0)
        if np.abs(counts - before).max() < 1e-8:
            break

    # Model k is the most frequent when its gamma variate exceeds all the others.
    variates = special.gammaincinv(counts[:, None], (np.arange(4000) + 0.5) / 4000)
    below = special.gammainc(counts[:, None, None], variates)
    below[np.arange(models), np.arange(models)] = 1
    exceedance = below.prod(axis=0).mean(axis=1)
    exceedance /= exceedance.sum()

    # The omnibus risk: the posterior probability that all models are equally frequent.
    divergence = (
        special.gammaln(counts.sum())
        - special.gammaln(counts).sum()
        - special.gammaln(models)
        + (counts - 1) @ log_share
    )
    differing = special.logsumexp(log_evidence + log_share, axis=1).sum() - divergence
    equal = special.logsumexp(log_evidence - np.log(models), axis=1).sum()
    risk = special.expit(equal - differing)
    return Frequencies(counts / counts.sum(), exceedance, (1 - risk) * exceedance + risk / models)
