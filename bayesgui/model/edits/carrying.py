"""How what is carried from another program's file follows its owners through edits."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from bayesgui.model import Arc, Id, Network, Node
from bayesgui.model.carried import Carried, Owner, ScenarioOf, StateOf
from bayesgui.model.definitions.changes import SpansSet, StatesChange


def is_in(network: Network, owner: Owner) -> bool:
    """Return True if the network has this owner."""
    if isinstance(owner, StateOf):
        return owner.node in network.nodes and owner.name in network.nodes[owner.node].states
    if isinstance(owner, ScenarioOf):
        return owner.name in network.scenarios
    return owner is None or owner in network


def node_of(network: Network, owner: Owner) -> Node | None:
    """Return the node that an owner is, is a state of, or is an arc into."""
    if isinstance(owner, StateOf):
        return network.nodes[owner.node]
    if isinstance(owner, tuple):
        return network.nodes[owner[1]]
    return network.nodes.get(owner) if isinstance(owner, Id) else None


def without_orphans(network: Network) -> Network:
    """Drop what was carried by owners that have gone."""
    kept = {owner: carried for owner, carried in network.carried.items() if is_in(network, owner)}
    return network if len(kept) == len(network.carried) else replace(network, carried=kept)


def with_owners_replaced(network: Network, successors: Mapping[Owner, Owner]) -> Network:
    """Hand what these owners carry to their successors."""
    if network.carried.keys().isdisjoint(successors):
        return network
    carried = {successors.get(owner, owner): each for owner, each in network.carried.items()}
    return replace(network, carried=carried)


def after_states_renamed(network: Network, key: Id, names: Mapping[str, str]) -> Network:
    """Follow a node's states to their new names. Each remembers what its file called it."""
    if key not in network.carried or not names:
        return network
    program = network.carried[key].program
    remembered: dict[Owner, Carried] = {StateOf(key, old): Carried(program, old) for old in names}
    network = replace(network, carried={**remembered, **network.carried})
    return with_owners_replaced(network, {StateOf(key, old): StateOf(key, new) for old, new in names.items()})


def after_states_changed(network: Network, old: Node, new: Node, change: StatesChange) -> Network:
    """Follow the states that are named after their new spans, and forget those that have gone."""
    if isinstance(change, SpansSet):
        names = {
            before: after for before, after in zip(old.states, new.states, strict=True) if before != after
        }
        network = after_states_renamed(network, old.id, names)
    return without_orphans(network)


def after_arc_moved(before: Network, after: Network, old: Arc, new: Arc) -> Network:
    """Let an arc that was turned round, or moved to another node, keep what it carried."""
    if old not in before.carried:
        return after
    return without_orphans(replace(after, carried={**after.carried, new: before.carried[old]}))


def of_part(network: Network, keys: set[Id]) -> dict[Owner, Carried]:
    """Return what these items carry, with their states and the arcs into them.

    A copy will lie elsewhere, and perhaps in another file's drawing, so it gets no spot.
    """
    part: dict[Owner, Carried] = {}
    for owner, carried in network.carried.items():
        node = node_of(network, owner) if is_in(network, owner) else None
        if (node.id if node else owner) in keys:
            part[owner] = replace(carried, spot=None)
    return part


def with_copies(network: Network, part: Network, new_id: Callable[[Id], Id]) -> Network:
    """Give the copies of a part's items, which are in the network under new ids, what those carry."""
    copies: dict[Owner, Carried] = {}
    for owner, carried in without_orphans(part).carried.items():
        if isinstance(owner, StateOf):
            copies[StateOf(new_id(owner.node), owner.name)] = carried
        elif isinstance(owner, tuple):
            copies[new_id(owner[0]), new_id(owner[1])] = carried
        elif isinstance(owner, Id):
            copies[new_id(owner)] = carried
    return replace(network, carried={**copies, **network.carried}) if copies else network
