"""Finding the header and the cases among titles, gaps and footnotes."""

import math
import re
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from bayesgui.cases.sheet import ABSENT, Sheet
from bayesgui.cases.values import is_number, is_unknown, name_key, number_in
from bayesgui.errors import BayesError
from bayesgui.model import Nodes
from bayesgui.wording import counted, listed

_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average):?", re.IGNORECASE)
_SUBTOTAL = re.compile("sub[- ]?total", re.IGNORECASE)
_TOP, _SAMPLE, _MOST_WORDS = 30, 2000, 100_000
# With this many rows below, a row of values that never come again is not a case.
_ENOUGH_TO_TELL = 30


@dataclass(frozen=True)
class Layout:
    names: dict[int, str]  # by column of the sheet
    rows: NDArray[np.intp]
    header_line: int | None
    remarks: list[str]


def find_layout(sheet: Sheet, texts: list[str], header: int | None, nodes: Nodes) -> Layout:
    filled = np.array([bool(each) for each in texts])[sheet.cells]
    rows = np.flatnonzero(filled.any(axis=1))
    if not len(rows):
        raise BayesError("It is empty.")
    sample = [[texts[i] for i in line] for line in sheet.cells[rows[:_SAMPLE]].tolist()]
    top = _Top(sample, rows, (sheet.cells[rows[:_SAMPLE]] != ABSENT).sum(axis=1).tolist())
    start, has_header = top.start(nodes, header)
    remarks = [f"{_lines(rows[:start])} taken as a title."] * (start > 0)
    remarks += ["The first row is taken as a case, not as the columns' names."] * (
        not has_header and header is None
    )
    names, heading = sample[start] if has_header else [""] * len(sample[0]), rows[start]
    rows = rows[start + has_header + top.is_camml :]
    if has_header and len(again := _copies(sheet, texts, rows, names)):
        remarks.append(f"{_lines(again)} the header again, and left out.")
        rows = np.setdiff1d(rows, again)
    if has_header and len(rows) > 2 and top.gives_units(start + 1):
        remarks.append(f"{_lines(rows[:1])} taken as units.")
        rows = rows[1:]
    if len(subtotals := _subtotals(sheet, texts, rows)):
        remarks.append(f"{_lines(subtotals)} taken as a subtotal.")
        rows = np.setdiff1d(rows, subtotals)
    end = len(rows) - _appendix(sheet, filled, rows)
    while 1 < end > len(rows) - 5 and (
        _is_footnote(sheet, filled, rows, end - 1) or _is_total(sheet, texts, rows[end - 1])
    ):
        end -= 1
    remarks += [f"{_lines(rows[end:])} taken as a footnote or a total."] * (end < len(rows))
    if not len(rows := rows[:end]):
        raise BayesError("It has a header, but no cases.")
    if gaps := int(rows[-1] - rows[0] + 1 - filled[rows[0] : rows[-1] + 1].any(axis=1).sum()):
        remarks.append(f"{counted(gaps, 'empty row')} {'is' if gaps == 1 else 'are'} skipped.")
    used = np.array([np.count_nonzero(filled[:, place][rows]) for place in range(len(names))])
    if has_header:
        names = _aligned(names, int((sheet.cells[heading] != ABSENT).sum()), used, len(rows))
    kept = [place for place, name in enumerate(names) if name or used[place]]
    _check_widths(sheet, filled, rows, names, kept, remarks)
    numbered = {place: names[place] or f"Column {number}" for number, place in enumerate(kept, 1)}
    return Layout(numbered, rows, int(heading) + 1 if has_header else None, remarks)


