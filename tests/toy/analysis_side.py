"""The toy task's analysis. The test copies this to analysis/tasks/toy.py."""

import numpy as np
import pandas as pd

from ...experiment.tasks import TASKS
from ...models.baselines import Coin
from ..data.cells import item, keyword
from ..data.rules import DataRules
from ..display.table import from_frame
from ..fitting.group import Cells, Orders
from .summary import Summary
from .task import TaskAnalysis


class ToySummary(Summary):
    def measures(self):
        return {"accuracy": self.sample.responses.observed.mean(axis=1)}

    def headline(self):
        return {"accuracy": self.measures()["accuracy"].mean()}

    def cells(self, seed):
        responses = self.sample.responses
        orders = Orders(responses.data, lambda correct: correct.mean(axis=0))
        return Cells(self.sample.kind, responses.observed, np.ones(responses.observed.shape[1], bool), orders)

    def residuals(self, expected):
        return pd.DataFrame({"accuracy": self.measures()["accuracy"] - expected.mean(axis=1)})

    def tables(self, models, group, expected, seed):
        return {"toy_accuracy": self.sample.people[["participant"]].assign(**self.measures())}


ANALYSIS = TaskAnalysis(
    task=TASKS["toy"],
    rules=DataRules(
        {"study": {"item": item("ab", 3), "correct_response": keyword("AB"), "response": keyword("AB")}}
    ),
    summary=ToySummary,
    models=("sustain",),
    baselines=(Coin(),),
    tables={"opening": {"accuracy": lambda view: from_frame("Accuracy", view["toy_accuracy"])}},
)
