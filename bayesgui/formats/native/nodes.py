"""A node as the file holds it: the keys that all nodes share, and the one that its kind adds."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import msgspec
import numpy as np

from bayesgui.errors import BayesError, did_you_mean
from bayesgui.formats.native.context import NodeContext
from bayesgui.formats.native.definitions import STORAGE, Storage
from bayesgui.formats.native.records import LookRecord, NodeRecord, StageRecord
from bayesgui.model import CausalRole, Definition, Id, Kind, Network, Node, Nodes, Stage
from bayesgui.model.definitions.changes import Domain
from bayesgui.model.definitions.quantity import UNCUT, UNCUT_STATES
from bayesgui.model.node import UTILITY_STATES, new_id
from bayesgui.model.numeric import shared_edges
from bayesgui.model.staging import earlier_name
from bayesgui.model.timeline import drawn_id, earlier, lag_of, step_of


def node_record_type() -> Any:
    """Return a subclass of NodeRecord that also has the key of each kind, and `later` for the stages."""
    return _record_type_with(tuple(dict.fromkeys(STORAGE.values())))


@cache
def _record_type_with(storages: tuple[Storage, ...]) -> Any:
    # Uniting the type with that of `absent` lets a key be null where that means "left out".
    fields = [(each.key, each.value_type | type(each.absent), each.absent) for each in storages]
    stage: Any = msgspec.defstruct("StageRecord", fields, bases=(StageRecord,), kw_only=True)
    return msgspec.defstruct(
        "NodeRecord", [*fields, ("later", list[stage], [])], bases=(NodeRecord,), kw_only=True
    )


def node_keys(network: Network, node: Node) -> dict[str, Any]:
    """Return a node's keys and their values, in the order in which the file has them."""
    shared = NodeRecord(
        name=node.name,
        title=node.title,
        notes=node.notes,
        states=[] if node.kind is Kind.UTILITY else list(node.states),
        parents=[network.nodes[parent].name for parent in node.parents],
        spans=[(_finite(low), _finite(high)) for low, high in node.spans],
        held_below=sorted(node.held_below & shared_edges(node.spans)),
        roles=[role for role in CausalRole if role in node.roles],
        faulty=[node.states[state] for state in sorted(node.faulty)],
        cost=node.cost,
        unit=node.unit if node.kind is Kind.UTILITY else "",
        timing=node.timing,
    )
    if node.domain == UNCUT:
        shared = msgspec.structs.replace(shared, states=[], spans=[])
    keys: dict[str, Any] = msgspec.to_builtins(shared)
    keys |= _definition_keys(network.nodes, node)
    if node.later:
        keys["later"] = [_stage_keys(network.nodes, stage) for stage in network.nodes.stages(node.id)[1:]]
    look = network.look(node.id)
    threshold = str(look.threshold) if look.threshold and node.is_quantity else ""
    keys.update(msgspec.to_builtins(LookRecord(look.position, look.colour, look.compact, threshold)))
    return keys


def _definition_keys(nodes: Nodes, stage: Node) -> dict[str, Any]:
    definition = stage.definition
    storage = STORAGE[type(definition)]
    value = storage.write(definition, stage, nodes)
    # An array of rows is left to the writer, which never holds all of a large one as Python's lists.
    keys = {storage.key: value if isinstance(value, np.ndarray) else msgspec.to_builtins(value)}
    if definition.has_counts:
        keys["learned"] = list(zip(stage.table.cases.tolist(), stage.table.priors.tolist(), strict=True))
    if len(definition.review_rows):
        keys["review"] = definition.review_rows.tolist()
    return keys


def _stage_keys(nodes: Nodes, stage: Node) -> dict[str, Any]:
    parents: list[str | tuple[str, int]] = []
    for parent in stage.parents:
        name = nodes[drawn_id(parent)].name
        parents.append((name, lag_of(parent)) if lag_of(parent) else name)
    return {"start": step_of(stage.id), "parents": parents, **_definition_keys(nodes, stage)}


def _finite(edge: float) -> float | None:
    """Return None for an endless edge, since JSON has no infinity."""
    return edge if math.isfinite(edge) else None


@dataclass(frozen=True)
class _Outline:
    """A node before its parents are looked up. `storages` has each kind whose key is in its record."""

    id: Id
    name: str  # A delayed parent's record has the lag in its name, and this does not.
    record: NodeRecord
    storages: list[Storage]
    states: tuple[str, ...]
    domain: Domain


