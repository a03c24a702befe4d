"""Reading a network from the text of a .bayesgui file."""

import json
import re
from pathlib import Path
from typing import Any

import msgspec

from bayesgui.errors import BayesError
from bayesgui.formats.native.carried import with_carried
from bayesgui.formats.native.groups import with_groups
from bayesgui.formats.native.handover import with_page
from bayesgui.formats.native.nodes import node_record_type, nodes_from
from bayesgui.formats.native.provenance import provenance_from
from bayesgui.formats.native.records import (
    VERSION,
    BendRecord,
    FileRecord,
    FindingRecord,
    NodeRecord,
    WatchRecord,
)
from bayesgui.formats.syntax.records import BAD_ESCAPE, json_errors, without_repeats
from bayesgui.model import (
    Arc,
    Evidence,
    Finding,
    FindingKind,
    Id,
    Kind,
    Look,
    Network,
    Node,
    Nodes,
    Note,
    Timeline,
    Timing,
    Watch,
)
from bayesgui.model.bends import Bend
from bayesgui.model.compile.flat import flat_of
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.model.edits import scenarios, watching
from bayesgui.model.limits import check_network_size
from bayesgui.model.ranges import Range, read_range
from bayesgui.model.timeline import drawn_id, earlier

SIGNATURE = re.compile(r"\A\s*\{")
_LONG_TEXT = 2_000_000


def read(text: str, folder: Path | None = None) -> Network:
    """Return the network, or raise BayesError. `folder` is where the path of its cases starts from."""
    file = _parse(text)
    check_network_size(len(file.nodes))
    timeline = Timeline(file.time.steps, file.time.step_name, file.time.discount) if file.time else Timeline()
    nodes = Nodes(
        nodes_from(file.nodes), None, file.limited_memory, file.graph, timeline, file.risk_tolerance
    )
    _check_has_steps(nodes)
    flat = flat_of(nodes).nodes
    looks = {
        key: Look(record.position, record.colour, record.compact, threshold=_threshold(record.threshold))
        for key, record in zip(nodes, file.nodes, strict=True)
    }
    notes = [Note(record.text, record.position) for record in file.notes]
    network = Network(
        nodes,
        looks=looks,
        notes={note.id: note for note in notes},
        evidence=_evidence(flat, file.evidence),
        given=frozenset(flat.named(name).id for name in file.given),
        undirected=frozenset((nodes.named(tail).id, nodes.named(head).id) for tail, head in file.undirected),
        bends=_bends(nodes, file.bends),
        title=file.title,
        description=file.description,
        provenance=provenance_from(file.cases, nodes, folder),
    )
    network = with_page(with_groups(network, file), file.page)
    if not all(arc in network for arc in network.undirected):
        raise BayesError("It marks an arc as undirected that the network does not have.")
    for scenario in file.scenarios:
        network = scenarios.add(network, scenario.name, _evidence(flat, scenario.evidence))
    network = with_carried(network, file)
    return watching.watch(network, (_watch(nodes, record) for record in file.watched))


def _check_has_steps(nodes: Nodes) -> None:
    if nodes.has_time and not any(node.is_in_time for node in nodes.values()):
        last = next(node for node in nodes.values() if node.timing is Timing.END)
        raise BayesError(f"“{last.name}” is after the last step, but no node is at every step.")


def _watch(nodes: Nodes, record: WatchRecord) -> Watch:
    node = nodes.named(record.node)
    if record.state is None:
        return Watch(node.id)
    if node.kind is Kind.UTILITY:
        raise BayesError(f"“{node.name}” is a utility, and has no state to watch.")
    return Watch(node.id, node.state_index(record.state))


def _bends(nodes: Nodes, records: list[BendRecord]) -> dict[Arc, Bend]:
    bends = {}
    for record in records:
        parent, child = nodes.named(record.parent), nodes.named(record.child)
        tail = earlier(parent.id, record.lag)
        if tail not in child.all_parents:
            raise BayesError(f"It bends an arc from “{parent.name}” to “{child.name}”, but there is none.")
        bends[tail, child.id] = Bend(record.along, record.aside)
    return bends


