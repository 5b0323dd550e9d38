"""Measure how often the verdict, its tests and its intervals are right, on people made apart from the package.

uv run python tests/benchmarks/verdicts.py [STUDIES [WORD]]     # WORD picks the cases whose name has it
"""

import sys
from pathlib import Path

import invented_classifiers
import joblib
import pandas as pd

import cityw
from cityw.models.compiled import one_core

sys.path.insert(0, str(Path(__file__).parents[1] / "analysis"))
import invented_people

HEIT = ["bayesian", "linear-operator", "integration", "network"]
CASES = {
    **{f"untidy {kind}": ("city_w", kind, {"untidy": True}) for kind in HEIT},
    **{f"varied {kind}": ("city_w", kind, {}) for kind in ("bayesian", "integration")},
    **{f"tidy {kind}": ("city_w", kind, {"spread": 0.4}) for kind in (*HEIT, "sustain")},
    **{f"no model: {kind}": ("city_w", kind, {}) for kind in ("guessing", "never-learning", "revising-once")},
    "animals, published SUSTAIN": ("animals", "sustain", {"spread": 1.0}),
    "animals, tau .6": ("animals", "sustain", {"tau": 0.6}),
    "animals, r 5, eta .2": ("animals", "sustain", {"r": 5, "eta": 0.2}),
    "animals, one correlation": ("animals", "one-correlation", {}),
    "animals, guessing": ("animals", "guessing", {}),
    **{f"six types, {kind}": ("six_types", kind, {}) for kind in invented_classifiers.PARAMETERS},
}


def study(task, kind, options, seed):
    """Return what one study's tables got right."""
    trials, truth = getattr(invented_classifiers if task == "six_types" else invented_people, task)(
        kind, seed, **options
    )
    with one_core():
        tables = cityw.analyze(trials, seed=seed).tables
    verdict, aic = tables["verdicts"].iloc[0], tables["comparison"].set_index("model")["aic"]
    is_crowned = verdict["decided"] and verdict["adequate"] and not verdict["best"].startswith("baseline")
    row = {"named": verdict["best"] == kind, "decided": verdict["decided"]}
    row["wrongly crowned"] = is_crowned and verdict["best"] != kind
    if kind in aic:
        row["true model misfits"] = tables["absolute_fit"].query("model == @kind")["misfit"].any()
    if task == "six_types":
        return row | {f"{name} first": name == verdict["best"] for name in aic.index.sort_values()}
    if task == "animals":
        return row | {"SUSTAIN ahead of Heit's": aic["sustain"] < aic[HEIT].min()}

    row["conservatism"] = tables["patterns"].query("pattern == 'conservatism'")["result"].iloc[0] == "shown"
    is_s = "model == 'integration' and parameter == 's'"
    row["group s > 0"] = tables["parameters"].query(is_s)["low"].item() > 1e-4
    row["population s > 0"] = tables["population"].query(is_s)["centre_low"].item() > 0
    if kind in aic:
        for _, each in (
            tables["population"].query("model == @kind and parameter in @truth.columns").iterrows()
        ):
            centre = invented_people.CITY_W[kind][each["parameter"]][0]
            row[f"covers centre of {each['parameter']}"] = each["centre_low"] <= centre <= each["centre_high"]
        people = (
            tables["participant_parameters"]
            .query("model == @kind")
            .merge(truth.melt(ignore_index=False, var_name="parameter").dropna().reset_index())
        )
        row["covers a person"] = people["value"].between(people["low"], people["high"]).mean()
    return row


if __name__ == "__main__":
    studies, word = int(sys.argv[1]) if sys.argv[1:] else 50, "".join(sys.argv[2:3])
    with joblib.Parallel(-1) as parallel:
        for name in (name for name in CASES if word in name):
            rows = parallel(joblib.delayed(study)(*CASES[name], seed) for seed in range(studies))
            shares = pd.DataFrame(rows).astype(float).mean()
            print(f"{name}:", ", ".join(f"{key} {share:.0%}" for key, share in shares.items()), flush=True)
