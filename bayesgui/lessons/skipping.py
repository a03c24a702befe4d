"""Doing a step's work on the network for a student who skips it, since the next step builds on it."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.lessons.goals import (
    Goal,
    Situation,
    arc_ends,
    has_finding,
    remaining,
    split_step,
    wanted_values,
)
from bayesgui.model import Arc, Finding, FindingKind, Look, Network, Node
from bayesgui.model.edits import findings, numbers, reversal, structure, time
from bayesgui.model.edits.arrangement import fully_placed
from bayesgui.model.edits.structure import Priors
from bayesgui.model.timeline import earlier


def carried_out(goal: Goal, situation: Situation, prior: Priors) -> Network:
    """Return the network with the goal's nodes, arcs, tables and findings.

    Raise BayesError if the student's own edits have made that impossible.
    """
    *_, finished = _stages(goal, situation, prior)
    return finished


def one_move_on(goal: Goal, situation: Situation, prior: Priors) -> Network:
    """Return the network one move nearer to the goal, so that each finding gets its own explanation."""
    left_to_do = list(remaining(goal, situation))
    for stage in _stages(goal, situation, prior):
        if list(remaining(goal, replace(situation, network=stage))) != left_to_do:
            return stage
    return situation.network


def _stages(goal: Goal, situation: Situation, prior: Priors) -> Iterator[Network]:
    """Yield the network after the goal's edits and retractions, and then after each of its findings."""

    def now() -> Situation:
        return replace(situation, network=network)

    network = situation.network
    for name in goal.nodes:
        if now().node(name) is None:
            network = fully_placed(structure.add_node(network, Node(name), Look()))
    for parent, child in map(arc_ends, goal.arcs):
        if now().has_arc(child, parent):
            network = reversal.reverse_arc(network, _drawn_arc(now(), child, parent))
        elif not now().has_arc(parent, child):
            network = structure.add_arc(network, _drawn_arc(now(), parent, child))
    for parent, child in map(arc_ends, goal.no_arcs):
        if now().has_arc(parent, child):
            network = structure.remove(network, [_drawn_arc(now(), parent, child)], prior)
    if goal.steps is not None:
        network = time.with_steps(network, goal.steps)
    for name, rows in goal.tables.items():
        network = _with_table(network, _found(now().stage(name), name), rows)
    if goal.given is not None:
        network = findings.set_given(network, [_found(now().copy(name), name).id for name in goal.given])
    if in_the_way := now().findings_in_the_way(goal):
        network = findings.retract(network, in_the_way)
    yield network
    for kind, wanted in ((FindingKind.OBSERVED, goal.evidence), (FindingKind.INTERVENTION, goal.do)):
        for name, state in (wanted or {}).items():
            node = _found(now().copy(name), name)
            if not has_finding(network, node, state, kind):
                network = findings.set_finding(network, node.id, _finding(node, state, kind))
                yield network


def _found(node: Node | None, name: str) -> Node:
    if node is None:
        raise BayesError(f"The lesson needs a node called “{name}”.")
    return node


def _drawn_arc(situation: Situation, parent_name: str, child_name: str) -> Arc:
    """Return the arc as it is drawn, which for "Rain -> Rain_1" is a delayed one."""
    ends = []
    for name in (parent_name, child_name):
        stem, step = (name, 0) if situation.node(name) else split_step(name)
        ends.append((_found(situation.node(stem), name).id, step))
    (parent, parent_step), (child, child_step) = ends
    return earlier(parent, max(child_step - parent_step, 0)), child


def _with_table(network: Network, stage: Node, rows: list[list[float]]) -> Network:
    values = np.array([number for row in rows for number in row])
    if stage.definition.is_computed or values.size != stage.table.rows.size:
        raise BayesError(f"The lesson’s numbers do not fit the table of “{stage.label}”.")
    shape = stage.table.rows.shape
    return numbers.set_rows(network, stage.id, range(shape[0]), values.reshape(shape))


def _finding(node: Node, state: str | float, kind: FindingKind) -> Finding:
    """Return the finding that a goal names. For a quantity's range, it is the value in the middle."""
    values = wanted_values(state) if node.is_quantity else None
    if values is None:
        return Finding.of_state(node, node.state_index(str(state)), kind)
    ends = [end for end in (values.low, values.high) if math.isfinite(end)]
    if len(ends) < 2 and kind is FindingKind.OBSERVED:
        return Finding.of_range(node, values)
    return Finding.of_value(node, float(np.mean(ends)), kind)
