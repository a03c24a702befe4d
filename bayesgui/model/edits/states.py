"""A node's states. Its table, its children's tables, its numbers and its finding follow."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.model import AnyTable, Decision, Finding, FindingKind, Id, Kind, Network, Node, Table, Utility
from bayesgui.model.edits.findings import carried_over
from bayesgui.model.numeric import Spans, span_name


def rename_state(network: Network, key: Id, state: int, name: str) -> Network:
    node = network.nodes[key]
    return network.with_nodes(replace(node, states=(*node.states[:state], name, *node.states[state + 1 :])))


def christen(network: Network, key: Id, text: str) -> Network:
    """Names a node that was just added. "Weather: sunny, rainy" gives its states too."""
    node, (name, _, rest) = network.nodes[key], text.partition(":")
    names = tuple(each.strip() for each in re.split("[,;]", rest) if each.strip())
    if len(names) < 2 or node.kind is Kind.UTILITY or network.nodes.dag.children[key]:
        return network.with_nodes(replace(node, name=text))
    return restate(network.with_nodes(replace(node, name=name.strip())), key, names, review=False)


def restate(
    network: Network, key: Id, names: tuple[str, ...], spans: Spans = (), review: bool = True
) -> Network:
    """Other states altogether. Its table and its children's start afresh, and its findings go."""

    def afresh(node: Node, axis: int) -> AnyTable:
        shape = list(node.table.shape)
        shape[axis] = len(names)
        if node.kind is Kind.CHANCE:
            return Table.uniform(shape, review)
        return Decision(shape) if node.kind is Kind.DECISION else Utility(np.zeros(shape), review)

    own = replace(network.nodes[key], states=names, spans=spans, table=afresh(network.nodes[key], -1))
    children = [replace(child, table=afresh(child, axis)) for child, axis in _children(network, key)]
    return carried_over(network.with_nodes(own, *children), [key], lambda _: None)


def set_spans(network: Network, key: Id, spans: Spans) -> Network:
    return network.with_nodes(replace(network.nodes[key], spans=spans))


def name_after_spans(network: Network, key: Id) -> Network:
    node = network.nodes[key]
    return network.with_nodes(replace(node, states=tuple(map(span_name, node.spans))))


def add_state(network: Network, key: Id, name: str) -> Network:
    node = network.nodes[key]
    grown = replace(
        node, states=(*node.states, name), table=node.table.with_state(), spans=_one_more(node.spans)
    )
    children = [
        replace(child, table=child.table.with_parent_state(axis)) for child, axis in _children(network, key)
    ]

    def widened(finding: Finding) -> Finding:
        names_one_state = finding.kind in (FindingKind.OBSERVED, FindingKind.INTERVENTION)
        return Finding(finding.kind, (*finding.weights, 0.0 if names_one_state else max(finding.weights)))

    return carried_over(network.with_nodes(grown, *children), [key], widened)


def remove_state(network: Network, key: Id, state: int) -> Network:
    count = len(network.nodes[key].states)
    if count <= 2:
        raise BayesError("A node needs at least two states.")
    return reorder_states(network, key, [i for i in range(count) if i != state])


def reorder_states(network: Network, key: Id, kept: Sequence[int]) -> Network:
    node = network.nodes[key]
    spans = tuple(node.spans[i] for i in kept) if node.spans else ()
    node = replace(
        node, states=tuple(node.states[i] for i in kept), table=node.table.with_states(kept), spans=spans
    )
    children = [
        replace(child, table=child.table.with_parent_states(axis, kept))
        for child, axis in _children(network, key)
    ]

    def narrowed(old: Finding) -> Finding | None:
        finding = Finding(old.kind, tuple(old.weights[i] for i in kept))
        if not any(finding.weights) or (old.kind is FindingKind.RULED_OUT and not finding.excluded):
            return None
        return Finding.ruling_out(node, finding.excluded) if old.kind is FindingKind.RULED_OUT else finding

    return carried_over(network.with_nodes(node, *children), [key], narrowed)


def _one_more(spans: Spans) -> Spans:
    """The next number, or an interval like the highest. An endless one is split."""
    if not spans:
        return ()
    low, high = top = max(spans)
    if high == math.inf:
        edge = low + 1 if math.isfinite(low) else 0.0
        return (*((low, edge) if each == top else each for each in spans), (edge, high))
    return (*spans, (high + 1, high + 1) if low == high else (high, high + min(high - low, abs(high) + 1)))


def _children(network: Network, key: Id) -> list[tuple[Node, int]]:
    """Each child, with the axis of its table that belongs to this parent."""
    children = (network.nodes[child] for child in network.nodes.dag.children[key])
    return [(child, child.parents.index(key)) for child in children]
