"""Which rows of a table are shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from bayesgui.model import Id, Node, Nodes
from bayesgui.model.definitions.base import RowNumbers


@dataclass(frozen=True)
class RowLabels:
    """All that decides what each row of a node's table stands for. A filter lasts while this is equal."""

    node: Id
    parents: tuple[Id, ...]
    parent_states: tuple[tuple[str, ...], ...]
    has_row_per_combination: bool
    row_count: int
    # For each column of labels, these are the texts that occur in it.
    options: Sequence[Sequence[str]] = field(compare=False)

    @staticmethod
    def of(node: Node, nodes: Nodes) -> "RowLabels":
        definition = node.definition
        parent_states = tuple(nodes[key].states for key in node.parents)
        options: Sequence[Sequence[str]]
        if definition.has_row_per_combination:
            options = parent_states
        elif definition.sums_utilities:
            options = [[nodes[key].label for key in node.parents]]
        else:
            starts = (0, *node.table.group_starts) if node.parents else (0,)
            causes = [definition.row_labels(nodes, node, start)[0] for start in starts]
            options = [causes, list(dict.fromkeys(state for states in parent_states for state in states))]
        return RowLabels(
            node.id,
            node.parents,
            parent_states,
            definition.has_row_per_combination,
            len(node.table.rows),
            options,
        )

    def rows_with(self, chosen: Mapping[int, frozenset[int]]) -> RowNumbers:
        """Return, in order, the rows that have one of the chosen options in each of these columns."""
        if self.has_row_per_combination:
            return self._combinations_with(chosen)
        is_kept = np.ones(self.row_count, dtype=bool)
        for column, options in chosen.items():
            is_kept &= np.isin(self._option_of_each_row(column), list(options))
        return np.flatnonzero(is_kept)

    def _combinations_with(self, chosen: Mapping[int, frozenset[int]]) -> RowNumbers:
        if not chosen:
            return _every_row(self.row_count)
        rows = np.zeros(1, dtype=np.intp)
        for column, states in enumerate(self.parent_states):
            kept = sorted(chosen.get(column, range(len(states))))
            rows = np.add.outer(rows * len(states), kept).ravel()
        return rows

    def _option_of_each_row(self, column: int) -> RowNumbers:
        """Number each row's cause in column 0, or its state in column 1. The leak has no state."""
        if column == 0:
            sizes = [*map(len, self.parent_states), 1]
            return np.repeat(np.arange(len(sizes)), sizes)[: self.row_count]
        numbers = {state: number for number, state in enumerate(self.options[column])}
        return np.array([*(numbers[state] for states in self.parent_states for state in states), -1])


@lru_cache(maxsize=1)
def _every_row(count: int) -> RowNumbers:
    """Return the numbers of all the rows. There may be millions, so the panel and the drawer share them."""
    rows = np.arange(count)
    rows.flags.writeable = False
    return rows


@dataclass(frozen=True, eq=False)
class RowFilter:
    """The options that are chosen in some columns of labels. A line is a place among the rows that pass."""

    labels: RowLabels
    chosen: Mapping[int, frozenset[int]] = field(default_factory=dict)

    @cached_property
    def rows(self) -> RowNumbers:
        """The table row on each line."""
        return self.labels.rows_with(self.chosen)

    def line_of(self, table_row: int) -> int | None:
        """Return the line that shows a row, or None if the row is hidden."""
        line = int(np.searchsorted(self.rows, table_row))
        if line < len(self.rows) and self.rows[line] == table_row:
            return line
        return None

    def choosing(self, column: int, options: frozenset[int]) -> "RowFilter":
        """Return the filter that keeps these options of a column, or all of them if none is given."""
        chosen = {other: kept for other, kept in self.chosen.items() if other != column}
        if options:
            chosen[column] = options
        return replace(self, chosen=chosen)

    def following(self, labels: RowLabels) -> "RowFilter":
        """Return this filter after an edit, or one that hides nothing if the rows now stand for others."""
        if labels != self.labels:
            return RowFilter(labels)
        if labels.options != self.labels.options:
            return replace(self, labels=labels)
        return self

    def cleared(self) -> "RowFilter":
        return RowFilter(self.labels)

    def summary(self, column: int) -> str:
        """Say in a word or two what is kept of a column that is filtered."""
        kept = self.chosen[column]
        options = self.labels.options[column]
        if len(kept) == 1:
            return f"= {options[min(kept)]}"
        return f"({len(kept)} of {len(options)})"
