"""Graphs without numbers, in the window."""

import re
from itertools import combinations

from PySide6.QtWidgets import QMessageBox

from bayesgui import as_graph
from bayesgui.document.view_state import Page
from bayesgui.model import CausalRole
from bayesgui.panels.explain.paths import PathsSection
from bayesgui.panels.no_numbers import NoNumbersSection
from bayesgui.panels.selection.graph import RolesSection
from tests.support.files import network_of
from tests.support.networks import arcs, example, names
from tests.support.painted import CanvasReader

STUDY = "dag { Salt [exposure] Stroke [outcome] Genes [latent] Salt <- Genes -> Weight -> Stroke <- Salt }"
ABOUT_NUMBERS = re.compile(r"%|placeholder|no effect|problem|parameter|exact|belief|table", re.IGNORECASE)


def test_a_dagitty_file_shows_names_and_roles_and_no_complaint(user, monkeypatch):
    reader = CanvasReader(user, monkeypatch)
    (user.folder / "study.dag").write_text(STUDY)
    user.drop(user.folder / "study.dag")
    reader.look()
    painted = {text.text for text in reader.texts}
    assert painted == {"Salt", "Stroke", "Genes", "Weight", "exposure", "outcome", "latent"}
    assert user.window.status.summary.text() == "4 nodes · 4 arcs · no numbers"
    assert not user.window.status.problems.isVisible() and user.document.answer.posteriors is None
    assert not ABOUT_NUMBERS.search(user.text_in(user.window))
    user.select("Stroke")
    user.press("1")
    assert not user.network.evidence and not ABOUT_NUMBERS.search(user.text_in(user.window))


def test_the_adjustment_set_follows_the_roles(user):
    user.open(network_of(STUDY))
    user.push("Paths from exposure to outcome")
    paths = user.window.panel.section(PathsSection)
    assert paths.isVisible() and user.selected == {"Salt", "Stroke"}
    assert [paths.adjustments.item(row).text() for row in range(paths.adjustments.count())] == ["Weight"]
    user.press("F6", "Escape")
    user.select("Weight")
    user.push("Latent", user.section(RolesSection))
    user.command("Paths from exposure")
    assert "No set of measured nodes" in user.text_in(paths)


def test_a_graph_is_drawn_from_nothing_and_given_numbers(user):
    user.menu("File", "New")
    user.command("new graph")
    user.double_click(user.at(300, 300))
    user.type("Rain\n")
    user.press("C")
    user.type("Wet\n")
    user.command("Mark as: Outcome")
    assert user.network.is_graph and arcs(user.network) == {"Rain>Wet"}
    assert names(user.network, user.network.nodes.with_role(CausalRole.OUTCOME)) == {"Wet"}
    user.command("Add numbers")
    assert user.reads("Wet") == ["50.0%", "50.0%"]


def test_a_node_with_thirty_parents_is_edited(user):
    user.open(network_of("dag { {" + " ".join(f"c{number}" for number in range(30)) + "} -> y  z }"))
    user.command("z")
    user.press("A")
    user.type("y\n")
    assert len(user.network.parents("y")) == 31
    user.command("Add numbers")
    assert user.network.is_graph and "“y” has too many parents for a table" in user.notice


def test_cards_make_room_for_their_bars(user):
    user.open(network_of(STUDY))
    user.push("Add numbers")
    boxes = map(user.box, user.network.names)
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))


def test_numbers_are_hidden_and_come_back(computer):
    network = computer.network
    bars = computer.reads("Computer")
    computer.command("Hide numbers")
    assert computer.reads("Computer") == [] and computer.box("Computer").height() < 40
    computer.press("Ctrl+Z")
    assert computer.network is network and computer.reads("Computer") == bars
    computer.press("Ctrl+Y")
    computer.command("Add numbers")
    assert computer.network == network and computer.reads("Computer") == bars


def test_every_page_works_or_says_that_it_needs_numbers(user):
    user.open(as_graph(example("outdoor-concert")))
    user.select("Weather")
    working = set()
    for page in Page:
        user.window.panel.show_page(page)
        user.settle()
        assert not re.search(r"\d\.\d%", user.text_in(user.window.panel)), page
        if not user.window.panel.section(NoNumbersSection).isVisible():
            working.add(page)
    assert working == {
        Page.SELECTION,
        Page.WHY,
        Page.STRUCTURE,
        Page.LEARN_STRUCTURE,
        Page.LEARN_TABLES,
        Page.HANDOVER,
        Page.VERSIONS,
    }
    user.command("Sensitivity")
    user.push("Add numbers")
    assert not user.network.is_graph and user.window.panel.page is Page.SENSITIVITY


def test_an_export_of_beliefs_names_the_way_out(user):
    user.open(network_of(STUDY))
    said = user.will_answer(QMessageBox.Ok)
    user.command("Export: Beliefs as CSV")
    assert "Network → Add numbers" in said[0]


def test_tables_are_learned_for_a_graph(user):
    user.open(network_of("dag { Sky -> Lawn }"))
    graph = user.network
    lines = ["Sky,Lawn", *["clear,dry"] * 5, "clear,wet", *["grey,wet"] * 3, "grey,dry", *["storm,wet"] * 2]
    (user.folder / "cases.csv").write_text("\n".join(lines))
    user.drop(user.folder / "cases.csv")
    user.press("Return")
    user.push("Learn the tables")
    assert user.network.nodes.named("Lawn").table.cases.tolist() == [6, 4, 2]
    assert user.reads("Sky")[2] == "17.9%"
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.network is graph
