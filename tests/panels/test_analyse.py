"""The Analyse menu, and decisions on the canvas."""

import csv
import threading

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFileDialog

import bayesgui
from bayesgui.model import Kind, Network, Node, Nodes, Table
from bayesgui.model.edits.arrangement import fully_placed
from bayesgui.panels.analyse import checks
from bayesgui.panels.analyse.checks import ChecksSection
from bayesgui.panels.analyse.comparison import ComparisonSection
from bayesgui.panels.analyse.conflict import ConflictSection
from bayesgui.panels.analyse.information import InformationSection
from bayesgui.panels.analyse.joint import JointSection
from bayesgui.panels.analyse.likeliest import LikeliestSection
from bayesgui.panels.analyse.policy import SelectedPolicySection
from bayesgui.panels.analyse.scenarios import ScenariosSection
from bayesgui.panels.analyse.sensitivity import SensitivitySection
from bayesgui.panels.analyse.strength import StrengthSection
from bayesgui.panels.pages import ANALYSE
from bayesgui.panels.table.section import OpenedTableSection, TableSection
from tests.support.networks import example, ids, rows
from tests.support.user import RIGHT, texts


def page(user, name, kind):
    user.push("Analyse ▾")
    user.choose(name)
    return user.window.panel.section(kind)


def card(user, name):
    return user.canvas.frame().card(ids(user.network, name))


def test_scenarios_are_kept_switched_compared_and_saved(computer, tmp_path):
    user = computer
    section = page(user, "Scenarios", ScenariosSection)
    user.observe("Computer", "fails")
    user.command("save scenario")
    user.type("<b>Dead\n")
    user.observe("Light", "fails")
    user.push("Save as scenario")
    comparison = user.window.panel.section(ComparisonSection)
    assert ["Malfunction = yes", "57.9%", "32.2%"] in texts(comparison.view)
    assert (
        "Electricity = fails: 52.6% in “<b>Dead” against 84.7% in “Scenario 1”" in comparison.sentence.text()
    )
    assert [beliefs[0] for beliefs, _ in card(user, "Malfunction").compared] == pytest.approx(
        [11 / 19, 19 / 59]
    )
    user.click(user.cell(section.view, 0, 1))
    assert user.reads("Malfunction")[0] == "57.9%"
    user.click(user.cell(section.view, 1, 3))
    user.choose("Rename")
    user.type("Dark\n")
    user.click(user.cell(section.view, 1, 0))
    assert not card(user, "Malfunction").compared
    user.command("Switch to scenario: Dark")
    assert user.reads("Malfunction")[0] == "32.2%" and user.document.modified
    bayesgui.save(user.network, tmp_path / "a.bayesgui")
    assert list(bayesgui.load(tmp_path / "a.bayesgui").scenarios) == ["<b>Dead", "Dark"]


def test_the_most_probable_states_are_starred_and_follow_the_evidence(computer):
    user = computer
    section = page(user, "Most probable states", LikeliestSection)
    assert "57.6%" in section.sentence.text() and card(user, "Malfunction").starred == 1
    user.observe("Computer", "fails")
    assert "42.1%" in section.sentence.text() and card(user, "Malfunction").starred == 1
    assert texts(section.view)[0] == ["Malfunction", "no", "42.1%"]
    user.select("Electricity", "Malfunction")
    assert texts(user.window.panel.section(JointSection).view)[:2] == [
        ["47.4%", "works", "yes"],
        ["42.1%", "fails", "no"],
    ]
    user.push("Of the selected nodes")
    user.select("Electricity")
    assert (card(user, "Electricity").starred, card(user, "Malfunction").starred) == (0, None)
    user.push("Close")
    assert card(user, "Electricity").starred is None


def test_the_best_check_is_observed_from_the_list(computer):
    user = computer
    user.observe("Computer", "fails")
    user.select("Malfunction")
    section = page(user, "What to check next", ChecksSection)
    assert [line[0] for line in texts(section.view)] == ["Electricity", "Light"]
    user.click(user.cell(section.view, 1, 0))
    assert user.selected == {"Light"} and user.tags()["Malfunction"] == "target"
    user.click(user.cell(section.view, 0, 3))
    user.choose("works")
    assert user.reads("Malfunction")[0] == "100%" and "No further observation" in section.sentence.text()


