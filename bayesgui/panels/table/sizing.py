"""Finds the widest cells of a table without looking at them all."""

import numpy as np

from bayesgui.model import Interpolated
from bayesgui.panels.table.model import TableModel
from bayesgui.widgets.grids.grid_model import Cell, text_width

# A grid measures every cell of a table with no more rows than this.
_MEASURED_ROWS = 12
_SEARCHED_CELLS = 20_000
_MEASURED_NUMBERS = 60


def widest_cells(table: TableModel, samples: list[list[Cell]]) -> list[list[Cell]]:
    """Add to each column's sample the widest label or number that the rows outside the sample may have."""
    label_count = len(table.row_headings)
    is_all_measured = table.shape[0] <= _MEASURED_ROWS and len(samples) == table.shape[1]
    if is_all_measured and not table.filter.chosen:
        return samples
    labels = [
        Cell(max(options, key=lambda text: text_width(text, False), default=""), left=True)
        for options in table.filter.labels.options
    ]
    number = _widest_number(table)
    if table.transposed:
        widest = max([*labels, number], key=_width)
        return [[*cells, widest] for cells in samples]
    extras = [*labels, *(number for _ in table.node.states)]
    extras += [
        Cell("typed ⇅" if isinstance(table.node.definition, Interpolated) else "review", bold=True)
        for _ in range(table.shape[1] - len(extras))
    ]
    columns = samples + [[] for _ in range(table.shape[1] - len(samples))]
    if table.shape[0] <= _MEASURED_ROWS:
        extras[label_count : len(samples)] = [Cell("") for _ in samples[label_count:]]
    return [[*cells, extra] for cells, extra in zip(columns, extras, strict=True)]


def _widest_number(table: TableModel) -> Cell:
    """Return the widest of a spread of the numbers, with the least and the greatest among them."""
    cells = table.node.table.values.ravel()
    searched = cells[:_SEARCHED_CELLS]
    _, places = np.unique(searched, return_index=True)
    step = len(places) // _MEASURED_NUMBERS + 1
    measured = {*places[:_MEASURED_NUMBERS].tolist(), *places[::step].tolist(), int(places[-1])}
    states = len(table.node.states)
    return max((table.number_cell(*divmod(place, states)) for place in measured), key=_width)


def _width(cell: Cell) -> int:
    return text_width(cell.text, cell.bold)
