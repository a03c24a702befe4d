"""Copying part of a network and pasting it into any network."""

import re
from collections.abc import Set
from dataclasses import dataclass, replace

from bayesgui.formulas.tree import Number
from bayesgui.model import Definition, Id, Kind, Look, Network, Node, Nodes, Quantity, Table, Timing, Utility
from bayesgui.model.blanks import with_placeholders, without_placeholders
from bayesgui.model.definitions import changes
from bayesgui.model.edits import carrying, quantities
from bayesgui.model.edits.following import with_states_changed
from bayesgui.model.edits.grouping import with_owner, with_owners
from bayesgui.model.edits.states import reorder_states
from bayesgui.model.edits.structure import Priors, remove
from bayesgui.model.node import new_id
from bayesgui.model.rough_draws import typical_value
from bayesgui.model.timeline import at_step, drawn_id, step_of
from bayesgui.wording import unused_name


@dataclass(frozen=True)
class Fragment:
    """A copied part of a network.

    Parents that were not copied come along as stand-ins: roots that hold their prior, or for a quantity
    a typical value. `stand_ins` names them.
    """

    network: Network
    stand_ins: frozenset[str]


def extract(network: Network, keys: Set[Id], prior: Priors) -> Fragment:
    """Return these nodes, notes and groups as a fragment, with all that is in the groups."""
    outermost = network.nesting.outermost(keys)
    keys = network.nesting.with_contents(keys)
    groups = {key: group for key, group in network.groups.items() if key in keys}
    copied = [node for node in network.nodes.values() if node.id in keys]
    parents = {drawn_id(parent) for node in copied for parent in node.all_parents}
    outside = [network.nodes[key] for key in parents - keys]
    stand_ins = [_stand_in(network.nodes, node, prior) for node in outside]
    quantity_looks = {node.id: Look(network.look(node.id).position) for node in outside if node.is_quantity}
    part = Network(
        network.nodes.rebuilt(stand_ins + copied),
        looks={node.id: network.look(node.id) for node in copied} | quantity_looks,
        notes={key: note for key, note in network.notes.items() if key in keys},
        undirected=frozenset(arc for arc in network.undirected if arc[1] in keys),
        bends={
            arc: bend for arc, bend in network.bends.items() if drawn_id(arc[0]) in keys and arc[1] in keys
        },
        groups=groups,
        watched=tuple(watch for watch in network.watched if watch.node in keys),
        handover=network.handover.among({node.id: node for node in copied}),
        pushes={key: push for key, push in network.pushes.items() if groups and key in keys},
        carried=carrying.of_part(network, keys),
    )
    return Fragment(with_owner(part, outermost, None), frozenset(node.name for node in outside))


def _stand_in(nodes: Nodes, node: Node, prior: Priors) -> Node:
    definition: Definition
    if node.kind is Kind.UTILITY:
        definition = Utility([0])
    elif isinstance(node.definition, Quantity):
        is_constant = node.is_constant
        value = typical_value(nodes, node.id)
        number = Number(value if is_constant else float(f"{value:.3g}"))
        definition = Quantity((node.domain,), (number,), unit=node.unit, needs_review=not is_constant)
    else:
        definition = Table(prior(node.id))
    return replace(node, parents=(), definition=definition, title="", notes="", later=())


def unmatched(network: Network, fragment: Fragment) -> list[Node]:
    """Return the stand-ins for which this network has no node of the same name and states, in any order."""
    here = network.nodes.by_name
    stand_ins = (fragment.network.nodes.named(name) for name in sorted(fragment.stand_ins))
    return [node for node in stand_ins if not _is_match(fragment, node, here.get(node.name))]


def _is_match(fragment: Fragment, stand_in: Node, node: Node | None) -> bool:
    """Compare a stand-in with its namesake. A quantity's intervals count only if a pasted table has them."""
    if node is None or node.is_quantity != stand_in.is_quantity:
        return False
    if node.is_quantity and not quantities.readers_of_intervals(fragment.network.nodes, stand_in.id):
        return True
    return set(node.states) == set(stand_in.states)


