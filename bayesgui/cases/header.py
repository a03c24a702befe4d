"""Finding the line that names the columns, below any titles."""

import re
from collections import Counter
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from bayesgui.cases.ambiguity import SHOWN_LINES, Ambiguity, Reply
from bayesgui.cases.options import Options
from bayesgui.cases.phrases import cells_named
from bayesgui.cases.values import is_number, is_unknown, name_key, node_keys
from bayesgui.errors import BayesError
from bayesgui.model import Nodes

# This many rows and columns show what the cases look like, and keep a large file quick.
SAMPLED_ROWS = 2000
_JUDGED_COLUMNS = 200
# Titles take fewer rows than this at the top, and so do summaries at the foot.
_MARGIN_ROWS = 30
# A table this short has no rows to spare, so all of them are compared.
_FEWEST_BODY_ROWS = 9
# With this many rows, a whole row of words that never come again is hardly a case.
_ENOUGH_ROWS = 30
# A header that is repeated on each page has at least this many rows to a copy.
_ROWS_PER_PAGE = 5
# A unit is in brackets, or is short and no capitalised word.
_UNIT = re.compile(r"\(.*\)|\[.*\]|(?![A-Z][a-z]{2})\S{1,8}")
_YEAR = re.compile("(19|20)[0-9]{2}")
_ANSWERS = {"yes", "no", "true", "false"}


class Likeness(Enum):
    """What a row looks like, beside the rest of its columns."""

    NAMES = auto()
    CASE = auto()
    EITHER = auto()


class _Resemblance(NamedTuple):
    """How many of a row's cells are like the rest of their columns, and how many are clearly not."""

    belonging: int  # those that come again in their column, or are numbers among numbers
    strange: int  # those that do not belong, in a column of numbers or of values that repeat


