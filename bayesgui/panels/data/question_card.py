"""The card in the preview that asks one question about the file, and shows the cells that raise it."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton

from bayesgui.cases.ambiguity import Ambiguity, Reply
from bayesgui.cases.column import Column
from bayesgui.cases.options import Options
from bayesgui.cases.records import Records
from bayesgui.widgets.basics import (
    STRETCH,
    below,
    button,
    column,
    empty,
    holding,
    label,
    literal,
    row,
    styled,
    transient_menu,
)
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell

_MOST_BUTTONS = 5
_SHOWN_COLUMNS = 5
_BUTTON_WIDTH = 230


class QuestionCard(QFrame):
    answered = Signal(Options)

    def __init__(self) -> None:
        super().__init__()
        styled(self, "alert")
        self.question = label(kind="large")
        self._more = label(kind="muted", wrap=False)
        self.excerpt = ResultView("The lines in question", most_rows=4)
        self._replies = column(spacing=4)
        self.buttons: list[QPushButton] = []
        top = row(self.question, self._more, spacing=16)
        top.setStretch(0, 1)
        bottom = row(column(self._replies, STRETCH), holding(column(self.excerpt, STRETCH)), spacing=24)
        bottom.setStretch(0, 3)
        bottom.setStretch(1, 2)
        self.setLayout(column(top, bottom, spacing=8, margins=(14, 10)))

    def ask(self, ambiguities: list[Ambiguity], records: Records) -> None:
        """Ask about the first ambiguity, and say whether more follow."""
        ambiguity = ambiguities[0]
        self.question.setText(ambiguity.question)
        self._more.setText("More questions follow" if len(ambiguities) > 1 else "")
        self._show_excerpt(ambiguity, records)
        self._show_replies(ambiguity.replies)
        self.show()

    def _show_replies(self, replies: Sequence[Reply]) -> None:
        empty(self._replies)
        self.buttons = []
        if len(replies) > _MOST_BUTTONS:
            # They are a node's many states, or a workbook's sheets, and then the usual last two.
            self._add_button("Choose ▾", "", partial(self._offer_in_menu, replies[:-2]))
            replies = replies[-2:]
        for reply in replies:
            self._add_button(reply.label, reply.effect, partial(self.answered.emit, reply.options))

    def _add_button(self, text: str, effect: str, run: Callable[[], object]) -> None:
        """Add a button, with the words for its effect beside it."""
        reply_button = button(text, run)
        reply_button.setMinimumWidth(max(_BUTTON_WIDTH, reply_button.sizeHint().width()))
        reply_button.setAccessibleDescription(effect)
        self.buttons.append(reply_button)
        line = row(reply_button, label(effect, "muted"), spacing=12)
        line.setStretch(1, 1)
        holder = holding(line)
        self._replies.addWidget(holder)
        holder.show()

    def _offer_in_menu(self, replies: Sequence[Reply]) -> None:
        menu = transient_menu(self)
        menu.setStyleSheet("menu-scrollable: 1")
        for reply in replies:
            menu.addAction(literal(reply.label), partial(self.answered.emit, reply.options))
        menu.popup(below(self.buttons[0]))

    def _show_excerpt(self, ambiguity: Ambiguity, records: Records) -> None:
        """Show the lines in question, with the doubtful cells marked."""
        columns = _columns_to_show(ambiguity, records)
        is_shown = np.isin(records.lines, [*ambiguity.rows, *ambiguity.lines])
        lines = []
        for place in np.flatnonzero(is_shown).tolist():
            line_number = records.lines[place]
            cells = [Cell(str(line_number), tone="muted")]
            for file_column in columns:
                text = file_column.values[file_column.codes[place]][:40]
                is_asked = file_column.name in ambiguity.columns or line_number in ambiguity.rows
                cells.append(Cell(text, tone="orange" if is_asked else "text", left=True, bold=is_asked))
            lines.append(cells)
        names = [Cell(file_column.name, left=True) for file_column in columns]
        self.excerpt.fill([Cell("Line"), *names], lines)


def _columns_to_show(ambiguity: Ambiguity, records: Records) -> Sequence[Column]:
    """Return a few neighbouring columns, starting just before the first that is in question."""
    columns = records.columns
    asked = [place for place, file_column in enumerate(columns) if file_column.name in ambiguity.columns]
    first_asked = min(asked, default=0)
    start = max(min(first_asked - 1, len(columns) - _SHOWN_COLUMNS), 0)
    return columns[start : start + _SHOWN_COLUMNS]
