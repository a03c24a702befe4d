"""Comparing with another version, in the window."""

import numpy as np
import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFileDialog, QMessageBox

import bayesgui
from bayesgui.canvas.picture import Picture
from bayesgui.document.jobs import at_once
from bayesgui.document.view_state import Page
from bayesgui.model import Look, Node, Table, Watch
from bayesgui.model.edits import numbers, structure, watching
from bayesgui.model.timeline import at_step
from bayesgui.panels.versions.bar import VersionBar
from bayesgui.panels.versions.differences import DifferencesSection
from bayesgui.panels.versions.effects import VersionEffectsSection
from bayesgui.panels.versions.outputs import VersionOutputsSection
from bayesgui.widgets.theme import theme
from bayesgui.wording import percent_of
from tests.support import time_models
from tests.support.enumeration import posterior
from tests.support.groups import grouped, site
from tests.support.networks import even_priors, ids
from tests.support.painted import CanvasReader, svg_texts
from tests.support.user import texts


@pytest.fixture
def compare(user, tmp_path, monkeypatch):
    def run(yours, theirs):
        path = tmp_path / "anna.bayesgui"
        bayesgui.save(theirs, path)
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        user.open(yours)
        user.command("Compare with another version")
        return user.window.panel.section(VersionEffectsSection), user.window.panel.section(DifferencesSection)

    return run


def both_sites():
    """They have other numbers for Flood, no Delay, and a node Rain just where your Steel is."""
    yours = site()
    yours = watching.watch(yours, [Watch(ids(yours, "Cost"), 0)])
    theirs = numbers.set_rows(yours, ids(yours, "Flood"), [0], [[0.875, 0.125]])
    theirs = structure.remove(theirs, [ids(yours, "Delay")], even_priors(yours))
    rain = Node("<b>Rain", definition=Table([0.3, 0.7]))
    theirs = structure.add_node(theirs, rain, Look(yours.look(ids(yours, "Steel")).position))
    return yours, structure.add_arc(theirs, (rain.id, ids(yours, "Flood")))


@pytest.fixture
def painted(user, monkeypatch):
    reader = CanvasReader(user, monkeypatch)

    def texts_now():
        reader.look()
        return {each.text for each in reader.texts}

    return texts_now


def test_the_page_follows_findings_and_edits_and_changes_nothing(user, compare):
    yours, theirs = both_sites()
    effects, differences = compare(yours, theirs)
    assert user.window.panel.page is Page.VERSIONS and "anna.bayesgui" in user.text_in(
        user.window.version_bar
    )
    assert not user.document.modified and not user.document.history.done
    user.observe("Rock", "s0")
    evidence = user.network.evidence
    own, other = (percent_of(posterior(each, evidence, ids(yours, "Cost")), 0) for each in (yours, theirs))
    assert effects.headline.text() == f"Cost = s0 is {own} in yours and {other} in theirs."
    assert texts(user.section(VersionOutputsSection).outputs) == [["Cost = s0", own, other]]
    user.observe("Delay", "s0")
    assert effects.remarks.text().startswith("Theirs cannot take Delay = s0 (it has no such node).")
    assert texts(user.section(VersionOutputsSection).outputs) == [["Cost = s0", own, other]]

    user.click(user.cell(differences.list, 2))
    assert user.selected == {"Flood"}
    assert "Yours Theirs Rock = s0, <b>Rain = yes s0" in user.text_in(differences.details)
    assert "0.875" in user.text_in(differences.details)
    user.document.apply(
        "Type", lambda each: numbers.set_rows(each, ids(each, "Flood"), [0], [[0.875, 0.125]])
    )
    user.settle()
    assert user.tags()["Flood"] == "≠ parents" and "come out the same" in effects.headline.text()
    user.press("Ctrl+Z")
    assert user.tags()["Flood"] == "≠ numbers, parents"


def test_my_own_edit_is_compared_with_the_opened_file_and_listed_in_view(user, tmp_path, monkeypatch):
    bayesgui.save(site(), path := tmp_path / "site.bayesgui")
    user.workspace.open(user.window, path)
    user.window.resize(1280, 680)
    user.settle()
    user.document.apply("Type", lambda each: numbers.set_rows(each, ids(each, "Rock"), [0], [[0.9, 0.1]]))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda _parent, _title, start, _kinds: (start, ""))
    user.command("Compare with another version")
    listing = user.window.panel.section(DifferencesSection).list
    assert texts(listing) == [["≠ Rock", "2 numbers differ"]]
    assert listing.visibleRegion().boundingRect().height() == listing.height()
    assert texts(user.section(VersionOutputsSection).shares)[0][0] == "Rock"


