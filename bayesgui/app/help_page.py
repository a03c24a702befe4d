"""The Help menu's pages."""

import html
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from bayesgui.resources import resource
from bayesgui.version import __version__
from bayesgui.widgets.basics import column, label

_GESTURES = (
    ("Add a node", "Double-click the canvas"),
    ("Add an arc, or a child", "Drag from a node's + to another node, or to empty canvas"),
    ("Move an arc's end", "Drag it to another node"),
    ("Observe a state, or retract it", "Click its row, or press 1 to 9"),
    ("Rule a state out", "Shift+click its row"),
    ("Likelihood, intervention", "Right-click the node"),
    ("Select", "Click a name, Ctrl+click, or drag over empty canvas"),
    ("Select a neighbour", "Ctrl+arrow; with Shift, add it"),
    ("Move", "Drag (Alt stops the snapping), or the arrow keys"),
    ("Pan", "Scroll, middle drag, or Space+drag"),
    ("Zoom", "Ctrl+wheel, or pinch"),
    ("Give up a gesture", "Escape"),
)


def show(parent: QWidget, shortcuts: Iterable[tuple[str, str]]) -> None:
    def table(title: str, rows: Iterable[tuple[str, str]]) -> str:
        lines = "".join(f"<tr><td width=230>{html.escape(what)}<td>{html.escape(how)}" for what, how in rows)
        return f"<h3>{title}</h3><table cellpadding=3>{lines}</table>"

    text = QTextBrowser()
    text.setHtml(table("On the canvas", _GESTURES) + table("Shortcuts", shortcuts))
    _open(parent, "Mouse and keys", text)


def about(parent: QWidget) -> None:
    """An installed copy carries other people's libraries, and so their licences."""
    licences, text = resource("licences.txt"), QTextBrowser()
    from_source = "This copy runs from source. Each library's licence is installed with it."
    text.setPlainText(licences.read_text("utf-8") if licences.exists() else from_source)
    summary = "A Bayesian network editor. It is built on Qt for Python, NumPy and the other libraries below."
    _open(parent, "About bayesgui", label(f"bayesgui {__version__}", "title"), label(summary), text)


def _open(parent: QWidget, title: str, *parts: QWidget) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(column(*parts, spacing=8, margins=(14, 12)))
    dialog.resize(680, 620)
    dialog.show()
