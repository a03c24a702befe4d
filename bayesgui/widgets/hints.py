"""Hints: sentences about the window, such as "Click a bar to open its cell.", which a report leaves out."""

from typing import NamedTuple

from PySide6.QtWidgets import QLabel

from bayesgui.widgets.basics import label, show_text

_PROPERTY = "hint"


class Hinted(NamedTuple):
    """A text that is true on paper too, and the hint that follows it in the window. Either may be empty."""

    text: str = ""
    hint: str = ""


def show_hinted(target: QLabel, hinted: Hinted) -> None:
    """Show a text and its hint in a label, and hide the label while both are empty."""
    target.setProperty(_PROPERTY, hinted.hint)
    show_text(target, " ".join(filter(None, hinted)))


def hinted_label(hinted: Hinted) -> QLabel:
    """Return a muted label with a text and a hint that never change."""
    widget = label(" ".join(filter(None, hinted)), "muted")
    widget.setProperty(_PROPERTY, hinted.hint)
    return widget


def without_hint(source: QLabel) -> str:
    """Return what a label says, apart from its hint."""
    return source.text().removesuffix(source.property(_PROPERTY) or "").rstrip()
