"""What the installed program relies on. packaging/smoke.py tries the installed program itself."""

import ast
import configparser
import logging
import plistlib
import re
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QFileOpenEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QListWidget, QPushButton, QTextBrowser

import bayesgui
from bayesgui.app.application import Application
from bayesgui.app.help import about, licences
from bayesgui.app.mishaps import Mishaps
from bayesgui.resources import resource

ROOT = Path(__file__).parents[2]


@pytest.fixture
def recipe(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return __import__


def test_the_bundle_lists_every_resource_and_library(recipe):
    contents = recipe("contents")
    assert sorted(contents.RESOURCES) == sorted(each.name for each in (ROOT / "resources").iterdir())
    declared = {
        re.match(r"[\w-]+", each)[0]
        for each in tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    }
    assert declared - {"PySide6-Essentials"} <= set(recipe("notices").LIBRARIES)


def test_the_notices_offer_the_source_of_the_very_qt_that_is_included(recipe):
    offer = recipe("notices").source_offer("6.10.2")
    assert "/qt/6.10/6.10.2/single/" in offer and "/PySide6-6.10.2-src/" in offer


def test_a_download_over_75_megabytes_fails_the_build(recipe, tmp_path, monkeypatch):
    bundle = recipe("bundle")
    monkeypatch.setattr(bundle, "ROOT", tmp_path)
    with (download := tmp_path / "setup.exe").open("wb") as file:
        file.truncate(75_000_000)
        bundle.announce(download)
        file.truncate(75_000_001)
    with pytest.raises(SystemExit, match="over the 75 MB"):
        bundle.announce(download)


def test_the_source_imports_nothing_that_the_bundle_leaves_out(recipe):
    nodes = [
        node
        for path in (ROOT / "bayesgui").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
    ]
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {each.name for node in nodes if isinstance(node, ast.Import) for each in node.names}
    assert "PySide6.QtSvg" in imported and imported.isdisjoint(
        [*recipe("contents").EXCLUDED_MODULES, "socket", "urllib.request"]
    )


def test_the_desktop_files_agree_on_the_file_types(recipe):
    files = {Path(place).parts[0]: text for place, text in recipe("linux").desktop_files().items()}
    (entry := configparser.ConfigParser(interpolation=None)).read_string(files["applications"])
    types = {each.get("type") for each in ElementTree.fromstring(files["mime"])}
    assert set(entry["Desktop Entry"]["MimeType"].split(";")[:-1]) == types and "*.xdsl" in files["mime"]
    assert ElementTree.fromstring(files["metainfo"]).findtext("id") == entry["Desktop Entry"]["Icon"]


def test_the_icons_and_the_macos_description(recipe, application):
    bundle = recipe("bundle")
    assert not QImage.fromData(bundle.ico()).isNull() and not QImage.fromData(bundle.icns()).isNull()
    info = plistlib.loads(plistlib.dumps(bundle.macos_info()))
    assert info["CFBundleDocumentTypes"][0]["LSItemContentTypes"] == [
        info["UTExportedTypeDeclarations"][0]["UTTypeIdentifier"]
    ]


def test_a_file_that_the_finder_hands_over_opens(user):
    event = QFileOpenEvent(QUrl.fromLocalFile(str(resource("examples", "02-headache.bayesgui"))))
    Application.hand_over(user.workspace, event)
    user.settle()
    assert "Headache" in user.network.names


def test_the_self_test_passes_from_source(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "bayesgui", "self-test", tmp_path], capture_output=True, text=True
    )
    assert done.returncode == 0 and "It reopens." in done.stdout, done.stderr


def test_a_copy_without_the_pages_files_fails_and_does_not_wait_for_ever(application, tmp_path, monkeypatch):
    monkeypatch.setattr("bayesgui.handover.page.resource", tmp_path.joinpath)
    network = bayesgui.load(resource("examples", "01-computer-failure.bayesgui"))
    with pytest.raises(FileNotFoundError):
        bayesgui.hand_over(network, tmp_path / "out.html")


def test_an_unexpected_error_is_logged_once_and_can_be_copied(computer, tmp_path):
    mishaps, before = Mishaps(tmp_path / "logs" / "bayesgui.log"), computer.network
    for _ in range(3):
        mishaps.report(ZeroDivisionError("oh dear"))
    next(each for each in mishaps.dialog.findChildren(QPushButton) if each.text() == "Copy details").click()
    assert "oh dear" in QApplication.clipboard().text() and "oh dear" not in computer.text_in(mishaps.dialog)
    assert (tmp_path / "logs" / "bayesgui.log").read_text().count(
        "oh dear"
    ) == 1 and computer.network is before
    mishaps.dialog.close()
    logging.getLogger("bayesgui").removeHandler(mishaps.handler)
    mishaps.handler.close()


def test_about_shows_the_licences_that_an_installer_brought(user, tmp_path, monkeypatch):
    notices = [("first 1.0", "Heading\n=======\n\f\nMore"), ("second 2.0", "Permission is <b>granted")]
    (tmp_path / "licences.txt").write_text(licences.joined(notices))
    monkeypatch.setattr(about, "resource", tmp_path.joinpath)
    dialog = about.show(user.window)
    libraries = dialog.findChild(QListWidget)
    QTest.keyClick(libraries, Qt.Key_Down)
    assert libraries.count() == 2 and libraries.currentItem().text() == "second 2.0"
    assert "Permission is <b>granted" in dialog.findChild(QTextBrowser).toPlainText()


def test_about_shows_the_version_and_the_installed_libraries(computer):
    user = computer
    user.command("About bayesgui")
    dialog = user.window.findChild(QDialog)
    libraries = dialog.findChild(QListWidget)
    assert f"bayesgui {bayesgui.__version__}" in user.text_in(dialog)
    (numpy,) = libraries.findItems(f"numpy {metadata.version('numpy')}", Qt.MatchExactly)
    QTest.mouseClick(libraries.viewport(), Qt.LeftButton, pos=libraries.visualItemRect(numpy).center())
    assert "NumPy Developers" in dialog.findChild(QTextBrowser).toPlainText()[:100]
