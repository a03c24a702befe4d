"""A file of cases as it was understood, shown in place of the canvas until the user goes on."""

from dataclasses import replace
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from bayesgui.cases.matching import Matching, match
from bayesgui.cases.records import Options, read_records
from bayesgui.cases.uses import MISSING, Role, Use
from bayesgui.document import Document
from bayesgui.errors import BayesError
from bayesgui.inference import Progress
from bayesgui.panels.data.column import ColumnEditor
from bayesgui.widgets.basics import STRETCH, button, column, holding, label, link, row, show_text, styled
from bayesgui.widgets.choice import Choice
from bayesgui.widgets.grid import ResultView
from bayesgui.widgets.grid_model import Cell
from bayesgui.wording import counted

_LANE, _SHOWN_ROWS, _SHOWN_COLUMNS = "cases", 50, 100
_FORMS: dict[str, dict[Any, str]] = {
    "header": {0: "No header", **{line: f"Header on line {line}" for line in range(1, 31)}},
    "decimal": {None: "Decimal mark: found", ".": "Decimal point", ",": "Decimal comma"},
    "encoding": {
        None: "Western or Unicode text",
        "cp1250": "Central European",
        "cp1251": "Cyrillic",
        "cp1253": "Greek",
        "cp1254": "Turkish",
        "cp1255": "Hebrew",
        "cp1256": "Arabic",
        "cp932": "Japanese",
        "gb18030": "Chinese",
        "cp949": "Korean",
        "mac_roman": "Old Mac",
    },
}


class Outcome(Enum):
    CANCELLED = "Cancel"
    KEPT = "Use these cases"
    LEARN = "Learn"
    ELSEWHERE = "Make a new network from this file instead"


