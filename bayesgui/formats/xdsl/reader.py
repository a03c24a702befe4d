"""Reads an XDSL file. A plate becomes a time model, and submodels become groups."""

import re

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formats.assembly import Assembly
from bayesgui.formats.file_numbers import Order, reals, reals_in, whole
from bayesgui.formats.identifiers import is_made_from
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax import markup
from bayesgui.formats.syntax.markup import Element
from bayesgui.formats.xdsl import cases, diagnosis, keeping, time_mark, utility_expressions
from bayesgui.formats.xdsl.equation_reader import EquationReader
from bayesgui.formats.xdsl.looks import LookReader
from bayesgui.formats.xdsl.patching.keeper import Keepers
from bayesgui.model import Kind, NoisyMax, Timeline, Timing, WeightedSum
from bayesgui.model.carried import Aspect, Owner
from bayesgui.model.limits import MAX_LAG
from bayesgui.model.numeric import spans_from
from bayesgui.model.timeline import drawn_id

SIGNATURE = re.compile(r"<smile[\s>]", re.IGNORECASE)

_KINDS = dict.fromkeys(("cpt", "deterministic", "noisymax", "equation"), Kind.CHANCE)
_KINDS |= {"decision": Kind.DECISION, "utility": Kind.UTILITY, "mau": Kind.UTILITY, "maux": Kind.UTILITY}
_TIMINGS = dict.fromkeys(("", "normal", "contemporal", "anchor"), Timing.OUTSIDE)
_TIMINGS |= {"plate": Timing.EACH_STEP, "terminal": Timing.END}
_FEATURES = {"noisyadder": "a noisy-adder node"}


def read(text: str, into: Assembly) -> None:
    _XdslReader(markup.parse(text), into).read()


