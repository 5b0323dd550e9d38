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
from ..pipeline.inside_sustain import walk_through
from ..pipeline.simulating import simulate
from ..report.output import Block, Result
from ..report.output_folder import REPORT_FILE, REPRODUCTION
from ..statistics.stacking import stack
from ..tasks import samples
from . import rivals
from .family_resemblance import family_resemblance
from .gureckis_love_2002 import animal_studies, billman_knutson, six_types, six_types_orders, sorts
from .heit_1995 import heit_results
from .tables import agreement, study_tables

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Reproduction(Result):
    """`tables["reproduction"]` has a row for each published result, and `tables["rivals"]` sets models beside people.

    The other tables hold the figures' points. `save(folder)` writes `report.html` too.
    """

    kind = REPRODUCTION
    tables: dict[str, pd.DataFrame]

    def _draw(self) -> "dict[str, Figure]":
        from .figures import reproduced_figures

        (learner,) = samples(simulate(ANIMALS, "sustain", seed=1, condition="exp3-isolating"))
        return reproduced_figures(self.tables, walk_through(learner).history)

    def _blocks(self) -> list[Block]:
        table = self.tables["reproduction"]
        return [
            *study_tables(table),
            agreement(table),
            *rivals.rival_tables(self.tables["rivals"]),
            "Ours, and every model's values, are simulated.",
        ]

    def _documents(self, files: dict[str, bytes]) -> dict[str, bytes]:
        from .page import reproduction_page

        return {REPORT_FILE: reproduction_page(self.tables, files)}


def reproduce(
    *, parameters: Mapping[str, Mapping[str, float]] | None = None, seed: int = 0, progress: bool = False
) -> Reproduction:
    """Compute the model results of Heit (1995) and Gureckis & Love (2002), and run SUSTAIN's rivals.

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
        `agrees` is missing where a result is not comparable. The rivals are in tables of their own.

    Examples
    --------
    >>> table = reproduce(parameters={"integration": {"s": 0.5}}).tables["reproduction"]
    >>> table.query("measure == 'integration: sensitivity at 16'")["agrees"].tolist()
    [False]
    """
    changes = {}
    for given, values in (parameters or {}).items():
        name = choose("model", given, (*HEIT_PARAMETERS, "sustain"))
        changes[name] = configure(name, [ANIMALS if name == "sustain" else CITY_W], values)[1]
    sustain = changes.get("sustain", {})
    with stage("Reproducing", progress) as advance:
        studies, orders = animal_studies(generator(seed, 1)), six_types_orders(generator(seed, 2))
        table_2, predictions, accuracy = billman_knutson(studies, sustain)
        advance(0.5)
        rows, points = heit_results(changes, seed)
        advance(0.3)
        ordered, curves = six_types(orders, sustain)
        numerous, families = family_resemblance(sustain, generator(seed, 4))
        rows |= {
            "Gureckis & Love, Billman-Knutson": table_2,
            "Gureckis & Love, new predictions": predictions,
            "Gureckis & Love, sorting": sorts(sustain, generator(seed, 3)),
            "Gureckis & Love, six types": ordered,
            "Gureckis & Love, numerous correlations": numerous,
        }
        compared, rival_curves = rivals.on_six_types(orders, sustain)
        compared += rivals.on_animals(studies, accuracy) + rivals.on_sort(sustain, generator(seed, 3))
    table = pd.DataFrame([{"study": study} | row for study, each in rows.items() for row in each])
    tables = {
        "reproduction": table.astype({"agrees": "boolean"}),
        "reproduced_cells": points,
        "reproduced_accuracy": stack(
            [
                {"condition": name, "source": "sustain"} | mean.columns("accuracy")
                for name, mean in accuracy.items()
            ]
        ),
        "reproduced_curves": curves,
        "family_resemblance": families,
        "rivals": pd.DataFrame(compared).astype({"shows_pattern": "boolean"}),
        "rival_curves": rival_curves,
    }
    return Reproduction({name: each.assign(data="simulated") for name, each in tables.items()})
