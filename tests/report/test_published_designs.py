"""Published values stand only beside the design that gave them, in every format."""

import zipfile

import pytest

import cityw
from cityw.analysis.report.contents import Contents
from cityw.analysis.tasks import ANALYSES


def published_tables(folder):
    return sorted(path.stem for path in folder.glob("manuscript/tables/*published*.tex"))


def test_the_published_designs_are_compared(saved):
    """This study renames one of Heit's couplets, so its City W is its own."""
    assert published_tables(saved) == ["animals_published", "sort_published"]


def test_a_shortened_design_is_not(saved_pilot):
    assert published_tables(saved_pilot) == ["sort_published"]
    page = (saved_pilot / "report.html").read_text("utf-8")
    assert ">Heit (1995)</th>" not in page
    assert "beside Heit" not in page
    word = zipfile.ZipFile(saved_pilot / "manuscript" / "results.docx").read("word/document.xml").decode()
    assert "beside Heit" not in word


def test_each_group_is_judged_by_its_own_design_and_shared_materials_stand_once():
    trials = cityw.simulate("city-w", "integration", 4, seed=1)
    is_hurried = trials["participant"].isin(["sim001", "sim002"])
    trials["group"] = is_hurried.map({True: "fast", False: "usual"})
    trials.loc[is_hurried & (trials["phase"] == "study"), "exposure"] = 2.0
    contents = Contents(cityw.analyze(trials))
    (view,) = contents.views
    assert [name for name in contents.tables(view, "materials") if "couplets" in name] == ["city-w_couplets"]
    judged = [ANALYSES["city-w"].has_published_design(each) for each in (view, *view.groups)]
    assert judged == [False, False, True]


@pytest.mark.parametrize(
    ("task", "changed"),
    [
        ("city-w", {"city_w": {"questions": 4}}),
        ("animals", {"animals": {"pairs": 12}}),
        ("six-types", {"six_types": {"criterion": 1}}),
    ],
)
def test_trials_with_no_sidecars_are_judged_by_what_they_show(task, changed):
    settings = cityw.Settings(**changed)
    (view,) = Contents(cityw.analyze(cityw.simulate(task, "sustain", 1, seed=1, settings=settings))).views
    assert not ANALYSES[task].has_published_design(view)
