"""The numbers that differ between two tables, whatever the order of their parents and states."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from bayesgui.analysis.versions.difference import CHANCE_ROUNDING, ROUNDING, Detail, Found
from bayesgui.analysis.versions.parents import Parent, row_in_words
from bayesgui.errors import BayesError
from bayesgui.model import Floats, Kind, Node, NoisyMax
from bayesgui.model.tables import rescaled
from bayesgui.wording import counted, whole

# With other parents in each version, every combination of all of them is compared, up to this many numbers.
MOST_COMPARED = 4_000_000
# Single precision has no smaller number, and computing a table leaves errors of the second size.
_LEAST_TYPED, _LEAST_COMPUTED = 2e-38, 1e-14


class CannotCompare(BayesError):
    """One of two nodes has no table, or the tables are too large to set side by side."""


def table_difference(
    node: Node, other: Node, parents: Sequence[Parent], states: dict[int, int]
) -> Found | None:
    """Return how two full tables differ in the states that both have. Raises CannotCompare.

    A parent that only one has is taken to have no effect in the other.
    """
    if math.prod(len(parent.names) for parent in parents) * len(states) > MOST_COMPARED:
        raise CannotCompare
    your_picks = [(parent.axis, parent.states) for parent in parents]
    their_picks = [(parent.their_axis, parent.their_states) for parent in parents]
    yours, theirs = np.broadcast_arrays(
        _aligned(_full_table(node), your_picks, list(states)),
        _aligned(_full_table(other), their_picks, list(states.values())),
    )
    shape = yours.shape[:-1]

    def row_name(row: int) -> str:
        return row_in_words(parents, list(map(int, np.unravel_index(row, shape)))) if parents else ""

    is_typed = all(
        each.definition.has_row_per_combination and not each.definition.is_computed for each in (node, other)
    )
    return _difference(
        yours, theirs, row_name, node, list(states), _LEAST_TYPED if is_typed else _LEAST_COMPUTED
    )


def noisy_difference(
    node: Node, other: Node, parents: Sequence[Parent], states: dict[int, int]
) -> Found | None:
    """Return how two noisy-MAX nodes differ in the leak, and in the rows of the causes that both have."""
    first, second = node.definition, other.definition
    assert isinstance(first, NoisyMax) and isinstance(second, NoisyMax)
    names, rows, their_rows = ["The leak"], [-1], [-1]
    for parent in parents:
        if parent.axis is not None and parent.their_axis is not None:
            names += [f"{parent.label} = {name}, alone" for name in parent.names]
            rows += [first.starts[parent.axis] + state for state in parent.states]
            their_rows += [second.starts[parent.their_axis] + state for state in parent.their_states]
    yours = rescaled(first.values)[rows][:, list(states)]
    theirs = rescaled(second.values)[their_rows][:, list(states.values())]
    return _difference(yours, theirs, names.__getitem__, node, list(states), _LEAST_TYPED)


def _full_table(node: Node) -> Floats:
    definition = node.definition
    if not definition.has_table or definition.sums_utilities or math.prod(definition.shape) > MOST_COMPARED:
        raise CannotCompare
    try:
        table = definition.table
        return table.values if node.kind is Kind.UTILITY else table.probabilities
    except BayesError:
        raise CannotCompare from None


def _aligned(table: Floats, picks: Sequence[tuple[int | None, Sequence[int]]], states: list[int]) -> Floats:
    """Return a table with an axis for each pick, which is one of its axes and some states along that."""
    own = [(axis, kept) for axis, kept in picks if axis is not None]
    table = table.transpose(*(axis for axis, _ in own), table.ndim - 1)
    for place, kept in enumerate([*(list(kept) for _, kept in own), states]):
        if kept != list(range(table.shape[place])):
            table = table.take(np.array(kept, dtype=np.intp), place)
    return np.expand_dims(table, [place for place, (axis, _) in enumerate(picks) if axis is None])


def _difference(
    yours: Floats,
    theirs: Floats,
    row_name: Callable[[int], str],
    node: Node,
    states: Sequence[int],
    least: float,
) -> Found | None:
    """Return the cells that differ, with the row that differs most first."""
    columns = [node.states[state] for state in states]
    is_chance = node.kind is Kind.CHANCE
    rounding = CHANCE_ROUNDING if is_chance else ROUNDING
    gaps = abs(yours - theirs)
    differs = gaps > np.maximum(rounding * np.maximum(abs(yours), abs(theirs)), least)
    count = int(np.count_nonzero(differs))
    if not count:
        return None
    yours, theirs = yours.reshape(-1, len(columns)), theirs.reshape(-1, len(columns))
    differs = differs.reshape(yours.shape)
    rows = np.flatnonzero(differs.any(axis=1))
    widest = gaps.reshape(differs.shape)[rows].max(axis=1).astype(np.float32)
    rows = rows[np.argsort(-widest, kind="stable")]

    def details() -> Iterator[Detail]:
        for row in map(int, rows):
            name = row_name(row)
            for column in np.flatnonzero(differs[row]).tolist():
                values = float(yours[row, column]), float(theirs[row, column])
                yield Detail(columns[column], *values, name, is_chance)

    summary = f"{counted(count, 'number')} {'differs' if count == 1 else 'differ'}"
    if len(differs) > 1:
        summary += f", in {whole(len(rows))} of {whole(len(differs))} rows"
    return Found("numbers", summary, details, count)
