"""From a dropped spreadsheet to a tested network, and back."""

import csv
import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QFileDialog

import bayesgui
from bayesgui.canvas.editing.adding import add_node
from bayesgui.learning import relearning
from bayesgui.model import Learned
from bayesgui.panels.data.knowledge import RulesSection, TiersSection
from bayesgui.panels.data.prediction import PredictionSection
from bayesgui.panels.data.simulation import SimulationSection
from bayesgui.panels.data.structure import StructureSection
from bayesgui.panels.data.tables import TablesSection
from bayesgui.panels.data.testing import TestingSection as Scoring
from bayesgui.panels.table.section import TableSection
from bayesgui.widgets.charts.histogram import Histogram
from tests.support.networks import arcs, example, names, rows
from tests.support.quantities import written
from tests.support.user import texts


@pytest.fixture
def failures(tmp_path):
    bayesgui.sample(example("computer-failure"), 3000, seed=1).save(path := tmp_path / "failures.xlsx")
    return path


@pytest.fixture
def saving(tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), ""))
    return lambda: list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))


def page(user, name, kind):
    user.push("Data ▾")
    user.choose(name)
    return user.window.panel.section(kind)


def test_a_dropped_workbook_becomes_a_tested_network_and_predictions(user, failures, saving):
    user.drop(failures)
    user.push("Learn a network")
    assert user.network.markov_equivalent(example("computer-failure")) and user.document.name == "failures"
    assert [set(each) for each in user.network.undirected_arcs()] == [{"Electricity", "Light"}]
    assert "100% ⇄" in [text for text, _ in user.canvas.frame().styles.captions.values()]
    assert [step.label for step in user.document.history.done] == ["Learn structure"]
    user.select("Malfunction")
    user.push("Test it")
    user.push("Test")
    scoring = user.window.panel.section(Scoring)
    assert "of 3,000 cases" in scoring.result.text() and "arcs and tables are learned anew" in user.text_in(
        scoring
    )
    assert sum(int(cell.replace(",", "")) for line in texts(scoring.confusion) for cell in line[1:]) == 3000
    assert scoring.roc.isVisible() and scoring.calibration.series
    user.push("Export ▾")
    user.choose("CSV…")
    assert 0.6 < float(saving()[0]["area under ROC"]) < 0.9
    (failures.parent / "out.csv").unlink()
    prediction = page(user, "Predict", PredictionSection)
    user.push("Next")
    assert names(user.network, user.network.evidence) == {"Electricity", "Light", "Computer"}
    assert prediction.sentence.text().startswith("For line 2, it predicts Malfunction")
    user.push("Write CSV…")
    assert user.notice == "Wrote 3,000 rows to out.csv."
    shown = user.document.answer.posteriors["Malfunction"]["yes"]
    assert len(saving()) == 3000 and float(saving()[0]["P(Malfunction = yes)"]) == pytest.approx(shown)


def test_undoing_the_learning_and_learning_again(user, failures):
    user.drop(failures)
    user.push("Learn a network")
    learned = arcs(user.network)
    user.press("F6", "Ctrl+Z")
    assert not user.network.nodes
    user.push("Learn the structure")
    assert arcs(user.network) == learned


def test_the_preview_mends_names_and_values(computer, tmp_path):
    user = computer
    (path := tmp_path / "log.csv").write_text(
        "Power;light;Who\nfails;fails;a\nworks;on;b\nworks;on;c\nworks;FAILS;d\n"
    )
    user.drop(path)
    preview = user.window.case_files.preview
    assert "“Light” has no state “on”, which is on lines 3 and 4" in preview.card.question.text()
    user.push("Learn the tables…")
    assert preview.isVisible()
    user.click(user.cell(preview.editor.values, 0, 2))
    user.choose("works")
    user.click(user.cell(preview.columns, 0))
    user.pick(preview.editor.role, "the node Electricity")
    user.push("Learn the tables…")
    section = user.window.panel.section(TablesSection)
    user.pick(section.basis, "Start afresh, by maximum likelihood")
    user.push("Learn the tables")
    np.testing.assert_allclose(rows(user.network, "Light"), [[1, 0], [1 / 3, 2 / 3]])
    assert (
        rows(user.network, "Malfunction") == [[0.2, 0.8]]
        and "Malfunction and Computer" in section.remarks.text()
    )
    user.select("Light")
    table = user.window.panel.section(TableSection)
    assert [line[-1] for line in texts(table.view)] == ["1", "3"]
    user.click(user.cell(table.view, 1, 4))
    assert table.experience.plot.isVisible() and list(table.experience.plot.series) == ["Beta(2.5, 1.5)"]
    user.drop(path)
    assert not preview.card.isVisible() and preview.editor.role.currentText() == "the node Electricity"


def test_cuts_are_dragged_added_and_typed(user, tmp_path):
    (path := tmp_path / "ages.csv").write_text(
        "Age,Sex\n" + "".join(f"{i * 37 % 101},{'fm'[i % 2]}\n" for i in range(303))
    )
    user.drop(path)
    editor = user.window.case_files.preview.editor

    def at(value):
        return user.within(editor.histogram, QPoint(round(editor.histogram.x_of(value)), 80))

    assert editor.cuts.text() == "25; 50; 75"
    user.drag(at(25), at(18))
    user.double_click(at(50))
    user.double_click(at(90))
    assert editor.cuts.text() == "18; 75; 90"
    user.retype(editor.cuts, "18,64.5\n")
    assert [line[1] for line in texts(editor.values)] == ["54", "141", "108"]
    user.push("Only add the nodes")
    assert user.network.states("Age") == ["below 18", "18 to 64.5", "64.5 or more"] and not arcs(user.network)
    user.push("Columns")
    user.retype(editor.cuts, "50\n")
    user.push("Learn a network")
    assert user.network.names == ["Age", "Sex"] and user.network.states("Age") == ["below 50", "50 or more"]


