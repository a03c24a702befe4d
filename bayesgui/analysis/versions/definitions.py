"""How the definitions of one node differ, for every kind of node and every stage in time."""

from collections.abc import Iterator, Sequence

from bayesgui.analysis.versions.difference import Detail, Found, brief, differing
from bayesgui.analysis.versions.formulas import formula_difference
from bayesgui.analysis.versions.pairing import Pairing
from bayesgui.analysis.versions.parents import Parent, parents_of
from bayesgui.analysis.versions.tables import CannotCompare, noisy_difference, table_difference
from bayesgui.model import Formula, Id, Kind, Node, Nodes, NoisyMax, Ranked
from bayesgui.model.definitions.ranked import Rule
from bayesgui.model.formula_text import formula_texts
from bayesgui.model.stage_words import steps_between
from bayesgui.wording import capitalised, counted

# A formula's rows beyond this many are not listed for a node whose partner has no formula.
_MOST_LISTED_ROWS = 20


def definition_differences(pairing: Pairing, key: Id) -> Iterator[Found]:
    """Yield what differs in the kind, the numbers or the formulas of your node and its partner."""
    their_key = pairing.nodes[key]
    later = [*pairing.yours[key].later, *pairing.theirs[their_key].later]
    starts = sorted({0, *(stage.start for stage in later)})
    for start, following in zip(starts, [*starts[1:], None], strict=True):
        node, other = pairing.yours.stage_at(key, start), pairing.theirs.stage_at(their_key, start)
        when = steps_between(pairing.yours.timeline, start, None if following is None else following - 1)
        for found in _stage_differences(pairing, node, other):
            yield found._replace(summary=f"{found.summary}, {when}") if later else found


def kind_name(node: Node) -> str:
    """Return what the user would call a node's kind."""
    return "Weighted sum" if node.definition.sums_utilities else node.definition.name


def formula_details(nodes: Nodes, node: Node) -> list[str]:
    """Return a node's first formulas, or none if it has a table."""
    return formula_texts(nodes, node)[:_MOST_LISTED_ROWS] if isinstance(node.definition, Formula) else []


def _stage_differences(pairing: Pairing, node: Node, other: Node) -> Iterator[Found]:
    if node.kind is not other.kind or node.kind is Kind.DECISION:
        return  # A decision has no numbers, and another kind's mean something else.
    kinds = kind_name(node), kind_name(other)
    if kinds[0] != kinds[1]:
        summary = brief(f"{kinds[0]} in yours, {kinds[1]} in theirs", f"{kinds[1]} in theirs")
        yield Found.of("kind", summary, _kind_details(pairing, node, other))
    parents = parents_of(pairing, node, other)
    states = pairing.states(node.id)
    first, second = node.definition, other.definition
    if first.sums_utilities and second.sums_utilities:
        yield from _weights(node, other, parents)
        return
    if isinstance(first, Formula) and isinstance(second, Formula):
        own_terms = [formula_difference(pairing, node, other, parents, states)]
    elif isinstance(first, NoisyMax) and isinstance(second, NoisyMax):
        own_terms = [_strengths(node, other, states), noisy_difference(node, other, parents, states)]
    elif isinstance(first, Ranked) and isinstance(second, Ranked):
        own_terms = [_judgements(node, other, parents, states)]
    else:
        yield from _numbers(node, other, parents, states)
        return
    yield from _where_they_matter([found for found in own_terms if found], node, other, parents, states)


def _kind_details(pairing: Pairing, node: Node, other: Node) -> list[Detail]:
    return [
        Detail("Kind", kind_name(node), kind_name(other)),
        *(Detail("Formula", text, None) for text in formula_details(pairing.yours, node)),
        *(Detail("Formula", None, text) for text in formula_details(pairing.theirs, other)),
    ]


