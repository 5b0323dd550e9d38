"""SUSTAIN's ratings in City W.

Clusters and attention do not depend on the output weights here, so one run of the trial loop serves
every value of `prior` and `d`, and only the weights are trained again.
"""

from typing import Any, cast

import numpy as np

from ..arrays import Floats, Integers, Values
from ..base import Responder
from ..compiled import kernel
from ..encoding import CityW
from ..learners import parameter_rows
from ..vector_math import logistic_of
from .kernel import PARAMETERS, taught
from .learners import run

CONGRUENT_PAIRS = np.array([[0, 0], [1, 1]], np.int8)
# Tied winners are the bits of one integer.
_MOST_CLUSTERS = 62


def learn_city_w(data: CityW, values: Values) -> Responder:
    """Run one network for each couplet, starting from two clusters on the congruent pairs."""
    people, couplets, steps = data.labels.shape
    rows, candidates = parameter_rows(values, PARAMETERS, people)
    shape = (people, candidates)
    by_couplet = dict(zip(PARAMETERS, rows.reshape(-1, *shape).repeat(couplets, axis=1), strict=True))
    record = run(
        data.items.reshape(-1, steps, 2),
        data.labels.reshape(-1, steps),
        by_couplet,
        start=CONGRUENT_PAIRS,
        max_clusters=_MOST_CLUSTERS,
        winners=True,
        ties=True,
    )
    winner, output, tied = (
        np.ascontiguousarray(cast(Any, part).T).reshape(people, couplets, shape[1], steps)
        for part in (record.winner, record.output, record.tied)
    )
    clusters = int(record.clusters.max())

    def rate(late: Values) -> Floats:
        parameters = np.empty(
            (3, *np.broadcast_shapes(shape, late["prior"].shape[:2], late["d"].shape[:2]), 1)
        )
        parameters[0], parameters[1], parameters[2] = late["prior"], late["d"], values["eta"]
        ratings = np.full((*parameters.shape[1:3], data.rows.shape[1]), 0.5)
        _read(
            data.items, data.question, data.asked, winner, output, tied, parameters[..., 0], clusters, ratings
        )
        return ratings

    return rate


@kernel
def _read(
    items: Integers,
    question: Integers,
    asked: Integers,
    winner: Integers,
    output: Floats,
    tied: Integers,
    parameters: Floats,
    clusters: int,
    ratings: Floats,
) -> None:
    weight = np.empty((clusters, 2, 2))
    for person in range(ratings.shape[0]):
        for candidate in range(ratings.shape[1]):
            prior, d = parameters[0, person, candidate], parameters[1, person, candidate]
            eta, learner = parameters[2, person, candidate], min(candidate, winner.shape[2] - 1)
            for couplet in range(items.shape[1]):
                weight[:] = 0.0
                weight[0, 0, 0] = weight[0, 1, 0] = weight[1, 0, 1] = weight[1, 1, 1] = prior
                for step in range(items.shape[2]):
                    k = np.uint64(winner[person, couplet, learner, step])
                    out, n = output[person, couplet, learner, step], question[person, couplet, step]
                    if n >= 0:
                        i, value = (
                            np.uint64(items[person, couplet, step, 0] >= 0),
                            asked[person, couplet, step],
                        )
                        bits, total, count = tied[person, couplet, learner, step] >> np.int64(k), 0.0, 0
                        while bits:
                            if bits & 1:
                                total += logistic_of(
                                    d * out * (1 - 2 * value) * (weight[k, i, 0] - weight[k, i, 1])
                                )
                                count += 1
                            bits, k = bits >> 1, k + np.uint64(1)
                        ratings[person, candidate, n] = total / count
                    elif items[person, couplet, step, 0] >= 0:
                        for i in (np.uint64(0), np.uint64(1)):
                            shown = np.uint64(items[person, couplet, step, i])
                            other = np.uint64(1) - shown
                            weight[k, i, shown] = taught(weight[k, i, shown], out, True, eta)
                            weight[k, i, other] = taught(weight[k, i, other], out, False, eta)
