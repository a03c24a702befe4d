"""The panel beside the canvas, which shows the sections of one page."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QLayout, QScrollArea, QToolButton, QWidget

from bayesgui.document import Document
from bayesgui.document.view_state import Page
from bayesgui.lessons import vocabulary
from bayesgui.lessons.vocabulary import PARTS
from bayesgui.model import Id
from bayesgui.panels.analyse.decision_links import DecisionLinksSection
from bayesgui.panels.analyse.sensitivity import SensitivitySection
from bayesgui.panels.data.source import SourceSection
from bayesgui.panels.explain.estimate import EstimateSection
from bayesgui.panels.explain.further import FurtherSection
from bayesgui.panels.handover.contents import ReportPartsSection
from bayesgui.panels.handover.section import HandoverSection
from bayesgui.panels.pages import PAGES, TABS, home_of
from bayesgui.panels.section import Section
from bayesgui.panels.table.model import TableCell
from bayesgui.panels.table.section import OpenedTableSection, TableSection
from bayesgui.widgets.basics import STRETCH, column, holding, label, link, row, takes_tab

AnySection = TypeVar("AnySection", bound=Section)

_MS_BETWEEN_SECTIONS = 40


class SidePanel(QScrollArea):
    """Shows one page of sections at a time. A page is built when it is first turned to, the first too."""

    wanted = Signal()
    turning = Signal()  # A page is about to be laid out, so any section that is lent must come back.
    page_turned = Signal(Page)
    # These pass the sections' requests on to the window.
    node_wanted = Signal(object)
    room_wanted = Signal(int)
    cases_wanted = Signal()
    preview_wanted = Signal()
    source_wanted = Signal(bool)
    handover_wanted = Signal(str)
    worksheet_wanted = Signal()
    stop_wanted = Signal()

    def __init__(self, document: Document, opened: Mapping[str, bool]) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumWidth(340)
        self._document = document
        self._opened = dict(opened)
        self._sections: dict[type[Section], Section] = {}
        self.page = Page.SELECTION
        self._last_home = Page.SELECTION  # Closing a page goes back to this one.
        self._scroll_target = ""
        self._scroll_timer = QTimer(self, singleShot=True, interval=120)
        self._scroll_timer.timeout.connect(self._scroll_to_target)
        self._title = label(kind="title", wrap=False)
        close = link("Close", self._close_page)
        self._header = holding(row(self._title, STRETCH, close))
        self._stack = column(spacing=12)
        self._layout = column(self._header, self._stack, STRETCH, spacing=10, margins=(16, 10))
        self._contents = holding(self._layout)
        self.setWidget(self._contents)
        document.changed.connect(self._follow)

    def sizeHint(self) -> QSize:
        return QSize(410, 600)

    def opened(self) -> dict[str, bool]:
        """Return whether each section is open, by its id."""
        built = {section.id: section.is_open for section in self._sections.values() if section.id}
        return self._opened | built

    def show_page(self, page: Page) -> None:
        """Turn to a page, and ask for the panel to be shown if it is closed."""
        self.wanted.emit()
        self.turn_to(page)

    def turn_to(self, page: Page) -> None:
        """Turn to a page, whether or not the panel is in view."""
        self.turning.emit()
        is_new = page != self.page
        if page in TABS:
            self._last_home = page
        self.page = page
        self._title.setText(page.label)
        self._header.setVisible(page not in TABS)
        sections = [self.section(kind) for kind in PAGES[page]]
        for place, section in enumerate(sections):
            self._stack.removeWidget(section)  # A section that is on several pages has its own place on each.
            self._stack.insertWidget(place, section)
        for kind, section in self._sections.items():
            section.on_page = kind in PAGES[page]
        self._document.view_state.set_reporting(page is Page.HANDOVER)
        self._follow()
        # This comes last, since hiding the section with the focus passes the focus on, and that scrolls.
        if is_new:
            self.verticalScrollBar().setValue(0)
        self._document.view_state.publish(page=page.value)
        self.page_turned.emit(page)

    def build_ahead(self, page: Page, delay_ms: int) -> None:
        """Build a page's sections after a while and one at a time, so that turning to it is quick."""
        for turn, kind in enumerate(PAGES[page]):
            QTimer.singleShot(delay_ms + turn * _MS_BETWEEN_SECTIONS, self, partial(self.section, kind))

    def section(self, kind: type[AnySection]) -> AnySection:
        """Return the one section of this class, and build it if this is the first call."""
        if kind not in self._sections:
            self._build(kind)
        section = self._sections[kind]
        assert isinstance(section, kind)
        return section

    def reveal(self, kind: type[AnySection]) -> AnySection:
        """Open a section, scroll to it and return it. The page turns only if the section is not on it."""
        pages = [page for page in PAGES if kind in PAGES[page]]
        self.show_page(self.page if self.page in pages else pages[0])
        section = self.section(kind)
        section.set_open(True)
        self._show_part(section)
        return section

    def _show_part(self, part: QWidget) -> None:
        # Scrolling needs the new height now, but Qt would set it only later.
        self._layout.activate()
        height = self._layout.totalHeightForWidth(self._contents.width())
        self._contents.resize(self._contents.size().expandedTo(QSize(0, height)))
        self.ensureWidgetVisible(part, 0, 10)

    @contextmanager
    def lending(self, kind: type[Section], holder: QLayout) -> Iterator[Section]:
        """Move a section that is not on the page into another layout for a while, and have it work there.

        It is unfolded meanwhile, and its requests to the window are not heard.
        """
        section = self.section(kind)
        was_open = section.is_open
        holder.addWidget(section)
        section.blockSignals(True)
        section.on_page = True
        try:
            section.set_open(True)
            yield section
        finally:
            section.on_page = False
            self._stack.addWidget(section)
            section.set_open(was_open)
            section.blockSignals(False)

    def take_focus(self, page: Page | None = None) -> None:
        """Turn to `page` if one is given, and move the focus here, so that typing never edits the canvas.

        On a page that was asked for, the focus skips headings and links, and goes to the first control.
        It skips the selected node's table too, where a stray key would change the model.
        """
        self.show_page(self.page if page is None else page)
        self._layout.activate()
        stops = self._tab_stops()
        table = self.section(TableSection)
        controls = [stop for stop in stops if not (isinstance(stop, QToolButton) or table.isAncestorOf(stop))]
        if controls and page is not None and page not in TABS:
            self._focus(controls[0])
        elif stops:
            self._focus(stops[0])

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Make Tab go from top to bottom as the page stands, whatever the order in which it was built."""
        stops = self._tab_stops()
        current = self.focusWidget()
        if current is None or current not in stops:
            return super().focusNextPrevChild(forwards)
        step = 1 if forwards else -1
        self._focus(stops[(stops.index(current) + step) % len(stops)])
        return True

    def scroll_to(self, name: str) -> None:
        """Turn to the tab with the part that a lesson calls `name`, and scroll to it once it is laid out."""
        homes = [home for home in TABS if any(kind.id == PARTS.get(name) for kind in PAGES[home])]
        if homes and self.page in TABS and self.page not in homes:
            self.turn_to(homes[0])
        for section in self._sections.values():
            if section.on_page and section.id == PARTS.get(name) and not section.is_open:
                section.set_open(True)
        self._scroll_target = name
        if name:
            self._scroll_timer.start()

    def show_facts(self, facts: Mapping[str, str | float]) -> None:
        """Open the page that a lesson's step asks for, and fill it in as the student would have."""
        for page in Page:
            if page.value == vocabulary.PAGES.get(str(facts.get("page"))):
                self.turn_to(page)
        for kind in PAGES[self.page]:
            self.section(kind).take_facts(facts)

    def _close_page(self) -> None:
        self.page_turned.emit(home_of(self.page))  # The page's tab must not come back with it.
        self.turn_to(self._last_home)

    def _build(self, kind: type[Section]) -> None:
        section = kind(self._document)
        self._sections[kind] = section
        self._stack.addWidget(section)
        section.set_open(self._opened.get(section.id, section.starts_open))
        section.go_to.connect(self._go_to)
        section.cell_wanted.connect(self._open_cell)
        section.room_wanted.connect(self.room_wanted)
        section.page_wanted.connect(self.show_page)
        section.part_wanted.connect(self._show_part)
        section.scroll_wanted.connect(self.scroll_to)
        if isinstance(section, TableSection):
            section.estimate_wanted.connect(self._estimate)
        if isinstance(section, DecisionLinksSection):
            section.tornado_wanted.connect(self._show_tornado)
        if isinstance(section, FurtherSection):
            section.worksheet_wanted.connect(self.worksheet_wanted)
        if isinstance(section, HandoverSection):
            section.save_wanted.connect(self.handover_wanted)
            section.stop_wanted.connect(self.stop_wanted)
        if isinstance(section, ReportPartsSection):
            section.find_section = self.section
        if isinstance(section, SourceSection):
            section.file_wanted.connect(self.cases_wanted)
            section.preview_wanted.connect(self.preview_wanted)
            section.source_wanted.connect(self.source_wanted)

    def _focus(self, widget: QWidget) -> None:
        widget.setFocus(Qt.FocusReason.TabFocusReason)
        self.ensureWidgetVisible(widget)

    def _tab_stops(self) -> list[QWidget]:
        """Return the widgets that Tab can reach, in reading order."""

        def reading_order(widget: QWidget) -> tuple[int, int]:
            # Widgets on one line differ in height, so the middles of their first lines are rounded.
            first_line = widget.mapTo(self._contents, QPoint(0, min(widget.height() // 2, 14)))
            return round(first_line.y() / 12), first_line.x()

        return sorted(filter(takes_tab, self._contents.findChildren(QWidget)), key=reading_order)

    def _scroll_to_target(self) -> None:
        # A lesson may also name a part that has no id, by its accessible name.
        name = self._scroll_target
        part_id = PARTS.get(name)
        for part in self._contents.findChildren(QWidget):
            if part.isVisible() and (part.objectName() == part_id or part.accessibleName() == name):
                top = part.mapTo(self._contents, QPoint()).y()
                # A page's first section comes with the page's title, which would otherwise be cut in half.
                is_first = self._header.isVisible() and top < 3 * self._header.height()
                self.verticalScrollBar().setValue(0 if is_first else top - 8)
                return

    def _show_tornado(self) -> None:
        self.show_page(Page.SENSITIVITY)
        self.section(SensitivitySection).target_utility()

    def _estimate(self, cell: TableCell) -> None:
        self.reveal(EstimateSection).estimate_cell(cell)

    def _open_cell(self, key: Id | None, row: int, state: int) -> None:
        if key is not None:
            self.node_wanted.emit(key)
        self.section(OpenedTableSection).open_cell(key, row, state)

    def _go_to(self, key: Id, row: int) -> None:
        self.node_wanted.emit(key)
        if row >= 0:
            self.reveal(TableSection).focus_row(row)

    def _follow(self) -> None:
        for section in list(self._sections.values()):  # One section may have another built as it follows.
            section.follow()
