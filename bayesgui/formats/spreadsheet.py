"""Tables as spreadsheets copy them."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from io import StringIO
from itertools import zip_longest

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formats.typed import NUMBER, parse_number, parse_signed
from bayesgui.model import Floats, Kind, Node, Nodes, NoisyMax, WeightedSum
from bayesgui.model.cells import column_headings, row_headings, row_labels
from bayesgui.wording import counted

Grid = list[list[str]]

FORMULA_START = ("=", "+", "-", "@", "'")


def to_text(grid: Iterable[Sequence[str | float]], decimal_point: str = ".") -> str:
    """Tab-separated."""

    def cell(value: str | float) -> str:
        if isinstance(value, str):
            return as_text(value)
        return repr(value).removesuffix(".0").replace(".", decimal_point)

    text = StringIO()
    csv.writer(text, dialect="excel-tab", lineterminator="\n").writerows(map(cell, row) for row in grid)
    return text.getvalue()


def as_text(name: str) -> str:
    """A name that a spreadsheet would run as a formula gets its mark for text."""
    return f"'{name}" if name.lstrip().startswith(FORMULA_START) else name


def labelled_rows(nodes: Nodes, node: Node) -> Iterator[list[str | float]]:
    """A header, then the table's rows."""
    yield [*row_headings(nodes, node), *column_headings(node)]
    yield from ([*row_labels(nodes, node, i), *row.tolist()] for i, row in enumerate(node.table.rows))


def pasted_rows(
    text: str, nodes: Nodes, node: Node, corner: tuple[int, int], transposed: bool = False
) -> tuple[list[int], Floats]:
    """The table rows that a paste sets, and their new numbers.

    Cells under headers go where their names say. Bare numbers start at `corner` (row, state),
    or at the top where they fill the whole table.
    """
    grid = _grid(text)
    decimal_comma = any(re.fullmatch(r"-?0,\d+", cell) for row in grid for cell in row)
    by_cause = isinstance(node.table, NoisyMax | WeightedSum)
    parse = partial(parse_signed if node.kind is Kind.UTILITY else parse_number, decimal_comma=decimal_comma)
    if by_cause:
        grid = _without_cause_labels(grid, nodes, node)
    for candidate in (grid, _transposed(grid)) if not by_cause else ():
        if (labelled := _by_labels(candidate, nodes, node)) is not None:
            return list(labelled), _numbers(list(labelled.values()), parse)
    named = [cell for cell in grid[0] if _find(node.states, cell) is not None and not NUMBER.fullmatch(cell)]
    if named and (absent := [state for state in node.states if _find(grid[0], state) is None]):
        raise BayesError(
            f"The copied header has no column “{absent[0]}”. Copy all the states, or the numbers alone."
        )
    block = _numbers(grid, parse)
    block, table = block.T if transposed else block, node.table.rows
    row, column = (0 if block.shape[axis] == table.shape[axis] else corner[axis] for axis in (0, 1))
    if row + len(block) > len(table) or column + block.shape[1] > table.shape[1]:
        size = f"{counted(len(grid), 'row')} of {counted(len(grid[0]), 'number')}"
        raise BayesError(f"The copied block, {size}, does not fit in the table from this cell.")
    rows = table[row : row + len(block)].copy()
    rows[:, column : column + block.shape[1]] = block
    return list(range(row, row + len(block))), rows


def _without_cause_labels(grid: Grid, nodes: Nodes, node: Node) -> Grid:
    """A noisy-MAX or a weighted sum takes bare numbers, or its whole table with its own labels."""
    headings = row_headings(nodes, node)
    if grid[0][0].casefold() != headings[0].casefold():
        return grid
    width = len(headings)
    header, *rows = ([str(each).casefold() for each in row] for row in labelled_rows(nodes, node))
    found = [[cell.removeprefix("'").casefold() for cell in row] for row in grid]
    if found[0] != header or [row[:width] for row in found[1:]] != [row[:width] for row in rows]:
        raise BayesError("The copied labels are not this node's causes and states, in their order.")
    return [row[width:] for row in grid[1:]]


