"""What one column is for, and the state that each of its values stands for."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from bayesgui.cases.intervals import (
    codes_for_blank,
    even_cuts,
    measurements,
    spans_between,
    spans_named,
    states_holding,
)
from bayesgui.cases.records import Column
from bayesgui.cases.values import in_order, is_unknown, number_in, spelling_key
from bayesgui.errors import BayesError
from bayesgui.model import Node, Table
from bayesgui.model.limits import MAX_STATES
from bayesgui.model.numeric import span_name

Key = TypeVar("Key", str, float)

MISSING, UNMATCHED = -1, -2
# A column with more different numbers than this is cut into intervals.
MOST_NUMERIC_STATES = 12
_USUAL_INTERVALS = 4
_UNTICKED = "unticked"
_COMMON = 10  # rows


class Role(Enum):
    NODE = "a node of the network"
    NEW = "a new node"
    WEIGHT = "the weight of each row"
    ASIDE = "nothing: set aside"


@dataclass(frozen=True, eq=False)
class Use:
    column: Column
    role: Role
    node: Node | None = None
    states: NDArray[np.int16] | None = None  # for each of the column's values
    reason: str = ""  # for what was decided without asking

    @property
    def is_node(self) -> bool:
        """A column whose node was deleted is set aside, but remembers it in case it comes back."""
        return self.role in (Role.NODE, Role.NEW)

    @cached_property
    def unmatched(self) -> list[int]:
        return np.flatnonzero(self.states == UNMATCHED).tolist() if self.is_node else []

    @property
    def cuts(self) -> list[float] | None:
        """Where the node has intervals that are endless at both ends, as new ones do."""
        cuts = [low for low, _ in self.node.spans[1:]] if self.is_node and self.node else []
        return cuts if cuts and self.node and self.node.spans == spans_between(cuts) else None

    def assigned(self, values: Sequence[int], state: int) -> "Use":
        """With these values standing for this state, or for MISSING."""
        assert self.states is not None
        states = self.states.copy()
        states[list(values)] = state
        return replace(self, states=states, reason="")._without_empty_states()

    def with_own_state(self, value: int) -> "Use":
        """For a new node."""
        assert self.node
        name = self.column.values[value] or "blank"
        if name in self.node.states:
            return self.assigned([value], self.node.states.index(name))
        return replace(self, node=_new_node(self.node.name, (*self.node.states, name))).assigned(
            [value], len(self.node.states)
        )

    def _without_empty_states(self) -> "Use":
        assert self.node and self.states is not None
        kept = np.unique(self.states[self.states >= 0])
        if self.role is not Role.NEW or self.node.spans or not len(kept):
            return self
        states = np.where(self.states >= 0, np.searchsorted(kept, self.states), self.states).astype(np.int16)
        return replace(
            self, node=_new_node(self.node.name, tuple(self.node.states[i] for i in kept)), states=states
        )


def for_node(column: Column, node: Node, role: Role = Role.NODE) -> Use:
    """A state's own name comes first, so that None or NA is a state where the node has one."""
    exact = {state: i for i, state in enumerate(node.states)}
    folded = _unique([(spelling_key(state), i) for state, i in exact.items()])
    numbered = _unique([(number_in(state, "."), i) for state, i in exact.items()])
    spans = node.spans or spans_named(node.states)
    holders = states_holding(spans, column.numbers) if spans else [None] * len(column.values)
    if _UNTICKED in exact:
        exact[""] = exact[_UNTICKED]

    def state(value: str, number: float, holder: int | None) -> int:
        unknown = (
            is_unknown(value) or value.casefold() in ("none", "unknown", "missing", "-")[: 4 if spans else 1]
        )
        # na is the missing mark in a file, and not the state Na.
        alike = None if is_unknown(value) and value.upper() not in exact else folded.get(spelling_key(value))
        found = (each for each in (exact.get(value), alike, numbered.get(number), holder) if each is not None)
        return next(found, MISSING if unknown else UNMATCHED)

    if spans and not numbered:  # there may be a million, nearly all plain numbers
        states = [
            state(value, math.nan, None) if holder is None else exact.get(value, holder)
            for value, holder in zip(column.values, holders, strict=True)
        ]
    else:
        states = list(map(state, column.values, column.numbers.tolist(), holders))
    use = Use(column, role, node, np.array(states, np.int16))
    if spans and len(codes := codes_for_blank(column.numbers)):
        return replace(
            use.assigned(codes.tolist(), MISSING),
            reason=f"{column.values[codes[0]]} is taken as a code for blank",
        )
    return use