def _numbers(node: Node, other: Node, parents: Sequence[Parent], states: dict[int, int]) -> Iterator[Found]:
    try:
        if found := table_difference(node, other, parents, states):
            yield found
    except CannotCompare:
        # Where one has no table, the difference in kind has said all that can be said.
        if all(each.definition.has_table and not each.definition.sums_utilities for each in (node, other)):
            yield Found.of("numbers", "The numbers cannot be compared", [])
        return
    counts = [float(each.table.cases.sum()) if each.definition.has_counts else None for each in (node, other)]
    if details := differing([Detail("Cases behind the table", counts[0], counts[1])]):
        yield Found.of("cases", "Learned from another number of cases", details)


def _where_they_matter(
    own_terms: list[Found], node: Node, other: Node, parents: Sequence[Parent], states: dict[int, int]
) -> Iterator[Found]:
    """Yield what differs in a kind's own terms, unless the tables show that it comes to the same.

    A formula may also carry another program's table, which can differ where the formulas do not.
    """
    has_stored_table = node.definition.has_stored_table or other.definition.has_stored_table
    if not own_terms and not has_stored_table:
        return
    try:
        numbers = table_difference(node, other, parents, states)
    except CannotCompare:
        yield from own_terms
        return
    if numbers or has_stored_table:
        yield from own_terms
    if numbers and has_stored_table:
        yield numbers


def _weights(node: Node, other: Node, parents: Sequence[Parent]) -> Iterator[Found]:
    yours, theirs = (each.table.values[:, 0].tolist() for each in (node, other))
    details = differing(
        Detail(f"Weight of {parent.label}", yours[parent.axis], theirs[parent.their_axis])
        for parent in parents
        if parent.axis is not None and parent.their_axis is not None
    )
    if details:
        verb = "differs" if len(details) == 1 else "differ"
        yield Found.of("numbers", f"{counted(len(details), 'weight')} {verb}", details)


def _strengths(node: Node, other: Node, states: dict[int, int]) -> Found | None:
    first, second = node.definition, other.definition
    assert isinstance(first, NoisyMax) and isinstance(second, NoisyMax)
    names = [node.states[state] for state in states]
    yours = _in_order(first.strengths, list(states), names)
    theirs = _in_order(second.strengths, list(states.values()), names)
    details = differing([Detail("From strongest to weakest", yours, theirs)])
    return Found.of("numbers", "The states rank differently", details) if details else None


def _judgements(node: Node, other: Node, parents: Sequence[Parent], states: dict[int, int]) -> Found | None:
    first, second = node.definition, other.definition
    assert isinstance(first, Ranked) and isinstance(second, Ranked)
    names = [node.states[state] for state in states]
    details = [
        Detail("Rule", first.rule.label, second.rule.label),
        Detail("Doubt", first.doubt, second.doubt),
        Detail(
            "From low to high",
            _in_order(first.orders[-1], list(states), names),
            _in_order(second.orders[-1], list(states.values()), names),
        ),
    ]
    if first.rule is second.rule is Rule.MIX:
        details.append(Detail("Share of the strongest", first.strongest_share, second.strongest_share))
    for parent in parents:
        if parent.axis is not None and parent.their_axis is not None:
            details += [
                Detail(
                    f"Weight of {parent.label}", first.weights[parent.axis], second.weights[parent.their_axis]
                ),
                Detail(
                    f"{capitalised(parent.label)}, from lowering to raising",
                    _in_order(first.orders[parent.axis], parent.states, parent.names),
                    _in_order(second.orders[parent.their_axis], parent.their_states, parent.names),
                ),
            ]
    details = differing(details)
    verb = "differs" if len(details) == 1 else "differ"
    return Found.of("numbers", f"{counted(len(details), 'judgement')} {verb}", details) if details else None


def _in_order(order: Sequence[int], shared: Sequence[int], names: Sequence[str]) -> str:
    """Return the names of the shared states, in this order of one version's states."""
    return ", ".join(names[shared.index(state)] for state in order if state in shared)
