"""Writing formulas in the window: as a name, in the Edit tab and in the drawer."""

import math
from dataclasses import replace
from itertools import combinations

import pytest
from PySide6.QtGui import QGuiApplication

from bayesgui.document.view_state import Page
from bayesgui.model import Kind, Network, Table
from bayesgui.model.edits import quantities
from bayesgui.model.formula_text import formula_texts
from bayesgui.panels.formula.controls import FormulaControls
from bayesgui.panels.results.footer import EffectsSection
from bayesgui.panels.selection.heading import HeadingSection
from bayesgui.panels.selection.states import StatesSection
from bayesgui.panels.table.section import TableSection
from tests.support.hybrid_diagrams import with_decision, with_utility
from tests.support.quantities import with_table, written


def node(user, name):
    return user.network.nodes.named(name)


def texts(user, name):
    return formula_texts(user.network.nodes, node(user, name))


def mean(user, name):
    return user.document.answer.posteriors.curve(node(user, name).id).mean


def controls(user):
    (shown,) = (found for found in user.window.findChildren(FormulaControls) if found.isVisible())
    return shown


def add(user, text, x=150, y=560):
    user.double_click(user.at(x, y))
    user.type(text)


def market():
    return with_table(Network(), "Market", ["low", "middle", "high"], [0.3, 0.5, 0.2])


def costs():
    return written("Price = Uniform(2, 4)", "Volume = 10", "Cost = Price * Volume", network=market())


def test_a_name_with_a_formula_makes_the_node_and_its_arcs_in_one_step(user):
    user.open(costs())
    add(user, "Over = Cost > 35\n")
    assert user.network.parents("Over") == ["Cost"]
    assert user.reads("Over") == ["25.0%", "75.0%"]
    user.press("Ctrl+Z")
    assert "Over" not in user.network.names and len(user.network.nodes) == 4


def test_missing_nodes_are_added_by_a_second_enter_and_defined_by_name(user):
    user.open(Network())
    add(user, "Cost = Price * Volume\n", 400, 400)
    assert "“Price” and “Volume”" in user.text_in(user.canvas.editor.help)
    user.press("Return")
    assert user.network.parents("Cost") == ["Price", "Volume"]
    assert not user.box("Price").intersects(user.box("Volume"))
    assert len(user.document.history.done) == 1
    add(user, "Price = 3\n")
    add(user, "Volume ~ Normal(5, 1)\n")
    assert user.network.names == ["Cost", "Price", "Volume"]
    assert mean(user, "Cost") == pytest.approx(15, abs=0.03)


def test_a_fault_keeps_the_text_even_when_the_field_is_left(user):
    user.open(costs())
    add(user, "Tax = Cost * * 2\n")
    assert user.canvas.editor.field.text() == "Tax = Cost * * 2"
    assert "missing before “*”" in user.text_in(user.canvas.editor.help)
    user.select("Market")
    assert "kept in the Edit tab" in user.notice
    user.push("Finish it")
    field = controls(user).writer.field
    assert (field.toPlainText(), field.marked, field.hasFocus()) == ("Cost * * 2", (7, 8), True)
    user.press("Backspace", "Backspace", "Backspace")
    user.type("2\n")
    assert texts(user, "Tax") == ["Cost * 2"]


def test_a_name_may_have_an_equals_sign(user):
    user.open(costs())
    add(user, "pH = 7")
    user.press("Shift+Return")
    assert node(user, "pH = 7").states == ("yes", "no")
    user.press("F2")
    user.type("pH = 8\n")
    assert node(user, "pH = 8").states == ("yes", "no")


def test_typed_numbers_give_way_to_a_formula_only_when_asked(user):
    user.open(costs())
    user.select("Market")
    user.retype(user.section(HeadingSection).name, "Demand = Volume * 2\n")
    assert isinstance(node(user, "Demand = Volume * 2").definition, Table)
    user.push("Make it the formula")
    assert mean(user, "Demand") == pytest.approx(20)
    user.press("Ctrl+Z")
    assert "Market" in user.network.names


def test_the_editor_completes_explains_and_previews(user):
    user.open(costs())
    user.select("Cost")
    assert user.window.panel.section(StatesSection).isHidden()
    user.press("=")
    user.type("if(Mar")
    user.press("Tab")
    user.type(" = h")
    user.press("Tab")
    user.type(", tria")
    user.press("Tab")
    user.type("0, ")
    writer = controls(user).writer
    assert writer.field.toPlainText() == "if(Market = high, Triangular(0, "
    assert ">most likely</b>" in writer.hint.text()
    user.type("30, 30), 0)")
    user.qtbot.waitUntil(lambda: "4.0 ± 8.6" in writer.preview.text.text())
    assert texts(user, "Cost") == ["Price * Volume"]
    user.press("Return")
    assert user.network.parents("Cost") == ["Market"]


