"""The account of one belief: what the last change did to it, and what each finding did in turn."""

from dataclasses import dataclass

import numpy as np

from bayesgui.analysis.excerpt_gates import has_every_path, too_far_apart
from bayesgui.analysis.explanation.change import FindingChange, changed_nodes, describe_changes, single_change
from bayesgui.analysis.explanation.remarks import IDLE_ROUTES, why_no_news
from bayesgui.analysis.explanation.routes import RouteMeter
from bayesgui.analysis.explanation.step import Step, step_of, why_no_route
from bayesgui.analysis.gates import swayed_by
from bayesgui.analysis.movement import (
    Statement,
    most_moved_nodes,
    most_moved_state,
)
from bayesgui.analysis.what_if import WhatIf
from bayesgui.formulas.scope import affirming_state
from bayesgui.graph.independence import reachable
from bayesgui.inference import Beliefs
from bayesgui.inference.decisions.order import choices_first
from bayesgui.model import Arc, Evidence, Id, Kind, Node, Nodes
from bayesgui.model.compile.excerpt import Excerpt, around, steps_of
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.model.timeline import at_step, drawn_id
from bayesgui.model.utility_words import with_total_unit, with_unit_of, worth_name
from bayesgui.wording import amounts, listed


@dataclass(frozen=True)
class Explanation:
    """What the last change did to one belief. There is no `step` for a utility, or if nothing moved."""

    nodes: Nodes
    headline: str  # It names the belief, and so can stand alone.
    reason: str = ""
    step: Step | None = None

    @property
    def subject(self) -> Statement | None:
        return self.step.subject if self.step else None


@dataclass(frozen=True)
class Standing:
    """Whether a finding still bears on a belief, given all the others, and by which `arcs` at the nearest."""

    matters: bool
    arcs: list[Arc]
    remark: str = ""


def explain_last_change(
    ask: WhatIf,
    meter: RouteMeter,
    before: Evidence,
    after: Evidence,
    target: Id | None = None,
    picked: Statement | None = None,
    in_view: int = 0,
) -> Explanation:
    """Explain how a belief moved from one set of findings to the next.

    Without a target, it is about the node that moved most. It follows the state that moved most,
    unless one of that node's is `picked`. In a time model, a node at the step `in_view` is preferred.
    """
    nodes = ask.nodes
    old, new = ask(before), ask(after)
    cause = describe_changes(nodes, before, after)
    if target is None:
        moved = _most_moved(nodes, old, new, changed_nodes(before, after), in_view)
        if not moved:
            return Explanation(
                nodes, f"{cause} moved no other belief.", _why_nothing_moved(ask, before, after)
            )
        target = moved[0]
    if nodes[target].kind is Kind.UTILITY:
        return Explanation(nodes, _about_a_utility(cause, nodes[target], old, new))
    if nodes[target].is_quantity:
        subject = Statement(target, 0)
    elif picked and drawn_id(picked.node) == drawn_id(target) and picked.state < len(nodes[target].states):
        subject = Statement(target, picked.state)
    else:
        earlier = old if ask.shift(before, after, Statement(target, 0)).has_node_moved else ask({})
        subject = state_to_follow(nodes[target], earlier, new)
    if change := single_change(nodes, before, after):
        step = step_of(ask, meter, change, subject)
    else:
        step = Step(None, cause, ask.shift(before, after, subject), "Several findings changed at once.")
    reason = step.reason
    if old.expected_utility is not None and new.expected_utility is not None:
        start, end = amounts([old.expected_utility, new.expected_utility])
        if start != end:
            reason += f" The {worth_name(nodes)} went from {start} to {with_total_unit(nodes, end)}."
    return Explanation(nodes, step.headline(names_belief=True), reason, step)


