"""The tabs above the side panel, and the moments at which the program turns to one."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabBar

from bayesgui.document import Document
from bayesgui.document.view_state import Page
from bayesgui.panels.pages import TABS, home_of
from bayesgui.panels.side_panel import SidePanel
from bayesgui.widgets.basics import holds_focus


class PanelTabs(QTabBar):
    """Edit, Explain and Results. A tab comes back with the page that was open in it."""

    def __init__(self, document: Document, panel: SidePanel) -> None:
        super().__init__(expanding=True, drawBase=False, documentMode=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName("Side panel tabs")
        self._document = document
        self._panel = panel
        self._open_pages = {home: home for home in TABS}
        self._evidence = document.network.evidence
        self._may_open_explain = True
        self._awaits_first_answer = False
        for home in TABS:
            self.addTab(home.label)
        self.tabBarClicked.connect(self._clicked)
        panel.page_turned.connect(self._follow_page)
        document.changed.connect(self._follow_evidence)

    def start_afresh(self) -> None:
        """Turn to Edit for a network that was just opened, whose saved findings are not the user's first."""
        self._open_pages = {home: home for home in TABS}
        self._may_open_explain = True
        self._awaits_first_answer = False
        if self._panel.page in TABS:
            self._panel.turn_to(Page.SELECTION)

    def choose(self, home: Page) -> None:
        """Turn to a tab at the user's wish. If that tab is showing, turn to its first page."""
        if home is Page.SELECTION and self._evidence:
            self._may_open_explain = False  # The user wants the tables in view while entering findings.
        self._panel.show_page(home if home is home_of(self._panel.page) else self._open_pages[home])

    def _clicked(self, index: int) -> None:
        if index >= 0:
            self.choose(list(TABS)[index])

    def _follow_page(self, page: Page) -> None:
        home = home_of(page)
        self._open_pages[home] = page
        self.setCurrentIndex(list(TABS).index(home))

    def _follow_evidence(self) -> None:
        """Bring the headline into view for a new finding, unless the keyboard is in the panel.

        Only the first finding turns the tab, and only from Edit. A model with faults turns to Results.
        The turn waits for the finding's answer, since an impossible finding is taken back.
        """
        before = self._evidence
        self._evidence = self._document.network.evidence
        if before is not self._evidence and not holds_focus(self._panel):
            if self._panel.page is Page.WHY:
                self._panel.verticalScrollBar().setValue(0)
            elif not before:
                self._awaits_first_answer = True
        if not self._evidence or self._panel.page is not Page.SELECTION:
            self._awaits_first_answer = False
        if self._awaits_first_answer and not self._document.stale:
            self._awaits_first_answer = False
            if self._may_open_explain and not holds_focus(self._panel):
                self._panel.turn_to(Page.RESULTS if self._document.network.nodes.faults else Page.WHY)
