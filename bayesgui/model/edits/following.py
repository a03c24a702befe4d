"""How an edit reaches the definitions of a node and of its children."""

from dataclasses import replace

from bayesgui.model import Network, Node
from bayesgui.model.definitions.changes import Change, ParentChanged, StatesChange
from bayesgui.model.edits import carrying, watching


def following(node: Node, change: Change) -> Node:
    """Return the node with a definition that has followed this change. An unaffected node is not copied."""
    definition = node.definition.edited(change)
    if definition is node.definition:
        return node
    return replace(node, definition=definition)


def with_states_changed(network: Network, node: Node, change: StatesChange) -> Network:
    """Put in a node that has new states or spans, and have the definitions and the watch list follow."""
    network = watching.after_states_changed(network, network.nodes[node.id], node, change)
    nodes = network.nodes
    later = nodes.stages(node.id)[1:]
    changed = {node.id: following(node, change)}
    changed |= {stage.id: following(stage_like(node, stage), change) for stage in later}
    for reader, axis in nodes.readers(node.id):
        changed[reader.id] = following(changed.get(reader.id, reader), ParentChanged(axis, change))
    return carrying.after_states_changed(network.with_nodes(*changed.values()), nodes[node.id], node, change)


def stage_like(node: Node, stage: Node) -> Node:
    """Return a stage with the states that its drawn node has now, before its definition has followed."""
    return replace(node, id=stage.id, parents=stage.parents, definition=stage.definition, later=())
