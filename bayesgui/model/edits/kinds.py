"""Turning one kind of table into another."""

from collections.abc import Sequence
from dataclasses import replace

from bayesgui.model import AnyTable, Deterministic, Id, Network, NoisyMax, Table


def convert(network: Network, key: Id, kind: type[AnyTable]) -> Network:
    """To a full table nothing is lost. The other kinds come as near as they can."""
    node = network.nodes[key]
    old, table = node.table, node.table
    if kind is NoisyMax:
        table = old if isinstance(old, NoisyMax) else NoisyMax.fitted_to(old)
    elif type(old) is not kind:
        review = old.review if isinstance(old, Table) else old.review.any()
        full = old.probabilities
        table = (
            Table(full, review)
            if kind is Table
            else Deterministic.of(full.argmax(axis=-1), old.shape[-1], review)
        )
    return network.with_nodes(replace(node, table=table))


def set_strengths(network: Network, key: Id, strengths: Sequence[int]) -> Network:
    """The numbers move with the ranks, so that a parent without effect stays so."""
    node = network.nodes[key]
    old = node.table
    assert isinstance(old, NoisyMax)
    values = old.values.copy()
    values[:, list(strengths)] = old.values[:, old.strengths]
    return network.with_nodes(replace(node, table=NoisyMax(old.shape[:-1], values, strengths, old.review)))
