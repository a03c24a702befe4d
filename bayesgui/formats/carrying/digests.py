"""Digests of what a carried piece depends on, by which an export knows whether an edit has outdated it.

They stay the same through a save. Nodes and states count by the names that they were read with.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace

from bayesgui.formulas.scope import Scope, Variable
from bayesgui.formulas.writing import write_formula
from bayesgui.model import Evidence, Formula, Id, Network, Node, NoisyMax, Quantity, StateFormula
from bayesgui.model.carried import Aspect, Owner, Piece, ScenarioOf, StateOf
from bayesgui.model.edits.carrying import node_of, without_orphans
from bayesgui.model.tables import AnyTable
from bayesgui.model.timeline import drawn_id, lag_of, step_of

# No aspects have this digest.
OUTDATED = "outdated"


def digests(network: Network, owner: Owner, pieces: Sequence[Piece]) -> list[str]:
    """Return the present digest for each of an owner's pieces.

    A state or an arc has the aspects of its node, but for a state's name.
    """
    wanted = {(piece.aspects, piece.mentions) for piece in pieces}
    found = {basis: _digest(network, owner, *basis) for basis in wanted}
    return [found[piece.aspects, piece.mentions] for piece in pieces]


def _digest(network: Network, owner: Owner, aspects: Sequence[Aspect], mentions: Sequence[str]) -> str:
    if not aspects and not mentions:
        return ""
    values = [_value(network, owner, aspect) for aspect in aspects if aspect is not Aspect.MENTIONED_STATES]
    for name in mentions:
        node = network.nodes_as_read.get(name)
        values.append(
            node and (states_as_read(network, node) if Aspect.MENTIONED_STATES in aspects else name)
        )
    return hashlib.blake2b(repr(values).encode(), digest_size=6).hexdigest()


def holds(network: Network, owner: Owner, piece: Piece) -> bool:
    """Return True unless an edit has changed something that the piece depends on."""
    return piece.digest == _digest(network, owner, piece.aspects, piece.mentions)


def with_outdated_blanked(network: Network) -> Network:
    """Take the text from each piece that no longer holds, since it may tell of what the user has deleted.

    Its place stays, so that an export can still say what is left out.
    """
    carried = {}
    for owner, each in without_orphans(network).carried.items():
        pieces = (
            piece if piece.digest == digest else Piece(piece.place, "", digest=OUTDATED)
            for piece, digest in zip(each.pieces, digests(network, owner, each.pieces), strict=True)
        )
        carried[owner] = replace(each, pieces=tuple(pieces))
    return replace(network, carried=carried) if network.carried else network


def name_of(network: Network, owner: Owner) -> str:
    """Return what an owner is called now. An arc has no name."""
    if isinstance(owner, StateOf | ScenarioOf):
        return owner.name
    if owner is None:
        return network.title
    if isinstance(owner, tuple):
        return ""
    if owner in network.notes:
        return network.notes[owner].text
    return network.groups[owner].title if owner in network.groups else network.nodes[owner].name


def name_as_read(network: Network, owner: Owner) -> str:
    """Return what an owner was called when its file was opened. A new one has its present name."""
    return network.carried[owner].name if owner in network.carried else name_of(network, owner)


def _value(network: Network, owner: Owner, aspect: Aspect) -> object:
    if aspect is Aspect.NAME:
        return name_of(network, owner)
    if aspect is Aspect.ENDS:
        return [name_as_read(network, drawn_id(key)) for key in owner] if isinstance(owner, tuple) else None
    if node := node_of(network, owner):
        return _OF_NODES[aspect](network, node)
    if isinstance(owner, ScenarioOf):
        return _findings(network, network.scenarios[owner.name]) if aspect is Aspect.FINDING else None
    if owner is None:
        return {Aspect.NOTES: network.description, Aspect.TIMING: network.nodes.has_time}.get(aspect)
    if isinstance(owner, Id) and owner in network.groups:
        group = network.groups[owner]
        return {Aspect.NOTES: group.notes, Aspect.COLOUR: group.colour}.get(aspect)
    return None


def states_as_read(network: Network, node: Node) -> list[str]:
    """Return the names that a node's present states were read with. A new state has its own."""
    return [name_as_read(network, StateOf(drawn_id(node.id), state)) for state in node.states]


def _spans(node: Node) -> object:
    edges = [float(edge) for span in node.spans for edge in span]
    return edges, [edge in node.held_below for edge in edges[1:-1]]


