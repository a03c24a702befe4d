"""Which rows are cases. Each that is left out is listed, and each doubt is a question."""

from collections.abc import Sequence

import numpy as np

from bayesgui.cases.ambiguity import SHOWN_LINES, Ambiguity, Reply
from bayesgui.cases.grid import RowIndices
from bayesgui.cases.options import Options
from bayesgui.cases.phrases import lines_named
from bayesgui.model.provenance import FileReading, RowKind
from bayesgui.wording import capitalised, counted

_MOST_NAMED_LINES = 12
# What one row of each kind is called, and what several are.
_NAMES = {
    RowKind.UNITS: ("part of the header", "part of the header"),
    RowKind.HEADERS: ("the header again", "the header again"),
    RowKind.TOTALS: ("a total or summary", "totals or summaries"),
    RowKind.NOTES: ("a footnote", "footnotes"),
    RowKind.DOUBTFUL: ("a summary", "summaries"),
    RowKind.SHORT: ("short of cells", "short of cells"),
    RowKind.EMPTY: ("empty", "empty"),
    RowKind.HIDDEN: ("hidden", "hidden"),
}
_QUESTIONS = {
    RowKind.UNITS: "The words on {lines} are unlike the rows below. Are such rows cases?",
    RowKind.HEADERS: "The header's words come again on {lines}. Are such rows cases?",
    RowKind.DOUBTFUL: "{lines} may be a summary or another table. Are such rows cases?",
    RowKind.SHORT: (
        "Cells are missing on {lines}. Are they the last ones, so that the others stand in the right columns?"
    ),
    RowKind.EMPTY: "Nothing is ticked on {lines}. Are such rows cases, or gaps?",
    RowKind.HIDDEN: "The workbook hides {lines}. Are hidden rows cases too?",
}


class RowSorter:
    """Holds the sheet's `rows` that count as cases so far. Those in doubt stay until the user answers."""

    def __init__(self, rows: RowIndices, reading: FileReading) -> None:
        self.rows = rows
        self.remarks: list[str] = []
        self.ambiguities: list[Ambiguity] = []
        self.left_out: list[RowKind] = []
        self._user_keeps = reading.rows

    def among(self, rows: Sequence[int]) -> RowIndices:
        """Return those of these rows that still count as cases."""
        return self.rows[np.isin(self.rows, rows)]

    def leave_out(self, kind: RowKind, rows: RowIndices) -> None:
        """Leave these rows out and say so, unless the user keeps their kind."""
        if not len(rows) or self._user_keeps.get(kind):
            return
        lines = capitalised(lines_named(lines_of(rows), _MOST_NAMED_LINES))
        singular, plural = _NAMES[kind]
        if len(rows) == 1:
            self.remarks.append(f"{lines} is left out as {singular}.")
        else:
            self.remarks.append(f"{lines} are left out as {plural}.")
        self.rows = np.setdiff1d(self.rows, rows, assume_unique=True)
        self.left_out.append(kind)

    def ask(self, kind: RowKind, rows: RowIndices, other_replies: Sequence[Reply] = ()) -> None:
        """Ask whether these rows are cases, or do as the user has already said of their kind."""
        if kind in self._user_keeps:
            self.leave_out(kind, rows)
        elif len(rows):
            lines = lines_of(rows)
            question = capitalised(_QUESTIONS[kind].format(lines=lines_named(lines, _MOST_NAMED_LINES)))
            replies = [*self._keep_or_skip(kind, len(rows)), *other_replies]
            self.ambiguities.append(Ambiguity(question, replies, rows=lines[:SHOWN_LINES]))

    def _keep_or_skip(self, kind: RowKind, count: int) -> list[Reply]:
        keep, skip = ("Keep it", "Leave it out") if count == 1 else ("Keep them", "Leave them out")
        if_kept = f"The cases are {counted(len(self.rows), 'row')}."
        if_skipped = f"The cases are {counted(len(self.rows) - count, 'row')}."
        return [
            Reply(keep, if_kept, Options(keep_rows=[kind.value])),
            Reply(skip, if_skipped, Options(skip_rows=[kind.value])),
        ]


def lines_of(rows: RowIndices) -> list[int]:
    """Return the line in the file of each of these rows of the sheet."""
    lines: list[int] = (rows + 1).tolist()
    return lines
