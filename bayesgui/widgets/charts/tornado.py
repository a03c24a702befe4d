"""A tornado chart in which each bar has its own sentence."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QWidget

from bayesgui.widgets.basics import column, label, styled
from bayesgui.widgets.lists import ENTER_KEYS
from bayesgui.widgets.theme import theme


class TornadoBar(NamedTuple):
    """One entry of a table, with its effect on the target and what a click on it does."""

    title: str
    sentence: str
    # These are where the target goes as the entry falls, and as it rises.
    lowered: float | None
    raised: float | None
    run: Callable[[], object]


class _Track(QWidget):
    """A bar on both sides of a centre line. The side that a higher entry leads to is solid."""

    ends = (0.0, 0.0)  # The lowered and the raised end each lie between -1 and 1.

    def paintEvent(self, event: QPaintEvent) -> None:
        middle = self.width() / 2
        colours = theme()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours.accent), 1))
            for end, fill in zip(self.ends, (colours.wash, colours.accent), strict=True):
                painter.setBrush(QColor(fill))
                painter.drawRect(QRectF(middle, 2.5, end * (middle - 1), self.height() - 5).normalized())
            painter.setPen(QPen(QColor(colours.text), 1.5))
            painter.drawLine(QLineF(middle, 0, middle, self.height()))


class _Row(QFrame):
    bar: TornadoBar

    def __init__(self) -> None:
        super().__init__()
        styled(self, "choice")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.title = label(kind="strong")
        self.track = _Track()
        self.sentence = label(kind="muted")
        self.track.setFixedHeight(16)
        self.setLayout(column(self.title, self.track, self.sentence, spacing=1, margins=(8, 4)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.rect().contains(event.position().toPoint()):
            self.bar.run()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER_KEYS, Qt.Key.Key_Space):
            self.bar.run()
        else:
            super().keyPressEvent(event)


class Tornado(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[_Row] = []
        self._layout = column(spacing=3)
        self.setLayout(self._layout)

    def set_bars(self, centre: float, bars: Sequence[TornadoBar]) -> None:
        """Show the bars on one scale, around the target's present value `centre`."""
        while len(self.rows) < len(bars):
            self.rows.append(_Row())
            self._layout.addWidget(self.rows[-1])
        ends = [end for bar in bars for end in (bar.lowered, bar.raised) if end is not None]
        reach = max((abs(end - centre) for end in ends), default=0) or 1
        for row, bar in zip(self.rows, bars, strict=False):
            row.bar = bar
            row.title.setText(bar.title)
            row.sentence.setText(bar.sentence)
            row.setAccessibleName(f"{bar.title}. {bar.sentence}")
            row.track.setVisible(bar.lowered is not None)
            if bar.lowered is not None and bar.raised is not None:
                row.track.ends = (bar.lowered - centre) / reach, (bar.raised - centre) / reach
                row.track.update()
        for number, row in enumerate(self.rows):
            row.setVisible(number < len(bars))
        self.setVisible(bool(bars))
