import pytest

from bayesgui.model import Deterministic, Table
from bayesgui.panels.explain.history import LinksSection
from bayesgui.panels.table.section import TableSection
from tests.support.networks import ids, many_causes, rows


def test_a_noisy_or_is_made_edited_and_expanded(computer):
    computer.select("Computer")
    computer.push("Full table ▾")
    computer.choose("Noisy-OR")
    section = computer.section(TableSection)
    assert computer.notice == "The probabilities are unchanged."
    assert [section.model.cell(2, column).text for column in range(3)] == ["Malfunction", "yes", "0.5"]
    computer.click(computer.cell(section.view, 4, 2))
    computer.type("0.1\n")
    computer.push("Noisy-OR ▾")
    computer.choose("Full table")
    assert [row[0] for row in rows(computer.network, "Computer")] == pytest.approx([1, 1, 0.55, 0.1])


def test_thirty_causes_are_explained(user):
    user.open(many_causes(30))
    user.command("effect")
    user.press("1")
    user.command("c7")
    assert "explains away" in user.text_in(user.section(LinksSection))
    for page in ("structure", "bayes"):
        user.command(page)
    assert user.document.answer.posteriors.exact


def test_a_deterministic_node_is_filled_by_clicks(computer):
    computer.select("Computer")
    computer.push("Full table ▾")
    computer.choose("Deterministic")
    assert "moved by 0.5" in computer.notice and computer.reads("Computer")[0] == "28.0%"
    computer.click(computer.cell(computer.section(TableSection).view, 2, 3))
    assert (
        isinstance(computer.network.nodes.named("Computer").table, Deterministic)
        and computer.reads("Computer")[0] == "10.0%"
    )
    computer.press("Ctrl+Z", "Ctrl+Z")
    assert type(computer.network.nodes.named("Computer").table) is Table


def test_intervals_a_mean_and_a_typed_value(computer):
    computer.select("Light")
    section = computer.number_the_states()
    assert section.field.text() == "1;  2" and "Number the states" not in computer.controls()
    assert "or 3 edges of intervals" in computer.text_in(section)
    computer.retype(section.field, "0 10 20 30\n")
    assert "Give 2 numbers" in computer.text_in(section)
    computer.retype(section.field, "0; 10; 100\n")
    computer.push("Name the states")
    assert computer.canvas.frame().card(ids(computer.network, "Light")).footer.startswith("mean 41 ")
    computer.press("F6", "V")
    computer.type("7,5\n")
    assert computer.network.states("Light")[0] == "0 to 10" and computer.reads("Electricity")[0] == "35.7%"
