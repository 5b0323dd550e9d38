"""The settings and the roster as people save them, and the commands around a study folder."""

import os
import shutil
import subprocess
import sys

import openpyxl
import pytest
from fake_window import SHORT, sit
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from cityw.__main__ import app
from cityw.experiment.enrolment.roster import Slot, find_roster, make_roster, read_roster
from cityw.experiment.enrolment.scaffold import settings_text
from cityw.experiment.enrolment.study import Study
from cityw.experiment.screen import painter
from cityw.experiment.screen.proof import proofread
from cityw.experiment.settings import Settings, find_settings
from cityw.experiment.storage.provenance import design_digest, settings_digest
from cityw.experiment.tasks import TASKS
from cityw.stimuli.errors import CitywError

ROSTER = "participant,order,animals,replaces\n007,animals city-w,exp2-isolating,\nNA,,,007\n"
SLOTS = [
    Slot("007", {"animals": "exp2-isolating"}, ("animals", "city-w")),
    Slot("NA", {"animals": "exp2-isolating"}, ("animals", "city-w"), replaces="007"),
]
DEFAULT_TEXT = settings_text(Settings())


def cityw(*arguments, answer=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=answer, catch_exceptions=False)


def settings_from(folder, text):
    (folder / "settings.toml").write_text(text, encoding="utf-8")
    return find_settings(folder)


def test_the_written_settings_read_back_as_the_defaults(tmp_path):
    assert settings_from(tmp_path, DEFAULT_TEXT) == Settings()
    assert settings_digest(find_settings(tmp_path)) == settings_digest(Settings())


@pytest.mark.parametrize("name", ["settings.toml", "settings.toml.txt"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_settings_as_notepad_saves_them(tmp_path, encoding, newline, name):
    (tmp_path / name).write_text('[wording]\nend = """Grüße\n\nMerci à vous"""\n', encoding, newline=newline)
    assert find_settings(tmp_path).wording.end == "Grüße\n\nMerci à vous"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[city_w]\nexposur = 3", r"unknown setting city_w.exposur: did you mean city_w.exposure\?"),
        ("[keys]\npairs = 3", r"did you mean animals.pairs\?"),
        ("[city-w]\ngap = 1", r"did you mean city_w\?"),
        ("[city_w]\nexposure = 3,5", r"line 2.*decimals with a point"),
        ("[city_w]\nexposure = -1", r"city_w.exposure: .*0.01, not -1"),
        ('[city_w]\nexposure = "long"', r"city_w.exposure: .*not 'long'"),
        ("[city_w]\nexposure = true", "city_w.exposure: cannot be true or false"),
        ("[animals]\npasses = true", "animals.passes: cannot be true or false"),
        ("[city_w]\nshares = [false, 0.5]", "city_w.shares: cannot be true or false"),
        ("[hold]\ncity-w.integration.s = true", "hold: cannot be true or false"),
        ("counterbalance =\u00a0false", "spaces again"),
        ("counterbalance = False", "lower case"),
        ("[keys]\nleft = “d”", "straight quotes"),
        ('[screen]\nfont = "C:\\Users\\a.ttf"', "write /"),
        ('[keys]\nleft = "j"', "need different keys"),
        ('[keys]\nleft = "escape"', "keys.left"),
        ('tasks = ["town"]', "unknown task 'town'"),
        ('[wording]\nend = "Part {prt}"', r"end cannot use \{prt\}"),
        ("[wording.sort]\ncheck_answer = 4", "check_answer"),
    ],
)
def test_a_wrong_setting_is_named_in_one_line(tmp_path, text, message):
    with pytest.raises(CitywError, match=rf"^.*settings\.toml: .*{message}.*$"):
        settings_from(tmp_path, text)


@hypothesis_settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.floats(0, 1),
    st.integers(0, 12),
    st.binary(max_size=3) | st.sampled_from([b'"', b"\n", b",", b"[", b"{"]),
)
def test_a_mutated_file_gives_a_result_or_a_clear_error(tmp_path_factory, place, cut, inserted):
    folder = tmp_path_factory.mktemp("mutated")
    for name, text in (("settings.toml", DEFAULT_TEXT[:4000].rpartition("\n[")[0]), ("roster.csv", ROSTER)):
        at = int(place * len(text))
        (folder / name).write_bytes(text.encode()[:at] + inserted + text.encode()[at + cut :])
    for read in (find_settings, find_roster):
        message = str(folder)
        try:
            read(folder)
        except CitywError as error:
            message = str(error)
        assert message.startswith(str(folder))
        assert "\n" not in message