def _grid(text: str) -> Grid:
    if "\t" not in text:
        # Typed or from a CSV file. A lone comma between digits is a decimal comma.
        parting = ";" if ";" in text else r" *, +| *,(?=\S*\.)|(?<=\D),|,(?=\D)|(?<=[\d%]) +(?=[\d.])"
        text = re.sub(parting, "\t", text)
    try:
        lines = list(csv.reader(StringIO(text, newline=None), dialect="excel-tab"))
    except csv.Error:
        raise BayesError("The clipboard holds no table.") from None
    rows = [[cell.strip() for cell in row] for row in lines if "".join(row).strip()]
    grid = _transposed([column for column in _transposed(rows) if any(column)])
    if not grid:
        raise BayesError("The clipboard holds no numbers.")
    return grid


def _transposed(grid: Grid) -> Grid:
    return [list(column) for column in zip_longest(*grid, fillvalue="")]


def _numbers(grid: Grid, parse: Callable[[str], float]) -> Floats:
    if not all(all(row) for row in grid):
        raise BayesError("The copied block has an empty cell. Write 0 where you mean 0.")
    return np.array([[parse(cell) for cell in row] for row in grid])


def _find(names: Sequence[str], cell: str) -> int | None:
    """Spreadsheets change the case of names such as true, and may keep their mark for text."""
    for fold in (str, str.casefold):
        for wanted in (cell, cell.removeprefix("'")):
            matches = [i for i, name in enumerate(names) if fold(name) == fold(wanted)]
            if len(matches) == 1:
                return matches[0]
    return None


def _by_labels(grid: Grid, nodes: Nodes, node: Node) -> dict[int, list[str]] | None:
    """Each row's cells in state order, if one of the first lines names every state and parent."""
    parents = [nodes[key] for key in node.parents]
    for line, header in enumerate(grid[: min(5, len(grid) - 1)]):
        columns = _header_columns(header, parents, node)
        if columns is None:
            continue
        body = grid[line + 1 :]
        # States named 0 and 1 look like a row of numbers, so those need parents' names beside them.
        if all(NUMBER.fullmatch(cell) for cell in header) and (parents or len(body) != 1):
            return None
        if len(columns) == len(node.states) and len(body) != len(node.table.rows):
            raise BayesError(f"Copy the parents' columns too, or all {counted(len(node.table.rows), 'row')}.")
        keys, states = columns[: -len(node.states)], columns[-len(node.states) :]
        numbers = [_row_number(parents, [row[c] for c in keys]) for row in body] if keys else range(len(body))
        if len(set(numbers)) < len(body):
            raise BayesError("The copied table gives the same combination of parent states twice.")
        return {number: [row[c] for c in states] for number, row in zip(numbers, body, strict=True)}
    return None


def _header_columns(header: list[str], parents: list[Node], node: Node) -> list[int] | None:
    """The columns of the parents, where the header has them, then those of the states."""
    if len(header) > len(parents) + len(node.states) + 10:
        return None
    states = {state: c for c, cell in enumerate(header) if (state := _find(node.states, cell)) is not None}
    if len(states) < len(node.states):
        return None
    labels, names = [parent.label for parent in parents], [parent.name for parent in parents]
    keys: dict[int, int] = {}
    for column, cell in enumerate(header):
        found = [i for i in (_find(labels, cell), _find(names, cell)) if i is not None]
        if found and column not in states.values():
            keys[found[0]] = column
    if len(parents) == 1 and min(states.values()) == 1 and not header[0]:
        keys[0] = 0
    if len(keys) < len(parents) and (keys or min(states.values()) > 0):
        missing = next(label for i, label in enumerate(labels) if i not in keys)
        raise BayesError(f"The copied table has no column headed “{missing}”.")
    return [keys[i] for i in sorted(keys)] + [states[i] for i in sorted(states)]


def _row_number(parents: list[Node], cells: list[str]) -> int:
    number = 0
    for parent, cell in zip(parents, cells, strict=True):
        state = parent.states.index(cell) if cell in parent.states else _find(parent.states, cell)
        number = number * len(parent.states) + (parent.state_index(cell) if state is None else state)
    return number
