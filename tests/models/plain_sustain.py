"""SUSTAIN's equations, one line each, with nothing shared with the package."""

import numpy as np


class Learner:
    def __init__(self, attributes, levels, units, r, beta, d, eta, tau=0.0):
        self.levels, self.units = levels, units
        self.r, self.beta, self.d, self.eta, self.tau = r, beta, d, eta, tau
        self.attention = np.ones(attributes)
        self.positions, self.weights, self.categories = [], [], []

    def add(self, item, category=0):
        self.positions.append(np.eye(self.levels)[list(item)])
        self.weights.append(np.zeros(self.units))
        self.categories.append(category)

    def compete(self, item):
        shown, seen = np.eye(self.levels)[list(item)], np.asarray(item) >= 0
        self.distance = np.abs(shown - np.array(self.positions)).sum(axis=2) / 2
        salience = self.attention**self.r * seen
        activation = np.exp(-self.attention * self.distance) @ salience / salience.sum()
        return activation, activation ** (self.beta + 1) / (activation**self.beta).sum()

    def strength(self, item):
        activation, output = self.compete(item)
        return self.weights[tied(activation)[0]][0] * output[tied(activation)[0]]

    def study(self, item, label, rule, taught=None):
        """Return the winner, its output and P(correct). `taught` marks the correct units."""

        def eligible(activation):
            return (
                activation if rule == "error" else np.where(np.equal(self.categories, label), activation, -1)
            )

        p_correct, surprised = 1 / self.units, True
        if self.positions:
            activation, output = self.compete(item)
            units = self.weights[tied(activation)[0]] * output[tied(activation)[0]]
            p_correct = np.exp(self.d * units[label]) / np.exp(self.d * units).sum()
            if rule == "error":
                surprised = units[label] <= np.delete(units, label).max()
            else:
                surprised = eligible(activation).max() < self.tau
        if surprised:
            self.add(item, label)
        activation, output = self.compete(item)
        k = tied(eligible(activation))[0]
        units = self.weights[k] * output[k]
        correct = np.arange(self.units) == label if taught is None else taught
        target = np.where(correct, np.maximum(units, 1), np.minimum(units, 0))
        self.weights[k] += self.eta * (target - units) * output[k]
        self.positions[k] += self.eta * (np.eye(self.levels)[list(item)] - self.positions[k])
        scaled = self.attention * self.distance[k]
        self.attention = self.attention + self.eta * np.exp(-scaled) * (1 - scaled)
        return k, output[k], p_correct


def tied(activation):
    return np.flatnonzero(activation >= activation.max() - 1e-12)
