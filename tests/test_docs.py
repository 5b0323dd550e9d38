"""The examples in the docs and docstrings run, as they are written."""

import doctest
import importlib
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import tomlkit

import cityw

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def blocks(page, language):
    found = re.findall(r"^```(\w*)\n(.*?)^```", (CHECKOUT / "docs" / page).read_text("utf-8"), re.M | re.S)
    return [text for kind, text in found if kind == language]


def write_consent(study):
    path = study / "settings.toml"
    settings = tomlkit.parse(path.read_text("utf-8"))
    settings["wording"]["consent"] = "Do you agree?"
    path.write_text(tomlkit.dumps(settings), "utf-8")


def run(folder, *words):
    done = subprocess.run([sys.executable, *words], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("number", "printed"),
    list(enumerate(["Integration", "Median decay: 0.", "Modal clusters: ", "Extreme ratings: 0."])),
)
def test_the_worked_scripts_run(tmp_path, number, printed):
    (tmp_path / "script.py").write_text(blocks("library.md", "python")[number], "utf-8")
    assert printed in run(tmp_path, "script.py")


def test_the_example_model_works_everywhere(tmp_path):
    (tmp_path / "averager.py").write_text(blocks("own-model.md", "python")[0], "utf-8")
    for line in blocks("own-model.md", "")[0].splitlines():
        run(tmp_path, "-m", *shlex.split(line))
    assert pd.read_csv(tmp_path / "results" / "tables" / "comparison.csv")["model"][0] == "averager"
    assert pd.read_csv(tmp_path / "recovery" / "tables" / "confusion.csv")["share"].tolist() == [1, 0, 0, 1]
    fitted = cityw.fit(cityw.load(tmp_path / "averaged"), tmp_path / "averager.py")
    assert fitted["weight"].mean() == pytest.approx(0.5, abs=0.05)


def test_the_exemplar_model_wins_on_its_own_people(tmp_path):
    (tmp_path / "exemplar.py").write_text(blocks("own-model.md", "python")[1], "utf-8")
    for line in blocks("own-model.md", "")[1].splitlines():
        run(tmp_path, "-m", *shlex.split(line))
    assert pd.read_csv(tmp_path / "exemplar-results" / "tables" / "comparison.csv")["model"][0] == "exemplar"


def test_the_own_structure_page_leads_to_a_report(tmp_path):
    first, *later = "".join(blocks("own-structure.md", "")).splitlines()
    run(tmp_path, "-m", *shlex.split(first))
    (tmp_path / "five-four" / "items.csv").write_text(blocks("own-structure.md", "csv")[0], "utf-8")
    path = tmp_path / "five-four" / "settings.toml"
    settings = tomlkit.parse(path.read_text("utf-8"))
    settings["classify"].update(tomlkit.parse(blocks("own-structure.md", "toml")[0])["classify"])
    path.write_text(tomlkit.dumps(settings), "utf-8")
    write_consent(path.parent)
    for line in later:
        run(tmp_path, "-m", *shlex.split(line))
    assert (tmp_path / "trial-results" / "report.html").exists()
    assert pd.read_csv(tmp_path / "trial-results" / "tables" / "transfer.csv")["item"].nunique() == 16


def follow(page, folder):
    """Run a page's commands, apart from those in `sh` blocks, which need a person. Return the last folder."""
    for line in "".join(blocks(page, "")).splitlines():
        if line.startswith("cd "):
            folder /= line.removeprefix("cd ")
            write_consent(folder)
        else:
            run(folder, "-m", *shlex.split(line))
    return folder


def test_the_tutorial_gives_the_results_that_it_quotes(tmp_path):
    tables = follow("tutorial.md", tmp_path) / "rehearsal" / "tables"
    page = " ".join((CHECKOUT / "docs" / "tutorial.md").read_text("utf-8").replace("\n> ", " ").split())
    verdict = pd.read_csv(tables / "verdicts.csv").iloc[0]
    assert (verdict["best"], verdict["decided"], verdict["adequate"]) == ("integration", True, True)
    lead = r"Integration fits best, ([\d.]+) AIC ahead of Network"
    quoted, computed = (float(re.search(lead, text)[1]) for text in (page, verdict["verdict"]))
    assert computed == pytest.approx(quoted, abs=3)
    observed = pd.read_csv(tables / "sensitivity_bias.csv").query("source == 'observed'")
    first, last = observed.iloc[0], observed.iloc[-1]
    assert f"from about 0 to {last['sensitivity']:.2f}".replace("0.", ".") in page
    assert f"from {first['bias']:.2f} to {last['bias']:.2f}".replace("0.", ".") in page


def test_the_page_on_sharing_gives_a_folder_that_can_be_analysed(tmp_path):
    cityw.simulate("city-w", "bayesian", participants=1, seed=1, data=tmp_path / "data")
    follow("sharing.md", tmp_path)
    assert (tmp_path / "private-ids.csv").exists()
    people = pd.read_csv(tmp_path / "shared-results" / "tables" / "participants.csv")
    assert people["participant"].tolist() == ["S001"]


def with_examples():
    sources = [CHECKOUT / "__init__.py"]
    sources += [
        path
        for name in ("analysis", "experiment", "models", "stimuli")
        for path in (CHECKOUT / name).rglob("*.py")
    ]
    paths = [
        path.relative_to(CHECKOUT).with_suffix("") for path in sources if ">>>" in path.read_text("utf-8")
    ]
    return sorted(".".join(["cityw", *path.parts]).removesuffix(".__init__") for path in paths)


@pytest.mark.parametrize("module", with_examples())
def test_docstring_examples_run(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert doctest.testmod(importlib.import_module(module)).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


def test_the_page_on_groups_leads_to_a_report(tmp_path):
    folder = tmp_path
    for line in "".join(blocks("compare-groups.md", "")).splitlines():
        if line.startswith("cd "):
            folder /= line.removeprefix("cd ")
            write_consent(folder)
            with (folder / "settings.toml").open("a", encoding="utf-8") as settings:
                settings.write(blocks("compare-groups.md", "toml")[0])
        else:
            run(folder, "-m", *shlex.split(line))
    assert pd.read_csv(folder / "roster.csv")["group"].value_counts().to_dict() == {"fast": 60, "slow": 60}
    assert pd.read_csv(folder / "power" / "tables" / "power.csv")["power"].max() > 0.8
    assert pd.read_csv(folder / "rehearsal" / "tables" / "group_tests.csv")["p"].min() < 0.05
    assert (folder / "rehearsal" / "report.html").exists()
