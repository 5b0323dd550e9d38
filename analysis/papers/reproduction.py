"""Every model result in the two papers, beside the published value."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from ...experiment.simulation.model_choice import configure
from ...experiment.simulation.participants import generator
from ...stimuli.errors import choose
from ...stimuli.published import HEIT_PARAMETERS
from ...stimuli.trial import ANIMALS, CITY_W
from ..display.progress import stage
from ..display.table import Table, numbers, words
from ..display.text import three_places
from ..pipeline.inside_sustain import walk_through
from ..pipeline.simulating import simulate
from ..report.output import Block, Result
from ..tasks import samples
from .gureckis_love_2002 import billman_knutson, six_types, sorts
from .heit_1995 import heit_results

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Reproduction(Result):
    """`tables["reproduction"]` has a row for each result. The other tables hold the figures' points."""

    kind = "reproduce"
    tables: dict[str, pd.DataFrame]

    def _draw(self) -> "dict[str, Figure]":
        from .figures import reproduced_figures

        (learner,) = samples(simulate(ANIMALS, "sustain", seed=1, condition="exp3-isolating"))
        return reproduced_figures(self.tables, walk_through(learner).history)

    def _blocks(self) -> list[Block]:
        table = self.tables["reproduction"]
        blocks: list[Block] = []
        for study, rows in table.groupby("study", sort=False):
            exact = rows["criterion"] == "within"
            signs = rows["criterion"].map({"within": "", "above": "> ", "below": "< "})
            columns = [
                words("Measure", rows["measure"]),
                words("Published", signs + rows["published"].map("{:g}".format))._replace(numeric=True),
                numbers("Ours", rows["reproduced"], three_places),
                numbers("MC error", rows["monte_carlo_error"], three_places),
                numbers("Tolerance", rows["tolerance"].where(exact), three_places),
                words("Agrees", rows["agrees"].map({True: "yes", False: "NO"})),
            ]
            blocks.append(
                Table(str(study), columns, " ".join(rows["note"].unique()).strip(), source="reproduction")
            )
        return [
            *blocks,
            f"{table['agrees'].sum()} of {len(table)} results agree with the papers. Ours are simulated.",
        ]


def reproduce(
    *, parameters: Mapping[str, Mapping[str, float]] | None = None, seed: int = 0, progress: bool = False
) -> Reproduction:
    """Compute the model results of Heit (1995) and Gureckis & Love (2002).

    Parameters
    ----------
    parameters
        Values to use in place of the published ones, by model, to see which results depend on them.
    seed
        For the simulated trial orders.

    Returns
    -------
    Reproduction
        A number agrees if it is within its tolerance. A claim of direction must hold by two Monte Carlo errors.

    Examples
    --------
    >>> table = reproduce(parameters={"integration": {"s": 0.5}}).tables["reproduction"]
    >>> table.query("measure == 'integration: sensitivity at 16'")["agrees"].item()
    False
    """
    changes = {}
    for given, values in (parameters or {}).items():
        name = choose("model", given, (*HEIT_PARAMETERS, "sustain"))
        changes[name] = configure(name, [ANIMALS if name == "sustain" else CITY_W], values)[1]
    sustain = changes.get("sustain", {})
    with stage("Reproducing", progress) as advance:
        table_2, predictions, accuracy = billman_knutson(sustain, generator(seed, 1))
        advance(0.5)
        rows, points = heit_results(changes, seed)
        advance(0.3)
        ordered, curves = six_types(sustain, generator(seed, 2))
        rows |= {
            "Gureckis & Love, Billman-Knutson": table_2,
            "Gureckis & Love, new predictions": predictions,
            "Gureckis & Love, sorting": sorts(sustain, generator(seed, 3)),
            "Gureckis & Love, six types": ordered,
        }
    table = pd.DataFrame([{"study": study} | row for study, each in rows.items() for row in each])
    tables = {
        "reproduction": table,
        "reproduced_cells": points,
        "reproduced_accuracy": accuracy,
        "reproduced_curves": curves,
    }
    return Reproduction({name: each.assign(data="simulated") for name, each in tables.items()})
