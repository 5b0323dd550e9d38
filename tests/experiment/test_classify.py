"""Classification: several problems a person, the criterion, the transfer test, and models as participants."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from fake_window import leaving_at, obliging, rows_of, sequence_of, sit
from hypothesis import given
from hypothesis import strategies as st

import cityw
from cityw.experiment.enrolment.roster import make_roster, write_roster
from cityw.experiment.enrolment.study import Study
from cityw.experiment.screen.stage import StoppedError
from cityw.experiment.simulation.classifying import as_taken, responses_of
from cityw.experiment.simulation.participants import Cohort, population
from cityw.experiment.tasks import TASKS
from cityw.experiment.tasks.learning import balanced_orders
from cityw.models import MODELS

TASK = TASKS["classify"]
ITEMS = """problem,item,category,phase
two,00,+,
two,11,=,
two,01,,test
three,000,ant,
three,111,bee,
three,222,cat,
three,01?,bee,test
"""
SETTINGS = """tasks = ["classify"]
classify = {items = "items.csv", within = true, passes = 5, criterion = 2, feedback = 0.05}
"""


@pytest.fixture
def study(tmp_path):
    (tmp_path / "items.csv").write_text(ITEMS)
    (tmp_path / "settings.toml").write_text(SETTINGS)
    return Study.open(tmp_path)


def knowing(design, leave=obliging):
    """Return a person who is always right."""
    keys = []
    for trial in design.taken([trial.correct_response for trial in design.trials]):
        answers = design.layouts[trial.condition].answers
        place = answers.index(trial.correct_response or answers[0])
        keys.append(("fj" if len(answers) == 2 else "123")[place])

    def person(screen):
        usual = leave(screen)
        return [keys.pop(0)] if screen == "classification" and usual != ["escape"] else usual

    return person


@given(st.integers(2, 9))
def test_orders_balance_places_and_what_follows_what(count):
    # The defining properties of Williams's (1949) squares.
    orders = balanced_orders([str(n) for n in range(count)])
    places = Counter(pair for order in orders for pair in enumerate(order))
    neighbours = Counter(pair for order in orders for pair in pairwise(order))
    assert (len(places), len(neighbours)) == (count**2, count * (count - 1))
    assert len(set(places.values())) == len(set(neighbours.values())) == 1


@given(st.integers(0, 2**31 - 1))
def test_the_default_is_medin_and_schaffers_structure(seed):
    settings = cityw.Settings(classify={"passes": 2, "test_training_items": True})
    trials = TASK.design(settings, seed, "5-4").trials
    taught = dict.fromkeys(["1110", "1010", "1011", "1101", "0111"], "A")
    taught |= dict.fromkeys(["1100", "0110", "0001", "0000"], "B")
    new = dict.fromkeys(["1001", "1000", "1111", "0010", "0101", "0011", "0100"])
    parts = trials[:9], trials[9:18], trials[18:]
    assert [{t.item: t.correct_response for t in part} for part in parts] == [taught, taught, taught | new]


def test_an_item_is_in_a_category_as_often_as_its_rows_say():
    rows = [("p", "0", "A")] * 3 + [("p", "0", "B"), ("p", "1", "B")]
    settings = cityw.Settings(classify={"items": rows, "passes": 2, "test_training_items": True})
    trials = TASK.design(settings, 1, "p").trials
    assert Counter((t.phase, t.correct_response) for t in trials if t.item == "0") == {
        ("study", "A"): 6,
        ("study", "B"): 2,
        ("test", None): 1,
    }


def test_each_category_gets_each_key(study):
    assert (
        len({TASK.design(study.settings, seed, "three").layouts["three"].answers for seed in range(60)}) == 6
    )


def test_the_criterion_leads_to_the_test_and_the_next_problem_also_after_a_break(study, tmp_path):
    design, request = TASK.design(study.settings, 4, "two+three"), {"condition": "two+three", "seed": 4}
    window = sit(study, "whole", knowing(design), **request)
    rows = rows_of(study.data / "whole_classify.csv")
    assert [int(row["trial"]) for row in rows] == list(range(1, 13))
    assert [(row["condition"], row["phase"], row["block"]) for row in rows] == [
        *[("two", "study", block) for block in "1122"],
        ("two", "test", "1"),
        *[("three", "study", block) for block in "111222"],
        ("three", "test", "1"),
    ]
    assert (window.screens.count("feedback"), window.screens.count("classify.next_problem")) == (10, 1)

    person = knowing(design, leaving_at("classification", 7))
    with pytest.raises(StoppedError):
        sit(study, "broken", person, **request)
    assert cityw.status(tmp_path).balance.set_index("condition").loc["two+three", "partial"] == 1
    (tmp_path / "items.csv").write_text(ITEMS + "two,10,+,\n")
    with pytest.raises(cityw.CitywError, match=r"put back classify\.items"):
        sit(Study.open(tmp_path), "broken", resume=True)
    sit(study, "broken", person, resume=True)
    assert sequence_of(study.data / "broken_classify.csv") == sequence_of(study.data / "whole_classify.csv")
    runs = cityw.load(study.data).groupby("condition")["criterion_run"].first()
    assert runs.to_dict() == {"two": 4, "three": 6}


def test_orders_are_balanced_with_and_without_a_roster(study, tmp_path):
    for name in ("a", "b"):
        sit(study, name, lambda screen: ["f", "1"] if screen == "classification" else obliging(screen))
    assert {sidecar.condition for sidecar in study.sidecars()} == {"two+three", "three+two"}
    write_roster(tmp_path / "roster.csv", make_roster(study.settings, 6, 1, seed=1))
    orders = Counter(slot.conditions["classify"] for slot in Study.open(tmp_path).roster)
    assert orders == {"two+three": 3, "three+two": 3}


def test_one_person_can_do_several_of_the_six_types():
    settings = cityw.Settings(six_types={"conditions": ["type-1", "type-6"], "within": True, "passes": 3})
    trials = cityw.simulate("six-types", "sustain", 2, seed=1, settings=settings)
    orders = trials.groupby("participant")["condition"].unique().map(list)
    assert orders.tolist() == [["type-1", "type-6"], ["type-6", "type-1"]]


def test_a_simulated_test_follows_from_the_training_that_was_had():
    settings = cityw.Settings(classify={"passes": 40, "criterion": 1, "test_passes": 8})
    random, model = np.random.default_rng(1), MODELS["sustain"]
    cohort = Cohort.draw("classify", settings, 40, random)
    values = population(model, "classify", {}, 0, 40, random)
    data = as_taken(cohort.designs, responses_of(cohort.designs, cohort.data, model, values, random))

    def tested(problems):
        return problems.probabilities(model, values)[(problems.labels < 0) & (problems.rows >= 0)]

    chosen = data.given[(data.labels < 0) & (data.rows >= 0)][:, None]
    as_had, as_planned = (np.log(np.take_along_axis(tested(p), chosen, 1)).sum() for p in (data, cohort.data))
    assert as_had > as_planned + 10


def test_simulated_choices_among_three_have_the_models_probabilities(study):
    settings = cityw.Settings(
        classify={"items": study.settings.classify.items, "conditions": ["three"], "passes": 2}
    )
    random, model = np.random.default_rng(2), MODELS["sustain"]
    cohort = Cohort.draw("classify", settings, 600, random)
    values = population(model, "classify", {"lapse": 0.3}, 0, 600, random)
    data = cohort.observe(model, values, random).data
    probabilities = data.probabilities(model, values)
    for shift in range(3):
        category = (data.correct + shift) % 3
        expected = np.take_along_axis(probabilities, category[..., None], -1).mean()
        # Over three standard errors of 4,200 choices.
        assert (data.given == category).mean() == pytest.approx(expected, abs=0.025)
