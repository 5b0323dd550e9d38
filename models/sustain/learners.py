"""Running many SUSTAIN learners at once."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import ArrayLike

from ...stimuli.errors import CitywError
from ..arrays import Integers
from ..learners import parameter_rows, share_out
from .kernel import PARAMETERS, Job, Record, new_batch, run_batches

# Clusters x attributes x values, for which a batch reserves 2 GB of addresses.
_MOST_SLOTS = 2_000_000


def run(
    items: Integers,
    labels: Integers,
    values: Mapping[str, ArrayLike],
    *,
    length: ArrayLike | None = None,
    asked: Integers | None = None,
    start: Integers | None = None,
    units: int = 1,
    by_error: bool = False,
    max_clusters: int | None = None,
    winners: bool = False,
    ties: bool = False,
) -> Record:
    """Run a learner for each sequence and candidate. `values` and `length` broadcast to (sequences, candidates)."""
    sequences, trials, attributes = items.shape
    parameters, candidates = parameter_rows(values, PARAMETERS, sequences)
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
        parameters=parameters,
        levels=int(max(items.max(initial=0), start.max(initial=0))) + 1,
        units=units,
        capacity=max(1, min(trials + len(start), max_clusters or trials + len(start))),
        by_error=by_error,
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

    def work(parts: Iterator[tuple[int, int]]) -> None:
        batch = new_batch(job)
        for first, last in parts:
            run_batches(job, batch, record, first, last)

    share_out(work, learners, trials)
    return record
