"""Cutting the table out of a sheet: the header first, then the rows that are cases, then the columns."""

from functools import cache
from itertools import takewhile

import numpy as np

from bayesgui.cases.ambiguity import Ambiguity, Reply
from bayesgui.cases.clean_sheet import CleanSheet
from bayesgui.cases.column import Column
from bayesgui.cases.grid import ABSENT, RowIndices, Sheet
from bayesgui.cases.header import SAMPLED_ROWS, Likeness, TopRows
from bayesgui.cases.marks import is_tick_column
from bayesgui.cases.options import Options
from bayesgui.cases.phrases import cells_named, lines_named
from bayesgui.cases.rows import RowSorter, lines_of
from bayesgui.cases.totals import Summaries
from bayesgui.cases.values import is_number, is_unknown
from bayesgui.errors import BayesError
from bayesgui.model import Nodes
from bayesgui.model.provenance import FileReading, RowKind
from bayesgui.progress import Progress
from bayesgui.wording import capitalised, counted, unused_name

# A header goes on for at most this many rows of units or longer names.
_MOST_SUBHEADINGS = 3
# That a row is unlike the cases means nothing unless this many rows follow it.
_FEWEST_ROWS_BELOW = 2


class TableFinder:
    """Finds the table when it is made. Raises BayesError if there are no cases, or a row is too long."""

    columns: list[Column]
    rows: RowIndices  # of the sheet
    header_line: int | None
    remarks: list[str]
    ambiguities: list[Ambiguity]
    left_out: list[RowKind]

    def __init__(self, sheet: Sheet, reading: FileReading, nodes: Nodes, progress: Progress) -> None:
        self._sheet = CleanSheet(sheet, progress)
        rows = np.flatnonzero(~self._sheet.is_empty_row)
        if not len(rows):
            raise BayesError("It is empty.")
        sample = rows[:SAMPLED_ROWS]
        top = TopRows([self._sheet.row(row) for row in sample.tolist()], lines_of(sample))
        start, likeness = top.find_header(reading.header, nodes)
        has_header = likeness is Likeness.NAMES
        self.header_line = top.lines[start] if has_header else None
        first_case = start + 1 if has_header else start
        self._sorter = sorter = RowSorter(rows[first_case:], reading)

        self._spanning_names = top.names_with_spanning(start) if has_header else None
        if titles := top.lines[: start - 1 if self._spanning_names else start]:
            sorter.remarks.append(f"The title on {lines_named(titles)} is left out.")
        if self._spanning_names:
            sorter.remarks.append(f"The header is on {lines_named(top.lines[start - 1 : start + 1])}.")
        if has_header:
            self._sort_header_copies(top, start)
            self._sort_subheadings(top, start)
        elif reading.header is None and likeness is Likeness.CASE:
            sorter.remarks.append("The first row is taken as a case, not as the columns' names.")
        self._check_some_left()
        self._sort_summaries()
        self._check_some_left()
        names = self._names_by_position()
        if sheet.separator:
            self._sort_ragged_rows(names)
        gaps = self._sort_empty_rows(names)
        if not sheet.is_netica:  # In Netica's files the gaps are mostly comments.
            self._remark_on_gaps(gaps)
        sorter.ask(RowKind.HIDDEN, sorter.among(sheet.hidden_rows))
        self._check_some_left()

        self.columns = self._named_columns(names)
        self.rows = sorter.rows
        self.remarks = sorter.remarks
        self.left_out = sorter.left_out
        # The questions about other rows wait until the header is known.
        self.ambiguities = [top.header_question(start)] if likeness is Likeness.EITHER else sorter.ambiguities

    def _sort_header_copies(self, top: TopRows, header: int) -> None:
        """Leave out the rows that repeat the header, or ask if its words could be a case's too."""
        copies = self._sheet.rows_repeating(top.rows[header], self._sorter.rows)
        if top.likeness(header) is Likeness.NAMES:
            self._sorter.leave_out(RowKind.HEADERS, copies)
        elif not top.belongs_wholly(header):
            self._sorter.ask(RowKind.HEADERS, copies)

    def _sort_subheadings(self, top: TopRows, header: int) -> None:
        """Leave out any rows of units just below the header, and ask about rows of other words there."""
        end = min(header + 1 + _MOST_SUBHEADINGS, len(top.rows) - _FEWEST_ROWS_BELOW)
        below = list(takewhile(top.is_no_case, range(header + 1, end)))
        rows = self._sorter.among([top.lines[row] - 1 for row in below])
        if all(map(top.gives_units, below)):
            self._sorter.leave_out(RowKind.UNITS, rows)
            return
        line = top.lines[below[0]]
        effect = f"The columns are {cells_named(top.rows[below[0]])}."
        as_header = Reply(f"Line {line} is the header", effect, Options(header=line))
        self._sorter.ask(RowKind.UNITS, rows, [as_header])

    def _sort_summaries(self) -> None:
        sheet, rows = self._sheet, self._sorter.rows
        found = Summaries(sheet.columns(rows), rows, sheet.ends_before(sheet.width - 1, rows))
        self._sorter.leave_out(RowKind.TOTALS, rows[found.totals])
        self._sorter.leave_out(RowKind.NOTES, rows[found.notes])
        self._sorter.ask(RowKind.DOUBTFUL, rows[found.doubtful & ~found.totals])

    def _names_by_position(self) -> dict[int, str]:
        """Return the header's name, or "", for each column of the sheet that has a name or a value."""
        sheet, rows = self._sheet, self._sorter.rows
        filled = [np.count_nonzero(sheet.is_filled[:, position][rows]) for position in range(sheet.width)]
        header = [""] * sheet.width
        if self.header_line:
            header = self._spanning_names or sheet.row(self.header_line - 1)
            is_one_short = np.count_nonzero(sheet.cells[self.header_line - 1] != ABSENT) == sheet.width - 1
            are_both_ends_full = filled[0] == filled[-1] == len(rows)
            # R leaves the name of its column of row names out altogether.
            if is_one_short and are_both_ends_full and len(rows) > 1:
                self._check_row_names()
                header = ["", *header[:-1]]
        return {position: name for position, name in enumerate(header) if name or filled[position]}

    def _check_row_names(self) -> None:
        """Refuse rows longer than the header unless their first cells can only be R's row names.

        Those all differ. Between commas they must also rise, or a decimal comma is as likely a cause.
        """
        rows = self._sorter.rows
        first = self._sheet.columns(rows)[0]
        if len(first.values) < len(rows) or (self._sheet.separator == "," and not first.rises()):
            raise BayesError(
                f"Line {lines_of(rows)[0]:,} has more cells than the header. Either a column lacks its "
                "name, or a value with a separator in it needs quotation marks."
            )

    def _sort_ragged_rows(self, names: dict[int, str]) -> None:
        """Refuse long rows and judge short ones, since a stray or lost separator shifts the values."""
        rows = self._sorter.rows
        last = max(names)
        is_short = self._sheet.ends_before(last, rows)
        # If most rows end before an unnamed last column, it is the others that are too long.
        if not names[last] and is_short.mean() > 0.5:
            line = lines_of(rows[self._sheet.is_filled[:, last][rows]])[0]
            raise BayesError(
                f"Line {line:,} has more cells than the others. "
                "A value with a separator in it needs quotation marks."
            )
        if self._may_have_shifted(rows[is_short], rows[~is_short], last):
            self._sorter.ask(RowKind.SHORT, rows[is_short])
        elif is_short.any():
            lines = lines_named(lines_of(rows[is_short]))
            self._sorter.remarks.append(
                f"The cells that are missing at the end of {lines} are taken as blank."
            )

    def _may_have_shifted(self, short: RowIndices, whole: RowIndices, last: int) -> bool:
        """Return whether a short row ends in a value that suits the last column, or does not suit its own."""
        sheet = self._sheet

        @cache
        def kinds_in(position: int) -> set[str]:
            return {_kind(sheet.texts[code]) for code in np.unique(sheet.codes(position, whole)).tolist()}

        ends = (sheet.cells[short] != ABSENT).sum(axis=1) - 1
        for position, code in set(zip(ends.tolist(), sheet.cells[short, ends].tolist(), strict=True)):
            if is_unknown(sheet.texts[code]):
                continue
            kind = _kind(sheet.texts[code])
            is_last_column_used = any(kinds_in(last))
            if kind in kinds_in(last) or (is_last_column_used and kind not in kinds_in(position)):
                return True
        return False

    def _sort_empty_rows(self, names: dict[int, str]) -> RowIndices:
        """Return the empty rows that are mere gaps. In a sheet of ticks, ask whether the others are cases."""
        empty = self._empty_rows_in_table()
        if not all(is_tick_column(column) or column.values == [""] for column in self._named_columns(names)):
            return empty
        unticked = empty
        if len(names) > 1:  # A line without even its separators is a gap.
            unticked = empty[~self._sheet.ends_before(max(names), empty)]
        self._sorter.rows = np.union1d(self._sorter.rows, unticked)
        self._sorter.ask(RowKind.EMPTY, unticked)
        return np.setdiff1d(empty, unticked)

    def _empty_rows_in_table(self) -> RowIndices:
        """Return the empty rows from the header down to whatever follows the last case."""
        is_empty, rows = self._sheet.is_empty_row, self._sorter.rows
        # The header's line, counted from 1, is also the index of the row below it.
        start = self.header_line or int(rows[0])
        after_cases = int(rows[-1]) + 1
        later = after_cases + np.flatnonzero(~is_empty[after_cases:])
        end = int(later[0]) if len(later) else len(is_empty)
        return start + np.flatnonzero(is_empty[start:end])

    def _remark_on_gaps(self, gaps: RowIndices) -> None:
        """Say how many of these empty rows lie between cases."""
        rows = self._sorter.rows
        count = int(np.count_nonzero((gaps > rows[0]) & (gaps < rows[-1])))
        subject = capitalised(counted(count, "empty row"))
        if count == 1:
            self._sorter.remarks.append(f"{subject} is skipped.")
        elif count > 1:
            self._sorter.remarks.append(f"{subject} are skipped.")

    def _check_some_left(self) -> None:
        if not len(self._sorter.rows):
            raise BayesError("It has a header, but no cases.")

    def _named_columns(self, names: dict[int, str]) -> list[Column]:
        """Return the columns at these positions, each under a name that no other has."""
        columns = self._sheet.columns(self._sorter.rows)
        named: dict[str, Column] = {}
        for number, (position, name) in enumerate(names.items(), 1):
            if name in named and name[-1].isdigit():  # A second Week 1 must not become Week 2.
                name += " again"
            name = unused_name(name or f"Column {number}", named)
            named[name] = columns[position].named(name)
        return list(named.values())


def _kind(text: str) -> str:
    """Return a key that all numbers share, and that words share only if they are the same."""
    return "0" if is_number(text) else text.casefold()