def test_a_tornado_bar_opens_its_cell_and_a_change_reaches_the_wanted_value(computer):
    user = computer
    user.observe("Computer", "fails")
    user.select("Malfunction")
    section = page(user, "Sensitivity", SensitivitySection)
    first = section.chart.rows[0]
    assert (first.title.text(), first.sentence.text()) == (
        "P(Malfunction = yes)",
        "At 0.15 the target is 49.3%, and at 0.25 it is 64.7%.",
    )
    user.click(user.within(section.chart.rows[1]))
    assert user.selected == {"Electricity"} and user.window.panel.section(OpenedTableSection).view.hasFocus()
    user.type("0.5\n")
    assert rows(user.network, "Electricity") == [[0.5, 0.5]] and section.plot.isVisible()
    assert f"is now {user.reads('Malfunction')[0]}" in section.sentence.text()
    user.push("Bring it to a value")
    user.type("40%")
    user.click(user.within(section.chart.rows[0]))
    assert user.reads("Malfunction")[0] == "40.0%"
    user.press("Ctrl+Z")
    assert user.reads("Malfunction")[0] != "40.0%"


@pytest.mark.parametrize(
    ("state", "now", "typed", "wanted"),
    [
        (0, "5.2 in a trillion", "2e-12", "2.0 in a trillion"),
        (1, "all but 5.2 in a trillion", "1-2e-12", "all but 2.0 in a trillion"),
    ],
)
def test_sensitivity_takes_and_shows_a_target_next_to_0_or_1(user, state, now, typed, wanted):
    quake = Node("Quake", definition=Table([0.1, 0.9]))
    rows = np.array([[4.3e-11, 1 - 4.3e-11], [1e-12, 1 - 1e-12]])
    dam = Node("Dam", ("a", "b"), (quake.id,), Table(np.roll(rows, state, axis=1)))
    user.open(fully_placed(Network(Nodes([quake, dam]))))
    user.select("Dam")
    section = page(user, "Sensitivity", SensitivitySection)
    assert section.sentence.text().startswith(f"Dam = a is now {now}.")
    first = section.chart.rows[0]
    assert "4.1" in first.sentence.text() and abs(first.track.ends[0]) == pytest.approx(1)
    user.push("Bring it to a value")
    user.type(typed)
    assert f"brings it to {wanted}." in section.sentence.text()
    assert first.sentence.text() == "Change it from 4.3e-11 to 1.1e-11."
    user.click(user.within(first))
    assert section.sentence.text() == f"Dam = a is now {wanted}. That is what you want."


def test_arcs_are_as_wide_as_they_are_strong(computer):
    user = computer
    section = page(user, "Arc strength", StrengthSection)
    arc = ids(user.network, "Malfunction", "Computer")
    assert user.canvas.frame().emphasis.widths[arc] == pytest.approx(0.45)
    assert len({stroke.width for stroke, _, _ in user.canvas.frame().styles.batches}) == 3
    user.observe("Electricity", "fails")
    user.click(user.cell(section.view, 2))
    assert user.document.selection.arc == arc and "makes no difference" in section.sentence.text()


def test_a_conflict_is_noticed_and_names_the_odd_finding(user):
    user.open(example("screening-a"))
    chips, (cause, *tests) = user.window.evidence_strip, user.network.names
    user.observe(cause, user.network.states(cause)[0])
    assert not chips.conflict.isVisible()
    user.observe(tests[0], user.network.states(tests[0])[1])
    assert chips.conflict.text() == f"Conflict: {cause} and {tests[0]}"
    user.click(user.within(chips.conflict))
    section = user.window.panel.section(ConflictSection)
    assert "equally badly" in section.sentence.text() and user.tags()[cause] == "fits least"
    user.click(user.cell(section.view, 0, 3))
    assert not chips.conflict.isVisible() and len(user.network.evidence) == 1


