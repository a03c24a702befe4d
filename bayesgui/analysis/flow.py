"""The arcs along which a new finding's influence travels."""

import math
from dataclasses import dataclass

from bayesgui.analysis.gates import gates_of
from bayesgui.graph.independence import ball_hops
from bayesgui.model import Arc, Id, Network
from bayesgui.model.compile.excerpt import around


@dataclass(frozen=True)
class Hop:
    """One arc that the influence crosses. `turn` counts the arcs that it has crossed before."""

    arc: Arc
    backwards: bool
    turn: int


def flow_from(network: Network, key: Id, step: int = 0, most_turns: float = math.inf) -> list[Hop]:
    """Return the arcs along which the finding on a node can move other beliefs, the nearest first.

    In a long model, they are those near the node, or near `step` for a node outside time.
    """
    gates = gates_of(around(network.nodes, [key], step), network.evidence, aside={key})
    hops: dict[Arc, Hop] = {}
    for turn, start, end, upwards in ball_hops(gates.dag, {key}, gates.known, gates.hinted):
        if turn >= most_turns:
            break
        if end == key:
            continue
        # A known node cannot move; it only passes influence on, from one of its parents to another.
        if end in gates.known and (upwards or len(gates.dag.parents[end]) < 2):
            continue
        arc = (end, start) if upwards else (start, end)
        if arc in network:
            hops.setdefault(arc, Hop(arc, upwards, turn))
    return list(hops.values())
