"""What every writer of another program's files needs: legal names, a place for each node, and remarks."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formats.carrying.digests import states_as_read
from bayesgui.formats.carrying.spots import centres_in_file
from bayesgui.formats.features import HOLDS, SELDOM_KEPT, Feature
from bayesgui.formats.identifiers import identifiers
from bayesgui.formats.intervals import with_long_formulas_split
from bayesgui.formats.placing import shrunk
from bayesgui.formats.remarks import Remarks
from bayesgui.formats.simplifying import constant_value, with_formulas_tabulated
from bayesgui.formulas.tree import Number, call
from bayesgui.graph.geometry import Point
from bayesgui.model import (
    Deterministic,
    Floats,
    Formula,
    Id,
    Kind,
    Network,
    Node,
    NoisyMax,
    Utility,
)
from bayesgui.model.carried import Owner, Piece
from bayesgui.model.edits.appearance import position_of
from bayesgui.model.edits.arrangement import box_sizes, fully_placed
from bayesgui.model.evidence import is_observed
from bayesgui.model.numeric import Spans, numbers_of, shared_edges
from bayesgui.model.tables import rescaled
from bayesgui.model.timeline import drawn_id

# This comment marks a file as ours, so that its layout is not reported as an author's.
SIGNED = "Written by bayesgui"
STATES_RENAMED = "State names that the format forbids are changed"


def rises(spans: Spans) -> bool:
    """Return True if these are numbers that rise, or intervals that rise and adjoin."""
    return bool(numbers_of(spans)) and list(spans) == sorted(set(spans))


class Export:
    """A network on its way into another program's format. Its methods remark on all that they change.

    `names` and `states` hold, by node, what the file is to call them. After `with_tables`, `sources` has each
    node as it was before, and `constants` the value of each constant. `reworked` has the nodes whose formula
    or numbers even `sources` has changed, and `unplaced` those that got their position only for this export.
    """

    def __init__(self, network: Network, remarks: Remarks, extension: str = "") -> None:
        if not network.nodes:
            raise BayesError("The network has no nodes, and other programs do not open such a file.")
        self.network = fully_placed(network, fills_window=False)
        self.unplaced = {key for key in network.nodes if network.look(key).position is None}
        self.remarks = remarks
        self.extension = extension
        self.nodes = [network.nodes[key] for key in network.nodes.dag.listed_order()]
        self.names = {node.id: node.name for node in self.nodes}
        self.states = {node.id: list(node.states) for node in self.nodes}
        self._sizes = box_sizes(self.network)
        self._origin = np.min([position_of(self.network, key) for key in self._sizes], axis=0)
        self.sources: dict[Id, Node] = {}
        self.source_evidence = network.evidence
        self.constants: dict[Id, float] = {}
        self.reworked: set[Id] = set()

    def with_tables(self) -> "Export":
        """Return an export in which each formula has become a table, for a format that holds both."""
        network = with_long_formulas_split(self.network, self.remarks)
        tabulated = with_formulas_tabulated(network, self.remarks)
        export = self if tabulated is self.network else Export(tabulated, self.remarks)
        export.reworked = {
            key for key, node in self.network.nodes.items() if node.parents != network.nodes[key].parents
        }
        export._take_sources(network)
        return export

    def without_tables(self) -> "Export":
        """Return an export in which the formulas stay as they are, and are their own `sources`."""
        self._take_sources(self.network)
        return self

    def _take_sources(self, network: Network) -> None:
        self.sources = dict(network.nodes)
        self.source_evidence = network.evidence
        values = {key: constant_value(node) for key, node in network.nodes.items()}
        self.constants = {key: value for key, value in values.items() if value is not None}

    def use_identifiers(
        self,
        states_too: bool,
        longest: int = 200,
        reserved: Iterable[str] = (),
        any_letters: bool = False,
        kept: Collection[Id] = (),
    ) -> None:
        """Replace the nodes' names, and with `states_too` the states' names, by legal identifiers.

        The names of the `kept` nodes stay, legal or not.
        """
        others = {key: name for key, name in self.names.items() if key not in kept}
        taken = [*reserved, *(self.names[key] for key in kept)]
        self.names |= zip(others, identifiers(others.values(), "N", longest, taken, any_letters), strict=True)
        for node in self.nodes:
            if self.names[node.id] != node.name:
                change = f"{node.name} → {self.names[node.id]}"
                if node.title:
                    self.remarks.add("Names that the format forbids are changed", change)
                else:
                    self.remarks.add("Names that the format forbids are changed, and kept as titles", change)
            if node.id in self.sources and self.sources[node.id].is_quantity:
                self.states[node.id] = [f"#{state}" for state in range(len(node.states))]
            elif states_too:
                self.states[node.id] = identifiers(node.states, "s", longest, reserved, any_letters)
                if self.states[node.id] != list(node.states):
                    self.remarks.add(STATES_RENAMED, node.name)

    def remark_on_full_memory(self) -> None:
        """Remark on the decisions that will know more in a format where each remembers all before it."""
        nodes = self.network.flat.nodes
        if not nodes.limited_memory or len(nodes.decisions) < 2:
            return
        changed = nodes.earlier_knowledge()
        if changed:
            self.remarks.add(
                "This format has no limited memory, so decisions will remember what came before, "
                "and the best policy may change",
                *(nodes[key].name for key in changed),
            )

    def drop_sums(self) -> None:
        """Drop the sums and multiply each utility by its weight, for formats that add up all utilities."""
        sums = [node.name for node in self.nodes if node.definition.sums_utilities]
        if not sums:
            return
        self.remarks.add("Weighted sums are left out, and their weights multiplied into the utilities", *sums)
        weights = self.network.nodes.utility_weights()
        self.nodes = [node for node in self.nodes if not node.definition.sums_utilities]
        for i, node in enumerate(self.nodes):
            if node.kind is Kind.UTILITY:
                weighted = Utility(node.table.values * weights[node.id], node.table.review)
                self.nodes[i] = replace(node, definition=weighted)
                self._weigh_source(node.id, weights[node.id])
                if weights[node.id] != 1:
                    self.reworked.add(node.id)

    def _weigh_source(self, key: Id, weight: float) -> None:
        source = self.sources.get(key)
        if source and isinstance(source.definition, Formula) and weight != 1:
            rows = tuple(call("*", Number(weight), row) for row in source.definition.expressions)
            self.sources[key] = replace(source, definition=replace(source.definition, expressions=rows))

    def leave_out(
        self,
        *features: Feature,
        canvas_notes: bool = True,
        description: bool = False,
        scenarios: bool = True,
        kept: Collection[Feature] = (),
    ) -> None:
        """Remark on what the network has and the format has no place for.

        That is these features, those that few formats keep unless they are `kept`, and each thing whose flag
        is True.
        """
        if scenarios and self.network.scenarios:
            self.remarks.add("Scenarios are left out", *self.network.scenarios)
        if self.network.watched:
            self.remarks.add("The watch list is left out")
        for feature in (*features, *(feature for feature in SELDOM_KEPT if feature not in kept)):
            holders = [node.name for node in self.nodes if HOLDS[feature](self.network, node)]
            if holders:
                self.remarks.add(f"{feature.label} are left out", *holders)
        if canvas_notes and self.network.notes:
            self.remarks.add("Notes on the canvas are left out")
        if description and self.network.description:
            self.remarks.add("The network's description is left out")

    def pieces(self, owner: Owner) -> tuple[Piece, ...]:
        """Return what an owner carries for this format, in the order in which it was read."""
        carried = self.network.carried.get(owner)
        return carried.pieces if carried else ()

    def carried(self, owner: Owner, place: str) -> str | None:
        """Return the text that an owner carries for a place in this format, or None."""
        return next((piece.text for piece in self.pieces(owner) if piece.place == place), None)

    @property
    def nodes_as_read(self) -> dict[str, Node]:
        """The nodes that came from a file in this format, by the names that they were read with."""
        return self.network.nodes_as_read

    def states_as_read(self, node: Node) -> list[str]:
        """Return the names that a node's present states were read with. A new state has its own."""
        return states_as_read(self.network, node)

    @cached_property
    def centres_in_file(self) -> dict[Id, Point]:
        """The centres of nodes, notes and groups, in the coordinates of the file that they came from."""
        return centres_in_file(self.network)

    def parents(self, node: Node) -> list[str]:
        """Return the names that a node's parents have in the file, whether or not they are delayed."""
        return [self.names[drawn_id(key)] for key in node.parents]

    def centre(self, key: Id) -> tuple[int, int]:
        """Return the centre of a node or a note, in the file's smaller scale."""
        centre = np.add(position_of(self.network, key), np.divide(self._sizes[key], 2))
        x, y = (centre - self._origin).tolist()
        return shrunk((x, y))

    def observed(self, node: Node) -> str | None:
        """Return the file's name for a node's observed state, or None. Any other finding is left out."""
        finding = self.network.evidence.get(node.id)
        if not finding:
            return None
        state = finding.state or 0
        if not is_observed(self.network.evidence, node, state):
            self.remarks.add("Findings other than observations are left out", node.name)
            return None
        if finding.value is not None:
            self.remarks.add("Findings of a number become findings of its state", node.name)
        return self.states[node.id][state]

    def leave_out_finding(self, node: Node, remark: str = "Findings are left out") -> None:
        """Remark on a node's finding, if it has one, for formats that hold none."""
        if any(map(self.network.evidence.get, self.network.flat.copies(node.id))):
            self.remarks.add(remark, node.name)

    def levels(self, node: Node, ascending: bool) -> list[float]:
        """Return the numbers that a node's states stand for, or the edges of their intervals.

        Return none if the node has none, or if they are out of order. `ascending` says that they must rise.
        """
        numbers = numbers_of(node.spans) if node.spans else []
        if node.spans and (not numbers or (ascending and not rises(node.spans))):
            self.remarks.add("Numbers of states are left out where they are not in order", node.name)
            return []
        if node.held_below & shared_edges(node.spans):
            self.remarks.add("A value on an edge will count in the interval above it, not below", node.name)
        return numbers

    def rows(self, node: Node, as_given: bool = False) -> Floats:
        """Return a node's rows, rescaled to sum to 1 unless they are utilities.

        They are those of the full table. With `as_given`, the format knows the node's kind, and a noisy-MAX
        gives its own rows.
        """
        table = node.table
        if len(table.unbalanced_rows):
            self.remarks.add("Rows that do not sum to 1 are rescaled", node.name)
        if len(table.review_rows):
            self.remarks.add("Placeholder rows are written as ordinary numbers", node.name)
        if node.kind is Kind.UTILITY:
            return table.rows
        if isinstance(table, NoisyMax) and not as_given:
            self.remarks.add("Noisy-MAX nodes become full tables", node.name)
            try:
                return table.probabilities.reshape(-1, len(node.states))
            except BayesError as error:
                raise BayesError(f"This format cannot hold the noisy-MAX of “{node.name}”. {error}") from None
        if isinstance(table, Deterministic) and not as_given:
            self.remarks.add("Deterministic nodes become tables of 0 and 1", node.name)
        exact = abs(table.rows.sum(axis=1, keepdims=True) - 1) < 1e-12
        return np.where(exact, table.rows, rescaled(table.rows))
