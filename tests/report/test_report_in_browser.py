"""The report in a real browser: it is self-contained, fits a phone, and its numbers are the CSV tables'."""

import os
import re
import shutil

import pandas as pd
import pytest

MODELS = ["bayesian", "linear-operator", "integration", "network", "sustain"]
ROWS = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def page(browser, saved):
    page = browser.new_page()
    page.goto((saved / "report.html").as_uri())
    return page


def rows_of(page, name):
    return page.eval_on_selector_all(f"#table-{name} tbody tr:not(.section)", ROWS)


def assert_printed(cells, values):
    """Each printed number is its value, rounded to the digits shown. NaN is not printed at all."""
    printed = re.findall(r"-?\d*\.?\d+", re.sub(r"(?<=\d),(?=\d)", "", " ".join(cells)).replace("−", "-"))
    values = [value for value in values if pd.notna(value)]
    assert len(printed) == len(values), (cells, values)
    for text, value in zip(printed, values, strict=True):
        assert float(text) == pytest.approx(value, abs=0.50001 * 10 ** -len(text.partition(".")[2])), (
            cells,
            values,
        )


def read(saved, name, task):
    return pd.read_csv(saved / "tables" / f"{name}.csv").query("task == @task")


def with_ends(*names):
    return [name + end for name in names for end in ("", "_low", "_high")]


@pytest.mark.parametrize("folder", ["saved", "saved_pilot"])
@pytest.mark.parametrize("width", [1280, 360])
def test_it_loads_alone_without_errors_and_fits_the_screen(browser, request, tmp_path, folder, width):
    report = shutil.copy(request.getfixturevalue(folder) / "report.html", tmp_path / "alone.html")
    page, problems, requests = browser.new_page(viewport={"width": width, "height": 800}), [], []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda problem: problems.append(problem))
    page.on("request", lambda each: requests.append(each.url))
    page.goto(report.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")

    assert problems == []
    assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
    assert page.evaluate(
        "document.images.length > 5 && [...document.images].every(each => each.naturalWidth > 0)"
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.links].every(link => document.querySelector(link.hash))")
    assert not re.search(r"\b(nan|NaN|None|inf)\b|<NA>", page.inner_text("body"))


def test_table_2_is_the_csv_table(page, saved):
    table = read(saved, "sensitivity_bias", "city-w").set_index(["category_size", "source"])
    expected = [
        [size, *table.loc[(size, "observed"), with_ends(measure)], *table.loc[size].loc[MODELS, measure]]
        for measure in ("sensitivity", "bias")
        for size in (0, 4, 8, 12, 16)
    ]
    for cells, values in zip(rows_of(page, "city-w_sensitivity_bias"), expected, strict=True):
        assert_printed(cells, values)
    assert page.locator("#table-city-w_sensitivity_bias thead th").all_inner_texts() == [
        "Size", "Observed", "95% CI", "Bayesian", "Linear operator", "Integration", "Network", "SUSTAIN",
    ]  # fmt: skip


def test_the_forced_choices_are_the_csv_table(page, saved, study):
    table = read(saved, "forced_choice", "animals").sort_values("condition", kind="stable")
    for (name, *cells), (_, row) in zip(
        rows_of(page, "animals_forced_choice"), table.iterrows(), strict=True
    ):
        assert name == study.titles.get(row["source"], "Observed")
        assert (cells[-1] == "not modelled") == (row["source"] != "observed")
        assert_printed(cells, row[with_ends("accuracy", "sensitivity", "bias")])


def test_the_anova_is_the_csv_table(page, saved):
    names = [
        "df1",
        "df2",
        "F",
        "p",
        "epsilon",
        "p_corrected",
        "partial_eta_squared",
        "generalized_eta_squared",
    ]
    table = read(saved, "anova", "city-w")
    table[["p", "p_corrected"]] = table[["p", "p_corrected"]].clip(0.001, 0.999)
    for cells, values in zip(rows_of(page, "city-w_anova"), table[names].to_numpy(), strict=True):
        assert_printed(cells[1:], values)


@pytest.mark.parametrize("task", ["city-w", "animals"])
def test_the_comparison_and_the_fits_are_the_csv_tables(page, saved, study, task):
    table = read(saved, "comparison", task).merge(
        read(saved, "group_fits", task)[["model", "rmse"]], how="left"
    )
    ranks, fits = rows_of(page, f"{task}_comparison"), rows_of(page, f"{task}_fit_statistics")
    for rank, fit, (_, row) in zip(ranks, fits, table.iterrows(), strict=True):
        assert rank[0] == fit[0] == study.titles[row["model"]]
        assert_printed(rank[1:3] + rank[-2:], row[["rank", "delta_aic", "frequency", "protected_exceedance"]])
        assert_printed([fit[1 if task == "city-w" else 2]], [row["rmse"]])
        assert_printed(fit[3:], row[["k", "log_likelihood", "aic", "bic", "cv_rmse"]])
    for cells, (_, row) in zip(
        rows_of(page, f"{task}_parameters"), read(saved, "parameters", task).iterrows(), strict=True
    ):
        assert cells[0] == row["parameter"]
        assert_printed(cells[1:2], [row["estimate"]])


def test_each_participant_keeps_their_own_id_and_fit(page, study, awkward):
    fits = (
        study.tables["participant_fits"].query("task == 'city-w'").set_index(["participant", "model"])["aic"]
    )
    rows = rows_of(page, "city-w_participant_fits")
    for name, _, *cells, _ in rows:
        assert_printed(
            cells, fits[name.removesuffix(" (excluded)")][["baseline-constant", "baseline-prior", *MODELS]]
        )
    assert {f"{awkward[f'sim00{n}']} (excluded)" for n in (1, 2, 3)} < {row[0] for row in rows}
    assert awkward["parties"] in page.inner_text("#table-city-w_couplets")
    assert page.locator("script").count() == 0


def test_it_opens_with_the_verdict_and_has_only_tasks_with_data(page, study):
    assert page.locator("h2").first.inner_text() == "Verdict"
    assert study.tables["verdicts"]["verdict"].tolist() == page.locator(".verdict p").all_inner_texts()
    assert "SIMULATED DATA" in page.inner_text("header")
    assert "Six types" not in page.inner_text("body")
