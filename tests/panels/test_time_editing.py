"""The Edit tab of a model with time: its stages, its formulas, its arcs and its steps."""

import pytest
from PySide6.QtWidgets import QApplication

from bayesgui.model import Timing
from bayesgui.model.formula_text import formula_texts
from bayesgui.model.timeline import at_step, earlier
from bayesgui.panels.formula.constant import ConstantSlider
from bayesgui.panels.formula.writing import FormulaWriter
from bayesgui.panels.selection.arc import ArcSection
from bayesgui.panels.selection.evidence import EvidenceSection
from bayesgui.panels.selection.problems import ProblemsSection
from bayesgui.panels.selection.time import TimelineSection, TimingSection
from bayesgui.panels.selection.value import ValueSection
from bayesgui.panels.table.section import TableSection
from tests.support.networks import ids
from tests.support.time_models import cohort, tracking, umbrella
from tests.support.user import RIGHT


def add_by_name(user, text, x=300, y=300):
    user.double_click(user.at(x, y))
    user.type(f"{text}\n")


def formulas_of(user, name):
    nodes = user.network.nodes
    return [formula_texts(nodes, stage)[0] for stage in nodes.stages(nodes.named(name).id)]


def writer(user):
    return user.section(TableSection).findChild(FormulaWriter)


def test_the_switch_and_the_step_in_view_choose_the_table_that_is_edited(user):
    user.open(umbrella())
    user.select("Rain")
    table = user.section(TableSection)
    assert table.stages.names == ["Start", "Later days"]
    user.push("Later days")
    assert user.document.in_view.step == 1 and table.model.row_headings == ["Rain (previous day)"]
    user.click(user.cell(table.view, 0, 1))
    user.type("0.9\n")
    flat = user.network.flat.nodes
    assert flat.named("Rain_4").table.rows.tolist() == [[0.9, 0.1], [0.3, 0.7]]
    assert flat.named("Rain").table.rows.tolist() == [[0.5, 0.5]]
    user.push("Enlarge")
    drawer = user.window.table_drawer.table
    user.push("Start", drawer.heading)
    assert user.document.in_view.step == 0 and drawer.model.row_headings == []
    user.select("Umbrella")
    assert not drawer.stages.isVisible()


def test_the_menu_gives_a_plain_model_time_and_problems_lead_to_a_stage(user):
    user.press("Ctrl+N")
    add_by_name(user, "Rain")
    assert not user.window.panel.section(TimingSection).isVisible()
    user.command("Depend on the previous time step")
    assert user.notice.startswith("The model now has 10 steps of time. Rain is now at every step.")
    assert user.section(TableSection).model.node.parents == (earlier(ids(user.network, "Rain"), 1),)
    user.document.select([])
    problems = user.section(ProblemsSection).list
    user.click(user.within(problems.viewport(), problems.visualRect(problems.model().index(0, 0)).center()))
    assert user.document.in_view.step == 0 and user.section(TableSection).view.hasFocus()


def test_a_typed_recurrence_asks_for_its_start(user):
    user.press("Ctrl+N")
    add_by_name(user, "Inflow = 3", 150, 100)
    add_by_name(user, "Stock[t] = Stock[t-1] + Inflow")
    assert "Stock still needs a start" in user.notice
    stock = ids(user.network, "Stock")
    assert user.canvas.frame().card(stock).flagged
    user.push("Give the start")
    user.type("100\n")
    assert formulas_of(user, "Stock") == ["100", "Stock[t-1] + Inflow"]
    assert not user.canvas.frame().card(stock).flagged
    user.section(TableSection).findChild(ConstantSlider).slider.setValue(50)
    assert formulas_of(user, "Stock") == ["50", "Stock[t-1] + Inflow"]


def test_a_start_that_is_typed_as_a_new_node_goes_to_the_quantity_that_it_names(user):
    user.press("Ctrl+N")
    add_by_name(user, "Stock = Stock[t-1] + 3")
    user.press("End")
    before = user.network
    add_by_name(user, "Stock[0] = 100", 150, 100)
    assert set(user.network.nodes.by_name) == user.selected == {"Stock"}
    assert formulas_of(user, "Stock") == ["100", "Stock[t-1] + 3"]
    user.press("Ctrl+Z")
    assert user.network.nodes == before.nodes


def test_the_editor_moves_a_formula_to_its_stage_and_previews_it_there(user):
    user.open(tracking(6))
    user.select("Reading")
    user.retype(writer(user).field, "Position[t-2] + 40")
    user.qtbot.waitUntil(lambda: "At step 2, before any evidence: 40" in writer(user).preview.text.text())
    user.press("Return")
    assert user.section(TableSection).stages.names == ["Steps 0–1", "From step 2"]
    assert "Before that, Reading keeps the formula that it had." in user.notice
    assert writer(user).field.toPlainText() == "Position[t-2] + 40"


def test_findings_in_the_edit_tab_are_for_the_step_in_view(user):
    user.open(tracking())
    user.select("Reading")
    user.press("End")
    field = user.section(ValueSection).field
    user.retype(field, "2\n")
    assert list(user.network.evidence) == [at_step(ids(user.network, "Reading"), 2)]
    user.document.show_step(0)
    assert field.text() == ""


def test_the_evidence_section_is_for_the_step_in_view(user):
    user.open(umbrella())
    user.select("Umbrella")
    user.press("End")
    section = user.section(EvidenceSection)
    user.click(user.cell(section.view, 0))
    assert list(user.network.evidence) == [at_step(ids(user.network, "Umbrella"), 5)]
    user.document.show_step(1)
    assert section.view.model().cell(0, 2).text == ""


def test_an_arc_is_delayed_and_made_ordinary_again(user):
    user.open(umbrella())
    before = user.network.nodes
    rain, seen = ids(user.network, "Rain", "Umbrella")
    user.click(user.arc("Rain", "Umbrella"), button=RIGHT)
    user.choose("Time", "Delay the arc")
    section = user.section(ArcSection)
    user.retype(section.lag, "3\n")
    assert user.document.selection.arc == (earlier(rain, 3), seen)
    assert user.notice == "The arc now comes from 3 steps before."
    user.retype(section.lag, "1.5\n")
    assert (section.refusal.text(), section.lag.text()) == ("Type a whole number of steps.", "3")
    user.push("Make it ordinary")
    assert "The table that Umbrella had from day 0 to day 2 went." in user.notice
    assert user.network.nodes == before


def test_a_node_moves_to_the_end_and_time_is_set_and_removed(user):
    user.open(cohort())
    user.select("Health")
    user.press("End", "2")
    user.select("Worth")
    user.section(TimingSection)
    user.push("At every step ▾")
    user.choose("After the last step")
    assert user.network.nodes.named("Worth").timing is Timing.END and QApplication.activePopupWidget() is None
    user.command("Number of steps")
    user.type("5\n")
    assert user.notice.startswith("The finding Health (year 9) = ill was retracted.")
    section = user.section(TimelineSection)
    user.retype(section.discount, "5\n")
    user.retype(section.step_name, "month\n")
    timeline = user.network.nodes.timeline
    assert (timeline.steps, timeline.step_name, timeline.discount) == (5, "month", pytest.approx(0.05))
    user.push("Remove time")
    assert "The table that Health had from month 1 on went." in user.notice
    assert not user.network.nodes.has_time and not section.isVisible()
