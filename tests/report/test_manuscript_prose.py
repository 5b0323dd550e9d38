"""What a journal asks of the Word file: references, symbols, every choice, and the doubts."""

import re
from dataclasses import replace

import docx
import pytest
from test_manuscript_files import method_of, results_of

import cityw
from cityw.analysis.display.text import plain
from cityw.analysis.report.contents import Contents
from cityw.analysis.report.references import references

# Any citation in APA style, whether or not cityw knows the work.
CITATION = re.compile(
    r"([A-Z][a-z]+)(?: (?:and|&) [A-Z][a-z]+| et al\.)?(?:’s)?(?:, | \()((?:19|20)\d\d)[);]"
)


def text_and_references(folder):
    document = docx.Document(folder / "manuscript" / "results.docx")
    entries = [each.text for each in document.paragraphs if each.style.name == "Bibliography"]
    texts = [each.text for each in document.paragraphs if each.text not in entries]
    texts += [cell.text for table in document.tables for row in table.rows for cell in row.cells]
    return "\n".join(texts), entries


def changed(study, name, **columns):
    return replace(study, tables=study.tables | {name: study.tables[name].assign(**columns)})


@pytest.mark.parametrize("folder", ["saved", "saved_pilot"])
def test_every_citation_has_its_reference_and_the_reverse(request, folder):
    text, entries = text_and_references(request.getfixturevalue(folder))
    listed = [re.match(r"(\w+),.*?\((\d{4})\)", entry).groups() for entry in entries]
    assert ("Heit", "1995") in listed
    assert listed == sorted(set(CITATION.findall(text)))


def test_only_cited_works_are_listed():
    (entry,) = references("As Gureckis & Love (2002) say of 1995, and Heit does not")
    assert entry.startswith("Gureckis, T. M., & Love, B. C. (2002).")


def test_parameters_are_greek_in_the_manuscript_and_plain_in_csv(saved_pilot):
    text, _ = text_and_references(saved_pilot)
    assert set("βητθφγ") <= set(text)
    assert not re.search(r"\b(beta|tau|theta|phi|gamma|lw|la|eta(?! squared)|\w+_prior|baseline-\w+)\b", text)
    latex = (saved_pilot / "manuscript/tables/six-types_parameters.tex").read_text("utf-8")
    assert all(rf"$\{name}$" in latex for name in ("beta", "eta", "tau", "varphi", "gamma"))
    assert ",beta," in (saved_pilot / "tables/parameters.csv").read_text("utf-8")


def test_the_parameters_called_free_are_those_that_were_fitted(pilot):
    for (task, model), rows in pilot.tables["participant_parameters"].groupby(["task", "model"]):
        free = {each.name for each in pilot.specifications[task][model] if each.low < each.high}
        assert free == set(rows["parameter"])


def test_the_method_has_the_seed_the_bounds_and_what_the_settings_held():
    trials = cityw.simulate("city-w", "bayesian", seed=1)
    analysis = cityw.analyze(trials, seed=7, settings={"hold": {"city-w": {"network": {"theta": 2.5}}}})
    contents = Contents(analysis)
    table = contents.tables(contents.views[0], "materials")["city-w_free_and_held"]
    rows = {(model, plain(row[0])): row[2:] for model, part in table.parts() for row in part}
    assert rows["Network", "θ"] == ("–", "–", "2.5")
    assert rows["Bayesian", "G"][0] == "[0.01, 500]"
    assert "seed set to 7" in method_of(analysis)["Software"]


def test_the_method_names_the_extensions_and_the_criterion(pilot):
    method = method_of(pilot)
    assert method["Extensions and departures"].count("is cityw’s extension") == 3
    assert "a run of 16 correct answers." in method["Six types"]
    unknown = replace(pilot, trials=pilot.trials.assign(criterion_run=None))
    assert "did not record a learning criterion" in method_of(unknown)["Six types"]


@pytest.mark.parametrize(
    ("table", "columns", "doubt"),
    [
        ("comparison", {"separated": False}, "the comparison was not decided"),
        ("absolute_fit", {"misfit": True, "p_corrected": 0.01}, "misfitted 10 of the 10 measures"),
        (
            "parameters",
            {"status": "not identified"},
            "nor q, β, θ and offset in the network model",
        ),
        ("verdicts", {"best_with_everyone": "alcove"}, "depended on the exclusions"),
    ],
)
def test_a_doubt_is_stated_only_when_the_tables_raise_it(study, table, columns, doubt):
    decided = changed(study, "comparison", separated=True)
    assert doubt not in results_of(decided)
    assert doubt in results_of(changed(decided, table, **columns))


def test_a_missed_pattern_and_means_that_favour_a_rival_are_stated(study):
    study = changed(study, "verdicts", best="sustain")
    results = {"observed": "shown", "network": "right"}
    missed = changed(study, "patterns", result=lambda rows: rows["source"].map(results).fillna("wrong"))
    assert "conservatism, which SUSTAIN missed but the network model predicted" in results_of(missed)
    rival = changed(study, "group_fits", sse=lambda rows: (rows["model"] != "network") + 0.01)
    assert "favoured the network model over SUSTAIN" in results_of(rival)
