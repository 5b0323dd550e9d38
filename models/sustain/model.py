"""SUSTAIN (Love, Medin & Gureckis, 2004; Gureckis & Love, 2002) in each task."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...stimuli.errors import CitywError, choose
from ...stimuli.structures import SORT_ITEMS
from ..arrays import Integers, Values
from ..base import Model, Parameter, Responder, Use
from ..by_task import WITH_FEEDBACK, by_task
from ..classification import Classification
from ..encoding import PROBE, Animals, CityW, item_codes, sort_passes
from ..softmax import choice
from .kernel import Record
from .learners import run
from .ratings import learn_city_w

RULES = ("error", "threshold")
UNSUPERVISED = {"r": 9.998779, "beta": 6.3963, "d": 1.977312, "eta": 0.096564, "tau": 0.5}
SUPERVISED = {"r": 9.01245, "beta": 1.252233, "d": 16.924073, "eta": 0.092327}
UNIFIED = SUPERVISED | {"tau": 0.7}


class Sustain(Model):
    """Clusters compete for each item, and a surprising item recruits a new one."""

    name = "sustain"
    title = "SUSTAIN"
    parameters = (
        Parameter("r", UNSUPERVISED["r"], 0, 40, knee=3),
        Parameter("beta", UNSUPERVISED["beta"], 0, 40, knee=1),
        Parameter("d", UNSUPERVISED["d"], 0, 100, knee=1),
        Parameter("eta", UNSUPERVISED["eta"], 0, 1, knee=0.05),
        Parameter("tau", UNSUPERVISED["tau"], 0, 1),
        Parameter("prior", 0.81, 0, 3, knee=1),
    )
    # With feedback. Without it there are no errors, so recruitment is always by threshold.
    by_error = True

    def uses(self) -> Mapping[str, Use]:
        """City W has no published values: its defaults come from a fit to Heit's Table 2."""
        return by_task(
            city_w=Use(
                UNSUPERVISED | {"d": 1.12, "eta": 0.159, "prior": 0.81}, ("d", "eta", "prior"), ("d", "prior")
            ),
            animals=Use(UNSUPERVISED, tuple(UNSUPERVISED), ("d",), personal=("d",)),
            sorting=Use(UNSUPERVISED),
            classification=Use(SUPERVISED, tuple(SUPERVISED), ("d",)),
        )

    def with_options(self, options: dict[str, Any], tasks: list[str]) -> Model:
        """`recruitment` picks the rule where there is feedback."""
        if "recruitment" not in options:
            return self
        rule = choose("recruitment rule", str(options.pop("recruitment")), RULES)
        if rule == "error" and not set(WITH_FEEDBACK) & set(tasks):
            raise CitywError(
                f"recruitment by error needs feedback, which {' and '.join(tasks)} does not give"
            )
        return Sustain() if rule == "error" else ThresholdSustain()

    def learn(self, data: CityW | Animals | Classification, values: Values) -> Responder:
        """Run the trial loop once. It does not depend on d or `prior`."""
        if isinstance(data, CityW):
            return learn_city_w(data, values)
        people = len(data.rows)
        if isinstance(data, Animals):
            outputs = study_animals(data, values).response[data.study.shape[1] :]
            outputs = np.ascontiguousarray(outputs.T).reshape(people, -1, 1, len(outputs))
            leads = outputs[..., 0::2] - outputs[..., 1::2]
        else:
            leads = classify(data, values, self.by_error).leads
            leads = leads.reshape(people, -1, *leads.shape[1:])
        return lambda late: choice(leads, late["d"])

    def sort(self, values: Values, random: np.random.Generator) -> Integers:
        """An item's pile is the cluster that wins it, of two at most."""
        return study_sort(values, random, max_clusters=2).winner[-len(SORT_ITEMS) :].T


class ThresholdSustain(Sustain):
    """SUSTAIN with the unified recruitment rule of Gureckis & Love (2002) even where there is feedback."""

    name = "sustain-threshold"
    title = "SUSTAIN (unified rule)"
    by_error = False

    def uses(self) -> Mapping[str, Use]:
        """Only classification differs."""
        return {**super().uses(), **by_task(classification=Use(UNIFIED, tuple(UNIFIED), ("d",)))}


def classify(data: Classification, values: Mapping[str, Any], by_error: bool, **options: Any) -> Record:
    """Study with feedback, and record the asked category's leads."""
    return run(
        data.items,
        data.labels,
        values,
        length=data.lengths[:, None],
        asked=data.asked,
        units=data.categories,
        by_error=by_error,
        **options,
    )


def study_animals(data: Animals, values: Mapping[str, Any]) -> Record:
    """Study without feedback, then meet both members of every test pair."""
    return run(*data.study_then_pairs(), values)


def study_sort(values: Values, random: np.random.Generator, max_clusters: int | None) -> Record:
    """Study shuffled passes of the ten items, then meet each in the order of `SORT_ITEMS`."""
    people, count = max(map(np.size, values.values())), len(SORT_ITEMS)
    probes = np.tile(item_codes(SORT_ITEMS, len(SORT_ITEMS[0])), (people, 1, 1))
    items = np.concatenate([sort_passes(people, random)[0], probes], axis=1)
    labels = np.zeros(items.shape[:2], np.int8)
    labels[:, -count:] = PROBE
    by_person = {name: np.reshape(value, (-1, 1)) for name, value in values.items()}
    return run(items, labels, by_person, max_clusters=max_clusters, winners=True)
