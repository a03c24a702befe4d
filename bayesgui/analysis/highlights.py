"""How each node stands to the selected ones, under the present evidence."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from enum import Enum

from bayesgui.graph.dag import Dag
from bayesgui.graph.independence import markov_blanket, reachable
from bayesgui.model import Arc, Evidence, Id, Network


class Mode(Enum):
    OFF = "Off"
    BLANKET = "Markov blanket"
    SEPARATION = "d-separation"


class Role(Enum):
    PARENT = "parent"
    CHILD = "child"
    CO_PARENT = "co-parent"
    CONNECTED = "d-connected"
    SEPARATED = "d-separated"
    GIVEN = "given"


@dataclass(frozen=True)
class Highlight:
    """`lit` nodes and `arcs` stand out and the rest fades; with nothing lit, nothing fades."""

    roles: Mapping[Id, tuple[Role, ...]] = field(default_factory=dict)
    lit: Set[Id] = frozenset()
    arcs: Set[Arc] = frozenset()


def highlight(network: Network, selected: Set[Id], mode: Mode) -> Highlight:
    if mode is Mode.OFF or not selected:
        return Highlight()
    dag = network.nodes.dag.without(network.cut_arcs())
    return _blanket(dag, selected) if mode is Mode.BLANKET else _separation(dag, selected, network.evidence)


def _blanket(dag: Dag, selected: Set[Id]) -> Highlight:
    blanket = markov_blanket(dag, selected)
    groups = list(zip((Role.PARENT, Role.CHILD, Role.CO_PARENT), blanket, strict=True))
    roles = {key: tuple(role for role, members in groups if key in members) for key in blanket.members}
    arcs = {(parent, child) for child in {*selected, *blanket.children} for parent in dag.parents[child]}
    return Highlight(roles, {*selected, *roles}, arcs)


def _separation(dag: Dag, selected: Set[Id], evidence: Evidence) -> Highlight:
    """Findings on the selected nodes are set aside: the question is what those nodes would tell."""
    others = evidence.keys() - selected
    known = {key for key in others if evidence[key].state is not None}
    reached = reachable(dag, selected, known, others - known)
    roles = {
        key: (Role.GIVEN if key in known else Role.CONNECTED if key in reached else Role.SEPARATED,)
        for key in dag.parents.keys() - selected
    }
    arcs = {
        (parent, child)
        for parent, child in dag.arcs()
        if (parent in reached and parent not in known) or (child in reached and parent in known - {child})
        if child in reached and parent in reached
    }
    return Highlight(roles, reached | known, arcs)
