"""The report in a real browser: it is self-contained, its numbers are the CSV tables', and its controls work."""

import csv
import os
import re
import shutil

import pandas as pd
import pytest

import cityw

MODELS = ["bayesian", "linear-operator", "integration", "network", "sustain"]
PRINTED_AS = {"beta": "β", "eta": "η", "tau": "τ", "theta": "θ", "prior": "prior weight"}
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
    printed = re.findall(r"-?\d*\.?\d+", re.sub(r"(?<=\d),(?=\d)", "", " ".join(cells)))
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
        assert_printed([fit[2]], [row["rmse"]])
        assert_printed(fit[3:], row[["k", "log_likelihood", "aic", "bic", "cv_rmse"]])
    for cells, (_, row) in zip(
        rows_of(page, f"{task}_parameters"), read(saved, "parameters", task).iterrows(), strict=True
    ):
        assert cells[0] == PRINTED_AS.get(row["parameter"], row["parameter"].replace("_", " "))
        assert_printed(cells[1:2], [row["estimate"]])


def test_each_participant_keeps_their_own_id_and_fit(page, study, awkward):
    fits = (
        study.tables["participant_fits"].query("task == 'city-w'").set_index(["participant", "model"])["aic"]
    )
    rows = rows_of(page, "city-w_participant_fits")
    for name, _, *cells, _, _ in rows:
        assert_printed(cells, fits[name][["baseline-constant", "baseline-prior", *MODELS]])
    assert {awkward[f"sim00{n}"] for n in (1, 2, 3)} == {row[0] for row in rows if row[-1] == "yes"}
    assert awkward["parties"] in page.inner_text("#table-city-w_couplets")
    assert page.locator("script:not([type])").count() == 1


def test_it_opens_with_the_verdict_and_has_only_tasks_with_data(page, study):
    assert page.locator("h2").first.inner_text() == "City W: verdict"
    assert page.locator("#verdict-city-w figure").evaluate_all("all => all.map(each => each.id)") == [
        "figure-sensitivity_bias", "table-city-w_sensitivity_bias",
    ]  # fmt: skip
    assert "City W: 5 participants analysed, 3 excluded" in page.inner_text("header")
    assert study.tables["verdicts"]["verdict"].tolist() == page.locator(".verdict p").all_inner_texts()
    assert "SIMULATED DATA" in page.inner_text("header")
    assert "Six types" not in page.inner_text("body")


def choose(page, task, name):
    index = page.eval_on_selector(
        f"optgroup[label='{task}']",
        "(group, name) => [...group.children].find(each => each.text === name).index",
        name,
    )
    page.select_option("#participant", index=index)


def save_table(page, selector):
    """Press a table's button, and return the rows of the file."""
    page.eval_on_selector(selector, "table => table.open = true")
    with page.expect_download() as download:
        page.click(f"{selector} button")
    return list(csv.reader(download.value.path().read_text("utf-8-sig").splitlines()))


def points_shown(page):
    header, *rows = page.eval_on_selector_all("#person-points tr", ROWS)
    return pd.DataFrame(rows, columns=header).astype(dict.fromkeys(header[4:], float))


def test_the_menu_stays_in_view(page):
    page.click("nav a[href='#method']")
    assert page.evaluate("scrollY") > 2000
    assert 0 <= page.locator("nav a").first.bounding_box()["y"] < 100


def test_a_chosen_participant_shows_their_own_ratings_and_fits(page, study):
    """The expected points are plain means of the trials. The model that made the data follows them."""
    choose(page, "City W", "sim005")
    trials = study.trials.query("task == 'city-w' and participant == 'sim005' and phase == 'test'")
    ratings = trials["response"].astype(float) / 100
    means = ratings.groupby([~trials["congruent"].astype(bool), trials["block"], trials["observed"]]).mean()
    shown = points_shown(page)
    assert shown["Observed"].tolist() == pytest.approx(means.tolist(), abs=0.0026)
    assert shown["Integration"].corr(shown["Observed"]) > 0.6
    assert page.locator("#person .panel .observed").count() == 50
    assert page.locator("#person .panel polyline").count() == 10 * len(MODELS)
    page.uncheck("#person label:has-text('Network') input")
    assert page.locator("#person .panel polyline").count() == 10 * (len(MODELS) - 1)
    page.click("#next")
    assert "sim006" in page.inner_text("#person h3")


def test_everyone_in_every_task_can_be_chosen(browser, saved_pilot, page, study, pilot):
    other = browser.new_page()
    other.goto((saved_pilot / "report.html").as_uri())
    for opened, analysis in ((page, study), (other, pilot)):
        people = analysis.tables["participants"].query("status != 'left out'")
        assert opened.locator("#participant option").count() == len(people)
        for index in range(len(people)):
            opened.select_option("#participant", index=index)
            assert opened.locator("#person .observed").count() > 0
            assert opened.locator("#person .panel :is(polyline, .model)").count() > 0
            assert not re.search("NaN|undefined", opened.inner_html("#person"))


