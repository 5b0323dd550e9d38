"""What people believe about each couplet before they have studied anything."""

import pandas as pd

from ...statistics.intervals import mean_of
from ...statistics.stacking import Tables


def prior_table(trials: pd.DataFrame) -> Tables:
    """Return each couplet's prior, if anyone answered in test block 0.

    A person's prior is the mean of their congruent rating and 1 minus their incongruent one, so a liking
    for high or low numbers cancels. Someone who was asked only one kind of question counts with that.
    """
    first = trials[(trials["block"] == 0) & trials["response"].notna()]
    if first.empty:
        return {}
    ratings = (
        first.assign(rating=first["response"].astype(float) / 100, congruent=first["congruent"].astype(bool))
        .pivot_table("rating", ["couplet", "participant"], "congruent")
        .rename(columns={True: "congruent", False: "incongruent"})
        .reindex(columns=["congruent", "incongruent"])
    )
    ratings["prior"] = pd.concat([ratings["congruent"], 1 - ratings["incongruent"]], axis=1).mean(axis=1)
    rows = []
    for couplet, people in ratings.groupby("couplet"):
        row = {"couplet": couplet, "participants": len(people)}
        for name in ("prior", "congruent", "incongruent"):
            row |= mean_of(people[name].to_numpy()).columns(name, 0, 1)
        rows.append(row)
    return {"couplet_priors": pd.DataFrame(rows)}