def test_a_file_that_cannot_be_read_says_why_and_can_be_told_more(computer, tmp_path):
    user, before = computer, computer.network
    (path := tmp_path / "sums.csv").write_text("Sum,Kind\n1234,a\n950,b,c\n7,a\n")
    user.drop(path)
    preview = user.window.case_files.preview
    assert "Line 3 has more cells" in preview.failure.text()
    path.write_text("Sums,,\nSum,Kind\n1234,a\n950,b\n")
    user.pick(preview.form.choices["header"], "Header on line 2")
    assert "No column of sums.csv stands for a node" in preview.problem.text()
    user.press("Ctrl+Z", "Escape")
    assert user.canvas.isVisible() and user.window.panel.isVisible() and user.network is before
    user.drop(path)
    user.push("Make a new network from this file instead")
    assert user.workspace.windows[1].case_files.preview.isVisible()


def test_em_plots_its_climb(computer, tmp_path):
    user = computer
    drawn = bayesgui.sample(user.network, 500, seed=2)
    lines = zip(drawn.column("Light"), drawn.column("Computer"), drawn.column("Malfunction"), strict=True)
    (path := tmp_path / "seen.csv").write_text(
        "Light,Computer,Malfunction\n" + "\n".join(map(",".join, lines))
    )
    user.drop(path)
    user.push("Learn the tables…")
    user.push("Learn the tables")
    section = user.window.panel.section(TablesSection)
    assert "rounds of EM" in section.result.text() and section.plot.isVisible()
    assert (
        isinstance(user.network.nodes.named("Electricity").table, Learned)
        and "is arbitrary" in section.remarks.text()
    )


def test_rules_tiers_and_methods(user, failures):
    user.drop(failures)
    user.push("Only add the nodes")
    section = page(user, "Learn structure", StructureSection)
    rules, tiers = user.section(RulesSection), user.section(TiersSection)
    user.pick(rules.tail, "Malfunction")
    user.pick(rules.head, "Light")
    user.push("Require")
    for line, tier in ((0, "Tier 2"), (2, "Tier 1")):
        user.click(user.cell(tiers.view, line, 1))
        user.choose(tier)
    user.retype(section.fields["most_parents"], "2.7")
    user.push("Learn the structure")
    assert section.refusal.text() == "“2.7” is not a whole number." and not arcs(user.network)
    user.retype(section.fields["most_parents"], "3")
    user.push("Learn the structure")
    assert {"Malfunction>Light", "Light>Electricity"} <= arcs(user.network)
    user.click(user.cell(rules.list, 0))
    user.pick(section.method, "Naive Bayes")
    user.select("Computer")
    user.push("Learn the structure")
    assert arcs(user.network) == {"Computer>Light", "Computer>Electricity", "Computer>Malfunction"}


@pytest.mark.parametrize("interruption", ["stop", "edit"])
def test_an_interrupted_search_leaves_the_document_alone(
    computer, failures, monkeypatch, qtbot, interruption
):
    user, go_on, real = computer, threading.Event(), relearning.learn_structure

    def slow(nodes, cases, recipe, progress, prior):
        while not go_on.wait(0.005):
            progress(0.5)
        return real(nodes, cases, recipe, progress, prior)

    monkeypatch.setattr(relearning, "learn_structure", slow)
    user.drop(failures)
    user.push("Use these cases")
    section = page(user, "Learn structure", StructureSection)
    user.click_at_once(user.button("Learn the structure"))
    qtbot.waitUntil(user.window.status.progress.isVisible)
    qtbot.wait(20)
    if interruption == "stop":
        user.click_at_once(user.button("Stop"))
    else:
        add_node(user.canvas)
    before = user.network
    go_on.set()
    user.settle()
    assert user.network is before and section.refusal.isVisible()


def test_cases_are_simulated_under_the_evidence(computer, saving):
    user = computer
    user.observe("Computer", "fails")
    section = page(user, "Simulate cases", SimulationSection)
    user.retype(section.count, "4,000")
    user.retype(section.seed, "3")
    user.push("Write CSV…")
    assert {each["Computer"] for each in saving()} == {"fails"}
    assert sum(each["Malfunction"] == "yes" for each in saving()) / 4000 == pytest.approx(11 / 19, abs=0.03)


def test_simulated_quantities_are_numbers(user, saving):
    user.open(written("Price = Uniform(1, 2)", "Volume = Poisson(50)", "Cost = Price * Volume"))
    page(user, "Simulate cases", SimulationSection)
    user.push("Write CSV…")
    price, volume, cost = np.array([list(row.values()) for row in saving()], dtype=float).T
    assert cost == pytest.approx(price * volume) and cost.mean() == pytest.approx(75, abs=2)


@pytest.mark.parametrize("first", [0, 1e15])
def test_evenly_spread_whole_numbers_make_level_bars(qtbot, first):
    qtbot.addWidget(histogram := Histogram())
    histogram.show_values(first + np.arange(80.0), np.ones(80), [first + 40])
    assert set(histogram._heights) == {0, 2}
