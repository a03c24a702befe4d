"""Puts a node with intervals and a table in the place of each quantity, and says what that costs."""

import math
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formats.intervals.cutting import can_be_cut, intervals_for, single_values
from bayesgui.formats.intervals.rounding import rounded_chances
from bayesgui.formats.intervals.sizes import MOST_INTERVALS, interval_counts
from bayesgui.formats.intervals.tabulating import Parent, means_of, reach_of, table_of
from bayesgui.formats.remarks import Remarks
from bayesgui.formulas.functions import COMPARISONS
from bayesgui.formulas.tree import Call, Input, Number, parts
from bayesgui.inference.beliefs import Beliefs
from bayesgui.inference.engine import Engine
from bayesgui.inference.quantities.curve import Curve
from bayesgui.model import Evidence, Finding, Floats, Id, Kind, Network, Node, Nodes, Quantity, Table, Utility
from bayesgui.model.blanks import as_even_root
from bayesgui.model.definitions.quantity import EVERYTHING
from bayesgui.model.limits import MAX_QUANTITY_VALUE
from bayesgui.model.numeric import Spans, bands_of, bounded, has_intervals, mean_and_sd, span_name
from bayesgui.wording import figure

_FEWEST_INTERVALS = 3
_LEAST_CHANCE = 1e-30
# An observed value gets an interval that reaches this share of its prior's spread to either side.
_NEAR_VALUE = 0.02


def with_intervals(network: Network, remarks: Remarks) -> Network:
    """Return a flat network with a table for every node, and its findings in terms of the new states.

    Raises BayesError if the network has no answer, or if a table would be too large.
    """
    nodes = network.nodes
    engine = _engine_without_decisions(nodes)
    before = [engine.settled({})]
    # A constant keeps its one value, which formats write in place of a state, whatever is being tried for it.
    evidence = {
        key: finding
        for key, finding in network.evidence.items()
        if nodes[key].kind is Kind.CHANCE and not nodes[key].is_constant
    }
    if evidence:
        with suppress(BayesError):  # Findings that contradict each other can be exported all the same.
            before.append(engine.settled(evidence))
    converted = _Converter(replace(network, evidence=evidence), before).nodes()
    plain = replace(
        network,
        nodes=converted,
        evidence=_findings_for(network.evidence, nodes, converted),
        scenarios={name: _findings_for(case, nodes, converted) for name, case in network.scenarios.items()},
    )
    _remark_on_nodes(network, converted, remarks)
    _remark_on_drift(before, plain, remarks)
    return plain


def _engine_without_decisions(nodes: Nodes) -> Engine:
    """Return an engine in which all choices are equally likely, so that the intervals suit any of them."""
    chances = []
    for node in nodes.values():
        if node.kind is Kind.CHANCE:
            chances.append(node)
        elif node.kind is Kind.DECISION:
            chances.append(as_even_root(node))
    return Engine(Network(Nodes(chances)))


