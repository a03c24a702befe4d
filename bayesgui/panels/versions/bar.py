"""The row above the canvas that names the other version's file, has the legend, and ends the comparison."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from bayesgui.analysis.versions.difference import Change
from bayesgui.document import Document
from bayesgui.document.version_signs import TONES, signed_label
from bayesgui.widgets.basics import ElidedLabel, label, link, row, styled

STOP = "Stop comparing"


class VersionBar(QFrame):
    page_wanted = Signal()
    stop_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        styled(self, "strip")
        self._document = document
        self.text = ElidedLabel()
        self.legend = {
            change: label(signed_label(change), f"{TONES[change]}-sign", wrap=False) for change in Change
        }
        line = row(
            self.text,
            *self.legend.values(),
            link("Show differences", self.page_wanted.emit),
            link(STOP, self.stop_wanted.emit),
            spacing=12,
            margins=(12, 2),
        )
        line.setStretch(0, 1)
        self.setLayout(line)
        self.setMinimumWidth(1)  # The legend must not widen a narrow window.
        self.hide()
        document.changed.connect(self._follow)

    def _follow(self) -> None:
        theirs = self._document.other_version.theirs
        self.setVisible(theirs is not None)
        if theirs is None:
            return
        self.text.setText(f"Theirs: {theirs.file_name}")
        differences = self._document.other_version.differences.value
        changes = {each.change for each in differences.found} if differences else set()
        for change, entry in self.legend.items():
            entry.setVisible(change in changes)
