"""A colleague's GeNIe file in the window: what it shows of it, and what goes back."""

from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from bayesgui.panels.selection.details import DetailsSection
from tests.support.xml_files import missing

WORKSHOP = Path(__file__).parents[1] / "formats" / "authored" / "workshop.xdsl"


@pytest.fixture
def workshop(user, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out.xdsl"), ""))
    user.workspace.open(user.window, WORKSHOP)
    user.settle()
    return user


def details_of(user, name):
    user.select(name)
    section = user.section(DetailsSection)
    section.set_open(True)
    user.settle()
    return user.text_in(section)


def test_the_details_say_what_a_node_carries_and_only_if_it_does(workshop):
    text = details_of(workshop, "Seal")
    assert all(
        words in text for words in ("Kept for an export to GeNIe", "part = S-12", "worn: F1", "seal.pdf")
    )
    assert "from Seal: The usual cause" in details_of(workshop, "Leak")
    assert "Kept for" not in details_of(workshop, "Alarm")


def test_an_edit_is_listed_and_after_undo_the_export_needs_no_dialog(workshop, tmp_path):
    workshop.select("Age")
    workshop.press("Delete")
    said = workshop.will_answer(QMessageBox.Cancel)
    workshop.command("export genie")
    assert "Costs no longer fit, and are left out: Leak." in said[0]
    workshop.turn_to(workshop.window)
    workshop.press("Ctrl+Z")
    workshop.command("export genie")
    assert missing(WORKSHOP.read_text("utf-8"), (tmp_path / "out.xdsl").read_text("utf-8")) == []


def test_a_pasted_copy_carries_the_same(workshop):
    workshop.select("Seal")
    workshop.press("Ctrl+C", "Ctrl+V")
    assert "part = S-12" in details_of(workshop, "Seal 2")