class _XdslReader:
    """Reads one file. Each temporal table of a node in the plate becomes a later stage."""

    def __init__(self, root: Element, into: Assembly) -> None:
        self._root = root
        self._into = into
        self._elements = {element.need("id"): element for element in root.all("nodes/*")}
        self._keepers = Keepers(into)
        self._equations = EquationReader(root, self._elements, self._keepers)
        self._mark = time_mark.take(root)
        # An anchor is a parent only in the first time slice.
        self._anchors = {
            name for name, element in self._elements.items() if element.get("dynamic") == "anchor"
        }
        by_agrum = any("agrum" in genie.get("app", "").lower() for genie in root.all("extensions/genie"))
        self._order = Order.FIRST_PARENT_FASTEST if by_agrum else Order.USUAL

    def read(self) -> None:
        root = self._root
        into = self._into
        for element in root.all("nodes/*"):
            self._declare(element)
        self._read_timeline()
        has_time = any(sketch.timing is Timing.EACH_STEP for sketch in into.sketches.values())
        keeping.keep_root(root, self._keepers, has_time)
        for name, element in self._elements.items():
            into.at(element.line, name)
            keeping.keep_node(self._keepers.of(element), into.sketches[name])
            self._define(into.family(name, element.words("parents")), element, element)
        self._read_later_stages()
        diagnosis.read(root, self._keepers)
        cases.read(root, self._elements, self._mark.findings, self._keepers)
        time_mark.undo_additions(self._mark, into)
        self._remark_on_repeated_tables()
        if self._order is not Order.USUAL:
            into.remarks.add(
                "aGrUM wrote this file, so its tables are read with the first parent changing fastest"
            )
            if any(len(sketch.parents) > 1 for sketch in into.sketches.values()):
                into.losses.add("An export has its tables in GeNIe's order, which aGrUM reads wrongly")
        self._remark_on_earlier_utilities()
        into.title = root.get("id", "")
        looks = LookReader(self._keepers, self._elements, self._mark.discounting)
        for genie in root.all("extensions/genie"):
            looks.read(genie)
        self._keepers.carry_the_rest()

    def _declare(self, element: Element) -> None:
        into = self._into
        name = element.need("id")
        into.at(element.line, name)
        if element.tag not in _KINDS:
            raise into.unsupported(_FEATURES.get(element.tag, f"a node of the kind “{element.tag}”"))
        temporal_type = element.get("dynamic", "")
        if temporal_type not in _TIMINGS:
            raise into.unsupported(f"a node of the temporal type “{temporal_type[:40]}”")
        if element.tag == "equation":
            sketch = self._equations.declare(name, element)
        else:
            sketch = self._declare_with_states(name, element)
        sketch.timing = _TIMINGS[temporal_type]
        self._keepers.claim(element, sketch.id, "node")

    def _declare_with_states(self, name: str, element: Element) -> Sketch:
        into = self._into
        states = [_state_name(state) for state in element.all("state")]
        numbers = reals(element.words("intervals") or element.words("pointvalues"), endless=True).tolist()
        spans = spans_from(numbers, len(states) or len(numbers) - 1) if numbers else ()
        sketch = into.declare(name, states or [""] * len(spans), spans, _KINDS[element.tag])
        if sketch.kind is not Kind.UTILITY:
            keeping.keep_states(self._keepers, sketch, element.all("state"))
        return sketch

    def _read_timeline(self) -> None:
        into = self._into
        if all(sketch.timing is not Timing.EACH_STEP for sketch in into.sketches.values()):
            for sketch in into.sketches.values():
                sketch.timing = Timing.OUTSIDE
            return
        dynamic = self._root.first("dynamic")
        into.at(0 if dynamic is None else dynamic.line)
        slices = 1 if dynamic is None else whole(dynamic.get("numslices", "10").strip())
        into.timeline = Timeline(max(slices, 1), self._mark.step_name, self._mark.discount)

    def _read_later_stages(self) -> None:
        into = self._into
        tables: dict[str, dict[int, Element]] = {name: {} for name in self._elements}
        turns = {name: turn for turn, name in enumerate(self._elements)}
        hosts: list[tuple[Owner, str]] = []
        written_order = []
        for table in self._root.all("dynamic/*"):
            into.at(table.line, table.need("id"))
            sketch = into.find(table.need("id"))
            order = whole(table.get("order", "1").strip())
            if sketch.timing is not Timing.EACH_STEP:
                raise BayesError(f"“{sketch.name}” has a temporal table, but is not in the plate.")
            if not 1 <= order <= MAX_LAG:
                raise BayesError(f"The order of a temporal table must be from 1 to {MAX_LAG}, not {order}.")
            if tables[sketch.name].setdefault(order, table) is not table:
                raise BayesError(f"“{sketch.name}” has two temporal tables of order {order}.")
            self._keepers.claim(table, sketch.id, f"order{order}").take("id", "order")
            hosts.append((sketch.id, f"order{order}"))
            written_order.append(turns[sketch.name] * (MAX_LAG + 1) + order)
        self._keepers.keep_turns(hosts, written_order)
        for name, element in self._elements.items():
            if into.sketches[name].timing is Timing.EACH_STEP:
                self._define_stages(into.sketches[name], element, tables[name])

    def _define_stages(self, sketch: Sketch, element: Element, tables: dict[int, Element]) -> None:
        """Give a node in the plate a stage for each of its temporal tables, which come by their order.

        A table covers the ordinary parents but for anchors, and then the temporal ones of up to its order.
        """
        into = self._into
        into.at(element.line, sketch.name)
        parents = [parent for parent in sketch.parents if parent.name not in self._anchors]
        has_anchor = len(parents) < len(sketch.parents)
        if sketch.is_quantity and (tables or has_anchor):
            raise into.unsupported("an equation node that depends on an earlier time slice or an anchor")
        if has_anchor and 1 not in tables:
            if sketch.kind is not Kind.DECISION:
                raise BayesError(
                    f"“{sketch.name}” has an anchor as a parent, so it needs a table of order 1."
                )
            sketch.later[1] = sketch.at_step(1)
            sketch.later[1].parents = parents
        for order, table in sorted(tables.items()):
            into.at(table.line, sketch.name)
            if _KINDS.get(table.tag) is not sketch.kind or table.tag == "equation":
                raise BayesError(f"“{sketch.name}” cannot have a temporal table of the kind “{table.tag}”.")
            parents = [*parents, *(into.find(name).earlier(order) for name in table.words("parents"))]
            if len({parent.id for parent in parents}) < len(parents):
                raise BayesError(f"“{sketch.name}” cannot have the same parent twice.")
            sketch.later[order] = sketch.at_step(order)
            sketch.later[order].parents = parents
            self._define(sketch.later[order], element, table)
        has_several_orders = sum(bool(table.words("parents")) for table in tables.values()) > 1
        if has_several_orders and self._root.first("extensions/genie[@app='bayesgui']") is None:
            into.remarks.add(
                "Temporal parents of several orders are taken to be listed from the lowest order up",
                sketch.name,
            )
            self._keepers.of(element).says("orders", "", Aspect.FAMILY)

    def _remark_on_repeated_tables(self) -> None:
        """Remark on the temporal tables that only repeat the one before, and that no export of ours added."""
        if self._root.first("extensions/genie[@app='bayesgui']") is not None:
            return
        for table in self._root.all("dynamic/*"):
            sketch = self._into.find(table.need("id"))
            if whole(table.get("order", "1").strip()) > max(sketch.later, default=0):
                self._into.losses.add("Temporal tables that repeat the one before are left out", sketch.name)

    def _define(self, sketch: Sketch, element: Element, source: Element) -> None:
        """Give a node or a stage the numbers in `source`, after its parents. `element` declares the node."""
        into = self._into
        if source.tag == "mau":
            _define_sum(sketch, source)
        elif source.tag == "maux" and source is not element:
            raise into.unsupported("a utility whose expression depends on an earlier time slice")
        elif source.tag == "maux":
            utility_expressions.define(sketch, source.plain("expression"))
        elif source.tag == "equation":
            self._equations.define(sketch, element, {parent.name: parent for parent in sketch.parents})
        elif source.tag == "noisymax":
            sketch.table = _noisy_max(sketch, source)
        elif source.tag == "deterministic":
            places = {state.get("id", ""): i for i, state in enumerate(element.all("state"))}
            results = source.words("resultingstates")
            into.fill_results(
                sketch, [places[word] if word in places else sketch.index(word) for word in results]
            )
        elif text := source.plain("probabilities") or source.plain("utilities"):
            into.fill(sketch, reals_in(text), self._order)
        keeping.keep_table(self._keepers.of(source), sketch, self._order is Order.USUAL)

    def _remark_on_earlier_utilities(self) -> None:
        """Remark on the utilities in earlier slices, which neither a terminal sum nor any other takes in."""
        into = self._into
        sketches = into.sketches.values()
        in_plate = [sketch for sketch in sketches if sketch.timing is Timing.EACH_STEP]
        stages = [stage for sketch in in_plate for stage in (sketch, *sketch.later.values())]
        summed = {drawn_id(parent.id) for stage in stages for parent in stage.parents}
        for sketch in sketches:
            if sketch.timing is not Timing.END or not isinstance(sketch.table, WeightedSum):
                continue
            unsummed = [
                parent.name
                for parent in sketch.parents
                if parent.timing is Timing.EACH_STEP and parent.id not in summed
            ]
            if unsummed and into.timeline.steps > 1:
                into.remarks.add(
                    f"{sketch.name} reads only the last time slice. The expected utility adds to it "
                    "the earlier slices, as it does every utility that no sum takes in",
                    *unsummed,
                )


