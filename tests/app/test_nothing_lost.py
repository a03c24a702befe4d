"""No edit loses numbers, findings or half-typed text without a word."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

from bayesgui.canvas.picture import Picture
from bayesgui.document.jobs import at_once
from bayesgui.model import Decision, Learned, Network, Node, Nodes, Utility
from bayesgui.panels.analyse.scenarios import ScenariosSection
from bayesgui.panels.selection.evidence import EvidenceSection
from bayesgui.panels.selection.heading import HeadingSection
from bayesgui.panels.selection.states import StatesSection
from bayesgui.panels.selection.value import ValueSection
from bayesgui.panels.table.section import TableSection
from tests.support.networks import arcs, drawn, ids, rows
from tests.support.user import RIGHT, texts


def state_name(user, name, state):
    row = user.canvas.scene.row_rect(ids(user.network, name), user.network.states(name).index(state))
    return user.on_scene(QPointF(row.left() + 22, row.center().y()))


def findings(user):
    return [each.describe(user.network.nodes[key]) for key, each in user.network.evidence.items()]


def add(user, x, y, text):
    user.double_click(user.at(x, y))
    user.type(f"{text}\n")


def first_cell(user, name):
    user.select(name)
    view = user.section(TableSection).view
    user.click(user.cell(view, 0, len(user.network.parents(name))))
    return view


@pytest.mark.parametrize(
    ("states", "numbers", "said"),
    [
        ("fails, works", [[1, 0], [0.2, 0.8]], ""),
        ("works, fails", [[0.2, 0.8], [1, 0]], ""),
        ("flat, full", [[1, 0], [0.2, 0.8]], "marked for review: “flat” has those of “fails” and “full”"),
    ],
)
def test_an_arcs_tail_is_dragged_to_another_node(computer, states, numbers, said):
    add(computer, 160, 740, f"Battery: {states}")
    computer.drag(computer.arc("Electricity", "Light", 0.25), computer.title("Battery"))
    assert computer.network.parents("Light") == ["Battery"] and rows(computer.network, "Light") == numbers
    assert said in computer.notice and bool(said) == bool(computer.notice)


def test_untouched_tables_are_flagged_once_and_reversed_without_new_arcs(user):
    user.push("New network")
    for x, y, name in ((200, 150, "A"), (700, 150, "C"), (450, 450, "B: low, mid, high")):
        add(user, x, y, name)
    for parent in "AC":
        user.drag(user.handle(parent), user.title("B"))
    user.click(user.arc("A", "B"), button=RIGHT)
    user.choose("Reverse arc")
    assert arcs(user.network) == {"B>A", "C>B"} and user.window.status.problems.text() == "3 problems"
    first_cell(user, "C")
    assert "placeholders" in user.text_in(user.section(TableSection))
    assert user.canvas.frame().card(ids(user.network, "C")).flagged
    user.type("0.5\n")
    assert not user.canvas.frame().card(ids(user.network, "C")).flagged
    assert user.window.status.problems.text() == "2 problems"


@pytest.mark.parametrize("earlier", [[], ["fails"], ["works"]])
def test_a_double_click_on_a_states_name_renames_it(computer, earlier):
    for state in earlier:
        computer.observe("Light", state)
    before = computer.network
    computer.double_click(state_name(computer, "Light", "fails"))
    assert computer.network is before
    computer.type("out\n")
    assert (
        computer.network.states("Light") == ["out", "works"] and computer.network.evidence == before.evidence
    )
    computer.press("Ctrl+Z")
    assert computer.network is before


def test_a_states_name_says_how_it_is_renamed(computer):
    computer.select("Computer")
    computer.hover(state_name(computer, "Light", "works"))
    at = computer.canvas.pointer.toPoint()
    viewport = computer.canvas.viewport()
    QApplication.sendEvent(viewport, QHelpEvent(QHelpEvent.Type.ToolTip, at, viewport.mapToGlobal(at)))
    assert "double-click it or press F2" in QToolTip.text()
    QToolTip.hideText()
    computer.qtbot.waitUntil(lambda: not QToolTip.isVisible())
    computer.press("F2")
    computer.type("shines\n")
    assert computer.network.states("Light") == ["fails", "shines"]
    computer.click(state_name(computer, "Light", "shines"))
    assert findings(computer) == ["Light = shines"]


def test_a_double_click_on_a_scenario_keeps_the_findings(computer):
    computer.command("save as scenario")
    computer.type("Quiet\n")
    computer.observe("Light", "fails")
    computer.double_click(computer.cell(computer.section(ScenariosSection).view, 0, 1))
    computer.type("Calm\n")
    assert list(computer.network.scenarios) == ["Calm"] and findings(computer) == ["Light = fails"]


def test_a_value_finds_its_state_when_the_edges_move(computer):
    computer.select("Light")
    edges = computer.number_the_states().field
    computer.retype(edges, "0 10 100\n")
    computer.push("Name the states")
    value = computer.section(ValueSection).field
    computer.retype(value, "7.5")
    computer.retype(edges, "0 5 100\n")
    assert computer.network.states("Light") == ["0 to 5", "5 to 100"] and value.text() == "7.5"
    assert computer.notice.startswith("The finding Light = 0 to 10 is now Light = 5 to 100.")
    computer.press("Ctrl+Z")
    assert findings(computer) == ["Light = 0 to 10"] and edges.text() == "0;  10;  100"
    computer.press("Ctrl+Y")
    computer.observe("Light", "5 to 100")
    assert not findings(computer) and value.text() == ""


def test_removing_a_state_says_what_went(computer):
    computer.observe("Electricity", "fails")
    computer.command("save as scenario")
    computer.type("Blackout\n")
    computer.select("Electricity")
    section = computer.section(StatesSection)
    computer.push("Add", section)
    computer.type("flickers\n")
    computer.click(computer.cell(section.list, 0))
    computer.push("Remove", section)
    assert computer.notice == (
        "The other states of Electricity now share the probability of “fails”. "
        "The rows for “fails” went from Light and Computer. The finding Electricity = fails was retracted. "
        "Findings were dropped from “Blackout”. Undo brings back what was there."
    )


def test_changing_a_nodes_kind_says_what_went(computer):
    computer.observe("Light", "fails")
    computer.select("Light")
    computer.command("change to: utility")
    assert "Its numbers and states went. The finding Light = fails was retracted." in computer.notice


def test_an_arc_into_a_learned_table_says_that_its_counts_went(user):
    network = drawn("A B")
    node = network.nodes.named("B")
    user.open(network.with_nodes(replace(node, definition=Learned(node.table.values, [40, 1]))))
    user.drag(user.handle("A"), user.title("B"))
    assert user.notice.startswith("The numbers of B no longer rest on counted cases.")


def test_the_slider_stays_put_as_a_placeholder_becomes_a_number(user):
    user.push("New network")
    add(user, 300, 200, "Rain")
    slider = user.section(TableSection).slider
    middle = user.within(slider)
    user.drag(middle, middle + QPoint(60, 0))
    assert rows(user.network, "Rain")[0][0] > 0.6 and user.within(slider) == middle


def test_a_card_shows_every_digit_of_a_large_amount(user):
    choice = Node("Build", definition=Decision([2]))
    profit = Node("Profit", ("utility",), (choice.id,), Utility([[-1_265_000_000], [1_154_970_000_000]]))
    user.open(Network(Nodes([choice, profit])))
    picture = at_once(Picture(user.document).svg()).decode()
    assert "−1,265,000,000" in picture and "1,154,970,000,000" in picture and "…" not in picture


def test_a_new_state_of_an_untouched_node_is_as_likely_as_the_others(user):
    user.push("New network")
    add(user, 300, 200, "Rain")
    user.push("Add", user.section(StatesSection))
    user.type("drizzle\n")
    assert user.reads("Rain") == ["33.3%"] * 3 and user.window.status.problems.text() == "1 problem"


def test_a_link_takes_half_typed_text_before_it_acts(computer):
    computer.select("Light")
    section = computer.section(StatesSection)
    computer.press("S")
    computer.type("out")
    computer.push("Down", section)
    assert computer.network.states("Light") == ["works", "out"]
    first_cell(computer, "Malfunction")
    computer.type("0.3\n0.9")
    computer.push("Normalise")
    assert rows(computer.network, "Malfunction")[0] == pytest.approx([0.25, 0.75])


def test_a_command_takes_half_typed_text_and_leaves_the_keys_in_the_table(computer):
    view = first_cell(computer, "Light")
    computer.type("0.9")
    computer.press("Ctrl+0")
    assert rows(computer.network, "Light")[0] == [0.9, 0.1] and view.hasFocus()
    computer.type("0.6")
    computer.push("Undo")
    computer.push("Redo")
    assert rows(computer.network, "Light")[0] == [0.6, 0.4]


def test_text_that_is_refused_on_leaving_is_reported(computer):
    first_cell(computer, "Light")
    computer.type("0.4n")
    computer.select("Computer")
    assert computer.notice.startswith("“0.4n” is not a probability.")
    computer.retype(computer.section(HeadingSection).name, "Light")
    computer.select("Malfunction")
    assert computer.notice == "There is already a node named “Light”. What you typed was not entered."


def test_a_likelihood_that_is_not_yet_applied_waits(computer):
    computer.select("Light")
    computer.command("enter a likelihood")
    computer.type("0.8\n0.3")
    computer.select("Computer")
    view = computer.section(EvidenceSection).view
    assert [line[2] for line in texts(view)] == ["1", "1"]
    computer.select("Light")
    computer.push("Apply")
    assert findings(computer) == ["likelihood of Light, 0.8 : 0.3"]


def test_states_that_are_typed_with_the_name_keep_their_commas(user):
    user.push("New network")
    add(user, 300, 200, "Pay: under 1,000, over 1,000")
    add(user, 300, 500, "Die: 1,2,3")
    assert (
        user.network.states("Pay") == ["under 1,000", "over 1,000"] and len(user.network.states("Die")) == 3
    )
