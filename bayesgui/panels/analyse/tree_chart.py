"""A policy's tree, painted as an outline with a square for each choice and a circle for each thing seen."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from bayesgui.analysis.questions.decisions.policy_tree import PolicyTree
from bayesgui.widgets.theme import theme
from bayesgui.wording import amount, capitalised

# These are in pixels.
_INDENT = 20
_MARK = 10
_MARK_ROOM = 20
_PADDING = 4
_COLUMN_GAP = 12
_WRAPPED = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop) | int(Qt.TextFlag.TextWordWrap)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop


class Line(NamedTuple):
    """One line of the chart, whose kind is "seen", "choice" or "folded". It hangs from the line `above`."""

    kind: str
    text: str
    depth: int
    above: int | None
    chance: str = ""
    utility: str = ""


class TreeChart(QWidget):
    """Paints each branch with its chance and its expected utility. Long texts wrap."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Policy tree")
        self.lines: list[Line] = []
        self.headings = ("", "")
        self._boxes: list[QRectF] = []  # Each line's text goes in one.
        self._step = float(_INDENT)
        self._utility_width = 0

    def set_tree(self, tree: PolicyTree) -> None:
        self.lines = _lines_of(tree)
        self.headings = (
            "Chance" if tree.root.branches else "",
            capitalised(tree.measure).replace(" ", "\n"),
        )
        self.setAccessibleDescription(str(tree))
        self._lay_out()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._lay_out()

    def _lay_out(self) -> None:
        """Find each line's box, and take the height that they need."""
        metrics = self.fontMetrics()
        chances = [self.headings[0], *(line.chance for line in self.lines)]
        utilities = [*self.headings[1].split("\n"), *(line.utility for line in self.lines)]
        self._utility_width = max(map(metrics.horizontalAdvance, utilities)) + _COLUMN_GAP
        right = self.width() - self._utility_width - max(map(metrics.horizontalAdvance, chances)) - _PADDING
        # A deep tree is indented less, so that its words keep most of the room.
        deepest = max((line.depth for line in self.lines), default=0)
        self._step = min(_INDENT, right / 3 / max(deepest, 1))
        top = 2 * metrics.height() + 2 * _PADDING
        self._boxes = []
        for line in self.lines:
            left = line.depth * self._step + _MARK_ROOM
            width = max(int((right if line.utility else self.width()) - left), 1)
            needed = QFontMetrics(self._font_of(line)).boundingRect(0, 0, width, 0, _WRAPPED, line.text)
            if line.kind == "seen":
                top += _PADDING
            self._boxes.append(QRectF(left, top, width, needed.height()))
            top += needed.height() + _PADDING
        self.setFixedHeight(top)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1.0 if self.isEnabled() else 0.4)
            painter.setPen(QColor(colours.muted))
            height = self.fontMetrics().height()
            self._paint_figures(painter, height, self.headings[0], "")
            self._paint_figures(painter, 0, "", self.headings[1])
            painter.setPen(QPen(QColor(colours.rim), 1.5))
            for index, line in enumerate(self.lines):
                if line.above is not None:
                    start, end = self._mark_at(line.above), self._mark_at(index)
                    painter.drawPolyline([start, QPointF(start.x(), end.y()), end])
            for index in range(len(self.lines)):
                self._paint_line(painter, index)

    def _paint_line(self, painter: QPainter, index: int) -> None:
        colours = theme()
        line = self.lines[index]
        box = self._boxes[index]
        mark = QRectF(0, 0, _MARK, _MARK)
        mark.moveCenter(self._mark_at(index))
        if line.kind == "choice":
            painter.setPen(QPen(QColor(colours.purple), 1.5))
            painter.setBrush(QColor(colours.purple))
            painter.drawRect(mark)
        elif line.kind == "seen":
            painter.setPen(QPen(QColor(colours.arc), 1.5))
            painter.setBrush(QColor(colours.surface))
            painter.drawEllipse(mark)
        painter.setPen(QColor(colours.muted if line.kind == "folded" else colours.text))
        painter.setFont(self._font_of(line))
        painter.drawText(box, _WRAPPED, line.text)
        painter.setFont(self.font())
        self._paint_figures(painter, box.top(), line.chance, line.utility)

    def _paint_figures(self, painter: QPainter, top: float, chance: str, utility: str) -> None:
        height = 2 * self.fontMetrics().lineSpacing()
        painter.drawText(QRectF(0, top, self.width() - self._utility_width, height), _RIGHT, chance)
        painter.drawText(QRectF(0, top, self.width() - 1, height), _RIGHT, utility)

    def _mark_at(self, index: int) -> QPointF:
        """Return the middle of a line's square or circle."""
        box = self._boxes[index]
        return QPointF(box.left() - _MARK_ROOM + _MARK / 2 + 2, box.top() + self.fontMetrics().height() / 2)

    def _font_of(self, line: Line) -> QFont:
        font = QFont(self.font())
        if line.kind == "choice":
            font.setWeight(QFont.Weight.DemiBold)
        return font


def _lines_of(tree: PolicyTree) -> list[Line]:
    lines: list[Line] = []
    last_at: dict[int, int] = {}  # The next line at each depth, or one deeper, hangs from this one.
    for depth, branch in tree.root.walk():
        own = [Line("choice", choice.in_words(), depth, None) for choice in branch.choices]
        if branch.condition:
            own.insert(0, Line("seen", branch.condition, depth, None, tree.chance_in_words(branch)))
        elif not own:
            own.append(Line("seen", f"First see {branch.sees_next}", depth, None))
        if branch.folded:
            own.append(Line("folded", branch.folded, depth, None))
        lines.append(own[0]._replace(above=last_at.get(depth - 1), utility=amount(branch.expected_utility)))
        for line in own[1:]:
            lines.append(line._replace(above=len(lines) - 1))
        last_at[depth] = len(lines) - 1
    return lines
