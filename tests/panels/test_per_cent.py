"""Tables in per cent."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from bayesgui.formats.per_cent import exact_per_cent
from bayesgui.formats.typed import parse_probability
from bayesgui.panels.table.section import TableSection
from tests.support.networks import drawn, example, rows
from tests.support.reports import report_of
from tests.support.user import texts


def table_of(user, name, per_cent=True):
    user.select(name)
    section = user.section(TableSection)
    user.push("25%" if per_cent else "0.25")
    user.click(user.cell(section.view, *section.model.position(0, 0)))
    return section


@pytest.mark.parametrize("way", ["key", "click"])
def test_95_among_fractions_offers_per_cent(computer, way):
    section = table_of(computer, "Light", per_cent=False)
    before = computer.network
    computer.type("95\n")
    assert computer.network is before and "Did you mean 95%?" in computer.text_in(section)
    if way == "key":
        computer.press("Return")
    else:
        computer.push("Enter 95% and use per cent")
    computer.type("30\n")
    assert rows(computer.network, "Light") == [[0.95, 0.05], [0.3, 0.7]]
    assert [line[1:] for line in texts(section.view)] == [["95%", "5%", "100% ✓"], ["30%", "70%", "100% ✓"]]


def test_leaving_the_cell_takes_no_offer_but_keeps_it_for_that_cell(computer):
    section = table_of(computer, "Light", per_cent=False)
    before = computer.network
    computer.type("95")
    computer.click(computer.cell(section.view, 1, 2))
    assert computer.network is before and not computer.document.view_state.per_cent
    computer.push("Enter 95% and use per cent")
    assert rows(computer.network, "Light") == [[0.95, 0.05], rows(before, "Light")[1]]


def test_every_way_of_typing(user):
    user.open(drawn("A>B"))
    section = table_of(user, "B")
    user.type("1/4\n12,5%\n150\n")
    assert rows(user.network, "B")[0] == [0.25, 0.125, 0.625] and "more than 100%" in user.text_in(section)
    user.press("Ctrl+A")
    user.type("0.5\n")
    assert rows(user.network, "B")[1][0] == 0.005 and "entered as 0.5%" in user.text_in(section)
    user.push("I meant 50%")
    assert rows(user.network, "B")[1][0] == 0.5 and sum(rows(user.network, "B")[1]) == pytest.approx(1)


def test_a_percentage_reads_back_as_the_same_number(any_locale):
    rng = np.random.default_rng(0)
    for p in [0, 1, 1 / 3, 0.007, 1e-300, *rng.random(200) ** 9]:
        assert parse_probability(exact_per_cent(p)) == p


@pytest.mark.parametrize("locale", ["en_GB", "de_DE"])
def test_what_is_copied_pastes_back_in_either_notation(user, set_locale, locale):
    set_locale(locale)
    user.open(drawn("A>B"))
    user.select("B")
    section = user.section(TableSection)
    first = rows(user.network, "B")[0][0]
    for copied_in, pasted_in in ((True, False), (False, True), (True, True)):
        user.document.view_state.set_per_cent(copied_in)
        user.click(user.cell(section.view, 0, 1))
        user.press("Ctrl+C")
        assert ("%" in QApplication.clipboard().text()) == copied_in
        user.document.view_state.set_per_cent(pasted_in)
        user.click(user.cell(section.view, 1, 1))
        user.press("Ctrl+V")
        assert rows(user.network, "B")[1][0] == first
        user.press("Ctrl+Z")


@pytest.mark.parametrize(
    ("text", "first_column"),
    [
        ("90,10\n20,80", [0.9, 0.2]),
        ("0.9\t0.1\n0.2\t0.8", [0.9, 0.2]),
        ("90\n0.5", [0.9, 0.005]),
        ("12,5%\n0,5 %", [0.125, 0.005]),
        ("90\t20\n20\t80", [0.9, 0.2]),
    ],
)
def test_a_spreadsheet_is_pasted_among_per_cent(computer, text, first_column):
    table_of(computer, "Light")
    QApplication.clipboard().setText(text)
    computer.press("Ctrl+V")
    assert [row[0] for row in rows(computer.network, "Light")] == first_column


@pytest.mark.parametrize(
    ("per_cent", "text", "choice", "first_column"),
    [
        (True, "0.9\n0.2", "Paste as 90%", [0.9, 0.2]),
        (True, "0.9\n0.2", "Paste as 0.9%", [0.009, 0.002]),
        (False, "90\n20", "Paste as 90%", [0.9, 0.2]),
    ],
)
def test_a_doubtful_paste_is_asked_about(computer, per_cent, text, choice, first_column):
    table_of(computer, "Light", per_cent)
    before = computer.network
    QApplication.clipboard().setText(text)
    computer.press("Ctrl+V")
    assert computer.network is before
    computer.push(choice)
    assert [row[0] for row in rows(computer.network, "Light")] == first_column


def test_utilities_are_never_in_per_cent(user):
    user.open(example("outdoor-concert"))
    user.select(user.network.nodes[user.network.nodes.chances[0]].name)
    user.push("25%")
    name = user.network.nodes[user.network.nodes.utilities[0]].name
    user.select(name)
    section = user.section(TableSection)
    user.click(user.cell(section.view, *section.model.position(0, 0)))
    user.type("95\n")
    assert rows(user.network, name)[0] == [95] and texts(section.view)[0][-1] == "95"
    tables = report_of(user).rpartition("Nodes and their numbers")[2]
    assert "<td>95</td>" in tables and "%</td>" in tables


def test_the_choice_holds_for_every_window_and_the_next_run(computer):
    other = computer.workspace.new_window()
    computer.turn_to(computer.window)
    computer.select("Light")
    computer.push("25%")
    assert other.document.view_state.per_cent and computer.workspace.settings.get().per_cent
    assert computer.workspace.new_window().document.view_state.per_cent and not computer.document.modified
