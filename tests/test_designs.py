"""The design rules of docs/tasks.md, over seeds."""

import itertools
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cityw.experiment.settings import Settings
from cityw.experiment.tasks import TASKS
from cityw.stimuli.assignment import ATTRIBUTES
from cityw.stimuli.couplets import COUPLETS, feature_codes
from cityw.stimuli.errors import CitywError

DEFAULTS = Settings()
seeds = st.integers(0, 2**31 - 1)
SETS = {
    "exp2-isolating": [(0, 1)],
    "exp2-structured": [(0, 1, 2, 3)],
    "exp3-isolating": [(0, 1), (2, 3), (4, 5)],
    "exp3-structured": [(0, 1, 2)],
}
conditions = st.sampled_from(list(SETS))


def correlated(condition):
    return [pair for roles in SETS[condition] for pair in itertools.combinations(roles, 2)]


def blocks(design, phase):
    rows = [trial for trial in design.trials if trial.phase == phase]
    return [list(block) for _, block in itertools.groupby(rows, lambda trial: trial.block)]


@given(
    seeds,
    st.sampled_from(
        [("city-w", None), ("animals", "exp3-isolating"), ("sort", None), ("six-types", "type-4")]
    ),
)
def test_a_seed_fixes_the_design(seed, which):
    task, condition = which
    design = TASKS[task].design(DEFAULTS, seed, condition)
    assert design == TASKS[task].design(DEFAULTS, seed, condition)
    assert design.trials != TASKS[task].design(DEFAULTS, seed + 1, condition).trials
    assert [trial.trial for trial in design.trials] == list(range(1, len(design.trials) + 1))


@given(seeds)
def test_city_w_has_five_test_blocks_around_four_study_blocks(seed):
    trials = TASKS["city-w"].design(DEFAULTS, seed).trials
    runs = [(*key, len(list(rows))) for key, rows in itertools.groupby(trials, lambda t: (t.phase, t.block))]
    assert runs == [("test", 0, 20)] + [
        run for k in range(1, 5) for run in (("study", k, 40), ("test", k, 20))
    ]


@given(seeds)
def test_city_w_shows_each_share_exactly_and_asks_about_it(seed):
    design, shares = TASKS["city-w"].design(DEFAULTS, seed), {}
    for block in blocks(design, "study"):
        for name, couplet in COUPLETS.items():
            for feature, partner in zip(*couplet, strict=True):
                four = [t for t in block if (t.couplet, t.feature_1) == (name, feature)]
                assert len(four) == 4
                assert all(
                    t.congruent == (t.feature_2 == partner) and t.feature_2 in couplet.second for t in four
                )
                share = sum(t.congruent for t in four) / 4
                assert shares.setdefault(name, share) == share
    assert sorted(shares.values()) == [0, 0.25, 0.5, 0.75, 1]

    study = blocks(design, "study")[0]
    for block in blocks(design, "test"):
        assert len({(t.feature_1, t.feature_2) for t in block}) == 20
        assert list(Counter((t.couplet, t.congruent) for t in block).values()) == [2] * 10
        for question in block:
            members = [
                {t.feature_1, t.feature_2} for t in study if question.feature_1 in (t.feature_1, t.feature_2)
            ]
            assert question.observed == sum(question.feature_2 in member for member in members) / len(members)
            assert question.observed == (
                shares[question.couplet] if question.congruent else 1 - shares[question.couplet]
            )


def test_the_free_draw_reaches_all_forty_questions_and_seldom_fills_every_cell():
    free = Settings(city_w={"draw": "free"})
    people = [
        [t for t in TASKS["city-w"].design(free, seed).trials if t.phase == "test"] for seed in range(100)
    ]
    assert len({(t.feature_1, t.feature_2) for person in people for t in person}) == 40
    assert sum(len({(t.block, t.couplet, t.congruent) for t in person}) == 50 for person in people) < 15


def test_every_couplet_meets_every_share():
    met = {
        (t.couplet, t.observed)
        for seed in range(60)
        for t in TASKS["city-w"].design(DEFAULTS, seed).trials[:20]
        if t.congruent
    }
    assert len(met) == 25


@given(seeds)
def test_couplets_can_be_rebuilt_from_the_rows(seed):
    codes = feature_codes(trial[3:7] for trial in TASKS["city-w"].design(DEFAULTS, seed).trials)
    assert codes == {
        (name, couplet[i][v]): (i, v) for name, couplet in COUPLETS.items() for i in (0, 1) for v in (0, 1)
    }


