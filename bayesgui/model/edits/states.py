"""A node's states. Its table, its children's tables and its finding follow."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.model import Finding, FindingKind, Id, Network, Node, Table
from bayesgui.model.edits.findings import set_finding
from bayesgui.model.table import rescaled


def rename_state(network: Network, key: Id, state: int, name: str) -> Network:
    node = network.nodes[key]
    return network.with_nodes(replace(node, states=(*node.states[:state], name, *node.states[state + 1 :])))


def add_state(network: Network, key: Id, name: str) -> Network:
    node = network.nodes[key]
    own = Table(np.insert(node.table.values, len(node.states), 0, axis=-1), node.table.review)
    changed = [replace(node, states=(*node.states, name), table=own)]
    for child, axis in _children(network, key):
        values = np.insert(child.table.values, len(node.states), 1 / len(child.states), axis)
        review = np.insert(child.table.review, len(node.states), True, axis)
        changed.append(replace(child, table=Table(values, review)))
    network = network.with_nodes(*changed)
    if (finding := network.evidence.get(key)) is None:
        return network
    names_one_state = finding.kind in (FindingKind.OBSERVED, FindingKind.INTERVENTION)
    weight = 0.0 if names_one_state else max(finding.weights)
    return replace(
        network, evidence={**network.evidence, key: Finding(finding.kind, (*finding.weights, weight))}
    )


def remove_state(network: Network, key: Id, state: int) -> Network:
    node = network.nodes[key]
    if len(node.states) <= 2:
        raise BayesError("A node needs at least two states.")
    rest = np.delete(node.table.values, state, axis=-1)
    lost_weight = node.table.values[..., [state]] > 0
    own = Table(np.where(lost_weight, rescaled(rest), rest), node.table.review | ~rest.any(axis=-1))
    return _keep_states(network, key, [i for i in range(len(node.states)) if i != state], own)


def reorder_states(network: Network, key: Id, order: Sequence[int]) -> Network:
    table = network.nodes[key].table
    return _keep_states(network, key, order, Table(table.values.take(order, -1), table.review))


def _keep_states(network: Network, key: Id, kept: Sequence[int], own: Table) -> Network:
    node = network.nodes[key]
    node = replace(node, states=tuple(node.states[i] for i in kept), table=own)
    children = [
        replace(child, table=Table(child.table.values.take(kept, axis), child.table.review.take(kept, axis)))
        for child, axis in _children(network, key)
    ]
    network = network.with_nodes(node, *children)
    if (old := network.evidence.get(key)) is None:
        return network
    finding = Finding(old.kind, tuple(old.weights[i] for i in kept))
    if not any(finding.weights) or (old.kind is FindingKind.RULED_OUT and not finding.excluded):
        return set_finding(network, key, None)
    if old.kind is FindingKind.RULED_OUT:
        finding = Finding.ruling_out(node, finding.excluded)
    return replace(network, evidence={**network.evidence, key: finding})


def _children(network: Network, key: Id) -> list[tuple[Node, int]]:
    """Each child, with the axis of its table that belongs to this parent."""
    children = (network.nodes[child] for child in network.nodes.dag.children[key])
    return [(child, child.parents.index(key)) for child in children]
