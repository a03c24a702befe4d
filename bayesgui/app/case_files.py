"""How a file of cases gets into a window: by way of its preview."""

from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from bayesgui.app.requests import Requests
from bayesgui.app.settings import Settings
from bayesgui.cases.matching import Matching
from bayesgui.document import Document, Origin
from bayesgui.document.editing import learning_jobs
from bayesgui.document.view_state import Page
from bayesgui.learning.relearning import last_prior
from bayesgui.learning.tables import Basis
from bayesgui.model import Network
from bayesgui.panels.data.preview import Outcome, Preview
from bayesgui.panels.data.structure import StructureSection
from bayesgui.panels.data.tables import TablesSection
from bayesgui.panels.pages import DATA
from bayesgui.panels.side_panel import SidePanel
from bayesgui.widgets import dialogs


class PreviewWindow(Protocol):
    """The parts of `Window` that it takes to show a preview and to act on it."""

    settings: Settings
    requests: Requests
    document: Document
    panel: SidePanel

    @property
    def is_blank(self) -> bool: ...

    def edit(self, network: Network, origin: Origin) -> None: ...

    def cover_with(self, page: QWidget) -> None: ...

    def uncover(self) -> None: ...

    def window(self) -> QWidget: ...


class CaseFiles(QObject):
    """Covers the window with the preview of a file, and then does what the user chose there."""

    def __init__(self, window: PreviewWindow) -> None:
        super().__init__(window.window())
        self._window = window
        self.preview: Preview | None = None  # It is built when it is first needed.
        # While the network's own file is read again, this is what to do with it if it raises no question.
        self._planned_outcome: Outcome | None = None

    def choose(self) -> None:
        """Ask for a file of cases, and preview it."""
        if path := self._ask_for_file():
            self.open(path)

    def open(self, path: Path) -> None:
        self._show_preview().read(path)

    def open_source(self, learning: bool) -> None:
        """Read the file that the network came from, and perhaps learn from it in the same way as before."""
        if source := self._window.document.network.provenance.source:
            self._show_preview(Outcome.LEARN if learning else Outcome.KEPT).read(source.path)

    def review(self) -> None:
        """Show the preview of the cases that are in use, without reading their file again."""
        if matching := self._window.document.data.matching:
            self._show_preview().show_matching(matching)

    def _ask_for_file(self) -> Path | None:
        path = dialogs.cases_to_open(self._window.window(), self._window.settings.last_folder())
        return path.resolve() if path else None

    def _show_preview(self, planned_outcome: Outcome | None = None) -> Preview:
        if self.preview is None:
            self.preview = Preview(self._window.document)
            self.preview.closed.connect(self._close_preview)
            self.preview.was_read.connect(self._follow_plan)
        self._planned_outcome = planned_outcome
        self.preview.main_outcome = planned_outcome or self._likeliest_outcome()
        self.preview.learns_again = planned_outcome is Outcome.LEARN
        self._window.cover_with(self.preview)
        return self.preview

    def _likeliest_outcome(self) -> Outcome:
        if self._window.panel.page in (Page.TEST, Page.PREDICT) and self._window.document.network.nodes:
            return Outcome.KEPT
        return Outcome.LEARN

    def _follow_plan(self) -> None:
        assert self.preview and self.preview.matching
        outcome = self._planned_outcome
        self._planned_outcome = None
        if outcome and not self.preview.matching.problem():
            self._close_preview(outcome)

    def _close_preview(self, outcome: Outcome) -> None:
        window = self._window
        preview = self.preview
        assert preview
        if outcome is Outcome.OTHER_FILE:
            if path := self._ask_for_file():
                preview.read(path)
            return
        matching = preview.matching
        preview.forget()
        window.uncover()
        if outcome is Outcome.ELSEWHERE:
            window.requests.open_cases_in_new_window.emit(preview.path)
        elif matching and outcome is not Outcome.CANCELLED:
            window.settings.add_recent_file(preview.path)
            if window.is_blank:
                window.edit(Network(), Origin(preview.path.stem))
            if outcome is Outcome.LEARN:
                self._learn(matching, preview.learns_again)
            else:
                self._use(matching)

    def _use(self, matching: Matching) -> None:
        """Take the cases without learning, and open a page that works with them."""
        document = self._window.document
        panel = self._window.panel
        document.data.use(matching)
        learning_jobs.take_columns(document, matching)
        if panel.page not in DATA:
            panel.show_page(Page.LEARN_TABLES if matching.new_nodes else Page.PREDICT)

    def _learn(self, matching: Matching, in_the_same_way: bool) -> None:
        """Take the cases and start learning. If the user drew the arcs, only offer to learn the tables."""
        document = self._window.document
        panel = self._window.panel
        before = document.network
        source = before.provenance.source
        prior = last_prior(before)
        has_arcs = any(node.all_parents for node in before.nodes.values())
        document.data.use(matching)
        # A first network gets its nodes later, together with its arcs, as one undo step.
        if before.nodes:
            learning_jobs.take_columns(document, matching)
        if in_the_same_way and source and prior:
            if source.gave_arcs and prior.basis is not Basis.PRESENT:
                panel.reveal(StructureSection).learn_again(prior)
            else:
                panel.reveal(TablesSection).learn_again(prior)
        elif has_arcs:
            panel.show_page(Page.LEARN_TABLES)
        else:
            panel.reveal(StructureSection).learn()
