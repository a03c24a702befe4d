"""Labels that are written only once, and stand for the empty cells below them, as in a pivot table."""

import numpy as np
from numpy.typing import NDArray

from bayesgui.cases.ambiguity import SHOWN_LINES, Ambiguity, Reply
from bayesgui.cases.column import Column, are_whole, without_nan
from bayesgui.cases.marks import is_tick_column
from bayesgui.cases.options import Options
from bayesgui.cases.phrases import quoted
from bayesgui.cases.values import names_notes, names_subjects
from bayesgui.wording import listed

# Such labels stand in the first few columns.
_LABEL_COLUMNS = 4
# Among this many ordinary cells, chance would almost always give the same value twice running.
_TELLING_LABELS = 8


def labels_written_once(columns: list[Column]) -> list[Column]:
    """Return the columns in which an empty cell may mean the same as the one above."""
    return [column for column in columns[:_LABEL_COLUMNS] if _is_written_once(column, column is columns[0])]


def _is_written_once(column: Column, is_first: bool) -> bool:
    """Return whether it is mostly empty, begins with a value, and never gives a value twice running."""
    if "" not in column.places or not column.cell(0) or is_tick_column(column) or names_notes(column.name):
        return False
    # Many different numbers are measurements, unless they number the subjects.
    if column.is_continuous and not ((is_first or names_subjects(column.name)) and _is_whole(column)):
        return False
    written = column.codes[column.codes != column.places[""]]
    is_mostly_empty = 2 * len(written) <= len(column.codes)
    always_changes = bool((written[1:] != written[:-1]).all())
    all_differ = len(written) > 1 and len(written) == len(column.values) - 1
    return is_mostly_empty and always_changes and (all_differ or len(written) >= _TELLING_LABELS)


def _is_whole(column: Column) -> bool:
    return are_whole(without_nan(column.numbers))


def filled_down(columns: list[Column]) -> dict[Column, Column]:
    """Return a copy of each column in which an empty cell has the nearest value above it.

    A value ends where a column to its left has a new one, so one patient never gets another's town.
    """
    filled = {}
    is_start = np.zeros(len(columns[0].codes) if columns else 0, bool)
    for column in columns:
        is_start |= column.codes != column.places[""]
        start_rows = np.maximum.accumulate(np.where(is_start, np.arange(len(is_start)), 0))
        places, codes = np.unique(column.codes[start_rows], return_inverse=True)
        values = [column.values[place] for place in places.tolist()]
        filled[column] = Column(column.name, values, codes.astype(column.codes.dtype))
    return filled


def fill_question(columns: list[Column], lines: NDArray[np.intp]) -> Ambiguity:
    """Return the question whether these columns are to be filled down. It shows the first empty cell."""
    first = columns[0]
    names = [column.name for column in columns]
    row = int((first.codes == first.places[""]).argmax())
    if_filled = f"On line {lines[row]}, {first.name} is {quoted(first.cell(row - 1))}."
    if_blank = f"On line {lines[row]}, {first.name} is not known."
    return Ambiguity(
        f"In {listed(names)}, does an empty cell mean the same as the one above?",
        [
            Reply("The same as above", if_filled, Options(fill_down=True)),
            Reply("Not known", if_blank, Options(fill_down=False)),
        ],
        lines[row - 1 :][:SHOWN_LINES].tolist(),
        names,
    )
