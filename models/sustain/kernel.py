"""SUSTAIN's trial loop. Equation numbers are those of Love, Medin & Gureckis (2004).

A batch of learners steps through its trials together. The learner (its "lane") is the last axis of
each working array and the innermost loop, so the powers are taken with vector instructions.
Lanes are kept in order of how many clusters they have, so the work for cluster j stops at the last lane with one.
"""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import inlined, kernel
from ..encoding import PROBE
from ..learners import LANES
from ..vector_math import LOG2_E, exp2, larger, log2, widest_vectors

_VECTOR = 8  # Loops run to a multiple of this, as leftover lanes would be done one by one.

TIE = 1e-12
PARAMETERS = ("r", "beta", "eta", "tau")
R, BETA, ETA, TAU = range(4)


class Job(NamedTuple):
    """What the learners see. Many learners, with different parameters, may share one sequence."""

    items: Integers  # (sequences, trials, attributes), negative where hidden
    labels: Integers  # (sequences, trials)
    asked: Integers  # (sequences, trials), or empty: the unit whose leads are recorded
    start: Integers  # (clusters, attributes): clusters that exist before the first trial
    sequence: Integers  # (learners,)
    length: Integers  # (learners,)
    parameters: Floats  # (4, learners)
    levels: int
    units: int
    capacity: int
    by_error: bool


class Record(NamedTuple):
    """What the learners did. Empty arrays are not filled."""

    winner: Integers  # (trials, learners), after any recruitment
    output: Floats  # (trials, learners), after any recruitment
    response: Floats  # (trials, learners): the output of the only unit, where nothing is asked
    leads: Floats  # (learners, units - 1, trials): how far the asked unit is ahead of each other one
    tied: Integers  # (trials, learners): on a probe, a bit for each cluster that ties for the win
    attention: Floats  # (learners, attributes)
    clusters: Integers  # (learners,)


@inlined
def taught(weight: float, output: float, correct: bool, eta: float) -> float:
    """Return an output weight after one step toward the humble teacher's target (Equations 9 and 14)."""
    # The target is max(C, 1) for the correct unit and min(C, 0) for others, so an overshoot costs nothing.
    toward = 2.0 * correct - 1
    return weight + eta * toward * larger(toward * (correct - weight * output), 0.0) * output


class _Batch(NamedTuple):
    """The state of one batch of learners, and its working space. The last axis is the lane.

    The large arrays are by `home` instead: a learner's place in the batch, which stays when lanes are reordered.
    """

    position: Floats  # (clusters * slots * homes,), with a slot for each value of each attribute
    weight: Floats  # (clusters, units, homes)
    category: Integers  # (clusters, homes)
    owners: Integers  # (clusters,): how many lanes have each cluster
    home: Integers
    parameters: Floats  # (4, lanes)
    attention: Floats  # (attributes, lanes)
    clusters: Integers
    # The rest lasts for one trial.
    label: Integers
    place: Integers  # (attributes, lanes): where the item's value lies within a cluster's position
    salience: Floats  # (attributes, lanes)
    match: Floats  # (attributes, lanes): a cluster's position at the item's value, which is 1 - distance
    activation: Floats  # (clusters, lanes), and -1 for clusters that a lane does not have
    share: Floats  # (clusters, lanes): A^beta, relative to the highest
    units: Floats  # (units, lanes)
    total: Floats
    top: Floats
    log_top: Floats
    winner: Integers
    row: Integers  # where a lane's item, or its winner's position, starts
    output: Floats
    margin: Floats
    response: Floats
    spare: Floats


@inlined
def _reach(batch: _Batch, cluster: int, width: int) -> int:
    """Return how many lanes a loop over one cluster covers."""
    return min((int(batch.owners[cluster]) + _VECTOR - 1) & -_VECTOR, width)


@inlined
def _show(batch: _Batch, job: Job, base: int, t: int, width: int) -> None:
    """Fetch each learner's item and label."""
    _, trials, attributes = job.items.shape
    items, place, home = job.items.ravel(), batch.place, batch.home
    for lane in range(width):
        n = np.uint64(base) + home[lane]
        batch.label[lane] = job.labels[job.sequence[n], t] if t < job.length[n] else PROBE
        batch.row[lane] = (np.int64(job.sequence[n]) * trials + t) * attributes
    for i in range(attributes):
        for lane in range(width):
            place[i, lane] = items[batch.row[lane] + np.uint64(i)]
        for lane in range(width):
            value = np.int64(place[i, lane])
            batch.salience[i, lane] = value >= 0
            place[i, lane] = np.uint64((i * job.levels + max(int(value), 0)) * LANES) + home[lane]


