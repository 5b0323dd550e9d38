"""What a learner has seen that bears on each question."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Integers
from .compiled import kernel
from .vector_math import larger

UNSEEN = -1


@dataclass(frozen=True)
class History:
    """For each question "given x, how likely is A?", the members of x seen so far, in order.

    Attributes
    ----------
    outcomes
        Shaped (people, members, questions): 1 where the member had A, 0 where not, then `UNSEEN`.
    seen, hits
        Shaped (people, 1, questions): Heit's N, and his Np.
    alternatives
        How many values the asked attribute has.
    """

    outcomes: Integers
    seen: Floats
    hits: Floats
    alternatives: int

    @classmethod
    def of(cls, outcomes: Integers, alternatives: int) -> "History":
        """Count the outcomes once."""
        seen, hits = (
            np.sum(mask, axis=1, keepdims=True, dtype=float) for mask in (outcomes >= 0, outcomes > 0)
        )
        return cls(np.ascontiguousarray(outcomes, np.int8), seen, hits, alternatives)

    @property
    def earlier(self) -> Floats:
        """Return 0, 1, 2 ...: how many members came before each one, for rates that change."""
        return np.arange(self.outcomes.shape[1], dtype=float)

    def running(self, start: ArrayLike, keep: ArrayLike, hit: ArrayLike, miss: ArrayLike = 0.0) -> Floats:
        """Start from `start` and, for each member in turn, multiply by `keep` and add `hit` or `miss`."""
        people, members, questions = self.outcomes.shape
        candidates = np.broadcast_shapes(
            (1, 1), *(np.shape(part)[:2] if np.ndim(part) == 3 else () for part in (start, keep, hit, miss))
        )[1]
        result, steps = np.empty((people, candidates, questions)), np.empty((3, people, candidates, members))
        result[:], steps[0], steps[1], steps[2] = start, keep, hit, miss
        _run(self.outcomes, steps, result)
        return result


@kernel
def _run(outcomes: Integers, steps: Floats, result: Floats) -> None:
    for person in range(result.shape[0]):
        for candidate in range(result.shape[1]):
            running = result[person, candidate]
            for member in range(outcomes.shape[1]):
                keep = steps[0, person, candidate, member]
                hit, miss = steps[1, person, candidate, member], steps[2, person, candidate, member]
                for question in range(len(running)):
                    outcome, before = float(outcomes[person, member, question]), running[question]
                    # Arithmetic in place of branches, so that the loop uses vector instructions.
                    seen = 1 - larger(-outcome, 0.0)
                    running[question] = before + seen * ((keep - 1) * before + miss + outcome * (hit - miss))
