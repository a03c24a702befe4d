"""How a grid shares its width among its columns."""

from bayesgui.widgets.grids.grid_model import Cell, text_width


def column_width(cells: list[Cell], most: int = 220) -> int:
    """Return the width that shows these cells in full, but no more than `most`."""
    widest = max((text_width(cell.text, cell.bold) for cell in cells), default=0)
    least = 54 if any(cell.editable for cell in cells) else 40
    return min(max(widest + 18, least), most)


def _holds_names(cells: list[Cell]) -> bool:
    """Return True for a column of names, which are aligned to the left."""
    return bool(cells) and cells[0].left


def squeezed(widths: list[int], samples: list[list[Cell]], room: int) -> list[int]:
    """Narrow the columns to fit the room.

    Long headings give way first, then names, which can wrap, and then all headings. Only after that do
    numbers scroll out of sight.
    """
    for widest_name, widest_heading in ((220, 96), (110, 96), (110, 60), (66, 60)):
        narrowest = []
        for cells, width in zip(samples, widths, strict=True):
            least = min(max(column_width(cells), widest_heading), width)
            narrowest.append(min(least, widest_name) if _holds_names(cells) else least)
        excess = max(sum(widths) - room, 0)
        slack = sum(widths) - sum(narrowest)
        share = min(excess / (slack or 1), 1.0)
        widths = [int(wide - share * (wide - narrow)) for wide, narrow in zip(widths, narrowest, strict=True)]
    return widths


def stretching_columns(samples: list[list[Cell]]) -> list[int]:
    """Return the columns that share spare width: those with bars or fields, or else those with names."""
    with_bars = [
        column
        for column, cells in enumerate(samples)
        if any(cell.editable or cell.bar is not None for cell in cells)
    ]
    return with_bars or [column for column, cells in enumerate(samples) if _holds_names(cells)]


def widen(widths: list[int], columns: list[int], spare: int) -> None:
    """Hand out the spare width, a few pixels at a time, to whichever of these columns is narrowest."""
    for _ in range(spare // 4):
        narrowest = min(columns, key=widths.__getitem__)
        widths[narrowest] += 4