class Preview(QWidget):
    closed = Signal(Outcome)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self.path, self._options, self._chosen = document, Path(), Options(), 0
        self.matching: Matching | None = None
        self._title = label(kind="title")
        self.summary = label(kind="muted")
        self.problem = label(kind="refusal")
        self.failure, self.main = label(kind="refusal"), Outcome.LEARN
        self.forms = {name: Choice[Any](name.title()) for name in ("sheet", *_FORMS)}
        for name, choice in self.forms.items():
            choice.setMinimumContentsLength(16)
            choice.activated.connect(
                lambda _, name=name, choice=choice: self.read(
                    self.path, replace(self._options, **{name: choice.key})
                )
            )
        self.columns = ResultView("Columns", most_rows=11)
        self.editor = ColumnEditor()
        self.rows = ResultView("First rows", most_rows=5)
        self.remarks = label(kind="warning")
        both = row(holding(column(self.columns, self.remarks, STRETCH)), self.editor, spacing=24)
        both.setStretch(0, 1)
        both.setStretch(1, 1)
        self._body = holding(column(both, self.rows, STRETCH, spacing=12))
        self._go = {each: button(each.value, partial(self.closed.emit, each)) for each in list(Outcome)[:3]}
        self._elsewhere = link(Outcome.ELSEWHERE.value, partial(self.closed.emit, Outcome.ELSEWHERE))
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setWidget(holding(column(self._body, STRETCH)))
        top = row(column(self._title, self.summary, spacing=0), *self.forms.values())
        foot = row(holding(column(self.problem)), self._elsewhere, *self._go.values(), spacing=10)
        for line in (top, foot):
            line.setStretch(0, 1)
        self.setLayout(column(top, self.failure, scroller, foot, spacing=12, margins=(20, 14)))
        self.columns.selectionModel().currentRowChanged.connect(self._choose)
        self.editor.mended.connect(self._mend)

    def read(self, path: Path, options: Options) -> None:
        nodes = self._document.network.nodes
        self.path, self._options = path, options
        self._show(None, "Reading…")
        earlier = self._document.data.matching

        def work(progress: Progress) -> Matching:
            found = match(read_records(path, options, nodes, progress), nodes)
            return found.mended_like(earlier) if earlier else found

        self._document.jobs.submit(
            _LANE,
            work,
            self.show_matching,
            lambda error: self._show(None, "", error),
            f"Reading {path.name}",
        )

    def show_matching(self, matching: Matching) -> None:
        self.path, self._options = matching.records.path, matching.records.options
        self._chosen = max(
            range(len(matching.uses)),
            key=lambda i: (bool(matching.uses[i].unmatched), matching.uses[i].is_node),
        )
        self._show(
            matching, f"{counted(len(matching.records), 'row')} · {counted(len(matching.uses), 'column')}"
        )
        self._fill_rows(matching)
        self.columns.setCurrentIndex(self.columns.grid.index(self._chosen, 0))
        (self._go[self.main] if self._go[self.main].isEnabled() else self.columns).setFocus()

    def forget(self) -> None:
        self._document.jobs.forget(_LANE)
        self.matching = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.closed.emit(Outcome.CANCELLED)
        else:
            super().keyPressEvent(event)

    def _show(self, matching: Matching | None, summary: str, error: BayesError | None = None) -> None:
        self.matching, nodes = matching, self._document.network.nodes
        self._title.setText(self.path.name)
        self.summary.setText(summary)
        sheets = {name: name for name in matching.records.sheets} if matching else {}
        for name, options in _FORMS.items():
            found = (
                (matching.records.header_line or 0)
                if matching and name == "header"
                else getattr(self._options, name)
            )
            self.forms[name].offer(
                options if found in options else {found: "Header: found", **options}, found
            )
        self.forms["sheet"].setVisible(len(sheets) > 1)
        self.forms["encoding"].setVisible(not sheets)
        self._body.setVisible(matching is not None)
        if matching:
            if sheets:
                self.forms["sheet"].offer(sheets, matching.records.sheet)
            headings = [Cell("Column", left=True), Cell("Used as", left=True), Cell("States"), Cell("Blank")]
            self.columns.fill(
                headings, [_line(use, use is matching.uses[self._chosen]) for use in matching.uses]
            )
            self.editor.show_use(matching.uses[self._chosen], nodes)
            self.remarks.setText("\n".join(matching.remarks[:12]))
            error = matching.problem()
        show_text(self.problem if matching else self.failure, str(error or "")[:400])
        (self.failure if matching else self.problem).hide()
        drawn = any(node.parents for node in nodes.values())
        self._go[Outcome.LEARN].setText("Learn the tables…" if drawn else "Learn a network")
        self._go[Outcome.KEPT].setText(
            "Only add the nodes" if matching and matching.new_nodes else "Use these cases"
        )
        for each in (Outcome.KEPT, Outcome.LEARN):
            styled(self._go[each], "primary" * (each is self.main))
            self._go[each].setEnabled(matching is not None and error is None)
        self._elsewhere.setVisible(bool(nodes))

    def _fill_rows(self, matching: Matching) -> None:
        columns = matching.records.columns[:_SHOWN_COLUMNS]
        lines = matching.records.lines[:_SHOWN_ROWS].tolist()
        self.rows.fill(
            [Cell("Line"), *(Cell(each.name, left=True) for each in columns)],
            [
                [
                    Cell(str(line), tone="muted"),
                    *(Cell(each.values[each.codes[i]][:60], left=True) for each in columns),
                ]
                for i, line in enumerate(lines)
            ],
        )

    def _choose(self, index: QModelIndex) -> None:
        if self.matching and index.isValid() and index.row() != self._chosen:
            self._chosen = index.row()
            self._show(self.matching, self.summary.text())

    def _mend(self, use: Use) -> None:
        if self.matching:
            self._show(self.matching.with_use(use), self.summary.text())


def _line(use: Use, chosen: bool) -> list[Cell]:
    name = Cell(use.column.name, left=True, bold=chosen, tone="accent" if chosen else "text")
    if not use.is_node or use.node is None or use.states is None:
        return [name, Cell(use.role.value, tone="muted", left=True), Cell(""), Cell("")]
    used = Cell(f"the node {use.node.label}" if use.role is Role.NODE else use.role.value, left=True)
    if use.unmatched:
        used = Cell(
            f"! no state in {counted(int(use.column.counts[use.unmatched].sum()), 'row')}",
            tone="danger",
            left=True,
        )
    blank = int(use.column.counts[use.states == MISSING].sum())
    count = f"{len(use.node.states):,}{' intervals' * bool(use.node.spans)}"
    return [name, used, Cell(count), Cell(f"{blank:,}" if blank else "", tone="muted")]
