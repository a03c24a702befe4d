"""The reference for all mathematics: the whole joint table, with no cleverness."""

import math

import numpy as np

from bayesgui.model import FindingKind, NoisyMax


def full_table(table):
    """For a noisy-MAX, by trying every combination of what the causes and the leak bring about."""
    rows = table.values / table.values.sum(axis=-1, keepdims=True)
    if not isinstance(table, NoisyMax):
        return rows
    full = np.zeros(table.shape)
    for given in np.ndindex(table.shape[:-1]):
        active = [rows[sum(table.shape[:axis]) + state] for axis, state in enumerate(given)] + [rows[-1]]
        for outcomes in np.ndindex((table.shape[-1],) * len(active)):
            chance = math.prod(row[outcome] for row, outcome in zip(active, outcomes, strict=True))
            full[(*given, min(outcomes, key=table.strengths.index))] += chance
    return full


def joint(network, evidence=None):
    """P(case, evidence), with one axis a node, in the network's order."""
    evidence, axes = evidence or {}, list(network.nodes)
    operands = []
    for node in network.nodes.values():
        finding = evidence.get(node.id)
        if not (finding and finding.kind is FindingKind.INTERVENTION):
            values = full_table(node.table)
            operands += [values, [axes.index(key) for key in (*node.parents, node.id)]]
        if finding:
            operands += [np.array(finding.weights), [axes.index(node.id)]]
    return np.einsum(*operands, range(len(axes)))


def marginal(network, table, *keys):
    axes = list(network.nodes)
    return np.einsum(table, range(len(axes)), [axes.index(key) for key in keys]) / table.sum()


def posterior(network, evidence, key):
    return marginal(network, joint(network, evidence), key)
