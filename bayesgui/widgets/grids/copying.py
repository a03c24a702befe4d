"""Putting a table of results on the clipboard, for a spreadsheet."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from bayesgui.formats import spreadsheet
from bayesgui.wording import local_notation

# Excel reads the style and LibreOffice the attribute. Without them, a name like "1-2" turns into a date.
_TEXT_FORMAT = 'style="mso-number-format:\\@" sdnum="1033;0;@"'


def copy_table(rows: Sequence[Sequence[str | float]]) -> None:
    """Copy the rows with every digit, both as plain text and as a table whose names are marked as text."""
    point = local_notation().point
    lines = ["".join(_cell(value, point) for value in row) for row in rows]
    data = QMimeData()
    data.setText(spreadsheet.to_text(rows, point))
    data.setHtml(f'<meta charset="utf-8"><table><tr>{"</tr><tr>".join(lines)}</tr></table>')
    QGuiApplication.clipboard().setMimeData(data)


def _cell(value: str | float, point: str) -> str:
    if isinstance(value, str):
        return f"<td {_TEXT_FORMAT}>{escape(spreadsheet.as_text(value))}</td>"
    return f'<td sdval="{value!r}">{repr(value).replace(".", point)}</td>'
