"""The network as it is drawn and saved, and its answers to scripts' questions about the graph."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from bayesgui.errors import BayesError, did_you_mean
from bayesgui.graph import independence
from bayesgui.graph.dag import Arc
from bayesgui.graph.geometry import Point
from bayesgui.model.bends import Bend
from bayesgui.model.carried import Carried, Owner
from bayesgui.model.comparison import differences
from bayesgui.model.compile.flat import Flat, flat_of
from bayesgui.model.evidence import Evidence, intervened
from bayesgui.model.groups import Group, Nesting
from bayesgui.model.handover import Handover
from bayesgui.model.looks import Look, Note
from bayesgui.model.node import Id, Node
from bayesgui.model.nodes import Nodes
from bayesgui.model.provenance import Provenance
from bayesgui.model.watching import Watch
from bayesgui.wording import listed

Names = str | Iterable[str]

_DEFAULT_LOOK = Look()


@dataclass(frozen=True, repr=False)
class Network:
    """Everything that a file holds. Edits share what they leave alone, so `is` finds what changed.

    `evidence`, `scenarios` and `given` go by flat ids, each at one step. The rest go by drawn ids.
    """

    nodes: Nodes = field(default_factory=Nodes)
    looks: Mapping[Id, Look] = field(default_factory=dict)
    notes: Mapping[Id, Note] = field(default_factory=dict)
    evidence: Evidence = field(default_factory=dict)
    given: frozenset[Id] = frozenset()  # known for questions about paths, with no state chosen
    undirected: frozenset[Arc] = frozenset()  # learned arcs whose direction the cases could not tell
    scenarios: Mapping[str, Evidence] = field(default_factory=dict)
    title: str = ""
    description: str = ""
    provenance: Provenance = field(default_factory=Provenance)
    groups: Mapping[Id, Group] = field(default_factory=dict)
    watched: tuple[Watch, ...] = ()
    pushes: Mapping[Id, Point] = field(default_factory=dict)  # how far each item has made way for groups
    bends: Mapping[Arc, Bend] = field(default_factory=dict)  # of the arcs that were bent by hand
    handover: Handover = field(default_factory=Handover)
    carried: Mapping[Owner, Carried] = field(default_factory=dict)  # from another program's file

    def __repr__(self) -> str:
        return f"<Network {self.title!r} of {len(self.nodes)} nodes>"

    @cached_property
    def flat(self) -> Flat:
        """The nodes that are computed, and the map between their ids and the drawn ones."""
        return flat_of(self.nodes)

    @property
    def flattened(self) -> "Network":
        """The whole network under flat ids, to compute with or export. A plain network is its own.

        It must never take the drawn network's place: numbers return through `write_back`.
        """
        return self if self.flat.is_plain else self._under_flat_ids

    @cached_property
    def _under_flat_ids(self) -> "Network":
        return replace(self, nodes=self.flat.nodes)

    @cached_property
    def nesting(self) -> Nesting:
        return Nesting(self.groups, self.looks, self.notes)

    @cached_property
    def nodes_as_read(self) -> dict[str, Node]:
        """The nodes from another program's file, by the names that they were read with. An original wins."""
        nodes = reversed(list(self.nodes.values()))
        return {self.carried[node.id].name: node for node in nodes if node.id in self.carried}

    def place_in_words(self, key: Id) -> str:
        """Return a drawn node's label or a group's title after those of its groups: "Site ▸ Bore hole"."""
        own = self.groups[key].title if key in self.groups else self.nodes[key].label
        return " ▸ ".join([*(self.groups[group].title for group in self.nesting.around(key)), own])

    def look(self, key: Id) -> Look:
        return self.looks.get(key, _DEFAULT_LOOK)

    def shown_look(self, key: Id) -> Look:
        """Return how a node is drawn now. A graph shows names alone, whatever the node's own look."""
        look = self.look(key)
        return replace(look, compact=True) if self.nodes.is_graph else look

    @property
    def is_graph(self) -> bool:
        """Whether it is a graph without numbers, for which no belief can be computed."""
        return self.nodes.is_graph

    def with_nodes(self, *nodes: Node) -> "Network":
        """Return a copy with these nodes added, or put in place of those with the same ids."""
        return replace(self, nodes=self.nodes.updated(*nodes))

    def with_limited_memory(self, limited: bool = True) -> "Network":
        """Return a copy in which each decision knows only its parents, or else remembers the past."""
        if limited == self.nodes.limited_memory:
            return self
        return replace(self, nodes=self.nodes.with_rules(limited_memory=limited))

    def with_risk_tolerance(self, tolerance: float | None) -> "Network":
        """Return a copy with an exponential risk attitude, or with none.

        A positive tolerance is averse to risk, and a negative one seeks it. It is in the utilities' unit.
        """
        if tolerance == self.nodes.risk_tolerance:
            return self
        return replace(self, nodes=self.nodes.with_rules(risk_tolerance=tolerance))

    def cut_arcs(self) -> set[Arc]:
        """Return the flat arcs that the present interventions sever."""
        nodes = self.flat.nodes
        return {(parent, key) for key in intervened(self.evidence) for parent in nodes[key].parents}

    def scenario(self, name: str) -> Evidence:
        """Return the findings of a scenario. Raises BayesError if there is none of that name."""
        if name not in self.scenarios:
            known = f" It has {listed(self.scenarios)}." if self.scenarios else " It has none."
            raise BayesError(
                f"The network has no scenario “{name}”.{did_you_mean(name, self.scenarios) or known}"
            )
        return self.scenarios[name]

    def __contains__(self, item: Id | Arc) -> bool:
        if isinstance(item, tuple):
            parent, child = item
            return child in self.nodes and parent in self.nodes[child].all_parents
        return item in self.nodes or item in self.notes or item in self.groups

    # Scripts go by the flat nodes' names, and these answers ignore the evidence that was saved with the file.

    @property
    def names(self) -> list[str]:
        return list(self.flat.nodes.by_name)

    def states(self, name: str) -> list[str]:
        return list(self.flat.nodes.named(name).states)

    def parents(self, name: str) -> list[str]:
        nodes = self.flat.nodes
        return [nodes[key].name for key in nodes.named(name).parents]

    def undirected_arcs(self) -> list[tuple[str, str]]:
        """Return the learned arcs whose direction the cases could not tell, as pairs of names."""
        nodes = self.nodes
        undirected = self.undirected
        return [
            (nodes[tail].name, nodes[head].name)
            for tail, head in nodes.dag.arcs()
            if (tail, head) in undirected
        ]

    def markov_blanket(self, names: Names) -> set[str]:
        nodes = self.flat.nodes
        blanket = independence.markov_blanket(nodes.remembering, self._flat_ids(names))
        return {nodes[key].name for key in blanket.members}

    def d_separated(self, first: Names, second: Names, given: Names = ()) -> bool:
        """Return True if `given` blocks every path between the two sets. The three must share no node."""
        nodes = self.flat.nodes
        sources, targets, known = map(self._flat_ids, (first, second, given))
        named_twice = (sources & targets) | ((sources | targets) & known)
        if named_twice:
            raise BayesError(f"“{nodes[min(named_twice)].name}” is named twice in the question.")
        return targets.isdisjoint(independence.reachable(nodes.remembering, sources, known))

    def markov_equivalent(self, other: "Network") -> bool:
        """Return True if both networks imply the same independences. Nodes are matched by name."""
        return not differences(self.flat.nodes, other.flat.nodes)

    def _flat_ids(self, names: Names) -> set[Id]:
        if isinstance(names, str):
            names = [names]
        return {self.flat.nodes.named(name).id for name in names}
