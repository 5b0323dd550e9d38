"""The figures draw the tables' numbers, are marked, and keep their text inside the picture."""

from itertools import combinations

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

import cityw
from cityw.analysis.display.style import COLUMN, looks, render, styled
from cityw.analysis.pipeline.inside_sustain import walk_through
from cityw.analysis.tasks import samples
from cityw.analysis.tasks.animals import figures as choices
from cityw.analysis.tasks.city_w import figures as ratings
from cityw.analysis.tasks.classify import figures as curves
from cityw.models.sustain import trace


def has_line(panel, values):
    lines = [line.get_ydata() for line in panel.lines]
    return any(len(line) == len(values) and np.allclose(line, values) for line in lines)


def drawn_texts(figure, monkeypatch):
    """Return the words and the box of every text that a draw really shows."""
    found, draw = [], Text.draw

    def record(text, renderer):
        if text.get_visible() and text.get_text():
            found.append((text.get_text(), text.get_window_extent(renderer)))
        draw(text, renderer)

    with monkeypatch.context() as patch, styled():
        patch.setattr(Text, "draw", record)
        figure.draw_without_rendering()
    return found


@pytest.mark.parametrize(("name", "mark"), [("study", "SIMULATED DATA"), ("pilot", "PILOT DATA")])
def test_every_figure_is_marked_and_no_text_overlaps_or_is_cut(request, monkeypatch, name, mark):
    for title, figure in request.getfixturevalue(name).figures.items():
        texts = drawn_texts(figure, monkeypatch)
        assert mark in dict(texts), title
        assert title == "figure_1" or figure.get_figwidth() == COLUMN
        assert [words for words, box in texts if figure.bbox.count_contains(box.corners()) < 4] == [], title
        assert [(one[0], two[0]) for one, two in combinations(texts, 2) if one[1].overlaps(two[1])] == [], (
            title
        )


def test_figure_1_has_the_data_and_each_models_lines(study):
    cells = (
        study.tables["cell_means"].set_index(["category_size", "source", "congruent"])["rating"].sort_index()
    )
    panels = np.reshape(study.figures["figure_1"].axes, (5, 6))
    for (row, column), panel in np.ndenumerate(panels):
        source = ["observed", "bayesian", "linear-operator", "integration", "network", "sustain"][column]
        for congruent in (True, False):
            assert has_line(panel, cells[4 * row, source, congruent])
            assert has_line(panel, cells[4 * row, "observed", congruent])


def test_the_forced_choices_have_each_persons_point(study):
    people = study.tables["forced_choice_by_participant"].query("source == 'observed'")
    for panel, measure in zip(
        study.figures["forced_choice"].axes, ["accuracy", "sensitivity", "bias"], strict=True
    ):
        assert all(has_line(panel, sorted(part[measure])) for _, part in people.groupby("condition"))


def test_plain_tables_are_enough_and_titles_stay_text():
    titles, before = {"mine": "$a_b$ <i>"}, dict(matplotlib.rcParams.copy())
    rows = pd.DataFrame({"source": "mine", "block": [1, 2], "error": [0.4, 0.1], "accuracy": [0.6, 0.7]})
    figures = [
        curves.learning_curves(rows.assign(condition="type-1"), titles),
        choices.forced_choice(rows.assign(condition=["exp2-isolating", "exp2-structured"]), titles=titles),
        ratings.figure_1(rows.assign(category_size=4, congruent=True, observed=[0, 1], rating=0.5), titles),
    ]
    assert all(b"$a_b$ &lt;i&gt;" in render(figure, "svg") for figure in figures)
    assert render(figures[0], "svg") == render(figures[0], "svg")
    assert dict.__eq__(matplotlib.rcParams, before)


def test_every_source_has_its_own_colour_and_marker():
    found = looks(["observed", *list(cityw.models.MODELS)[:5], "mine", "yours"]).values()
    assert len({look.color for look in found}) == len({look.marker for look in found}) == 8


@pytest.mark.parametrize("rule", ["error", "threshold"])
def test_sustains_history_is_its_trace_after_each_trial(rule):
    (session,) = samples(cityw.simulate("six-types", "sustain", condition="type-4", seed=2))
    history, data = walk_through(session, eta=0.2, recruitment=rule).history, session.responses.data
    for length in (1, 9, len(history)):
        traced = trace(data.items[:, :length], data.labels[:, :length], eta=0.2, recruitment=rule)
        assert history["cluster"][:length].tolist() == (traced.winner[0] + 1).tolist()
        assert history["recruited"][:length].sum() == traced.clusters[0]
        assert history.filter(like="attention").iloc[length - 1].tolist() == pytest.approx(
            traced.attention[0]
        )


def test_sustain_can_be_viewed_on_anyones_trials(study, awkward):
    figure = cityw.sustain_view(study.trials, "sim004", task="city-w", couplet=awkward["parties"])
    assert len(figure.axes[0].lines[0].get_xdata()) == 32
    assert len(cityw.sustain_view(study.trials, "=1+1", task="animals").axes[0].lines[0].get_xdata()) == 108
    with pytest.raises(cityw.CitywError, match="no participant 'nobody'"):
        cityw.sustain_view(study.trials, "nobody")
    with pytest.raises(cityw.CitywError, match="no study trials for SUSTAIN"):
        cityw.sustain_view(study.trials.query("task == 'sort'"))
