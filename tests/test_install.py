"""The files that make the install small and pinned, and a launcher on a computer without it."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from cityw.experiment.enrolment.scaffold import write_launchers

CHECKOUT = Path(__file__).parents[1]
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))
MACHINES = [("linux", "x86_64"), ("win32", "AMD64"), ("darwin", "arm64"), ("darwin", "x86_64")]


def lines_of(name):
    return [line for line in (CHECKOUT / name).read_text().splitlines() if not line.startswith("#")]


def needed(lines, system, machine):
    computer = {"sys_platform": system, "platform_machine": machine}
    computer |= {"python_version": "3.11", "python_full_version": "3.11.9"}
    return [need for need in map(Requirement, lines) if not need.marker or need.marker.evaluate(computer)]


def pins_for(system, machine):
    return {
        pin.name: str(pin.specifier).removeprefix("==")
        for pin in needed(lines_of("pins.txt"), system, machine)
    }


@pytest.mark.parametrize(("system", "machine"), MACHINES)
def test_every_dependency_is_pinned_to_a_version_that_it_allows(system, machine):
    pins = pins_for(system, machine)
    for need in needed(PROJECT["project"]["dependencies"], system, machine):
        assert pins[need.name] in need.specifier, need


def test_intel_macs_get_the_last_numba_with_a_wheel_for_them():
    assert pins_for("darwin", "x86_64")["numba"].startswith("0.62.")


def test_both_lists_of_unused_packages_agree():
    assert lines_of("unused.txt") == PROJECT["tool"]["uv"]["exclude-dependencies"]


def run_in_coder(study, monkeypatch):
    """Run the launcher of a study that was made on another computer, with nothing on the PATH."""
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(sys, "executable", str(study / "gone" / "python"))
        write_launchers(study)
    environment = os.environ | dict.fromkeys(("PATH", "HOME", "USERPROFILE"), str(study))
    command = [sys.executable, study / "run_in_coder.py"]
    return subprocess.run(command, cwd=study, env=environment, capture_output=True, text=True)


def test_with_only_standalone_psychopy_the_coder_script_says_what_to_install(tmp_path, monkeypatch):
    result = run_in_coder(tmp_path, monkeypatch)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert line.startswith("cityw is not installed on this computer")


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in command is a shell script")
def test_the_coder_script_finds_the_command_where_uv_puts_it(tmp_path, monkeypatch):
    command = tmp_path / ".local" / "bin" / "cityw"
    command.parent.mkdir(parents=True)
    command.write_text('#!/bin/sh\necho "asked to $1"\n')
    command.chmod(0o755)
    assert run_in_coder(tmp_path, monkeypatch).stdout == "asked to run\n"