def nodes_from(records: list[NodeRecord]) -> list[Node]:
    """Return a new node for each record, in order. Raise BayesError if a record is not valid."""
    outlines = {record.name: _outline(record) for record in records}
    for record in records:
        if outlines[record.name].record is not record:
            raise BayesError(f"Two nodes are named “{record.name}”.")
    return [_node(outline, outlines) for outline in outlines.values()]


def _outline(record: NodeRecord) -> _Outline:
    # Two kinds may share a key, which then counts once.
    storages: dict[str, Storage] = {}
    states = tuple(record.states)
    is_quantity = False
    is_utility = False
    for kind, storage in STORAGE.items():
        if getattr(record, storage.key) is not storage.absent:
            storages[storage.key] = storage
            is_quantity |= kind.is_quantity
            is_utility |= kind.kind is Kind.UTILITY
            if kind.kind is Kind.UTILITY and not states:
                states = UTILITY_STATES
    spans = tuple(
        (-math.inf if low is None else low, math.inf if high is None else high) for low, high in record.spans
    )
    if is_quantity and not states and not spans:
        states, spans = UNCUT_STATES, UNCUT.spans
    domain = Domain(len(states), spans, frozenset(record.held_below), is_quantity, states, is_utility)
    return _Outline(new_id(), record.name, record, list(storages.values()), states, domain)


def _node(outline: _Outline, outlines: Mapping[str, _Outline]) -> Node:
    record, domain = outline.record, outline.domain
    name = record.name
    parents = [_parent(parent, name, outlines) for parent in record.parents]
    try:
        definition = _definition(outline, parents)
    except BayesError as error:
        raise BayesError(f"“{name}”: {error}") from None
    if stray := domain.held_below - shared_edges(domain.spans):
        raise BayesError(
            f"“{name}”: {min(stray):g} is in “held_below”, but is no edge between two intervals."
        )
    if record.unit and not domain.is_utility:
        raise BayesError(f"“{name}”: only a utility has a “unit” here. A quantity's goes in its “quantity”.")
    for state in record.faulty:
        if state not in outline.states:
            raise BayesError(f"“{name}” has no state “{state}”.{did_you_mean(state, outline.states)}")
    return Node(
        name=name,
        states=outline.states,
        parents=tuple(parent.id for parent in parents),
        definition=definition,
        title=record.title,
        notes=record.notes,
        spans=domain.spans,
        id=outline.id,
        held_below=domain.held_below,
        roles=frozenset(record.roles),
        faulty=frozenset(map(outline.states.index, record.faulty)),
        cost=record.cost,
        utility_unit=record.unit,
        timing=record.timing,
        later=tuple(_stage(outline, stage, outlines) for stage in getattr(record, "later", ())),
    )


def _stage(outline: _Outline, stage: StageRecord, outlines: Mapping[str, _Outline]) -> Stage:
    """Read a later stage, as a node that has its keys in place of those of the start."""
    name = outline.record.name
    parents = []
    for entry in stage.parents:
        parent, lag = (entry, 0) if isinstance(entry, str) else entry
        parents.append(_delayed(_parent(parent, name, outlines), lag))
    keys = msgspec.structs.asdict(stage) | {"parents": [parent.record.name for parent in parents]}
    del keys["start"]
    try:
        definition = _definition(_outline(msgspec.structs.replace(outline.record, **keys)), parents)
    except BayesError as error:
        raise BayesError(f"“{name}”, from step {stage.start}: {error}") from None
    return Stage(stage.start, tuple(parent.id for parent in parents), definition)


def _parent(name: str, child: str, outlines: Mapping[str, _Outline]) -> _Outline:
    if name not in outlines:
        raise BayesError(f"The parent “{name}” of “{child}” is no node.{did_you_mean(name, outlines)}")
    return outlines[name]


def _delayed(parent: _Outline, lag: int) -> _Outline:
    if not lag:
        return parent
    record = msgspec.structs.replace(parent.record, name=earlier_name(parent.record.name, lag))
    return replace(parent, id=earlier(parent.id, lag), record=record)


def _definition(outline: _Outline, parents: list[_Outline]) -> Definition:
    if not outline.states:
        raise BayesError("It needs states.")
    if len(outline.storages) != 1:
        *keys, last = dict.fromkeys(storage.key for storage in STORAGE.values())
        raise BayesError(f"It needs one of {', '.join(keys)} or {last}.")
    storage = outline.storages[0]
    family = [*parents, outline]
    context = NodeContext(
        [member.record for member in family],
        tuple(member.domain for member in family),
        [(member.name, lag_of(member.id)) for member in family],
    )
    return storage.read(getattr(outline.record, storage.key), context)
