"""The equations of ALCOVE and the rational model, with nothing shared with the package.

Each yields every category's probability, trial by trial.
"""

import numpy as np


def plain_alcove(items, labels, categories, c, phi, lw, la):
    nodes = np.unique(items[labels >= 0], axis=0)
    attention, weight = np.full(items.shape[1], 1 / items.shape[1]), np.zeros((categories, len(nodes)))
    for item, label in zip(items, labels, strict=True):
        differs = (nodes != item) & (item >= 0)
        activation = np.exp(-c * differs @ attention)
        output = weight @ activation
        yield np.exp(phi * output) / np.exp(phi * output).sum()
        if label >= 0:
            target = np.where(np.arange(categories) == label, np.maximum(output, 1), np.minimum(output, -1))
            error = target - output
            attention = np.maximum(attention - la * c * (error @ weight * activation) @ differs, 0)
            weight = weight + lw * np.outer(error, activation)


def plain_rational(items, labels, categories, levels, coupling, feature_prior, label_prior, gamma):
    clusters = [[]]
    for item, label in zip(items, labels, strict=True):
        joint = []
        for members in clusters:
            score = coupling * len(members) or 1 - coupling
            for i in np.flatnonzero(item >= 0):
                count = sum(seen[i] == item[i] for seen, _ in members)
                score *= (count + feature_prior) / (len(members) + levels * feature_prior)
            counts = np.bincount([taught for _, taught in members], minlength=categories)
            joint.append(score * (counts + label_prior) / (len(members) + categories * label_prior))
        support = np.sum(joint, axis=0) ** gamma
        yield support / support.sum()
        if label >= 0:
            scores = np.array(joint)[:, label]
            clusters[np.argmax(scores >= scores.max() * (1 - 1e-12))].append((item, label))
            if clusters[-1]:
                clusters.append([])
