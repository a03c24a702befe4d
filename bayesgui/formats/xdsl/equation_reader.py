"""Reads GeNIe's equation nodes as quantities."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace

from bayesgui.errors import BayesError
from bayesgui.formats.equations.building import (
    call,
    is_call,
    names_in,
    number,
    number_in,
    quoted,
    rewritten,
    substituted,
)
from bayesgui.formats.equations.defining import define
from bayesgui.formats.equations.parsing import parse
from bayesgui.formats.equations.reading import holds_draw, translated
from bayesgui.formats.equations.rows import with_rows_for_choices
from bayesgui.formats.file_numbers import reals
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax.markup import Element
from bayesgui.formats.xdsl.keeping import keep_state_ids
from bayesgui.formats.xdsl.language import GENIE
from bayesgui.formats.xdsl.patching.keeper import Keeper, Keepers
from bayesgui.formats.xdsl.texts import is_true
from bayesgui.formulas.syntax import Syntax
from bayesgui.model import Quantity
from bayesgui.model.carried import Aspect
from bayesgui.model.definitions.quantity import EVERYTHING
from bayesgui.model.numeric import Span, spans_from

UNIT_PROPERTY = "unit"
_ASSIGNMENT = re.compile(r"\s*(\w+)\s*=(.*)", re.DOTALL)
_UNNAMED_INTERVAL = re.compile(r"State[0-9]+")


class EquationReader:
    """Reads the equation nodes of one file. `elements` has every node of that file, by its id."""

    def __init__(self, root: Element, elements: Mapping[str, Element], keepers: Keepers) -> None:
        self._elements = elements
        self._keepers = keepers
        self._into = keepers.into
        self._rejects_outliers = is_true(root.get("rejectoutliers"))
        self._is_ours = root.first("extensions/genie[@app='bayesgui']") is not None

    def declare(self, name: str, element: Element) -> Sketch:
        """Add a quantity, with the intervals by which its children's tables see it."""
        intervals = element.all("discretization/interval")
        if not intervals:
            return self._into.declare_quantity(name)
        low, high = _bounds(element)
        edges = [low, *reals([interval.need("upper") for interval in intervals], endless=True).tolist()]
        # Unless it is rejected, a value beyond the bounds counts in the outermost interval.
        if low > edges[1] or (low < edges[1] and not self._rejects_outliers):
            edges[0] = -math.inf
        if edges[-2] < edges[-1] and not (self._rejects_outliers and high == edges[-1]):
            edges[-1] = math.inf
        if edges != sorted(edges):
            raise BayesError("The edges of its intervals must rise.")
        if edges == list(EVERYTHING):
            return self._into.declare_quantity(name)
        labels = [interval.get("label", "") for interval in intervals]
        is_named = not all(map(_UNNAMED_INTERVAL.fullmatch, labels))
        sketch = self._into.declare_quantity(name, spans_from(edges, len(intervals)), labels * is_named)
        self._keep_intervals(sketch, intervals, is_named)
        return sketch

    def _keep_intervals(self, sketch: Sketch, intervals: list[Element], is_named: bool) -> None:
        if is_named:
            keep_state_ids(self._keepers, sketch, [interval.get("label", "") for interval in intervals])
        for index, interval in enumerate(intervals):
            keeper = self._keepers.claim(interval, sketch.state(index), "interval")
            keeper.take("upper")
            if not is_named:
                keeper.expect("label", f"State{index}", Aspect.STATE_NAMES)
            keeper.take("label")

    def define(self, sketch: Sketch, element: Element, parents: Mapping[str, Sketch]) -> None:
        """Give a quantity its formula. `parents` has them by their ids in the file."""
        bounds = _bounds(element)
        kept_within = bounds if self._rejects_outliers else EVERYTHING
        syntax = self._syntax(element, parents)
        define(self._into, sketch, [syntax], names=parents, unit=_unit(element), kept_within=kept_within)
        quantity = sketch.formula
        assert isinstance(quantity, Quantity)
        low, high = bounds
        role = "limits" if self._rejects_outliers else "bounds"
        if quantity.constant is not None and -math.inf < low <= quantity.constant <= high < math.inf:
            quantity = replace(quantity, slider=bounds if low < high else None)
            role = "limits" if self._rejects_outliers else "slider"
        elif bounds != kept_within and not self._is_ours:
            self._into.remarks.add(
                "As when GeNIe samples, bounds do not limit the values", element.need("id")
            )
        sketch.formula = with_rows_for_choices(quantity)
        self._keep(self._keepers.of(element), sketch, role)

    def _keep(self, keeper: Keeper, sketch: Sketch, role: str) -> None:
        """Claim an equation's parts. `role` is the host of its bounds, which tells what they mean."""
        element = keeper.element
        definition = keeper.expect_child("definition")
        assert definition is not None
        keeper.says("equation", (definition.element.text or "").partition("=")[2], Aspect.DEFINITION)
        definition.take("lower", "upper")
        for name in ("lower", "upper"):
            value = definition.element.get(name)
            place = f"{role} {'unset' if value is None else 'set'} {name}"
            self._into.carry(sketch.id, place, value or "", Aspect.BOUNDS, Aspect.SPANS)
        intervals = element.all("discretization/interval")
        if intervals and intervals[0] in self._keepers.claimed:
            for discretization in element.all("discretization"):
                keeper.inner(discretization)
            keeper.says("top", intervals[-1].need("upper"), Aspect.BOUNDS, Aspect.SPANS)
        for count, unit in enumerate(element.all(f"property[@id='{UNIT_PROPERTY}']")):
            if count == 0 and _unit(element):
                inner = keeper.inner(unit)
                inner.take("id")
                inner.expect_text(_unit(element), Aspect.UNIT)
            else:
                self._keepers.dependencies[unit] = (Aspect.UNIT,)

    def _syntax(self, element: Element, parents: Mapping[str, Sketch]) -> Syntax:
        assignment = _ASSIGNMENT.fullmatch(element.plain("definition"))
        if assignment is None or assignment[1] != element.need("id"):
            raise BayesError(f"Its definition must begin with “{element.need('id')}=”.")
        # A parent with named states is worth its state's index.
        indexes = {
            name: call("#", Syntax("name", name)) for name, parent in parents.items() if not parent.spans
        }
        syntax = translated(substituted(parse(assignment[2], GENIE), indexes), GENIE)
        if not self._is_ours:
            syntax = rewritten(syntax, _with_ends_in_order)
        return rewritten(syntax, lambda piece: self._by_states(piece, parents))

    def _by_states(self, piece: Syntax, parents: Mapping[str, Sketch]) -> Syntax:
        """Test a parent's state by its name, and give a choice an option for each state."""
        if is_call(piece, "choose") and is_call(piece.arguments[0], "position"):
            index, *options = piece.arguments
            if index.arguments[0].text not in parents:
                return piece
            count = max(len(parents[index.arguments[0].text].states), 2)
            return call("choose", index, *[*options, *[number(0)] * count][:count])
        if is_call(piece, "=", "!="):
            for subject, other in (piece.arguments, piece.arguments[::-1]):
                is_index = is_call(subject, "position")
                node = subject.arguments[0] if is_index else subject
                parent = parents.get(node.text) if node.kind == "name" else None
                if parent is None:
                    continue
                if other.kind == "quoted":
                    return self._test(piece.text, node, parent, other.text)
                if is_index and number_in(other) in range(len(parent.states)):
                    return call(piece.text, node, quoted(parent.states[int(number_in(other) or 0)]))
        return piece

    def _test(self, sign: str, node: Syntax, parent: Sketch, state_id: str) -> Syntax:
        """Return the test of whether a parent is in the state with this id."""
        if parent.is_quantity:
            raise BayesError(f"“{node.text}” is a number, and cannot be compared with “{state_id[:80]}”.")
        ids = [state.get("id") for state in self._elements[node.text].all("state")]
        state = ids.index(state_id) if state_id in ids else parent.index(state_id)
        return call(sign, node, quoted(parent.states[state]))


def _with_ends_in_order(piece: Syntax) -> Syntax:
    """Let the ends of a Uniform cross where one is worked out, as in Uniform(0, 1 - x)."""
    if not is_call(piece, "Uniform") or any(map(holds_draw, piece.arguments)):
        return piece
    is_worked_out = any(end.kind == "applied" and names_in(end) for end in piece.arguments)
    if len(piece.arguments) != 2 or not is_worked_out:
        return piece
    return call("Uniform", call("min", *piece.arguments), call("max", *piece.arguments))


def _bounds(element: Element) -> Span:
    definition = element.first("definition")
    if definition is None:
        raise BayesError("It has no definition.")
    low, high = reals(
        [definition.get("lower", "-inf"), definition.get("upper", "inf")], endless=True
    ).tolist()
    return low, high


def _unit(element: Element) -> str:
    """Return the unit, which GeNIe keeps for us as a user's property, or "" if there is no usable one."""
    unit = " ".join(element.words(f"property[@id='{UNIT_PROPERTY}']"))
    return unit if len(unit) <= 40 else ""
