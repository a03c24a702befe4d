"""What is unfinished in a network."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from bayesgui.model.definitions.base import Definition
from bayesgui.model.node import Id, Node
from bayesgui.model.nodes import Nodes
from bayesgui.model.stage_words import when
from bayesgui.model.timeline import drawn_id, step_of
from bayesgui.model.utility_words import unit_of, units_in_total, unscaled_units
from bayesgui.wording import capitalised, counted, listed


@dataclass(frozen=True)
class Problem:
    """Something to put right in a node or one of its stages. `row` is the row to show, or -1 for none."""

    node: Id
    text: str
    row: int = 0

    @property
    def sentence(self) -> str:
        return f"{capitalised(self.text)}."


def doubtful_numbers(node: Node, per_cent: bool = False) -> Iterator[Problem]:
    """Yield the rows that are not used as typed, those that nobody typed, and the definition's warnings."""
    definition = node.definition
    unbalanced = definition.unbalanced_rows
    total = "100%" if per_cent else "1"
    if len(unbalanced) == 1:
        yield Problem(node.id, f"1 row does not sum to {total}", int(unbalanced[0]))
    elif len(unbalanced) > 1:
        yield Problem(node.id, f"{counted(len(unbalanced), 'row')} do not sum to {total}", int(unbalanced[0]))
    to_review = definition.review_rows
    if definition.is_untouched:
        yield Problem(node.id, "its numbers are placeholders")
    elif wanted := definition.next_row_to_type:
        row, words = wanted
        yield Problem(node.id, f"its {words} is still to be typed", row)
    elif len(to_review):
        yield Problem(node.id, f"{counted(len(to_review), 'placeholder row')} to review", int(to_review[0]))
    for warning in definition.warnings:
        yield Problem(node.id, warning, -1)


def has_doubtful_numbers(node: Node) -> bool:
    """Return True if a drawn node's card needs a warning mark for any of its stages. This is quick."""
    if not node.later:
        return _is_doubtful(node.definition)
    definitions = [node.definition, *(stage.definition for stage in node.later)]
    return any(definition.is_untouched or _is_doubtful(definition) for definition in definitions)


def _is_doubtful(definition: Definition) -> bool:
    return bool(len(definition.unbalanced_rows) or len(definition.review_rows) or definition.warnings)


def is_untouched(node: Node) -> bool:
    """Return True if the node's numbers, at every step, are still the placeholders that a new node gets."""
    return node.definition.is_untouched and all(stage.definition.is_untouched for stage in node.later)


def doubts_at_any_step(nodes: Nodes, key: Id, per_cent: bool = False) -> Iterator[Problem]:
    """Yield the `doubtful_numbers` of each stage of a drawn node. If it has several, each says which."""
    if not nodes[key].later:
        yield from doubtful_numbers(nodes[key], per_cent)
        return
    for stage in nodes.stages(key):
        if step_of(stage.id) >= nodes.timeline.steps:
            text = f"it looks back {step_of(stage.id)} steps, and the model never gets so far"
            yield Problem(key, text, -1)
            return
        for problem in doubtful_numbers(stage, per_cent):
            yield replace(problem, text=f"{when(nodes, stage.id)}, {problem.text}")


def idle_parents(nodes: Nodes, key: Id) -> dict[Id, Id]:
    """Return each parent that makes no difference to a drawn node at any step, with a stage that has it.

    That no parent has an effect on an untouched table goes without saying, so those are left out.
    """
    idle = {}
    used = set()
    for stage in nodes.stages(key):
        if stage.definition.is_untouched:
            continue
        for axis, parent in enumerate(stage.parents):
            if axis in stage.definition.idle_axes:
                idle[parent] = stage.id
            else:
                used.add(parent)
    return {parent: stage for parent, stage in idle.items() if parent not in used}


def problems(nodes: Nodes, per_cent: bool = False) -> Iterator[Problem]:
    """Yield all that is unfinished: first in each node's numbers, and then in the decisions.

    Nothing is unfinished in a graph without numbers.
    """
    if nodes.is_graph:
        return
    for node in nodes.values():
        if _is_plainly_finished(node):
            continue
        yield from doubts_at_any_step(nodes, node.id, per_cent)
        for parent, stage in idle_parents(nodes, node.id).items():
            yield Problem(stage, f"{nodes[parent].label} has no effect")
    yield from unordered_decisions(nodes)
    yield from mixed_units(nodes)
    valued = _with_effect_on(nodes, nodes.utilities)
    for key in nodes.decisions:
        if key not in valued:
            yield Problem(key, "No utility depends on this decision", -1)


def _is_plainly_finished(node: Node) -> bool:
    """Tell quickly that a node has no problem, as is so for nearly all in a large network."""
    definition = node.definition
    if node.later or not definition.is_plain_table:
        return False
    return not (_is_doubtful(definition) or definition.idle_axes)


def mixed_units(nodes: Nodes) -> Iterator[Problem]:
    """Yield a problem wherever utilities in different units are added up as they are."""
    for key in nodes.utilities:
        units = unscaled_units(nodes, key) if nodes[key].definition.sums_utilities else []
        if len(units) > 1:
            yield Problem(key, f"it adds up {listed(units)} without a weight to convert them", -1)
    units = units_in_total(nodes)
    if len(units) > 1:
        terms = [key for key in nodes.utilities if not nodes.dag.children[key] and unit_of(nodes, key)]
        text = (
            f"The total adds up {listed(units)} as they are. Weigh them in the formula of a further utility"
        )
        yield Problem(terms[-1], text, -1)


def _with_effect_on(nodes: Nodes, keys: list[Id]) -> set[Id]:
    """Return these drawn nodes and their ancestors, by delayed arcs too."""
    found = set(nodes.dag.ancestors(keys))
    while True:
        tails = {drawn_id(tail) for tail, head in nodes.delayed_arcs if head in found} - found
        if not tails:
            return found
        found.update(nodes.dag.ancestors(tails))


def unordered_decisions(nodes: Nodes) -> Iterator[Problem]:
    """Yield a problem for each decision that no path puts after the one before it."""
    if nodes.limited_memory or nodes.is_graph:
        return
    for first, second in pairwise(nodes.decision_order):
        if second not in nodes.dag.descendants([first]):
            earlier = nodes[first].label
            later = nodes[second].label
            yield Problem(
                second, f"No arc says whether {earlier} or {later} is decided first, so {earlier} is", -1
            )
