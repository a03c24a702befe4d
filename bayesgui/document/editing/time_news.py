"""What an edit brought into time, took out of it, or did to a node's stages, in sentences."""

from collections.abc import Iterable, Iterator

from bayesgui.document.history import UndoStep
from bayesgui.model import Formula, Id, Kind, Node, Nodes, Timing
from bayesgui.model.edits.time import feeds_only_first
from bayesgui.model.names import Names
from bayesgui.model.stage_words import when
from bayesgui.model.timeline import drawn_id, step_of
from bayesgui.wording import counted, listed

_MOST_TOLD = 3


def of_timings(step: UndoStep) -> Iterator[str]:
    """Yield sentences on the model gaining or losing time, and on the nodes whose timing changed."""
    before = step.before.nodes
    after = step.after.nodes
    if not after.has_time:
        if before.has_time:
            yield "The model no longer has time."
        return
    if not before.has_time:
        yield f"The model now has {counted(after.timeline.steps, 'step')} of time."
    moved = []
    for node in Names(step.after).nodes.values():
        old = before.get(node.id)
        is_first = not before.has_time and node.timing is not Timing.OUTSIDE
        if is_first or (old is not None and old.timing is not node.timing):
            moved.append(node)
    for timing in Timing:
        labels = [node.label for node in moved if node.timing is timing]
        if labels:
            verb = "is" if len(labels) == 1 else "are"
            yield f"{listed(labels)} {verb} now {timing.label.lower()}."
    observed = [node.label for node in moved if node.is_in_time and node.id in step.after.evidence]
    if observed:
        yield f"What was found of {listed(observed)} is now for {after.timeline.step_in_words(0)} alone."


def of_feeding(step: UndoStep, keys: Iterable[Id]) -> Iterator[str]:
    """Yield a sentence for each of these nodes that began or ceased to feed only the first step."""
    nodes = Names(step.after).nodes
    for key in keys:
        only_first = feeds_only_first(step.after, key)
        if nodes[key].timing is not Timing.OUTSIDE or only_first == feeds_only_first(step.before, key):
            continue
        children = listed(nodes[child].label for child in nodes.dag.children[key] if nodes[child].is_in_time)
        if only_first:
            yield f"{nodes[key].label} now feeds only the start of {children}."
        elif children:
            yield f"{nodes[key].label} now feeds every step of {children}."


def of_new_stage(step: UndoStep, key: Id) -> Iterator[str]:
    """Yield a sentence if a delayed arc gave a drawn node one more table or formula."""
    after = Names(step.after).nodes
    if after.is_graph or after[key].kind is Kind.DECISION or key not in step.before.nodes:
        return
    old_definitions = [stage.definition for stage in step.before.nodes.stages(key)]
    for stage in after.stages(key):
        has_moved = stage.definition in old_definitions and len(old_definitions) >= len(after.stages(key))
        if stage.id not in step.before.nodes and not has_moved:
            yield f"{stage.label} now has a separate {noun_for(stage)}, used {when(after, stage.id)}."


def of_unreached_stages(nodes: Nodes, key: Id) -> Iterator[str]:
    """Yield a sentence if a drawn node looks further back than the model has steps."""
    later = nodes[key].later
    steps = nodes.timeline.steps
    if later and later[-1].start >= steps:
        yield f"With only {counted(steps, 'step')}, the model never gets so far."


def of_lost_stages(step: UndoStep) -> Iterator[str]:
    """Yield a sentence for each of the first few typed tables or formulas that no longer serve any step."""
    if not step.before.nodes.has_time or step.before.is_graph:
        return
    before = Names(step.before).nodes
    lost = [stage for stage in before.all_stages() if _is_lost(step, stage)]
    for stage in lost[:_MOST_TOLD]:
        yield f"The {noun_for(stage)} that {stage.label} had {when(before, stage.id)} went."
    if len(lost) > _MOST_TOLD:
        yield f"So did {len(lost) - _MOST_TOLD} more."


def _is_lost(step: UndoStep, stage: Node) -> bool:
    key = drawn_id(stage.id)
    before = step.before.nodes
    after = step.after.nodes
    if key not in after or not before[key].later or stage.kind is Kind.DECISION:
        return False
    remaining = [other.definition for other in after.stages(key)]
    if stage.definition.is_untouched or stage.definition in remaining:
        return False
    if stage.id in after:
        # A later stage may have moved here whole.
        return any(later.definition is after[stage.id].definition for later in before[key].later)
    # If its steps fell to a placeholder, its numbers were averaged into that one's place.
    return not before.stage_at(key, step_of(stage.id) - 1).definition.is_untouched


def noun_for(stage: Node) -> str:
    return "formula" if isinstance(stage.definition, Formula) else "table"
