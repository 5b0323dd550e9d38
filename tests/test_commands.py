"""The command line, and the package as it is installed."""

import os
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
import typer.core

import cityw
from cityw.__main__ import main

CHECKOUT = Path(__file__).parents[1]
FOLDERS = ("analysis", "experiment", "models", "stimuli")
HEADER = "from cityw.models import Estimator, Parameter\nclass Mine(Estimator):\n    name = 'mine'\n"
PRIOR = "    parameters = (Parameter('q', .7, 0, 1),)\n"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command in an empty folder, and return its exit status and what it said was wrong."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["cityw", *line.split()])
        with pytest.raises(SystemExit) as stopped:
            main()
        code = stopped.value.code
        return (1, code) if isinstance(code, str) else (code or 0, capsys.readouterr().err.strip())

    return run


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("simulate city-x --model network", "unknown task 'city-x'"),
        ("simulate city-w --model covis", "unknown model 'covis'"),
        ("simulate city-w --model alcove", "alcove model cannot do city-w"),
        ("simulate city-w --model nowhere.py", "no such model file"),
        ("simulate six-types --model network", "network model cannot do six-types"),
        ("simulate city-w --model network --set beta=2", "beta must be a number from 0 to 1"),
        ("simulate city-w --model network --set beta=nan", "beta must be a number"),
        ("simulate city-w --model network --set beta", "NAME=VALUE"),
        ("simulate city-w --model network --set G=1", "unknown network parameter for city-w 'G'"),
        ("simulate animals --model sustain --set recruitment=error", "needs feedback"),
        ("simulate animals --model sustain --condition exp4", "unknown animals condition"),
        ("simulate city-w --model network --participants 0", "participants must be from 1"),
        ("simulate city-w --model network --participants many", "--participants"),
        ("simulate city-w --model network --seed -1", "seed"),
        ("simulate city-w", "--model"),
        ("analyze .", "no trials found in ."),
        ("analyze nowhere", "nowhere"),
        ("analyse .", "No such command"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(command, tmp_path, line, cause):
    status, said = command(line)
    assert status != 0
    assert cause in said
    assert "\n" not in said
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = (", "SyntaxError"),
        ("x = 1", "one subclass"),
        (HEADER + PRIOR, "lacks estimate"),
        (
            HEADER + PRIOR + "    def estimate(self, history, prior):\n        return oops",
            "line 6: NameError",
        ),
        (
            HEADER + PRIOR + "    def estimate(self, history, prior):\n        return prior + 1",
            "outside 0 to 1",
        ),
    ],
)
def test_a_slip_in_a_model_file_is_named(command, tmp_path, source, cause):
    (tmp_path / "mine.py").write_text(source)
    status, said = command("simulate city-w --model mine.py")
    assert (status, "mine.py" in said, cause in said) == (1, True, True), said


@pytest.mark.parametrize("task", ["city-w", "animals", "sort", "six-types"])
def test_simulate_writes_what_the_function_returns_and_never_overwrites(command, tmp_path, task):
    line = f"simulate {task} --model sustain --participants 3 --seed 4 --data d --set eta=0.2"
    assert command(line)[0] == 0
    written, returned = cityw.load("d"), cityw.simulate(task, "sustain", 3, seed=4, eta=0.2)
    pd.testing.assert_frame_equal(written.drop(columns="file"), returned.drop(columns="file"))
    assert written["simulated"].all()
    assert written["seed"].nunique() == 3

    before = {path: path.read_bytes() for path in (tmp_path / "d").iterdir()}
    assert "never overwritten" in command(line.replace("--seed 4", "--seed 5"))[1]
    assert {path: path.read_bytes() for path in (tmp_path / "d").iterdir()} == before


@pytest.mark.parametrize(
    ("line", "start"), [("", "Usage"), ("-h", "Usage"), ("run -h", "Usage"), ("--version", "cityw 0.")]
)
def test_the_usual_ways_to_ask_get_whole_answers(line, start):
    done = subprocess.run([sys.executable, "-m", "cityw", *line.split()], capture_output=True, text=True)
    assert (done.returncode, done.stdout.startswith(start)) == (0, True)
    assert "..." not in done.stdout.partition("Commands:")[2]


