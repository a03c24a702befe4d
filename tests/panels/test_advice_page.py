"""The page on what would change the advice, and the tornado chart of the expected utility."""

import numpy as np
import pytest
from PySide6.QtGui import QColor

from bayesgui.app.actions.questions import ANALYSE
from bayesgui.document.jobs import Jobs
from bayesgui.document.view_state import Page
from bayesgui.panels.analyse.advice import AdviceSection
from bayesgui.panels.analyse.policy import PolicySection
from bayesgui.panels.analyse.sensitivity import SensitivitySection
from bayesgui.widgets.theme import theme
from tests.inference.test_criteria import therapy, with_utility
from tests.support.networks import example


def open_page(user, page, kind):
    user.push("Analyse ▾")
    user.choose(page.label)
    return user.window.panel.section(kind)


def colours_around(chart, x, y):
    image = chart.grab().toImage()
    point = chart.point(x, y).toPoint()
    return {image.pixel(point.x() + step, point.y()) for step in range(-5, 5)}


def test_a_row_leads_to_its_plot_and_two_inputs_give_a_map(user):
    user.open(example("oil-wildcatter"))
    section = open_page(user, Page.DECISIONS, AdviceSection)
    user.push("What would change the advice →")
    assert user.window.panel.page is Page.ADVICE and section.hindrance.text() == ""
    assert section.list.rows[0].title.text() == "P(Oil = dry)"
    user.click(user.within(section.list.rows[0]))
    assert "between 45.8% and 69.6%" in section.sentence.text()
    assert list(section.curves.flips.values()) == ["45.8%", "69.6%"]
    assert QColor(theme().text).rgb() in colours_around(section.curves, 0.5, 22.5)
    user.retype(section.least, "60%")
    assert list(section.curves.flips.values()) == ["69.6%"]
    user.retype(section.most, "10%")
    assert "a greater one" in section.hindrance.text()

    user.push("Two inputs")
    user.pick(section.second.nodes, "Test fee")
    assert list(section.map.legend.values()) == ["test", "test or no test", "no test"]
    # One option's region is plain, and the other's is hatched.
    assert len(colours_around(section.map, 0.6, -3)) == 1 and len(colours_around(section.map, 0.1, -3)) == 2
    # A free test of a hole that is surely dry is as good as none, which is not to say that it is best.
    tie = section.map.point(1, 0).toPoint()
    assert not {section.map.grab().toImage().pixel(tie.x() - 1, tie.y() + 1)} & colours_around(
        section.map, 0.6, -3
    )

    user.observe("Test", "test")
    assert section.sentence.text().startswith("When Result = no structure, at the present values")


def test_only_a_diagram_offers_the_page(user):
    menu = user.window.menus.bar[ANALYSE]
    for name, is_offered in (("sprinkler", False), ("oil-wildcatter", True)):
        user.open(example(name))
        assert (
            Page.ADVICE.label in [entry.text() for entry in menu.actions() if entry.isVisible()]
        ) == is_offered


def test_the_tornado_of_a_diagram_starts_on_the_expected_utility(user):
    user.open(example("oil-wildcatter"))
    section = open_page(user, Page.SENSITIVITY, SensitivitySection)
    assert section.chart.rows[0].sentence.text() == "At 37.5% it is 42.5 k$, and at 62.5% it is 7.375 k$."
    user.select("Oil")
    assert section.sentence.text().startswith("Oil = dry is now 50")
    user.pick(section.picker.nodes, "Expected utility")
    assert section.sentence.text().startswith("The expected utility is now 22.5 k$.")
    user.click(user.within(section.chart.rows[0]))
    assert user.window.panel.page is Page.SELECTION and user.selected == {"Oil"}


def test_the_decisions_page_leads_to_the_tornado_whatever_was_its_target(user, monkeypatch):
    # An answer that comes before the page is laid out must not leave it scrolled.
    await_briefly = Jobs.await_briefly
    monkeypatch.setattr(Jobs, "await_briefly", lambda jobs, lane, _: await_briefly(jobs, lane, 5))
    user.open(example("oil-wildcatter"))
    section = open_page(user, Page.SENSITIVITY, SensitivitySection)
    user.select("Oil")
    open_page(user, Page.DECISIONS, PolicySection)
    user.push("What moves the expected utility most →")
    assert section.sentence.text().startswith("The expected utility is now 22.5 k$.")
    assert section.isVisible() and user.window.panel.verticalScrollBar().value() == 0


def test_a_utility_flips_at_an_amount_in_its_unit(user):
    user.open(example("oil-wildcatter"))
    section = open_page(user, Page.ADVICE, AdviceSection)
    user.push("One input")
    user.pick(section.first.nodes, "Test fee")
    assert section.sentence.text() == (
        "Test fee is now −10 k$ for Test = test. "
        "Choose Test = test while that number is between −12.5 k$ and 0 k$. "
        "Choose no test if it is between −20 k$ and −12.5 k$."
    )


def test_the_plot_of_a_situation_has_the_figures_of_the_policy_table(user):
    user.open(example("oil-wildcatter"))
    section = open_page(user, Page.ADVICE, AdviceSection)
    user.push("One input")
    user.pick(section.choices, "Drill when Test = test and Result = closed")
    user.pick(section.first.nodes, "Test fee")
    _, *rows = section.rows(*section.answer)
    fees, drilling, walking = np.array([row[:3] for row in rows]).T
    # The fee is spent by then, and counts all the same: the table has 77.5 and −10.
    assert drilling == pytest.approx(87.5 + fees) and walking == pytest.approx(fees)


def test_a_plot_opens_under_the_whole_title_and_names_a_number_in_a_formula(user):
    user.window.resize(1280, 720)
    user.open(with_utility(therapy(), "20000 * QALY - Cost"))
    section = open_page(user, Page.ADVICE, AdviceSection)
    user.window.panel.verticalScrollBar().setValue(20)
    user.click(user.within(section.list.rows[0]))
    assert section.curves.isVisible() and user.window.panel.verticalScrollBar().value() == 0
    user.pick(section.first.nodes, "Value")
    assert "while the 20000 in Value is between" in section.sentence.text()


def test_a_number_inside_a_formula_is_listed_and_plotted(user):
    user.open(with_utility(therapy(), "QALY - Cost / 20000"))
    section = open_page(user, Page.ADVICE, AdviceSection)
    assert "The 20000 in Value" in [line.title.text() for line in section.list.rows]
    user.push("One input")
    user.pick(section.first.nodes, "Value")
    assert list(section.curves.flips.values()) == ["10,000"]
