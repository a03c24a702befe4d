"""How a file of cases gets into a window: by way of its preview."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from bayesgui.cases.records import Options
from bayesgui.document import Origin, teaching
from bayesgui.model import Network
from bayesgui.panels.data.preview import Outcome, Preview
from bayesgui.panels.data.structure import StructureSection
from bayesgui.panels.pages import DATA
from bayesgui.widgets import dialogs

if TYPE_CHECKING:
    from bayesgui.app.window import Window


class CaseFiles(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.preview: Preview | None = None

    def choose(self) -> None:
        if path := dialogs.cases_to_open(self._window, self._window.workspace.last_folder()):
            self.open(path.resolve())

    def open(self, path: Path) -> None:
        self._shown().read(path, Options())

    def review(self) -> None:
        if matching := self._window.document.data.matching:
            self._shown().show_matching(matching)

    def _shown(self) -> Preview:
        if self.preview is None:
            self.preview = Preview(self._window.document)
            self.preview.closed.connect(self._close)
        using = self._window.panel.page in ("Test", "Predict") and self._window.document.network.nodes
        self.preview.main = Outcome.KEPT if using else Outcome.LEARN
        self._window.cover_with(self.preview)
        return self.preview

    def _close(self, outcome: Outcome) -> None:
        window, document, preview = self._window, self._window.document, self.preview
        assert preview
        matching = preview.matching
        preview.forget()
        window.cover_with(None)
        if outcome is Outcome.ELSEWHERE:
            window.workspace.new_window().case_files.open(preview.path)
        if matching is None or outcome in (Outcome.CANCELLED, Outcome.ELSEWHERE):
            return
        window.workspace.settings.note_file(preview.path)
        if window.is_blank:
            window.edit(Network(), Origin(preview.path.stem))
        document.data.use(matching)
        drawn = any(node.parents for node in document.network.nodes.values())
        if outcome is Outcome.LEARN and not drawn:
            window.panel.reveal(StructureSection).learn()
            return
        teaching.add_nodes(document)
        if outcome is Outcome.LEARN or window.panel.page not in DATA:
            window.panel.show_page(
                "Learn tables" if outcome is Outcome.LEARN or matching.new_nodes else "Predict"
            )
