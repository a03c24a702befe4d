"""The side panel's grids, lists and charts of rows, as a report's tables."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from bayesgui.handover.report.blocks import Block, Cell, Paragraph, Row, Table, Tone, words
from bayesgui.panels.analyse.tree_chart import TreeChart
from bayesgui.widgets.charts.tornado import Tornado
from bayesgui.widgets.grids import grid_model
from bayesgui.widgets.grids.grid import GridView
from bayesgui.widgets.lists import FittedList
from bayesgui.widgets.ranking import RankedList
from bayesgui.wording import whole

_MOST_ROWS = 200
_MOST_COLUMNS = 48


def table_of(widget: QWidget) -> list[Block] | None:
    """Return what a widget shows as a table, with any remarks on it, or None if it has no rows to read."""
    if isinstance(widget, GridView):
        return list(_grid(widget.grid))
    if isinstance(widget, Tornado):
        return list(_tornado(widget))
    if isinstance(widget, TreeChart):
        return _tree(widget)
    if isinstance(widget, RankedList):
        return _cut((), [[words(entry.text), Cell(entry.figure, bar=entry.bar)] for entry in widget.entries])
    if isinstance(widget, FittedList):
        items = map(widget.item, range(widget.count()))
        detail = Qt.ItemDataRole.AccessibleDescriptionRole
        return _cut((), [[words(item.text()), words(item.data(detail) or "", "muted")] for item in items])
    return None


def _cut(header: Row, rows: list[Row], count: int = 0) -> list[Block]:
    """Return a table of the first rows. `count` is how many there are, if not all are given."""
    count = count or len(rows)
    blocks: list[Block] = [Table(header, rows[:_MOST_ROWS])] if rows else []
    if count > _MOST_ROWS:
        blocks.append(Paragraph(f"Only the first {_MOST_ROWS} of {whole(count)} rows are shown.", "muted"))
    return blocks


def _grid(grid: grid_model.GridModel) -> Iterator[Block]:
    row_count, column_count = grid.shape
    columns = list(range(min(column_count, _MOST_COLUMNS)))
    if any(grid.heading(column, True).text for column in columns):
        # A later column without a heading holds controls.
        columns = [column for column in columns if column == 0 or grid.heading(column, True).text]
    header = [_cell(grid.heading(column, True))._replace(tone="") for column in columns]
    rows: list[Row] = [
        [_cell(grid.cell(row, column)) for column in columns] for row in range(min(row_count, _MOST_ROWS))
    ]
    yield from _cut(header if any(cell.text for cell in header) else (), rows, row_count)
    if column_count > _MOST_COLUMNS:
        yield Paragraph(
            f"Only the first {_MOST_COLUMNS} of {whole(column_count)} columns are shown.", "muted"
        )


def _cell(cell: grid_model.Cell) -> Cell:
    tones: dict[str, Tone] = {"muted": "muted", "orange": "warning", "danger": "warning"}
    tone = "strong" if cell.bold else tones.get(cell.tone, "")
    return Cell(cell.text.removesuffix(" ▾"), cell.left, tone, cell.bar)


def _tornado(chart: Tornado) -> Iterator[Block]:
    shown = [row for row in chart.rows if not row.isHidden()]
    has_bars = any(not row.track.isHidden() for row in shown)
    rows: list[Row] = []
    for row in shown:
        bar = [Cell("", swing=None if row.track.isHidden() else row.track.ends)] if has_bars else []
        rows.append([words(row.bar.title), *bar, words(row.bar.sentence, "muted")])
    yield from _cut((), rows)


def _tree(chart: TreeChart) -> list[Block]:
    tones: dict[str, Tone] = {"choice": "strong", "folded": "muted"}
    rows: list[Row] = [
        [
            Cell(line.text, True, tones.get(line.kind, ""), indent=line.depth),
            Cell(line.chance),
            Cell(line.utility),
        ]
        for line in chart.lines
    ]
    return _cut([words(""), *(Cell(text.replace("\n", " ")) for text in chart.headings)], rows)
