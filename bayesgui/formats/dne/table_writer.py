"""Writes a node's table, and the experience and the policy that it carries."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formats.carrying.digests import name_as_read
from bayesgui.formats.dne import lists, outlines, pieces
from bayesgui.formats.dne.formula_plan import FormulaPlan
from bayesgui.model import Deterministic, Floats, Id, Kind, Node, Table
from bayesgui.model.carried import Aspect, Piece


class TableWriter:
    """Writes the tables of one node, laid out as its file had them."""

    def __init__(self, node: Node, plan: FormulaPlan) -> None:
        self._node = node
        self._plan = plan
        self._export = plan.export
        self._heritage = plan.naming.heritages[node.id]

    def own(self) -> tuple[str, str]:
        """Return the name and the statement of the field that holds the model's table."""
        node = self._node
        if isinstance(node.table, Deterministic):
            results = self._export.rows(node, as_given=True).argmax(axis=1)
            words = [self._export.states[node.id][result] for result in results]
            style = self._heritage.style("functable") if self._heritage.had("functable") else [lists.FLAT]
            return "functable", self._statement("functable", words, (), style)
        rows = self._export.rows(node)
        if node.kind is Kind.UTILITY:
            return "functable", self._statement(
                "functable", lists.numerals(rows), (), self._heritage.style("functable")
            )
        # Netica's numbers have seven figures, so its rows need not sum to exactly 1.
        if self._heritage.outline and isinstance(node.table, Table) and not len(node.table.unbalanced_rows):
            rows = node.table.rows
        style = self._heritage.style("probs")
        columns = self._labels(node.id)
        if lists.SHORT in style and _last_is_remainder(rows):
            rows, columns = rows[:, :-1], columns[:-1]
        return "probs", self._statement("probs", lists.numerals(rows), columns, style)

    def refitted(self, name: str, piece: Piece) -> str:
        """Return a carried table for the present order of the parents and states, and their present names."""
        axes = self._heritage.data(pieces.AXES)
        if Aspect.MEMBERS not in piece.aspects or axes is None:
            return piece.text
        try:
            return self._reordered(name, piece, *axes)
        except (LookupError, ValueError, ZeroDivisionError):
            raise BayesError(
                f"What “{self._node.name}” carries from Netica is damaged. Its “{name}” does not fit it."
            ) from None

    def _reordered(
        self,
        name: str,
        piece: Piece,
        parents: list[tuple[str, list[str]]],
        own_states: list[str],
        own_words: list[str],
    ) -> str:
        node, export = self._node, self._export
        entries = np.array(outlines.as_block(piece.text).items(name), dtype=object)
        table = entries.reshape(*(len(states) for _, states in parents), -1)
        axis_of = {parent: axis for axis, (parent, _) in enumerate(parents)}
        order = [axis_of[name_as_read(export.network, key)] for key in node.parents]
        for key, axis in zip(node.parents, order, strict=True):
            table = table.take(self._places(key, parents[axis][1]), axis)
        table = table.transpose(*order, len(order))
        places = self._places(node.id, own_states)
        if name == "probs":
            table = table[..., places]
        words = list(table.flat)
        if name == "functable":
            now = dict(zip(places, export.states[node.id], strict=True))
            successors = {f"#{old}": f"#{new}" for new, old in enumerate(places)}
            successors |= {word: now[old] for old, word in enumerate(own_words)}
            words = [successors.get(word, word) for word in words]
        if not node.parents and words == list(entries):
            return piece.text
        columns = self._labels(node.id) if name == "probs" else ()
        return self._statement(name, words, columns, self._heritage.style(name))

    def _places(self, key: Id, states: Sequence[str]) -> list[int]:
        """Return where each of a node's present states was among those that were read."""
        if key in self._export.constants:
            return [0]
        return list(map(states.index, self._export.states_as_read(self._export.sources[key])))

    def _labels(self, key: Id) -> Sequence[str]:
        states = self._export.network.nodes[key].states
        words = self._export.states[key]
        return [state if word.startswith("#") else word for state, word in zip(states, words, strict=True)]

    def _statement(
        self, name: str, entries: Sequence[str], columns: Sequence[str], style: Collection[str]
    ) -> str:
        parents = [(self._export.names[key], self._labels(key)) for key in self._plan.links(self._node)]
        width = len(entries) // math.prod(len(states) for _, states in parents)
        rows = [entries[start : start + width] for start in range(0, len(entries), width)]
        return lists.table_text(name, rows, parents, columns, style)


def _last_is_remainder(rows: Floats) -> bool:
    """Return True if a reader would work out just the last number that each row has."""
    remainders = np.maximum(1 - rows[:, :-1].sum(axis=1), 0).round(12)
    return rows.shape[1] > 1 and bool((remainders == rows[:, -1]).all())
