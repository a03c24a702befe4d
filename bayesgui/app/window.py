"""The main window, which puts the parts together and connects them."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QDockWidget,
    QMainWindow,
    QStackedWidget,
    QWidget,
)

from bayesgui.app import other_version
from bayesgui.app.actions.network import PROBLEMS
from bayesgui.app.actions.steps import ON_SCRUBBER
from bayesgui.app.case_files import CaseFiles
from bayesgui.app.display import DisplayOptions
from bayesgui.app.drawers.evidence_drawer import EvidenceDrawer
from bayesgui.app.drawers.table_drawer import TableDrawer
from bayesgui.app.finder import Finder
from bayesgui.app.handover.handover_files import HandoverFiles
from bayesgui.app.menus import Menus
from bayesgui.app.presentation import Presentation
from bayesgui.app.recovery_bar import DraftFolder, RecoveryBar
from bayesgui.app.requests import Requests
from bayesgui.app.saver import Saver
from bayesgui.app.settings import Settings
from bayesgui.app.start_page import StartPage
from bayesgui.app.status_bar import StatusBar
from bayesgui.app.toolbar import Toolbar
from bayesgui.canvas import Canvas
from bayesgui.document import UNTITLED, Document, Origin
from bayesgui.document.recovery import DraftKeeper
from bayesgui.document.view_state import Page
from bayesgui.lessons.lesson import Script
from bayesgui.lessons.vocabulary import HIGHLIGHTS
from bayesgui.model import Id, Network
from bayesgui.model.compile.excerpt import is_long
from bayesgui.panels.evidence_strip import EvidenceStrip
from bayesgui.panels.lesson_bar import LessonBar
from bayesgui.panels.outline import Outline
from bayesgui.panels.pages import TABS
from bayesgui.panels.results.footer import PanelWithFooter
from bayesgui.panels.scrubber import Scrubber
from bayesgui.panels.selection.value import ValueSection
from bayesgui.panels.side_panel import SidePanel
from bayesgui.panels.tabs import PanelTabs
from bayesgui.panels.versions.bar import VersionBar
from bayesgui.widgets.basics import column, holding
from bayesgui.wording import counted

# The settings file holds these ids, inside Qt's record of the docks.
_PANEL_DOCK = "Side panel"
_OUTLINE_DOCK = "Outline"


class Window(QMainWindow):
    """One document, with its canvas and panels. It begins on the start page."""

    closed = Signal()

    def __init__(self, settings: Settings, display: DisplayOptions, draft_folder: DraftFolder) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAcceptDrops(True)
        # Qt's own context menu would offer to hide the toolbar.
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.settings = settings
        self.display = display
        self.requests = Requests(self)
        self.at_start = True
        self.shows_lesson = False  # This stays true when the lesson ends, until another network is opened.
        self._preferences = settings.get()
        self._hidden_by_cover: list[QWidget] | None = None

        self.document = Document(self)
        self.document.view_state.aids = display.aids
        self.drafts = DraftKeeper(self.document, draft_folder.path)
        self._nodes = self.document.network.nodes

        self._add_views(draft_folder)
        self._add_controls()
        self._connect_parts()
        self._show_title()
        if not self.restoreGeometry(self._preferences.geometry):
            self.resize((self.screen().availableSize() - QSize(16, 48)).boundedTo(QSize(1440, 860)))

    def _add_views(self, draft_folder: DraftFolder) -> None:
        """Add the canvas and the panels.

        Whenever a widget gets a new parent, Qt styles it and all within it anew. So each holder is put in
        its place before it is filled.
        """
        self.canvas: Canvas = Canvas(self.document)
        self.saver: Saver = Saver(self, self.canvas, self.settings)
        self.case_files: CaseFiles = CaseFiles(self)
        self.panel: SidePanel = SidePanel(self.document, self._preferences.open_sections())
        self.handover_files: HandoverFiles = HandoverFiles(self.document, self.panel)
        self.lesson = LessonBar(self.document)
        self.evidence_strip: EvidenceStrip = EvidenceStrip(self.document)
        self.evidence_strip.hide()
        self.presentation: Presentation = Presentation(self, self.canvas)
        self._pages = QStackedWidget()
        recovery_bar = RecoveryBar(draft_folder, self.requests)
        layout = column(
            recovery_bar, self.evidence_strip, self.presentation, self._pages, self.lesson, spacing=0
        )
        layout.setStretchFactor(self._pages, 1)
        self.setCentralWidget(holding(layout))
        self.start_page = StartPage(self.settings, self.requests, self.case_files.choose, self.document.jobs)
        self._pages.addWidget(self.start_page)
        self._add_editor_page()
        self._add_docks()
        self.panel.turn_to(Page.SELECTION)

    def _add_editor_page(self) -> None:
        layout = column(spacing=0)
        self._editor_page = holding(layout)
        self._pages.addWidget(self._editor_page)
        self.table_drawer: TableDrawer = TableDrawer(self.canvas, self.panel, self.presentation)
        self.evidence_drawer: EvidenceDrawer = EvidenceDrawer(
            self.canvas, self.panel, self.table_drawer, self.presentation
        )
        self.scrubber: Scrubber = Scrubber(self.document)
        self.version_bar = VersionBar(self.document)
        layout.addWidget(self.version_bar)
        layout.addWidget(self.evidence_drawer.splitter, stretch=1)
        layout.addWidget(self.scrubber)
        self._editor_page.setFocusProxy(self.table_drawer.splitter)

    def _add_docks(self) -> None:
        self.panel_dock: QDockWidget = self._add_dock(
            _PANEL_DOCK,
            "Side panel",
            PanelWithFooter(self.document, self.panel),
            Qt.DockWidgetArea.RightDockWidgetArea,
        )
        self.tabs: PanelTabs = PanelTabs(self.document, self.panel)
        self.panel_dock.setTitleBarWidget(self.tabs)
        self.outline: Outline = Outline(self.document)
        self.outline_dock: QDockWidget = self._add_dock(
            _OUTLINE_DOCK, "Outline", self.outline, Qt.DockWidgetArea.LeftDockWidgetArea
        )

    def _add_dock(self, dock_id: str, title: str, contents: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(title, features=QDockWidget.DockWidgetFeature.DockWidgetClosable)
        dock.setObjectName(dock_id)
        dock.setTitleBarWidget(QWidget())
        self.addDockWidget(area, dock)
        dock.setWidget(contents)
        dock.hide()
        return dock

    def _add_controls(self) -> None:
        self.menus: Menus = Menus(self, self.menuBar())
        self.finder: Finder = Finder(self.canvas, self.menus.commands, self)
        self.toolbar = Toolbar(self.document, self.menus, self.finder, self.canvas)
        self.status = StatusBar(self.canvas, self.menus.actions[PROBLEMS].trigger)
        self.scrubber.add_toggles(self.menus.actions[action] for action in ON_SCRUBBER)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.presentation.furniture = (self.menuBar(), self.status, *self._beside_canvas())
        # The keys must work while a presentation hides the menu bar.
        self.addActions(
            [qt_action for action, qt_action in self.menus.actions.items() if not action.on_canvas]
        )

    def _beside_canvas(self) -> tuple[QWidget, ...]:
        return self.toolbar, self.evidence_strip, self.panel_dock, self.outline_dock

    def _connect_parts(self) -> None:
        self.evidence_strip.page_wanted.connect(self.panel.show_page)
        self.version_bar.page_wanted.connect(lambda: self.panel.show_page(Page.VERSIONS))
        self.version_bar.stop_wanted.connect(lambda: other_version.stop(self.document, self.panel))
        self.scrubber.typing_ended.connect(self.canvas.setFocus)
        self.canvas.naming_begun.connect(self._turn_to_edit)
        self.document.view_state.revealed.connect(lambda: self.panel.turn_to(Page.WHY))
        self.panel.wanted.connect(self._show_panel)
        for signal in (self.panel.page_turned, self.panel_dock.visibilityChanged, self.presentation.toggled):
            signal.connect(self._note_explanation_in_view)
        self.panel.node_wanted.connect(self._show_node)
        self.panel.room_wanted.connect(self._widen_panel)
        self.panel.cases_wanted.connect(self.case_files.choose)
        self.panel.preview_wanted.connect(self.case_files.review)
        self.panel.source_wanted.connect(self.case_files.open_source)
        self.lesson.part_wanted.connect(self.panel.scroll_to)
        self.lesson.facts_wanted.connect(self.panel.show_facts)
        self.presentation.toggled.connect(lambda: self.lesson.set_presented(self.presentation.is_on))
        self.lesson.moved_on.connect(self.canvas.setFocus)
        self.lesson.another_wanted.connect(self.menus.offer_lessons)
        self.outline.value_wanted.connect(lambda: self.panel.reveal(ValueSection).field.setFocus())
        self.outline.shown.connect(lambda key: self.canvas.reveal_items([key]))
        self.document.changed.connect(self._show_title)
        self.document.changed.connect(self._close_outdated_menu)

    @property
    def is_blank(self) -> bool:
        """Whether another network could take this window without anything being lost."""
        return self.at_start or (self.document.network == Network() and not self.document.history.done)

    @property
    def is_covered(self) -> bool:
        return self._hidden_by_cover is not None

    def edit(self, network: Network, origin: Origin = UNTITLED) -> None:
        """Show a network for editing, in place of whatever the window showed. This does not ask to save."""
        self.uncover()
        if self.at_start:
            self._leave_start_page()
        self.lesson.end()
        self.canvas.focus.leave()
        self.shows_lesson = False
        self.document.folder = self.settings.last_folder()
        self.evidence_drawer.close()
        self.table_drawer.start_afresh()
        self.document.reset(network, origin)
        self.tabs.start_afresh()
        if origin.remarks:
            things = counted(len(origin.remarks), "thing")
            self.document.tell(f"The import changed {things}. The side panel says what.")
        self.canvas.fit()
        self.canvas.setFocus()

    def _leave_start_page(self) -> None:
        self.at_start = False
        self._pages.setCurrentWidget(self._editor_page)
        self.toolbar.show()
        self.evidence_strip.show()
        self.panel_dock.show()
        self.restoreState(self._preferences.docks)

    def begin_lesson(self, script: Script, network: Network) -> None:
        self.edit(network, Origin(script.title))
        self.document.set_mode(HIGHLIGHTS[script.highlight])
        self.panel.show_page(Page.SELECTION)
        self.lesson.begin(script)
        self.shows_lesson = True

    def cover_with(self, page: QWidget) -> None:
        """Give the whole window to one page, such as the preview of a file, until `uncover` is called."""
        self.presentation.end()
        if self._hidden_by_cover is None:
            parts = (*self._beside_canvas(), self.lesson)
            self._hidden_by_cover = [part for part in parts if not part.isHidden()]
        for part in self._hidden_by_cover:
            part.hide()
        if self._pages.indexOf(page) < 0:
            self._pages.addWidget(page)
        self._pages.setCurrentWidget(page)
        self.menus.refresh()

    def uncover(self) -> None:
        """Bring back what `cover_with` hid, if anything."""
        if self._hidden_by_cover is not None:
            for part in self._hidden_by_cover:
                part.show()
            self._hidden_by_cover = None
            page = self.start_page if self.at_start else self._editor_page
            self._pages.setCurrentWidget(page)
            page.setFocus()
        self.menus.refresh()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.saver.settle_unsaved_work():
            event.ignore()
            return
        self.presentation.end()
        self.uncover()
        self.drafts.discard()
        self.handover_files.stop()
        self.saver.await_exports()
        self.document.jobs.close()
        if not self.at_start:
            self.settings.update(
                geometry=bytes(self.saveGeometry().data()),
                docks=bytes(self.saveState().data()),
                sections=self.panel.opened(),
            )
        self.closed.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # A move would have the file manager delete the file.
        event.accept()
        for path in _local_files(event.mimeData()):
            self.requests.open_file.emit(path)

    def _show_panel(self) -> None:
        self.presentation.end()
        self.panel_dock.show()

    def _turn_to_edit(self) -> None:
        """Turn to the Edit tab, unless the user is at work on a page that they opened."""
        if self.panel.page in TABS:
            self.panel.turn_to(Page.SELECTION)

    def _note_explanation_in_view(self) -> None:
        is_in_panel = self.panel.page is Page.WHY and not self.panel_dock.isHidden()
        self.document.view_state.set_shows_explanation(is_in_panel or self.presentation.is_on)
        if is_long(self.document.network.flat.nodes):
            self.document.announce()  # Some of its analyses run only while they are in view.

    def _show_node(self, key: Id) -> None:
        """Go to a node that the panel names. The list that named it keeps the focus, unless it has gone."""
        asking = self.focusWidget()
        self.canvas.go_to([key])
        if self.panel.page in (Page.SELECTION, Page.WHY):
            return
        if isinstance(asking, QAbstractItemView) and asking.isVisible():
            asking.setFocus()

    def _close_outdated_menu(self) -> None:
        """Close an open menu when the nodes change, as when learning ends: it speaks of the old ones."""
        menu = QApplication.activePopupWidget()
        if menu and self._nodes is not self.document.network.nodes and self.isActiveWindow():
            menu.close()
        self._nodes = self.document.network.nodes

    def _widen_panel(self, pixels: int) -> None:
        if pixels > 0:
            pixels += 12  # A scroll bar may yet take its share.
        width = min(self.panel_dock.width() + pixels, self.width() * 3 // 4)
        self.resizeDocks([self.panel_dock], [width], Qt.Orientation.Horizontal)

    def _show_title(self) -> None:
        # Qt replaces [*] with its mark for unsaved changes, unless it is doubled.
        name = self.document.name.replace("[*]", "[*][*]")
        self.setWindowTitle("bayesgui[*]" if self.at_start else f"{name}[*] – bayesgui")
        self.setWindowModified(self.document.modified)


def _local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
