"""Writes quantities as GeNIe's equation nodes."""

import math
from collections.abc import Container, Mapping, Sequence
from functools import cached_property
from xml.etree.ElementTree import Element

from bayesgui.errors import BayesError
from bayesgui.formats.equations.building import call, name, number, quoted
from bayesgui.formats.equations.dialect import Untranslatable
from bayesgui.formats.equations.writing import in_dialect, text_of
from bayesgui.formats.syntax.markup import add
from bayesgui.formats.xdsl import diagnosis
from bayesgui.formats.xdsl.equation_reader import UNIT_PROPERTY
from bayesgui.formats.xdsl.language import GENIE, check_draws
from bayesgui.formats.xdsl.names import equation_as_written
from bayesgui.formats.xdsl.patching.patches import Patches
from bayesgui.formats.xdsl.texts import is_true, numerals
from bayesgui.formulas.syntax import MAX_LENGTH, Syntax
from bayesgui.formulas.tree import Input, InState, OwnState, Position, Reference, parts
from bayesgui.inference.beliefs import Beliefs
from bayesgui.inference.engine import Engine
from bayesgui.model import Id, Node, Nodes, Quantity
from bayesgui.model.carried import StateOf
from bayesgui.model.definitions.quantity import EVERYTHING
from bayesgui.model.numeric import Span, bounded, numbers_of

# GeNIe needs finite bounds for its intervals. They leave out no more than this share on either side.
_TAIL = 1e-6


def definition_text(
    quantity: Quantity,
    parents: Sequence[Id],
    nodes: Nodes,
    names: Mapping[Id, str],
    states: Mapping[Id, Sequence[str]],
    valued: Container[Id],
) -> str:
    """Return what follows the = of a definition, by these names. Raise Untranslatable if GeNIe has none.

    The parents that are `valued` are written with the numbers of their states.
    """

    def spelled(part: Reference | OwnState) -> Syntax:
        assert not isinstance(part, OwnState)
        key = parents[part.axis]
        if isinstance(part, Input):
            if not nodes[key].is_quantity and not state_numbers(nodes[key]):
                raise Untranslatable("GeNIe needs a parent's intervals to rise, without gaps.")
            return name(names[key])
        if nodes[key].is_quantity:
            raise Untranslatable("GeNIe's equations cannot choose by the intervals of a quantity.")
        if isinstance(part, InState):
            return call("=", name(names[key]), quoted(states[key][part.state]))
        if key not in valued:
            return name(names[key])
        # Such a parent's name stands for its number, so its index has to be counted.
        assert isinstance(part, Position)
        places = range(len(states[key]))
        return call("+", *(call("*", number(i), spelled(InState(part.axis, i))) for i in places[1:] or [0]))

    equation = in_dialect(quantity.as_one, GENIE, spelled)
    check_draws(equation)
    text = text_of(equation, GENIE)
    if len(text) > MAX_LENGTH:
        raise Untranslatable("The formulas are too long to be one equation.")
    return text


def read_by_value(nodes: Nodes) -> set[Id]:
    """Return the nodes with states whose numbers an equation uses."""
    read: set[Id] = set()
    for node in nodes.values():
        if not node.definition.has_table:
            axes = {part.axis for part in parts(node.formula.as_one) if isinstance(part, Input)}
            read.update(node.parents[axis] for axis in axes)
    return {key for key in read if not nodes[key].is_quantity}


def state_numbers(node: Node) -> list[float]:
    """Return the numbers or the edges of a node's states, or none if GeNIe cannot take them."""
    numbers = numbers_of(bounded(node.spans))
    is_points = len(numbers) == len(node.states)
    return numbers if is_points or numbers == sorted(numbers) else []


