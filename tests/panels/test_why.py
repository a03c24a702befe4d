"""The Explain tab, the tabs around it, and presentation mode."""

from itertools import pairwise

import pytest
from PySide6.QtCore import QPoint, QRect

from bayesgui.analysis.explanation import routes
from bayesgui.analysis.explanation.hops import Hops
from bayesgui.document import live_analyses
from bayesgui.document.view_state import Page
from bayesgui.panels.explain.history import HistorySection
from bayesgui.panels.explain.why import WhySection
from bayesgui.panels.results.moved import MovedSection
from bayesgui.panels.selection.evidence import EvidenceSection
from bayesgui.widgets.charts.axes import axis_for
from bayesgui.widgets.theme import theme
from tests.support.networks import drawn, example, names
from tests.support.painted import Pixels, garden


def opened(user, name):
    user.window.resize(1280, 720)
    user.open(example(name))
    return user.window.panel.section(WhySection)


def tab(user, index):
    tabs = user.window.tabs
    user.click(user.within(tabs, tabs.tabRect(index).center()))


def is_lit(user, parent, child):
    """Whether the arc is painted in the route's colour at its middle."""
    viewport = user.canvas.viewport()
    middle = viewport.mapFrom(user.window, user.arc(parent, child))
    user.canvas.ripple.stop()
    xs, _ = Pixels(viewport).where(theme().orange, QRect(middle - QPoint(6, 6), middle + QPoint(6, 6)))
    return bool(len(xs))


def faded(user):
    lit = user.canvas.frame().emphasis.lit
    return names(user.network, user.network.nodes.keys() - lit)


def test_simpson_lights_the_route_through_size_with_no_scrolling(user):
    why = opened(user, "simpson")
    user.select("Cured")
    user.observe("Treatment", "A")
    assert why.headline.text() == "Treatment = A lowered it from 80.3% to 78.0%."
    assert "Treatment ← Size → Cured Through a common cause. ▼ 5.0 points" in user.text_in(why.routes)
    assert why.visibleRegion().boundingRect() == why.rect()
    assert is_lit(user, "Size", "Cured") and not is_lit(user, "Treatment", "Cured")
    tab(user, 0)
    assert not is_lit(user, "Size", "Cured")


def test_switching_and_taking_back_are_explained_as_what_they_are(user):
    why = opened(user, "burglary")
    user.observe("Alarm", "rings")
    user.observe("Earthquake", "yes")
    assert (why.name.text(), why.headline.text()) == (
        "Burglary",
        "Earthquake = yes lowered it from 37.4% to 0.33%.",
    )
    user.observe("Earthquake", "no")
    assert (
        why.headline.text() == "Earthquake = no, in place of Earthquake = yes, raised it from 0.33% to 48.5%."
    )
    user.observe("Earthquake", "no")
    assert why.headline.text() == "Taking back Earthquake = no lowered it from 48.5% to 37.4%."
    assert "Alarm = rings raised it from 0.10% to 37.4%." in user.text_in(user.section(HistorySection))


def test_doing_in_place_of_seeing_does_not_call_the_treatment_idle(user):
    why = opened(user, "simpson")
    user.observe("Treatment", "A")
    user.select("Treatment")
    user.command("Intervene: A")
    user.select("Cured")
    assert (
        why.headline.text()
        == "Forcing Treatment = A, instead of just seeing it, raised it from 78.0% to 83.3%."
    )
    assert why.reason.text().endswith(
        "It stops pointing to Size = large, which goes from 75.1% to 49.0%. "
        "What Treatment itself does to its effects is the same as before."
    )


def test_a_finding_that_moves_nothing_says_what_blocks_it(user):
    why = opened(user, "burglary")
    user.observe("Alarm", "rings")
    user.observe("John calls", "yes")
    assert (
        user.text_in(why)
        == "John calls = yes moved no other belief. Knowing Alarm blocks every route from it."
    )


def test_the_user_can_pick_the_state_to_follow(user):
    why = opened(user, "monty-hall")
    user.observe("Guest picks", "door 1")
    user.select("Prize")
    user.observe("Host opens", "door 3")
    assert why.headline.text() == "Host opens = door 3 raised Prize = door 2 from 33.3% to 66.7%."
    user.push("following: door 2 ▾")
    user.choose("door 1")
    assert why.headline.text() == "Host opens = door 3 left Prize = door 1 at 33.3%."
    assert "just as likely when Prize = door 1 (50.0%) as otherwise" in why.reason.text()
    user.push("following: door 1 ▾")
    user.choose("Whichever moved most")
    assert why.following.text() == "following: door 2 ▾"


def test_a_selected_node_that_is_known_gives_way_to_the_one_that_moved_most(computer):
    computer.select("Computer")
    computer.observe("Computer", "fails")
    assert computer.text_in(computer.window.panel).startswith("Electricity Computer is known")


def test_a_highlight_dims_nothing_that_carries_the_explanation(user):
    user.open(drawn("E>D>A>C>M>F B>C X>Y"))
    user.push("Markov blanket")
    user.select("B")
    assert faded(user) == {"E", "D", "M", "F", "X", "Y"}
    user.observe("F", "s0")
    user.observe("E", "s0")
    assert faded(user) == {"X", "Y"}
    user.push("Paths")
    user.select("A", "B")
    assert faded(user) == {"D", "X", "Y"}


