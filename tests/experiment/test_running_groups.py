"""Groups, from the settings to the loaded table."""

from collections import Counter

import pandas as pd
import pytest
from fake_window import leaving_at, rows_of, sit

import cityw
from cityw.experiment.enrolment.roster import make_roster
from cityw.experiment.enrolment.scaffold import make_study
from cityw.experiment.enrolment.study import Study
from cityw.experiment.screen.proof import proofread
from cityw.experiment.screen.stage import StoppedError
from cityw.experiment.settings import find_settings, parse_settings
from cityw.experiment.storage.provenance import settings_digest

SETTINGS = """
tasks = ["city-w"]
city_w = {study_blocks = 1, questions = 1, shares = [0, 1], descriptions = 1, exposure = 0.3}
[groups.fast]
city_w.exposure = 0.1
wording.end = "Done."
[groups.control]
"""


def opened(folder, text=SETTINGS):
    (folder / "settings.toml").write_text(text)
    return Study.open(folder)


def first_row(folder, participant):
    return rows_of(folder / "data" / f"{participant}_city-w.csv")[0]


def test_a_group_changes_only_what_it_names(tmp_path):
    settings = opened(tmp_path).settings
    fast = settings.for_group("fast")
    assert (fast.city_w.exposure, fast.city_w.study_blocks, fast.wording.end) == (0.1, 1, "Done.")
    without_groups = opened(tmp_path, SETTINGS.split("[groups")[0]).settings
    assert settings_digest(settings.for_group("control")) == settings_digest(without_groups)


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ({"fast": {"city_w": {"exposure": -1}}}, r"^here: \[groups.fast\]: city_w.exposure: input should"),
        ({"fast": {"city_w": {"exposure": True}}}, r"groups.fast.*cannot be true or false"),
        ({"fast": {"exposure": 2}}, r"groups.fast.*unknown setting exposure: did you mean \w+.exposure"),
        ({"fast": {"tasks": ["sort"]}}, "tasks cannot differ between groups"),
        ({"fast": 2}, "groups.fast"),
        ({"fast": {}, "Fast": {}}, "too alike"),
        ({"NA": {}}, "missing value"),
        ({"=1": {}}, "needs a name"),
        ({f"g{n}": {} for n in range(51)}, "at most 50"),
    ],
)
def test_bad_groups_are_refused(groups, message):
    with pytest.raises(cityw.CitywError, match=message):
        parse_settings({"groups": groups}, "here")


def test_every_group_is_proofread():
    settings = cityw.Settings(groups={"short": {}, "long": {"wording": {"end": "word " * 3000}}})
    with pytest.raises(cityw.CitywError, match=r"\[groups.long\]"):
        proofread(settings, ["city-w"])


