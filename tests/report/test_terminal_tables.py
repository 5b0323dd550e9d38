"""Tables in a terminal and a notebook, and how numbers are spelled."""

import io
import re
import sys

import pytest
from rich.cells import cell_len

from cityw.analysis.display import text
from cityw.analysis.display.table import Table, numbers, words
from cityw.analysis.report.console import print_blocks


@pytest.fixture(autouse=True)
def eighty_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


@pytest.mark.parametrize("name", ["study", "pilot"])
def test_everything_fits_80_columns(request, capsys, name):
    analysis = request.getfixturevalue(name)
    analysis.show(everything=True)
    out = capsys.readouterr().out
    assert max(map(cell_len, out.splitlines())) <= 80
    assert re.search(r"Size +Observed .*Bayesian .*operator +Integration +Network +SUSTAIN", out)
    assert "Bias, c" in out
    assert f"({analysis.labels['animals'][0]} data)" in out
    assert not re.search(r"\b(nan|None)\b", out)


def test_the_brief_output_has_each_verdict_and_says_who_was_excluded(study, capsys):
    study.show()
    out = " ".join(capsys.readouterr().out.split())
    assert all(verdict in out for verdict in study.tables["verdicts"]["verdict"])
    assert "Excluded: " in out
    assert "Analysis of variance" not in out


def test_users_text_is_not_markup(study, awkward, capsys):
    study.show()
    assert "[bold]$" in capsys.readouterr().out
    assert "&lt;script&gt;" in study._repr_html_()
    assert awkward["sim001"] not in study._repr_html_()


def test_a_wide_table_is_cut_up_and_loses_no_cell(capsys):
    columns = [words("Who", ["someone"]), *(numbers(f"Model{n}", [n + 0.25]) for n in range(30))]
    print_blocks([Table("Wide", columns)])
    rows = [line.split() for line in capsys.readouterr().out.splitlines() if line.startswith("someone")]
    assert len(rows) > 1
    assert [cell for row in rows for cell in row[1:]] == [f"{n}.25" for n in range(30)]


def test_an_ascii_console_gets_readable_tables(pilot, monkeypatch):
    monkeypatch.setattr(sys, "stdout", out := io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True))
    pilot.show()
    assert b"Sensitivity, d'" in out.buffer.getvalue()
    assert b"\\" not in out.buffer.getvalue()


@pytest.mark.parametrize(
    ("spell", "value", "printed"),
    [
        (text.number, -0.001, "0.00"),
        (text.number, float("inf"), "–"),
        (text.proportion, -0.256, "−.26"),
        (text.proportion, 0.999, "1.00"),
        (text.p_value, 0.00099, "< .001"),
        (text.p_value, 0.0496, ".050"),
        (text.percent, 0.998, ">99%"),
        (text.significant, 0.06437, "0.0644"),
        (text.significant, 9.9988, "10.0"),
        (text.degrees, 1640.0, "1640"),
    ],
)
def test_numbers_are_spelled_in_apa_style(spell, value, printed):
    assert spell(value) == printed