class TopRows:
    """The first rows that hold anything, and their lines in the file. Methods take an index among them."""

    def __init__(self, rows: list[list[str]], lines: list[int]) -> None:
        self.rows = rows
        self.lines = lines
        self._filled = [sum(map(bool, cells)) for cells in rows]
        self._width = max(self._filled[len(rows) // 2 :])
        # The last rows, up to a quarter, are passed over, since a summary there may name the columns.
        end = max(len(rows) - _MARGIN_ROWS, len(rows) * 3 // 4, _FEWEST_BODY_ROWS)
        self._body = [_comparable(cells) for cells in rows[:end]]
        self._tallies = [
            Counter(cell for cell in cells if not is_unknown(cell)) for cells in zip(*self._body, strict=True)
        ]
        self._is_numeric = [_is_mostly_numbers(tally) for tally in self._tallies]

    def find_header(self, said: int | None, nodes: Nodes) -> tuple[int, Likeness]:
        """Return the row that the table begins at, and whether that row names the columns.

        `said` is the user's answer: the header's line, 0 or False for no header, or True for one on any line.
        """
        if said is None or said is True:
            start = self._row_naming(nodes)
            if start is not None:
                return start, Likeness.NAMES
            start = self._below_wide_titles(self._below_titles())
            return start, Likeness.NAMES if said else self.likeness(start)
        if not said:
            return self._below_titles(), Likeness.CASE
        if said not in self.lines:
            raise BayesError(f"Line {said} holds nothing that could be a header.")
        return self.lines.index(said), Likeness.NAMES

    def names_with_spanning(self, header: int) -> list[str] | None:
        """Return such names as "Pain Week 1", if names repeat and the labels just above tell them apart.

        A label spans the columns up to the next label. A name that comes once after them stands alone.
        """
        names = self.rows[header]
        counts = Counter(filter(None, names))
        if not header or self.lines[header - 1] != self.lines[header] - 1 or max(counts.values()) == 1:
            return None
        joined = []
        spanning = ""
        for label, name in zip(self.rows[header - 1], names, strict=True):
            spanning = label or spanning
            is_spanned = counts[name] > 1 or (label and not name)
            joined.append(f"{spanning} {name}".strip() if is_spanned else name)
        return joined if max(Counter(filter(None, joined)).values()) == 1 else None

    def header_question(self, row: int) -> Ambiguity:
        """Return the question whether this row is the header or a case."""
        line = self.lines[row]
        words = cells_named(self.rows[row])
        return Ambiguity(
            f"Is line {line} the header? {words} could name the columns, or be a case like those below.",
            [
                Reply("It is the header", f"The columns are {words}.", Options(header=line)),
                Reply("It is a case", "The columns are Column 1, Column 2 and so on.", Options(header=0)),
            ],
            self.lines[row + 1 : row + SHOWN_LINES],
            rows=[line],
        )

    def likeness(self, row: int) -> Likeness:
        """Return whether the row looks like the columns' names, like a case, or like either."""
        belonging, strange = self._resemblance(row)
        cells = [cell for cell in self.rows[row] if cell]
        has_numbers = any(map(is_number, cells))
        if not belonging or strange > belonging or (strange == belonging and not has_numbers):
            return Likeness.NAMES
        if len(set(cells)) < len(cells):  # No two columns would have the same name.
            return Likeness.CASE
        has_answers = any(cell.casefold() in _ANSWERS or is_unknown(cell) for cell in cells)
        if not strange and (has_numbers or has_answers) and not self._lacks_corner(row):
            return Likeness.CASE
        return Likeness.EITHER

    def belongs_wholly(self, row: int) -> bool:
        """Return whether each of the row's cells is a value of its column in some other row."""
        return self._resemblance(row).belonging == self._judged_cells(row)

    def is_no_case(self, row: int) -> bool:
        """Return whether the row is unlike the cases beyond chance, as a header or a row of units is."""
        belonging, strange = self._resemblance(row)
        if belonging or 2 * strange < self._judged_cells(row):
            return False
        has_word_over_numbers = any(
            is_numeric and not is_unknown(cell)
            for cell, is_numeric in zip(self.rows[row], self._is_numeric, strict=False)
        )
        return has_word_over_numbers or (len(self.rows) > _ENOUGH_ROWS and strange > 1)

    def gives_units(self, row: int) -> bool:
        """Return whether each of the row's cells could be a unit, in a table that has numbers."""
        return any(self._is_numeric) and all(_UNIT.fullmatch(cell) for cell in self.rows[row] if cell)

    def _below_titles(self) -> int:
        """Return the first row that is no title. A title fills half of its row at most."""
        wide = self._first_wide_row()
        if self.likeness(wide) is not Likeness.NAMES:
            # No header follows the narrow rows, so they may be cases with many blanks.
            for row in range(wide):
                if self.likeness(row) is not Likeness.NAMES:
                    return row
        return wide

    def _first_wide_row(self) -> int:
        for row in range(min(len(self.rows), _MARGIN_ROWS)):
            if not self._is_narrow(row):
                return row
        return 0

    def _below_wide_titles(self, header: int) -> int:
        """Return a lower row that makes a better header than this one, if there is one before the cases."""
        for row in range(header + 1, min(len(self.rows) - 1, _MARGIN_ROWS)):
            is_below_a_case = not self._is_narrow(row - 1) and not self._resemblance(row - 1).strange
            if is_below_a_case:
                break
            if self.is_no_case(row) and not self._is_narrow(row) and self._follows_title(row, header):
                header = row
        return header

    def _row_naming(self, nodes: Nodes) -> int | None:
        """Return the first row that names the most nodes, if that can hardly be chance."""
        known = node_keys(nodes)
        matches = [len(known.intersection(map(name_key, cells))) for cells in self.rows[:_MARGIN_ROWS]]
        best = matches.index(max(matches))
        if best == self._below_titles():
            is_sure = matches[best] >= 1
        else:
            # Below a header that names other things, a case may hold states that are spelled like nodes.
            is_sure = matches[best] >= 2 and not self.belongs_wholly(best)
        return best if is_sure else None

    def _follows_title(self, row: int, header: int) -> bool:
        """Return whether the row above is shorter, or stands apart, or is prose and the header so far."""
        above = row - 1
        if self._filled[above] < self._filled[row]:
            return True
        if self.gives_units(row):
            return False
        is_apart = self.lines[row] > self.lines[above] + 1
        is_prose = _count_words(self.rows[above]) > _count_words(self.rows[row]) + 1
        return is_apart or (above == header and is_prose)

    def _is_narrow(self, row: int) -> bool:
        """Return whether the row fills half of the table's width at most, as a title does."""
        filled = self._filled[row]
        return filled < self._width and filled <= max(self._width // 2, 1) and not self._lacks_corner(row)

    def _lacks_corner(self, row: int) -> bool:
        """Return whether it is empty only above a column of row names, as the headers of R and pandas are."""
        if self.rows[row][0] or self._filled[row] != self._width - 1:
            return False
        names = [cells[0] for cells in self.rows[row + 1 :]]
        return len(names) > 1 and all(names) and len(set(names)) == len(names)

    def _judged_cells(self, row: int) -> int:
        return min(self._filled[row], _JUDGED_COLUMNS)

    def _resemblance(self, row: int) -> _Resemblance:
        cells = _comparable(self.rows[row])
        own_copies = self._own_copies(cells)
        has_rising_years = _has_rising_years(cells)
        belonging = strange = 0
        for cell, tally, is_numeric in zip(cells, self._tallies, self._is_numeric, strict=True):
            if is_unknown(cell):
                continue
            is_year_heading = has_rising_years and _YEAR.fullmatch(cell) and not _holds_years(tally)
            is_among_numbers = is_numeric and is_number(cell) and not is_year_heading
            values_repeat = 2 * len(tally) <= tally.total() + 1
            if tally[cell] > own_copies or is_among_numbers:
                belonging += 1
            elif is_numeric or values_repeat:
                strange += 1
        return _Resemblance(belonging, strange)

    def _own_copies(self, cells: list[str]) -> int:
        """Return how many rows count as this one itself. A few copies may be a header that is repeated."""
        copies = self._body.count(cells)
        are_few = copies <= max(len(self._body) / _ROWS_PER_PAGE, 2)
        return copies if are_few and self._width > 1 else 1


def _comparable(cells: list[str]) -> list[str]:
    return [cell.casefold() for cell in cells[:_JUDGED_COLUMNS]]


def _count_words(cells: list[str]) -> int:
    return len(" ".join(cells).split())


def _is_mostly_numbers(tally: Counter[str]) -> bool:
    numbers = sum(count for cell, count in tally.items() if is_number(cell))
    return numbers > 0 and 2 * numbers >= tally.total()


def _has_rising_years(cells: list[str]) -> bool:
    years = [int(cell) for cell in cells if _YEAR.fullmatch(cell)]
    return len(years) > 1 and all(later > earlier for earlier, later in pairwise(years))


def _holds_years(tally: Counter[str]) -> bool:
    return all(_YEAR.fullmatch(cell) for cell in tally)
