import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest

from bayesgui.document.view_state import Page
from bayesgui.model.edits import states
from bayesgui.panels.explain.why import WhySection
from bayesgui.panels.pages import PAGES
from bayesgui.panels.selection.details import DescriptionSection, DetailsSection
from bayesgui.panels.selection.evidence import EvidenceSection
from bayesgui.panels.selection.heading import HeadingSection
from bayesgui.panels.selection.parents import ParentsSection
from bayesgui.panels.selection.problems import ProblemsSection
from bayesgui.panels.selection.states import StatesSection
from bayesgui.panels.table.section import TableSection
from tests.support.networks import ids, rows
from tests.support.user import LEFT, NONE, RIGHT


def test_name_title_and_notes(computer):
    computer.select("Light")
    computer.click(computer.within(computer.section(HeadingSection).name))
    computer.type("bulb\n")
    details = computer.section(DetailsSection)
    computer.click(computer.within(details.title_field))
    computer.type("The desk lamp")
    computer.press("Tab")
    computer.type("n is only a letter here")
    node = computer.network.nodes.named("Lightbulb")
    assert (node.label, node.notes) == ("The desk lamp", "n is only a letter here")
    assert len(computer.document.history.done) == 3
    computer.click(computer.at(30, 700))
    computer.click(computer.within(computer.section(DescriptionSection).text))
    computer.press("Ctrl+A")
    computer.type("Mine")
    assert computer.network.description == "Mine"


def test_a_name_typed_in_the_panel_is_kept_when_another_node_is_clicked(computer):
    computer.select("Light")
    computer.click(computer.within(computer.section(HeadingSection).name))
    computer.type("s")
    computer.select("Computer")
    assert computer.network.names == ["Electricity", "Malfunction", "Lights", "Computer"]


def test_states_are_added_renamed_reordered_and_removed(computer):
    computer.select("Electricity")
    section = computer.section(StatesSection)
    computer.push("Add", section)
    computer.type("flickers\n")
    computer.push("Up", section)
    assert computer.network.states("Electricity") == ["fails", "flickers", "works"]
    assert rows(computer.network, "Light") == [[1, 0], [0.5, 0.5], [0.2, 0.8]]
    computer.double_click(computer.cell(section.list, 0))
    computer.type("works\n")
    assert "two states named “works”" in computer.text_in(section) and section.list.texts()[0] == "fails"
    computer.click(computer.cell(section.list, 0))
    computer.push("Remove", section)
    assert computer.reads("Electricity") == ["0%", "100%"]


def test_parents_are_reordered_by_key_and_by_drop(computer):
    computer.select("Computer")
    entries = computer.section(ParentsSection).list
    computer.click(computer.cell(entries, 0))
    computer.press("Alt+Down")
    assert computer.network.parents("Computer") == ["Malfunction", "Electricity"]
    assert rows(computer.network, "Computer") == [[1, 0], [0.5, 0.5], [1, 0], [0, 1]]
    entries.dropEvent(QDropEvent(QPointF(20, 2), Qt.MoveAction, data := QMimeData(), LEFT, NONE))
    assert computer.network.parents("Computer") == entries.texts() == ["Electricity", "Malfunction"] and data


def test_a_likelihood_is_not_the_belief_but_the_belief_can_be_set(computer):
    computer.click(computer.title("Malfunction"), button=RIGHT)
    computer.choose("Enter a likelihood…")
    computer.type("0.8\n0.2\n")
    computer.push("Apply")
    assert computer.reads("Malfunction")[0] == "50.0%"
    assert "not the resulting belief" in computer.text_in(computer.section(EvidenceSection))
    computer.push("Set belief")
    computer.type("80%\n")
    computer.push("Apply")
    assert computer.reads("Malfunction")[0] == "80.0%"
    assert computer.network.evidence[ids(computer.network, "Malfunction")].weights == pytest.approx(
        (1, 1 / 16)
    )


def test_findings_from_the_panel(computer):
    computer.select("Light")
    section = computer.section(EvidenceSection)
    computer.click(computer.cell(section.view, 0))
    assert computer.reads("Electricity")[0] == "35.7%"
    computer.push("Intervene")
    computer.press("Space")
    assert (computer.reads("Light")[0], computer.reads("Electricity")[0]) == ("100%", "10.0%")
    computer.push("Retract")
    assert not computer.network.evidence


def test_an_intervention_sets_a_distribution_from_the_menu(computer):
    computer.select("Light")
    computer.command("Intervene with a distribution")
    computer.type("30%")
    computer.press("Return")
    computer.push("Apply")
    assert computer.reads("Light") == ["30.0%", "70.0%"] and computer.reads("Electricity")[0] == "10.0%"
    assert computer.network.cut_arcs() == {ids(computer.network, "Electricity", "Light")}
    computer.click(computer.cell(computer.section(EvidenceSection).view, 1))
    assert computer.reads("Light") == ["0%", "100%"] and computer.network.cut_arcs()
    computer.press("Ctrl+Z")
    assert computer.reads("Light") == ["30.0%", "70.0%"]


def test_a_problem_leads_to_its_row(computer):
    computer.document.apply(
        "Add", lambda network: states.add_state(network, ids(network, "Malfunction"), "maybe")
    )
    computer.settle()
    computer.push("1 problem")
    computer.click(computer.cell(computer.section(ProblemsSection).list, 0))
    assert computer.selected == {"Computer"} and computer.section(TableSection).view.current() == (2, 0)
    computer.push("More")
    computer.choose("Mark all rows as reviewed")
    assert not computer.window.status.problems.isVisible()


def test_the_outline_mirrors_the_canvas(computer):
    computer.push("Markov blanket")
    computer.press("F8", "End", "Right", "Down", "Space")
    assert computer.selected == {"Computer"} and computer.reads("Computer")[0] == "100%"
    line = computer.window.outline.topLevelItem(0)
    assert [line.text(i) for i in range(3)] == ["Electricity", "fails 52.6%", "parent"]
    computer.press("Down", "Down", "Del")
    assert computer.network.parents("Computer") == ["Malfunction"]


def test_a_page_that_was_built_ahead_stays_out_of_sight_until_a_finding_turns_to_it(computer):
    panel = computer.window.panel
    panel.build_ahead(Page.WHY, 0)
    while not all(panel.findChild(kind) for kind in PAGES[Page.WHY]):
        QTest.qWait(10)
    assert not panel.findChild(WhySection).isVisible()
    computer.observe("Computer", "fails")
    computer.settle()
    assert panel.findChild(WhySection).isVisible()
