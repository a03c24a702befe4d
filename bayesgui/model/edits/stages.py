"""From which step a node's tables and formulas apply."""

from collections.abc import Mapping
from dataclasses import replace

from bayesgui.errors import BayesError
from bayesgui.model import Id, Network, Node, Stage, Timing
from bayesgui.model.edits import bending
from bayesgui.model.timeline import drawn_id, lag_of, step_of


def longest_lag(stage: Node) -> int:
    """Return how many steps back a stage looks."""
    return max(map(lag_of, stage.parents), default=0)


def by_start(network: Network, key: Id) -> dict[int, Node]:
    """Return a node's stages by the steps at which they start. `key` may be that of any of them."""
    return {step_of(stage.id): stage for stage in network.nodes.stages(drawn_id(key))}


def with_stages(network: Network, key: Id, stages: Mapping[int, Node]) -> Network:
    """Give a drawn node the parents and definitions of just these stages, from these steps on."""
    node = network.nodes[key]
    ordered = [Stage(start, stages[start].parents, stages[start].definition) for start in sorted(stages)]
    if len(ordered) > 1:
        check_can_look_back(node)
        node = replace(node, timing=Timing.EACH_STEP)
        network = with_room_for(network, ordered[-1].start)
    return network.with_nodes(node.with_stages(ordered))


def without_traces_of_arcs(before: Network, after: Network, key: Id) -> Network:
    """Drop the bends and the marks of the arcs into a drawn node that an edit of its stages has removed."""
    parents = after.nodes[key].all_parents
    gone = {(parent, key) for parent in before.nodes[key].all_parents if parent not in parents}
    after = bending.straighten(after, gone)
    return replace(after, undirected=after.undirected - gone)


def without_repeats(network: Network, key: Id) -> Network:
    """Drop each stage of a drawn node that is just like the one before it."""
    kept: dict[int, Node] = {}
    for start, stage in by_start(network, key).items():
        if not (kept and _are_alike(kept[max(kept)], stage)):
            kept[start] = stage
    return with_stages(network, key, kept)


def check_can_look_back(node: Node) -> None:
    if node.timing is Timing.END:
        raise BayesError(f"“{node.label}” is after the last step, so it takes no delayed arc.")


def with_room_for(network: Network, lag: int) -> Network:
    """Give a model that is only now getting time enough steps for an arc with this lag to matter."""
    nodes = network.nodes
    if nodes.has_time or lag < nodes.timeline.steps:
        return network
    return replace(network, nodes=nodes.with_rules(timeline=replace(nodes.timeline, steps=2 * lag)))


def with_stage_placed(network: Network, edited: Node) -> Network:
    """Put in an edited stage, from the first step that can look as far back as it now does.

    If it looks further back than before, the old version goes on serving the steps before that, unless its
    own lag is no longer used. If it looks less far, it starts sooner where no other stage is in the way.
    """
    start = step_of(edited.id)
    lag = longest_lag(edited)
    if not (start or lag):
        return network.with_nodes(edited)
    stages = by_start(network, edited.id)
    old = stages[start]
    has_lost_its_lag = 0 < start == longest_lag(old) and start not in map(lag_of, edited.parents)
    new_start = max(start, lag)
    if has_lost_its_lag:
        del stages[start]
        previous = max(other for other in stages if other < start)
        if lag > previous:
            new_start = lag
        elif _gives_way(stages[previous], old, edited):
            new_start = previous
    return with_stages(network, drawn_id(edited.id), stages | {new_start: edited})


def _gives_way(previous: Node, old: Node, edited: Node) -> bool:
    """Return True if nothing is lost when an edited stage takes the place of the one before it."""
    if previous.definition.is_untouched:
        return set(previous.parents) <= set(old.parents)
    return _are_alike(previous, edited)


def _are_alike(first: Node, second: Node) -> bool:
    return first.parents == second.parents and first.definition == second.definition