def as_new(column: Column, name: str) -> Use:
    if is_continuous(column):
        return cut_at(column, name, even_cuts(measurements(column.numbers), column.counts, _USUAL_INTERVALS))
    return as_categories(column, name)


def cut_at(column: Column, name: str, cuts: Sequence[float]) -> Use:
    spans = spans_between(cuts)
    if not 2 <= len(spans) <= 50:
        raise BayesError("Give from 1 to 49 cuts.")
    return for_node(column, replace(_new_node(name, tuple(map(span_name, spans))), spans=spans), Role.NEW)


def as_categories(column: Column, name: str) -> Use:
    """Spellings that differ in case are one state, and so are 1 and 1.0."""
    groups = defaultdict[str | float, list[int]](list)
    for i, (value, number) in enumerate(zip(column.values, column.numbers.tolist(), strict=True)):
        if not is_unknown(value):
            groups[spelling_key(value) if math.isnan(number) else number].append(i)
    # Case may be all that a column has to tell, as in AA, Aa and aa.
    if len(groups) == 1 and isinstance(next(iter(groups)), str):
        groups = defaultdict(list, {column.values[i]: [i] for members in groups.values() for i in members})
    if (
        "" in column.values
        and len(column.values) > 1
        and {each.casefold() for each in column.values} <= {"", "x", "✓", "✔"}
    ):
        ticked = for_node(column, _new_node(name, (max(column.values), _UNTICKED)), Role.NEW)
        return replace(ticked, reason="An empty cell is taken as a state, not as blank")
    if not 0 < len(groups) <= MAX_STATES:
        raise BayesError(
            f"“{column.name}” has {len(groups):,} different values. "
            f"A node has from 1 to {MAX_STATES:,} states."
        )
    names: dict[str | float, str] = {}
    for key, members in groups.items():
        spellings = sorted((-column.counts[i], column.values[i]) for i in members)
        plain = isinstance(key, float) and (
            len(members) > 1 or re.fullmatch(r"-?\d+[.,eE][-+\deE]*", spellings[0][1])
        )
        names[key] = f"{key:.15g}" if plain else spellings[0][1]
    numeric = [names[key] for key in sorted(key for key in names if isinstance(key, float))]
    order = {state: i for i, state in enumerate(dict.fromkeys([*numeric, *in_order(names.values())]))}
    states = np.full(len(column.values), MISSING, np.int16)
    for key, members in groups.items():
        states[members] = order[names[key]]
    use = Use(column, Role.NEW, _new_node(name, tuple(order)), states)
    return replace(use, reason=next(_doubts(use, groups.values()), ""))


def _doubts(use: Use, groups: Iterable[list[int]]) -> Iterator[str]:
    """What the user should check in a node made of a column's values, the gravest first."""
    assert use.node and use.states is not None
    values, names, known = use.column.values, use.node.states, use.states >= 0
    if "NA" in values and all(each.isupper() and len(each) <= 3 for each in names):
        yield "NA is taken as blank, though it looks like the other values"
    if len(names) == 1:
        yield "Has one state only, and so tells nothing"
    rows = np.bincount(use.states[known], use.column.counts[known])
    if len(once := np.flatnonzero(rows == 1)) and np.median(rows) >= _COMMON:
        yield f"“{names[once[0]][:40]}” comes only once, and may be a slip"
    for members in groups:
        if len(spellings := sorted({re.sub(r"[.,]0+$", "", values[i]) for i in members})) > 1:
            yield f"Spellings such as “{spellings[0]}” and “{spellings[1]}” are one state"
    if error := next((each for each in values if each.startswith("#") and is_unknown(each)), None):
        yield f"{error} is taken as blank"


def recut(use: Use, cuts: Sequence[float]) -> Use:
    """The node keeps its identity, and the blanks stay blank."""
    assert use.node and use.states is not None
    fresh = cut_at(use.column, use.node.name, cuts).assigned(
        np.flatnonzero(use.states == MISSING).tolist(), MISSING
    )
    assert fresh.node
    return replace(
        fresh, node=replace(fresh.node, id=use.node.id, title=use.node.title, notes=use.node.notes)
    )


def is_continuous(column: Column) -> bool:
    numbers = column.numbers[~np.isnan(column.numbers)]
    return len(np.unique(numbers)) > MOST_NUMERIC_STATES and len(numbers) >= 0.7 * len(column.values)


def _new_node(name: str, states: tuple[str, ...]) -> Node:
    return Node(name, states, table=Table.uniform([len(states)], review=True))


def _unique(pairs: list[tuple[Key, int]]) -> dict[Key, int]:
    """Only the keys that one state alone has."""
    counts = Counter(key for key, _ in pairs)
    return {key: state for key, state in pairs if counts[key] == 1 and key == key}