def test_digests_follow_only_what_they_should(tmp_path):
    reworded = settings_from(tmp_path, '[wording]\nend = "Bye"\n[animals]\npairs = 54')
    assert design_digest(reworded, "city-w") == design_digest(Settings(), "city-w")
    assert design_digest(reworded, "animals") != design_digest(Settings(), "animals")
    assert settings_digest(reworded) != settings_digest(Settings())
    local = settings_from(tmp_path, "[screen]\nnumber = 2\n[hold]\ncity-w.integration.s = 0.2")
    assert settings_digest(local) == settings_digest(Settings())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f'[wording]\nconsent = "{"Words. " * 900}"', r"wording\.consent: the text does not fit"),
        (
            f'[wording.sort]\npile_full = "{"Words. " * 90}"',
            r"wording\.sort\.pile_full: the text does not fit",
        ),
        ('[wording.animals]\ntest = "选择"', r"wording\.animals\.test: .* has no '选'"),
        (DEFAULT_TEXT.replace('"generous"', '"a → b"'), r"city_w\.couplets\.charity: .* has no '→'"),
        ('[screen]\nfont = "settings.toml"', "not a font file"),
        ('[screen]\nfont = "absent.ttf"', "missing"),
    ],
    ids=range(6),
)
def test_text_that_cannot_be_shown_is_refused(tmp_path, text, message):
    pytest.importorskip("pyglet", reason="the font comes with PsychoPy")
    with pytest.raises(CitywError, match=message):
        proofread(settings_from(tmp_path, text), TASKS)


def test_a_labs_own_font_and_a_consent_of_several_pages(tmp_path):
    pytest.importorskip("pyglet", reason="the font comes with PsychoPy")
    shutil.copy(painter.bundled_fonts() / "DejaVuSerif.ttf", tmp_path / "ünïcode.ttf")
    page = "Words → " * 100
    settings = settings_from(
        tmp_path, f'[screen]\nfont = "ünïcode.ttf"\n[wording]\nconsent = "{page}\\n---\\n{page}"'
    )
    proofread(settings, TASKS)
    screens = sit(Study(settings, [], tmp_path), "1", lambda s: ["space", "n"], task="sort").screens
    assert screens == ["consent", "consent", "declined"]


def test_without_psychopy_the_message_says_so(monkeypatch):
    monkeypatch.setattr(painter, "find_spec", lambda name: None)
    with pytest.raises(CitywError, match="PsychoPy is not installed"):
        proofread(Settings(), TASKS)


@pytest.mark.parametrize(
    "content",
    [
        ROSTER.encode(),
        ROSTER.replace(",", ";").replace("\n", ";\r\n").encode("utf-8-sig"),
        ROSTER.replace(",", "\t").encode("utf-16"),
        f"Étude 2\n\n{ROSTER.upper().replace(',', ' , ')},,,\n".encode("cp1252"),
    ],
    ids=["clean", "semicolons", "tabs", "title and capitals"],
)
def test_a_roster_as_excel_saves_it(tmp_path, content):
    (tmp_path / "roster.csv").write_bytes(content)
    assert find_roster(tmp_path) == SLOTS


def test_a_roster_as_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for line in ROSTER.splitlines():
        book.active.append(line.split(","))
    book.save(tmp_path / "roster.xlsx")
    assert find_roster(tmp_path) == SLOTS
    (tmp_path / "roster.csv").write_text(ROSTER.replace("exp2", "exp3"))
    with pytest.raises(CitywError, match="keep only the right one"):
        find_roster(tmp_path)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("7,,exp2-isolating,", "7 repeats 007"),
        ("8,,exp4,", "unknown animals condition"),
        ("8,,,", "8 has no animals condition"),
        ("8,,,9", "who has no row"),
        ("8,,exp3-isolating,007", "must take the conditions"),
        ("a b,,exp2-isolating,", "cannot be an ID"),
    ],
)
def test_a_wrong_roster_row_is_named(tmp_path, row, message):
    (tmp_path / "roster.csv").write_text(ROSTER + row)
    with pytest.raises(CitywError, match=rf"roster\.csv, row 4: .*{message}"):
        find_roster(tmp_path)