class _Converter:
    """Converts the nodes, parents first. `beliefs` are the priors, and then any under the findings."""

    def __init__(self, network: Network, beliefs: list[Beliefs]) -> None:
        self._old = network.nodes
        self._curves: dict[Id, list[Curve]] = {}
        for key, node in self._old.items():
            if node.is_quantity:
                is_known = key in network.evidence and network.evidence[key].value is not None
                curves = (answer.curve(key) for answer in (beliefs[:1] if is_known else beliefs))
                self._curves[key] = [curve for curve in curves if curve is not None]
                if not all(map(can_be_cut, self._curves[key])):
                    raise BayesError(
                        f"The values of “{node.label}” are too large or too small to be cut into intervals. "
                        "Give it another unit or scale."
                    )
        self._pins = _thresholds(self._old)
        self._values = {key: single_values(curves) for key, curves in self._curves.items()}
        fewest = {}
        most = {}
        for key in self._curves:
            self._add_pins(self._old[key], network.evidence.get(key))
            fewest[key] = max(len(self._pins[key]) + 1, _FEWEST_INTERVALS)
            most[key] = len(self._pins[key]) + MOST_INTERVALS
            if 0 < len(self._values[key]) <= 2 * MOST_INTERVALS:
                most[key] = len(self._values[key])
        self._counts = interval_counts(self._old, fewest, most)
        self._as_parents: dict[Id, Parent] = {}

    def _add_pins(self, node: Node, finding: Finding | None) -> None:
        """Add the edges that a quantity's own intervals, its limits and its finding call for."""
        pins = [*(end for span in node.spans for end in span), *node.kept_within]
        if finding and finding.between:
            pins += [finding.between.low, finding.between.high]
        elif finding and finding.value is not None:
            reach = float(f"{_NEAR_VALUE * self._curves[node.id][0].spread:.1g}")
            pins += [float(f"{finding.value + step:.13g}") for step in (-reach, reach)]
            if self._values[node.id]:
                self._values[node.id] = sorted({*self._values[node.id], finding.value})
        self._pins[node.id] = {pin for pin in (*self._pins[node.id], *pins) if abs(pin) < MAX_QUANTITY_VALUE}

    def nodes(self) -> Nodes:
        converted = []
        for key in self._old.dag.order:
            old = self._old[key]
            new = self._converted(old)
            self._as_parents[key] = Parent(old, new, self._curves[key][0] if old.is_quantity else None)
            converted.append(new)
        return self._old.updated(*converted)

    def _converted(self, node: Node) -> Node:
        parents = [self._as_parents[key] for key in node.parents]
        if node.definition.has_table:
            return self._with_rows_repeated(node, parents)
        if node.kind is Kind.UTILITY:
            return replace(node, definition=Utility(means_of(node, parents)))
        if not node.is_quantity:
            return replace(node, definition=_completed(table_of(node, parents, node.bands)))
        spans = self._spans_of(node, parents)
        rows = table_of(node, parents, bands_of(spans, node.held_below))
        low, high = node.kept_within
        rows *= [low <= start and stop <= high for start, stop in spans]
        states = tuple(span_name(span, node.held_below) for span in spans)
        if spans == (EVERYTHING,):
            states = node.states
        return replace(node, states=states, spans=spans, definition=_completed(rows))

    def _spans_of(self, node: Node, parents: list[Parent]) -> Spans:
        values = self._values[node.id]
        if 0 < len(values) <= self._counts[node.id]:
            return tuple((value, value) for value in values)
        reach = reach_of(node, parents)
        if node.kept_within != EVERYTHING:
            # What lies beyond the limits needs states to fall into, or it would go to the nearest.
            reach = EVERYTHING
        return intervals_for(self._curves[node.id], self._counts[node.id], self._pins[node.id], reach)

    def _with_rows_repeated(self, node: Node, parents: list[Parent]) -> Node:
        """Give each new interval of a parent the rows of the interval that it was part of."""
        axes = [axis for axis, key in enumerate(node.parents) if self._old[key].is_quantity]
        if not axes:
            return node
        table = node.table
        for axis in axes:
            table = table.with_parent_states(axis, parents[axis].old_states.tolist())
        return replace(node, definition=table)


def _thresholds(nodes: Nodes) -> defaultdict[Id, set[float]]:
    """Return the numbers that formulas compare each quantity with."""
    thresholds: defaultdict[Id, set[float]] = defaultdict(set)
    for node in nodes.values():
        if node.definition.has_table:
            continue
        for part in parts(node.formula.as_one):
            if isinstance(part, Call) and part.name in COMPARISONS:
                sides = [_number_or_id(side, node, nodes) for side in part.arguments]
                for subject, limit in (sides, sides[::-1]):
                    if isinstance(subject, Id) and isinstance(limit, float) and math.isfinite(limit):
                        thresholds[subject].add(limit)
    return thresholds


def _number_or_id(side: object, node: Node, nodes: Nodes) -> float | Id | None:
    """Return what one side of a comparison is: a number, which may be a constant's, or a parent."""
    if isinstance(side, Number):
        return float(side.value)
    if not isinstance(side, Input):
        return None
    parent = nodes[node.parents[side.axis]]
    if isinstance(parent.definition, Quantity) and parent.definition.constant is not None:
        return float(parent.definition.constant)
    return parent.id


