"""Whether two networks imply the same independences. Nodes are matched by name."""

from bayesgui.graph.equivalence import v_structures
from bayesgui.model.nodes import Nodes


def differences(here: Nodes, there: Nodes) -> list[str]:
    """In words, all that keeps them from being Markov equivalent."""
    mine, theirs = _features(here), _features(there)
    # A missing node explains its missing arcs, and a missing arc its v-structures, so stop at the first kind.
    for ours, others in zip(mine, theirs, strict=True):
        found = [f"Only this network has {text}." for key, text in ours.items() if key not in others]
        found += [f"Only the other has {text}." for key, text in others.items() if key not in ours]
        if found:
            return sorted(found, reverse=True)
    return []


def _features(nodes: Nodes) -> list[dict[object, str]]:
    name = {node.id: node.name for node in nodes.values()}
    colliders = [(sorted(name[key] for key in pair), name[child]) for pair, child in v_structures(nodes.dag)]
    return [
        {each: f"the node {each}" for each in name.values()},
        {
            frozenset((name[a], name[b])): f"an arc between {name[a]} and {name[b]}"
            for a, b in nodes.dag.arcs()
        },
        {(a, child, b): f"the v-structure {a} → {child} ← {b}" for (a, b), child in colliders},
    ]
