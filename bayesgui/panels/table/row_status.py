"""The cell at the end of a table's row, which gives its sum or says what else there is to know of it."""

from collections.abc import Sequence

from bayesgui.formats.per_cent import per_cent_figure
from bayesgui.model import AnyTable, Interpolated
from bayesgui.model.monotonicity import Reversal
from bayesgui.model.tables import SUM_TOLERANCE
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.wording import figure


def status_cell(table: AnyTable, row: int, reversals: Sequence[Reversal], per_cent: bool) -> Cell:
    total = float(table.rows[row].sum())
    whole = "100%" if per_cent else "1"
    if abs(total - 1) > SUM_TOLERANCE:
        if total:
            tip = f"This row does not sum to {whole}. It is used rescaled."
        else:
            tip = f"This row does not sum to {whole}. It is used as uniform."
        shown = per_cent_figure(total, 4) if per_cent else figure(total, 4)
        return Cell(f"{shown} !", tone="orange", bold=True, tip=tip)
    is_reversed = any(row in (reversal.row, reversal.other) for reversal in reversals)
    if isinstance(table, Interpolated):
        return _of_interpolated(table, row, is_reversed)
    if table.review.flat[row]:
        return Cell("review", tone="orange", bold=True, tip="These numbers are placeholders.")
    if is_reversed:
        return Cell(f"{whole} ⇅", tone="orange", tip="This row and another go against the table's trend.")
    return Cell(f"{whole} ✓", tone="green", tip=f"This row sums to {whole}.")


def _of_interpolated(table: Interpolated, row: int, is_reversed: bool) -> Cell:
    extreme = {table.lowest_row: "lowest", table.highest_row: "highest"}.get(row)
    if not table.typed.flat[row]:
        if extreme:
            return Cell(extreme, tone="orange", bold=True, tip=f"Type this row: it is the {extreme} case.")
        return Cell("follows", tone="muted", tip="These numbers follow from the typed rows.")
    if table.review.flat[row]:
        return Cell("review", tone="orange", bold=True, tip="These numbers were typed for other states.")
    if is_reversed:
        return Cell(
            "typed ⇅", tone="orange", bold=True, tip="This row and another go against the directions."
        )
    tip = f"You typed this row, the {extreme} case." if extreme else "You typed this row."
    return Cell("typed", tone="green", bold=True, tip=tip)
