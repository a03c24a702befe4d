"""Puts a time model in Hugin's form: one time slice, and temporal clones that stand for the slice before."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from bayesgui.formats.remarks import Remarks
from bayesgui.formats.unrolling import MustUnroll
from bayesgui.formulas.tree import Input
from bayesgui.model import Definition, Id, Look, Network, Node, Nodes, Quantity, Table, Timeline, Timing
from bayesgui.model.edits.appearance import position_of
from bayesgui.model.edits.arrangement import card_sizes
from bayesgui.model.limits import MAX_NODES
from bayesgui.model.node import new_id
from bayesgui.model.timeline import drawn_id, lag_of
from bayesgui.wording import unused_name

_GAP = 120.0


@dataclass(frozen=True)
class Slice:
    """A plain network of one time slice and its clones. `masters` has each clone's master.

    If it `starts_with_clones`, those are step 0, and `timings` has the nodes that are not at every step.
    """

    network: Network
    timeline: Timeline
    masters: dict[Id, Id]
    starts_with_clones: bool = False
    timings: dict[Id, Timing] = field(default_factory=dict)

    @property
    def count(self) -> int:
        """Hugin's number of time slices, which does not count the clones."""
        return self.timeline.steps - 1 if self.starts_with_clones else self.timeline.steps


def slice_of(network: Network, remarks: Remarks, as_read: Mapping[Id, Id]) -> Slice:
    """Return a time model in Hugin's form, or raise MustUnroll. All its nodes must have positions.

    `as_read` has the master of each node that was a clone in its file.
    """
    nodes = network.nodes
    for node in nodes.values():
        if node.definition.has_totals:
            raise MustUnroll(f"Hugin cannot add up over time slices, as “{node.name}” does.")
        if node.later and node.later[-1].start > 1:
            raise MustUnroll(f"Hugin looks back only one step, and “{node.name}” changes later than step 1.")
    if nodes.timeline.discount and nodes.utilities:
        raise MustUnroll("Hugin has no discount rate.")
    flat = network.flat.nodes
    if not nodes.limited_memory and len(flat.decisions) > 1:
        raise MustUnroll("Hugin's decisions do not remember earlier time slices.")
    masters = _masters_of_outside_nodes(nodes, as_read)
    return _after_clones(network, masters) if masters else _starting_with_clones(network, remarks)


def _masters_of_outside_nodes(nodes: Nodes, as_read: Mapping[Id, Id]) -> dict[Id, Id]:
    """Return the master of each node outside time, if all are clones as Hugin has them. Else return none."""
    masters: dict[Id, Id] = {}
    for node in nodes.values():
        if node.timing is Timing.END or node.definition.sums_utilities:
            return {}
        if not node.is_in_time:
            continue
        later = nodes.stage_at(node.id, 1)
        if later.definition != node.definition:
            return {}
        for first, then in zip(node.parents, later.parents, strict=True):
            if nodes[first].is_in_time:
                is_same_parent = first == then
            else:
                is_same_parent = lag_of(then) == 1 and masters.setdefault(first, drawn_id(then)) == drawn_id(
                    then
                )
            if not is_same_parent:
                return {}
    for node in nodes.values():
        if node.is_in_time:
            continue
        # A clone that no time slice reads is known only from its file, or by its name.
        key = masters.get(node.id) or as_read.get(node.id)
        master = nodes[key] if key else nodes.by_name.get(node.name.removeprefix("T_"))
        if master is None or not master.is_in_time or _sort_of(master) != _sort_of(node):
            return {}
        masters[node.id] = master.id
    if len(set(masters.values())) < len(masters) or not masters.keys().isdisjoint(nodes.utilities):
        return {}
    return masters


def _sort_of(node: Node) -> object:
    """Return all that a clone takes from its master."""
    return node.kind, node.states, node.domain, node.unit


def _after_clones(network: Network, masters: dict[Id, Id]) -> Slice:
    """Return the first step as the slice. The nodes outside time are its clones."""
    nodes = network.nodes
    first_step = [replace(node, timing=Timing.OUTSIDE, later=()) for node in nodes.values()]
    return Slice(_with_only(network, first_step), nodes.timeline, masters)


def _starting_with_clones(network: Network, remarks: Remarks) -> Slice:
    """Return a later step as the slice, with step 0 as its clones."""
    nodes = network.nodes
    if nodes.is_diagram:
        raise MustUnroll("Hugin's time slices cannot give decisions and utilities a start of their own.")
    if nodes.timeline.steps == 1 or 2 * len(nodes) > MAX_NODES:
        raise MustUnroll("Hugin needs the start and at least one time slice, with a clone for each node.")
    clones = {node.id: new_id() for node in nodes.values() if node.timing is not Timing.END}
    names = set(nodes.by_name)
    members = [_in_slice(nodes, node, clones) for node in nodes.values()]
    for key, clone in clones.items():
        node = nodes[key]
        name = unused_name(f"T_{node.name}", names)
        names.add(name)
        parents = tuple(clones[parent] for parent in node.parents)
        members.append(
            Node(
                name,
                node.states,
                parents,
                node.definition,
                spans=node.spans,
                id=clone,
                held_below=node.held_below,
            )
        )
    sizes = card_sizes(network)
    lefts = {key: position_of(network, key)[0] for key in nodes}
    width = max(lefts[key] + sizes[key][0] for key in nodes) - min(lefts.values()) + _GAP
    looks = {clone: Look((lefts[key] - width, position_of(network, key)[1])) for key, clone in clones.items()}
    timings = {node.id: node.timing for node in nodes.values() if not node.is_in_time}
    _remark_on_timings(nodes, timings, remarks)
    plain = _with_only(replace(network, looks={**network.looks, **looks}), members)
    return Slice(plain, nodes.timeline, {clone: key for key, clone in clones.items()}, True, timings)


def _in_slice(nodes: Nodes, node: Node, clones: dict[Id, Id]) -> Node:
    """Return a node as it is after step 0. One outside time just keeps the value of its clone."""
    if node.timing is Timing.OUTSIDE:
        return replace(node, parents=(clones[node.id],), definition=_copying(node))
    stage = nodes.stage_at(node.id, 1)
    parents = tuple(clones[drawn_id(parent)] if lag_of(parent) else parent for parent in stage.parents)
    return replace(node, parents=parents, definition=stage.definition, timing=Timing.OUTSIDE, later=())


def _copying(node: Node) -> Definition:
    if node.is_quantity:
        return Quantity((node.domain, node.domain), (Input(0),), unit=node.unit)
    return Table(np.eye(len(node.states)))


def _with_only(network: Network, nodes: list[Node]) -> Network:
    """Return the network with these plain nodes. Findings and marks at any step count as their node's."""
    return replace(
        network,
        nodes=Nodes(nodes, **network.nodes.decision_rules),
        evidence={drawn_id(key): finding for key, finding in network.evidence.items()},
        given=frozenset(map(drawn_id, network.given)),
    )


def _remark_on_timings(nodes: Nodes, timings: dict[Id, Timing], remarks: Remarks) -> None:
    remarks.add("Step 0 is written as the temporal clones, so Hugin's first time slice is step 1")
    for key, timing in timings.items():
        if timing is Timing.OUTSIDE:
            remarks.add(
                "Nodes outside time are in every time slice, with one value throughout", nodes[key].name
            )
        else:
            remarks.add(
                "Nodes after the last step are in every time slice, so read the last", nodes[key].name
            )
