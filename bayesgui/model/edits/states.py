"""Editing a node's states. Its definition, its children's, its spans and its findings follow."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bayesgui.errors import BayesError
from bayesgui.model import Finding, FindingKind, Id, Kind, Network, Node
from bayesgui.model.definitions import changes
from bayesgui.model.edits import carrying, intervals
from bayesgui.model.edits.findings import carried_over
from bayesgui.model.edits.following import with_states_changed
from bayesgui.model.numeric import Spans, span_name, state_holding
from bayesgui.wording import unused_name


def rename_state(network: Network, key: Id, state: int, name: str) -> Network:
    node = network.nodes[key]
    return _renamed(network, node, (*node.states[:state], name, *node.states[state + 1 :]))


def _renamed(network: Network, node: Node, states: tuple[str, ...]) -> Network:
    """Give a node's states these names. The cells of a file of cases that meant a state go on meaning it."""
    names = {old: new for old, new in zip(node.states, states, strict=True) if old != new}
    provenance = network.provenance.with_states_renamed(node.id, names)
    network = carrying.after_states_renamed(network, node.id, names)
    return replace(network.with_nodes(replace(node, states=states)), provenance=provenance)


def name_new_node(network: Network, key: Id, text: str) -> Network:
    """Set a new node's name, and its states if the text lists them, as in "Weather: sunny, rainy"."""
    node = network.nodes[key]
    name, _, listing = text.partition(":")
    # Where anything else separates the names, a comma between digits is part of a number.
    separator = r";|(?<!\d),|,(?!\d)" if re.search(r";|, ", listing) else ","
    names = tuple(part.strip() for part in re.split(separator, listing) if part.strip())
    if len(names) < 2 or node.kind is Kind.UTILITY or network.nodes.readers(key):
        return network.with_nodes(replace(node, name=text))
    return replace_states(network.with_nodes(replace(node, name=name.strip())), key, names)


def replace_states(network: Network, key: Id, names: tuple[str, ...], spans: Spans = ()) -> Network:
    """Give a node states that have nothing to do with its old ones. Its numbers and findings go."""
    old = network.nodes[key]
    faulty_names = {old.states[state] for state in old.faulty}
    faulty = frozenset(state for state, name in enumerate(names) if name in faulty_names)
    node = replace(old, states=names, spans=spans, faulty=faulty)
    network = with_states_changed(network, node, changes.StatesReplaced(node.domain))
    return carried_over(network, [key], lambda _: None)


def set_spans(network: Network, key: Id, spans: Spans) -> Network:
    """Set the numbers that a node's states stand for.

    Names that were made from the old numbers follow, and every finding stays true or goes.
    """
    old = network.nodes[key]
    return network if spans == old.spans else _with_spans(network, old, spans)


def _with_spans(network: Network, old: Node, spans: Spans) -> Network:
    new = intervals.with_spans(old, spans)
    network = with_states_changed(
        network, new, changes.SpansSet(new.domain, intervals.moved_states(old, new))
    )
    return carried_over(network, [old.id], lambda finding: intervals.still_true(finding, old, new))


def name_after_spans(network: Network, key: Id) -> Network:
    """Name each state after its number or interval."""
    node = network.nodes[key]
    return _renamed(network, node, node.span_names)


def name_for_new_state(node: Node) -> str:
    """Return an unused name for one more state. It is named after its span, if the others are."""
    if node.states != node.span_names:
        return unused_name(f"state {len(node.states) + 1}", node.states)
    return unused_name(span_name(intervals.with_one_more(node.spans)[-1], node.held_below), node.states)


def add_state(network: Network, key: Id, name: str) -> Network:
    """Add a last state. If the node is numeric, it gets the next number or interval."""
    node = network.nodes[key]
    spans = intervals.with_one_more(node.spans)
    # An endless interval is split in two, and what was found or marked of it holds for both.
    split_states = [state for state, span in enumerate(node.spans) if span != spans[state]]
    faulty = node.faulty | {len(node.states)} if node.faulty.intersection(split_states) else node.faulty
    grown = replace(node, states=(*node.states, name), spans=node.spans + spans[-1:], faulty=faulty)
    network = with_states_changed(network, grown, changes.StateAdded(grown.domain))

    def widened(finding: Finding) -> Finding:
        if finding.kind in (FindingKind.OBSERVED, FindingKind.INTERVENTION):
            weight = 0.0
        elif split_states:
            weight = finding.weights[split_states[0]]
        else:
            weight = max(finding.weights)
        return replace(finding, weights=(*finding.weights, weight))

    network = carried_over(network, [key], widened)
    if not spans:
        return network
    # A typed value may belong to the new state.
    return _with_spans(network, network.nodes[key], spans)


def remove_state(network: Network, key: Id, state: int) -> Network:
    count = len(network.nodes[key].states)
    if count <= 2:
        raise BayesError("A node needs at least two states.")
    return reorder_states(network, key, [i for i in range(count) if i != state])


def reorder_states(network: Network, key: Id, kept: Sequence[int]) -> Network:
    """Leave a node with just these of its states, in this order."""
    node = network.nodes[key]
    spans = tuple(node.spans[i] for i in kept) if node.spans else ()
    faulty = frozenset(new for new, old in enumerate(kept) if old in node.faulty)
    node = replace(node, states=tuple(node.states[i] for i in kept), spans=spans, faulty=faulty)
    network = with_states_changed(network, node, changes.StatesKept(node.domain, kept))

    def narrowed(old: Finding) -> Finding | None:
        finding = replace(old, weights=tuple(old.weights[i] for i in kept))
        # Where intervals overlap, their order says which holds a value.
        if old.value is not None and state_holding(spans, old.value, node.held_below) != finding.state:
            finding = finding.without_value
        if not any(finding.weights):
            return None
        if old.sets_distribution and len(kept) < len(old.weights):
            total = sum(finding.weights)
            return Finding.forcing(node, [weight / total for weight in finding.weights])
        if old.kind is not FindingKind.RULED_OUT:
            return finding
        return Finding.ruling_out(node, finding.excluded) if finding.excluded else None

    return carried_over(network, [key], narrowed)