class EquationWriter:
    """Writes the quantities of one network. A file that `is_signed` will be read as one of our own.

    The nodes that are `valued` are written with their states' numbers, and `nameless` states without ids.
    """

    def __init__(self, patches: Patches, nameless: Container[StateOf], is_signed: bool) -> None:
        export = self._export = patches.export
        self._patches = patches
        self._nameless = nameless
        self._is_signed = is_signed
        self._nodes = export.network.nodes
        self.valued = read_by_value(self._nodes) | {
            node.id
            for node in export.nodes
            if node.spans and export.carried(node.id, "node says numbers") is not None
            if export.carried(node.id, "node says spans") or state_numbers(node)
        }
        # This setting holds for the whole file, and then all bounds discard cases.
        self.rejects_outliers = any(node.kept_within != EVERYTHING for node in export.nodes) or is_true(
            export.carried(None, "root offer rejectoutliers")
        )

    def write(self, holder: Element, node: Node) -> None:
        export = self._export
        quantity = node.definition
        assert isinstance(quantity, Quantity)
        element = add(holder, "equation", id=export.names[node.id])
        diagnosis.write_role(element, node)
        if node.parents:
            add(element, "parents", export.parents(node))
        text = self._as_written(node) or definition_text(
            quantity, node.parents, self._nodes, export.names, export.states, self.valued
        )
        definition = add(element, "definition", f"{export.names[node.id]}={text}")
        top = self._patches.said(node.id, "node", "top")
        edges = self._edges(node, has_ends=top is not None)
        for attribute, bound in zip(("lower", "upper"), self._bounds(quantity, edges), strict=True):
            if math.isfinite(bound):
                definition.set(attribute, numerals([bound])[0])
        for role in ["limits"] if self.rejects_outliers else ["bounds", "slider"]:
            self._patches.apply(node.id, role, definition)
        if edges:
            uppers = numerals(edges[1:])
            self._write_intervals(add(element, "discretization"), node, [*uppers[:-1], top or uppers[-1]])
        if node.unit:
            add(element, "property", node.unit, id=UNIT_PROPERTY)
        bounds = tuple(float(definition.get(end, "nan")) for end in ("lower", "upper"))
        if quantity.slider and quantity.slider != bounds:
            export.remarks.add("The ranges of sliders are left out", node.name)
        if node.held_below:
            export.remarks.add("A value on an edge will count in the interval above it, not below", node.name)
        if quantity.is_placeholder or quantity.needs_review:
            export.remarks.add("Formulas that are marked for review are written as ordinary ones", node.name)

    def _as_written(self, node: Node) -> str | None:
        """Return the author's equation, if it still means what it did."""
        text = equation_as_written(node, self._patches)
        parents = [self._nodes[key] for key in node.parents]
        if any(
            parent.spans and not parent.is_quantity and parent.id not in self.valued for parent in parents
        ):
            return None
        # Only in GeNIe's own files may the ends of a Uniform cross.
        return None if text is None or (self._is_signed and "uniform" in text.lower()) else text

    def _write_intervals(self, holder: Element, node: Node, uppers: Sequence[str]) -> None:
        for state_name, label, upper in zip(node.states, self._export.states[node.id], uppers, strict=True):
            state = StateOf(node.id, state_name)
            interval = add(holder, "interval", upper=upper)
            if state not in self._nameless:
                interval.attrib = {"label": label, "upper": upper}
            self._patches.apply(state, "interval", interval)

    def _bounds(self, quantity: Quantity, edges: list[float]) -> Span:
        if self.rejects_outliers:
            return quantity.kept_within
        if edges:
            return edges[0], edges[-1]
        return quantity.slider or EVERYTHING

    def _edges(self, node: Node, has_ends: bool) -> list[float]:
        """Return the finite edges of a quantity's intervals, or none if it has just one.

        With `has_ends`, its file gives the outer two.
        """
        if has_ends:
            return [node.spans[0][0], *(high for _, high in node.spans)]
        if len(node.states) == 1:
            return []
        edges = numbers_of(bounded(node.spans))
        reach = self._reach(node)
        low, high = node.kept_within
        edges[0] = low if -math.inf < low < edges[1] else min(edges[0], reach[0])
        edges[-1] = high if edges[-2] < high < math.inf else max(edges[-1], reach[1])
        return edges

    def _reach(self, node: Node) -> Span:
        """Return round numbers between which nearly all of a quantity's prior lies, if that is known."""
        curve = None if self._priors is None else self._priors.curve(node.id)
        if curve is None:
            return math.inf, -math.inf
        low, high = curve.quantiles([_TAIL, 1 - _TAIL]).tolist()
        if not math.isfinite(high - low):
            return math.inf, -math.inf
        step = 10.0 ** math.floor(math.log10(high - low) - 1) if low < high else 1.0
        return float(f"{math.floor(low / step) * step:.12g}"), float(f"{math.ceil(high / step) * step:.12g}")

    @cached_property
    def _priors(self) -> Beliefs | None:
        try:
            return Engine(self._export.network).infer({})
        except BayesError:  # A network without an answer can be exported all the same.
            return None
