"""Series in the window: learning from them, drawing them, and the sensitivity of a shared entry."""

from datetime import date, timedelta

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

import bayesgui
from bayesgui.panels.analyse.sensitivity import SensitivitySection
from bayesgui.panels.data.section import NoSeriesSection
from bayesgui.panels.data.simulation import SimulationSection
from bayesgui.panels.data.tables import TablesSection
from bayesgui.panels.over_time.section import OverTimeSection
from bayesgui.panels.table.section import OpenedTableSection
from tests.support.cases import table
from tests.support.networks import example
from tests.support.time_models import cohort, umbrella
from tests.support.user import texts


def page(user, menu, name, kind):
    user.push(f"{menu} ▾")
    user.choose(name)
    return user.window.panel.section(kind)


def later_table(user, name):
    return user.network.nodes.named(name).later[0].definition


def test_a_question_is_answered_and_the_shared_tables_are_learned_in_one_undo_step(user, tmp_path):
    path = tmp_path / "days.csv"
    path.write_text(
        table(id="a a a b b", day="0 1 2 1 2", Rain="yes yes no no no", Umbrella="yes no no no no")
    )
    user.open(umbrella())
    user.drop(path)
    user.push("At its own first row")
    user.push("Learn the tables…")
    user.push("Learn the tables")
    assert "Learned by counting" in user.window.panel.section(TablesSection).result.text()
    assert "2 series of 2 to 3 steps" in user.text_in(user.window.panel)
    assert later_table(user, "Rain").cases.tolist() == [2, 1]
    assert user.network.provenance.columns["day"].clock.start.value == "own"
    assert "each row as a separate case" in user.text_in(page(user, "Data", "Test", NoSeriesSection))
    assert "2 series" not in user.text_in(user.window.panel)
    user.press("Ctrl+Z")
    assert later_table(user, "Rain") == umbrella().nodes.named("Rain").later[0].definition


def test_drawn_series_make_a_time_model_in_an_empty_window(user, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), ""))
    user.open(umbrella(12))
    section = page(user, "Data", "Simulate cases", SimulationSection)
    user.retype(section.count, "80")
    user.retype(section.seed, "1")
    user.push("Write CSV…")
    assert "Wrote 960 rows" in user.notice
    user.open(bayesgui.Network())
    user.drop(tmp_path / "out.csv")
    user.push("Make a time model, with day as the time")
    user.push("Learn a network")
    assert user.network.parents("Rain_11") == ["Rain_10"]
    assert user.network.nodes.timeline.step_name == "day"


def test_an_untidy_log_is_learned_in_full_and_forecasts_a_pasted_series(user, tmp_path):
    lines = ["Pump log", "", "Pump,Make,Read on,Load,Notes"]
    for pump, make in (("P1", "old"), ("P2", "new"), ("P3", "")):
        for day in range(100):
            read_on = date(2024, 1, 1) + timedelta(day)
            written = read_on.strftime("%d/%m/%Y" if day % 2 else "%a %d %b %Y")
            load = ["low", "low", "Low", "high"][day % 4]
            lines.append(f"{'' if day else pump},{'' if day else make},{written},{load},")
    (tmp_path / "log.csv").write_text("\n".join(lines))
    user.drop(tmp_path / "log.csv")
    user.push("The same as above")
    user.push("Make a time model, with Read on as the time")
    assert texts(user.window.case_files.preview.columns)[1] == ["Make", "a new node, outside time", "2", "1"]
    user.push("Learn a network")
    assert user.network.nodes.timeline.steps == 60

    user.press("Ctrl+E")
    QApplication.clipboard().setText("Read on\tLoad\n30/05/2024\thigh\n1 Jun 2024\tLow")
    user.press("Ctrl+V")
    user.push("Forecast")
    user.document.show_step(3)
    user.settle()
    (chart, *_) = user.window.panel.section(OverTimeSection).charts
    # Of 225 days with a low load, 75 come before a high one. The prior adds half a case to each.
    assert chart.isVisible() and chart.series.figures(3) == ["low 66.6%", "high 33.4%"]


def test_a_shared_entry_is_opened_and_changed_while_the_target_keeps_its_step(user):
    user.open(cohort())
    user.document.show_step(9)
    user.select("Health")
    section = page(user, "Analyse", "Sensitivity", SensitivitySection)
    user.click(user.within(section.chart.rows[0]))
    assert "Health (year 9) = well is now 23" in section.sentence.text()
    assert "goes from 0% to 100%" in section.sentence.text() and section.plot.isVisible()
    assert user.window.panel.section(OpenedTableSection).node.parents
    user.push("← All entries")
    user.push("Bring it to a value")
    user.type("50%")
    user.click(user.within(section.chart.rows[0]))
    assert later_table(user, "Health").rows[0, 0] == pytest.approx(0.5 ** (1 / 9))
    assert "That is what you want" in section.sentence.text()


def test_opening_an_entry_of_the_start_shows_that_table_and_keeps_the_target(user):
    user.open(umbrella())
    user.document.show_step(1)
    user.select("Umbrella")
    section = page(user, "Analyse", "Sensitivity", SensitivitySection)
    (row,) = (row for row in section.chart.rows if row.title.text() == "P(Rain = yes) at the start")
    user.click(user.within(row))
    assert section.sentence.text().startswith("Umbrella (day 1) = yes is now 55")
    assert "goes from 41.0% to 69.0%" in section.sentence.text()
    assert not user.window.panel.section(OpenedTableSection).node.parents
    user.push("← All entries")
    assert user.document.in_view.step == 1 and section.sentence.text().startswith("Umbrella (day 1)")


def test_sensitivity_says_when_it_makes_the_decisions_anew(user):
    user.open(bayesgui.with_steps(example("cohort"), 3))
    user.document.show_step(2)
    user.select("Health")
    section = page(user, "Analyse", "Sensitivity", SensitivitySection)
    assert section.sentence.text().endswith("made anew for each change of a table's entry.")
