"""Each person's mean responses beside the models' fits: the points that the report draws for one participant."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from ...models import Model
from ...models.arrays import Floats
from ...models.classification import Problems
from ...stimuli.published import OBSERVED
from ..fitting.evidence import Evidence
from ..tasks import ANALYSES
from ..tasks.sample import Sample
from ..tasks.summary import OutcomeSummary

# These go to the report, and are not among the tables that are saved.
PERSON_POINTS = "person_points"


def trial_points(
    sample: Sample, models: Mapping[str, Model], evidence: Mapping[str, Evidence]
) -> pd.DataFrame:
    """Return a row for each person and point, with a column for the person's mean and one for each model's."""
    scores, answered = _scores(sample, models, evidence), sample.responses.weight > 0
    ids, parts = sample.people["participant"].to_numpy(), []
    for chart in ANALYSES[sample.task].charts(sample):
        used = chart.shown & answered
        if not used.any():
            continue
        keys = {"person": np.nonzero(used)[0], "panel": chart.panel[used], "x": chart.x[used]}
        trials = pd.DataFrame({source: values[used] for source, values in scores.items()})
        means = trials.groupby(list(keys.values()), dropna=False).mean().rename_axis(list(keys))
        points = means.index.to_frame(index=False).fillna({"panel": ""})
        titles = {panel: chart.panel_title(panel) for panel in points["panel"].unique()}
        places = points.assign(
            participant=ids[points["person"]],
            chart=chart.title,
            x_label=chart.x_label,
            y_label=chart.y_label,
            panel=points["panel"].map(titles),
            x=points["x"].astype(object),
        )
        parts.append(means.set_axis(pd.MultiIndex.from_frame(places.drop(columns="person"))))
    return pd.concat(parts)


def _scores(
    sample: Sample, models: Mapping[str, Model], evidence: Mapping[str, Evidence]
) -> dict[str, Floats]:
    """Return each trial's rating or correctness, and what each model expects of that person."""
    data = sample.responses.data
    if not isinstance(data, Problems):
        return {OBSERVED: sample.responses.observed} | {
            name: evidence[name].people.expected for name in models
        }
    # The fits are of the category that was chosen, and a curve is of the correct one.
    data = data.asking(data.correct)
    scores = {OBSERVED: (data.given == data.asked).astype(float)}
    for name, model in models.items():
        everyone = replace(evidence[name].fits[0], people=evidence[name].people)
        scores[name] = everyone.predict(model, data)
    return scores


def outcome_points(summary: OutcomeSummary, shares: Mapping[str, Floats]) -> pd.DataFrame:
    """Return the same for a task with one outcome: 1 for the person's own, beside each model's probability."""
    people, outcomes = summary.sample.people["participant"].to_numpy(), summary.outcome_names
    places = pd.DataFrame(
        {
            "panel": np.repeat(summary.descriptions(), len(outcomes)),
            "x": np.tile(outcomes, len(people)),
            "participant": people.repeat(len(outcomes)),
            "chart": "Their outcome, and its probability under each model’s fit to the study",
            "x_label": "",
            "y_label": "Probability",
        }
    )
    observed = (summary.outcomes[:, None] == np.arange(len(outcomes))).astype(float).ravel()
    columns = {OBSERVED: observed} | {name: np.tile(share, len(people)) for name, share in shares.items()}
    return pd.DataFrame(columns, pd.MultiIndex.from_frame(places))