def test_the_marks_stay_on_other_pages_and_in_pictures_until_it_is_stopped(user, compare, painted):
    compare(*both_sites())
    assert "Positions and colours are not compared." in user.text_in(user.window.panel)
    user.push("Close", user.window.panel)
    marks = {
        "+ only in yours",
        "− only in theirs",
        "≠ numbers, parents",
        "<b>Rain",
        "+",
        "−",
    }
    legend = {"Theirs: anna.bayesgui", "≠ differs"}
    assert marks <= painted() and not legend & painted()
    assert all(entry in user.text_in(user.window.findChild(VersionBar)) for entry in legend)
    assert marks | legend <= {each.text for each in svg_texts(at_once(Picture(user.document).svg()))}
    ghosts = user.canvas.version_marks.ghosts
    assert user.canvas.scene.keys_in(ghosts.bounds()) == []
    assert user.canvas.visible_area().contains(ghosts.bounds())
    user.canvas.zoom(0.1)
    assert {"≠", "+", "− <b>Rain"} <= painted()
    user.push("Show differences")
    user.click(user.cell(user.section(DifferencesSection).list, 1))
    assert "<b>Rain" in painted()
    user.push("Stop comparing")
    assert marks.isdisjoint(painted()) and user.window.panel.page is Page.RESULTS
    assert not user.window.version_bar.isVisible()


def test_a_sign_stays_on_its_arc_in_an_enlarged_picture(user, compare):
    yours = site()
    compare(yours, structure.add_arc(yours, ids(yours, "Steel", "Rock")))
    image = at_once(Picture(user.document).image())
    pixels = np.array(image.constBits()).view(np.uint32).reshape(image.height(), -1)
    rows, _ = np.nonzero(pixels[: image.height() // 2] == QColor(theme().danger).rgb())
    middle = 2 * (36 + user.box("Steel").height() / 2)  # The picture has a margin, and twice the scale.
    assert middle - 45 < rows.min() < rows.max() < middle + 45


def test_a_closed_group_says_what_differs_inside_and_a_click_opens_it(user, compare, painted):
    yours = grouped(site(), "Ground", "Rock", "Flood", closed=True)
    _, differences = compare(yours, numbers.set_rows(yours, ids(yours, "Flood"), [0], [[0.875, 0.125]]))
    assert "inside: ≠ numbers" in painted()
    user.click(user.cell(differences.list, 0))
    assert user.selected == {"Flood"} and "≠ numbers" in painted()


def test_a_time_model_is_compared_at_the_step_in_view(user, compare, painted):
    yours = time_models.umbrella()
    theirs = numbers.set_rows(yours, at_step(ids(yours, "Rain"), 1), [0], [[0.9, 0.1]])
    effects, _ = compare(yours, theirs)
    assert effects.headline.text().endswith("come out the same at day 0.")
    user.document.show_step(1)
    user.settle()
    assert effects.headline.text() == "Rain (day 1) = yes is 50.0% in yours and 60.0% in theirs."
    assert "≠ numbers" in painted()
    user.document.view_state.set_unrolled(True)
    user.settle()
    assert "≠ numbers" in painted()


def test_hidden_beliefs_are_not_given_away(user, compare):
    effects, _ = compare(*both_sites())
    user.select("Cost")
    user.press("H")
    assert "%" not in user.text_in(effects)
    assert not user.window.panel.section(VersionOutputsSection).isVisible()


def test_the_export_and_a_file_that_is_no_network(user, compare, tmp_path, monkeypatch):
    compare(*both_sites())
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out.csv"), ""))
    user.push("CSV…")
    assert "Flood,numbers," in (tmp_path / "out.csv").read_text("utf-8")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "out.csv"), ""))
    seen = user.will_answer(QMessageBox.Ok)
    user.command("Compare with another version")
    assert seen[0].startswith("Cannot open out.csv")
    assert "anna.bayesgui" in user.text_in(user.window.version_bar)
    user.open(site())
    assert not user.window.version_bar.isVisible() and user.tags() == {}