def test_ctrl_c_gets_one_line(command, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("cityw.analysis.pipeline.loading.load", interrupt)
    handlers = {}
    monkeypatch.setattr(signal, "signal", handlers.__setitem__)
    assert command("analyze d") == (130, "cityw: stopped with Ctrl-C")
    assert handlers == {signal.SIGINT: signal.SIG_DFL}


def test_wildcards_work_in_windows_shells(command, monkeypatch):
    cityw.simulate("sort", "sustain", 2, seed=1, data="d")
    monkeypatch.setattr(typer.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    assert command("status d/*.csv") == (0, "")


def test_a_tilde_is_the_home_folder_in_writing_as_in_reading(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    cityw.simulate("sort", "sustain", 2, seed=1, data="~/d")
    cityw.export("~/d", "~/shared", key="~/key.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def test_reproduce_writes_its_table_and_figures(command, tmp_path):
    assert command("reproduce --out r")[0] == 0
    table = pd.read_csv(tmp_path / "r" / "tables" / "reproduction.csv")
    assert {"study", "measure", "published", "reproduced", "agrees"} <= set(table)
    assert len(list((tmp_path / "r" / "figures").glob("*.png"))) == 9


def test_the_demo_leaves_other_peoples_data_alone(command, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "007_city-w.csv").write_text("precious")
    assert "folder of its own" in command("demo --out .")[1]
    assert [path.name for path in tmp_path.rglob("*.*")] == ["007_city-w.csv"]


def test_a_report_in_the_way_is_refused_before_the_long_part(command, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    assert "would be overwritten" in command("demo --out .")[1]
    assert not (tmp_path / "data").exists()


def test_importing_is_silent_and_parallel_work_needs_no_guard(tmp_path):
    (tmp_path / "script.py").write_text(
        "import sys, warnings, matplotlib, numpy, pandas, scipy.special, numba, joblib\n"
        "state = lambda: (list(dict.items(matplotlib.rcParams)), numpy.geterr(), list(warnings.filters))\n"
        "before = state()\n"
        "import cityw\n"
        "[getattr(cityw, name) for name in cityw.__all__]\n"
        "assert state() == before\n"
        "assert not {'psychopy', 'pyglet', 'matplotlib.pyplot'} & set(sys.modules)\n"
        "import multiprocessing; multiprocessing.set_start_method('spawn')\n"
        "cityw.recover(participants=2, studies=2, models=['bayesian'], workers=2)\n"
        "print('once')\n"
    )
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("once\n", "")


def test_the_wheel_is_whole_and_runs_the_demo_beside_a_users_models_py(tmp_path):
    source, site, work = tmp_path / "source", tmp_path / "site", tmp_path / "my données"
    source.mkdir()
    for path in [
        *CHECKOUT.glob("*.py"),
        *(CHECKOUT / name for name in ("pyproject.toml", "README.md", "LICENSE", "py.typed")),
    ]:
        shutil.copy(path, source)
    for name in FOLDERS:
        shutil.copytree(CHECKOUT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    expected = {path.relative_to(source) for name in FOLDERS for path in (source / name).rglob("*.*")}
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    zipfile.ZipFile(next((source / "dist").glob("*.whl"))).extractall(site)
    assert {path.relative_to(site / "cityw") for path in (site / "cityw").glob("*/**/*.*")} == expected

    # A file in the place of __pycache__ stands for an install that cannot be written to.
    for folder in {path.parent for path in site.rglob("*.py")}:
        (folder / "__pycache__").touch()
    work.mkdir()
    (work / "models.py").write_text("raise SystemExit('the wrong models')")
    caches = dict.fromkeys(("XDG_CACHE_HOME", "HOME"), str(tmp_path / "home"))
    environment = {
        name: value for name, value in os.environ.items() if name not in ("DISPLAY", "NUMBA_CACHE_DIR")
    }
    done = subprocess.run(
        [sys.executable, "-m", "cityw", "demo"],
        cwd=work,
        env=environment | caches | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "Sensitivity" in done.stdout
    assert len(done.stdout.splitlines()) <= 70
    assert (work / "demo" / "report.html").stat().st_size < 2_000_000
    assert pd.read_csv(work / "demo" / "tables" / "verdicts.csv")["best"].tolist() == [
        "integration",
        "sustain",
    ]
    assert sys.platform == "win32" or list((tmp_path / "home").rglob("*run_batches*.nbi"))
