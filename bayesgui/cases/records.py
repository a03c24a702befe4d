"""The table in a sheet: its header, its columns, and what was left out to find it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayesgui.cases.ambiguity import Ambiguity
from bayesgui.cases.column import Column
from bayesgui.cases.cross_tables import possible_cross_table
from bayesgui.cases.fill_down import fill_question, filled_down, labels_written_once
from bayesgui.cases.phrases import quoted
from bayesgui.cases.sheet import read_sheet
from bayesgui.cases.table import TableFinder
from bayesgui.cases.wide import wide_table
from bayesgui.errors import BayesError
from bayesgui.model import Nodes
from bayesgui.model.provenance import FileReading, RowKind
from bayesgui.progress import Progress, part_of
from bayesgui.wording import listed


@dataclass(frozen=True, eq=False)
class Records:
    """The table of cases in a file, before its columns are matched to any nodes."""

    path: Path
    reading: FileReading
    columns: list[Column]
    lines: NDArray[np.intp]  # of each row in the file, from 1
    header_line: int | None
    separator: str
    is_netica: bool
    sheet: str
    sheets: tuple[str, ...]  # the names of all the workbook's sheets; none for a text file
    encoded_word: str  # one that another encoding would spell otherwise, if the file is not Unicode
    left_out: list[RowKind]
    remarks: list[str]
    ambiguities: list[Ambiguity]

    def __len__(self) -> int:
        return len(self.lines)

    def lines_with(self, column: Column, places: Sequence[int]) -> list[int]:
        """Return the lines on which the column has a value at one of these places."""
        lines: list[int] = self.lines[np.isin(column.codes, places)].tolist()
        return lines


def read_records(path: Path, reading: FileReading, nodes: Nodes, progress: Progress) -> Records:
    """Read the table in a file, or raise BayesError if it has none. The nodes help to find its header."""
    try:
        # Reading the cells takes about four fifths of the time.
        sheet = read_sheet(path, lambda share: progress(0.8 * share), reading.sheet, reading.encoding)
        table = TableFinder(sheet, reading, nodes, part_of(progress, 4, 5))
    except BayesError as error:
        raise BayesError(f"Cannot read {path.name}. {error}") from None
    remarks = table.remarks
    other_sheets = [quoted(name) for name in sheet.names if name != sheet.name]
    if reading.sheet is None and other_sheets:
        remarks = [f"The sheet “{sheet.name}” is read, and not {listed(other_sheets, 4)}.", *remarks]
    layout = _as_cases(table.columns, table.rows + 1, reading, nodes)
    return Records(
        path=path.resolve(),
        reading=reading,
        columns=layout.columns,
        lines=layout.lines,
        header_line=table.header_line,
        separator=sheet.separator,
        is_netica=sheet.is_netica,
        sheet=sheet.name,
        sheets=tuple(sheet.names),
        encoded_word=sheet.encoded_word,
        left_out=table.left_out,
        remarks=remarks,
        # Each of these questions rests on the answers to those before it.
        ambiguities=[sheet.ambiguity] if sheet.ambiguity else table.ambiguities or layout.ambiguities,
    )


class _Layout(NamedTuple):
    columns: list[Column]
    lines: NDArray[np.intp]
    ambiguities: list[Ambiguity]


def _as_cases(columns: list[Column], lines: NDArray[np.intp], reading: FileReading, nodes: Nodes) -> _Layout:
    """Undo the layout of a wide, pivot or cross-table, as far as the user has confirmed it, or ask."""
    if reading.wide:
        wide = wide_table(columns)
        if wide is None:
            raise BayesError("No columns are the steps of one thing, as “Pain week 1” and “Pain week 2” are.")
        return _Layout(*wide.stacked(lines), [])
    sparse = labels_written_once(columns)
    if sparse and reading.fill_down is None:
        return _Layout(columns, lines, [fill_question(sparse, lines)])
    if reading.fill_down:
        filled = filled_down(sparse)
        columns = [filled.get(column, column) for column in columns]
    cross_table = possible_cross_table(columns, lines, nodes)
    if cross_table is None or reading.cross_table is False:
        return _Layout(columns, lines, [])
    if reading.cross_table is None:
        return _Layout(columns, lines, [cross_table.question()])
    return _Layout(*cross_table.unstacked(), [])
