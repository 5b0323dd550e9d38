"""The Word file and the LaTeX tables, and the sentences in them."""

import os
import re
import shutil
import subprocess
from dataclasses import replace

import docx
import pytest

import cityw
from cityw.analysis.display.text import plain
from cityw.analysis.report.contents import Contents
from cityw.analysis.report.findings import findings
from cityw.analysis.report.latex import escape
from cityw.analysis.report.methods import methods


def prose(document):
    return "\n".join(paragraph.text for paragraph in document.paragraphs)


def method_of(analysis):
    return {heading: paragraph.text for heading, paragraph in methods(Contents(analysis)).items()}


def results_of(analysis):
    return plain(" ".join(each.text for view in Contents(analysis).views for each in findings(view)))


@pytest.fixture(scope="module")
def word(saved):
    return docx.Document(saved / "manuscript" / "results.docx")


def test_word_has_the_computed_statistics(word, study):
    effect = study.tables["anova"].set_index("effect").loc["congruent:block"]
    test = study.tables["forced_choice_tests"].set_index("test").loc["exp2: structured - isolating"]
    text = prose(word).replace("−", "-")
    assert f"F(4, 16) = {effect['F']:.2f}" in text
    assert f"t({test['df']:.2f}) = {test['t']:.2f}" in text
    assert "included 5 simulated participants; 3 more were excluded" in text
    assert "SIMULATED DATA" in word.sections[0].header.paragraphs[0].text


def test_word_numbers_its_tables_in_order_of_mention(word):
    text = prose(word)
    mentioned = [
        int(n) for each in re.findall(r"See Tables? ([\d, and]+)", text) for n in re.findall(r"\d+", each)
    ]
    assert mentioned == list(range(1, len(word.tables) + 1))
    assert len(word.inline_shapes) == len(re.findall(r"(?m)^Figure \d+$", text)) > 0


def test_word_and_latex_print_the_same_table_2(word, saved, study):
    table = next(each for each in word.tables if each.cell(0, 0).text == "Size")
    last = [cell.text for cell in table.rows[-1].cells]
    bias = study.tables["sensitivity_bias"].query("category_size == 16")["bias"]
    assert [last[1], *last[3:]] == [f"{value:z.2f}".replace("-", "−") for value in bias]
    assert " & ".join(map(escape, last)) in (
        saved / "manuscript/tables/city-w_sensitivity_bias.tex"
    ).read_text("utf-8")


def test_users_text_stays_text_in_word(word, awkward):
    assert set(awkward.values()) <= {row.cells[0].text for table in word.tables for row in table.rows}


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("5% & $a_b #1", r"5\% \& \$a\_b \#1"),
        ("[a]--b", "{[}a]-{}-b"),
        ("Zoë\n\x00", "Zoë  "),
    ],
)
def test_users_text_stays_text_in_latex(text, latex):
    assert escape(text) == latex


@pytest.mark.skipif(not shutil.which("pdflatex") and not os.environ.get("CI"), reason="needs pdflatex")
@pytest.mark.parametrize("folder", ["saved", "saved_pilot"])
def test_the_latex_compiles_within_the_margins(request, folder, tmp_path):
    command = [
        "pdflatex",
        "-interaction=nonstopmode",
        "-draftmode",
        f"-output-directory={tmp_path}",
        "tables.tex",
    ]
    done = subprocess.run(command, cwd=request.getfixturevalue(folder) / "manuscript", capture_output=True)
    assert done.returncode == 0, done.stdout[-2000:]
    assert not re.findall(rb"Overfull.*|Float too large.*", done.stdout)


def test_the_method_is_what_was_run_not_what_the_settings_now_say(pilot):
    assert pilot.settings.city_w.exposure != 0.3
    method = method_of(pilot)
    assert "1 study block of 40 descriptions and 2 test blocks of 10 questions" in method["City W"]
    assert "shown for 0.3 s, followed by a blank screen for 0.05 s" in method["City W"]
    assert "2 shuffled passes through 27 items" in method["Animals"]
    assert "until 2 perfect passes in a row, or for at most 4 passes" in method["Six types"]
    assert "cityw 0.1.0 in PsychoPy" in method["Software"]


def test_without_sidecars_the_method_claims_only_what_the_trials_show(pilot):
    bare = replace(
        pilot, sessions={}, trials=pilot.trials.assign(exposure=None, rt=None, comprehension_errors=None)
    )
    method = " ".join(method_of(bare).values())
    assert "1 study block of 40 descriptions" in method
    assert not re.search(
        r"shown for|at random|in \d+ shuffled|PsychoPy|Feedback|response time|comprehension", method
    )


def test_the_sentences_follow_the_tests(study):
    def changed(name, **columns):
        return results_of(replace(study, tables=study.tables | {name: study.tables[name].assign(**columns)}))

    assert "was lower than Isolating" in changed("forced_choice_tests", t=-4.0, p=0.001)
    assert "was higher than Isolating" in changed("forced_choice_tests", t=4.0, p=0.001)
    assert "did not differ significantly" in changed("forced_choice_tests", t=1.0, p=0.2)
    assert changed("anova", p=0.01, p_corrected=0.07).count("was not significant") == 7


def test_one_person_gets_no_test_and_no_nan(saved_pilot):
    document = docx.Document(saved_pilot / "manuscript" / "results.docx")
    assert "The analysis of variance could not be run" in prose(document)
    assert not re.search(r"\b(nan|None|inf)\b", " ".join(document.element.itertext()))


def test_a_session_that_stopped_after_one_test_block_is_reported(tmp_path):
    trials = cityw.simulate("city-w", "bayesian", seed=1)[:20].drop(columns="full_length")
    report = (cityw.analyze(trials).save(tmp_path) / "report.html").read_text("utf-8")
    assert "INCOMPLETE DATA" in report
    assert "A session had 1 test block of 20 questions." in report
