"""A diagram as plain tables, and the tables that a change of its inputs gives it."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from bayesgui.analysis.questions.advice.inputs import (
    Input,
    InputKind,
    Setting,
    diagram_with,
    drawn_of,
    rows_with,
    stage_with,
)
from bayesgui.errors import BayesError
from bayesgui.inference.decisions.tabulating import Tabulated, tabulated
from bayesgui.model import Evidence, Floats, Id, Kind, Node, Nodes, Utility
from bayesgui.model.compile.flat import Flat
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.model.tables.utility import CombinedUtility
from bayesgui.model.timeline import drawn_id, step_of

# A time model with more copies than this is solved step by step, one variant at a time.
_MOST_UNROLLED = 300

# The tables in which one variant differs, by flat id.
Variant = Mapping[Id, Floats]


def plain_part(nodes: Nodes, evidence: Evidence) -> Tabulated | None:
    """Return the flat nodes that bear on the decisions, or None if one lacks a table or they are many."""
    if isinstance(nodes, Unrolled) and len(nodes) > _MOST_UNROLLED:
        return None
    return tabulated(nodes, evidence, means_suffice=nodes.risk_tolerance is None)


class Variants:
    """Makes the variants of a diagram's plain part.

    In its `nodes`, the utilities are the terms of the total, each with its weight multiplied in.
    """

    def __init__(self, flat: Nodes, evidence: Evidence, plain: Tabulated) -> None:
        self._drawn = drawn = drawn_of(flat)
        self._drawn_evidence = evidence
        self._weights = plain.nodes.utility_weights()
        self.evidence = plain.evidence
        self.nodes = plain.nodes.rebuilt(_with_terms(plain.nodes))
        # The criteria of a formula that is no sum have no tables of their own here.
        self.has_criteria = any(
            isinstance(plain.nodes[key].table, CombinedUtility) for key in plain.nodes.utilities
        )
        computed = [
            node for node in self.nodes.values() if node.definition.is_computed or node.kind is Kind.UTILITY
        ]
        self._most_computed_cells = max(math.prod(node.definition.shape) for node in computed)
        self._copies = defaultdict[Id, list[Id]](list)
        for key in self.nodes:
            if key in flat:
                self._copies[drawn.stage_at(drawn_id(key), step_of(key)).id].append(key)

    def is_direct(self, varied: Input) -> bool:
        """Return True if an input changes only its own node's table, so that its variants are quick."""
        stage = self._drawn[varied.node]
        if stage.kind is Kind.UTILITY and (self.has_criteria or stage.definition.sums_utilities):
            return False
        return stage.definition.has_table

    def is_linear(self, varied: Input) -> bool:
        """Return True if each of a stage's copies is linear in an input, and nothing else depends on it."""
        if varied.kind in (InputKind.UTILITY, InputKind.WEIGHT):
            return not self.has_criteria
        return varied.is_probability

    def cells(self, varied: Input) -> int:
        """Return the size of the largest full table that an input may change."""
        if self.is_direct(varied):
            return math.prod(self._drawn[varied.node].definition.shape)
        return self._most_computed_cells

    def of_first(self, settings: Sequence[Setting], most_cells: int) -> list[Variant]:
        """Return the variants of the first settings, up to one that has none or makes a stack too large."""
        variants: list[Variant] = []
        cells = 1
        for setting in settings:
            cells = max([cells, *map(self.cells, setting)])
            variant = self._under(setting) if cells * (len(variants) + 1) <= most_cells else None
            if variant is None:
                break
            variants.append(variant)
        return variants

    def stacked(self, variants: Sequence[Variant]) -> dict[Id, Floats]:
        """Return each table that differs, with a first axis for the variants."""
        tables: dict[Id, Floats] = {}
        for turn, variant in enumerate(variants):
            for key, numbers in variant.items():
                if key not in tables:
                    tables[key] = np.repeat(_numbers(self.nodes[key])[None], len(variants), axis=0)
                tables[key][turn] = numbers
        return tables

    def _under(self, setting: Setting) -> Variant | None:
        """Return the tables that a setting changes, or None if it changes more than numbers."""
        try:
            return self._directly(setting) if all(map(self.is_direct, setting)) else self._anew(setting)
        except BayesError:
            return None

    def _directly(self, setting: Setting) -> Variant:
        tables = {}
        for stage in map(self._drawn.__getitem__, {varied.node for varied in setting}):
            if stage.definition.has_row_per_combination and not stage.definition.is_computed:
                numbers = _numbers(stage).copy()
                for row, values in rows_with(stage, setting).items():
                    numbers.reshape(-1, len(values))[row] = values
            else:
                numbers = _numbers(stage_with(stage, setting))
            for key in self._copies[stage.id]:
                tables[key] = numbers * self._factor(stage, key) if stage.kind is Kind.UTILITY else numbers
        return tables

    def _factor(self, utility: Node, copy: Id) -> float:
        """Return how much a copy of a drawn utility counts in the total."""
        discount = self._drawn.timeline.weight(step_of(copy)) if utility.is_in_time else 1.0
        return self._weights[copy] * discount

    def _anew(self, setting: Setting) -> Variant | None:
        drawn, evidence = diagram_with(self._drawn, self._drawn_evidence, setting)
        plain = plain_part(Flat(drawn).nodes, evidence)
        if plain is None:
            return None
        nodes = _with_terms(plain.nodes)
        if {node.id: node.parents for node in nodes} != self.nodes.dag.parents:
            return None
        changed = (node for node in nodes if node.definition is not self.nodes[node.id].definition)
        return {
            node.id: _numbers(node)
            for node in changed
            if not np.array_equal(_numbers(node), _numbers(self.nodes[node.id]))
        }


def _with_terms(nodes: Nodes) -> list[Node]:
    """Return the nodes with just the terms of the total as utilities, each times its weight."""
    terms = []
    for key, weight in nodes.utility_weights().items():
        parents = tuple(parent for parent in nodes[key].parents if nodes[parent].kind is not Kind.UTILITY)
        shape = [*(len(nodes[parent].states) for parent in parents), 1]
        table = Utility(weight * nodes[key].table.values.reshape(shape))
        terms.append(replace(nodes[key], parents=parents, definition=table))
    return [*(node for node in nodes.values() if node.kind is not Kind.UTILITY), *terms]


def _numbers(node: Node) -> Floats:
    return node.table.values if node.kind is Kind.UTILITY else node.table.probabilities
