"""The items file, its pictures, and the settings that name it."""

import pytest
from PIL import Image

from cityw import CitywError
from cityw.experiment.enrolment.scaffold import settings_text
from cityw.experiment.screen.proof import proofread
from cityw.experiment.settings import Settings, find_settings
from cityw.experiment.storage.provenance import design_digest
from cityw.experiment.tasks.items_file import read_items
from cityw.stimuli.problems import Item

TWO = "item,category\n00,A\n11,B\n"


def settings_with(folder, items, more="", name="items.csv"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(items, "utf-8")
    (folder / "settings.toml").write_text(f'[classify]\nitems = "{name}"\n{more}')
    return find_settings(folder)


def test_a_spreadsheets_file_keeps_zeros_and_hidden_values(tmp_path):
    path = tmp_path / "items.csv"
    path.write_text(
        "My items\nItem;Category;Phase;Notes\n001;Bär;;x\n\n0A?;Fuchs;Study;\n010;;TEST;\n", "cp1252"
    )
    assert read_items(path) == (
        Item("main", "001", "Bär"),
        Item("main", "0a?", "Fuchs"),
        Item("main", "010", "", "test"),
    )


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ("item,category\n", "lists no items"),
        ("item\n00\n", "no column named 'category'"),
        ("item,category,pictures\n00,A,a.png\n", "did you mean picture"),
        (TWO + "1,B\n", "row 4: 1 has another number of attributes than 00; .* leading zeros"),
        (TWO + "1-,B\n", "row 4: the item '1-' is not one letter"),
        (TWO + "01,\n", "row 4: 01 has no category"),
        (TWO + "01,None\n", "row 4: the category 'None' would be read as no answer"),
        (TWO + "01,a\n", "row 4: the category 'a' is spelt 'A' above"),
        ("item,category\n00,A\n11,A\n", "row 2: main needs study rows in at least two categories"),
        ("item,category,phase\n00,A,\n11,B,\n01,C,test\n", "row 4: no study row of main teaches 'C'"),
        ("item,category,phase\n00,A,later\n", "row 2: unknown phase 'later'"),
        ("problem,item,category\nx,00,A\n,11,B\n", "row 3: the problem needs a name"),
        ("item,category,words\n00,A,red\n11,B,\n", "row 3: 11 has no picture or words, but 00 has words"),
        ("item,category,words\n00,A,red\n00,B,blue\n", "row 3: 00 is shown differently above"),
        ("item,category,picture\n00,A,C:\\me\\a.png\n", "row 2: give the picture's place within the study"),
        ("item,category\n" + "0" * 21 + ",A\n", "row 2: .* up to 20 attributes"),
        ("item,category\n" + "".join(f"{n},c{n}\n" for n in range(7)), "row 8: .* limit of 6"),
        (TWO + "00,A\n" * 499, "row 502: main has more than the limit of 500 rows"),
        (TWO + "22,A\n33,B\n", "too few for main: give its items pictures or words"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_file_gets_its_row_and_cause(tmp_path, items, message):
    with pytest.raises(CitywError, match=message):
        settings_with(tmp_path, items)


def test_a_criterion_is_refused_where_it_would_take_luck(tmp_path):
    with pytest.raises(CitywError, match="00 has more than one category"):
        settings_with(tmp_path, TWO + "00,B\n", "criterion = 2")


def test_the_design_is_the_items_and_not_their_place(tmp_path):
    here, there = settings_with(tmp_path / "a", TWO), settings_with(tmp_path / "b", TWO, name="other.csv")
    edited = settings_with(tmp_path / "c", TWO + "01,A\n")
    assert (
        design_digest(here, "classify")
        == design_digest(there, "classify")
        != design_digest(edited, "classify")
    )
    assert ".csv" not in here.model_dump_json()
    assert Settings.model_validate_json(here.model_dump_json()).classify.items == here.classify.items


def test_written_settings_need_no_items_file_also_for_a_group(tmp_path):
    (tmp_path / "more.csv").write_text(TWO + "01,A\n")
    settings = settings_with(tmp_path, TWO, '[groups.few]\n[groups.more]\nclassify.items = "more.csv"')
    (tmp_path / "copy").mkdir()
    (tmp_path / "copy" / "settings.toml").write_text(settings_text(settings), "utf-8")
    groups = find_settings(tmp_path / "copy").by_group()
    assert [len(group.classify.items) for group in groups.values()] == [2, 3]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.unlink(), "is missing"),
        (lambda path: path.write_bytes(path.read_bytes()[:60]), "is damaged"),
        (lambda path: Image.new("1", (5001, 1)).save(path), "limit of 5000 pixels"),
    ],
)
def test_proofreading_opens_every_problems_pictures(tmp_path, spoil, message):
    items = "problem,item,category,picture\nx,0,A,a.png\nx,1,B,a.png\ny,0,A,a.png\ny,1,B,b.png\n"
    settings = settings_with(tmp_path, items)
    for name in ("a.png", "b.png"):
        Image.linear_gradient("L").save(tmp_path / name)
    proofread(settings, ["classify"], tmp_path)
    spoil(tmp_path / "b.png")
    with pytest.raises(CitywError, match=f"item 1 of y: .*b.png.* {message}"):
        proofread(settings, ["classify"], tmp_path)


def test_proofreading_refuses_words_that_do_not_fit(tmp_path):
    settings = settings_with(tmp_path, f"item,category,words\n0,A,short\n1,B,{'long ' * 300}\n")
    with pytest.raises(CitywError, match="item 1 of main: the text does not fit"):
        proofread(settings, ["classify"])


def test_a_replaced_picture_is_a_changed_design(tmp_path):
    def digest_with(colour):
        Image.new("RGB", (4, 4), colour).save(tmp_path / "a.png")
        settings = settings_with(tmp_path, "item,category,picture\n0,A,a.png\n1,B,a.png\n")
        return design_digest(settings, "classify")

    assert digest_with("red") == digest_with("red") != digest_with("blue")