def test_a_misspelt_roster_column_is_not_ignored(tmp_path):
    (tmp_path / "roster.csv").write_text(ROSTER.replace("animals,", "animal,"))
    with pytest.raises(CitywError, match="'animal': did you mean animals"):
        find_roster(tmp_path)


def test_init_makes_a_study_and_never_overwrites_it(tmp_path):
    study = tmp_path / "étude à deux"
    assert cityw("init", study, "--stations", 3, "--seed", 1).exit_code == 0
    assert read_roster(study / "roster.csv") == make_roster(Settings(), 84, 3, seed=1)
    settings_from(study, '[animals]\nconditions = ["exp3-structured"]')
    roster = (study / "roster.csv").read_bytes()
    cityw("init", study)
    assert (study / "roster.csv").read_bytes() == roster
    with pytest.raises(CitywError, match="delete the roster"):
        Study.open(study)
    (study / "roster.csv").unlink()
    cityw("init", study, "--participants", 6)
    assert [slot.conditions["animals"] for slot in Study.open(study).roster] == ["exp3-structured"] * 6


@pytest.mark.skipif(sys.platform == "win32", reason="runs the shell launchers")
@pytest.mark.parametrize("launcher", ["run-linux.sh", "run-mac.command", "run_in_coder.py"])
def test_a_launcher_runs_its_own_study_from_anywhere(tmp_path, launcher):
    study = tmp_path / "étude à deux"
    cityw("init", study)
    (study / "settings.toml").write_text("marker = 1")
    command = [sys.executable] * launcher.endswith(".py") + [study / launcher]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert result.returncode == 1
    assert result.stderr.startswith("cityw: settings.toml: unknown setting marker")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_is_one_line_and_stores_nothing(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"} | {
        "HOME": str(tmp_path)
    }
    command = [sys.executable, "-m", "cityw", "run", "sort", "--pilot"]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 1
    (line,) = (result.stdout + result.stderr).splitlines()
    assert "display" in line or "PsychoPy is not installed" in line
    assert not list(tmp_path.glob("data/*_sort.*"))


def test_a_folder_name_that_the_console_cannot_print_does_no_harm(tmp_path):
    command = [sys.executable, "-m", "cityw", "init", tmp_path / "研究"]
    subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, check=True)
    assert len(Study.open(tmp_path / "研究").roster) == 84


def test_check_says_what_to_fix(tmp_path):
    pytest.importorskip("pyglet", reason="the font comes with PsychoPy")
    (tmp_path / "data").write_text("a file in the way")
    result = CliRunner().invoke(app, ["check", "--study", str(tmp_path), "--no-window"])
    assert "ok  fonts" in result.output
    assert "FIX disk" in result.output
    assert "fix consent, disk" in str(result.exception)


def test_withdraw_asks_and_removes_only_that_person(tmp_path):
    data = tmp_path / "data"
    for participant in ("1", "1_b", "11"):
        sit(Study(SHORT, [], data), participant)
    shutil.copy(data / "1_animals.csv", data / "1_animals - Copy.csv")
    before = {path.name for path in data.iterdir()}
    with pytest.raises(CitywError, match="nothing was deleted"):
        cityw("withdraw", "1", "--study", tmp_path, answer="n\n")
    with pytest.raises(CitywError, match="did you mean 1"):
        cityw("withdraw", "01", "--study", tmp_path, "--yes")
    assert {path.name for path in data.iterdir()} == before
    assert "1-R1" in cityw("withdraw", "1", "--study", tmp_path, answer="y\n").output
    gone = {f"1_{task}.{suffix}" for task in SHORT.tasks for suffix in ("csv", "json")} | {
        "1_animals - Copy.csv"
    }
    assert {path.name for path in data.iterdir()} == before - gone | {"1.withdrawn"}
