"""The list of gestures and shortcuts."""

import html
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from bayesgui.widgets.basics import column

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
    dialog = QDialog(parent)
    dialog.setWindowTitle("Mouse and keys")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(column(text))
    dialog.resize(680, 620)
    dialog.show()
