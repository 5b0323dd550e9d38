"""The published results beside ours, formatted for the terminal and the report."""

import pandas as pd

from ...models import MODELS
from ..display.table import Table, numbers, words
from ..display.text import three_places
from ..tasks.animals.names import condition_title
from .claims import NOT_COMPARABLE


def study_tables(results: pd.DataFrame) -> list[Table]:
    """Return a table for each study among these rows of `reproduction`."""
    return [_study_table(str(study), rows) for study, rows in results.groupby("study", sort=False)]


def _study_table(study: str, rows: pd.DataFrame) -> Table:
    exact = rows["criterion"] == "within"
    signs = rows["criterion"].map({"within": "", NOT_COMPARABLE: "", "above": "> ", "below": "< "})
    columns = [
        words("Measure", rows["measure"].map(_spelled)),
        words("Published", signs + rows["published"].map("{:g}".format))._replace(numeric=True),
        numbers("Ours", rows["reproduced"], three_places),
    ]
    if rows["agrees"].notna().any():
        columns += [
            numbers("Simulation error", rows["monte_carlo_error"], three_places),
            numbers("Tolerance", rows["tolerance"].where(exact), three_places),
        ]
    columns.append(words("Agrees", rows["agrees"].map({True: "yes", False: "NO"}).fillna(NOT_COMPARABLE)))
    return Table(study, columns, " ".join(rows["note"].unique()).strip(), source="reproduction")


def _spelled(measure: str) -> str:
    model, colon, rest = measure.partition(":")
    return MODELS[model].title + colon + rest if model in MODELS else condition_title(measure)


def agreement(results: pd.DataFrame) -> str:
    """Say how many results agree, and where the others are."""
    agrees = results["agrees"]
    count = (
        f"{agrees.sum()} of {agrees.count()} results agree with the papers, "
        f"and {agrees.isna().sum()} more are not comparable."
    )
    differing = "; ".join(results.loc[~agrees, "study"].unique())
    return f"{count} Those that disagree are in: {differing}." if differing else count
