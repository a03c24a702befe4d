"""Evidence as the graph sees it, and paths in words."""

from collections.abc import Set
from itertools import pairwise

from bayesgui.graph.paths import Connection, Gates, Path
from bayesgui.model import Evidence, Id, Network, Nodes
from bayesgui.model.evidence import intervened
from bayesgui.wording import listed

_LONGEST_SHOWN = 9


def gates_of(
    nodes: Nodes, evidence: Evidence, given: Set[Id] = frozenset(), aside: Set[Id] = frozenset()
) -> Gates:
    """Interventions cut arcs. Nodes set `aside` count as unknown: the question is about them."""
    dag = nodes.dag.without({(parent, key) for key in intervened(evidence) for parent in nodes[key].parents})
    known = {*given, *(key for key, finding in evidence.items() if finding.state is not None)}.difference(
        aside
    )
    return Gates(dag, known, evidence.keys() - known - aside)


def present_gates(network: Network, aside: Set[Id]) -> Gates:
    return gates_of(network.nodes, network.evidence, network.given, aside)


def path_text(nodes: Nodes, path: Path) -> str:
    steps = [nodes[path[0]].label]
    steps += [f"{'→' if a in nodes[b].parents else '←'} {nodes[b].label}" for a, b in pairwise(path)]
    if len(steps) > _LONGEST_SHOWN:
        steps[4:-4] = [f"… {len(steps) - 8} more …"]
    return " ".join(steps)


def why_open(nodes: Nodes, gates: Gates, path: Path) -> str:
    if len(path) == 2:
        return "A direct arc."
    reasons, unknown = [], []
    for key, kind in gates.connections(path):
        if kind is Connection.CONVERGING:
            opener = gates.opener(key)
            how = "is known" if opener in gates.known else "has evidence"
            reason = (
                how if opener == key else f"is opened by its descendant {nodes[opener].label}, which {how}"
            )
            reasons.append(f"{nodes[key].label} (converging) {reason}")
        else:
            unknown.append(f"{nodes[key].label} ({kind.value})")
    if unknown:
        reasons.append(f"{listed(unknown, 4)} {'is' if len(unknown) == 1 else 'are'} not known")
    return f"Open: {'; '.join(reasons[:4])}."


def why_blocked(nodes: Nodes, gates: Gates, path: Path) -> str:
    (key, kind), *_ = gates.blockers(path)
    if kind is Connection.CONVERGING:
        return f"Blocked at {nodes[key].label} (converging): no evidence at or below it opens it."
    return f"Blocked at {nodes[key].label} ({kind.value}): it is known."
