"""SUSTAIN's clusters and attention over one participant's study trials."""

from string import ascii_uppercase

import numpy as np
import pandas as pd

from ...experiment.simulation.model_choice import configure
from ...models.sustain.learners import run
from ...models.sustain.model import Sustain
from ...stimuli.errors import CitywError
from ...stimuli.trial import STUDY
from ..tasks import ANALYSES, summarise
from ..tasks.sample import Sample
from ..tasks.view import Walkthrough


def walk_through(session: Sample, couplet: str | None = None, **parameters: float | str) -> Walkthrough:
    """Return, for each of one person's study trials, the cluster that learned and the attention afterwards."""
    model, given = configure(Sustain.name, [session.task], parameters)
    participant, sequence = session.people["participant"][0], summarise(session).study_sequence(couplet)
    if sequence is None or not len(sequence.items):
        raise CitywError(f"participant {participant!r} has no study trials in {session.task}")
    about, items, labels, start = sequence
    trials = np.arange(1, len(items) + 1)
    values = {**model.use(session.kind).defaults, **given}
    # A learner for each length of the sequence gives the state after every trial.
    record = run(
        items[None],
        np.zeros((1, len(items)), np.int8) if labels is None else labels[None],
        {name: np.full((1, len(items)), value) for name, value in values.items()},
        length=trials,
        start=start,
        units=1 if labels is None else max(2, int(labels.max()) + 1),
        by_error=labels is not None and getattr(model, "by_error", False),
        winners=True,
    )
    before = np.append(0 if start is None else len(start), record.clusters[:-1])
    columns = {
        "study_trial": trials,
        "cluster": record.winner[:, -1] + 1,
        "recruited": record.clusters > before,
    }
    for role, attention in zip(ascii_uppercase, record.attention.T, strict=False):
        columns[f"attention_{role}"] = attention
    return Walkthrough(participant, about, pd.DataFrame(columns))


def example_walkthrough(included: Sample, parameters: pd.DataFrame) -> Walkthrough | None:
    """Walk through one telling participant's trials, with SUSTAIN's rows of the group's `parameters`."""
    studied = included.trials[included.trials["phase"] == STUDY]
    fitted = parameters[(parameters["model"] == Sustain.name) & (parameters["parameter"] != "offset")]
    if studied.empty or fitted.empty:
        return None
    telling = studied[studied["condition"] == ANALYSES[included.task].telling_condition]
    first = (telling if len(telling) else studied).iloc[0]
    session = included.only((included.people["participant"] == first["participant"]).to_numpy())
    couplet = None if pd.isna(first["couplet"]) else first["couplet"]
    if summarise(session).study_sequence(couplet) is None:
        return None
    return walk_through(session, couplet, **dict(zip(fitted["parameter"], fitted["estimate"], strict=True)))
