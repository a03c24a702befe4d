"""Posteriors and other results as CSV."""

import csv
import math
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO

from bayesgui.formats.spreadsheet import as_text
from bayesgui.inference import Beliefs
from bayesgui.inference.quantities import wording
from bayesgui.inference.quantities.curve import Curve
from bayesgui.model import Kind

_FLOAT_NOISE = 4e-15


def posteriors_csv(beliefs: Beliefs) -> str:
    """Return a CSV file with a row for each state. Approximate posteriors come with their margins.

    A quantity has rows for its mean, sd and quantiles. Those fill three more columns: value, unit and error.
    """
    header = ["node", "state", "probability"]
    if not beliefs.is_precise:
        header.append("margin")
    blanks = [""] * (len(header) - 2)
    more = ["value", "unit", "error"] if any(node.is_quantity for node in beliefs.nodes.values()) else []
    rows: list[Sequence[str | float]] = [header + more]
    for node in beliefs.nodes.values():
        if node.kind is Kind.UTILITY:
            continue
        curve = beliefs.curve(node.id) if node.is_quantity else None
        if curve is not None:
            rows += [
                [node.name, part, *blanks, value, node.unit, curve.error]
                for part, value in _figures_of(curve)
            ]
            if len(node.states) == 1:
                continue
        columns = [beliefs.of(node.id).tolist()]
        margins = beliefs.margins(node.id)
        if margins is not None:
            columns.append(margins.tolist())
        rows += [[node.name, *line, *[""] * len(more)] for line in zip(node.states, *columns, strict=True)]
    return as_csv(rows)


def _figures_of(curve: Curve) -> Iterator[tuple[str, float | str]]:
    """Yield the name and value of a curve's mean, sd and quantiles. One that is declined is an empty text."""
    yield "mean", curve.mean if math.isfinite(curve.mean) else ""
    yield "standard deviation", curve.sd if math.isfinite(curve.sd) else ""
    yield from zip(wording.QUANTILES, curve.quantiles(list(wording.QUANTILES.values())).tolist(), strict=True)


def as_csv(rows: Iterable[Sequence[str | float]]) -> str:
    """Return the rows as CSV. It starts with a byte-order mark, which makes Excel read it as UTF-8."""
    text = StringIO()
    csv.writer(text).writerows(
        [as_text(cell) if isinstance(cell, str) else _without_noise(cell) for cell in row] for row in rows
    )
    return "\ufeff" + text.getvalue()


def _without_noise(number: float) -> float:
    """Return 0.41 for 0.41000000000000003. A number that is not next to a short one keeps every digit."""
    if not isinstance(number, float):
        return number
    short = float(f"{number:.12g}")
    return short if math.isclose(short, number, rel_tol=_FLOAT_NOISE) else number
