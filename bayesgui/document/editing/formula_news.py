"""What an edit did to formulas and to the intervals of quantities, in sentences."""

from collections.abc import Iterator, Mapping

from bayesgui.document.history import UndoStep
from bayesgui.formulas.tree import Input, parts
from bayesgui.formulas.writing import written_variable
from bayesgui.model import Arc, Floats, Formula, Id, Node, Nodes
from bayesgui.model.edits import quantities
from bayesgui.model.formula_text import parent_variable
from bayesgui.model.names import Names
from bayesgui.model.rough_draws import typical_value
from bayesgui.model.stage_words import stage_label
from bayesgui.model.timeline import drawn_id, lag_of
from bayesgui.wording import exact, listed

_MOST_TOLD = 4


def of_cuts(step: UndoStep) -> Iterator[str]:
    """Yield a sentence for each of the first few quantities that were cut for a table or a decision."""
    before = step.before.nodes
    after = step.after.nodes
    cut = [
        key
        for key in after.quantities
        if key in before and len(after[key].states) > 1 and after[key].spans != before[key].spans
    ]
    for key in cut[:_MOST_TOLD]:
        nodes = Names(step.after).nodes
        readers = listed(dict.fromkeys(node.label for node in quantities.readers_of_intervals(nodes, key)))
        cuts = nodes[key].with_unit(listed(map(exact, quantities.cuts_of(nodes[key]))))
        if readers:
            yield f"{nodes[key].label} is cut at {cuts}, to give {readers} intervals to go by."


def of_new_arc(nodes: Nodes, arc: Arc) -> str:
    """Return a sentence on what a formula still needs after an arc was drawn to it, or else nothing."""
    parent = nodes[arc[0]]
    child = nodes.stages(arc[1])[-1]
    if nodes.is_graph or not isinstance(child.definition, Formula):
        return ""
    if child.parents.index(parent.id) in child.definition.selectors:
        return f"{child.label} now has a formula for each state of {parent.label}. Give them in the Edit tab."
    name = name_to_type(nodes, parent.id)
    return f"The formula of {child.label} does not name {name} yet, so the arc has no effect."


def name_to_type(nodes: Nodes, parent: Id) -> str:
    """Return a parent's label, or for a delayed one the text by which a formula names it."""
    return written_variable(parent_variable(nodes, parent, 0)) if lag_of(parent) else nodes[parent].label


def of_stand_ins(step: UndoStep, priors: Mapping[Id, Floats]) -> Iterator[str]:
    """Yield a sentence for each of the first few parents that a formula has lost, on what took its place."""
    lost = [
        (old, axis)
        for old, new in _changed_formulas(step)
        if len(new.parents) < len(old.parents) or new.formula.needs_review
        for axis, parent in enumerate(old.parents)
        if parent not in new.parents and axis not in old.formula.idle_axes
    ]
    for old, axis in lost[:_MOST_TOLD]:
        nodes = Names(step.before).nodes
        parent = nodes[old.parents[axis]]
        child = stage_label(nodes, old.id)
        if parent.is_quantity:
            value = exact(float(f"{typical_value(nodes, drawn_id(parent.id)):.3g}"))
            yield f"In the formula of {child}, {value} now stands in for {parent.label}."
        elif Input(axis) in parts(old.formula.as_one):
            yield f"In the formula of {child}, the mean of {parent.label} now stands in for it."
        elif (
            drawn_id(parent.id) in priors
        ):  # Otherwise the loss of another parent had left it without effect.
            likeliest = parent.statement(int(priors[drawn_id(parent.id)].argmax()))
            yield f"The formula of {child} is now the one for {likeliest}, the likeliest state."


def of_changed_states(step: UndoStep) -> Iterator[str]:
    """Yield a sentence on the formulas that got a stand-in though they have as many parents as before."""
    doubtful = [
        new.label
        for old, new in _changed_formulas(step)
        if len(old.parents) == len(new.parents) and new.formula.warnings and not old.formula.warnings
    ]
    if doubtful:
        yield f"Check the formula of {listed(doubtful)}: it has a stand-in for what changed."


def _changed_formulas(step: UndoStep) -> Iterator[tuple[Node, Node]]:
    """Yield each node that had a formula and has another, as it was and as it is. A graph shows none."""
    before = step.before.nodes
    if before.is_graph or before is step.after.nodes:
        return
    for new in step.after.nodes.all_stages():
        old = before.get(new.id)
        if old is None or old.definition is new.definition:
            continue
        if isinstance(old.definition, Formula) and isinstance(new.definition, Formula):
            yield old, new
