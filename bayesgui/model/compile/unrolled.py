"""A time model's nodes with a copy for each step. A copy is made only when something asks for it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, ValuesView
from dataclasses import replace
from functools import cached_property

from bayesgui.errors import BayesError, did_you_mean
from bayesgui.formulas.tree import Number, call
from bayesgui.graph.dag import Dag
from bayesgui.model.compile.summing import summed_axes, written_out
from bayesgui.model.definitions.base import Definition, Kind
from bayesgui.model.definitions.quantity import EVERYTHING
from bayesgui.model.definitions.utility_formula import UtilityFormula
from bayesgui.model.node import Id, Node
from bayesgui.model.nodes import Nodes
from bayesgui.model.tables import Utility
from bayesgui.model.timeline import DEFAULT_TIMELINE, Timing, at_step, drawn_id, every_step, step_of

_NUMBERED = re.compile(r"(.*_)([1-9][0-9]{0,8})", re.DOTALL)


class Unrolled(Nodes):
    """The flat nodes of a time model: those outside time, then each step's, then those at the end.

    Making it, looking a node up by id or name, and the lists of kinds cost nothing that grows with the
    steps' number. `values` and `dag` do, so only a worker may ask for them.
    """

    def __init__(self, drawn: Nodes) -> None:
        self._drawn = drawn
        self.limited_memory = drawn.limited_memory
        self.risk_tolerance = drawn.risk_tolerance
        self.is_graph = drawn.is_graph
        self.timeline = DEFAULT_TIMELINE
        self.has_time = False
        self.steps = drawn.timeline.steps
        self.outside, self.in_time, self.at_end = (
            [node.id for node in drawn.values() if node.timing is timing] for timing in Timing
        )
        self.decisions = self._copies_of(drawn.decisions)
        self.by_name = _ByName(self)
        self._prefixes = _prefixes(drawn, self.in_time)
        self._made: dict[Id, Node] = {}

    @property
    def drawn(self) -> Nodes:
        return self._drawn

    def __getitem__(self, key: Id) -> Node:
        node = self._made.get(key)
        if node is None:
            if key not in self:
                raise KeyError(key)
            node = self._made.setdefault(key, self._copy(key))
        return node

    def __contains__(self, key: object) -> bool:
        if not isinstance(key, int) or drawn_id(key) not in self.drawn:
            return False
        return 0 <= step_of(key) < (self.steps if drawn_id(key) in self._prefixes else 1)

    def __iter__(self) -> Iterator[Id]:
        yield from self.outside
        for step in range(self.steps):
            for key in self.in_time:
                yield at_step(key, step)
        yield from self.at_end

    def __len__(self) -> int:
        return len(self.drawn) + (self.steps - 1) * len(self.in_time)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Unrolled):
            return self.drawn == other.drawn
        return super().__eq__(other)

    def values(self) -> ValuesView[Node]:
        return self._by_id.values()

    @cached_property
    def _by_id(self) -> dict[Id, Node]:  # type: ignore[override]
        return {key: self[key] for key in self}

    @cached_property
    def dag(self) -> Dag:  # type: ignore[override]
        return Dag({key: self.parents_of(key) for key in self})

    @cached_property
    def utilities(self) -> list[Id]:  # type: ignore[override]
        return self._copies_of(self.drawn.utilities)

    @cached_property
    def decision_order(self) -> list[Id]:
        """The order of the decisions. It needs the arcs of all the steps only if some are at every step."""
        if len(self.decisions) == len(self.drawn.decisions):
            return self.drawn.decision_order
        return super().decision_order

    @property
    def is_diagram(self) -> bool:
        return self.drawn.is_diagram

    @cached_property
    def is_hybrid(self) -> bool:
        return self.drawn.is_hybrid

    @cached_property
    def quantities(self) -> list[Id]:
        return self._copies_of(self.drawn.quantities)

    @cached_property
    def constants(self) -> list[Id]:
        # A start that is just a number makes a constant copy, whatever stages follow it.
        return self._copies_with(lambda stage: replace(stage, later=()).is_constant)

    @cached_property
    def limited(self) -> list[Id]:
        return self._copies_with(lambda stage: stage.is_quantity and stage.kept_within != EVERYTHING)

    def _copies_with(self, is_wanted: Callable[[Node], bool]) -> list[Id]:
        """Return the copies whose stage is wanted, without making any."""
        stages = {stage.id for stage in self.drawn.all_stages() if is_wanted(stage)}
        return [key for key in self._copies_of(map(drawn_id, stages)) if self.stage_of(key).id in stages]

    @cached_property
    def chances(self) -> list[Id]:
        return self._copies_of(self.drawn.chances)

    @cached_property
    def faults(self) -> list[Id]:
        return self._copies_of(self.drawn.faults)

    @cached_property
    def checks(self) -> list[Id]:
        return self._copies_of(self.drawn.checks)

    @cached_property
    def _with_roles(self) -> list[Node]:
        return [self[key] for key in self._copies_of(node.id for node in self.drawn.values() if node.roles)]

    def stage_of(self, key: Id) -> Node:
        """Return the drawn node, or the later stage of it, that defines a copy."""
        return self.drawn.stage_at(drawn_id(key), step_of(key))

    def parents_of(self, key: Id) -> tuple[Id, ...]:
        """Return a copy's parents. One at the end reads the last step, and every step of what it totals."""
        stage = self.stage_of(key)
        if stage.definition.has_totals:
            return self._parents_of_total(stage)
        step = self.steps - 1 if stage.timing is Timing.END else step_of(key)
        return tuple(
            at_step(parent, step) if drawn_id(parent) in self._prefixes else parent
            for parent in stage.parents
        )

    def _parents_of_total(self, node: Node) -> tuple[Id, ...]:
        repeated = self._repeated_axes(node)
        parents: list[Id] = []
        for axis, parent in enumerate(node.parents):
            copies = every_step(parent, self.steps if parent in self._prefixes else 1)
            parents += copies if axis in repeated else copies[-1:]
        return tuple(parents)

    def _repeated_axes(self, node: Node) -> frozenset[int]:
        """Return the parents in time that stand inside a node's totals."""
        return frozenset(axis for axis in summed_axes(node.formula) if node.parents[axis] in self._prefixes)

    def name_of(self, key: Id) -> str:
        """Return a copy's name, as scripts have it: X, X_1, X_2 and so on."""
        step = step_of(key)
        return f"{self._prefixes[drawn_id(key)]}{step}" if step else self.drawn[key].name

    def id_named(self, name: str) -> Id | None:
        """Return the id of the copy with this name, if there is one."""
        if name in self.drawn.by_name:
            return self.drawn.by_name[name].id
        match = _NUMBERED.fullmatch(name)
        if match and match[1] in self._by_prefix and int(match[2]) < self.steps:
            return at_step(self._by_prefix[match[1]], int(match[2]))
        return None

    def named(self, name: str) -> Node:
        node = self._named.get(name)
        if node is not None:
            return node
        key = self.id_named(name)
        if key is not None:
            return self._named.setdefault(name, self[key])
        match = _NUMBERED.fullmatch(name)
        if match and match[1] in self._by_prefix:
            last = self.name_of(at_step(self._by_prefix[match[1]], self.steps - 1))
            raise BayesError(f"There is no node “{name}”. Steps count from 0, and the last is {last}.")
        raise BayesError(f"There is no node “{name}”.{did_you_mean(name, self.drawn.by_name)}")

    @cached_property
    def _named(self) -> dict[str, Node]:
        return {}

    @cached_property
    def _by_prefix(self) -> dict[str, Id]:
        return {prefix: key for key, prefix in self._prefixes.items()}

    def _copies_of(self, keys: Iterable[Id]) -> list[Id]:
        """Return all the copies of these drawn nodes, in the order of the flat nodes."""
        wanted = set(keys)
        by_node = [every_step(key, self.steps) for key in self.in_time if key in wanted]
        return [
            *(key for key in self.outside if key in wanted),
            *(copy for step in zip(*by_node, strict=True) for copy in step),
            *(key for key in self.at_end if key in wanted),
        ]

    def _copy(self, key: Id) -> Node:
        stage = self.stage_of(key)
        if stage.timing is Timing.OUTSIDE:
            return stage
        copy = replace(stage, id=key, parents=self.parents_of(key), later=(), timing=Timing.OUTSIDE)
        timeline = self.drawn.timeline
        if stage.definition.has_totals:
            return replace(copy, definition=written_out(stage.formula, self._repeated_axes(stage), timeline))
        if stage.timing is Timing.END:
            return copy
        step = step_of(key)
        definition = stage.definition
        if stage.kind is Kind.UTILITY and timeline.discount:
            definition = _scaled(definition, timeline.weight(step))
        title = f"{stage.label} ({timeline.step_in_words(step)})"
        return replace(copy, name=self.name_of(key), title=title, definition=definition)


