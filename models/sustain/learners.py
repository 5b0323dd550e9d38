"""Running many SUSTAIN learners at once."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from ...stimuli.errors import CitywError
from ..arrays import Integers
from ..compiled import cores, on_all_cores
from .kernel import LANES, Job, Record, new_batch, run_batches

_NAMES = ("r", "beta", "d", "eta", "tau")
# Below this many trials, starting threads costs more than it saves.
_WORTH_A_THREAD = 10_000
# Clusters x attributes x values, for which a batch reserves 2 GB of addresses.
_MOST_SLOTS = 2_000_000


def run(
    items: Integers,
    labels: Integers,
    values: Mapping[str, ArrayLike],
    *,
    candidates: int = 1,
    length: ArrayLike | None = None,
    asked: Integers | None = None,
    start: Integers | None = None,
    units: int = 1,
    by_error: bool = False,
    max_clusters: int | None = None,
    probabilities: bool = False,
    winners: bool = False,
    ties: bool = False,
) -> Record:
    """Run `candidates` learners on each sequence. `values` and `length` broadcast to (sequences, candidates)."""
    sequences, trials, attributes = items.shape
    shape, learners = (sequences, candidates), sequences * candidates
    start = np.zeros((0, attributes), np.int8) if start is None else start
    items = np.ascontiguousarray(items, np.int8)
    job = Job(
        items=items,
        labels=np.ascontiguousarray(labels, np.int8),
        asked=np.zeros((0, 0), np.int8) if asked is None else np.ascontiguousarray(asked, np.int8),
        start=start,
        sequence=np.arange(sequences, dtype=np.uint64).repeat(candidates),
        length=np.broadcast_to(trials if length is None else length, shape)
        .astype(np.int64, order="C")
        .ravel(),
        parameters=np.array(
            [np.broadcast_to(values.get(name, 0.0), shape).ravel() for name in _NAMES], float
        ),
        levels=int(max(items.max(initial=0), start.max(initial=0))) + 1,
        units=units,
        capacity=max(1, min(trials + len(start), max_clusters or trials + len(start))),
        by_error=by_error,
        probabilities=probabilities,
    )
    if job.capacity * attributes * job.levels > _MOST_SLOTS:
        raise CitywError(
            f"{job.capacity:,} possible clusters of this size are too many to allow for: set max_clusters"
        )
    record = Record(
        winner=np.zeros((trials, learners if winners else 0), np.int32),
        output=np.zeros((trials, learners if winners else 0)),
        response=np.zeros((trials, learners if asked is None else 0)),
        leads=np.zeros((0 if asked is None else learners, units - 1, trials)),
        tied=np.zeros((trials, learners if ties else 0), np.int64),
        attention=np.zeros((learners, attributes)),
        clusters=np.zeros(learners, np.int64),
    )
    # Several parts a thread, in whole batches where there are enough learners, even out learners' unequal costs.
    threads = max(1, min(cores(), learners * trials // _WORTH_A_THREAD))
    step = (
        learners
        if threads == 1
        else min(-(-learners // threads), LANES * max(1, learners // (8 * threads * LANES)))
    )
    starts = iter(range(0, learners, step))

    def work(_: int) -> None:
        batch = new_batch(job)
        while (first := next(starts, None)) is not None:
            run_batches(job, batch, record, first, min(first + step, learners))

    on_all_cores(work, range(threads))
    return record
