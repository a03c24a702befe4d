"""Evidence as the graph sees it, and paths in words."""

from collections.abc import Set
from itertools import groupby, pairwise

from bayesgui.analysis.excerpt_gates import with_evidence_beyond
from bayesgui.graph.independence import reachable
from bayesgui.graph.paths import Connection, Gates, Path
from bayesgui.inference.decisions.order import acting_dag, open_decisions
from bayesgui.model import Evidence, Id, Network, Nodes
from bayesgui.model.compile.excerpt import Excerpt
from bayesgui.model.evidence import hinted_nodes, known_states
from bayesgui.model.step_words import copies_listed
from bayesgui.model.timeline import drawn_id

_LONGEST_SHOWN = 9
_DOTTED_ARROWS = ("⇢", "⇠")
# What a node is to its two neighbours on a path: a teacher's phrase, and then the textbook's term.
_ROLES = {
    Connection.SERIAL: "a link in a chain (serial)",
    Connection.DIVERGING: "a common cause (diverging)",
    Connection.CONVERGING: "a common effect (collider)",
}


def gates_of(
    nodes: Nodes, evidence: Evidence, given: Set[Id] = frozenset(), aside: Set[Id] = frozenset()
) -> Gates:
    """Return the graph with its known nodes, and those that have only partial evidence.

    Nodes set `aside` count as unknown, because the question is about them. A constant is known, and a
    quantity that is kept within limits has partial evidence.
    """
    if not isinstance(nodes, Excerpt):
        return _gates(nodes, evidence, given, aside)
    inside = nodes.dag.parents
    own_evidence = {key: evidence[key] for key in inside if key in evidence}
    gates = _gates(nodes, own_evidence, given & inside.keys(), aside)
    return with_evidence_beyond(nodes, gates, evidence, given)


def _gates(nodes: Nodes, evidence: Evidence, given: Set[Id], aside: Set[Id]) -> Gates:
    dag = acting_dag(nodes, evidence)
    # A constant tells nothing about any parents that it has, and so it opens no path above it.
    idle = {(parent, key) for key in nodes.constants if key not in aside for parent in dag.parents[key]}
    return Gates(dag.without(idle) if idle else dag, *known_and_hinted(nodes, evidence, given, aside))


def known_and_hinted(
    nodes: Nodes, evidence: Evidence, given: Set[Id], aside: Set[Id]
) -> tuple[set[Id], set[Id]]:
    """Return the nodes that are known, and the others that have partial evidence."""
    known = {*given, *known_states(evidence), *nodes.constants}.difference(aside)
    hinted = hinted_nodes(evidence).union(nodes.limited)
    return known, hinted - known - aside


def present_gates(network: Network, aside: Set[Id]) -> Gates:
    """Return the gates under the network's own evidence and given nodes."""
    return gates_of(network.nodes, network.evidence, network.given, aside)


def swayed_by(nodes: Nodes, evidence: Evidence, gates: Gates, sources: Set[Id]) -> set[Id]:
    """Return the nodes that findings on the sources can move with no open path, by changing best choices."""
    if not nodes.decisions:
        return set()
    other_findings = {key: finding for key, finding in evidence.items() if key not in sources}
    pending = open_decisions(nodes, other_findings)
    if not pending:
        return set()
    # What a later decision will get to see can carry news of the sources back to an earlier one.
    hinted = {*gates.hinted, *pending}
    if reachable(gates.dag, sources, gates.known, hinted).isdisjoint(nodes.utilities):
        return set()
    return gates.dag.descendants(pending).difference(gates.known)


def findings_below(gates: Gates, evidence: Evidence, key: Id) -> Evidence:
    """Return the findings on a node and on its descendants, in their order."""
    below = gates.dag.descendants([key])
    below.update([found for above, found in gates.beyond.items() if above in below])
    return {other: finding for other, finding in evidence.items() if other in below}


def path_text(nodes: Nodes, path: Path) -> str:
    """Return a path as labels and arrows, such as "A → B ← C". The middle of a long one is left out."""
    steps = [nodes[path[0]].label]
    sizes = [1]  # Each part of the text stands for so many nodes.
    # A run of arcs from a node to itself at another step is shown by its two ends.
    for (arrow, *_), run in groupby(
        pairwise(path), lambda ends: (_arrow(nodes, *ends), *map(drawn_id, ends))
    ):
        labels = [nodes[end].label for _, end in run]
        if len(labels) > 2:
            steps.append(f"{arrow} … {arrow} {labels[-1]}")
            sizes.append(len(labels))
        else:
            steps += [f"{arrow} {label}" for label in labels]
            sizes += [1] * len(labels)
    if len(steps) > _LONGEST_SHOWN:
        steps[4:-4] = [f"… {sum(sizes[4:-4])} more …"]
    text = " ".join(steps)
    if any(step.startswith(_DOTTED_ARROWS) for step in steps[1:]):
        return f"{text} (a dotted arrow: the decision remembers that node)"
    return text


def _arrow(nodes: Nodes, start: Id, end: Id) -> str:
    """Return the arrow between two neighbours. It is dotted where a decision only remembers the other."""
    if start in nodes[end].parents:
        return "→"
    if end in nodes[start].parents:
        return "←"
    return "⇢" if start in nodes.remembering.parents[end] else "⇠"


def why_open(nodes: Nodes, gates: Gates, path: Path) -> str:
    """Return a sentence that says why no node on an open path blocks it."""
    if len(path) == 2:
        if _arrow(nodes, *path) in _DOTTED_ARROWS:
            return "A decision remembers all that came before it."
        return "A direct arc."
    reasons = []
    for connection in (Connection.CONVERGING, Connection.DIVERGING, Connection.SERIAL):
        keys = gates.nodes_with_connection(path, connection)
        if connection is Connection.CONVERGING:
            reasons += [_why_collider_is_open(nodes, gates, key) for key in keys[:3]]
        elif len(keys) == 1:
            reasons.append(f"{nodes[keys[0]].label} is {_ROLES[connection]}, and is not known.")
        elif keys:
            labels = copies_listed(nodes, keys, 4)
            reasons.append(f"{labels} are each {_ROLES[connection]}, and are not known.")
    return f"Open. {' '.join(reasons)}"


def _why_collider_is_open(nodes: Nodes, gates: Gates, collider: Id) -> str:
    role = f"{nodes[collider].label} is {_ROLES[Connection.CONVERGING]}"
    opener = gates.opener(collider)
    opener = gates.beyond.get(opener, opener)
    if opener == collider:
        if opener in gates.known:
            return f"{role}, and knowing it links its causes."
        return f"{role}, and the evidence on it links its causes."
    descendant = nodes[opener].label
    if opener in gates.known:
        return f"{role}, and knowing {descendant}, which follows from it, links its causes."
    return f"{role}, and the evidence on {descendant}, which follows from it, links its causes."


def why_blocked(nodes: Nodes, gates: Gates, path: Path) -> str:
    """Return sentences that name the first node that blocks a path, and say why it does."""
    key, connection = gates.blockers(path)[0]
    label = nodes[key].label
    blocked = f"Blocked at {label}, {_ROLES[connection]}"
    if connection is not Connection.CONVERGING:
        return f"{blocked}, because {label} is known."
    if gates.dag.children[key] or (isinstance(nodes, Excerpt) and any(nodes.children_of(key))):
        return f"{blocked}. Observing {label}, or something that follows from it, would link its causes."
    return f"{blocked}. Observing {label} would link its causes."