def test_the_tabs_turn_only_at_a_first_finding_and_a_new_name(computer):
    panel = computer.window.panel
    computer.observe("Light", "fails")
    assert panel.page is Page.WHY and computer.window.tabs.currentIndex() == 1
    computer.select("Malfunction")
    assert panel.page is Page.WHY
    computer.double_click(computer.title("Malfunction"))
    computer.press("Escape")
    assert panel.page is Page.SELECTION
    computer.observe("Computer", "fails")
    assert panel.page is Page.SELECTION
    tab(computer, 2)
    computer.push("Clear evidence")
    computer.observe("Light", "fails")
    assert panel.page is Page.RESULTS


def test_a_finding_from_a_table_leaves_that_table_in_view(computer):
    computer.select("Light")
    computer.click(computer.cell(computer.section(EvidenceSection).view, 0))
    assert computer.network.evidence and computer.window.panel.page is Page.SELECTION


def test_a_tab_comes_back_with_its_page_until_that_is_closed(computer):
    panel = computer.window.panel
    computer.command("sensitivity")
    assert computer.window.tabs.currentIndex() == 2
    computer.press("Alt+1", "Alt+3")
    assert panel.page is Page.SENSITIVITY
    computer.push("Close")
    assert panel.page is Page.SELECTION
    tab(computer, 2)
    assert panel.page is Page.RESULTS


def test_results_lists_what_moved_most_and_leads_there(computer):
    computer.observe("Computer", "fails")
    computer.observe("Light", "fails")
    moved = computer.section(MovedSection).list
    assert moved.texts() == ["Electricity = fails", "Malfunction = yes"]
    computer.click(computer.cell(moved, 1))
    assert computer.selected == {"Malfunction"}


def test_the_strip_never_covers_or_moves_the_canvas(computer):
    place = computer.at(0, 0)
    computer.observe("Computer", "fails")
    strip = computer.window.evidence_strip
    assert computer.at(0, 0) == place and computer.within(strip, strip.rect().bottomLeft()).y() < place.y()


def presented(user):
    """Return the presentation's words, in which no line may end between a node and its state."""
    text = user.text_in(user.window.presentation)
    assert " = " not in text
    return text.replace("\N{NO-BREAK SPACE}", " ")


def test_one_key_presents_and_escape_puts_all_back(user):
    opened(user, "berkson")
    window, camera = user.window, user.canvas.camera
    user.press("F8", "F6", "F5")
    parts = (
        window.menuBar(),
        window.toolbar,
        window.panel,
        window.outline,
        window.status,
        window.evidence_strip,
    )
    assert window.isFullScreen() and not any(part.isVisible() for part in parts)
    assert user.canvas.camera.scale > camera.scale and window.presentation.headline.font().pixelSize() >= 32
    user.select("Talent")
    user.observe("Famous", "yes")
    user.observe("Looks", "yes")
    assert presented(user) == "Looks = yes lowered Talent = yes from 55.6% to 25.9%."
    assert is_lit(user, "Looks", "Famous")
    user.push("Why?")
    assert "Looks = yes accounts for Famous = yes" in presented(user)
    user.press("Ctrl+R")
    assert not user.network.evidence
    user.press("Escape")
    assert not window.isFullScreen() and all(part.isVisible() for part in parts)
    assert not window.presentation.isVisible()


@pytest.mark.parametrize(
    "values",
    [
        [0.2, 0.58],
        [0.803, 0.78],
        [1e-5, 3e-5],
        [0.001, 0.37, 0.0033],
        [1e-12, 1e-7, 1],
        [0.99990, 0.99997],
        [0, 1e-4],
    ],
)
def test_the_axis_fits_its_values(values):
    axis = axis_for(values)
    heights = sorted(map(axis.height, values))
    assert heights[0] >= -1e-9 and heights[-1] <= 1 + 1e-9
    assert min(b - a for a, b in pairwise(heights)) > 0.15
    assert 2 <= len({text for _, text in axis.ticks}) == len(axis.ticks) <= 4


@pytest.mark.parametrize("value", [0, 1, 0.5, 1e-30])
def test_a_belief_that_never_moves_has_an_axis_too(value):
    assert 0 <= axis_for([value, value]).height(value) <= 1 + 1e-9


def test_a_large_network_is_ready_to_explain_the_next_finding(user, monkeypatch):
    def second_finding():
        user.open(garden())
        user.select("Sky")
        user.observe("Hose", "on")
        propagations.clear()
        user.observe("Shoes", "muddy")
        return user.document.analyses.explanation.value

    def noting(engine, evidence, progress):
        propagations.append(len(evidence))
        return Hops(engine, evidence, progress)

    propagations = []
    monkeypatch.setattr(routes, "Hops", noting)
    plain = second_finding()
    assert 1 in propagations
    monkeypatch.setattr(live_analyses, "_QUICKLY_EXPLAINED", 0)
    ready = second_finding()
    assert propagations == [2]  # This one is for a third finding.
    assert ready.step.routes and (ready.headline, ready.reason) == (plain.headline, plain.reason)
