"""The yardstick: SUSTAIN with the error rule, as anyone would first write it in Numba, on one core.

Timings on different machines can be compared through it. Run alone, it prints its own speed.
"""

import itertools
import time

import numpy as np
from numba import njit

R, BETA, D, ETA = 9.01245, 1.252233, 16.924073, 0.092327


@njit
def winner_and_output(item, position, clusters, attention, activation):
    salience = attention**R
    salience /= salience.sum()
    rivals, winner = 0.0, 0
    for j in range(clusters):
        matched = 0.0
        for i, value in enumerate(item):
            matched += salience[i] * np.exp(-attention[i] * (1 - position[j, i, value]))
        activation[j] = matched
        rivals += activation[j] ** BETA
        if activation[j] > activation[winner] + 1e-12:
            winner = j
    return winner, activation[winner] ** (BETA + 1) / rivals


@njit
def learn(items, labels, levels):
    """Return one learner's probability of the correct category, of two, on each trial."""
    trials, attributes = items.shape
    position, weight = np.zeros((trials, attributes, levels)), np.zeros((trials, 2))
    attention, activation, p_correct = np.ones(attributes), np.zeros(trials), np.zeros(trials)
    clusters, winner, output = 0, 0, 0.0
    for t in range(trials):
        item, label = items[t], labels[t]
        if clusters:
            winner, output = winner_and_output(item, position, clusters, attention, activation)
        lead = output * (weight[winner, label] - weight[winner, 1 - label])
        p_correct[t] = 1 / (1 + np.exp(-D * lead))
        if lead <= 0:
            for i, value in enumerate(item):
                position[clusters, i, value] = 1
            clusters += 1
            winner, output = winner_and_output(item, position, clusters, attention, activation)
        for category in range(2):
            strength = weight[winner, category] * output
            target = max(strength, 1.0) if category == label else min(strength, 0.0)
            weight[winner, category] += ETA * (target - strength) * output
        for i, shown in enumerate(item):
            distance = attention[i] * (1 - position[winner, i, shown])
            attention[i] += ETA * np.exp(-distance) * (1 - distance)
            for value in range(levels):
                position[winner, i, value] += ETA * ((value == shown) - position[winner, i, value])
    return p_correct


def type_six(learners=4000, seed=0):
    """Return the items and labels of Shepard's Type VI, in 32 shuffled passes a learner."""
    cube = np.array(list(itertools.product((0, 1), repeat=3)))
    passes = np.random.default_rng(seed).permuted(np.tile(np.arange(8), (learners, 32, 1)), axis=2)
    items = cube[passes.reshape(learners, -1)]
    return items, items.sum(axis=2) % 2


def trials_per_second(items, labels):
    levels = items.max() + 1
    learn(items[0], labels[0], levels)
    start = time.perf_counter()
    for sequence in zip(items, labels, strict=True):
        learn(*sequence, levels)
    return labels.size / (time.perf_counter() - start)


if __name__ == "__main__":
    print(f"{trials_per_second(*type_six()):,.0f} trials a second")
