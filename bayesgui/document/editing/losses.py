"""What the last edit took away or changed besides what was asked, in sentences."""

from collections.abc import Iterator
from functools import cache

from bayesgui.document.history import UndoStep
from bayesgui.model import Arc, Evidence, Finding, Id, Kind, Network, Node, Nodes
from bayesgui.model.edits.parents import counterparts, namesakes
from bayesgui.model.edits.structure import stages_with
from bayesgui.model.names import Names
from bayesgui.model.stage_words import stage_label
from bayesgui.model.timeline import drawn_id, step_of
from bayesgui.wording import counted, listed, whole

UNDO = "Undo brings back what was there."
# In a model with time, more findings than this are only counted.
_MOST_TOLD = 3


def of_findings(step: UndoStep) -> Iterator[str]:
    """Yield sentences on the findings that changed or went, in the evidence and in the scenarios."""
    keys = list(_changed_findings(step, step.before.evidence, step.after.evidence))
    if step.before.nodes.has_time and len(keys) > _MOST_TOLD:
        yield _about_many(keys, step.after.evidence)
    else:
        yield from (_about_finding(step, key) for key in keys)
    shrunk = []
    changed = []
    for name, after in step.after.scenarios.items():
        before = step.before.scenarios[name]
        if len(after) < len(before):
            shrunk.append(f"“{name}”")
        elif any(_changed_findings(step, before, after)):
            changed.append(f"“{name}”")
    if shrunk:
        yield f"Findings were dropped from {listed(shrunk)}."
    if changed:
        yield f"Findings changed in {listed(changed)}."


def _about_many(keys: list[Id], after: Evidence) -> str:
    retracted = sum(1 for key in keys if key not in after)
    if retracted == len(keys):
        return f"{counted(retracted, 'finding')} were retracted."
    if retracted:
        return f"Of the findings, {whole(len(keys) - retracted)} changed and {whole(retracted)} went."
    return f"{counted(len(keys), 'finding')} changed with it."


def of_tables(step: UndoStep) -> Iterator[str]:
    """Yield a sentence on the nodes of a graph whose kept numbers could not take one more parent."""
    before = step.before.nodes
    if not before.is_graph:
        return
    emptied = [
        node.label
        for node in _named(step.after).all_stages()
        if node.definition.is_blank
        and node.id in before
        and before[node.id].kind is Kind.CHANCE
        and not before[node.id].definition.is_untouched
    ]
    if emptied:
        yield f"The numbers that were kept for {listed(emptied)} went: no table can have so many parents."


def of_counts(step: UndoStep) -> Iterator[str]:
    """Yield a sentence on the learned tables that lost their counts, as their rows changed in meaning."""
    before = step.before.nodes
    after = _named(step.after)
    without_counts = [
        stage_label(after, node.id)
        for node in after.all_stages()
        if node.id in before and before[node.id].definition.has_counts and not node.definition.has_counts
    ]
    if without_counts:
        yield f"The numbers of {listed(without_counts)} no longer rest on counted cases."


def of_state(step: UndoStep, node: Node, state: int) -> Iterator[str]:
    """Yield sentences on the numbers that went with a removed state."""
    nodes = _named(step.before)
    node = nodes[node.id]
    if any(_has_numbers(stage) and stage.table.rows[:, state].any() for stage in nodes.stages(node.id)):
        yield f"The other states of {node.label} now share the probability of “{node.states[state]}”."
    typed = list(dict.fromkeys(reader.label for reader, _ in nodes.readers(node.id) if _has_numbers(reader)))
    if typed:
        yield f"The rows for “{node.states[state]}” went from {listed(typed)}."
    if node.faulty == {state}:
        yield f"{node.label} has no faulty state left, so it is no longer a fault."


def of_kind(stages: list[Node], new: Node) -> Iterator[str]:
    """Yield a sentence on what a node had, in these stages, that its new kind has no place for."""
    old = stages[0]
    gone = []
    if any(map(_has_numbers, stages)):
        gone.append("numbers")
    if any(stage.definition.is_computed for stage in stages):
        gone.append("definition")
    if new.kind is Kind.UTILITY:
        gone.append("states")
    if old.faulty or old.cost is not None:
        gone.append("role in diagnosis")
    if gone:
        yield f"Its {listed(gone)} went."


def of_replaced_parent(step: UndoStep, old: Arc, new: Arc) -> Iterator[str]:
    """Yield sentences on which rows went where, unless the two parents' states all match by name."""
    nodes = _named(step.before)
    old_parent, child, new_parent = (nodes[key] for key in (*old, new[0]))
    if not any(
        _has_numbers(stage) and stage.parents.index(old_parent.id) not in stage.definition.idle_axes
        for stage in stages_with(nodes, old)
    ):
        return
    # This maps each new state to the old state whose rows it takes.
    sources = counterparts(old_parent.states, new_parent.states)
    matched_by_name = namesakes(old_parent.states, new_parent.states)
    guessed = [
        f"“{new_parent.states[state]}” has those of “{old_parent.states[source]}”"
        for state, source in sources.items()
        if state not in matched_by_name
    ]
    dropped = [f"“{name}”" for state, name in enumerate(old_parent.states) if state not in sources.values()]
    added = [f"“{name}”" for state, name in enumerate(new_parent.states) if state not in sources]
    if guessed:
        yield f"{child.label} keeps its numbers, marked for review: {listed(guessed, 4)}."
    if dropped:
        yield f"{new_parent.label} has no state {listed(dropped)}, so those rows went from {child.label}."
    if added:
        yield f"The rows for {listed(added)} are placeholders."


def of_table_kinds(step: UndoStep, arc: Arc) -> Iterator[str]:
    """Yield a sentence for each end of a reversed arc whose definition became a full table."""
    for key in arc:
        for old in _named(step.before).stages(key):
            new = step.after.nodes.stage_at(key, step_of(old.id))
            if new.definition.is_plain_table and not old.definition.is_plain_table:
                yield f"{old.label} now has a full table."
                break


def _named(network: Network) -> Nodes:
    return Names(network).nodes


def _has_numbers(node: Node) -> bool:
    """Return True if the node has typed numbers that are not placeholders."""
    definition = node.definition
    return node.kind is not Kind.DECISION and not definition.is_computed and not definition.is_untouched


def _changed_findings(step: UndoStep, before: Evidence, after: Evidence) -> Iterator[Id]:
    """Yield the flat id of each finding that went or now reads differently, on a node that remains."""
    old_nodes = step.before.nodes
    new_nodes = step.after.nodes

    # A series repeats a few findings over thousands of steps, so each is put into words once.
    @cache
    def reads_alike(key: Id, old: Finding, new: Finding) -> bool:
        return old.describe(old_nodes[key]) == new.describe(new_nodes[key])

    for key, finding in before.items():
        node = drawn_id(key)
        if node in new_nodes and not (key in after and reads_alike(node, finding, after[key])):
            yield key


def _about_finding(step: UndoStep, key: Id) -> str:
    # Both wordings take the earlier names, since losing a namesake is no change to a finding.
    names = Names(step.before)
    old = names.finding(step.before.flat.nodes[key], step.before.evidence[key])
    if key not in step.after.evidence:
        return f"The finding {old} was retracted."
    return f"The finding {old} is now {names.finding(step.after.flat.nodes[key], step.after.evidence[key])}."
