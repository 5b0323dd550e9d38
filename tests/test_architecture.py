"""Each task has one home, and the modules have one order."""

import ast
import graphlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import grimp
import pandas as pd

from cityw.experiment.tasks import TASKS

CHECKOUT = Path(__file__).parents[1]
FOLDERS = ("analysis", "experiment", "models", "stimuli")
HOMES = ("analysis/tasks/", "experiment/tasks/", "analysis/papers/")
SITTING = """
from pathlib import Path
from fake_window import SHORT, sit
from cityw.experiment.enrolment.study import Study
sit(Study(SHORT, [], Path("data")), "P1", task="toy")
"""


def test_few_files_outside_the_tasks_homes_name_a_task():
    names = {*TASKS, *(task.section.upper() for task in TASKS.values())}
    naming = []
    for path in (path for folder in FOLDERS for path in (CHECKOUT / folder).rglob("*.py")):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        words = {node.id for node in nodes if isinstance(node, ast.Name)}
        words |= {node.value for node in nodes if isinstance(node, ast.Constant)}
        if words & names and not path.relative_to(CHECKOUT).as_posix().startswith(HOMES):
            naming.append(path.name)
    assert len(naming) <= 8, naming


def test_no_modules_import_each_other_in_a_cycle():
    graph = grimp.build_graph("cityw", cache_dir=None)
    modules = [name for name in graph.modules if name.split(".")[1:2] in [[folder] for folder in FOLDERS]]
    order = graphlib.TopologicalSorter(
        {name: graph.find_modules_directly_imported_by(name) for name in modules}
    )
    assert set(order.static_order()) >= set(modules)


def register(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace("from . import ", "from . import toy, ").replace(old, new), "utf-8")


def test_a_new_task_is_one_file_and_one_registration_on_each_side(tmp_path):
    package = tmp_path / "site" / "cityw"
    for folder in FOLDERS:
        shutil.copytree(CHECKOUT / folder, package / folder)
    for path in CHECKOUT.glob("*.py"):
        shutil.copy(path, package)
    for side in ("experiment", "analysis"):
        shutil.copy(CHECKOUT / "tests" / "toy" / f"{side}_side.py", package / side / "tasks" / "toy.py")
    register(package / "experiment/tasks/__init__.py", "Task(),\n]", "Task(),\n    toy.ToyTask(),\n]")
    register(package / "analysis/tasks/__init__.py", "for home in (", "for home in (toy, ")

    def run(*words):
        places = os.pathsep.join(map(str, [package.parent, CHECKOUT / "tests" / "experiment"]))
        environment = os.environ | {"PYTHONPATH": places}
        done = subprocess.run(
            [sys.executable, *words], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr

    run("-c", SITTING)
    assert pd.read_csv(tmp_path / "data" / "P1_toy.csv")["last"].tolist() == [False] * 11 + [True]
    run("-m", "cityw", "simulate", "toy", "--model", "sustain", "--participants", "20", "--seed", "1")
    run("-m", "cityw", "analyze", "simulated")
    assert len(pd.read_csv(tmp_path / "results" / "tables" / "toy_accuracy.csv")) == 20
    assert pd.read_csv(tmp_path / "results" / "tables" / "verdicts.csv")["best"].tolist() == ["sustain"]
    assert "Toy: Accuracy" in (tmp_path / "results" / "report.html").read_text("utf-8")
