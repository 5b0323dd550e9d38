"""Evidence from one outcome a person, such as their class of sort."""

from typing import NamedTuple

import numpy as np
from scipy import special

from ...models.arrays import Floats, Integers


class Candidates(NamedTuple):
    """What a model predicts over a spread of its parameters."""

    shares: Floats  # (candidates, outcomes), all above 0
    weights: Floats  # how much each candidate counts before the data are seen


class SharesFit(NamedTuple):
    """One model's account of some people's outcomes."""

    shares: Floats  # of each outcome, averaged over the candidates by how well they fit
    log_evidence: Floats  # each person's part of the study's


def fit_shares(candidates: Candidates, outcomes: Integers) -> SharesFit:
    """Average the likelihood of everyone's outcomes over the candidates. An outcome of -1 is no evidence."""
    counts = np.bincount(outcomes[outcomes >= 0], minlength=candidates.shares.shape[1])
    joint = np.log(candidates.shares) @ counts + np.log(candidates.weights / candidates.weights.sum())
    shares = special.softmax(joint) @ candidates.shares
    # The fitted shares flatter a model that could have predicted anything. People bear that cost equally.
    cost = (np.log(shares) @ counts - special.logsumexp(joint)) / max(counts.sum(), 1)
    return SharesFit(shares, np.where(outcomes >= 0, np.log(shares)[outcomes] - cost, 0.0))