def test_a_formula_without_a_value_says_so_at_the_formula(user):
    user.open(costs())
    user.select("Cost")
    user.press("=")
    user.type("sqrt(Price - 3)\n")
    assert "root of a negative number" in controls(user).writer.fault.text()


def test_a_parent_chooses_among_typed_and_pasted_formulas(user):
    user.open(costs())
    user.drag(user.handle("Market"), user.title("Price"))
    user.press("=")
    user.type("1\n2\n3\n")
    assert texts(user, "Price") == ["1", "2", "3"]
    QGuiApplication.clipboard().setText("5\nUniform(6, 8)\n")
    user.click(user.cell(controls(user).writer.rows, 1, 1))
    user.press("Ctrl+V")
    assert texts(user, "Price") == ["1", "5", "Uniform(6, 8)"]
    user.push("Rows for the states of ▾")
    user.choose("Market")
    assert (texts(user, "Price"), user.network.parents("Price")) == (["5"], [])
    assert "Market = middle was kept" in user.notice


def test_a_drag_of_a_constant_is_one_step_and_the_beliefs_follow(user):
    user.open(costs())
    user.select("Volume")
    constant = controls(user).slider
    user.retype(controls(user).settings.unit, "t")
    middle = user.within(constant.slider)
    user.hold(middle, user.within(constant.most))
    assert mean(user, "Cost") == pytest.approx(60, abs=0.1)
    user.release(user.within(constant.most))
    user.press("Ctrl+Z")
    assert (texts(user, "Volume"), node(user, "Volume").unit) == (["10"], "t")
    user.retype(constant.most, "50\n")
    assert node(user, "Volume").definition.slider == (0, 50)


def test_an_arc_to_a_table_cuts_the_quantity_and_offers_a_formula(user):
    user.open(written("Load = Normal(100, 15)"))
    add(user, "Alarm\n")
    user.drag(user.handle("Load"), user.title("Alarm"))
    assert quantities.cuts_of(node(user, "Load")) == [90, 110]
    assert "cut at 90 and 110" in user.notice
    user.push("Use a formula instead")
    user.type("Load > 100\n")
    assert user.reads("Alarm") == ["50.0%", "50.0%"]
    assert quantities.cuts_of(node(user, "Load")) == []


def test_own_cuts_and_the_way_back_to_a_table(user):
    user.open(costs())
    user.select("Price")
    user.push("Intervals: automatic ▾")
    user.choose("Cut at my own numbers…")
    user.type("3.5\n")
    user.push("Quantity ▾")
    user.choose("Full table")
    assert node(user, "Price").states == ("below 3.5", "3.5 or more")
    assert node(user, "Price").table.probabilities == pytest.approx([0.75, 0.25], abs=0.005)


def test_deleting_a_parent_says_what_stands_in(user):
    user.open(costs())
    user.select("Price")
    user.press("Del")
    assert texts(user, "Cost") == ["3 * Volume"]
    assert "3 now stands in for Price" in user.notice
    user.select("Cost")
    user.push("It is right as it is")
    assert not node(user, "Cost").definition.warnings


def test_a_duplicate_is_retyped_in_place_and_found_by_its_formula(user):
    user.open(written("I1 = 1", "I2 = 2", "Loss1 = 3 * I1"))
    user.select("Loss1")
    user.press("Ctrl+D", "F2")
    assert user.canvas.editor.field.text() == "Loss2 = 3 * I1"
    user.press("End", "Backspace")
    user.type("2\n")
    assert user.network.parents("Loss2") == ["I2"]
    user.command("3 * I1")
    assert user.selected == {"Loss1"}


def test_a_long_formula_is_edited_in_the_drawer(user):
    user.open(written("A = 1", "Sum = " + " + ".join(["2 * A"] * 20)))
    user.select("Sum")
    user.press("=")
    assert user.window.panel.section(TableSection).is_in_drawer
    user.press("End")
    user.type(" + 2\n")
    assert mean(user, "Sum") == pytest.approx(42)


def test_a_utility_takes_a_formula_and_a_decision_gets_intervals(user):
    user.open(costs())
    user.hover(user.at(150, 560))
    user.canvas.setFocus()
    user.press("U")
    user.type("Gain = 100 - Cost\n")
    assert (node(user, "Gain").kind, user.network.parents("Gain")) == (Kind.UTILITY, ["Cost"])
    user.press("D")
    user.type("Buy\n")
    user.drag(user.handle("Price"), user.title("Buy"))
    assert len(node(user, "Price").states) == 3


def test_a_table_link_does_nothing_once_the_typed_name_has_made_a_quantity(user):
    user.open(costs())
    add(user, "Tax\n")
    user.retype(user.section(HeadingSection).name, "Tax = 3")
    user.push("Normalise")
    assert texts(user, "Tax") == ["3"]


