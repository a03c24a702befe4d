"""The links from the Decisions page to the pages that test its advice."""

from PySide6.QtCore import Signal

from bayesgui.document import Document
from bayesgui.document.view_state import Page
from bayesgui.model.utility_words import worth_name
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import STRETCH, column, link, row


class DecisionLinksSection(Section):
    """Leads to what would change the advice, and to the tornado chart of the expected utility."""

    tornado_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._advice = link(f"{Page.ADVICE.label} →", lambda: self.page_wanted.emit(Page.ADVICE))
        self._tornado = link("", self.tornado_wanted.emit, "A tornado chart, on the Sensitivity page")
        self.add(column(row(self._advice, STRETCH), row(self._tornado, STRETCH), spacing=0))

    def applies(self) -> bool:
        return bool(self.document.network.nodes.utilities)

    def refresh(self) -> None:
        nodes = self.document.network.nodes
        self._advice.setVisible(bool(nodes.decisions))
        self._tornado.setText(f"What moves the {worth_name(nodes)} most →")