class _Top:
    """The first rows that hold anything."""

    def __init__(self, sample: list[list[str]], rows: NDArray[np.intp], lengths: list[int]) -> None:
        self._sample, self._rows = sample, rows
        self._filled = [sum(map(bool, row)) for row in sample]
        self._width = max(self._filled[len(sample) // 2 :])
        # CaMML's files begin with their two sizes, and follow the names with the state counts.
        self.is_camml = (
            len(sample) > 4
            and lengths[:2] == [1, 1]
            and sample[0][0] == str(lengths[2])
            and sample[1][0].isdigit()
        )

    def start(self, nodes: Nodes, header: int | None) -> tuple[int, bool]:
        """The row that the table begins at, and whether that is its header."""
        known = {name_key(text) for node in nodes.values() for text in (node.name, node.label)}
        top = range(min(len(self._sample), _TOP))
        first = next((i for i in top if not self._is_title(i)), 0)
        if header is not None and not header:
            return first, False
        if header is not None and header is not True:
            if header - 1 not in self._rows[:_SAMPLE]:
                raise BayesError(f"Line {header} holds nothing that could be a header.")
            return int(np.searchsorted(self._rows, header - 1)), True
        matches = [len(known.intersection(map(name_key, self._sample[i]))) for i in top]
        best = matches.index(max(matches))
        if (
            matches[best] > (best != first)
            and (best == first or self._names_columns(best))
            and not self._recurs(best)
        ):
            return best, True
        while (
            first + 2 < len(self._sample) and self._names_columns(first) and self._stands_above_header(first)
        ):
            first += 1
        return first, bool(header) or self._names_columns(first)

    def gives_units(self, i: int) -> bool:
        """Words that never come again, above every column of numbers."""
        below = list(zip(*self._sample[i + 1 : i + 40], strict=True))
        numeric = [
            place
            for place, cells in enumerate(below)
            if any(map(is_number, cells)) and all(is_number(each) or is_unknown(each) for each in cells)
        ]
        row = self._sample[i]
        return (
            any(not is_unknown(row[place]) for place in numeric)
            and not any(map(is_number, row))
            and not self._recurrences(i)
        )

    def _is_title(self, i: int) -> bool:
        narrow = self._filled[i] < self._width and self._filled[i] <= max(self._width // 2, 1)
        return narrow and (
            not self._recurs(i) or self.is_camml or self._names_columns(min(i + 1, len(self._sample) - 1))
        )

    def _stands_above_header(self, i: int) -> bool:
        """As a title does that fills its row."""
        following = self._sample[i + 1]
        if (
            self._filled[i + 1] < self._width - 1
            or any(map(is_number, following))
            or self._recurrences(i + 1)
        ):
            return False
        apart = self._rows[i + 1] > self._rows[i] + 1 or self._filled[i] < self._filled[i + 1]
        words = [len(" ".join(self._sample[each]).split()) for each in (i, i + 1)]
        wordy = (
            words[0] > words[1] + 1
            and len(self._sample) > _ENOUGH_TO_TELL
            and not re.search("[°/%(]", "".join(following))
        )
        return bool(apart or wordy) and self._has_categories(i + 2)

    def _has_categories(self, start: int) -> bool:
        columns = zip(*self._sample[start:], strict=True)
        return any(
            any(each) and (len(set(each)) <= len(each) / 2 or all(map(is_number, each[:20])))
            for each in columns
        )

    def _names_columns(self, i: int) -> bool:
        row, below = self._sample[i], self._sample[i + 1 : i + 40]
        if all(is_number(cell) or is_unknown(cell) for cell in row):
            # Years and the like can head columns of words.
            return (
                bool(below)
                and not any(is_number(cell) for line in below for cell in line)
                and not self._recurs(i)
            )
        years = [int(cell) for cell in row if re.fullmatch("(19|20)[0-9]{2}", cell)]
        if len(years) > 1 and set(np.diff(years)) == {1} and not self._recurrences(i):
            return True
        for place, cell in enumerate(row):
            values = [line[place] for line in below if not is_unknown(line[place])]
            if values and all(map(is_number, values)) and not is_unknown(cell):
                return not is_number(cell) or not (
                    self._recurrences(i) or sum(map(is_number, row)) * 2 > self._filled[i]
                )
        return not self._recurs(i)

    def _recurs(self, i: int) -> bool:
        return self._recurrences(i) * 2 >= self._filled[i] + (self._filled[i] > 2)

    def _recurrences(self, i: int) -> int:
        """How many of its cells come again below. Copies of the whole row may be a repeated header."""
        row = self._sample[i]
        others = [line for line in self._sample[i + 1 :] if line != row or self._width == 1]
        # A summary may name the columns.
        others = others[:-_TOP] if len(others) > 2 * _TOP else others[: max(len(others) * 3 // 4, 8)]
        return sum(
            bool(cell) and any(line[place].casefold() == cell.casefold() for line in others)
            for place, cell in enumerate(row)
        )


def _copies(sheet: Sheet, texts: list[str], rows: NDArray[np.intp], names: list[str]) -> NDArray[np.intp]:
    for place, name in enumerate(names):
        if len(rows) and name:
            same = [i for i in np.unique(sheet.cells[:, place][rows]).tolist() if texts[i] == name]
            rows = rows[np.isin(sheet.cells[:, place][rows], same)]
    return rows


def _subtotals(sheet: Sheet, texts: list[str], rows: NDArray[np.intp]) -> NDArray[np.intp]:
    """Only if each adds up the rows above it, since an operation can be subtotal too."""
    labels = [i for i, text in enumerate(texts[:_MOST_WORDS]) if _SUBTOTAL.match(text)]
    places = np.flatnonzero(np.isin(sheet.cells[rows, :2], labels).sum(axis=1))

    def adds_up(block: NDArray[np.intp]) -> bool:
        for cells, mark in product(sheet.cells[block].T.tolist(), ".,"):
            if abs(total := number_in(texts[cells[-1]], mark)) > 0:
                parts = [number_in(texts[each], mark) for each in cells[:-1]]
                if math.isclose(np.nansum(parts), total, rel_tol=1e-3):
                    return True
        return False

    return rows[places if all(map(adds_up, np.split(rows, places + 1)[:-1])) else places[:0]]


def _is_footnote(sheet: Sheet, filled: NDArray[np.bool_], rows: NDArray[np.intp], i: int) -> bool:
    """A lone cell at the left, of words that stand nowhere else, below rows that have several."""
    places = np.flatnonzero(filled[rows[i]])
    if len(places) > 1 or filled[rows[0], : places[0]].any() or filled[rows[0]].sum() < 2:
        return False
    text = sheet.texts[code := sheet.cells[rows[i], places[0]]]
    alone = np.count_nonzero(sheet.cells[:, places[0]] == code) == 1
    return bool(
        alone
        and not is_number(text)
        and (rows[i] > rows[i - 1] + 1 or len(text.split()) > 1 or sheet.cells[rows[i], 1] == ABSENT)
    )


def _appendix(sheet: Sheet, filled: NDArray[np.bool_], rows: NDArray[np.intp]) -> int:
    """How many rows follow the table's one gap, if they are few and begin with a heading of their own."""
    gaps = np.flatnonzero(np.diff(rows) > 1) + 1
    if not len(gaps) or (count := len(rows) - int(gaps[0])) > min(_TOP, gaps[0]):
        return 0
    return count if _is_footnote(sheet, filled, rows, gaps[0]) else 0


def _is_total(sheet: Sheet, texts: list[str], row: int) -> bool:
    place, code = next((place, code) for place, code in enumerate(sheet.cells[row].tolist()) if texts[code])
    return bool(_TOTAL.fullmatch(texts[code])) and np.count_nonzero(sheet.cells[:, place] == code) == 1


def _aligned(names: list[str], length: int, used: NDArray[np.intp], rows: int) -> list[str]:
    """R leaves the name of its column of row names out altogether."""
    shifted = length == len(names) - 1 and used[-1] == used[0] == rows > 1
    return ["", *names[:-1]] if shifted else names


def _check_widths(
    sheet: Sheet,
    filled: NDArray[np.bool_],
    rows: NDArray[np.intp],
    names: list[str],
    kept: list[int],
    remarks: list[str],
) -> None:
    """A stray or lost separator would put values under the wrong names."""
    if not sheet.separator:
        return
    last = kept[-1]
    short = sheet.cells[:, last][rows] == ABSENT
    if not names[last] and short.mean() > 0.5:
        line = rows[filled[:, last][rows]][0] + 1
        raise BayesError(
            f"Line {line:,} has more cells than the others. "
            "A value with a separator in it needs quotation marks."
        )
    if short.any():
        remarks.append(f"{_lines(rows[short])} short of cells, which are taken as blank at the end.")


def _lines(rows: NDArray[np.intp]) -> str:
    numbers = [f"{row + 1}" for row in rows[:3].tolist()] + [f"{len(rows) - 3:,} more"] * (len(rows) > 3)
    return f"Line {listed(numbers)} is" if len(rows) == 1 else f"Lines {listed(numbers)} are"
