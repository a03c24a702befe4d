"""The row above the canvas that says which file the network is being compared with, and ends that."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from bayesgui.document import Document
from bayesgui.widgets.basics import ElidedLabel, link, row, styled

STOP = "Stop comparing"


class VersionBar(QFrame):
    page_wanted = Signal()
    stop_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        styled(self, "strip")
        self._document = document
        self.text = ElidedLabel()
        line = row(
            self.text,
            link("Show differences", self.page_wanted.emit),
            link(STOP, self.stop_wanted.emit),
            spacing=12,
            margins=(12, 2),
        )
        line.setStretch(0, 1)
        self.setLayout(line)
        self.hide()
        document.changed.connect(self._follow)

    def _follow(self) -> None:
        theirs = self._document.other_version.theirs
        self.setVisible(theirs is not None)
        if theirs is not None:
            self.text.setText(f"Comparing yours, on the canvas, with theirs: {theirs.file_name}")
