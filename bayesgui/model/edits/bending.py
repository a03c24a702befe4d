"""Bending and straightening arcs."""

from collections.abc import Collection
from dataclasses import replace

from bayesgui.model import Arc, Id, Network
from bayesgui.model.bends import Bend
from bayesgui.model.edits import carrying
from bayesgui.model.timeline import drawn_id


def bend(network: Network, arc: Arc, to: Bend) -> Network:
    return replace(network, bends={**network.bends, arc: to})


def straighten(network: Network, arcs: Collection[Arc]) -> Network:
    """Take the bends out of these arcs, which then find their own way again."""
    if network.bends.keys().isdisjoint(arcs):
        return network
    return replace(network, bends={arc: kept for arc, kept in network.bends.items() if arc not in arcs})


def bent_arcs(network: Network, items: Collection[Id | Arc]) -> list[Arc]:
    """Return the bent arcs that are among these items, or begin or end at one of them."""
    return [
        arc
        for arc in network.bends
        if arc in network and any(item in items for item in (arc, *map(drawn_id, arc)))
    ]


def after_arc_moved(before: Network, after: Network, old: Arc, new: Arc) -> Network:
    """Let a reversed arc keep its curve. An arc that has moved to another node starts out straight."""
    after = carrying.after_arc_moved(before, straighten(after, [old]), old, new)
    if old in before.bends and new == old[::-1]:
        return bend(after, new, before.bends[old].reversed())
    return after
