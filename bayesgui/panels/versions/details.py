"""The values behind one difference, yours beside theirs."""

from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel

from bayesgui.analysis.versions.difference import Detail, Difference
from bayesgui.widgets.basics import STRETCH, column, empty, label, link, row, show_text, styled
from bayesgui.wording import whole

_AT_FIRST = 24
# Each value is three labels, so more are left to the CSV file.
_MOST_SHOWN = 240
# Longer values do not fit in a column, and get a line each.
_LONGEST_IN_COLUMN = 14
_LONGEST_TEXT = 2000


class DetailsCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        styled(self, "card")
        self._difference: Difference | None = None
        self._count = _AT_FIRST
        self._in_per_cent = False
        self._lines = 0
        self._title = label(kind="strong")
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(14)
        self._grid.setVerticalSpacing(3)
        self._grid.setColumnStretch(0, 1)
        self._rest = label(kind="muted")
        self._more = link("Show more", self._show_more)
        self.setLayout(column(self._title, self._grid, self._rest, row(self._more, STRETCH), margins=(10, 8)))

    def show_difference(self, difference: Difference | None, in_per_cent: bool, is_another: bool) -> None:
        self._difference = difference
        self._in_per_cent = in_per_cent
        if is_another:
            self._count = _AT_FIRST
        self._fill()

    def _show_more(self) -> None:
        self._count = _MOST_SHOWN
        self._fill()

    def _fill(self) -> None:
        difference = self._difference
        empty(self._grid)
        self.setVisible(difference is not None and difference.detail_count > 0)
        if difference is None:
            return
        self._title.setText(f"{difference.subject} · {difference.summary}")
        details = list(islice(difference.details(), self._count))
        texts = [self._texts(detail) for detail in details]
        are_short = all(len(text) <= _LONGEST_IN_COLUMN for pair in texts for text in pair)
        self._lines = 0
        if details and are_short:
            self._add(label(), label("Yours", "heading", wrap=False), label("Theirs", "heading", wrap=False))
        last_row = ""
        for detail, (yours, theirs) in zip(details, texts, strict=True):
            if detail.row != last_row:
                last_row = detail.row
                self._add(label(detail.row, "muted"))
            if are_short:
                self._add(label(detail.what), label(yours, wrap=False), label(theirs, wrap=False))
            else:
                self._add_one_below_other(detail, yours, theirs)
        rest = difference.detail_count - len(details)
        show_text(self._rest, f"There are {whole(rest)} more, which the CSV file has too." if rest else "")
        self._more.setVisible(rest > 0 and self._count < _MOST_SHOWN)

    def _texts(self, detail: Detail) -> tuple[str, str]:
        return detail.in_per_cent().texts() if self._in_per_cent and detail.is_chance else detail.texts()

    def _add_one_below_other(self, detail: Detail, yours: str, theirs: str) -> None:
        self._add(label(detail.what, "heading"))
        for side, value, text in (("Yours", detail.yours, yours), ("Theirs", detail.theirs, theirs)):
            # A node that only one version has needs no empty line for the other.
            if value is not None or (self._difference and self._difference.aspect != "node"):
                cut = "…" if len(text) > _LONGEST_TEXT else ""
                self._add(label(f"{side}: {text[:_LONGEST_TEXT]}{cut}"))

    def _add(self, first: QLabel, *values: QLabel) -> None:
        self._grid.addWidget(first, self._lines, 0, 1, 1 if values else 3)
        for place, value in enumerate(values, 1):
            self._grid.addWidget(value, self._lines, place, Qt.AlignmentFlag.AlignRight)
        for each in (first, *values):
            each.show()  # Qt would wait, and the card's height is needed now.
        self._lines += 1