def _completed(rows: Floats) -> Table:
    """Return the rows as a table. Those without a value, which cannot occur, get the mean of the others."""
    totals = rows.sum(axis=-1, keepdims=True)
    usual = rows.reshape(-1, rows.shape[-1]).sum(axis=0) + 1e-300
    rows = np.where(totals > 0, rows, usual)
    rows = rows / rows.sum(axis=-1, keepdims=True)
    # Six digits are more than the intervals allow, and keep the file small.
    rounded = rounded_chances(rows, 6, _LEAST_CHANCE)
    # The largest number of each row makes up for the rounding.
    is_largest = np.arange(rows.shape[-1]) == rounded.argmax(axis=-1)[..., None]
    rest = 1 - np.where(is_largest, 0, rounded).sum(axis=-1, keepdims=True)
    return Table(np.where(is_largest, rest.round(13), rounded))


def _findings_for(evidence: Evidence, old: Nodes, new: Nodes) -> dict[Id, Finding]:
    findings = dict(evidence)
    for key, finding in evidence.items():
        if not old[key].is_quantity:
            continue
        node = new[key]
        if finding.value is not None:
            state = int(node.bands.state_of(finding.value))
            findings[key] = Finding.of_state(node, state, finding.kind)
        elif finding.between is not None:
            try:
                findings[key] = Finding.of_range(node, finding.between)
            except BayesError:  # No state lies in the range, so the nearest stands in.
                middle = np.clip(node.number_in(0), finding.between.low, finding.between.high)
                findings[key] = Finding.of_state(node, int(node.bands.state_of(middle)))
    return findings


def _remark_on_nodes(network: Network, converted: Nodes, remarks: Remarks) -> None:
    for key, node in network.nodes.items():
        if not isinstance(node.definition, Quantity) or node.definition.constant is not None:
            continue
        remarks.add("Quantities are cut into intervals, and get tables", node.name)
        is_spread = has_intervals(converted[key].spans)
        if is_spread and len(converted[key].states) < 6:
            remarks.add("Large tables leave room for only a few intervals", node.name)
        if node.kept_within != EVERYTHING:
            remarks.add("Limits no longer discard cases, but rescale each row of the table", node.name)
        if key in network.evidence and is_spread and network.evidence[key].value is not None:
            remarks.add("A finding of a number becomes one of a narrow interval around it", node.name)


def _remark_on_drift(before: list[Beliefs], plain: Network, remarks: Remarks) -> None:
    """Say which mean and which probability move most, without the findings or with them."""
    engine = _engine_without_decisions(plain.nodes)
    evidence = {key: found for key, found in plain.evidence.items() if plain.nodes[key].kind is Kind.CHANCE}
    shifts: dict[Id, float] = defaultdict(float)
    changes: dict[Id, float] = defaultdict(float)
    try:
        for old, findings in zip(before, ({}, evidence), strict=False):
            new = engine.settled(findings)
            for key in old.nodes.keys() - findings.keys():
                if old.nodes[key].is_quantity:
                    shifts[key] = max(shifts[key], _shift(old.curve(key), plain.nodes[key], new.of(key)))
                else:
                    changes[key] = max(changes[key], float(abs(new.of(key) - old.of(key)).max()))
    except BayesError:
        remarks.add("How far the intervals move the answers could not be worked out")
        return
    _remark_on_largest(shifts, "The intervals move no mean by more than {} of its sd", plain.nodes, remarks)
    sentence = "The intervals move no probability by more than {}"
    _remark_on_largest(changes, sentence, plain.nodes, remarks)


def _shift(curve: Curve | None, node: Node, belief: Floats) -> float:
    """Return how many sds the mean has moved, if each interval stands for its middle."""
    moments = mean_and_sd(bounded(node.spans), belief.tolist())
    if curve is None or moments is None or math.isnan(curve.mean) or curve.spread <= 1e-9 * abs(curve.mean):
        return 0.0
    return abs(moments[0] - curve.mean) / curve.spread


def _remark_on_largest(moves: Mapping[Id, float], sentence: str, nodes: Nodes, remarks: Remarks) -> None:
    if any(move > 1e-6 for move in moves.values()):
        key = max(moves, key=moves.__getitem__)
        step = 10.0 ** (math.floor(math.log10(moves[key])) - 1)
        amount = figure(math.ceil(moves[key] / step) * step, 2)
        remarks.add(f"{sentence.format(amount)}. The one that moves most", nodes[key].name)