def test_a_diagram_is_drawn_filled_in_and_solved(user):
    user.push("New network")
    for x, y, key, name in [(250, 200, "N", "Rain"), (650, 200, "D", "Umbrella"), (450, 450, "U", "Comfort")]:
        user.hover(user.at(x, y))
        user.press(key)
        user.type(f"{name}\n")
    for parent in ("Rain", "Umbrella"):
        user.drag(user.handle(parent), user.title("Comfort"))
    user.click(user.cell(user.section(TableSection).view, 0, 2))
    user.type("-1,50,0\n")
    assert "“-1,50,0” is not a number" in user.text_in(user.window.panel)
    user.press("Escape")
    user.type("70\n-20,5\n20\n100\n")
    assert (
        card(user, "Umbrella").utilities == ("45", "39.75") and card(user, "Umbrella").footer == "best: yes"
    )
    user.observe("Rain", "no")
    assert user.window.evidence_strip.utility.text() == "Expected utility 100"
    user.observe("Rain", "no")
    assert "would add 40" in page(user, "Decisions", InformationSection).sentence.text()
    user.push("Close")
    user.drag(user.handle("Rain"), user.title("Umbrella"))
    policy = user.window.panel.section(SelectedPolicySection)
    assert texts(policy.view) == [["yes", "★ 70", "−20.5"], ["no", "20", "★ 100"]]
    user.drag(user.handle("Comfort"), user.at(450, 650))
    user.type("Total\n")
    user.click(user.cell(user.section(TableSection).view, 0, 1))
    user.type("2\n")
    assert card(user, "Total").utilities == ("170",)
    user.click(user.title("Umbrella"), button=RIGHT)
    user.choose("Change to", "Chance node")
    assert user.network.nodes.named("Umbrella").kind is Kind.CHANCE and card(user, "Comfort").utilities == (
        "42.38",
    )


def test_a_finding_after_an_open_decision_is_not_entered_unasked(user):
    user.open(example("outdoor-concert"))
    user.observe("Forecast", "poor")
    assert "choose that first" in user.notice and not user.network.evidence


@pytest.mark.parametrize("name", ANALYSE)
def test_each_answer_exports_as_picture_and_csv(user, name, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), ""))
    user.open(example("outdoor-concert"))
    user.command("Switch to scenario: Poor")
    if name.label == "What to check next":
        user.observe("Forecast", "poor")
    if name.label == "Conflict":
        user.observe("Weather", "wet")
    user.select("Weather", "Venue")
    page(user, name.label, ANALYSE[name][-1] if name.value == "likeliest" else ANALYSE[name][0])
    sections = [each for each in map(user.window.panel.section, ANALYSE[name]) if hasattr(each, "export")]
    for section in filter(lambda each: each.applies(), sections):
        user.section(type(section))
        for kind in ("Picture…", "CSV…"):
            user.push("Export ▾", section)
            user.choose(kind)
        header, *lines = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
        assert lines and all(len(line) == len(header) for line in lines)
        assert QImage(str(tmp_path / "out.png")).height() > 100
        for each in tmp_path.glob("out.*"):
            each.unlink()
    assert sections


def test_a_slow_question_can_be_stopped_and_asked_again(computer, monkeypatch, qtbot):
    user, go_on, real = computer, threading.Event(), checks.rank_checks

    def slow(ask, **question):
        while not go_on.wait(0.005):
            ask.progress(0.5)
        return real(ask, **question)

    monkeypatch.setattr(checks, "rank_checks", slow)
    section = user.window.panel.reveal(ChecksSection)
    qtbot.waitUntil(user.window.status.progress.isVisible)
    QApplication.processEvents()
    user.click_at_once(user.button("Stop"))
    assert section.hindrance.text() == "You stopped the computation."
    go_on.set()
    user.push("Compute", section)
    assert section.sentence.text().startswith("Check ")


def test_the_keys_go_to_a_page_that_was_asked_for_and_stay_in_its_list(computer):
    computer.command("scenarios")
    computer.type("Monday\n")
    assert list(computer.network.scenarios) == ["Monday"] and len(computer.network.nodes) == 4
    computer.select("Computer")
    computer.press("1")
    section = page(computer, "What to check next", ChecksSection)
    assert section.picker.nodes.currentText() == "Electricity"
    computer.press("Tab", "Down", "Return")
    assert section.view.hasFocus() and computer.selected == {"Malfunction"}