@inlined
def _activate(batch: _Batch, stride: int, most: int, width: int) -> None:
    """Equations 4 and 5, over the visible attributes, which `salience` marks with 1 on entry."""
    attention, salience, match, total = batch.attention, batch.salience, batch.match, batch.total
    activation, position, place, clusters = batch.activation, batch.position, batch.place, batch.clusters
    for lane in range(width):
        total[lane] = 1e-300
    for i in range(len(attention)):
        for lane in range(width):
            match[i, lane] = batch.parameters[R, lane] * log2(attention[i, lane])
        for lane in range(width):
            salience[i, lane] *= exp2(match[i, lane])
            total[lane] += salience[i, lane]
    for lane in range(width):
        total[lane] = 1 / total[lane]
    for j in range(most):
        row, reach = np.uint64(j * stride), _reach(batch, j, width)
        for i in range(len(attention)):
            for lane in range(reach):
                match[i, lane] = position[row + place[i, lane]]
        for lane in range(reach):
            activation[j, lane] = 0.0
        for i in range(len(attention)):
            for lane in range(reach):
                tuned = exp2(LOG2_E * attention[i, lane] * (match[i, lane] - 1))
                activation[j, lane] += salience[i, lane] * tuned
        for lane in range(reach):
            scaled = activation[j, lane] * total[lane]
            activation[j, lane] = scaled if j < clusters[lane] else -1.0


@inlined
def _pick_winner(batch: _Batch, most: int, width: int) -> None:
    """Find the highest activation, and the oldest cluster that ties with it, or -1 if there is none."""
    activation, top, seniority = batch.activation, batch.top, batch.spare
    for lane in range(width):
        top[lane], seniority[lane] = 0.0, 0.0
    for j in range(most):
        for lane in range(_reach(batch, j, width)):
            top[lane] = larger(top[lane], activation[j, lane])
    for j in range(most):
        age = float(most - j)
        for lane in range(_reach(batch, j, width)):
            seniority[lane] = larger(seniority[lane], age if activation[j, lane] >= top[lane] - TIE else 0.0)
    for lane in range(width):
        batch.winner[lane] = most - int(seniority[lane]) if seniority[lane] else -1


@inlined
def _compete(batch: _Batch, most: int, width: int) -> None:
    """The terms of Equation 6, taken relative to the highest so that none underflows."""
    activation, share, total, log_top = batch.activation, batch.share, batch.total, batch.log_top
    for lane in range(width):
        log_top[lane], total[lane] = log2(batch.top[lane]), 1e-300
    for j in range(most):
        reach = _reach(batch, j, width)
        for lane in range(reach):
            share[j, lane] = batch.parameters[BETA, lane] * (log2(abs(activation[j, lane])) - log_top[lane])
        for lane in range(reach):
            power = exp2(share[j, lane])
            share[j, lane] = power if activation[j, lane] >= 0 else 0.0
            total[lane] += share[j, lane]


@inlined
def _read_output(batch: _Batch, width: int) -> None:
    """The winner's output (Equation 6)."""
    for lane in range(width):
        k = np.uint64(max(batch.winner[lane], 0))
        output = batch.activation[k, lane] * batch.share[k, lane] / batch.total[lane]
        batch.output[lane] = output if batch.winner[lane] >= 0 else 0.0


@inlined
def _respond(batch: _Batch, width: int) -> None:
    """The output units (Equation 7), and the correct one's lead."""
    units, margin, label, response = batch.units, batch.margin, batch.label, batch.response
    for unit in range(len(units)):
        for lane in range(width):
            k = np.uint64(max(batch.winner[lane], 0))
            units[unit, lane] = batch.weight[k, unit, batch.home[lane]] * batch.output[lane]
    for lane in range(width):
        response[lane], margin[lane] = units[np.uint64(max(label[lane], 0)), lane], 1e300
    if len(units) == 1:
        return
    for unit in range(len(units)):
        for lane in range(width):
            lead = units[unit, lane] = response[lane] - units[unit, lane]
            margin[lane] = -larger(-margin[lane], -lead if unit != label[lane] else -1e300)


