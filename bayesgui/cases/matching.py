"""How a file's columns and values stand to a network's nodes and states."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesgui.cases.cases import Cases
from bayesgui.cases.records import Column, Records
from bayesgui.cases.uses import MISSING, UNMATCHED, Role, Use, as_new, for_node, is_continuous
from bayesgui.cases.values import is_unknown, name_key
from bayesgui.errors import BayesError, did_you_mean
from bayesgui.formats.remarks import Remarks
from bayesgui.model import Evidence, Finding, Kind, Network, Node, Nodes, Table
from bayesgui.model.edits.states import restate
from bayesgui.wording import listed, unused_name

_IDENTIFIER = re.compile(
    r"(?i:(?:.*[\W_])?(?:id|idnum|no|nr|number|name|index|row|key|case|column 1)\.?)|.*[a-z]I[Dd]|#"
)
_SURELY_WEIGHTS = {"numcases", "freq", "caseweight", "sampleweight", "rowweight"}
_PERHAPS_WEIGHTS = {"weight", "weights", "count", "counts", "frequency", "n", "cases", "wt", "w"}
_MOST_CATEGORIES = 100


@dataclass(frozen=True, eq=False)
class Matching:
    records: Records
    uses: tuple[Use, ...]

    @property
    def remarks(self) -> list[str]:
        remarks = Remarks()
        for use in self.uses:
            if use.reason:
                remarks.add(use.reason, use.column.name)
        return self.records.remarks + remarks.sentences()

    @property
    def new_nodes(self) -> list[Node]:
        return [use.node for use in self.uses if use.role is Role.NEW and use.node]

    def with_use(self, use: Use) -> "Matching":
        """Another column that had its node, or was the weight, is set aside."""

        def rivals(other: Use) -> bool:
            return other.role is use.role is Role.WEIGHT or bool(
                other.node and use.node and other.node.id == use.node.id
            )

        uses = (
            use if each.column is use.column else Use(each.column, Role.ASIDE) if rivals(each) else each
            for each in self.uses
        )
        return replace(self, uses=tuple(uses))

    def mended_like(self, earlier: "Matching") -> "Matching":
        """What the user settled for columns of the same names holds for another file too."""
        matching, settled = self, {use.column.name: use for use in earlier.uses}
        for use in self.uses:
            before = settled.get(use.column.name)
            if before and before.role is Role.WEIGHT:
                matching = matching.with_use(
                    Use(use.column, Role.WEIGHT, reason="Taken as the weight of each row, as before")
                )
            elif before and before.role is Role.NODE and before.node and before.states is not None:
                fresh = for_node(use.column, before.node)
                known = dict(zip(before.column.values, before.states.tolist(), strict=True))
                assert fresh.states is not None
                states = [
                    known.get(value, state)
                    for value, state in zip(use.column.values, fresh.states.tolist(), strict=True)
                ]
                matching = matching.with_use(replace(fresh, states=np.array(states, np.int16)))
        return matching

    def applied_to(self, network: Network) -> Network:
        """With the nodes that are new, or cut anew."""
        for node in (each for each in self.new_nodes if each.id in network.nodes):
            network = restate(network, node.id, node.states, node.spans)
        added = [each for each in self.new_nodes if each.id not in network.nodes]
        return network.with_nodes(*added) if added else network

    def following(self, nodes: Nodes) -> "Matching":
        """After the network has been edited."""
        uses = tuple(_followed(use, nodes) for use in self.uses)
        return self if uses == self.uses else replace(self, uses=uses)

    def problem(self, ignoring: Node | None = None) -> BayesError | None:
        """What has to be mended before there are cases."""
        if not any(use.is_node for use in self.uses):
            names = listed(use.column.name for use in self.uses)
            return BayesError(
                f"No column of {self.records.path.name} stands for a node. Its columns are {names}."
            )
        for use in self.uses:
            if use.unmatched and use.node and not (ignoring and ignoring.id == use.node.id):
                return self._mismatch(use)
            if use.role is Role.WEIGHT and (error := self._bad_weight(use.column)):
                return error
        return None

    def cases(self, ignoring: Node | None = None) -> Cases:
        """In the node being ignored, values that match no state count as blank."""
        if error := self.problem(ignoring):
            raise error
        columns, weights = {}, np.ones(len(self.records))
        for use in self.uses:
            if use.role is Role.WEIGHT:
                weights = use.column.numbers[use.column.codes]
            elif use.is_node and use.node and use.states is not None:
                small = np.maximum(use.states, MISSING).astype(
                    np.int8 if len(use.node.states) < 128 else np.int16
                )
                columns[use.node.id] = small[use.column.codes]
        return Cases(columns, weights)

    def evidence(self, row: int, nodes: Nodes) -> Evidence:
        states = (
            (use.node.id, int(use.states[use.column.codes[row]]))
            for use in self.uses
            if use.role is Role.NODE and use.node and use.states is not None
        )
        return {key: Finding.of_state(nodes[key], state) for key, state in states if state >= 0}

    def _mismatch(self, use: Use) -> BayesError:
        assert use.node
        value, node = use.column.values[use.unmatched[0]], use.node
        what = f"“{node.label}” has no state “{value[:60]}”."
        if node.spans and math.isnan(use.column.numbers[use.unmatched[0]]):
            what = f"“{node.label}” needs a number, and “{value[:60]}” is not one."
        else:
            what += did_you_mean(value, node.states) or f" Its states are {listed(node.states, 8)}."
        return BayesError(f"{self._place(use.column, use.unmatched[0])}: {what}")

    def _bad_weight(self, column: Column) -> BayesError | None:
        for bad in np.flatnonzero(~((column.numbers >= 0) & (column.numbers <= 1e12))).tolist():
            return BayesError(
                f"{self._place(column, bad)}: "
                f"the weight “{column.values[bad][:60]}” is not a number from 0 to 1e12."
            )
        return (
            None if column.numbers.any() else BayesError(f"Every weight in the column “{column.name}” is 0.")
        )

    def _place(self, column: Column, value: int) -> str:
        return f"{self.records.path.name}, line {self.records.lines[(column.codes == value).argmax()]:,}"


def match(records: Records, nodes: Nodes, weight: str | None = None) -> Matching:
    """With no nodes, each column that can be is a new node.

    `weight` names the column of weights, or is empty for none.
    """
    names = [column.name for column in records.columns]
    if weight and weight not in names:
        raise BayesError(f"{records.path.name} has no column “{weight}”.{did_you_mean(weight, names)}")
    free = {node.id: node for node in nodes.values() if node.kind is not Kind.UTILITY}
    found: dict[str, Use] = {}
    for key in (lambda name: name, name_key):
        for attribute in ("name", "label"):
            known = {key(getattr(node, attribute)): node for node in reversed(free.values())}
            for column in records.columns:
                if column.name not in (*found, weight) and (node := known.pop(key(column.name), None)):
                    found[column.name] = for_node(column, free.pop(node.id))
    uses = (found.get(column.name) or _guessed(column, records, nodes, weight) for column in records.columns)
    matching = Matching(records, tuple(uses))
    return next((matching.with_use(use) for use in matching.uses if use.role is Role.WEIGHT), matching)


def new_use(column: Column, nodes: Nodes) -> Use:
    return as_new(column, unused_name(column.name, nodes.by_name))


def _guessed(column: Column, records: Records, nodes: Nodes, weight: str | None) -> Use:
    key, known = name_key(column.name), np.array([not is_unknown(each) for each in column.values])
    counting = weight is None and bool((column.numbers >= 0).all())
    if column.name == weight:
        return Use(column, Role.WEIGHT)
    if weight is None and (
        key in _SURELY_WEIGHTS or (counting and key in _PERHAPS_WEIGHTS and _tallies(column, records))
    ):
        return Use(column, Role.WEIGHT, reason="Taken as the number of cases in each row, and not as a node")
    if not known.any():
        return Use(column, Role.ASIDE, reason="Set aside as empty")
    if (
        records.header_line
        and column.name.startswith("Column ")
        and column.counts[known].sum() < len(records) / 2
    ):
        return Use(column, Role.ASIDE, reason="Set aside as stray notes")
    if _identifies(column, int(known.sum()), int(column.counts[known].sum())):
        return Use(column, Role.ASIDE, reason="Set aside as identifying the rows")
    doubt = counting and key in _PERHAPS_WEIGHTS and bool(column.numbers.min() < 3)
    if nodes:
        return Use(
            column,
            Role.ASIDE,
            reason="Set aside, since no node has its name" + ", and not taken as weights" * doubt,
        )
    if known.sum() > _MOST_CATEGORIES and not is_continuous(column):
        return Use(
            column, Role.ASIDE, reason=f"Set aside for having more than {_MOST_CATEGORIES} different values"
        )
    use = new_use(column, nodes)
    return replace(use, reason="Taken as a node, and not as the weight of each row") if doubt else use


def _identifies(column: Column, values: int, rows: int) -> bool:
    if name_key(column.name) == "idnum":
        return True
    numbers = column.numbers[~np.isnan(column.numbers)]
    if _IDENTIFIER.fullmatch(column.name) and values >= 0.9 * rows > 2:
        return column.name != "Column 1" or bool((numbers == numbers.round()).all())
    if len(numbers) == values:
        return values == rows > 12 and bool((np.diff(column.numbers[column.codes]) == 1).all())
    return values > max(rows / 2, 20) and not is_continuous(column)


def _tallies(column: Column, records: Records) -> bool:
    """Whether the file is a table of frequencies. Elsewhere, "weight" may well be what a body weighs."""
    others = [each for each in records.columns if each is not column and not _IDENTIFIER.fullmatch(each.name)]
    if not others or any(map(is_continuous, others)):
        return False
    distinct = len(np.unique(np.stack([each.codes for each in others], axis=1), axis=0)) == len(records)
    return distinct and len(records) * 20 >= math.prod(len(each.values) for each in others)


def _followed(use: Use, nodes: Nodes) -> Use:
    old = use.node
    if old is None or use.states is None:
        return use
    node = nodes.get(old.id) or nodes.by_name.get(old.name)
    if node is None or node.kind is Kind.UTILITY:
        role = Role.NEW if use.role is Role.NEW or not nodes else Role.ASIDE
        return use if role is use.role else replace(use, role=role, node=_alone(old))
    if use.role is Role.NEW and node.id == old.id and node.states != old.states:
        return use  # it is to be cut anew
    if use.role is Role.NODE and (node.id, node.name, node.states, node.spans) == (
        old.id,
        old.name,
        old.states,
        old.spans,
    ):
        return use
    fresh = for_node(use.column, node).states
    assert fresh is not None
    if node.spans == old.spans:
        places = np.array([*_places(old.states, node.states), UNMATCHED, MISSING], np.int16)[use.states]
        fresh = np.where(
            (places == UNMATCHED) | ((places == MISSING) & (fresh >= 0) & (node.states != old.states)),
            fresh,
            places,
        )
    return Use(use.column, Role.NODE, node, fresh)


def _places(old: Sequence[str], new: Sequence[str]) -> list[int]:
    """A state that has gone where a new name has come was renamed."""
    renamed = len(old) == len(new)
    return [
        new.index(name) if name in new else i if renamed and new[i] not in old else UNMATCHED
        for i, name in enumerate(old)
    ]


def _alone(node: Node) -> Node:
    return replace(node, parents=(), table=Table.uniform([len(node.states)], review=True))
