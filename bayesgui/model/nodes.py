"""The nodes of a network, checked to fit together."""

from collections.abc import Iterable, Iterator, Mapping, ValuesView
from functools import cached_property
from graphlib import CycleError
from typing import Any

from bayesgui.errors import BayesError, NoNumbers, did_you_mean
from bayesgui.graph.dag import Arc, Dag
from bayesgui.model import diagram, node_checks, staging
from bayesgui.model.causal_roles import CausalRole
from bayesgui.model.definitions.base import Kind
from bayesgui.model.definitions.quantity import EVERYTHING
from bayesgui.model.limits import check_network_size
from bayesgui.model.node import Id, Node, commonest
from bayesgui.model.timeline import (
    DEFAULT_TIMELINE,
    Timeline,
    Timing,
    at_step,
    drawn_id,
    lag_of,
    step_of,
)


class Nodes(Mapping[Id, Node]):
    """The mathematics of a network: uniquely named, acyclic, with tables that fit.

    With `limited_memory`, a decision knows only its parents. Otherwise it also remembers the earlier
    decisions and all that they knew. `known_dag` is reused if it has the same arcs. Nodes that do not fit
    together raise BayesError.

    With a `risk_tolerance` R, decisions maximise the expected value of -R exp(-total / R), and are valued by
    the certainty equivalent. A positive R is averse to risk, and a negative one seeks it.

    With `is_graph`, only names and arcs count. Any numbers are kept for later, and nothing may show them.

    If it `has_time`, it also gives a node for the id of each later stage and of each delayed parent, as
    `staging` makes them, and takes an edited stage back. Those are not among its keys or its values.
    `dag` has the ordinary arcs of any stage.
    """

    def __init__(
        self,
        nodes: Iterable[Node] = (),
        known_dag: Dag | None = None,
        limited_memory: bool = False,
        is_graph: bool = False,
        timeline: Timeline = DEFAULT_TIMELINE,
        risk_tolerance: float | None = None,
    ) -> None:
        node_checks.check_risk_tolerance(risk_tolerance)
        self.risk_tolerance = risk_tolerance
        self.limited_memory = limited_memory
        self.is_graph = is_graph
        by_id = {node.id: node for node in nodes}
        self._by_id = by_id
        self.timeline = timeline
        self.has_time = any(node.timing is not Timing.OUTSIDE for node in by_id.values())
        self._shown: dict[Id, Node] = {}  # These are the stages and delayed parents that were asked for.
        check_network_size(len(by_id), sum(stage.definition.size for stage in self.all_stages()))
        self.by_name: Mapping[str, Node] = {node.name: node for node in by_id.values()}
        if len(self.by_name) < len(by_id):
            name = commonest(node.name for node in by_id.values())
            raise BayesError(f"There is already a node named “{name}”.")
        self.decisions = [node.id for node in by_id.values() if node.kind is Kind.DECISION]
        self.utilities = [node.id for node in by_id.values() if node.kind is Kind.UTILITY]
        if self.has_time:
            node_checks.check_time(by_id, timeline)
        # A plain dictionary is quicker to look things up in.
        lookup = self if self.has_time else by_id
        node_checks.check_definitions(lookup, self.all_stages(), is_graph)
        node_checks.check_decision_count(len(self.decisions))
        if self.utilities:
            node_checks.check_arcs(lookup, self.all_stages())
        parents = {node.id: node.parents for node in by_id.values()}
        if self.has_time:
            for node in by_id.values():
                parents[node.id] = tuple(parent for parent in node.all_parents if not lag_of(parent))
        try:
            self.dag: Dag = known_dag if known_dag and known_dag.parents == parents else Dag(parents)
        except CycleError as error:
            raise self.cycle_error(error.args[1]) from None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Nodes):
            return NotImplemented
        return self.rules == other.rules and self._by_id == other._by_id

    @property
    def drawn(self) -> "Nodes":
        """The nodes as they are drawn, which are these unless they are the flat nodes of a time model."""
        return self

    @property
    def rules(self) -> dict[str, Any]:
        """What holds for all the nodes together, by the names that the constructor takes."""
        return {
            "limited_memory": self.limited_memory,
            "is_graph": self.is_graph,
            "timeline": self.timeline,
            "risk_tolerance": self.risk_tolerance,
        }

    @property
    def decision_rules(self) -> dict[str, Any]:
        """The rules that say how decisions are made, which any diagram that stands for this one must keep."""
        return {"limited_memory": self.limited_memory, "risk_tolerance": self.risk_tolerance}

    def __getitem__(self, key: Id) -> Node:
        try:
            return self._by_id[key]
        except KeyError:
            return self._shown.get(key) or self._shown.setdefault(key, self._stage_or_earlier(key))

    def _stage_or_earlier(self, key: Id) -> Node:
        node = self._by_id[drawn_id(key)]
        if step_of(key) < 0:
            return staging.earlier_node(node, lag_of(key), self.timeline)
        for stage in node.later:
            if stage.start == step_of(key):
                return staging.stage_node(node, stage)
        raise KeyError(key)

    def __contains__(self, key: object) -> bool:
        if key in self._by_id:
            return True
        return self.has_time and isinstance(key, int) and self.get(key) is not None

    def __iter__(self) -> Iterator[Id]:
        return iter(self._by_id)

    def __len__(self) -> int:
        return len(self._by_id)

    def values(self) -> ValuesView[Node]:
        return self._by_id.values()

    def stages(self, key: Id) -> list[Node]:
        """Return a drawn node, which is its own first stage, and then its later stages."""
        node = self[key]
        return [node, *(self[at_step(key, stage.start)] for stage in node.later)]

    def all_stages(self) -> Iterable[Node]:
        """Return the stages of every node. Without time, those are just the nodes."""
        if not self.has_time:
            return self.values()
        return [stage for key in self for stage in self.stages(key)]

    def stage_at(self, key: Id, step: int) -> Node:
        """Return the stage that defines a drawn node at this step."""
        for stage in reversed(self[key].later):
            if stage.start <= step:
                return self[at_step(key, stage.start)]
        return self[key]

    def readers(self, key: Id) -> list[tuple[Node, int]]:
        """Return each stage that has a drawn node as a parent, delayed or not, with that parent's axis."""
        stages = self.all_stages() if self.has_time else map(self.__getitem__, self.dag.children[key])
        return [
            (stage, axis)
            for stage in stages
            for axis, parent in enumerate(stage.parents)
            if drawn_id(parent) == key
        ]

    @cached_property
    def delayed_arcs(self) -> list[Arc]:
        """The arcs from earlier steps. The tail of each is an `earlier` id, and its head a drawn id."""
        if not self.has_time:
            return []
        return [(parent, node.id) for node in self.values() for parent in node.all_parents if lag_of(parent)]

    @property
    def is_diagram(self) -> bool:
        """Whether it is an influence diagram, and not chance alone."""
        return bool(self.decisions or self.utilities)

    @property
    def has_best_options(self) -> bool:
        """Whether there are decisions, and utilities to judge them by."""
        return bool(self.decisions and self.utilities)

    @cached_property
    def quantities(self) -> list[Id]:
        return [node.id for node in self.values() if node.is_quantity]

    @cached_property
    def numeric(self) -> list[Id]:
        """The nodes whose states stand for numbers or intervals, quantities among them."""
        return [node.id for node in self.values() if node.spans]

    @cached_property
    def constants(self) -> list[Id]:
        """The quantities that are just a number."""
        return [key for key in self.quantities if self[key].is_constant]

    @cached_property
    def limited(self) -> list[Id]:
        """The quantities that are kept within a range."""
        return [key for key in self.quantities if self[key].kept_within != EVERYTHING]

    @cached_property
    def is_hybrid(self) -> bool:
        """Whether some node has no table, so that inference has to deal with continuous values."""
        return not all(node.definition.has_table for node in self.all_stages())

    def check_has_numbers(self) -> None:
        """Raise NoNumbers if this is a graph."""
        if self.is_graph:
            raise NoNumbers

    def with_role(self, role: CausalRole) -> frozenset[Id]:
        return frozenset(node.id for node in self._with_roles if role in node.roles)

    @cached_property
    def _with_roles(self) -> list[Node]:
        """The few nodes that have a causal role. The menus ask for them at each step of a drag."""
        return [node for node in self.values() if node.roles]

    @cached_property
    def chances(self) -> list[Id]:
        return [node.id for node in self.values() if node.kind is Kind.CHANCE]

    @cached_property
    def faults(self) -> list[Id]:
        return [node.id for node in self.values() if node.faulty]

    @cached_property
    def checks(self) -> list[Id]:
        return [node.id for node in self.values() if node.cost is not None]

    @cached_property
    def decision_order(self) -> list[Id]:
        """The decisions in the order in which they are made, or as listed where no path says which is first.

        With limited memory, the order has no bearing on what a decision knows.
        """
        if not self.decisions:
            return []
        return [key for key in self.dag.listed_order() if self[key].kind is Kind.DECISION]

    @cached_property
    def remembering(self) -> Dag:
        """The graph with a further arc into each decision from all that it remembers."""
        if self.limited_memory or len(self.decisions) < 2:
            return self.dag
        return diagram.with_memory(self.dag, self.decision_order)

    def earlier_knowledge(self) -> dict[Id, list[Id]]:
        """Return what each decision could know only by remembering, for those where there is anything."""
        with_memory = self.with_rules(limited_memory=False) if self.limited_memory else self
        knowledge = {}
        for key in self.decision_order:
            remembered = [
                known for known in with_memory.remembering.parents[key] if known not in self[key].parents
            ]
            if remembered:
                knowledge[key] = remembered
        return knowledge

    def utility_weights(self, keys: Iterable[Id] | None = None) -> dict[Id, float]:
        """Return the weight of each table of utilities in the sum of these nodes, or else in the total."""
        if keys is None:
            keys = (key for key in self.utilities if not self.dag.children[key])
        return diagram.utility_weights(self, self.dag, keys)

    def updated(self, *nodes: Node) -> "Nodes":
        """Return a copy with these nodes added, or put in place of those with the same id."""
        return self.rebuilt([*self.values(), *nodes])

    def rebuilt(self, nodes: Iterable[Node]) -> "Nodes":
        """Return just these nodes. Stages go into their drawn nodes, and timings follow the arcs."""
        drawn = staging.with_timings_settled(staging.folded(nodes))
        return Nodes(drawn.values(), self.dag, **self.rules)

    def with_rules(self, nodes: Iterable[Node] | None = None, **rules: Any) -> "Nodes":
        """Return a copy with some other `rules`, and perhaps other nodes."""
        drawn = self.values() if nodes is None else staging.folded(nodes).values()
        return Nodes(drawn, self.dag, **(self.rules | rules))

    def named(self, name: str) -> Node:
        """Return the node of this name. Raise BayesError if there is none."""
        if name not in self.by_name:
            raise BayesError(f"There is no node “{name}”.{did_you_mean(name, self.by_name)}")
        return self.by_name[name]

    def path_text(self, path: Iterable[Id]) -> str:
        """Return the nodes' labels with arrows between them."""
        return " → ".join(self[key].label for key in path)

    def cycle_error(self, cycle: Iterable[Id]) -> BayesError:
        return BayesError(f"Arcs cannot form a cycle: {self.path_text(cycle)}")


class Cycle(BayesError):
    """A new arc would close a cycle. As an arc from the previous step, it would not."""

    def __init__(self, message: str, arc: Arc) -> None:
        super().__init__(message)
        self.arc = arc


def check_no_cycle(nodes: Nodes, arc: Arc) -> None:
    """Raise Cycle if a new arc between drawn nodes would close one. A delayed arc never does."""
    if not lag_of(arc[0]) and (cycle := nodes.dag.cycle_closed_by(arc)):
        raise Cycle(str(nodes.cycle_error(cycle)), arc)