def _parse(text: str) -> FileRecord[NodeRecord]:
    parse_float = _float_in_python if len(text) > _LONG_TEXT else float
    with json_errors():
        content = json.loads(text, object_pairs_hook=without_repeats, parse_float=parse_float)
    if content.get("format") != "bayesgui":
        raise BayesError(
            'It is JSON, but not a network that bayesgui can read: "format": "bayesgui" is missing.'
        )
    version = content.get("version")
    if isinstance(version, int) and version > VERSION:
        raise BayesError(f"A newer bayesgui saved it (format {version}). Update bayesgui to open it.")
    # The type of a node's record depends on which kinds there are, so no annotation can name it.
    generic_file: Any = FileRecord
    try:
        file: FileRecord[NodeRecord] = msgspec.convert(content, generic_file[node_record_type()])
    except msgspec.ValidationError as error:
        raise BayesError(f"{error}.") from None
    except UnicodeEncodeError:
        raise BayesError(BAD_ESCAPE) from None
    return file


def _float_in_python(digits: str) -> float:
    """Read a number. The parser lets other threads run only when it calls a function that is in Python."""
    return float(digits)


def _evidence(nodes: Nodes, records: list[FindingRecord]) -> Evidence:
    evidence = {}
    # A node's copies share their findings, so that a long series need not make each copy.
    shared: dict[tuple[Id, bytes], Finding] = {}
    for record in records:
        key = nodes.id_named(record.node) if isinstance(nodes, Unrolled) else None
        if key is None:
            key = nodes.named(record.node).id
        content = drawn_id(key), msgspec.msgpack.encode(msgspec.structs.replace(record, node=""))
        if content not in shared:
            shared[content] = _finding(nodes[key], record)
        evidence[key] = shared[content]
    if len(evidence) < len(records):
        raise BayesError("The evidence has two findings for one node.")
    return evidence


def _finding(node: Node, record: FindingRecord) -> Finding:
    if node.is_quantity:
        return _finding_of_quantity(node, record)
    finding = _finding_by_states(node, record)
    if record.forced_value is not None or record.range is not None:
        raise BayesError(f"“{node.name}” is not a quantity, so its finding takes no forced_value or range.")
    if record.value is None:
        return finding
    if not node.spans or Finding.of_value(node, record.value).without_value != finding:
        raise BayesError(f"The finding for “{node.name}” has a value that its state does not hold.")
    return Finding.of_value(node, record.value)


def _finding_of_quantity(node: Node, record: FindingRecord) -> Finding:
    match record.value, record.forced_value, read_range(record.range or ""):
        case float(value), None, None:
            return Finding.of_value(node, value)
        case None, float(value), None:
            return Finding.of_value(node, value, FindingKind.INTERVENTION)
        case None, None, Range() as between:
            return Finding.of_range(node, between)
    raise BayesError(f"The finding for “{node.name}” needs one of value, forced_value, range.")


def _finding_by_states(node: Node, record: FindingRecord) -> Finding:
    match record.observed, record.intervention, record.ruled_out, record.likelihood:
        case str(state), None, None, None:
            return Finding.of_state(node, node.state_index(state))
        case None, str(state), None, None:
            return Finding.of_state(node, node.state_index(state), FindingKind.INTERVENTION)
        case None, list(probabilities), None, None:
            return Finding.forcing(node, probabilities)
        case None, None, list(states), None:
            return Finding.ruling_out(node, map(node.state_index, states))
        case None, None, None, list(weights):
            return Finding.likelihood(node, weights)
    raise BayesError(
        f"The finding for “{node.name}” needs one of observed, intervention, ruled_out, likelihood."
    )


def _threshold(text: str) -> Range | None:
    threshold = read_range(text)
    if text and threshold is None:
        raise BayesError(f"The threshold “{text[:40]}” is not of the form >7, <=7 or 5..7.")
    return threshold