@pytest.mark.parametrize("seed", range(3))
def test_the_roster_crosses_groups_conditions_and_orders(seed):
    roster = make_roster(cityw.Settings(groups={"a": {}, "b": {}, "c": {}}), 144, 1, seed)
    cells = Counter((slot.group, slot.conditions["animals"], slot.order) for slot in roster)
    conditions = len(cityw.Settings().animals.conditions)
    assert list(cells.values()) == [144 // (6 * conditions)] * 6 * conditions


def test_the_example_that_init_writes_works(tmp_path):
    list(make_study(tmp_path, 4, 1, None, 0))
    text = (tmp_path / "settings.toml").read_text().replace("# [groups", "[groups")
    with pytest.raises(cityw.CitywError, match="gives P001 no group"):
        opened(tmp_path, text.replace("# city_w.exposure", "city_w.exposure"))
    assert find_settings(tmp_path).for_group("fast").city_w.exposure == 2


def test_the_roster_decides_and_a_replacement_inherits(tmp_path):
    (tmp_path / "roster.csv").write_text("participant,group\nP1,fast\nP2,control\n")
    study = opened(tmp_path)
    with pytest.raises(cityw.CitywError, match="is in the group fast, not control"):
        sit(study, "P1", group="control")
    sit(study, "P1-R1")
    assert first_row(tmp_path, "P1-R1")["group"] == "fast"
    balance = cityw.status(tmp_path).balance
    assert balance[["group", "planned", "complete"]].to_numpy().tolist() == [
        ["control", 1, 0],
        ["fast", 1, 1],
    ]


def test_without_a_roster_the_rarest_group_is_next_and_a_resumed_person_keeps_theirs(tmp_path):
    study = opened(tmp_path)
    sit(study, "1", group="FAST")
    with pytest.raises(StoppedError):
        sit(study, "2", leaving_at("rating", 2))
    sit(study, "3")
    sit(study, "4", group="control")
    sit(study, "2", resume=True)
    sit(study, "4-R1")
    groups = cityw.load(tmp_path).groupby("participant")["group"].unique().map(list).tolist()
    assert groups == [["fast"]] + [["control"]] * 4


def test_groups_pool_and_export_but_a_change_within_one_is_caught(tmp_path):
    folder = tmp_path / "study"
    folder.mkdir()
    study = opened(folder)
    for participant in "1234":
        sit(study, participant)
    assert (study.change_warning(), cityw.status(folder).notes) == ("", ())
    assert first_row(folder, "1")["format"] == "2"
    shared = cityw.export(folder, tmp_path / "shared")
    assert shared.notes == () and cityw.status(shared.folder).notes == ()
    assert Counter(pd.read_csv(shared.folder / "participants_wide.csv")["group"]) == {"fast": 2, "control": 2}
    for group, settings in find_settings(shared.folder).by_group().items():
        assert settings_digest(settings) == settings_digest(study.settings.for_group(group))

    study = opened(folder, SETTINGS.replace("0.1", "0.2"))
    assert "of the group fast changed" in study.change_warning()
    sit(study, "5", group="fast")
    (note,) = cityw.status(folder).notes
    assert "(group fast) was run under different designs" in note and "city_w.exposure" in note


def test_a_study_without_groups_writes_format_1(tmp_path):
    sit(opened(tmp_path, SETTINGS.split("[groups")[0]), "1")
    assert first_row(tmp_path, "1")["format"] == "1" and "group" not in first_row(tmp_path, "1")
    assert '"group' not in (tmp_path / "data" / "1_city-w.json").read_text()


def test_a_city_w_condition_is_the_group(tmp_path):
    trials = cityw.simulate("city-w", "bayesian", 2, seed=1).drop(columns="group")
    trials["condition"] = trials["participant"].map({"sim001": "none", "sim002": "hint"})
    trials.to_csv(tmp_path / "all.csv", index=False)
    loaded = cityw.load(tmp_path / "all.csv")
    assert loaded["group"].unique().tolist() == ["none", "hint"] and loaded.attrs["notes"] == ()


def test_simulated_groups_are_crossed_with_conditions():
    settings = {"animals": {"passes": 1}, "groups": {"a": {}, "b": {"animals": {"passes": 2}}}}
    conditions = len(cityw.Settings().animals.conditions)
    trials = cityw.simulate("animals", "sustain", 2 * conditions, seed=1, settings=settings)
    assert trials.groupby(["group", "condition"])["participant"].nunique().tolist() == [1] * 2 * conditions
    assert trials.query("phase == 'study'").groupby("group")["block"].max().to_dict() == {"a": 1, "b": 2}


def test_parameters_by_group_need_no_settings():
    # Before any study, the Bayesian model's rating of a congruent pair is its prior, q.
    trials = cityw.simulate("city-w", "bayesian", 4, seed=1, noise=0, q={"low": 0.6, "high": 0.9})
    first = trials.query("block == 0 and congruent").groupby("group")["response"].mean()
    assert first.to_dict() == {"high": 90, "low": 60}
    with pytest.raises(cityw.CitywError, match="unknown group 'hi'"):
        cityw.simulate("city-w", "bayesian", settings={"groups": {"high": {}}}, q={"hi": 0.9})
