"""The .bayesgui format: JSON with one table row a line. docs/formats.md describes it."""

import json
import math
import re
from typing import Any

import msgspec
import numpy as np

from bayesgui.errors import BayesError, did_you_mean
from bayesgui.model import (
    AnyTable,
    Decision,
    Deterministic,
    Evidence,
    Finding,
    FindingKind,
    Floats,
    Kind,
    Learned,
    Look,
    Network,
    Node,
    Nodes,
    NoisyMax,
    Note,
    Table,
    Utility,
    WeightedSum,
)
from bayesgui.model.edits import scenarios
from bayesgui.model.limits import check_network_size, check_state_count, check_table_shape
from bayesgui.model.node import UTILITY_STATES, new_id

VERSION = 2
SIGNATURE = re.compile(r"\A\s*\{")


class _Record(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """A mistyped key is refused rather than dropped."""


class _NoisyMax(_Record):
    strongest_first: list[str]
    rows: list[list[float]]


class _Node(_Record, kw_only=True):
    name: str
    title: str = ""
    notes: str = ""
    states: list[str] = []
    parents: list[str] = []
    spans: list[tuple[float | None, float | None]] = []
    table: list[list[float]] | None = None
    results: list[str] | None = None
    noisy_max: _NoisyMax | None = None
    decision: bool = False
    utilities: list[float] | None = None
    weights: list[float] | None = None
    learned: list[tuple[float, float]] = []
    review: list[int] = []
    position: tuple[float, float] | None = None
    colour: str | None = None
    compact: bool = False


class _Note(_Record):
    text: str
    position: tuple[float, float]


class _Finding(_Record):
    node: str
    observed: str | None = None
    intervention: str | None = None
    ruled_out: list[str] | None = None
    likelihood: list[float] | None = None


class _Scenario(_Record):
    name: str
    evidence: list[_Finding]


class _File(_Record, kw_only=True):
    format: str
    version: int
    title: str = ""
    description: str = ""
    nodes: list[_Node]
    notes: list[_Note] = []
    evidence: list[_Finding] = []
    given: list[str] = []
    undirected: list[tuple[str, str]] = []
    scenarios: list[_Scenario] = []


def write(network: Network) -> str:
    file = _File(
        format="bayesgui",
        version=VERSION,
        title=network.title,
        description=network.description,
        nodes=[_node_record(network, node) for node in network.nodes.values()],
        notes=[_Note(note.text, note.position) for note in network.notes.values()],
        evidence=_finding_records(network.nodes, network.evidence),
        undirected=network.undirected_arcs(),
        scenarios=[
            _Scenario(name, _finding_records(network.nodes, each)) for name, each in network.scenarios.items()
        ],
        given=[node.name for node in network.nodes.values() if node.id in network.given],
    )
    return _indented(msgspec.to_builtins(file), "") + "\n"


def read(text: str) -> Network:
    file = _parse(text)
    check_network_size(len(file.nodes))
    ids = [new_id() for _ in file.nodes]
    records = {record.name: (key, record) for key, record in zip(ids, file.nodes, strict=True)}
    if len(records) < len(ids):
        twice = next(each.name for each in file.nodes if records[each.name][1] is not each)
        raise BayesError(f"Two nodes are named “{twice}”.")
    nodes = Nodes(_node(key, record, records) for key, record in records.values())
    notes = [Note(record.text, record.position) for record in file.notes]
    network = Network(
        nodes,
        looks={key: Look(each.position, each.colour, each.compact) for key, each in records.values()},
        notes={note.id: note for note in notes},
        evidence=_evidence(nodes, file.evidence),
        given=frozenset(nodes.named(name).id for name in file.given),
        undirected=frozenset((nodes.named(a).id, nodes.named(b).id) for a, b in file.undirected),
        title=file.title,
        description=file.description,
    )
    if not all(arc in network for arc in network.undirected):
        raise BayesError("It marks an arc as undirected that the network does not have.")
    for each in file.scenarios:
        network = scenarios.add(network, each.name, _evidence(nodes, each.evidence))
    return network


def _parse(text: str) -> _File:
    try:
        content = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise BayesError(f"Line {error.lineno} is not valid JSON: {error.msg}.") from None
    except RecursionError:
        raise BayesError("Its brackets are nested far deeper than a network's.") from None
    except ValueError as error:
        raise BayesError(f"It is not valid JSON: {error}.") from None
    if content.get("format") != "bayesgui":
        raise BayesError('It is JSON, but not a network: "format": "bayesgui" is missing.')
    if isinstance(version := content.get("version"), int) and version > VERSION:
        raise BayesError(f"A newer bayesgui saved it (format {version}). Update bayesgui to open it.")
    try:
        return msgspec.convert(content, _File)
    except msgspec.ValidationError as error:
        raise BayesError(f"{error}.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content = dict(pairs)
    if len(content) < len(pairs):
        keys = [key for key, _ in pairs[:100]]
        raise ValueError(f'the key "{max(keys, key=keys.count)}" stands twice in one object')
    return content


def _node(key: int, record: _Node, records: dict[str, tuple[int, _Node]]) -> Node:
    name = record.name
    for parent in record.parents:
        if parent not in records:
            raise BayesError(f"The parent “{parent}” of “{name}” is no node.{did_you_mean(parent, records)}")
    parents = [records[parent] for parent in record.parents]
    try:
        table = _table(record, [len(_states(each)) for _, each in parents])
    except BayesError as error:
        raise BayesError(f"“{name}”: {error}") from None
    spans = tuple(
        (-math.inf if low is None else low, math.inf if high is None else high) for low, high in record.spans
    )
    return Node(
        name,
        _states(record),
        tuple(p for p, _ in parents),
        table,
        record.title,
        record.notes,
        spans,
        key,
    )


def _states(record: _Node) -> tuple[str, ...]:
    return tuple(record.states) or UTILITY_STATES * (
        record.utilities is not None or record.weights is not None
    )


def _table(record: _Node, sizes: list[int]) -> AnyTable:
    states, index = len(_states(record)), {state: i for i, state in enumerate(record.states)}
    ways = (
        record.table,
        record.results,
        record.noisy_max,
        record.utilities,
        record.weights,
        record.decision or None,
    )
    if not states:
        raise BayesError("It needs states.")
    if sum(each is not None for each in ways) != 1:
        raise BayesError("It needs one of table, results, noisy_max, decision, utilities or weights.")
    if record.decision:
        check_state_count(states)
        return Decision([*sizes, states])
    if record.weights is not None:
        return WeightedSum(record.weights) if record.weights else Utility([0])
    if record.noisy_max is None:
        check_table_shape([*sizes, states])
    rows = sum(sizes) + 1 if record.noisy_max else math.prod(sizes)
    if not all(0 <= row < rows for row in record.review):
        raise BayesError("It marks a row for review that its table does not have.")
    review = np.isin(np.arange(rows), record.review)

    def numbers(given: list[list[float]]) -> Floats:
        if len(given) != rows or any(len(row) != states for row in given):
            raise BayesError(f"Its table must have {rows} × {states} numbers.")
        return np.array(given)

    if record.noisy_max:
        strengths = [index.get(each, -1) for each in record.noisy_max.strongest_first]
        return NoisyMax(sizes, numbers(record.noisy_max.rows), strengths, review)
    review = review.reshape(sizes)
    if record.learned:
        if record.table is None or len(record.learned) != rows:
            raise BayesError("“learned” needs a table, and a pair of numbers for each of its rows.")
        return Learned(numbers(record.table).reshape(*sizes, states), record.learned, review)
    if record.table is not None:
        return Table(numbers(record.table).reshape(*sizes, states), review)
    if record.utilities is not None:
        return Utility(numbers([[each] for each in record.utilities]).reshape(*sizes, 1), review)
    if record.results is None or len(record.results) != rows:
        raise BayesError(f"It needs {rows} results.")
    return Deterministic.of(
        np.reshape([index.get(each, -1) for each in record.results], sizes), states, review
    )


def _evidence(nodes: Nodes, records: list[_Finding]) -> Evidence:
    evidence = {nodes.named(each.node).id: _finding(nodes.named(each.node), each) for each in records}
    if len(evidence) < len(records):
        raise BayesError("The evidence has two findings for one node.")
    return evidence


def _finding(node: Node, record: _Finding) -> Finding:
    match record.observed, record.intervention, record.ruled_out, record.likelihood:
        case str(state), None, None, None:
            return Finding.of_state(node, node.state_index(state))
        case None, str(state), None, None:
            return Finding.of_state(node, node.state_index(state), FindingKind.INTERVENTION)
        case None, None, list(states), None:
            return Finding.ruling_out(node, map(node.state_index, states))
        case None, None, None, list(weights):
            return Finding.likelihood(node, weights)
    raise BayesError(
        f"The finding for “{node.name}” needs one of observed, intervention, ruled_out, likelihood."
    )


def _node_record(network: Network, node: Node) -> _Node:
    look, table = network.look(node.id), node.table
    return _Node(
        name=node.name,
        title=node.title,
        notes=node.notes,
        states=[] if node.kind is Kind.UTILITY else list(node.states),
        parents=[network.nodes[parent].name for parent in node.parents],
        spans=[
            (low if math.isfinite(low) else None, high if math.isfinite(high) else None)
            for low, high in node.spans
        ],
        table=table.rows.tolist() if type(table) in (Table, Learned) else None,
        learned=list(zip(table.cases.tolist(), table.priors.tolist(), strict=True))
        if isinstance(table, Learned)
        else [],
        results=[node.states[i] for i in table.results] if isinstance(table, Deterministic) else None,
        noisy_max=_NoisyMax([node.states[i] for i in table.strengths], table.rows.tolist())
        if isinstance(table, NoisyMax)
        else None,
        decision=node.kind is Kind.DECISION,
        utilities=table.values.ravel().tolist() if type(table) is Utility else None,
        weights=table.values.ravel().tolist() if isinstance(table, WeightedSum) else None,
        review=node.table.review_rows.tolist(),
        position=look.position,
        colour=look.colour,
        compact=look.compact,
    )


def _finding_records(nodes: Nodes, evidence: Evidence) -> list[_Finding]:
    return [_finding_record(nodes[key], finding) for key, finding in evidence.items()]


def _finding_record(node: Node, finding: Finding) -> _Finding:
    match finding.kind:
        case FindingKind.OBSERVED:
            return _Finding(node.name, observed=node.states[finding.state or 0])
        case FindingKind.INTERVENTION:
            return _Finding(node.name, intervention=node.states[finding.state or 0])
        case FindingKind.RULED_OUT:
            return _Finding(node.name, ruled_out=[node.states[i] for i in finding.excluded])
        case FindingKind.LIKELIHOOD:
            return _Finding(node.name, likelihood=list(finding.weights))


_on_one_line = json.JSONEncoder(ensure_ascii=False).encode


def _indented(value: Any, indent: str) -> str:
    """Like json.dumps(indent=2), but a list of plain values stays on one line."""
    inner = indent + "  "
    if isinstance(value, dict):
        lines, brackets = [f'{inner}"{key}": {_indented(each, inner)}' for key, each in value.items()], "{}"
    elif isinstance(value, list) and value and isinstance(value[0], list | tuple | dict):
        lines, brackets = [inner + _indented(each, inner) for each in value], "[]"
    else:
        return _on_one_line(value)
    return brackets[0] + "\n" + ",\n".join(lines) + "\n" + indent + brackets[1]
