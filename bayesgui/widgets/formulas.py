"""Typeset probabilities. This is the one place that writes markup, and it escapes every name."""

import html
from collections.abc import Iterable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLabel

from bayesgui.widgets.basics import styled

_LONGEST_NAME = 28


def symbol(name: str) -> str:
    """Return the markup for a name in italics. A long name is cut short, and may wrap after an underscore."""
    short = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
    return f"<i>{html.escape(short).replace('_', '_&#8203;')}</i>"


def probability(of: str, given: Iterable[str] = ()) -> str:
    """Return the markup for P(of | given). The arguments are markup already."""
    conditions = ", ".join(given)
    return f"P({of}&nbsp;| {conditions})" if conditions else f"P({of})"


def fraction(left: str, top: str, bottom: str, right: str, colour: str) -> str:
    """Return the markup for a fraction, with more markup to its left and right. `colour` is its rule's."""
    return (
        f'<table cellspacing="0" cellpadding="2"><tr><td rowspan="2" valign="middle">{left}</td>'
        f'<td align="center" style="border-bottom: 1px solid {colour}">{top}</td>'
        f'<td rowspan="2" valign="middle">{right}</td></tr><tr><td align="center">{bottom}</td></tr></table>'
    )


class _FormulaLabel(QLabel):
    """Remembers its heights, since a layout asks for them dozens of times, and typesetting is slow."""

    def __init__(self) -> None:
        self._heights: dict[int, int] = {}
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)

    def setText(self, text: str) -> None:
        if text != self.text():
            self._heights.clear()
        super().setText(text)

    def changeEvent(self, event: QEvent) -> None:
        self._heights.clear()  # The font or the style may have changed.
        super().changeEvent(event)

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            self._heights[width] = super().heightForWidth(width)
        return self._heights[width]


def formula_label() -> QLabel:
    """Return a label for this module's markup, whose links work by mouse and by keyboard."""
    widget = styled(_FormulaLabel(), "formula")
    widget.setMinimumWidth(40)
    widget.setTextInteractionFlags(
        Qt.TextInteractionFlag.LinksAccessibleByMouse | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
    )
    return widget
