"""What the trial loops share: one learner for each sequence and candidate, spread over the cores."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .compiled import cores, on_all_cores

# Learners that step through their trials together, so that vector instructions serve several at once.
LANES = 128
# Below this many trials, starting threads costs more than it saves.
_WORTH_A_THREAD = 10_000


def parameter_rows(
    values: Mapping[str, ArrayLike], names: Sequence[str], sequences: int
) -> tuple[Floats, int]:
    """Return the values shaped (names, learners), and how many candidates share a sequence.

    Each value is one number, or has the sequences and the candidates as its first two axes.
    """
    given = [np.asarray(values.get(name, 0.0), float) for name in names]
    given = [value.reshape(value.shape[:2]) for value in given]
    shape = np.broadcast_shapes((sequences, 1), *(value.shape for value in given))
    return np.array([np.broadcast_to(value, shape).ravel() for value in given]), shape[1]


def share_out(work: Callable[[Iterator[tuple[int, int]]], None], learners: int, trials: int) -> None:
    """Call `work` once in each thread. It takes ranges of learners, as (first, last + 1), until none is left."""
    threads = max(1, min(cores(), learners * trials // _WORTH_A_THREAD))
    # Several parts a thread, in whole batches where there are enough learners, even out their unequal costs.
    batches = max(1, learners // (8 * threads * LANES))
    step = learners if threads == 1 else min(-(-learners // threads), LANES * batches)
    parts = iter([(first, min(first + step, learners)) for first in range(0, learners, step)])
    on_all_cores(work, [parts] * threads)
