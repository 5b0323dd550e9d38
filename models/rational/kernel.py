"""The rational model's trial loop. Each learner runs alone, and the innermost loops go over its clusters."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Integers
from ..classification import Classification
from ..compiled import inlined, kernel
from ..learners import parameter_rows, share_out
from ..vector_math import LOG2_E, log2

# Scores this close count as a tie, which rounding must not decide.
_TIE = 1 + 1e-12


class Record(NamedTuple):
    """What the learners did."""

    # (learners, other categories, trials): the log odds of the asked category against each other one.
    # With one category, (learners, 1, trials): the log probability of the item.
    leads: Floats
    winner: Integers  # (learners, trials), or empty: the cluster that the item joined, or -1


class _Job(NamedTuple):
    items: Integers  # (sequences, trials, attributes)
    labels: Integers  # (sequences, trials)
    asked: Integers
    lengths: Integers
    sizes: Integers  # the number of values of each attribute, then the number of categories
    parameters: Floats  # (3, learners)
    candidates: int
    most_clusters: int


def run(
    data: Classification,
    values: Mapping[str, ArrayLike],
    winners: bool = False,
    most_clusters: int | None = None,
) -> Record:
    """Run one learner for each sequence and candidate."""
    sequences, trials, _ = data.items.shape
    parameters, candidates = parameter_rows(values, ("coupling", "feature_prior", "label_prior"), sequences)
    learners = sequences * candidates
    items, labels, asked = (
        np.ascontiguousarray(part, np.int8) for part in (data.items, data.labels, data.asked)
    )
    sizes = np.array([*data.values, data.categories])
    job = _Job(items, labels, asked, data.lengths, sizes, parameters, candidates, most_clusters or trials + 1)
    record = Record(
        np.zeros((learners, max(1, data.categories - 1), trials)),
        np.full((learners if winners else 0, trials), -1, np.int32),
    )

    def work(parts: Iterator[tuple[int, int]]) -> None:
        for first, last in parts:
            _run_learners(job, record, first, last)

    share_out(work, learners, trials)
    return record


@inlined
def _twin(count: Floats, size: Floats, clusters: int, slot: Integers) -> int:
    """Return a cluster that holds nothing but one item like this one, or 0."""
    for j in range(1, clusters):
        same, i = size[j] == 1, 0
        while same and i < len(slot):
            same, i = count[slot[i], j] == 1, i + 1
        if same:
            return j
    return 0


@kernel
def _run_learners(job: _Job, record: Record, first: int, last: int) -> None:
    """Column 0 of each array is the new, empty cluster. The label is the last attribute.

    An item that shuns a cluster which holds only its twin leaves two clusters that no item will ever join.
    These share a column, with twice the `mass`, so that a low coupling does not cost a column a trial.
    """
    _, trials, attributes = job.items.shape
    categories = job.sizes[attributes]
    # Each attribute has a row for each of its values, after one for "hidden", whose probability is 1.
    start = np.cumsum(job.sizes + 1) - job.sizes
    rows, room = start[-1] + categories, min(trials, job.most_clusters) + 1
    count, probability = np.empty((rows, room)), np.empty((rows, room))
    size, prior, mass, fit = np.empty(room), np.empty(room), np.empty(room), np.empty(room)
    number, slot, support = (
        np.empty(room, np.int32),
        np.empty(attributes + 1, np.uint64),
        np.empty(categories),
    )

    for n in range(first, last):
        sequence, length = n // job.candidates, job.lengths[n // job.candidates]
        coupling, feature_prior, label_prior = (
            job.parameters[0, n],
            job.parameters[1, n],
            job.parameters[2, n],
        )
        size[0], prior[0], mass[0], clusters, recruited, seen = 0, 1 - coupling, 1 - coupling, 1, 0, 0
        for i in range(attributes + 1):
            probability[start[i] - 1, 0] = 1.0
            for row in range(start[i], start[i] + job.sizes[i]):
                probability[row, 0] = 1 / job.sizes[i]

        for t in range(length):
            for i in range(attributes):
                slot[i] = start[i] + job.items[sequence, t, i]
            label = job.labels[sequence, t]
            slot[attributes] = start[attributes] + label
            best, winner = 0.0, 0
            for j in range(clusters):
                likelihood = 1.0
                for i in range(attributes):
                    likelihood *= probability[slot[i], j]
                fit[j] = mass[j] * likelihood
                score = prior[j] * likelihood * probability[slot[attributes], j]
                better = (score > best * _TIE) & (j > 0)
                best, winner = score if better else best, j if better else winner
            for k in range(categories):
                total, place = 0.0, np.uint64(start[attributes] + k)
                for j in range(clusters):
                    total += fit[j] * probability[place, j]
                support[k] = total
            asked = job.asked[sequence, t]
            if categories == 1:
                record.leads[n, 0, t] = support[0] / (1 - coupling + coupling * seen)
            for step in range(1, categories):
                other = asked + step if asked + step < categories else asked + step - categories
                record.leads[n, step - 1, t] = support[np.uint64(asked)] / support[np.uint64(other)]
            if label < 0:
                continue

            seen += 1
            if winner == 0 or (fit[0] / categories > best * _TIE and recruited < job.most_clusters):
                twin, recruited = _twin(count, size, clusters, slot), recruited + 1
                if len(record.winner):
                    record.winner[n, t] = recruited - 1
                if twin:
                    mass[twin] += coupling
                    continue
                winner, clusters = clusters, clusters + 1
                size[winner], mass[winner], number[winner] = 0, 0, recruited - 1
                for row in range(rows):
                    count[row, winner], probability[row, winner] = 0.0, 1.0
            column = np.uint64(winner)
            if len(record.winner):
                record.winner[n, t] = number[column]
            size[column] += 1
            prior[column], mass[column] = coupling * size[column], mass[column] + coupling
            for i in range(attributes + 1):
                count[slot[i], column] += 1
                pseudo = feature_prior if i < attributes else label_prior
                share = 1 / (size[column] + job.sizes[i] * pseudo)
                for value in range(job.sizes[i]):
                    place = np.uint64(start[i] + value)
                    probability[place, column] = (count[place, column] + pseudo) * share

        for step in range(record.leads.shape[1]):
            for t in range(length):
                record.leads[n, step, t] = log2(record.leads[n, step, t]) * (1 / LOG2_E)
