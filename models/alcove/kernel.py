"""ALCOVE's trial loop. A batch of learners steps through its trials together, each in a "lane" of the arrays."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Integers
from ..classification import Classification
from ..compiled import inlined, kernel
from ..learners import LANES, parameter_rows, share_out
from ..vector_math import LOG2_E, exp2, larger, widest_vectors

# A large lw with a small c makes the weights swing ever wider. Capping the error keeps them finite. Such a
# learner is then certain and wrong on about every other trial, which leaves it no likelihood.
_LARGEST_ERROR = 1e6
# A similarity below 2 to this power changes nothing, and products of smaller ones are slow.
_LEAST_POWER = -50.0


class _Job(NamedTuple):
    items: Integers  # (sequences, trials, attributes)
    labels: Integers  # (sequences, trials)
    asked: Integers
    lengths: Integers  # (sequences,)
    nodes: Integers  # (sequences, nodes, attributes)
    node_counts: Integers
    parameters: Floats  # (3, learners): c, lw and la
    candidates: int
    leads: Floats  # (learners, categories - 1, trials)
    attention: Floats  # (learners, attributes)


def run(data: Classification, values: Mapping[str, ArrayLike]) -> tuple[Floats, Floats]:
    """Return the leads, shaped (sequences, candidates, other categories, trials), and the last attention."""
    sequences, trials, attributes = data.items.shape
    parameters, candidates = parameter_rows(values, ("c", "lw", "la"), sequences)
    learners = sequences * candidates
    items, labels, asked = (
        np.ascontiguousarray(part, np.int8) for part in (data.items, data.labels, data.asked)
    )
    leads, attention = np.zeros((learners, data.categories - 1, trials)), np.zeros((learners, attributes))
    nodes, counts = data.exemplars
    job = _Job(items, labels, asked, data.lengths, nodes, counts, parameters, candidates, leads, attention)

    def work(parts: Iterator[tuple[int, int]]) -> None:
        for first, last in parts:
            for base in range(first, last, LANES):
                _run_batch(job, base, min(LANES, last - base))

    share_out(work, learners, trials)
    return leads.reshape(sequences, candidates, -1, trials), attention


@inlined
def _activate(node: Integers, exists: Integers, item: Integers, decay: Floats, activation: Floats) -> None:
    """A node's activation is the product of the `decay` of each attribute on which the item differs from it."""
    for j in range(len(node)):
        for lane in range(item.shape[1]):
            activation[j, lane] = exists[j, lane]
        for i in range(len(item)):
            for lane in range(item.shape[1]):
                factor = decay[i, lane]
                activation[j, lane] *= factor if node[j, i, lane] != item[i, lane] else 1.0


@inlined
def _errors(output: Floats, label: Floats, error: Floats) -> None:
    """The humble teacher asks for at least 1 from the correct category, and at most -1 from the others."""
    for k in range(len(output)):
        for lane in range(len(label)):
            toward = 1.0 if label[lane] == k else -1.0
            short = -larger(-larger(1 - toward * output[k, lane], 0.0), -_LARGEST_ERROR)
            error[k, lane] = toward * short if label[lane] >= 0 else 0.0


@kernel
def _run_batch(job: _Job, base: int, width: int) -> None:
    widest_vectors()
    attributes, categories = job.items.shape[2], job.leads.shape[1] + 1
    sequence = ((base + np.arange(width)) // job.candidates).astype(np.uint64)
    nodes, lanes = job.node_counts[sequence].max(), slice(base, base + width)
    c, lw, la = job.parameters[0, lanes], job.parameters[1, lanes], job.parameters[2, lanes]
    node, exists = np.empty((nodes, attributes, width), np.int8), np.empty((nodes, width), np.int8)
    for lane in range(width):
        for j in range(nodes):
            exists[j, lane] = j < job.node_counts[sequence[lane]]
            for i in range(attributes):
                node[j, i, lane] = job.nodes[sequence[lane], j, i]
    attention, weight = np.full((attributes, width), 1 / attributes), np.zeros((nodes, categories, width))
    item = np.empty((attributes, width), np.int8)
    decay, push = np.empty(item.shape), np.empty(item.shape)
    output, error = np.empty((categories, width)), np.empty((categories, width))
    activation, label, blame = np.empty((nodes, width)), np.empty(width), np.empty(width)

    for t in range(job.lengths[sequence].max()):
        for lane in range(width):
            label[lane] = job.labels[sequence[lane], t]
        for i in range(attributes):
            for lane in range(width):
                item[i, lane] = job.items[sequence[lane], t, i]
            for lane in range(width):
                fall = exp2(larger(-LOG2_E * c[lane] * attention[i, lane], _LEAST_POWER))
                decay[i, lane], push[i, lane] = fall if item[i, lane] >= 0 else 1.0, 0.0
        _activate(node, exists, item, decay, activation)

        for k in range(categories):
            for lane in range(width):
                output[k, lane] = 0.0
            for j in range(nodes):
                for lane in range(width):
                    output[k, lane] += weight[j, k, lane] * activation[j, lane]
        for step in range(1, categories):
            for lane in range(width):
                asked = np.uint64(job.asked[sequence[lane], t])
                other = asked + np.uint64(step)
                other = other - np.uint64(categories) if other >= np.uint64(categories) else other
                job.leads[np.uint64(base + lane), step - 1, t] = output[asked, lane] - output[other, lane]

        _errors(output, label, error)
        for j in range(nodes):
            for lane in range(width):
                blame[lane] = 0.0
            for k in range(categories):
                for lane in range(width):
                    signal = error[k, lane] * activation[j, lane]
                    blame[lane] += signal * weight[j, k, lane]
                    weight[j, k, lane] += lw[lane] * signal
            for i in range(attributes):
                for lane in range(width):
                    amount = blame[lane]
                    push[i, lane] += amount if node[j, i, lane] != item[i, lane] else 0.0
        for i in range(attributes):
            for lane in range(width):
                change = la[lane] * c[lane] * push[i, lane]
                attention[i, lane] = larger(attention[i, lane] - (change if item[i, lane] >= 0 else 0.0), 0.0)

    for lane in range(width):
        for i in range(attributes):
            job.attention[base + lane, i] = attention[i, lane]