def test_rows_that_contradict_each_other_are_refused():
    with pytest.raises(CitywError, match="disagree"):
        feature_codes([("c", "x", "y", True), ("c", "y", "x", False)])


@given(seeds, conditions)
def test_animals_study_has_only_the_intended_correlations(seed, condition):
    passes = [
        [t.item for t in block]
        for block in blocks(TASKS["animals"].design(DEFAULTS, seed, condition), "study")
    ]
    items = passes[0]
    assert len(set(items)) == 27
    assert [sorted(each) for each in passes] == [sorted(items)] * 4
    assert len(set(map(tuple, passes))) == 4
    for i, j in itertools.combinations(range(7), 2):
        counts = Counter((item[i], item[j]) for item in items)
        assert list(counts.values()) == ([9] * 3 if (i, j) in correlated(condition) else [3] * 9)


@given(seeds, conditions, st.sampled_from([45, 54]))
def test_each_animals_pair_tests_one_correlation(seed, condition, pairs):
    design = TASKS["animals"].design(Settings(animals={"pairs": pairs}), seed, condition)
    studied, (test,) = {t.item for t in design.trials if t.item}, blocks(design, "test")
    tested = []
    for trial in test:
        correct, foil = (
            (trial.left, trial.right) if trial.correct_response == "left" else (trial.right, trial.left)
        )
        visible = [n for n in range(7) if correct[n] != "?"]
        assert len(visible) == 5
        assert visible == [n for n in range(7) if foil[n] != "?"]
        ((i, j),) = [pair for pair in correlated(condition) if set(pair) <= set(visible)]
        assert [n for n in visible if correct[n] != foil[n]] in ([i], [j])
        assert any((item[i], item[j]) == (correct[i], correct[j]) for item in studied)
        assert not any(all(item[n] == correct[n] for n in visible) for item in studied)
        tested.append((i, j))
    counts = [tested.count(pair) for pair in correlated(condition)]
    assert sum(counts) == pairs
    assert max(counts) - min(counts) <= 1
    assert abs(2 * sum(t.correct_response == "left" for t in test) - pairs) <= 1


def test_roles_and_values_are_drawn_for_each_person():
    drawn = [TASKS["animals"].design(DEFAULTS, seed, "exp2-isolating").assignment for seed in range(100)]
    assert {each.attributes[0] for each in drawn} == set(ATTRIBUTES)
    assert len({each.values[1] for each in drawn}) == 6


def test_the_choices_of_ours_can_be_turned_off():
    plain = Settings(animals={"random_roles": False, "hidden": "last", "orthogonal": False, "novel": False})
    design = TASKS["animals"].design(plain, 1, "exp2-isolating")
    assert design.assignment.attributes == ATTRIBUTES
    assert all(t.left.endswith("??") for t in blocks(design, "test")[0])


@given(seeds)
def test_the_sort_has_table_3(seed):
    table_3 = "1111 1112 1121 1211 2111 2222 2221 2212 2122 1222".replace("1", "a").replace("2", "b").split()
    assert sorted(t.item for t in TASKS["sort"].design(DEFAULTS, seed).trials) == sorted(table_3)


@given(seeds)
def test_six_types_have_their_logical_structure(seed):
    """Types I, II and VI are the parity of one, two and three attributes (Shepard et al., 1961)."""
    for condition, used in (("type-1", 1), ("type-2", 2), ("type-6", 3)):
        design = TASKS["six-types"].design(DEFAULTS, seed, condition)
        assert [len({t.item for t in block}) for block in blocks(design, "study")] == [8] * 32
        assert len({(t.item[:used].count("b") % 2, t.correct_response) for t in design.trials}) == 2


def test_six_types_labels_and_attributes_are_counterbalanced():
    people = [TASKS["six-types"].design(DEFAULTS, seed, "type-1") for seed in range(60)]
    first = {
        (each.assignment_on(t).attributes[0], t.correct_response)
        for each in people
        for t in each.trials[:8]
        if t.item == "aaa"
    }
    assert len(first) == 6


def test_six_types_stop_after_four_perfect_passes():
    design = TASKS["six-types"].design(DEFAULTS, 1, "type-2")
    responses = [t.correct_response for t in design.trials]
    responses[9] = "wrong"
    assert len(design.taken(responses)) == 48
