"""The reference for all mathematics: the whole joint table, with no cleverness."""

import numpy as np

from bayesgui.model import FindingKind


def joint(network, evidence=None):
    """P(case, evidence), with one axis a node, in the network's order."""
    evidence, axes = evidence or {}, list(network.nodes)
    operands = []
    for node in network.nodes.values():
        finding = evidence.get(node.id)
        if not (finding and finding.kind is FindingKind.INTERVENTION):
            values = node.table.values / node.table.values.sum(axis=-1, keepdims=True)
            operands += [values, [axes.index(key) for key in (*node.parents, node.id)]]
        if finding:
            operands += [np.array(finding.weights), [axes.index(node.id)]]
    return np.einsum(*operands, range(len(axes)))


def marginal(network, table, *keys):
    axes = list(network.nodes)
    return np.einsum(table, range(len(axes)), [axes.index(key) for key in keys]) / table.sum()


def posterior(network, evidence, key):
    return marginal(network, joint(network, evidence), key)
