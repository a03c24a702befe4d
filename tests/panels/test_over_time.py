from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QPainter

from bayesgui.inference.named import evidence_from
from bayesgui.model import Watch
from bayesgui.panels.analyse.checks import ChecksSection
from bayesgui.panels.analyse.comparison import ComparisonSection
from bayesgui.panels.analyse.conflict import ConflictSection
from bayesgui.panels.over_time.history import LikeliestHistorySection
from bayesgui.panels.over_time.section import OverTimeSection
from bayesgui.panels.results.moved import MovedSection
from bayesgui.panels.results.watching import WatchingSection
from bayesgui.widgets.charts.steps_plot import step_x
from tests.support.time_models import UMBRELLAS, tracking, umbrella
from tests.support.user import texts


def given(network, findings):
    return replace(network, evidence=evidence_from(network.flat.nodes, findings, {}))


def exported(section, column):
    _, *rows = section.rows(*section.answer)
    return [row[column] for row in rows]


def place_of(user, chart, step):
    return user.within(chart, QPoint(round(step_x(chart.box(), chart.timeline.steps, step)), 60))


@pytest.fixture
def painted(monkeypatch):
    """A function that paints a widget, and returns the texts on it."""
    written = []
    draw_text = QPainter.drawText
    monkeypatch.setattr(QPainter, "drawText", lambda *parts: (written.append(parts[-1]), draw_text(*parts)))

    def paint(widget):
        written.clear()
        widget.grab()
        return list(written)

    return paint


def test_the_plot_has_the_umbrellas_figures_in_both_views(user, painted):
    user.open(given(umbrella(), UMBRELLAS))
    section = user.section(OverTimeSection)
    chart = section.charts[0]
    hindsight = [0.867339, 0.820419, 0.307484, 0.820419, 0.867339, 0.646936]
    assert exported(section, 1) == pytest.approx(hindsight, abs=1e-6)
    user.push("As known at each step")
    known = [0.818182, 0.883357, 0.190668, 0.730794, 0.867339, 0.646936]
    assert exported(section, 1) == pytest.approx(known, abs=1e-6)

    user.hover(place_of(user, chart, 2))
    assert {"Rain", "day 2", "yes 19.1%", "forecast"} <= set(painted(chart))
    assert user.document.in_view.step == 0
    user.click(place_of(user, chart, 5))
    assert user.document.in_view.step == 5
    assert {"day 5 · forecast", "yes 64.7%"} <= set(painted(chart))

    user.push("Most probable history", section)
    history = user.section(LikeliestHistorySection)
    assert "Rain: yes from day 0 to 1, then no at day 2, then yes." in user.text_in(history)
    assert "Rain (day 5) = yes" in painted(history.strips)


def test_the_plot_of_a_quantity_has_the_kalman_filters_figures(user):
    user.open(given(tracking(), {"Reading": 0.5, "Reading_1": 2.5, "Reading_2": 2.0}))
    section = user.section(OverTimeSection)
    user.push("As known at each step")
    assert exported(section, 1) == pytest.approx([0.25, 2.090909, 2.015625], abs=1e-6)
    assert exported(section, 2) == pytest.approx([0.707107, 0.904534, 0.910014], abs=1e-6)


def test_the_lists_and_pages_go_by_the_step_in_view(user):
    network = given(umbrella(), UMBRELLAS)
    rain = network.nodes.named("Rain").id
    user.open(replace(network, watched=(Watch(rain, 0),), scenarios={"Nothing seen": {}}))
    user.document.show_step(2)
    assert [(line.text, line.figure) for line in user.section(WatchingSection).list.lines] == [
        ("Rain (day 2) = yes", "30.7%")
    ]
    assert [line.name for line in user.section(MovedSection).list.lines] == ["Rain (day 2)"]
    assert texts(user.section(ComparisonSection).view) == [["Rain (day 2) = yes", "50.0%", "30.7%"]]

    conflict = user.section(ConflictSection)
    assert texts(conflict.view)[0][0] == "Umbrella (day 2) = no"
    user.click(user.cell(conflict.view, 0, 3))
    assert len(user.network.evidence) == 4

    checks = user.section(ChecksSection)
    assert [row[0] for row in texts(checks.view)] == ["Umbrella (day 2)"]
    user.click(user.cell(checks.view, 0, 3))
    user.choose("no")
    assert user.network.evidence == network.evidence