def _for_family(network: Network, node: Node, value_of: Callable[[Node], object]) -> object:
    """Return a value for a node, and one for each parent of each of its stages."""
    nodes = network.nodes
    return value_of(node), [
        (step_of(stage.id), [(value_of(nodes[drawn_id(key)]), lag_of(key)) for key in stage.parents])
        for stage in nodes.stages(node.id)
    ]


def _family(network: Network, node: Node) -> object:
    parents = [name_as_read(network, drawn_id(key)) for key in node.all_parents]
    return parents, _for_family(network, node, lambda member: states_as_read(network, member))


def _members(network: Network, node: Node) -> object:
    parents = (network.nodes[drawn_id(key)] for key in node.all_parents)
    states = sorted(
        (name_as_read(network, each.id), sorted(states_as_read(network, each))) for each in parents
    )
    return states, sorted(states_as_read(network, node)), len(node.later)


def _definition(network: Network, node: Node) -> object:
    contents = [_contents(network, stage) for stage in network.nodes.stages(node.id)]
    return _family(network, node), _for_family(network, node, _spans), contents


def _contents(network: Network, stage: Node) -> object:
    """Return the numbers or the formulas of one stage. Other rules count only by their kind."""
    definition = stage.definition
    if isinstance(definition, AnyTable):
        strengths = list(map(int, definition.strengths)) if isinstance(definition, NoisyMax) else []
        return definition.name, _numbers(definition), strengths
    if not isinstance(definition, Formula):
        return definition.name
    # A formula is saved as text, so its text is what a save leaves the same.
    *parents, own = (
        Variable(axis, f"v{axis}", tuple(f"s{state}" for state in range(domain.size)))
        for axis, domain in enumerate(definition.domains)
    )
    texts = [write_formula(expression, Scope(parents, own)) for expression in definition.expressions]
    stored = definition.stored if isinstance(definition, StateFormula) else None
    return definition.name, texts, list(definition.selectors), stored and _numbers(stored)


def _numbers(table: AnyTable) -> str:
    values = (table.values + 0.0).astype("<f8")  # Adding 0 makes a plain zero of a negative one.
    return hashlib.blake2b(values.tobytes() + table.review.tobytes(), digest_size=8).hexdigest()


def _bounds(node: Node) -> object:
    if not isinstance(node.definition, Quantity):
        return None
    return list(map(float, (*node.definition.kept_within, *(node.definition.slider or ()))))


def _findings(network: Network, evidence: Evidence) -> object:
    findings = []
    for key, finding in evidence.items():
        node = network.nodes[drawn_id(key)]
        weights = sorted(zip(states_as_read(network, node), map(float, finding.weights), strict=False))
        value = None if finding.value is None else float(finding.value)
        what = finding.kind.value, weights, value, str(finding.between)
        findings.append(repr((name_as_read(network, node.id), step_of(key), what)))
    return sorted(findings)


def _own_findings(network: Network, node: Node) -> object:
    copies = network.flat.copies(node.id)
    return _findings(network, {key: network.evidence[key] for key in copies if key in network.evidence})


_OF_NODES: dict[Aspect, Callable[[Network, Node], object]] = {
    Aspect.TITLE: lambda network, node: node.title,
    Aspect.NOTES: lambda network, node: node.notes,
    Aspect.COLOUR: lambda network, node: network.look(node.id).colour,
    Aspect.KIND: lambda network, node: (node.kind.value, node.definition.name),
    Aspect.STATES: states_as_read,
    Aspect.STATE_NAMES: lambda network, node: node.states,
    Aspect.SPANS: lambda network, node: _spans(node),
    Aspect.FAMILY: _family,
    Aspect.MEMBERS: _members,
    Aspect.FAMILY_NAMES: lambda network, node: _for_family(
        network, node, lambda each: (each.name, each.states)
    ),
    Aspect.DEFINITION: _definition,
    Aspect.UNIT: lambda network, node: node.unit,
    Aspect.BOUNDS: lambda network, node: _bounds(node),
    Aspect.ROLE: lambda network, node: node.diagnosis_role.value,
    Aspect.DIAGNOSIS: lambda network, node: (
        sorted(states_as_read(network, node)[state] for state in node.faulty),
        None if node.cost is None else float(node.cost),
    ),
    Aspect.TIMING: lambda network, node: node.timing.value,
    Aspect.FINDING: _own_findings,
}
