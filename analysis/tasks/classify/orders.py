"""Fresh trial orders for any problem, made from the trials that people had."""

import numpy as np
import pandas as pd

from ....models.classification import Problems
from ....models.encoded import NONE, values_at


def reshuffled(
    data: Problems, study: pd.DataFrame, sizes: "pd.Series[int]", learners: int, random: np.random.Generator
) -> Problems:
    """Return `learners` orders for each problem in turn, with blocks of these `sizes`.

    Each takes a person's study trials, repeats them if the person stopped early, and shuffles them within blocks.
    `study` has the trials' places among all of the sample's as its index.
    """
    by_problem = list(sizes.groupby("condition"))
    by_learner = np.full((len(by_problem), learners, max(blocks.sum() for _, blocks in by_problem)), NONE)
    for orders, (name, blocks) in zip(by_learner, by_problem, strict=True):
        block_of = np.arange(len(blocks)).repeat(blocks)
        ends, runs = blocks.cumsum().to_numpy(), study[study["condition"] == name].groupby("person").groups
        for order, theirs in zip(
            orders, random.permutation(np.array(list(runs))).tolist() * learners, strict=False
        ):
            trials = runs[theirs].to_numpy()
            whole_blocks = ends[ends <= len(trials)].max(initial=0) or len(trials)
            repeated = np.resize(trials[:whole_blocks], len(block_of))
            order[: len(block_of)] = repeated[np.argsort(block_of + random.random(len(block_of)))]
    rows = by_learner.reshape(-1, by_learner.shape[-1])
    items, labels, problem = (
        values_at(part[data.rows >= 0], rows) for part in (data.items, data.labels, data.problem)
    )
    return Problems(rows, items, labels, labels, labels.clip(0), labels, problem, data.structures)