@inlined
def _record_leads(batch: _Batch, job: Job, record: Record, base: int, t: int, width: int) -> None:
    """`batch.units` holds the labelled unit's lead over each unit, so their differences are reversed."""
    units = len(batch.units)
    for lane in range(width):
        n = np.uint64(base) + batch.home[lane]
        asked = np.int64(job.asked[job.sequence[n], t])
        for step in range(1, units):
            other = asked + step if asked + step < units else asked + step - units
            record.leads[n, step - 1, t] = batch.units[other, lane] - batch.units[asked, lane]


@inlined
def _recruit(batch: _Batch, by_error: bool, levels: int, stride: int, most: int, width: int) -> int:
    """Equation 10, or Equation 1 of Gureckis & Love (2002). Return the most clusters in any lane."""
    for lane in range(width):
        surprised = batch.margin[lane] <= 0 if by_error else batch.top[lane] < batch.parameters[TAU, lane]
        new = batch.clusters[lane]
        if (surprised or batch.winner[lane] < 0) and batch.label[lane] != PROBE and new < len(batch.weight):
            batch.clusters[lane], batch.category[new, batch.home[lane]] = new + 1, batch.label[lane]
            batch.owners[new] += 1
            most = max(most, new + 1)
            for i in range(len(batch.place)):
                batch.position[np.uint64(new * stride) + batch.place[i, lane]] = 1.0
                if batch.salience[i, lane] == 0:
                    # Nothing is known of a hidden attribute, which puts every value at a distance of one half.
                    for value in range(levels):
                        batch.position[np.uint64(new * stride + value * LANES) + batch.place[i, lane]] = 0.5
            # The others' activations are as they were, and the new one's is 1, with which an older one may tie.
            if batch.top[lane] < 1 - TIE:
                batch.winner[lane] = new
            rivals = batch.total[lane] * exp2(batch.parameters[BETA, lane] * batch.log_top[lane])
            batch.output[lane] = 1 / (1 + rivals)
    return most


@inlined
def _learn(batch: _Batch, levels: int, stride: int, width: int) -> None:
    """The winner's weights (Equation 14), its position (Equation 12), and attention (Equation 13)."""
    position, place, match, attention = batch.position, batch.place, batch.match, batch.attention
    weight, units, winner, home, row = batch.weight, batch.units, batch.winner, batch.home, batch.row
    rate, label = batch.spare, batch.label
    for lane in range(width):
        rate[lane] = batch.parameters[ETA, lane] * (label[lane] != PROBE)
        winner[lane] = max(winner[lane], 0)
        row[lane] = winner[lane] * stride
    for unit in range(len(units)):
        for lane in range(width):
            units[unit, lane] = weight[np.uint64(winner[lane]), unit, home[lane]]
        for lane in range(width):
            units[unit, lane] = taught(units[unit, lane], batch.output[lane], unit == label[lane], rate[lane])
        for lane in range(width):
            weight[np.uint64(winner[lane]), unit, home[lane]] = units[unit, lane]
    for i in range(len(place)):
        # A hidden attribute teaches nothing.
        step = batch.salience[i]
        for lane in range(width):
            match[i, lane] = position[row[lane] + place[i, lane]]
            step[lane] = rate[lane] if step[lane] > 0 else 0.0
        for slot in range(i * levels * LANES, (i + 1) * levels * LANES, LANES):
            for lane in range(width):
                position[row[lane] + np.uint64(slot) + home[lane]] *= 1 - step[lane]
        for lane in range(width):
            position[row[lane] + place[i, lane]] = match[i, lane] + step[lane] * (1 - match[i, lane])
        for lane in range(width):
            scaled = attention[i, lane] * (1 - match[i, lane])
            attention[i, lane] += step[lane] * exp2(-LOG2_E * scaled) * (1 - scaled)


