"""The numbers that a user has typed into a diagram: probabilities, utilities, and those in formulas."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import groupby

import numpy as np

from bayesgui.analysis.questions.advice.literals import has_literals, literal_name, literals_of, with_literals
from bayesgui.analysis.questions.sensitivity.entries import entry_name, with_steps
from bayesgui.graph.dag import search
from bayesgui.model import Evidence, Floats, Formula, Id, Kind, Node, Nodes, Quantity, Timing, Utility
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.model.tables import rescaled
from bayesgui.model.timeline import drawn_id

# A constant is searched this many times its size either way, and a utility this many times the largest one.
_REACH = 10


class InputKind(Enum):
    CONSTANT = auto()
    LITERAL = auto()  # A number inside a formula.
    WEIGHT = auto()
    UTILITY = auto()
    PROBABILITY = auto()


@dataclass(frozen=True)
class Input:
    """One number, which is known by its place. In time, `node` is a stage, and all its steps move together.

    For a literal, `row` is its formula's row, and `state` is its place in that formula.
    A change is measured in shares of `size`, and flips are looked for within `span`.
    """

    node: Id
    row: int
    state: int
    kind: InputKind = field(compare=False)
    value: float = field(compare=False)
    size: float = field(compare=False)
    span: tuple[float, float] = field(compare=False)

    @property
    def is_probability(self) -> bool:
        return self.kind is InputKind.PROBABILITY

    @property
    def whole(self) -> tuple[Id, int, int | None]:
        """What it is a part of. The probabilities of a row move together, and any other number is alone."""
        return self.node, self.row, None if self.is_probability else self.state

    @property
    def is_law(self) -> bool:
        """Whether it is a probability of 0 or 1, which usually states a law."""
        return self.is_probability and self.value in (0, 1)

    def name(self, nodes: Nodes) -> str:
        """Return the input in words, such as "P(Oil = dry)", given the flat nodes."""
        drawn = drawn_of(nodes)
        if self.kind is InputKind.CONSTANT:
            return with_steps(drawn[self.node].label, drawn, self.node)
        if self.kind is InputKind.LITERAL:
            return with_steps(literal_name(drawn, drawn[self.node], self.row, self.state), drawn, self.node)
        return entry_name(nodes, self.node, self.row, self.state)


# New values for one or two inputs.
Setting = Mapping[Input, float]


def drawn_of(nodes: Nodes) -> Nodes:
    return nodes.drawn if isinstance(nodes, Unrolled) else nodes


def typed_stages(drawn: Nodes) -> list[Node]:
    """Return the nodes, and the later stages of nodes, that have inputs."""
    return [stage for stage in drawn.all_stages() if _kind_of(stage)]


def inputs_of(drawn: Nodes, stage: Node, evidence: Evidence) -> Iterator[Input]:
    """Yield the inputs of one node or stage, row by row."""
    kind = _kind_of(stage)
    if kind is InputKind.CONSTANT:
        yield _constant(stage, evidence)
    elif kind is InputKind.LITERAL:
        yield from _literals(stage)
    elif kind is InputKind.PROBABILITY:
        for row, values in enumerate(rescaled(stage.table.rows).tolist()):
            for state, value in enumerate(values):
                yield Input(stage.id, row, state, kind, value, 1.0, (0.0, 1.0))
    elif kind:
        values = stage.table.rows[:, 0].tolist()
        alike = [other for key in drawn.utilities for other in drawn.stages(key) if _kind_of(other) is kind]
        largest = max(float(abs(other.table.rows).max()) for other in alike) or 1.0
        # A zero has no size of its own, and takes that of its least neighbour.
        least = min((abs(value) for value in values if value), default=largest)
        reach = _REACH * largest
        for row, value in enumerate(values):
            yield Input(stage.id, row, 0, kind, value, abs(value) or least, (value - reach, value + reach))


def distinct_inputs(drawn: Nodes, evidence: Evidence) -> Iterator[Input]:
    """Yield the inputs that may bear on the advice, without laws, and without those that mirror another."""
    parents = {key: list(map(drawn_id, node.all_parents)) for key, node in drawn.items()}
    above = search({*drawn.utilities, *drawn.decisions, *map(drawn_id, evidence)}, parents)
    for stage in typed_stages(drawn):
        if drawn_id(stage.id) in above:
            free = (found for found in inputs_of(drawn, stage, evidence) if not found.is_law)
            for _, whole in groupby(free, lambda found: found.whole):
                row = list(whole)
                # Two probabilities that add up to 1 are one input.
                yield from row[:1] if len(row) == 2 else row


def rows_with(stage: Node, setting: Setting) -> dict[int, Floats]:
    """Return the rows of a table that a setting changes. The rest of a row of probabilities scales along."""
    rows = {}
    for row, values in _by_row(stage, setting).items():
        new = stage.table.rows[row].tolist()
        others = [state for state in range(len(new)) if state not in values]
        before = sum(new[state] for state in others)
        after = max(1 - sum(values.values()), 0.0)
        for state in others:
            new[state] = after * new[state] / before if before else after / len(others)
        for state, value in values.items():
            new[state] = value
        rows[row] = np.array(new)
    return rows


def is_coherent(setting: Setting) -> bool:
    """Return False if two probabilities of one row add up to more than 1."""
    return len({changed.whole for changed in setting}) == len(setting) or sum(setting.values()) <= 1 + 1e-12


def stage_with(stage: Node, setting: Setting) -> Node:
    """Return a node or stage with those of the setting's inputs that it holds changed."""
    if isinstance(stage.definition, Formula):
        expressions = list(stage.definition.expressions)
        for row, values in _by_row(stage, setting).items():
            expressions[row] = with_literals(expressions[row], values)
        return replace(stage, definition=replace(stage.definition, expressions=tuple(expressions)))
    table = stage.table
    rows = table.rows.copy()
    for row, numbers in rows_with(stage, setting).items():
        rows[row] = numbers
    return replace(stage, definition=table.with_numbers(rows.reshape(table.values.shape), table.review))


