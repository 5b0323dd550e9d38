"""What models of classification share: each gives the categories strengths, and a softmax chooses."""

import numpy as np

from .arrays import Floats
from .compiled import kernel
from .vector_math import LOG2_E, exp2, larger


def choice(leads: Floats, decisiveness: Floats) -> Floats:
    """Return the softmax probability of the asked category, shaped (learners, candidates, trials).

    `leads` is shaped (learners, candidates, other categories, trials): its strength less each other one's.
    """
    learners, candidates = np.broadcast_shapes(leads.shape[:2], decisiveness.shape[:2])
    scales = np.ascontiguousarray(np.broadcast_to(decisiveness[..., 0], (learners, candidates)))
    probability = np.empty((learners, candidates, leads.shape[3]))
    _choose(np.ascontiguousarray(leads), scales, probability)
    return probability


@kernel
def _choose(leads: Floats, scales: Floats, probability: Floats) -> None:
    for learner in range(probability.shape[0]):
        for candidate in range(probability.shape[1]):
            total, scale = probability[learner, candidate], LOG2_E * scales[learner, candidate]
            total[:] = 1.0
            for other in range(leads.shape[2]):
                lead = leads[learner, min(candidate, leads.shape[1] - 1), other]
                for t in range(len(total)):
                    total[t] += exp2(-larger(scale * lead[t], -500.0))
            for t in range(len(total)):
                total[t] = 1 / total[t]
