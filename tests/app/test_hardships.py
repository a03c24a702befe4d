"""Bad days: a full disk, a second copy, odd names, another locale."""

import errno
import os
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

import bayesgui
from bayesgui.app.exports import VIEWS
from bayesgui.formats import native
from bayesgui.model import Network, Nodes
from bayesgui.panels.pages import PAGES
from bayesgui.panels.table.section import TableSection
from tests.support.networks import example, rows
from tests.support.reports import report_of
from tests.support.user import User

ODD = [
    "<b>x</b> & <img src=a>",
    "\N{HEBREW LETTER GIMEL}\N{HEBREW LETTER SHIN} (1)",
    "W" * 3000,
    "=A1&&%s{0}\\",
]


@pytest.fixture
def saved(user, tmp_path):
    (tmp_path / "work").mkdir()
    bayesgui.save(example("computer-failure"), path := tmp_path / "work" / "a.bayesgui")
    user.workspace.open(user.window, path)
    user.settle()
    return path


def change(user, number):
    user.select("Malfunction")
    user.click(user.cell(user.section(TableSection).view, 0))
    user.type(f"{number}\n")


def test_a_full_disk_leaves_the_old_file_whole_and_the_work_open(user, saved, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = saved.read_bytes()
    change(user, 0.3)
    monkeypatch.setattr(os, "fsync", full)
    said = user.will_answer(QMessageBox.Ok)
    user.press("Ctrl+S")
    assert "No space left" in said[0] and user.document.modified
    assert saved.read_bytes() == before and list(saved.parent.iterdir()) == [saved]


def test_a_second_copy_does_not_overwrite_the_first_unasked(user, saved, qtbot, tmp_path):
    other = User(qtbot, tmp_path)
    other.workspace.open(other.window, saved)
    other.settle()
    change(other, 0.35)
    other.press("Ctrl+S")
    other.leave()
    user.turn_to(user.window)
    change(user, 0.4)
    said = user.will_answer(QMessageBox.Cancel)
    user.press("Ctrl+S")
    assert "may have changed" in said[0] and rows(bayesgui.load(saved), "Malfunction") == [[0.35, 0.65]]


def test_a_file_from_a_newer_version_is_refused_and_left_alone(user, tmp_path):
    text = native.write(example("computer-failure")).replace(
        f'"version": {native.VERSION}', '"version": 99, "new": 1'
    )
    (path := tmp_path / "a.bayesgui").write_text(text, "utf-8")
    said = user.will_answer(QMessageBox.Ok)
    user.drop(path)
    assert "Update bayesgui" in said[0] and user.window.at_start and path.read_text("utf-8") == text


def test_a_decimal_comma_locale(user, saved):
    usual = QLocale()
    QLocale.setDefault(QLocale("de_DE"))
    try:
        change(user, "0,25")
        user.press("Ctrl+A", "Ctrl+C", "Ctrl+S")
        assert QApplication.clipboard().text() == "0,25\t0,75\n"
        assert (
            rows(bayesgui.load(saved), "Malfunction") == [[0.25, 0.75]]
            and user.reads("Malfunction")[0] == "25,0%"
        )
    finally:
        QLocale.setDefault(usual)


def test_odd_names_stay_text_and_widen_nothing_on_any_page(user, tmp_path):
    plain = example("outdoor-concert")
    nodes = Nodes(
        replace(
            node,
            name=f"{ODD[i % 4]}{i}",
            states=node.states
            if len(node.states) == 1
            else tuple(f"{ODD[(i + j) % 4]}{j}" for j in range(len(node.states))),
        )
        for i, node in enumerate(plain.nodes.values())
    )
    scenarios = dict(zip(ODD[::2], plain.scenarios.values(), strict=True))
    user.open(network := Network(nodes, evidence=scenarios[ODD[0]], scenarios=scenarios, title=ODD[0]))
    bayesgui.sample(network, 100, seed=0).save(tmp_path / "a.xlsx")
    size, panel = user.window.size(), user.window.panel
    user.drop(tmp_path / "a.xlsx")
    assert user.window.size() == size
    user.push("Use these cases")
    for page in PAGES:
        panel.show_page(page)
        for key in nodes:
            user.document.select([key])
            user.settle()
            assert panel.widget().width() <= panel.viewport().width() and user.window.size() == size, page
    guessing = [
        each.text()
        for each in user.window.findChildren(QLabel)
        if each.textFormat() == Qt.AutoText and each.text()
    ]
    assert guessing == []
    assert not list(ElementTree.fromstring(VIEWS["svg"].contents(user.document)).iter("img"))
    assert "<img src=a>" not in report_of(user)
    assert native.read(native.write(network)).names == network.names
