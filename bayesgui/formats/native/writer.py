"""Writing a network as the text of a .bayesgui file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from bayesgui.formats.carrying.digests import with_outdated_blanked
from bayesgui.formats.native.carried import carried_records
from bayesgui.formats.native.groups import Membership
from bayesgui.formats.native.handover import page_record
from bayesgui.formats.native.nodes import node_keys
from bayesgui.formats.native.provenance import cases_record
from bayesgui.formats.native.records import (
    VERSION,
    BendRecord,
    FileRecord,
    FindingRecord,
    NoteRecord,
    ScenarioRecord,
    TimeRecord,
    WatchRecord,
)
from bayesgui.model import (
    Evidence,
    Finding,
    FindingKind,
    Floats,
    Id,
    Network,
    Node,
    Nodes,
    Watch,
)
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.model.timeline import DEFAULT_TIMELINE, drawn_id, lag_of

_CELLS_AT_A_TIME = 5_000


def write(network: Network, folder: Path | None = None, is_part: bool = False) -> str:
    """Return the file's text. `folder` is where it will be, and so where the path of its cases starts.

    If the network `is_part` of another, only the one that it is pasted into can tell what is outdated.
    """
    membership = Membership(network)
    file: FileRecord[dict[str, Any]] = FileRecord(
        format="bayesgui",
        version=VERSION,
        title=network.title,
        description=network.description,
        graph=network.is_graph,
        limited_memory=network.nodes.limited_memory,
        risk_tolerance=network.nodes.risk_tolerance,
        time=_time_record(network.nodes),
        nodes=[],
        notes=[
            NoteRecord(note.text, note.position, **membership.keys(key))
            for key, note in network.notes.items()
        ],
        groups=membership.group_records(),
        evidence=_finding_records(network, network.evidence),
        undirected=network.undirected_arcs(),
        bends=_bend_records(network),
        scenarios=[
            ScenarioRecord(name, _finding_records(network, evidence))
            for name, evidence in network.scenarios.items()
        ],
        given=[_flat_name(network, key) for key in network.flat.nodes if key in network.given],
        watched=[_watch_record(network.nodes, line) for line in network.watched],
        cases=cases_record(network.provenance, network.nodes, folder),
        page=page_record(network),
        carried=carried_records(network if is_part else with_outdated_blanked(network)),
    )
    content = msgspec.to_builtins(file)
    content["nodes"] = [
        node_keys(network, node) | membership.keys(node.id) for node in network.nodes.values()
    ]
    for records in content.get("carried", {}).values():
        records[:] = map(_OneLine, records)
    return "".join([*_indented(content, ""), "\n"])


def _time_record(nodes: Nodes) -> TimeRecord | None:
    timeline = nodes.timeline
    if not nodes.has_time and timeline == DEFAULT_TIMELINE:
        return None
    return TimeRecord(steps=timeline.steps, step_name=timeline.step_name, discount=timeline.discount)


def _watch_record(nodes: Nodes, line: Watch) -> WatchRecord:
    node = nodes[line.node]
    return WatchRecord(node.name, None if line.state is None else node.states[line.state])


def _bend_records(network: Network) -> list[BendRecord]:
    nodes = network.nodes
    return [
        BendRecord(nodes[drawn_id(parent)].name, nodes[child].name, bend.along, bend.aside, lag_of(parent))
        for (parent, child), bend in network.bends.items()
        if (parent, child) in network
    ]


def _flat_name(network: Network, key: Id) -> str:
    """Return a flat node's name without making the node, since there may be a finding at every step."""
    flat = network.flat.nodes
    return flat.name_of(key) if isinstance(flat, Unrolled) else flat[key].name


def _finding_records(network: Network, evidence: Evidence) -> list[FindingRecord]:
    return [
        _finding_record(_flat_name(network, key), network.nodes[drawn_id(key)], finding)
        for key, finding in evidence.items()
    ]


def _finding_record(name: str, node: Node, finding: Finding) -> FindingRecord:
    match finding.kind:
        case FindingKind.RANGE:
            return FindingRecord(name, range=str(finding.between))
        case FindingKind.OBSERVED if node.is_quantity:
            return FindingRecord(name, value=finding.value)
        case FindingKind.INTERVENTION if node.is_quantity:
            return FindingRecord(name, forced_value=finding.value)
        case FindingKind.OBSERVED:
            return FindingRecord(name, observed=node.states[finding.state or 0], value=finding.value)
        case FindingKind.INTERVENTION if finding.sets_distribution:
            return FindingRecord(name, intervention=list(finding.weights))
        case FindingKind.INTERVENTION:
            return FindingRecord(name, intervention=node.states[finding.state or 0], value=finding.value)
        case FindingKind.RULED_OUT:
            return FindingRecord(name, ruled_out=[node.states[i] for i in finding.excluded])
        case FindingKind.LIKELIHOOD:
            return FindingRecord(name, likelihood=list(finding.weights))


_on_one_line = json.JSONEncoder(ensure_ascii=False).encode


class _OneLine(dict[str, Any]):
    """An object that is not worth a line for each key."""


def _indented(value: Any, indent: str) -> Iterator[str]:
    """Yield JSON indented by two spaces a level, in which a list of plain values stays on one line."""
    inner = indent + "  "
    if isinstance(value, np.ndarray):
        yield from _rows(value, indent)
        return
    if isinstance(value, dict) and not isinstance(value, _OneLine):
        members = [(f"{_on_one_line(key)}: ", item) for key, item in value.items()]
        opening, closing = "{}"
    elif isinstance(value, list) and value and isinstance(value[0], list | tuple | dict):
        members = [("", item) for item in value]
        opening, closing = "[]"
    else:
        yield _on_one_line(value)
        return
    yield f"{opening}\n"
    for place, (key, item) in enumerate(members):
        yield f",\n{inner}{key}" if place else inner + key
        yield from _indented(item, inner)
    yield f"\n{indent}{closing}"


def _rows(rows: Floats, indent: str) -> Iterator[str]:
    """Yield a table as `_indented` would yield a list of its rows, but many rows at a time."""
    new_line = f"\n{indent}  "
    step = max(_CELLS_AT_A_TIME // rows.shape[1], 1)
    for start in range(0, len(rows), step):
        yield ("," if start else "[") + new_line
        yield _on_one_line(rows[start : start + step].tolist())[1:-1].replace("], ", f"],{new_line}")
    yield f"\n{indent}]"
