"""The About dialog."""

import platform

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QListWidget, QTextBrowser, QWidget

from bayesgui.app.help import licences
from bayesgui.resources import resource
from bayesgui.version import __version__
from bayesgui.widgets.basics import STRETCH, button, column, label, row
from bayesgui.widgets.dialogs import show_page

_SUMMARY = "A Bayesian network editor that is always editable and always answering."
_NO_TEXT = "This library was installed without the text of its licence."
_LIST_WIDTH = 220


def show(parent: QWidget) -> QDialog:
    """Show the version, and each library that this copy runs on with its licence."""
    notices = _notices()
    text = QTextBrowser()
    text.setTabChangesFocus(True)
    text.setAccessibleName("Licence")
    libraries = QListWidget()
    libraries.setAccessibleName("Libraries")
    libraries.setFixedWidth(_LIST_WIDTH)
    libraries.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    libraries.ensurePolished()  # Otherwise the rows are measured without their padding.
    libraries.addItems([notice.title for notice in notices])
    libraries.currentRowChanged.connect(lambda place: text.setPlainText(notices[place].text or _NO_TEXT))

    details = f"Qt {qVersion()}, Python {platform.python_version()}, {platform.system()} {platform.machine()}"
    logo = QLabel(pixmap=QApplication.windowIcon().pixmap(64, 64))
    words = column(
        label(f"bayesgui {__version__}", "title"), label(_SUMMARY), label(details, "muted"), spacing=2
    )
    banner = row(logo, words, spacing=14, margins=(0, 6))
    banner.setStretchFactor(words, 1)
    copy = button(
        "Copy version", lambda: QApplication.clipboard().setText(f"bayesgui {__version__}, {details}")
    )
    close = button("Close", lambda: dialog.close())
    heading = label("LIBRARIES AND THEIR LICENCES", "heading")
    dialog = show_page(
        parent, "About bayesgui", banner, heading, row(libraries, text), row(STRETCH, copy, close)
    )
    libraries.setCurrentRow(0)
    return dialog


def _notices() -> list[licences.Notice]:
    """Return the notices that an installer brought, or else those of the libraries that pip installed."""
    bundled = resource("licences.txt")
    if bundled.exists():
        return licences.split(bundled.read_text("utf-8"))
    return list(licences.installed_notices(resource("licences")))