def test_an_excluded_participant_is_shown_with_the_reason(page, awkward):
    for name in (awkward["sim001"], awkward["sim002"], awkward["sim003"]):
        choose(page, "City W", f"{name} (excluded)")
        assert page.inner_text("#person h3") == f"City W: {name} (simulated data)"
        assert "100 of 100 answers were the same" in page.inner_text("#person .warning")
        assert set(points_shown(page)["Observed"]) == {0.5}


def test_a_saved_table_has_plain_numbers_and_is_marked_as_simulated(page, saved):
    header, *rows = save_table(page, "#table-city-w_participant_fits")
    table = pd.DataFrame(rows, columns=header).set_index("Participant")
    fits = read(saved, "participant_fits", "city-w").query("model == 'integration'")
    assert fits["aic"].min() < 0
    assert table["AIC: Integration"].astype(float).tolist() == pytest.approx(fits["aic"].tolist(), abs=0.051)
    assert table.loc["'=1+1", "Excluded"] == "yes"
    assert set(table["Data"]) == {"simulated"}
    header, *rows = save_table(page, "#table-city-w_sensitivity_bias")
    assert [row[:2] for row in (header, rows[0], rows[-1])] == [
        ["Section", "Size"],
        ["Sensitivity", "0"],
        ["Bias", "16"],
    ]


def test_numbers_on_the_page_have_the_minus_that_spreadsheets_read(page):
    cells = page.locator("td:not(.words)").all_text_contents()
    assert any(cell.startswith("-") for cell in cells)
    assert not any("−" in cell for cell in cells)


def test_printing_shows_every_table_and_then_folds_them_again(page):
    count = (
        "[...document.querySelectorAll('[id^=table-] table')].filter(each => !each.checkVisibility()).length"
    )
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = false)")
    folded = page.evaluate(count)
    page.evaluate(f"addEventListener('beforeprint', () => window.hiddenInPrint = {count})")
    assert page.pdf().startswith(b"%PDF")
    assert page.evaluate("hiddenInPrint") == 0
    assert page.evaluate(count) == folded > 0


def test_printed_tables_fit_the_paper(browser, saved):
    # A4, less its margins, in CSS pixels.
    page = browser.new_page(viewport={"width": 672, "height": 900})
    page.goto((saved / "report.html").as_uri())
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate("document.documentElement.scrollWidth") <= 672
    assert not page.is_visible("nav")


def test_names_of_groups_problems_and_categories_stay_text(browser, tmp_path):
    groups, problem, category = ["</script><b>x", "=1+1"], "@</script><img src=x>", '+1,"<!--'
    rows = [
        {"participant": f"-{person}+1", "group": groups[person % 2], "task": "classify", "condition": problem}
        | {"trial": n + 1, "phase": "study" if n < 16 else "test", "block": n // 4 + 1}
        | {"item": ["aa", "ab", "ba", "bb"][n % 4], "response": [category, "z"][(n // 2 + (n == person)) % 2]}
        | {"correct_response": [category, "z"][n // 2 % 2] if n < 18 else None}
        for person in range(4)
        for n in range(20)
    ]
    report = cityw.analyze(pd.DataFrame(rows)).save(tmp_path) / "report.html"
    page, problems = browser.new_page(), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda problem: problems.append(problem))
    page.goto(report.as_uri())
    assert groups[0] in page.inner_text("#person .lead")
    assert f"{problem}: chose {category}" in page.inner_text("#person")
    # The first person's only error was on the first trial.
    assert points_shown(page).query("Chart == 'Learning'")["Observed"].tolist() == [0.75, 1, 1, 1]

    tables = page.eval_on_selector_all(".table", "all => all.map(each => each.id)")
    cells = set()
    for name in (
        each for each in tables if re.search("person|transfer|group_tests|fit_stat|participant_fits", each)
    ):
        cells |= {cell for row in save_table(page, f"[id='{name}']") for cell in row}
    assert {"'-0+1", f"'{problem}", f"'{problem}: chose {category}"} <= cells
    assert [cell for cell in cells if re.match("[=+@-]", cell) and not re.fullmatch(r"-[\d.]+", cell)] == []
    assert problems == []
    assert page.locator("img[src=x]").count() == 0


def test_the_report_of_reproduce_leads_with_what_does_not_agree(browser, tmp_path):
    result = cityw.reproduce()
    page = browser.new_page()
    page.goto((result.save(tmp_path) / "report.html").as_uri())
    table = result.tables["reproduction"]
    assert page.locator("h2").first.inner_text() == "What does not agree"
    listed = page.locator("#disagreements tbody td:first-child").all_inner_texts()
    assert listed == table.loc[~table["agrees"], "measure"].str.capitalize().tolist() != []
    assert page.locator("img").count() == len(result.figures)
    assert save_table(page, "#table-disagreements_1")[1][-2:] == ["NO", "simulated"]