def _most_moved(nodes: Nodes, old: Beliefs, new: Beliefs, changed: list[Id], in_view: int) -> list[Id]:
    """Return the nodes that moved, the most moved first: at the step in view, or else at the change's."""
    left_out = set(changed)
    if not isinstance(nodes, Unrolled):
        return most_moved_nodes(old, new, left_out)
    for step in (in_view, *steps_of(nodes, changed[-1:])):
        at_this_step = [*nodes.outside, *(at_step(key, step) for key in nodes.in_time), *nodes.at_end]
        if moved := most_moved_nodes(old, new, left_out, at_this_step):
            return moved
    if nodes.is_hybrid:
        return most_moved_nodes(old, new, left_out)
    # For each node, the steps at which it moved most are found without a look at every copy.
    candidates = []
    for key in nodes.in_time:
        changes = abs(new.over_steps(key) - old.over_steps(key)).max(axis=1)
        steps = np.argsort(-changes, kind="stable")[: len(left_out) + 1]
        candidates += [at_step(key, step) for step in steps.tolist()]
    return most_moved_nodes(old, new, left_out, candidates)


def _why_nothing_moved(ask: WhatIf, before: Evidence, after: Evidence) -> str:
    change = single_change(ask.nodes, before, after)
    if change is None:
        return ""
    source = {change.node.id}
    nodes = around(ask.nodes, source)
    gates = change.gates(nodes)
    if reachable(gates.dag, source, gates.known, gates.hinted) - source - gates.known - set(nodes.utilities):
        if foregone := why_no_news(ask, change):
            return foregone
        if nodes.is_hybrid:
            return "Routes are open, but with these numbers they carry too little to measure."
        return IDLE_ROUTES
    if isinstance(nodes, Excerpt) and change.node.id in nodes.ways_out:
        return ""
    neighbours = *gates.dag.parents[change.node.id], *gates.dag.children[change.node.id]
    known = listed((nodes[key].label for key in neighbours if key in gates.known), 3)
    return f"Knowing {known} blocks every route from it." if known else "No open route leads from it."


def _about_a_utility(cause: str, node: Node, before: Beliefs, after: Beliefs) -> str:
    assert before.strategy is not None and after.strategy is not None
    old, new = before.strategy.utilities[node.id], after.strategy.utilities[node.id]
    start, end = amounts([old, new])
    now = with_unit_of(after.nodes, node.id, end)
    if start == end:
        return f"{cause} left the expected {node.label} at {now}."
    verb = "raised" if new > old else "lowered"
    return f"{cause} {verb} the expected {node.label} from {start} to {now}."


def state_to_follow(node: Node, before: Beliefs, after: Beliefs) -> Statement:
    """Return the state that moved most. Two states move alike, so it is the faulty or the affirming one."""
    if node.is_quantity:
        return Statement(node.id, 0)
    if len(node.states) == 2:
        return Statement(node.id, min(node.faulty, default=affirming_state(node.states)))
    return Statement(node.id, most_moved_state(before.of(node.id), after.of(node.id)))


def arrivals(nodes: Nodes, evidence: Evidence, skipped: int = 0) -> list[FindingChange]:
    """Return the entering of each finding after the `skipped` first ones, given those before it."""
    findings = list(choices_first(nodes, evidence).items())
    return [
        FindingChange(nodes[key], None, finding, dict(findings[:turn]))
        for turn, (key, finding) in enumerate(findings[skipped:], skipped)
    ]


def standing_of(nodes: Nodes, evidence: Evidence, step: Step) -> Standing:
    """Return how a step's finding stands now. It cannot matter if taking it back could change nothing."""
    key, target = step.finding, step.subject.node
    assert key is not None
    if key == target:
        return Standing(True, [])
    if too_far_apart(nodes, key, target):
        return Standing(True, [])
    nodes = around(nodes, [key, target])
    others = dict(evidence)
    del others[key]
    change = FindingChange(nodes[key], None, evidence[key], others)
    gates = change.gates(nodes)
    if paths := change.shortest_paths(gates, target):
        remark = "" if step.routes else "Later findings have opened a route."
        return Standing(True, gates.carrying_arcs(paths[0]), remark)
    if target in swayed_by(nodes, evidence, gates, {key}) or not has_every_path(nodes, gates):
        return Standing(True, [])
    remark = f"Now it cannot matter. {why_no_route(nodes, change, target)}" if step.routes else ""
    return Standing(False, [], remark)
