"""The preview's questions, and learning again from what the network remembers."""

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog

import bayesgui
from bayesgui.model import Finding, Learned
from bayesgui.model.edits import scenarios
from bayesgui.panels.data.prediction import PredictionSection
from bayesgui.panels.data.source import SourceSection
from tests.support.cases import table
from tests.support.networks import arcs, rows
from tests.support.user import texts


def rides(path, count=120):
    """Wet days are for the bus. Some dry days have a dash, and some days have no record."""
    rain = [["-", "-", 1 + i % 17, 20 + i % 19, "_"][i % 5] for i in range(count)]
    way = ["bus" if i % 5 == 3 or i % 10 == 4 else "bike" for i in range(count)]
    path.write_text(table(Rain=rain, Way=way, Clerk=["ann", "bo", "bo"] * (count // 3)))
    return path


def reopened(user, path):
    bayesgui.save(user.network, path)
    user.workspace.open(user.window, path)
    user.settle()
    user.turn_to(user.workspace.windows[-1])


def learn_rides(user, path):
    user.drop(path)
    preview = user.window.case_files.preview
    user.push("The number 0")
    user.click(user.cell(preview.columns, 2))
    user.pick(preview.editor.role, "nothing: set aside")
    user.push("Learn a network")


def test_a_question_is_asked_on_the_cells_and_bars_the_way(user, tmp_path):
    user.drop(rides(tmp_path / "rides.csv"))
    preview = user.window.case_files.preview
    assert "Rain holds numbers, but has “-” on lines 2, 3, 7 and 45 others" in user.text_in(preview.card)
    assert "Rain is “0” in 48 rows." in user.text_in(preview.card)
    assert texts(preview.card.excerpt)[2] == ["7", "-", "bike", "bo"]
    user.push("Learn a network")
    assert preview.isVisible() and not user.network.nodes
    user.push("Not known")
    assert not preview.card.isVisible() and texts(preview.columns)[0][-1] == "72"
    user.push("Forget my answers, and ask again")
    user.press("Tab", "Tab", "Return", "Return")
    assert user.network.states("Rain")[-1] == "-" and len(user.network.states("Rain")) == 5


def test_codes_are_given_their_states_one_click_each(computer, tmp_path):
    user = computer
    (path := tmp_path / "log.csv").write_text(table(Light="1 1 0 1", Electricity="works works fails fails"))
    user.drop(path)
    user.push("“works”")
    assert "no state “0”, which is on line 4" in user.window.case_files.preview.card.question.text()
    user.push("“fails”")
    user.push("Learn the tables…")
    user.push("Learn the tables")
    np.testing.assert_allclose(rows(user.network, "Light"), [[0.5, 0.5], [1 / 6, 5 / 6]])


def test_rows_in_doubt_and_rows_left_out(user, tmp_path):
    (path := tmp_path / "a.csv").write_text(
        table(Frost="Frost Mild Mild Frost Mild Total", Fog="Clear Fog Clear Fog Fog _")
    )
    user.drop(path)
    preview = user.window.case_files.preview
    assert texts(preview.card.excerpt)[0] == ["1", "Frost", "Fog"]
    user.push("It is the header")
    assert preview.summary.text() == "5 rows · 2 columns" and "Line 7 is left out" in preview.remarks.text()
    user.push("Keep the rows that are left out")
    assert preview.summary.text() == "6 rows · 2 columns"


def test_an_encoding_is_chosen_beside_a_word_that_shows_it(user, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(table(Miasto="Łódź Opole Łódź", Sky="a b b").encode("cp1250"))
    user.drop(path)
    form = user.window.case_files.preview.form
    assert "“£ódŸ”" in form.word.text()
    user.pick(form.choices["encoding"], "Central European")
    assert "“Łódź”" in form.word.text()
    path.write_text(table(Miasto="Łódź Opole Łódź", Sky="a b b"), "utf-8")
    user.pick(form.choices["header"], "No header")
    assert "Łódź" in texts(user.window.case_files.preview.rows)[1]
    assert not form.word.isVisible() and not form.choices["encoding"].isVisible()


def test_learning_again_is_one_click_in_a_later_sitting(user, tmp_path):
    learn_rides(user, path := rides(tmp_path / "rides.csv"))
    user.drag(user.title("Way"), user.title("Way") + user.at(40, 90) - user.at(0, 0))
    reopened(user, tmp_path / "rides.bayesgui")
    before = user.network
    rides(path, 240)
    user.push("Data ▾")
    user.choose("Learn again")
    assert user.canvas.isVisible() and user.network.names == ["Rain", "Way"] and len(arcs(user.network)) == 1
    assert user.network.nodes.named("Way").table.cases.sum() == pytest.approx(240)
    assert user.network.looks == before.looks
    user.press("F6", "Ctrl+Z")
    assert user.network == before


def test_a_file_that_has_moved_or_gained_a_value_is_no_dead_end(user, tmp_path, monkeypatch):
    learn_rides(user, path := rides(tmp_path / "rides.csv"))
    reopened(user, tmp_path / "rides.bayesgui")
    moved = path.rename(tmp_path / "moved.csv")
    moved.write_text(moved.read_text() + "-,foot,ann\n" * 5)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(moved), ""))
    assert "comes from rides.csv" in user.text_in(user.section(SourceSection))
    user.push("Learn again")
    assert "No such file" in user.window.case_files.preview.failure.text()
    user.push("Choose another file…")
    user.push("Add as a new state")
    user.push("Learn again")
    assert user.network.states("Way") == ["bike", "bus", "foot"] and user.network.names == ["Rain", "Way"]
    assert user.network.provenance.source.path == moved.resolve()
    assert user.document.answer.posteriors["Way"]["foot"] == pytest.approx(5 / 125, abs=0.02)


def test_moving_a_cut_learns_the_tables_again_and_keeps_a_scenario(user, tmp_path):
    learn_rides(user, rides(tmp_path / "rides.csv"))
    rain = user.network.nodes.named("Rain")
    wettest = {rain.id: Finding.of_state(rain, len(rain.states) - 1)}
    user.document.apply("Add scenario", lambda network: scenarios.add(network, "Wet", wettest))
    before, top = user.network, rain.spans[-1][0]
    user.window.resize(1000, 720)
    user.push("Columns")
    user.retype(user.window.case_files.preview.editor.cuts, f"0.5; {top:g}\n")
    user.push("Use these cases")
    cut = user.network.nodes.named("Rain")
    assert user.network.scenario("Wet")[rain.id].describe(cut) == f"Rain = {top:g} or more"
    assert all(isinstance(node.table, Learned) for node in user.network.nodes.values())
    assert user.document.answer.posteriors["Rain"]["below 0.5"] == pytest.approx(0.48, abs=0.05)
    assert "learned again" in user.notice and user.window.width() == 1000
    user.press("F6", "Ctrl+Z")
    assert user.network == before and user.document.data.matching.uses[0].node.states == rain.states


def test_a_finding_that_a_moved_cut_changes_is_named(user, tmp_path):
    learn_rides(user, rides(tmp_path / "rides.csv"))
    wettest = user.network.states("Rain")[-1]
    user.observe("Rain", wettest)
    user.section(SourceSection)
    user.push("Columns")
    user.retype(user.window.case_files.preview.editor.cuts, "5\n")
    user.push("Use these cases")
    assert f"learned again. The finding Rain = {wettest} is now Rain = 5 or more." in user.notice


def test_a_stray_value_does_not_stop_the_other_predictions(computer, tmp_path):
    user = computer
    (path := tmp_path / "new.csv").write_text(table(Light="fails dim works", Computer="fails fails works"))
    user.drop(path)
    user.push("Use these cases")
    prediction = user.window.panel.section(PredictionSection)
    user.select("Malfunction")
    user.push("Next")
    assert prediction.sentence.text() == "For line 2, it predicts Malfunction = no, at 67.8%."
    user.push("Next")
    assert (
        prediction.sentence.text()
        == "There is no prediction for line 3, since no state of Light matches “dim”."
    )