def diagram_with(drawn: Nodes, evidence: Evidence, setting: Setting) -> tuple[Nodes, Evidence]:
    """Return the drawn nodes under a setting, and the findings but those that gave a changed constant."""
    stages = [stage_with(drawn[key], setting) for key in {changed.node for changed in setting}]
    overridden = {stage.id for stage in stages if stage.is_constant and stage.timing is Timing.OUTSIDE}
    return drawn.updated(*stages), {key: evidence[key] for key in evidence if key not in overridden}


def _by_row(stage: Node, setting: Setting) -> dict[int, dict[int, float]]:
    """Return the new values that a setting gives a stage, by row and then by state."""
    entries = defaultdict[int, dict[int, float]](dict)
    for changed, value in setting.items():
        if changed.node == stage.id:
            entries[changed.row][changed.state] = value
    return entries


def _kind_of(stage: Node) -> InputKind | None:
    definition = stage.definition
    if isinstance(definition, Quantity) and definition.constant is not None:
        return InputKind.CONSTANT
    if isinstance(definition, Formula):
        return InputKind.LITERAL if has_literals(definition) else None
    if isinstance(definition, Utility):
        return InputKind.WEIGHT if definition.sums_utilities else InputKind.UTILITY
    if definition.learnable and len(stage.states) > 1:
        return InputKind.PROBABILITY
    return None


def _constant(stage: Node, evidence: Evidence) -> Input:
    definition = stage.definition
    assert isinstance(definition, Quantity) and definition.constant is not None
    value = definition.constant
    finding = evidence.get(stage.id)
    if finding and finding.value is not None and stage.timing is Timing.OUTSIDE:
        value = finding.value
    if definition.slider:
        low, high = definition.slider
        size = abs(value) or high - low
    else:
        size = abs(value) or 1.0
        low, high = _span_with_sign(value, size)
    return Input(stage.id, 0, 0, InputKind.CONSTANT, value, size, (min(low, value), max(high, value)))


def _literals(stage: Node) -> Iterator[Input]:
    by_row = list(map(literals_of, stage.formula.expressions))
    sizes = [abs(literal.value) for literals in by_row for literal in literals if literal.value]
    for row, literals in enumerate(by_row):
        for place, value, _, is_chance in literals:
            # A zero has no size of its own, and takes that of its least neighbour.
            size = abs(value) or min(sizes, default=1.0)
            if is_chance:
                span = 0.0, 1.0
            elif stage.kind is Kind.UTILITY:
                span = value - _REACH * size, value + _REACH * size
            else:
                span = _span_with_sign(value, size)
            yield Input(stage.id, row, place, InputKind.LITERAL, value, size, span)


def _span_with_sign(value: float, size: float) -> tuple[float, float]:
    """Return a range in which a number keeps its sign, since a negative price or spread means nothing."""
    return 0.0 if value > 0 else value - _REACH * size, 0.0 if value < 0 else value + _REACH * size