def _define_sum(sketch: Sketch, element: Element) -> None:
    weights = reals(element.words("weights")).tolist()
    if len(weights) != len(sketch.parents):
        raise BayesError(f"“{sketch.name}” needs {len(sketch.parents)} weights, not {len(weights)}.")
    sketch.table = WeightedSum(weights) if weights else None


def _state_name(state: Element) -> str:
    """Return a state's id, or its label if the id is just the label's legal form."""
    name = state.get("id", "")
    label = state.get("label", "")
    return label if label and is_made_from(name, label) else name


def _noisy_max(sketch: Sketch, element: Element) -> NoisyMax:
    """Read a noisy-MAX. The file lists each parent's rows in the order of its `strengths`."""
    sizes = sketch.sizes
    states = len(sketch.states)
    numbers = reals(element.words("parameters"))
    strengths = list(map(whole, element.words("strengths")))
    if numbers.size != (sum(sizes) + 1) * states:
        raise BayesError(f"“{sketch.name}” needs {(sum(sizes) + 1) * states} parameters, not {numbers.size}.")
    rows = numbers.reshape(-1, states).copy()
    start = 0
    for size in sizes:
        order = strengths[start : start + size] if strengths else list(range(size))
        if sorted(order) != list(range(size)):
            raise BayesError(f"The strengths of “{sketch.name}” do not list each state of each parent once.")
        rows[start : start + size] = rows[start : start + size][np.argsort(order)]
        start += size
    return NoisyMax(sizes, rows, range(states))
