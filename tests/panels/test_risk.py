"""The risk profile on the Decisions page."""

from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication, QImage, QPainter

from bayesgui.panels.analyse.information import InformationSection
from bayesgui.panels.analyse.policy import PolicySection
from bayesgui.panels.analyse.risk import RiskSection
from bayesgui.widgets.theme import theme
from tests.inference.test_limited_memory import diagram
from tests.support.networks import example
from tests.support.painted import grid_texts


def opened(user, network):
    user.open(network)
    user.click(user.within(user.window.evidence_strip.utility))
    section = user.section(RiskSection)
    section.scroll_wanted.emit(section.title)
    user.settle()
    return section


def chances(section):
    return [line[1].text for line in section.view.grid.lines]


def test_the_value_is_dragged_stepped_and_typed(user):
    section = opened(user, example("oil-wildcatter"))
    chart = section.chart
    assert "as low as −80 k$, with a chance of 20.0%" in section.sentence.text()
    assert chances(section) == ["61.0%", "61.0%", "50.0%"]
    before = chart.grab().toImage()
    start, end = (user.within(chart, QPoint(round(chart.x_of(value)), 30)) for value in (0, 100))
    user.drag(start, end)
    assert chances(section) == ["82.0%", "82.0%", "80.0%"]
    assert chart.grab().toImage() != before
    user.press("PgDown")
    assert section.field.text() == "50" and chances(section) == ["82.0%", "82.0%", "50.0%"]
    user.press("Right")
    assert chances(section) == ["82.0%", "82.0%", "80.0%"]
    user.retype(section.field, "-75")
    user.press("Return")
    assert chances(section) == ["20.0%", "20.0%", "0%"]
    assert "Below −75" in str(grid_texts(section.view))
    user.retype(section.field, "much")
    user.press("Return")
    assert "much" in section.refusal.text() and chart.threshold == -75
    assert not user.document.history.done


def test_it_follows_findings_and_the_picked_decision(user):
    section = opened(user, example("oil-wildcatter"))
    user.pick(section.picker.nodes, "Drill")
    user.observe("Oil", "wet")
    assert "50 k$ for certain" in section.sentence.text()
    assert "“drill” dominates “walk away” outright" in section.sentence.text()
    assert list(section.rows(*section.answer))[1] == ("Best policy", 50, 1, 1, "yes")


def test_a_network_without_decisions_has_none(user):
    user.open(diagram(A=("", [0.4, 0.6]), U=("A", [1, 2])))
    user.click(user.within(user.window.evidence_strip.utility))
    assert not user.window.panel.section(RiskSection).isVisible()


def test_spikes_have_their_figures_and_the_page_moves_on_to_the_open_decision(user, monkeypatch):
    section = opened(user, example("oil-wildcatter"))
    assert "none is better for every attitude to risk" in section.sentence.text()
    painted = []
    with monkeypatch.context() as patch:
        patch.setattr(QPainter, "drawText", lambda *arguments: painted.append(arguments[-1]))
        section.chart.grab()
    assert {"−80\n20.0%", "−10\n41.0%", "40\n21.0%", "190\n18.0%", "−70\n50.0%"} <= set(painted)
    policy = user.window.panel.section(PolicySection)
    user.observe("Test", "test")
    assert [series.name for series in section.chart.series][1:] == ["Drill = drill", "Drill = walk away"]
    assert policy.sentence.text().startswith("The best choice for Drill turns on Result.")
    user.press("Ctrl+Z")
    assert policy.sentence.text().startswith("Choose Test = test.")
    user.pick(policy.picker.nodes, "Test")
    user.observe("Test", "test")
    assert policy.sentence.text().startswith("You chose Test = test")


def test_its_picture_is_sharp_and_leaves_the_page_where_it_was(user):
    section = opened(user, example("oil-wildcatter"))
    user.click(user.cell(user.section(InformationSection).view, 0, 2))
    user.type("12\n")
    user.push("Export ▾", section)
    scroll_bar = user.window.panel.verticalScrollBar()
    place = scroll_bar.value()
    user.choose("Copy as picture")
    assert scroll_bar.value() == place
    chart = QImage(section.chart.size() * 2, QImage.Format_RGB32)
    chart.fill(theme().surface)
    chart.setDevicePixelRatio(2)
    section.chart.render(chart)
    picture = QGuiApplication.clipboard().image().convertToFormat(QImage.Format_RGB32)
    QGuiApplication.clipboard().clear()
    # This line of pixels runs through the first name.
    assert bytes(chart.constScanLine(16)) in bytes(picture.constBits())
