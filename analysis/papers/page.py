"""The report of `reproduce`, which leads with what does not agree."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from ..display.table import Table
from ..report.template import render_page
from . import rivals
from .tables import agreement, study_tables

_HEIT = {
    "heit_figure_1": (
        "Heit’s Figure 1",
        "The paper does not print its points, so they are rebuilt from its tables. Lines are the models.",
    )
}
_GURECKIS_LOVE = {
    "billman_knutson": ("Accuracy in Billman and Knutson’s conditions", "The published values beside ours."),
    "six_types": ("SUSTAIN on the six types", "Mean errors of simulated learners."),
    "family_resemblance": (
        "Family resemblance sorts",
        "The share of such sorts, as more attributes are correlated.",
    ),
    "one_learner": ("One SUSTAIN learner", "Its clusters and attention through Experiment 3, Isolating."),
}
_RIVALS = {
    "rivals_curves": ("Learning curves on the six types", "Each model’s simulated learners."),
    "rivals_order": ("The six types’ order of difficulty", "People’s values are the published ones."),
    "rivals_animals": ("Accuracy on the animals", "People’s values are the published ones."),
    "rivals_sort": ("Classes of sort", "People’s values are the published ones."),
}


class _Section(NamedTuple):
    name: str
    title: str
    figures: Mapping[str, tuple[str, str]]  # each file's title and note
    tables: Mapping[str, Table]


def reproduction_page(tables: Mapping[str, pd.DataFrame], files: Mapping[str, bytes]) -> bytes:
    """Return the report, given the saved figures."""
    results = tables["reproduction"]
    is_heit, differs = results["study"].str.startswith("Heit"), ~results["agrees"].fillna(True)
    sections = [
        _Section("heit", "Heit (1995)", _HEIT, _numbered("heit", study_tables(results[is_heit]))),
        _Section(
            "gureckis-love",
            "Gureckis and Love (2002)",
            _GURECKIS_LOVE,
            _numbered("gureckis_love", study_tables(results[~is_heit])),
        ),
        _Section(
            "rivals", "SUSTAIN’s rivals", _RIVALS, _numbered("rivals", rivals.rival_tables(tables["rivals"]))
        ),
    ]
    noted = results[(results["note"] != "") & ~results["note"].isin(results.loc[differs, "note"])]
    return render_page(
        "reproduction.html",
        files,
        labels=["simulated"],
        count=agreement(results),
        disagreements=_numbered("disagreements", study_tables(results[differs])),
        caveats=noted[["study", "note"]].drop_duplicates().to_numpy().tolist(),
        sections=sections,
    )


def _numbered(name: str, tables: list[Table]) -> dict[str, Table]:
    return {f"{name}_{n}": table for n, table in enumerate(tables, 1)}
