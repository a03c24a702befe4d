"""The formulas that differ between two nodes, whatever the names and the order of parents and states."""

from collections.abc import Mapping, Sequence
from itertools import islice, product

import numpy as np

from bayesgui.analysis.versions.difference import Detail, Found, brief
from bayesgui.analysis.versions.equivalence import agree
from bayesgui.analysis.versions.pairing import Pairing
from bayesgui.analysis.versions.parents import Parent, row_in_words
from bayesgui.formulas.evaluation import given
from bayesgui.formulas.tree import (
    Call,
    Expression,
    Input,
    InState,
    Number,
    OwnState,
    Position,
    Reference,
    rewritten,
)
from bayesgui.model import Formula, Node
from bayesgui.model.formula_text import formula_texts
from bayesgui.model.limits import MAX_FORMULA_ROWS
from bayesgui.wording import counted


def formula_difference(
    pairing: Pairing, node: Node, other: Node, parents: Sequence[Parent], states: Mapping[int, int]
) -> Found | None:
    """Return the rows in which two nodes' formulas say something else."""
    your_axes = {parent.axis: place for place, parent in enumerate(parents) if parent.axis is not None}
    their_axes = {each.their_axis: place for place, each in enumerate(parents) if each.their_axis is not None}
    your_selectors = [your_axes[axis] for axis in node.formula.selectors]
    their_selectors = [their_axes[axis] for axis in other.formula.selectors]
    choosing = list(dict.fromkeys([*your_selectors, *their_selectors]))
    yours = _Translation(node.formula, your_axes, [parent.states for parent in parents], list(states))
    theirs = _Translation(
        other.formula, their_axes, [parent.their_states for parent in parents], list(states.values()), True
    )
    sizes = [len(parent.names) for parent in parents]
    combinations = product(*(range(sizes[place]) for place in choosing))
    rows = []
    for tried, combination in enumerate(islice(combinations, MAX_FORMULA_ROWS + 1)):
        known = dict(zip(choosing, combination, strict=True))
        (row, first), (their_row, second) = yours.given(known), theirs.given(known)
        if tried == MAX_FORMULA_ROWS or not agree(first, second, sizes):
            rows.append((row_in_words([parents[place] for place in choosing], combination), row, their_row))
    if not rows:
        return None
    texts, their_texts = formula_texts(pairing.yours, node), formula_texts(pairing.theirs, other)
    details = [Detail("Formula", texts[row], their_texts[their_row], name) for name, row, their_row in rows]
    if len(details) == 1 and node.is_constant and other.is_constant:
        summary = brief(f"{texts[0]} in yours, {their_texts[0]} in theirs", "The value differs")
        return Found.of("formula", summary, details)
    summary = f"The formula differs in {counted(len(rows), 'row')}" if choosing else "The formula differs"
    return Found.of("formula", summary, details)


class _Translation:
    """One version's formulas in common terms.

    A parent goes by its place among the parents of both, and a state by its place among those that both have.
    """

    def __init__(
        self,
        formula: Formula,
        places: Mapping[int, int],
        kept: Sequence[Sequence[int]],
        own_kept: Sequence[int],
        is_theirs: bool = False,
    ) -> None:
        self._formula = formula
        self._places = places
        self._kept = kept
        self._own_kept = own_kept
        self._is_theirs = is_theirs

    def given(self, known: Mapping[int, int]) -> tuple[int, Expression]:
        """Return the row that these states choose, and its formula with them put in."""
        formula = self._formula
        places = [self._places[axis] for axis in formula.selectors]
        states = [self._kept[place][known[place]] for place in places]
        row = int(np.ravel_multi_index(states, formula.selector_sizes)) if places else 0
        return row, given(rewritten(formula.expressions[row], self._translated), known)

    def _translated(self, part: Expression) -> Expression:
        if isinstance(part, OwnState):
            return OwnState(self._common(self._own_kept, part.state))
        if not isinstance(part, Reference):
            return part
        place = self._places[part.axis]
        if isinstance(part, Input):
            return Input(place)
        if isinstance(part, InState):
            return InState(place, self._common(self._kept[place], part.state))
        return Call("choose", (Position(place), *(Number(float(state)) for state in self._kept[place])))

    def _common(self, kept: Sequence[int], state: int) -> int:
        """Return a state's common number. One that only this version has gets a negative one of its own."""
        return kept.index(state) if state in kept else -1 - 2 * state - self._is_theirs
