"""What `check` and `init` say about a study: its consent, roster, task orders and length."""

import pytest
from fake_window import SHORT, sit

from cityw.experiment.enrolment.duration import session_seconds
from cityw.experiment.enrolment.readiness import review
from cityw.experiment.enrolment.roster import Slot, make_roster
from cityw.experiment.enrolment.scaffold import make_study
from cityw.experiment.enrolment.study import Study
from cityw.experiment.settings import Settings
from cityw.stimuli.errors import CitywError

OWN = {"wording": {"consent": "Our approved text"}}


def to_fix(folder, roster=(), **settings):
    study = Study(Settings.model_validate(OWN | settings), list(roster), folder)
    return {finding.subject: finding.found for finding in review(study) if finding.fix}


def test_a_new_study_needs_only_its_consent_and_says_its_length(tmp_path):
    said = list(make_study(tmp_path, 48, 1, "sort,city-w,six-types,animals", 1))
    study = Study.open(tmp_path)
    findings = {finding.subject: finding for finding in review(study)}
    assert [subject for subject, finding in findings.items() if finding.fix] == ["consent"]
    assert f"A session takes {findings['session'].found}." in said
    assert findings["session"].found.endswith("minutes, or less for quick learners")
    # The animals come first of three in a third of the 24 orders.
    orders = {slot.order for slot in study.roster}
    assert len(orders) == 8
    assert all(order[0] == "animals" or order[:2] == ("city-w", "animals") for order in orders)


def test_the_placeholder_is_found_in_any_group_and_no_consent_is_a_choice(tmp_path):
    assert to_fix(tmp_path, wording={"consent": ""}) == {}
    found = to_fix(tmp_path, wording={}, groups={"a": OWN, "b": {}})
    assert found == {"consent": "still the placeholder, in the group b"}


@pytest.mark.parametrize(
    ("made_for", "runs", "problem"),
    [
        ("city-w", "city-w, sort", "P001 has an order that lacks sort"),
        ("city-w, sort", "city-w", "P001 has sort in the order, which the study does not run"),
    ],
)
def test_a_roster_for_other_tasks_is_found(tmp_path, made_for, runs, problem):
    roster = make_roster(Settings(tasks=made_for), 4, 1, 1)
    assert to_fix(tmp_path, roster, tasks=runs) == {"roster": problem}


def test_a_roster_assigns_every_condition_or_nothing(tmp_path):
    assert to_fix(tmp_path, [Slot("1", {})]) == {}
    assert to_fix(tmp_path, [Slot("1", {}, ("city-w", "animals"))]) == {
        "roster": "1 has no condition for animals"
    }


@pytest.mark.parametrize("task", ["sort", "six-types", "classify"])
def test_creatures_before_the_animals_are_found_and_never_given_out(tmp_path, task):
    tasks, problem = (task, "animals"), f"{task} shows the same creatures before animals"
    settings = SHORT.model_copy(update={"tasks": tasks})
    (slot,) = make_roster(settings, 1, 1, 1)
    assert to_fix(tmp_path, [slot], tasks=tasks) == {}
    assert problem in to_fix(tmp_path, [Slot("1", slot.conditions, tasks)], tasks=tasks)["order"]
    assert problem in to_fix(tmp_path, tasks=tasks, counterbalance=False)["order"]
    with pytest.raises(CitywError, match=problem):
        make_roster(Settings(tasks=tasks, counterbalance=False), 4, 1, 1)
    for participant in "12":
        assert sit(Study(settings, [], tmp_path), participant).screens[1] == "animals.instructions"


def test_classifying_words_may_come_first(tmp_path):
    items = tmp_path / "items.csv"
    items.write_text("item,category,words\n0,A,tall\n1,B,short\n")
    settings = Settings(tasks=("classify", "animals"), classify={"items": str(items)})
    assert len({slot.order for slot in make_roster(settings, 8, 1, 1)}) == 2


def test_the_length_follows_the_timed_screens():
    # City W has 160 descriptions, and the two tasks have one break between them.
    longer = Settings(city_w={"exposure": 4.5}, break_seconds=90)
    assert session_seconds(longer) - session_seconds(Settings()) == pytest.approx(160 + 90)