def test_a_stored_table_and_limits_from_a_file_are_shown_and_can_go(user):
    network = written("Load = Normal(0, 1)", "High = Market = high", network=market())
    network = quantities.with_settings(network, network.nodes.named("Load").id, kept_within=(0.0, math.inf))
    high = network.nodes.named("High")
    stored = replace(high.definition, stored=Table([[0.9, 0.1]] * 3))
    user.open(network.with_nodes(replace(high, definition=stored)))
    user.select("High")
    assert user.reads("High")[0] == "90.0%"
    user.push("Use the formula")
    assert user.reads("High")[0] == "20.0%"
    user.select("Load")
    assert "Only the cases" in user.text_in(controls(user))
    user.push("Remove the limits")
    assert mean(user, "Load") == pytest.approx(0, abs=0.01)


def test_a_table_keeps_its_links_after_a_quantity_that_has_none(user):
    user.open(costs())
    user.select("Price")
    user.select("Market")
    QGuiApplication.clipboard().setText("0.1\t0.2\t0.7")
    user.push("Paste", user.window.panel)
    assert user.reads("Market") == ["10.0%", "20.0%", "70.0%"]


@pytest.mark.parametrize("name", ["Cost", "Market"])
def test_a_key_after_opening_the_decisions_page_leaves_the_selected_node_alone(user, name):
    user.open(costs())
    user.select(name)
    before = user.network.nodes
    user.window.panel.take_focus(Page.DECISIONS)
    assert "This needs a decision" in user.text_in(user.window.panel)
    user.type("1\t")
    assert user.network.nodes is before


def test_enter_is_not_said_to_use_a_formula_with_a_fault(user):
    user.open(costs())
    assert "edit its table or formula" in user.text_in(user.window.panel)
    user.select("Cost")
    user.press("=", "Ctrl+A")
    user.type("Prise * 2\n")
    said = user.text_in(controls(user))
    assert "Did you mean" in said and "Not entered yet. Escape drops it." in said


def test_a_first_formula_is_not_reported_as_a_move_from_the_placeholder(user):
    user.open(written(*(f"Part{number} = Normal({number}, 1)" for number in range(13))))
    effects = user.window.findChild(EffectsSection)
    user.select("Part1")
    user.press("Q")
    user.type("Total\n")
    user.press("=")
    user.type("Part1 + 5\n")
    assert mean(user, "Total") == pytest.approx(6) and not effects.isVisible()
    user.command("Part1")
    user.press("=", "Ctrl+A")
    user.type("Normal(3, 1)\n")
    assert effects.isVisible() and "Editing Part1 moved" in effects.caption.text()


def test_a_unit_is_typed_after_the_formula_and_a_sum_takes_that_of_its_terms(user):
    user.open(with_table(Network(), "Flood", ["yes", "no"], [0.3, 0.7]))
    lines = {
        "Dig = Uniform(4, 6) weeks": "weeks",
        "Wait = 3 weeks": "weeks",
        "Fee = 20 k$": "k$",
        "Duration = max(Dig + Flood * Wait, 5)": "weeks",
        "Penalty = 25 * Duration": "",
        "Muddle = Fee + Wait": "",
        "Bill = 2 * Duration k$": "k$",
    }
    for line in lines:
        user.press("N")
        user.type(f"{line}\n")
    assert [node(user, line.split()[0]).unit for line in lines] == list(lines.values())
    assert mean(user, "Dig") == pytest.approx(5, abs=0.01)
    user.press("U")
    user.type("Profit = 90 - Fee\n")
    assert node(user, "Profit").unit == "k$"


def test_nodes_added_by_key_fill_the_view_in_rows(user):
    user.open(Network())
    for turn in range(9):
        user.press("N")
        user.type(f"Cost{turn} = Normal({turn}, 1)\n")
    boxes = [user.box(name) for name in user.network.names]
    width = max(box.right() for box in boxes) - min(box.left() for box in boxes)
    assert width < 1.2 * user.canvas.visible_area().width()
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))


def test_a_utility_that_arrives_whole_is_named_as_the_cause(user):
    network = written(
        "Cost = if(Crew = large, 1, 3)", network=with_decision(Network(), "Crew", ["large", "small"])
    )
    user.open(network)
    user.document.apply("Add", lambda network: with_utility(network, "Profit", "5 - Cost"))
    user.settle()
    assert user.document.last_change.edited == {node(user, "Profit").id}


def test_a_watched_risk_is_summed_up_by_its_yes(user):
    user.open(written("Over = Cost > 38", network=costs()))
    user.select("Over")
    user.press("W", "Alt+1")
    (line,) = user.window.findChild(EffectsSection).list.lines
    assert (line.state, line.figure) == ("yes", "10.0%")


def test_the_end_of_a_name_is_not_taken_for_a_unit(user):
    user.open(written("Phase 2 weeks = 7", "Phase 2 = 100"))
    add(user, "Total = 1 + Phase 2 weeks\n")
    assert (mean(user, "Total"), node(user, "Total").unit) == (8, "")
