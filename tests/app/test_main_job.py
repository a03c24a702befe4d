"""From the start page to the answer."""

import pytest

from bayesgui import Engine
from bayesgui.panels.table.section import TableSection
from bayesgui.wording import percentages
from tests.support.networks import CORPUS, needs_corpus


def test_building_and_asking_the_computer_failure_network_takes_20_gestures(user):
    """A gesture is a click, a double-click, a drag, or one run of typing."""

    def fill(column, first, *more):
        user.click(user.cell(user.section(TableSection).view, 0, column))
        user.type(first)
        for number in more:
            user.press("Down")
            user.type(number)
        user.press("Return")

    user.push("New network")
    user.double_click(user.at(350, 200))
    assert "Weather: sunny" in user.window.status.hint.text()
    user.type("Electricity: fails, works\n")
    fill(0, "0.1")
    user.double_click(user.at(750, 200))
    user.type("Malfunction\n")
    fill(0, "20%")
    user.drag(user.handle("Electricity"), user.at(200, 480))
    user.type("Light: fails, works\n")
    fill(1, "1", "0,2")
    user.drag(user.handle("Electricity"), user.at(560, 480))
    user.type("Computer:fails;works\n")
    user.drag(user.handle("Malfunction"), user.title("Computer"))
    fill(2, "1", "1", "1/2", "0")
    user.observe("Computer", "fails")
    user.observe("Light", "fails")
    assert (user.reads("Electricity")[0], user.reads("Malfunction")[0]) == ("84.7%", "32.2%")
    assert user.window.evidence_strip.probability.text() == "Together these happen in 11.8% of cases"


def draw_three_nodes(user):
    """Draw Rain → Wet ← Sprinkler, fill in the tables and observe Wet, using only what is in view."""

    def fill(column, first, *more):
        view = user.window.panel.section(TableSection).view
        cell = view.visualRect(view.model().index(0, column)).center()
        assert view.viewport().visibleRegion().contains(cell)
        user.click(user.within(view.viewport(), cell))
        user.type(first)
        for number in more:
            user.press("Down")
            user.type(number)
        user.press("Return")

    user.window.resize(1280, 720)
    user.settle()
    user.push("New network")
    user.double_click(user.at(200, 120))
    user.type("Rain\n")
    fill(0, "0.2")
    user.double_click(user.at(600, 120))
    user.type("Sprinkler\n")
    fill(0, "0.1")
    user.drag(user.handle("Rain"), user.at(400, 380))
    user.type("Wet\n")
    user.drag(user.handle("Sprinkler"), user.title("Wet"))
    fill(2, "0.99", "0.8", "0.9", "0")
    user.observe("Wet", "yes")


def test_three_nodes_take_15_gestures_and_bring_no_control_for_what_they_lack(user):
    draw_three_nodes(user)
    assert user.reads("Rain")[0] == "69.5%"  # This is 0.1638 of 0.2358.
    toolbar = {"New", "Open", "Save", "Undo", "Redo", "Add node", "Arrange", "Fit", "Present"}
    toolbar |= {" Explain", " Analyse", " Data", "Off", "Markov blanket", "d-separation", "Paths"}
    everywhere = toolbar | {"Find a node or command", "Wet = yes  ×", "+ Add", "Clear"}
    explaining = {"following: yes ▾", "▾ FINDING BY FINDING", "▾ LINKED CAUSES", "▸ SEEING VERSUS DOING"}
    assert user.controls() - everywhere == explaining | {"Work it out with Bayes’ rule"}
    user.press("Alt+1")
    states = {"▾ STATES", "Add", "Remove", "Up", "Down"}
    table = {"▾ TABLE", "Enlarge", "Normalise", "Paste", "More", "Full table ▾", "0.25", "25%"}
    assert user.controls() - everywhere == states | table | {"▸ PARENTS", "▸ EVIDENCE", "▸ DETAILS"}
    user.press("Alt+3")
    results = {"▾ WATCHING", "Watch a node or state…", "▾ MOVED MOST", "▾ ANALYSE"}
    assert user.controls() - everywhere == results


def test_building_it_by_keyboard_alone(user):
    user.press("Ctrl+N")
    user.type("nElectricity\nt0.1\n")
    user.press("F6")
    user.type("cLight\nt1\n0.2\n")
    user.press("F6")
    user.type("nMalfunction\nt0.2\n")
    user.press("F6")
    user.type("cComputer\n")
    user.command("electricity")
    user.type("acomp\nt1\n.5\n1\n0\n")
    user.press("F6", "1")
    user.command("light")
    user.press("1")
    assert (user.reads("Electricity")[0], user.reads("Malfunction")[0]) == ("84.7%", "32.2%")


@needs_corpus
@pytest.mark.parametrize(("name", "node", "state"), [("alarm", "BP", "LOW"), ("munin", "R_APB_FORCE", "x3")])
def test_real_networks_open_laid_out_and_answer(user, name, node, state):
    user.workspace.open(user.window, CORPUS / "bnlearn" / f"{name}.bif.gz")
    user.settle()
    boxes = user.canvas.scene.boxes
    assert ((boxes[:, None, :2] < boxes[:, 2:]) & (boxes[:, None, 2:] > boxes[:, :2])).all(
        axis=2
    ).sum() == len(boxes)
    user.command(node)
    parent = user.network.parents(node)[-1]
    before = user.reads(parent)
    user.observe(node, state)
    expected = Engine(user.network).posteriors({node: state})[parent]
    assert before != user.reads(parent) == percentages(list(expected.values()))