def insert(network: Network, fragment: Fragment) -> Network:
    """Add copies of a fragment's nodes. They hang on the matching nodes here; other stand-ins are removed.

    A quantity that has no match comes along as a constant.
    The first decisions to arrive in a network bring their rule for what a decision knows, the first
    utilities bring their risk tolerance, and the first nodes that depend on earlier steps bring their
    timeline.
    """
    if fragment.network.nodes.decisions and not network.nodes.decisions:
        network = network.with_limited_memory(fragment.network.nodes.limited_memory)
    if fragment.network.nodes.utilities and not network.nodes.utilities:
        network = network.with_risk_tolerance(fragment.network.nodes.risk_tolerance)
    constants = {node.name for node in unmatched(network, fragment) if node.is_quantity}
    fragment = replace(fragment, stand_ins=fragment.stand_ins - constants)
    part = _fitted_part(network, fragment)
    if not network.nodes.has_time:
        network, part = _with_one_timeline(network, part)
    ids = {
        node.id: network.nodes.named(node.name).id if node.name in fragment.stand_ins else new_id()
        for node in part.nodes.values()
    }
    originals = [node for node in part.nodes.values() if node.name not in fragment.stand_ins]
    looks = {ids[node.id]: part.look(node.id) for node in originals}
    ids |= {key: new_id() for key in (*part.notes, *part.groups)}
    notes = [replace(note, id=ids[key]) for key, note in part.notes.items()]
    bends = {(_mapped(parent, ids), ids[child]): bend for (parent, child), bend in part.bends.items()}
    inserted = replace(
        network.with_nodes(*_copies(network, part.nodes, originals, ids)),
        looks={**network.looks, **looks},
        notes={**network.notes, **{note.id: note for note in notes}},
        undirected=network.undirected | {(ids[parent], ids[child]) for parent, child in part.undirected},
        bends={**network.bends, **bends},
        watched=(*network.watched, *(watch._replace(node=ids[watch.node]) for watch in part.watched)),
        handover=network.handover.with_copies(part.handover, {node.id: ids[node.id] for node in originals}),
    )
    return carrying.with_copies(_with_groups_of(inserted, part, ids), part, lambda key: _mapped(key, ids))


def _with_one_timeline(network: Network, part: Network) -> tuple[Network, Network]:
    """Give a network without time a part's timeline, or if the part has no stages, take it out of time."""
    if any(node.later for node in part.nodes.values()):
        return replace(network, nodes=network.nodes.with_rules(timeline=part.nodes.timeline)), part
    return network, part.with_nodes(*(replace(node, timing=Timing.OUTSIDE) for node in part.nodes.values()))


def _mapped(key: Id, ids: dict[Id, Id]) -> Id:
    """Return the new id of a node, a stage or a delayed parent."""
    return at_step(ids[drawn_id(key)], step_of(key))


def _with_groups_of(network: Network, part: Network, ids: dict[Id, Id]) -> Network:
    """Add copies of a part's groups, under titles that are free, and put the copies of their members in."""
    groups = dict(network.groups)
    titles = {group.title for group in groups.values()}
    for key, group in part.groups.items():
        title = group.title if group.group is not None else unused_name(group.title, titles)
        groups[ids[key]] = replace(group, id=ids[key], title=title)
    owners = {ids[member]: ids[key] for key in part.groups for member in part.nesting.members(key)}
    pushes = {**network.pushes, **{ids[key]: push for key, push in part.pushes.items()}}
    return with_owners(replace(network, groups=groups, pushes=pushes), owners)


def _copies(network: Network, part: Nodes, originals: list[Node], ids: dict[Id, Id]) -> list[Node]:
    """Return the nodes' stages under their new ids, with names and titles that the network does not use."""
    names = set(network.nodes.by_name)
    labels = {node.label for node in network.nodes.values()}
    copies = []
    for node in originals:
        name = _name_for_copy(node.name, names)
        names.add(name)
        title = unused_name(node.title, labels) if node.title else ""
        for stage in part.stages(node.id):
            stage = without_placeholders(stage) if network.is_graph else with_placeholders(stage)
            parents = tuple(_mapped(parent, ids) for parent in stage.parents)
            key = _mapped(stage.id, ids)
            copies.append(replace(stage, id=key, name=name, title=title, parents=parents, later=()))
    return copies


def _name_for_copy(name: str, taken: Set[str]) -> str:
    """Return a name that is free. One of a series, such as "Loss1", is followed by the next: "Loss2"."""
    series = re.fullmatch(r"(.*[^\s\d])([1-9][0-9]{0,5})", name)
    if series is None:
        return unused_name(name, taken)
    number = int(series[2])
    while f"{series[1]}{number}" in taken:
        number += 1
    return f"{series[1]}{number}"


def _fitted_part(network: Network, fragment: Fragment) -> Network:
    """Return the fragment's network with each stand-in made like its match here, or else averaged out."""
    priors = {node.id: node.table.probabilities for node in unmatched(network, fragment)}
    part = remove(fragment.network, priors.keys(), lambda key: priors[key])
    for node in part.nodes.values():
        if node.name in fragment.stand_ins:
            part = _matched(part, node.id, network.nodes.named(node.name))
    return part


def _matched(part: Network, key: Id, original: Node) -> Network:
    """Give a stand-in the order of states and the spans of the node that will take its place."""
    states = part.nodes[key].states
    if original.is_quantity and len(states) != len(original.states):
        part = quantities.set_cuts(part, key, range(1, len(original.states)))
    if original.is_quantity:
        part = part.with_nodes(replace(part.nodes[key], states=original.states))
        states = original.states
    if states != original.states:
        part = reorder_states(part, key, [states.index(state) for state in original.states])
    if part.nodes[key].domain != original.domain:
        stand_in = replace(part.nodes[key], spans=original.spans, held_below=original.held_below)
        part = with_states_changed(part, stand_in, changes.SpansSet(original.domain))
    return part