@inlined
def _reorder(batch: _Batch, width: int) -> None:
    """Swap each lane that has just recruited with the first of those that it now outnumbers."""
    clusters, home = batch.clusters, batch.home
    for lane in range(1, width):
        to = lane
        while to and clusters[to - 1] < clusters[lane]:
            to -= 1
        if to != lane:
            clusters[to], clusters[lane], home[to], home[lane] = (
                clusters[lane],
                clusters[to],
                home[lane],
                home[to],
            )
            for state in (batch.parameters, batch.attention):
                for i in range(len(state)):
                    state[i, to], state[i, lane] = state[i, lane], state[i, to]


@kernel
def run_batches(job: Job, batch: _Batch, record: Record, first: int, last: int) -> None:
    """Run the learners from `first` up to `last`."""
    widest_vectors()
    attributes, home = job.items.shape[2], batch.home
    stride = attributes * job.levels * LANES

    for base in range(first, last, LANES):
        width, most, longest = min(LANES, last - base), len(job.start), 0
        batch.owners[:most] = width
        for lane in range(width):
            home[lane], batch.clusters[lane] = lane, most
            longest = max(longest, job.length[base + lane])
            for p in range(len(job.parameters)):
                batch.parameters[p, lane] = job.parameters[p, base + lane]
            for i in range(attributes):
                batch.attention[i, lane] = 1.0
                for j in range(most):
                    batch.position[j * stride + (i * job.levels + job.start[j, i]) * LANES + lane] = 1.0

        for t in range(longest):
            _show(batch, job, base, t, width)
            _activate(batch, stride, most, width)
            _pick_winner(batch, most, width)
            _compete(batch, most, width)
            _read_output(batch, width)
            _respond(batch, width)
            if record.leads.size:
                _record_leads(batch, job, record, base, t, width)
            if record.tied.size:
                for j in range(most):
                    for lane in range(batch.owners[j]):
                        tied = batch.activation[j, lane] >= batch.top[lane] - TIE
                        record.tied[t, np.uint64(base) + home[lane]] |= np.int64(tied) << j
            if not job.by_error and len(batch.units) > 1:
                # Under the unified rule, only a cluster of the item's own category may learn.
                for j in range(most):
                    for lane in range(batch.owners[j]):
                        foreign = batch.category[j, home[lane]] != batch.label[lane]
                        batch.activation[j, lane] -= 2.0 * foreign
                _pick_winner(batch, most, width)
                _read_output(batch, width)
            most = _recruit(batch, job.by_error, job.levels, stride, most, width)
            if record.response.size:
                for lane in range(width):
                    record.response[t, np.uint64(base) + home[lane]] = batch.response[lane]
            if record.winner.size:
                for lane in range(width):
                    n = np.uint64(base) + home[lane]
                    record.winner[t, n], record.output[t, n] = batch.winner[lane], batch.output[lane]
            _learn(batch, job.levels, stride, width)
            _reorder(batch, width)

        for lane in range(width):
            n = np.uint64(base) + home[lane]
            record.clusters[n] = batch.clusters[lane]
            for i in range(attributes):
                record.attention[n, i] = batch.attention[i, lane]
        batch.position[: most * stride] = 0.0
        batch.weight[:most] = 0.0
        batch.owners[:most] = 0


def new_batch(job: Job) -> _Batch:
    """Allocate what one thread needs. Memory for clusters that are never recruited is never touched."""
    attributes = job.items.shape[2]

    def lanes(*shape: int, kind: type = float) -> Any:
        return np.zeros((*shape, LANES), kind)

    return _Batch(
        position=lanes(job.capacity * attributes * job.levels).ravel(),
        weight=lanes(job.capacity, job.units),
        category=lanes(job.capacity, kind=np.int64),
        owners=np.zeros(job.capacity, np.int64),
        parameters=lanes(len(job.parameters)),
        place=lanes(attributes, kind=np.uint64),
        units=lanes(job.units),
        **{name: lanes(attributes) for name in ("attention", "salience", "match")},
        **{name: lanes(job.capacity) for name in ("activation", "share")},
        **{name: lanes(kind=np.uint64) for name in ("home", "row")},
        **{name: lanes(kind=np.int64) for name in ("clusters", "label", "winner")},
        **{name: lanes() for name in ("total", "top", "log_top", "output", "margin", "response", "spare")},
    )
