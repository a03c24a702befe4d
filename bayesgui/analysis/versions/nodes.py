"""How one node differs between the versions."""

from collections.abc import Iterator

from bayesgui.analysis.versions.definitions import definition_differences, formula_details, kind_name
from bayesgui.analysis.versions.difference import (
    Change,
    Detail,
    Found,
    Value,
    are_same,
    brief,
    differing,
    side_by_side,
)
from bayesgui.analysis.versions.pairing import Pairing
from bayesgui.analysis.versions.spelling import NODE_PREFIX, STATE_PREFIX, respelled
from bayesgui.formats.identifiers import is_made_from
from bayesgui.model import Id, Kind, Network, Node, Nodes, Quantity
from bayesgui.model.causal_roles import roles_text
from bayesgui.model.definitions.quantity import EVERYTHING
from bayesgui.model.names import group_titles
from bayesgui.model.numeric import span_name
from bayesgui.wording import counted, listed

_MOST_LISTED = 30


def lone_node(nodes: Nodes, key: Id, change: Change) -> Found:
    """Return what there is to say of a node that only one version has."""
    node = nodes[key]
    facts = [("Kind", "" if nodes.is_graph else kind_name(node))]
    if node.has_states and not nodes.is_graph:
        facts.append(("States", listed(node.states, _MOST_LISTED)))
    facts += [
        ("Parents", listed((nodes[parent].label for parent in node.all_parents), _MOST_LISTED)),
        *(("Formula", text) for text in formula_details(nodes, node)),
        ("Unit", node.unit),
        ("Notes", node.notes),
    ]
    is_yours = change is Change.ONLY_YOURS
    details = [
        Detail(what, text, None) if is_yours else Detail(what, None, text) for what, text in facts if text
    ]
    return Found.of("node", f"Node {change.label}", details, change)


def node_differences(pairing: Pairing, yours: Network, theirs: Network, key: Id) -> Iterator[Found]:
    """Yield all that differs between your node and its partner, but for the arcs."""
    node, other = yours.nodes[key], theirs.nodes[pairing.nodes[key]]
    yield from _naming(node, other)
    if node.kind is not other.kind:
        kinds = Detail("Kind", node.kind.value, other.kind.value)
        yield Found.of("kind", f"A {kinds.theirs} node in theirs", [kinds])
    if not yours.is_graph and not theirs.is_graph:
        if Kind.UTILITY not in (node.kind, other.kind):
            yield from _states(node, other, pairing.states(key))
        yield from definition_differences(pairing, key)
    # Their faulty states are put under your names, so that a rename is told only once.
    names = {theirs: node.states[state] for state, theirs in pairing.states(key).items()}
    renamed = [names.get(state, name) for state, name in enumerate(other.states)]
    own, their_own = _properties(yours, node, list(node.states)), _properties(theirs, other, renamed)
    for aspect, summary in _PROPERTIES.items():
        if details := side_by_side(own[aspect], their_own[aspect]):
            yield Found.of(aspect, summary, details)


def _naming(node: Node, other: Node) -> Iterator[Found]:
    has_same_name = _is_respelled(node, other) or _is_respelled(other, node)
    if not has_same_name:
        summary = brief(f"Renamed: “{other.name}” in theirs", "Renamed")
        yield Found.of("name", summary, [Detail("Name", node.name, other.name)])
    # A title that only repeats the name is no title, and an export keeps a forbidden name as one.
    titles = ["" if each.title in (node.name, other.name) else each.title for each in (node, other)]
    if not are_same(node.label, other.label) and not are_same(*titles):
        summary = f"Titled “{other.title}” in theirs" if other.title else "No title in theirs"
        yield Found.of(
            "title", brief(summary, "The title differs"), [Detail("Title", node.title, other.title)]
        )


def _is_respelled(node: Node, exported: Node) -> bool:
    """Return whether the second node's name is the first one's, or what a format would make of it."""
    if respelled([node.name], [exported.name], NODE_PREFIX):
        return True
    # A name that a format reserves, or that another node has taken, is given a number.
    return exported.label == node.label and is_made_from(exported.name, node.name)


def _states(node: Node, other: Node, pairs: dict[int, int]) -> Iterator[Found]:
    taken = set(pairs.values())
    only_yours = [name for state, name in enumerate(node.states) if state not in pairs]
    only_theirs = [name for state, name in enumerate(other.states) if state not in taken]
    if node.is_quantity or other.is_quantity:
        if only_yours or only_theirs:
            both = (listed(each.span_names or each.states, _MOST_LISTED) for each in (node, other))
            yield Found.of(
                "states", "Cut into other intervals", [Detail("Intervals", next(both), next(both))]
            )
        return
    all_states = [Detail("States", listed(node.states, _MOST_LISTED), listed(other.states, _MOST_LISTED))]
    for names, change in ((only_yours, Change.ONLY_YOURS), (only_theirs, Change.ONLY_THEIRS)):
        if names:
            noun = "State" if len(names) == 1 else "States"
            summary = f"{noun} {listed((f'“{name}”' for name in names), 3)} {change.label}"
            summary = brief(summary, f"{counted(len(names), 'state')} {change.label}")
            yield Found.of("states", summary, all_states, change)
    same = respelled(node.states, other.states, STATE_PREFIX)
    renamed = [
        Detail("State", node.states[state], other.states[theirs])
        for state, theirs in pairs.items()
        if state not in same
    ]
    if renamed:
        yield Found.of("state names", f"{counted(len(renamed), 'state')} renamed", renamed)
    if details := differing(_values(node, state, other, theirs) for state, theirs in pairs.items()):
        yield Found.of("values", "The states stand for other numbers", details)


def _values(node: Node, state: int, other: Node, their_state: int) -> Detail:
    """Return the number or interval that a state stands for in each version."""
    if node.spans and other.spans and all(map(are_same, node.spans[state], other.spans[their_state])):
        # Rounding aside, only the sides to which the edges belong can differ.
        span = node.spans[state]
        held = {
            edge
            for edge, theirs in zip(span, other.spans[their_state], strict=True)
            if theirs in other.held_below
        }
        return Detail(node.states[state], span_name(span, node.held_below), span_name(span, held))
    yours, theirs = (
        span_name(each.spans[place], each.held_below) if each.spans else None
        for each, place in ((node, state), (other, their_state))
    )
    return Detail(node.states[state], yours, theirs)


_PROPERTIES = {
    "unit": "The unit differs",
    "limits": "Kept within other limits",
    "slider": "The slider’s range differs",
    "timing": "Its place in time differs",
    "role": "Its causal role differs",
    "faults": "Its faulty states differ",
    "cost": "Its cost as a check differs",
    "group": "In another group",
    "notes": "The notes differ",
}


def _properties(network: Network, node: Node, states: list[str]) -> dict[str, dict[str, Value]]:
    """Return a node's other properties, under each of the aspects in `_PROPERTIES`."""
    slider = node.definition.slider if isinstance(node.definition, Quantity) else None
    limits = None if node.kept_within == EVERYTHING else node.kept_within
    return {
        "unit": {"Unit": node.unit},
        "limits": dict(zip(("Least value", "Greatest value"), limits or (), strict=False)),
        "slider": dict(zip(("Slider from", "Slider to"), slider or (), strict=False)),
        "timing": {"Timing": node.timing.label},
        "role": {"Causal role": roles_text(node.roles)},
        "faults": {"Faulty states": ", ".join(sorted(states[state] for state in node.faulty))},
        "cost": {"Cost as a check": node.cost},
        "group": {"Group": " ▸ ".join(group_titles(network, node.id))},
        "notes": {"Notes": node.notes},
    }
