"""Columns that say nothing of the cases: empty ones, stray notes, and those that identify the rows."""

import numpy as np

from bayesgui.cases.column import MOST_NUMERIC_STATES, Column, are_whole, without_nan
from bayesgui.cases.records import Records
from bayesgui.cases.values import is_identifier, name_key, names_notes
from bayesgui.model.provenance import ColumnReading

# An identifier may repeat by mistake, but has a value of its own in this share of the rows.
_SHARE_OF_DIFFERENT_IDS = 0.9
# Up to this many different words may be states, however few the rows.
_MOST_RARE_STATES = 20


def reason_to_pass_over(records: Records, column: Column, reading: ColumnReading) -> str:
    """Return why the column says nothing of the cases, or "" if it does say something."""
    blanks = _blank_places(column, reading)
    filled_rows = len(records) - int(column.counts[list(blanks)].sum())
    if not filled_rows:
        return "Set aside as empty"
    lacks_heading = records.header_line is not None and column.name.startswith("Column ")
    if (lacks_heading or names_notes(column.name)) and 2 * filled_rows < len(records):
        return "Set aside as stray notes"
    if records.reading.wide:  # A subject's name is repeated at each of its steps.
        filled_rows = min(filled_rows, len(np.unique(records.lines)))
    if not _identifies(column, len(column.values) - len(blanks), filled_rows):
        return ""
    if is_identifier(column.name) or not column.words:
        return "Set aside as identifying the rows"
    return "Set aside, since most values come only once"


def _blank_places(column: Column, reading: ColumnReading) -> set[int]:
    """Return the places of the values that are blank, by the user's word or else by custom."""
    blanks = set(column.unknowns)
    for cell, meaning in reading.values.items():
        if cell not in column.places:
            continue
        if meaning:
            blanks.discard(column.places[cell])
        else:
            blanks.add(column.places[cell])
    return blanks


def _identifies(column: Column, value_count: int, filled_rows: int) -> bool:
    """Return whether the column only tells the rows apart. The two counts leave out blanks."""
    name = name_key(column.name)
    if name == "idnum":  # This is Netica's name for the numbers of the cases.
        return True
    numbers = without_nan(column.numbers)
    nearly_all_differ = filled_rows > 2 and value_count >= _SHARE_OF_DIFFERENT_IDS * filled_rows
    if is_identifier(column.name) and nearly_all_differ:
        # A bare "Number" may as well count something, unless it goes up row by row.
        if name in ("column1", "number") and len(numbers):
            return are_whole(numbers) and column.rises()
        return True
    if len(numbers) == value_count:
        # Under any other name, numbers must count the rows one by one from the start.
        if value_count != filled_rows or value_count <= MOST_NUMERIC_STATES:
            return False
        return bool(numbers.min() <= 1 and (np.diff(column.row_numbers) == 1).all())
    # Free text has a few stock phrases, which may fill most of its rows.
    is_free_text = np.count_nonzero(column.counts == 1) > max(value_count / 2, _MOST_RARE_STATES)
    is_varied = value_count > max(filled_rows / 2, _MOST_RARE_STATES)
    return (is_free_text or is_varied) and not column.is_continuous
