"""A computed kind of node in the window, where only workers may compute its table."""

import threading

import pytest

from bayesgui.app.exports import VIEWS
from bayesgui.model import Table
from bayesgui.panels.pages import PAGES
from bayesgui.panels.selection.numbers import NumbersSection
from bayesgui.panels.table.section import TableSection
from tests.support import threshold
from tests.support.reports import report_of
from tests.support.threshold import Threshold, ThresholdControls, flood


@pytest.fixture
def toy_kind(monkeypatch):
    threshold.register(monkeypatch)
    yield
    assert threshold.computed_on and threading.main_thread() not in threshold.computed_on


@pytest.fixture
def modeller(toy_kind, user):
    user.open(flood())
    return user


def definition(user, name="Flood"):
    return user.network.nodes.named(name).definition


def test_its_controls_stand_in_place_of_the_grid(modeller):
    modeller.select("Flood")
    section = modeller.section(TableSection)
    controls = section.findChild(ThresholdControls)
    assert controls.isVisible() and not section.view.isVisible() and not section.slider.isVisible()
    assert modeller.reads("Flood")[0] == "42.4%"
    modeller.retype(controls.field, "8\n")
    assert definition(modeller).limit == 8 and modeller.reads("Flood")[0] == "25.6%"
    modeller.select("Alarm")
    assert section.view.isVisible() and not controls.isVisible()
    modeller.press("Ctrl+Z")
    assert definition(modeller).limit == 5


def test_it_follows_the_numbers_typed_for_a_parent(modeller):
    modeller.select("Melt")
    modeller.retype(modeller.section(NumbersSection).field, "0; 6\n")
    assert modeller.reads("Flood")[0] == "56.4%"


def test_it_is_turned_into_a_table_and_back(modeller):
    modeller.select("Flood")
    modeller.push("Threshold ▾")
    modeller.choose("Full table")
    assert type(definition(modeller)) is Table and modeller.notice == "The probabilities are unchanged."
    modeller.push("Full table ▾")
    modeller.choose("Threshold")
    assert type(definition(modeller)) is Threshold and "moved by 0.7" in modeller.notice


def test_it_is_copied_pasted_and_loses_a_parent(modeller):
    modeller.select("Flood")
    modeller.press("Ctrl+C", "Ctrl+V")
    (copy,) = modeller.selected
    assert copy != "Flood" and definition(modeller, copy) == definition(modeller)
    modeller.select("Melt")
    modeller.press("Delete")
    assert modeller.reads(copy)[0] == "34.0%" and "averaged" not in modeller.notice


def test_reversing_its_arc_is_refused(modeller):
    before = modeller.network
    modeller.click(modeller.arc("Flood", "Alarm"))
    modeller.command("reverse arc")
    assert modeller.network is before and "would replace the definition of “Flood”" in modeller.notice


def test_every_page_opens_and_every_view_is_exported(modeller):
    modeller.observe("Alarm", "on")
    modeller.select("Flood")
    controls = modeller.section(TableSection).findChild(ThresholdControls)
    for limit, (page, sections) in enumerate(PAGES.items()):
        modeller.window.panel.show_page(page)
        for section in sections:
            modeller.section(section)
        # A new definition has no table yet, so a page that asked for one would compute it.
        fresh = Threshold(definition(modeller).domains, limit + 0.5)
        controls.set_definition("Set threshold", modeller.network.nodes.named("Flood"), fresh)
        modeller.settle()
        assert modeller.window.panel.page is page and modeller.document.answer.error is None
    exports = {name: view.contents(modeller.document) for name, view in VIEWS.items()}
    assert all(exports.values()) and "computed from the node" in report_of(modeller)
