"""Says what the selected node or group carries from another program's file."""

import re

from PySide6.QtWidgets import QWidget

from bayesgui.formats import DESCRIBERS
from bayesgui.formats.carrying.summary import summary
from bayesgui.model import Id, Network
from bayesgui.widgets.basics import column, label
from bayesgui.wording import capitalised

_MOST_TEXTS = 6
_LONGEST_TEXT = 160
# A label cannot break a word, such as a path, that is wider than the panel.
_LONG_WORD = re.compile(r"(\S{36})\S{2,}")


class CarriedList(QWidget):
    """A heading and some lines of plain text. It is hidden while there is nothing to say."""

    def __init__(self) -> None:
        super().__init__()
        self.heading = label(kind="strong")
        self.lines = label(kind="muted")
        self.setLayout(column(self.heading, self.lines, spacing=2))

    def show_item(self, network: Network, key: Id | None) -> None:
        found = None if key is None else summary(network, key, DESCRIBERS)
        self.setVisible(found is not None)
        if found:
            self.heading.setText(f"Kept for an export to {found.program}")
            self.lines.setText("\n".join(_paragraph(sort, texts) for sort, texts in found.texts.items()))


def _shortened(text: str) -> str:
    text = _LONG_WORD.sub(r"\1…", text)
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"


def _paragraph(sort: str, texts: list[str]) -> str:
    lines = list(map(_shortened, texts))
    if len(lines) > _MOST_TEXTS:
        lines[_MOST_TEXTS - 1 :] = [f"and {len(lines) - _MOST_TEXTS + 1} more"]
    return "\n".join([capitalised(sort), *(f"  • {line}" for line in lines)])