class _ByName(Mapping[str, Node]):
    """The copies by name, which are found without listing them."""

    def __init__(self, nodes: Unrolled) -> None:
        self._nodes = nodes

    def __getitem__(self, name: str) -> Node:
        key = self._nodes.id_named(name)
        if key is None:
            raise KeyError(name)
        return self._nodes[key]

    def __iter__(self) -> Iterator[str]:
        return map(self._nodes.name_of, self._nodes)

    def __len__(self) -> int:
        return len(self._nodes)


def _prefixes(drawn: Nodes, in_time: list[Id]) -> dict[Id, str]:
    """Return what stands before the step in each node's names: X_, or X__ if another node is named X_1."""
    taken = {match[1] for match in map(_NUMBERED.fullmatch, drawn.by_name) if match}
    prefixes = {}
    for key in in_time:
        prefix = f"{drawn[key].name}_"
        while prefix in taken:
            prefix += "_"
        taken.add(prefix)
        prefixes[key] = prefix
    return prefixes


def _scaled(utility: Definition, factor: float) -> Definition:
    """Return a utility times a factor. A sum of others stays as it is, since those are scaled."""
    if isinstance(utility, UtilityFormula) and not utility.weighs_utilities:
        return replace(utility, expressions=tuple(call("*", Number(factor), e) for e in utility.expressions))
    if isinstance(utility, Utility) and not utility.sums_utilities:
        return Utility(utility.values * factor)
    return utility
