"""Measure how often groups are found to differ when they do not, on people made apart from the package.

uv run python tests/benchmarks/group_errors.py [STUDIES [MODEL]]
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from cityw.analysis.fitting.estimates import population_table
from cityw.analysis.fitting.evidence import weigh
from cityw.analysis.pipeline.between_people import compare_groups
from cityw.analysis.tasks import ANALYSES, samples, summarise
from cityw.models import MODELS
from cityw.models.compiled import one_core

sys.path.insert(0, str(Path(__file__).parents[1] / "analysis"))
import invented_people

SIZE = 21


def study(model, seed):
    """Return which tests and intervals rejected in one study of two groups from one population."""
    (sample,) = samples(invented_people.city_w(model, seed, people=2 * SIZE)[0])
    is_first = np.arange(2 * SIZE) < SIZE
    summaries = {"a": summarise(sample.only(is_first)), "b": summarise(sample.only(~is_first))}
    models = {"ignoring": ANALYSES["city-w"].baselines[0], model: MODELS[model]}
    everyone, populations = np.ones(SIZE, bool), []
    for group, summary in summaries.items():
        evidence = dict(weigh(summary.sample.responses, [everyone], everyone, models, {}, seed))
        populations.append(population_table(evidence[model].fits[0], {}).assign(group=group, model=model))
    tables, _ = compare_groups(summaries, pd.concat(populations), within_conditions=True)

    tests, anova = tables["group_tests"].set_index("measure"), tables["mixed_anova"].set_index("effect")
    differences = tables["parameter_differences"].set_index("parameter")
    return {
        **(tests["p"] < 0.05),
        "any measure, after Holm's correction": (tests["p_holm"] < 0.05).any(),
        **(anova["p_corrected"].filter(like="group") < 0.05),
        **((differences["difference_low"] > 0) | (differences["difference_high"] < 0)),
    }


if __name__ == "__main__":
    studies, model = int(sys.argv[1]) if sys.argv[1:] else 200, "".join(sys.argv[2:3]) or "bayesian"
    with one_core():
        rejected = pd.DataFrame([study(model, seed) for seed in range(studies)])
    print(rejected.mean().map("{:.1%}".format).to_string())
