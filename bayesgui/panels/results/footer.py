"""The foot of the side panel, which shows what an edit does to the outputs while the table stays in view."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QFrame, QSizePolicy

from bayesgui.document import Document
from bayesgui.document.view_state import Page
from bayesgui.panels.results.lines import shown_answer, watched_lines
from bayesgui.panels.results.listing import Listing
from bayesgui.panels.results.moved_lines import moved_lines
from bayesgui.panels.side_panel import SidePanel
from bayesgui.widgets.basics import ElidedLabel, column, link, row, styled

# In a network with no more nodes than this, every card is in view and shows the effect itself.
_SEEN_AT_A_GLANCE = 12
_PAGES_FOR_EDITING = (Page.SELECTION, Page.LEARN_TABLES)
_ANALYSES_WITH_TABLES = (Page.SENSITIVITY, Page.DECISIONS)


class EffectsSection(Listing):
    """The watch list in brief. Without one, it lists what an edit of a large network moved most."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "Effects", most_rows=5)
        self.caption = ElidedLabel()
        results = link("Results", lambda: self.page_wanted.emit(Page.RESULTS), "Turn to the Results tab")
        heading = row(self.caption, results)
        heading.setStretch(0, 1)
        self.add(column(heading, self.list, spacing=0))
        self.list.link_chosen.connect(self.toggle_watch)
        # The keyboard stays in the table, and reaches the same lines in the Results tab.
        for control in (results, self.list):
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def applies(self) -> bool:
        document = self.document
        if document.view_state.hidden:
            return False
        if document.network.watched:
            return True
        if not document.last_change.edited or len(document.network.nodes) <= _SEEN_AT_A_GLANCE:
            return False
        return not _gave_first_formula(document)

    def refresh(self) -> None:
        document = self.document
        has_change = shown_answer(document).before is not None
        if document.network.watched:
            self.list.set_lines(watched_lines(document, brief=True))
            self.caption.setText(self._about_watched() if has_change else "Watching")
            return
        lines, _ = moved_lines(document, most=3, most_utilities=2, effects_only=True)
        self.list.set_lines(lines, "Watch")
        self.list.mark(lines[0].subject.node if lines else None)
        if not has_change:
            self.caption.setText("There are no beliefs to compare just now")
        elif lines:
            self.caption.setText(f"{self.cause()} moved these most{self.when()}")
        else:
            self.caption.setText(f"{self.cause()} moved nothing{self.when()}")

    def _about_watched(self) -> str:
        if not self.document.last_change.edited:
            return "Watching"
        return f"Watching · {self.cause()}"


def _gave_first_formula(document: Document) -> bool:
    """Return True if the last edit only defined new quantities that nothing depends on yet.

    Their earlier values were placeholders, so a move from there means nothing.
    """
    change = document.last_change
    nodes = document.network.nodes
    if change.answer.before is None or not change.edited <= nodes.keys():
        return False
    earlier = change.answer.before.beliefs.nodes
    for key in document.in_view.copies(change.edited):
        if key not in earlier or not (earlier[key].is_quantity and earlier[key].formula.is_placeholder):
            return False
    return all(change.edited.isdisjoint(node.parents) for node in nodes.values())


class PanelWithFooter(QFrame):
    """The side panel, and below it the effects of edits on the pages that have a table."""

    def __init__(self, document: Document, panel: SidePanel) -> None:
        super().__init__()
        self._document = document
        self._panel = panel
        self._nodes_at_turn = document.network.nodes
        self.effects = EffectsSection(document)
        self._footer = _Footer(self.effects)
        self.setLayout(column(panel, self._footer, spacing=0))
        self.setFocusProxy(panel)
        self.effects.go_to.connect(lambda key, _row: panel.node_wanted.emit(key))
        self.effects.page_wanted.connect(panel.show_page)
        self.effects.set_open(True)
        self._footer.grown.connect(self._keep_focus_in_view, Qt.ConnectionType.QueuedConnection)
        panel.page_turned.connect(self._follow_page)
        document.changed.connect(self._follow)
        self._follow()

    def _follow_page(self) -> None:
        self._nodes_at_turn = self._document.network.nodes
        self._follow()

    def _follow(self) -> None:
        network, page = self._document.network, self._panel.page
        # An analysis gives up no room to an edit from before it was opened.
        has_news = bool(network.watched) or network.nodes is not self._nodes_at_turn
        self.effects.on_page = page in _PAGES_FOR_EDITING or (page in _ANALYSES_WITH_TABLES and has_news)
        self.effects.follow()
        self._footer.setVisible(not self.effects.isHidden())

    def _keep_focus_in_view(self) -> None:
        """Scroll to the control that is being typed in, which the footer may just have covered."""
        focus = QApplication.focusWidget()
        # Taking a picture of a section sends the footer its first size even while it is hidden.
        if self._footer.isVisible() and focus is not None and self._panel.isAncestorOf(focus):
            self._panel.ensureWidgetVisible(focus, 0, 4)


class _Footer(QFrame):
    grown = Signal()

    def __init__(self, effects: EffectsSection) -> None:
        super().__init__()
        styled(self, "footer")
        self.setLayout(column(effects, margins=(16, 4)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().height() > event.oldSize().height():
            self.grown.emit()
