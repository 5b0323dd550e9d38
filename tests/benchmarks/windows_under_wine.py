"""Run the Windows build under Wine: the demo, the launcher, and a pilot of each task with a kill and a resume.

    uv run python tests/benchmarks/windows_under_wine.py FOLDER

FOLDER keeps Windows's Python and Wine's drive for the next run. This needs Debian's wine, wine64, binutils, xvfb
and xdotool, with micromamba and uv on the PATH.
"""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(CHECKOUT / "tests" / "experiment"))
from fake_window import rows_of, sequence_of, sit  # noqa: E402
from kills import confirmed  # noqa: E402
from real_window import Run, x_server  # noqa: E402

from cityw.experiment.enrolment.study import Study  # noqa: E402
from cityw.experiment.tasks import TASKS  # noqa: E402

SCREEN = [1366, 768]
# Windows's own DLLs, which come with its Python, have functions that Wine's lack.
DLLS = "mscoree=;mshtml=;winedbg.exe=d;ucrtbase,msvcp140,vcruntime140,vcruntime140_1,vcomp140=n,b"
# Python runs this at its start, so a launcher also prints the name of each screen.
TRACE = "import traced_cityw\ntraced_cityw.Stage._reveal = traced_cityw.reveal_and_report\n"
ITEMS = "item,category\n00,A\n01,A\n10,B\n11,B\n"
KILLED_AFTER = 3


def call(*command, output=subprocess.PIPE, cwd=None):
    """Under Wine, Python needs a pipe to write to, and can hang on a terminal."""
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, cwd=cwd, timeout=900
    )
    assert done.returncode == 0, done


def on_drive_z(path):
    return "Z:" + str(path).replace("/", "\\")


def install(python):
    if not python.exists():
        call(
            "micromamba",
            "create",
            "-y",
            "-p",
            python,
            "--platform=win-64",
            "-c",
            "conda-forge",
            "python=3.11",
        )
    packages = python / "Lib" / "site-packages"
    windows = ["--python-platform=x86_64-pc-windows-msvc", "--python-version=3.11", f"--target={packages}"]
    pinned = ["--constraints=pins.txt", "--excludes=unused.txt", "--reinstall-package=cityw"]
    call("uv", "pip", "install", *windows, *pinned, ".", cwd=CHECKOUT)
    # Wine 8 lacks a function that pyserial looks up on import. uv's cache shares the file, so it is made anew.
    ports = packages / "serial" / "tools" / "list_ports_windows.py"
    mended = ports.read_text().replace("cfgmgr32.CM_MapCrToWin32Err", "lambda code, default: default")
    ports.unlink()
    ports.write_text(mended)


def add_random_numbers(system32):
    """Wine 8 lacks the DLL from which packages written in Rust take their random numbers."""
    exports = system32 / "bcryptprimitives.def"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    call("ld", "-m", "i386pep", "--shared", "--entry=0", "-o", exports.with_suffix(".dll"), exports)


@contextmanager
def wine(folder, display):
    python = folder / "python"
    install(python)
    os.environ.pop("PYTHONPATH", None)
    os.environ.update(
        DISPLAY=display,
        WINEPREFIX=str(folder / "drive"),
        WINEPATH=";".join(map(on_drive_z, (python, python / "Library" / "bin"))),
        WINEDLLOVERRIDES=DLLS,
        WINEDEBUG="-all",
    )
    (folder / "drive").mkdir(exist_ok=True)
    # These two leave programs running, which would hold a pipe open.
    call("wineserver", "--persistent", output=subprocess.DEVNULL)
    try:
        call("wine", "winecfg", "-v", "win10", output=subprocess.DEVNULL)
        add_random_numbers(folder / "drive" / "drive_c" / "windows" / "system32")
        yield
    finally:
        call("wineserver", "--kill")


class WindowsRun(Run):
    program = ("wine", "python", "-m", "cityw")


class LauncherRun(Run):
    program = ("wine", "cmd", "/c", "run-windows.bat")


def demo(folder):
    call(*WindowsRun.program, "demo", cwd=folder)
    assert "City W" in (folder / "demo" / "report.html").read_text(encoding="utf-8")
    print(f"demo: a report and {len(list(folder.glob('demo/tables/*.csv')))} tables", flush=True)


def launcher(display, study):
    """Type on the keypad with Num Lock off, and then use a real arrow key."""
    call(*WindowsRun.program, "init", study.name, "--tasks=city-w", cwd=study.parent)
    with LauncherRun(display, study, "--pilot") as run:
        for keys in (("KP_Left", "KP_Begin"), ("5", "0", "Left")):
            run.go_to("rating")
            run.press(*keys, "Return")
        assert run.finish() == 0, run.output
    path = study / "data" / "pilot-1_city-w.csv"
    assert [row["response"] for row in rows_of(path)][:2] == ["45", "49"]
    (sitting,) = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))["sittings"]
    assert sitting["screen"]["size"] == SCREEN, sitting
    print(f"run-windows.bat: {len(rows_of(path))} trials, with the keypad's digits", flush=True)


def kill_and_resume(display, study, task):
    study.mkdir()
    if task == "classify":
        (study / "items.csv").write_text(ITEMS)
        (study / "settings.toml").write_text('tasks = ["classify"]\nclassify.items = "items.csv"')
    command = ("run", task, "--participant", 1, "--seed", 1, "--pilot")
    with WindowsRun(display, study, *command) as run:
        for screen in run:
            # The sort is saved whole, so it is killed half way through its one screen.
            if screen == "sort":
                run.press(*"fjfjf")
            if screen == "sort" or confirmed(run.seen) >= KILLED_AFTER:
                break
            run.answer(screen)
        assert run.process.poll() is None, run.output
    path = study / "data" / f"1_{task}.csv"
    kept = len(rows_of(path)) if path.exists() else 0
    assert kept >= confirmed(run.seen), f"{task} lost an answer"
    with WindowsRun(display, study, *command, "--resume") as resumed:
        assert resumed.finish() == 0, resumed.output
    assert "resumed" in resumed.seen
    sit(Study.open(study, study / "whole"), "1", task=task, seed=1, pilot=True)
    assert sequence_of(path) == sequence_of(study / "whole" / path.name), f"{task} has another sequence"
    print(f"{task}: killed after {kept} of {len(rows_of(path))} trials, and resumed", flush=True)


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    with x_server(*SCREEN) as display, wine(folder, display):
        studies = Path(tempfile.mkdtemp(prefix="studies-", dir=folder))
        (studies / "sitecustomize.py").write_text(TRACE)
        os.environ["PYTHONPATH"] = ";".join(map(on_drive_z, (studies, CHECKOUT / "tests" / "experiment")))
        launcher(display, studies / "my study")
        for task in TASKS:
            kill_and_resume(display, studies / task, task)
        demo(studies)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
