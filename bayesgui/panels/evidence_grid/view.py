"""The evidence grid's table: typing, clearing and copying."""

from functools import partial

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QCompleter, QLineEdit, QStyleOptionViewItem, QWidget

from bayesgui.document import Document
from bayesgui.formats import spreadsheet
from bayesgui.formats.typed import is_number
from bayesgui.model import Finding
from bayesgui.model.edits.series import set_findings
from bayesgui.panels.evidence_grid.model import EvidenceModel
from bayesgui.widgets.basics import literal, styled, transient_menu
from bayesgui.widgets.grids.grid import ROW_HEIGHT, GridView
from bayesgui.widgets.grids.grid_cells import PADDING, CellDelegate
from bayesgui.widgets.grids.grid_model import AnyIndex, text_width
from bayesgui.widgets.lists import ENTER_KEYS
from bayesgui.wording import local_notation

# The clipboard has this type for cells that were copied without headings, and so are laid out as the grid is.
OWN_CELLS = "application/x-bayesgui-findings"
_ROW_HEIGHT = 26
_NARROWEST = 60
_WIDEST = 150
_MOST_STATES_IN_MENU = 30
_Standard = QKeySequence.StandardKey


class EvidenceView(GridView):
    """It takes the keys for Copy, Cut, Paste and Delete, which elsewhere act on the selected nodes."""

    grid: EvidenceModel
    paste_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(EvidenceModel(document), "Findings by step")
        self._document = document
        self.setItemDelegate(_CompletingDelegate(self))
        self.verticalHeader().show()
        self.fill_its_place(_ROW_HEIGHT)
        self.horizontalHeader().setFixedHeight(ROW_HEIGHT)
        self.setMinimumHeight(self.height_for(1))
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerItem)
        self.setShowGrid(True)
        styled(self, "ruled")
        triggers = QAbstractItemView.EditTrigger
        self.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed)

    def fit(self) -> None:
        """Give all the steps one width, which suits the longest state and the last heading."""
        self._fitted_width = self.width()
        rows, steps = self.grid.shape
        if not rows:
            return
        texts = [self.grid.heading(steps - 1, True).text]
        for node in self.grid.nodes:
            texts.append("-000.000" if node.is_quantity else f"({max(node.states, key=len)})")
        width = max(text_width(text, True) for text in texts) + 2 * PADDING + 4
        self.horizontalHeader().setDefaultSectionSize(min(max(width, _NARROWEST), _WIDEST))
        names = max(text_width(self.grid.row_name(row), False) for row in range(rows))
        self.verticalHeader().setFixedWidth(min(names + 3 * PADDING, 220))

    def height_for(self, rows: int) -> int:
        return ROW_HEIGHT + rows * _ROW_HEIGHT + 2 * self.frameWidth() + self._scroll_bar_thickness()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = _Standard.Copy, _Standard.Cut, _Standard.Paste, _Standard.SelectAll
            if any(map(event.matches, keys)) or _is_delete(event):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(_Standard.Copy):
            self.copy()
        elif event.matches(_Standard.Cut):
            self.copy()
            self.clear_selected()
        elif event.matches(_Standard.Paste):
            self.paste_wanted.emit()
        elif _is_delete(event):
            self.clear_selected()
        elif event.key() in ENTER_KEYS and self.state() is not QAbstractItemView.State.EditingState:
            if self.currentIndex().isValid():
                self.edit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        current = self.currentIndex()
        if not current.isValid():
            return
        node = self.grid.nodes[current.row()]
        menu = transient_menu(self)
        if not node.is_quantity:
            for state, name in enumerate(node.states[:_MOST_STATES_IN_MENU]):
                menu.addAction(literal(name), partial(self.fill_selected, Finding.of_state(node, state)))
            menu.addSeparator()
        menu.addAction("Copy", self.copy)
        menu.addAction("Copy all, with headings", partial(self._copy_with_headings, *self._everything()))
        menu.addAction("Paste", self.paste_wanted.emit)
        menu.addAction("Clear", self.clear_selected)
        menu.popup(self._menu_place(event))

    def selected_block(self) -> tuple[range, range]:
        """Return the rows and the steps that are selected, or else those of the current cell."""
        selection = self.selectionModel().selection()
        parts = [selection.at(place) for place in range(selection.count())]
        if not parts:
            current = self.currentIndex()
            return range(current.row(), current.row() + 1), range(current.column(), current.column() + 1)
        rows = range(min(part.top() for part in parts), max(part.bottom() for part in parts) + 1)
        return rows, range(min(part.left() for part in parts), max(part.right() for part in parts) + 1)

    def clear_selected(self) -> None:
        rows, steps = self.selected_block()
        blanks = dict.fromkeys(self.grid.key(row, step) for row in rows for step in steps)
        self._document.apply("Retract evidence", partial(set_findings, findings=blanks))

    def fill_selected(self, finding: Finding) -> None:
        """Give the current node this finding at all the selected steps."""
        _, steps = self.selected_block()
        findings = {self.grid.key(self.currentIndex().row(), step): finding for step in steps}
        self._document.apply("Change evidence", partial(set_findings, findings=findings))

    def copy(self) -> None:
        """Copy the selected cells. The whole grid comes with its headings."""
        rows, steps = self.selected_block()
        if (rows, steps) == self._everything():
            self._copy_with_headings(rows, steps)
            return
        data = QMimeData()
        data.setText(
            spreadsheet.to_text((self._copied_row(row, steps) for row in rows), local_notation().point)
        )
        data.setData(OWN_CELLS, b"1")
        QGuiApplication.clipboard().setMimeData(data)

    def _everything(self) -> tuple[range, range]:
        rows, steps = self.grid.shape
        return range(rows), range(steps)

    def _copy_with_headings(self, rows: range, steps: range) -> None:
        """Copy the cells with the steps going down, since a spreadsheet has more rows than columns."""
        step_name = self._document.network.nodes.timeline.step_name
        columns: list[list[str | float]] = [[step_name, *steps]]
        for row in rows:
            node = self.grid.nodes[row]
            is_namesake = node.id in self._document.names.distinct
            columns.append([node.name if is_namesake else node.label, *self._copied_row(row, steps)])
        QGuiApplication.clipboard().setText(
            spreadsheet.to_text(zip(*columns, strict=True), local_notation().point)
        )
        self._document.tell("Copied all the findings, with a row for each step.")

    def _copied_row(self, row: int, steps: range) -> list[str | float]:
        """Return the cells' texts. A value stays a number, so that a spreadsheet takes -5 as one."""
        cells: list[str | float] = []
        for step in steps:
            text = self.grid.text(row, step)
            finding = self._document.network.evidence.get(self.grid.key(row, step))
            if finding is not None and finding.value is not None and is_number(text):
                cells.append(finding.value)
            else:
                cells.append(text)
        return cells

    def _menu_place(self, event: QContextMenuEvent) -> QPoint:
        if event.reason() is QContextMenuEvent.Reason.Mouse:
            return event.globalPos()
        return self.viewport().mapToGlobal(self.visualRect(self.currentIndex()).bottomLeft())


class _CompletingDelegate(CellDelegate):
    """Completes a state's name as it is typed."""

    _view: EvidenceView

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: AnyIndex) -> QWidget:
        field = super().createEditor(parent, option, index)
        self._view.grid.typed_row = index.row()
        node = self._view.grid.nodes[index.row()]
        # Where numbers can be typed, 1 must not turn into the state "10 to 20".
        if isinstance(field, QLineEdit) and not node.spans:
            completer = QCompleter(sorted(node.states, key=len), field)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            completer.setCompletionMode(QCompleter.CompletionMode.InlineCompletion)
            field.setCompleter(completer)
            # Completing sets the field's text just after this signal, which marks it as never typed in.
            mark_typed = partial(field.setModified, True)
            completer.highlighted.connect(lambda _: QTimer.singleShot(0, field, mark_typed))
        return field

    def setEditorData(self, editor: QWidget, index: AnyIndex) -> None:
        """Fill the field, unless it is being typed in: an answer that arrives must not undo that."""
        if not (isinstance(editor, QLineEdit) and editor.isModified()):
            super().setEditorData(editor, index)


def _is_delete(event: QKeyEvent) -> bool:
    return event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and not event.matches(_Standard.Cut)
