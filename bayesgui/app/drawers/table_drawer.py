"""Decides when the selected node's table is in the drawer."""

from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from bayesgui.app.drawers.shrinking import keep_selection_in_view, would_move
from bayesgui.app.presentation import Presentation
from bayesgui.canvas import Canvas
from bayesgui.document.view_state import Page
from bayesgui.model import Id
from bayesgui.panels.explain.estimate import EstimateSection
from bayesgui.panels.pages import PAGES
from bayesgui.panels.side_panel import SidePanel
from bayesgui.panels.table.in_drawer import DrawerTable
from bayesgui.panels.table.model import TableCell
from bayesgui.panels.table.section import TableSection
from bayesgui.widgets.basics import holds_focus, take_typed_text
from bayesgui.widgets.drawer import Drawer, DrawerSplitter

# A drawer that must leave the selected card in view is tried at heights this far apart.
_HEIGHT_STEP = 12


class TableDrawer(QObject):
    """Opens the drawer on request, or when a section of the side panel shows a table too large for it.

    It is no taller than its table needs. Once the user has asked for it or worked in it, it stays, whatever
    is selected. Until then, a table that fits the side panel goes back there.
    Once the user has closed it, it opens only on request.
    """

    def __init__(self, canvas: Canvas, panel: SidePanel, presentation: Presentation) -> None:
        super().__init__(canvas)
        self._document = canvas.document
        self._canvas = canvas
        self._panel = panel
        self._presentation = presentation
        self._is_dismissed = False
        self._is_held_back = False
        self._is_in_use = False  # The user has asked for the drawer, or has worked in it.
        self._sized_for: Id | None = None  # The drawer has its height for this node's table.
        self._dragged_for: Id | None = None  # The user chose the height with this node's table in view.
        self._sections: list[TableSection] = []
        self.drawer = Drawer(canvas)
        self.splitter = DrawerSplitter(canvas, self.drawer)
        self.table = DrawerTable(self._document)
        self.drawer.hold(self.table.heading, self.table.page)
        self._pause = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._pause.timeout.connect(self._act_after_pause)

        self.drawer.close_wanted.connect(self.dismiss)
        self.drawer.rearranged.connect(self._fit_height)
        self.splitter.splitterMoved.connect(self._follow_grip)
        self.table.estimate_wanted.connect(self._estimate)
        self._document.changed.connect(self._follow)
        self._document.formula_wanted.connect(self.edit_table)
        panel.page_turned.connect(self._follow_page)
        presentation.toggled.connect(self.drawer.set_put_away)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._note_focus)

    @property
    def is_open(self) -> bool:
        return self.drawer.is_open

    def start_afresh(self) -> None:
        """Close the drawer for a network that was just opened."""
        self._close()
        self._is_dismissed = False

    def toggle(self) -> None:
        if self.is_open and not self._presentation.is_on:
            self.dismiss()
        else:
            self._open_on_request(self._panel.section(TableSection))

    def edit_table(self) -> None:
        """Put the keyboard in the selected node's table: in the drawer if that is open or is needed."""
        section = self._panel.section(TableSection)
        if self.is_open or section.is_too_large():
            self._open_on_request(section)
        else:
            self._panel.reveal(TableSection).focus_row(0)

    def set_held_back(self, is_held_back: bool) -> None:
        """Close the drawer and keep it from opening by itself while another has its place, or end that."""
        self._is_held_back = is_held_back
        if is_held_back:
            self._close()

    def dismiss(self) -> None:
        """Close the drawer at the user's wish."""
        self._is_dismissed = True
        self._close()

    def _open_on_request(self, source: TableSection) -> None:
        self._presentation.end()
        self._is_dismissed = False
        self._open(source)
        self._is_in_use = True
        self.table.take_focus()

    def _open_at_cell(self, source: TableSection, table_row: int, state: int) -> None:
        self._open_on_request(source)
        self.table.focus_cell(table_row, state)

    def _open(self, source: TableSection) -> None:
        if self.is_open:
            return
        take_typed_text()
        self._canvas.is_fitted = False  # Otherwise the canvas would zoom out as it shrinks.
        self.table.fit_width(self.splitter.width())
        self.drawer.open()
        self._move_table()
        self.splitter.set_drawer_height(self.splitter.tallest_drawer)
        self.table.continue_from(source)
        self.table.follow()
        self._sized_for = self._selected_key()
        self.splitter.set_drawer_height(self._wanted_height())
        keep_selection_in_view(self._canvas)

    def _selected_key(self) -> Id | None:
        node = self._document.node
        return node.id if node else None

    def _wanted_height(self) -> int:
        """Return what the table needs, up to the height that the user has dragged, or else to half."""
        tallest = self.splitter.tallest_drawer
        if self._dragged_for is not None and self._dragged_for == self._selected_key():
            return tallest
        return min(self.drawer.needed_height(self.splitter.width()), tallest)

    def _fit_height(self, has_paused: bool = False) -> None:
        """Fit the open drawer to its table. It shrinks only for another table, so that editing moves less."""
        if not self.drawer.isVisible():
            return
        key = self._selected_key()
        is_other_table = key != self._sized_for
        self._sized_for = key
        height = self._wanted_height()
        if height > self.drawer.height():
            self._grow_to(height, has_paused)
        elif is_other_table:
            self.splitter.set_drawer_height(height)

    def _grow_to(self, height: int, has_paused: bool) -> None:
        """Make the drawer taller. Only a table that is too large for the side panel may pan the canvas."""
        if self._is_canvas_busy():
            self._pause.start()
        elif not self._panel.section(TableSection).is_too_large():
            while height > self.drawer.height() and self._would_move(height):
                height -= _HEIGHT_STEP
            self.splitter.set_drawer_height(max(height, self.drawer.height()))
        elif not has_paused and self._canvas.pointer is not None and self._would_move(height):
            self._pause.start()  # This may be the first click of a double-click.
        else:
            self.splitter.set_drawer_height(height)
            keep_selection_in_view(self._canvas)

    def _would_move(self, drawer_height: int) -> bool:
        return would_move(self._canvas, self.splitter.room_above(drawer_height))

    def _close(self) -> None:
        if not self.is_open:
            return
        take_typed_text()
        self.drawer.shut()
        self._is_in_use = False
        for section in self._sections:
            section.continue_from(self.table)
        self._move_table()
        self.table.follow()

    def _move_table(self) -> None:
        """Show the table in the drawer or in the side panel, as the drawer is open or not."""
        self.table.on_page = self.is_open
        for section in self._sections:
            section.is_in_drawer = self.is_open
            section.follow()

    def _follow(self) -> None:
        if self._document.network.is_graph or self._can_return_to_panel():
            self._close()
        if self.is_open:
            self.table.follow()
            self._fit_height()
            return
        section = self._outgrown_section()
        if section is None:
            return
        # The second click of a double-click must find the card where the first one did.
        may_be_clicking = self._canvas.pointer is not None
        if self._is_canvas_busy() or (may_be_clicking and self._would_move(self.splitter.tallest_drawer)):
            self._pause.start()
        else:
            self._open(section)

    def _can_return_to_panel(self) -> bool:
        """Return True if the drawer opened by itself, and the side panel has room for the present table."""
        if not self.is_open or self._is_in_use:
            return False
        shown = (section for section in self._sections if section.isVisible() and section.is_open)
        return any(section.applies() and not section.is_too_large() for section in shown)

    def _act_after_pause(self) -> None:
        self._fit_height(has_paused=True)
        section = self._outgrown_section()
        if section is None:
            return
        if self._is_canvas_busy():
            self._pause.start()
        else:
            self._open(section)

    def _outgrown_section(self) -> TableSection | None:
        """Return the section in view whose table should now move to the drawer by itself, if there is one."""
        if self.is_open or self._is_dismissed or self._is_held_back:
            return None
        for section in self._sections:
            is_shown = section.isVisible() and section.is_open
            if is_shown and not holds_focus(section) and section.is_too_large():
                return section
        return None

    def _follow_page(self, page: Page) -> None:
        for kind in PAGES[page]:
            if issubclass(kind, TableSection):
                self._adopt(self._panel.section(kind))
        if page is Page.WHY and not self._is_in_use:
            self._close()  # Whoever reads explanations has more use for the canvas.
        self._follow()

    def _adopt(self, section: TableSection) -> None:
        if section in self._sections:
            return
        self._sections.append(section)
        section.drawer_wanted.connect(partial(self._open_on_request, section))
        section.cell_wanted_in_drawer.connect(partial(self._open_at_cell, section))
        section.return_wanted.connect(self.dismiss)
        section.is_in_drawer = self.is_open
        section.follow()

    def _follow_grip(self) -> None:
        self._dragged_for = self._selected_key()
        self._is_in_use = True
        keep_selection_in_view(self._canvas)

    def _note_focus(self) -> None:
        if self.is_open and holds_focus(self.drawer):
            self._is_in_use = True

    def _estimate(self, cell: TableCell) -> None:
        self._panel.reveal(EstimateSection).estimate_cell(cell)

    def _is_canvas_busy(self) -> bool:
        return self._canvas.gesture is not None or self._canvas.editor.field is not None
