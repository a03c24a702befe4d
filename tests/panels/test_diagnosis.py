"""Marking faults and checks in the window, and working through a diagnosis on the Results tab."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt

from bayesgui import Analyst, Beliefs, Engine
from bayesgui.app.actions.questions import HIDE
from bayesgui.document.view_state import Page
from bayesgui.model.edits import diagnosis, states
from bayesgui.panels.analyse.diagnosis import FaultsSection, NextChecksSection
from bayesgui.panels.selection.details import DetailsSection
from bayesgui.panels.selection.diagnosis import DiagnosisSection
from bayesgui.panels.selection.states import StatesSection
from bayesgui.widgets.ranking import MORE
from tests.support.networks import diagnostic_asia, example, ids
from tests.support.time_models import EACH


@pytest.fixture
def clinic(user):
    user.open(diagnostic_asia())
    return user


def result_button(user, view, row, text):
    user.cell(view, row)  # This scrolls to the row.
    return user.within(view.viewport(), dict(view.buttons(row))[text].center())


def found(user):
    nodes = user.network.nodes
    return [nodes[key].statement(finding.state) for key, finding in user.network.evidence.items()]


def test_a_plain_network_shows_no_diagnosis(user):
    user.open(example("chest-clinic"))
    user.select("Bronchitis")
    for kind in (DiagnosisSection, FaultsSection, NextChecksSection):
        assert not user.section(kind).isVisible()


def test_roles_are_set_from_the_context_menu_and_the_edit_tab(user):
    user.open(example("chest-clinic"))
    user.select("X-ray")
    user.push("Use in diagnosis ▾", user.section(DetailsSection))
    user.choose("Check")
    section = user.section(DiagnosisSection)
    user.retype(section.cost, "cheap\n")
    assert "not a number" in section.refusal.text()
    user.retype(section.cost, "12.5\n")
    user.click(user.title("Bronchitis"), button=Qt.RightButton)
    user.choose("Mark as", "Fault")
    assert user.network.nodes.named("Bronchitis").faulty == {0}
    user.window.panel.ensureWidgetVisible(section.boxes[0])
    user.click(user.within(section.boxes[0], QPoint(8, 8)))
    assert [box.isChecked() for box in section.boxes] == [False, True]
    user.press("Ctrl+Z")
    assert user.network.nodes.named("Bronchitis").faulty == {0}
    user.select("X-ray", "Bronchitis")
    user.press("Ctrl+C", "Ctrl+V")
    copies = [user.network.nodes[key] for key in user.window.document.selection.nodes]
    assert len(user.network.nodes) == 10
    assert {(node.faulty, node.cost) for node in copies} == {(frozenset(), 12.5), (frozenset([0]), None)}
    user.pick(section.role, "Neither a fault nor a check")
    assert len(user.network.nodes.faults) == len(user.network.nodes.checks) == 1


def test_removing_the_only_faulty_state_says_that_the_role_went(user):
    network = diagnostic_asia()
    user.open(states.add_state(network, ids(network, "Bronchitis"), "unsure"))
    user.select("Bronchitis")
    user.click(user.cell(user.section(StatesSection).list, 0))
    user.press("Delete")
    assert "no longer a fault" in user.notice


def test_one_click_enters_a_result_and_both_lists_follow(clinic):
    checks = clinic.section(NextChecksSection).list
    assert checks.texts() == ["Short of breath", "X-ray", "Smoker"]
    clinic.click(result_button(clinic, checks, 2, "yes"))
    assert found(clinic) == ["Smoker = yes"]
    assert checks.texts() == ["Short of breath", "X-ray"]
    faults = clinic.section(FaultsSection).list
    assert [(entry.text, entry.figure) for entry in faults.entries[:2]] == [
        ("Bronchitis = yes", "60.0%"),
        ("Lung cancer = yes", "10.0%"),
    ]
    clinic.click(clinic.cell(faults, 1))
    assert clinic.window.document.node.name == "Lung cancer"


def test_a_double_click_enters_only_one_result(clinic):
    checks = clinic.section(NextChecksSection).list
    clinic.double_click(result_button(clinic, checks, 0, "yes"))
    assert found(clinic) == ["Short of breath = yes"]


def test_results_are_entered_by_keyboard_until_none_is_left(clinic):
    section = clinic.section(NextChecksSection)
    section.list.setFocus(Qt.TabFocusReason)
    clinic.press("Down", "Down", "Right", "Right", "Return")
    assert found(clinic) == ["Smoker = no"]
    clinic.press("Right", "Return", "Right", "Return")
    assert len(found(clinic)) == 3
    assert "Every check has been made." in clinic.text_in(section)


def test_results_that_do_not_fit_are_in_a_menu(user):
    network = diagnostic_asia()
    key = ids(network, "Short of breath")
    for number in range(9):
        network = states.add_state(network, key, f"grade {number}")
    network = states.reorder_states(network, key, range(10, -1, -1))
    user.open(diagnosis.set_cost(network, [key], -1.0))
    checks = user.section(NextChecksSection).list
    assert [entry.figure for entry in checks.entries] == ["do first", "free", "free"]
    user.click(result_button(user, checks, 0, MORE))
    user.choose("yes")
    assert found(user) == ["Short of breath = yes"]


def test_the_first_finding_turns_to_the_diagnosis(clinic):
    clinic.observe("Smoker", "yes")
    assert clinic.window.panel.page is Page.RESULTS


def test_a_hidden_belief_is_not_given_away(clinic):
    clinic.click(clinic.title("Bronchitis"), button=Qt.RightButton)
    clinic.choose(HIDE.text)
    for kind in (FaultsSection, NextChecksSection):
        assert not clinic.section(kind).list.isVisible()


def test_sampled_beliefs_rank_the_faults_but_not_the_checks(user, monkeypatch):
    monkeypatch.setattr(Engine, "_exactly", lambda *_: None)
    monkeypatch.setattr(Beliefs, "is_precise", False)
    user.open(diagnostic_asia())
    assert user.section(FaultsSection).list.texts()[0] == "Bronchitis = yes"
    assert "too dense" in user.text_in(user.section(NextChecksSection))
    with pytest.warns(UserWarning, match="The checks are not ranked"):
        assert Analyst(diagnostic_asia()).diagnose().checks == []


def test_results_go_to_the_step_in_view(user):
    network = diagnostic_asia()
    user.open(network.with_nodes(*(replace(node, timing=EACH) for node in network.nodes.values())))
    user.document.show_step(2)
    checks = user.section(NextChecksSection).list
    assert len(user.section(FaultsSection).list.entries) == 3
    user.click(result_button(user, checks, checks.texts().index("Short of breath (step 2)"), "yes"))
    assert [user.network.flat.origin(key).time for key in user.network.evidence] == [2]
