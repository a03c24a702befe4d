"""Where every reader of another program's files puts what it finds, to be checked and made a network."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from bayesgui.errors import BayesError, did_you_mean
from bayesgui.formats.carrying.packing import packed
from bayesgui.formats.file_numbers import Order, ordered
from bayesgui.formats.placing import levels, placed
from bayesgui.formats.remarks import Remarks
from bayesgui.formats.sketch import Sketch
from bayesgui.graph.geometry import Point
from bayesgui.model import (
    Blank,
    Decision,
    Definition,
    Deterministic,
    Finding,
    Floats,
    Group,
    Id,
    Kind,
    Look,
    Network,
    Node,
    Nodes,
    Note,
    Stage,
    Table,
    Timeline,
    Utility,
)
from bayesgui.model.carried import Aspect, Owner, Piece
from bayesgui.model.definitions.quantity import UNCUT, UNCUT_STATES
from bayesgui.model.edits import scenarios
from bayesgui.model.limits import check_network_size, check_state_count, check_table_shape
from bayesgui.model.node import UTILITY_STATES
from bayesgui.model.numeric import Spans, span_name
from bayesgui.wording import unused_name

# Course exercises write this for a number that is yet to be learned.
_PLACEHOLDER = -1


def named_states(labels: Sequence[str], spans: Spans) -> list[str]:
    """Return names for states. Blank ones are named after their numbers, and repeated ones are told apart."""
    named: dict[str, None] = {}
    for i, label in enumerate(labels):
        state = _on_one_line(label) or (span_name(spans[i]) if spans else f"state {i}")
        named[unused_name(state, named)] = None
    return list(named)


def _on_one_line(text: str) -> str:
    return " ".join(text.splitlines()).strip()


class Assembly:
    """Collects what a reader finds, and makes a network of it.

    A reader calls `declare` for each node, then `family` and `fill` for each table. It calls `at` as it
    goes, so that any error can name its line and node.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        # Losses are what the file holds and the network does not. Remarks are all else that was changed.
        self.remarks = Remarks()
        self.losses = Remarks()
        self.title = ""
        self.description = ""
        self.limited_memory = False
        self.timeline = Timeline()
        self.is_graph = False  # It is True if the format holds no numbers.
        self.is_ours = False  # It is True if bayesgui exported the file.
        self.program = ""  # This names the format, if the network is to carry things back to it.
        self._pieces: dict[Owner, list[Piece]] = {}
        self.sketches: dict[str, Sketch] = {}
        # A scenario has, for each node, its observed state or else what makes its finding.
        self.scenarios: dict[str, dict[Sketch, int | Callable[[Node], Finding]]] = {}
        self._notes: dict[Id, Note] = {}
        self._groups: dict[Id, Group] = {}
        self._centres: dict[Id, Point] = {}  # These are the centres of notes and groups.
        self._line = 0
        self._node_name = ""
        self._cell_count = 0

    @property
    def has_positions(self) -> bool:
        return any(sketch.centre for sketch in self.sketches.values())

    def at(self, line: int, node: str = "") -> None:
        """Note the line and the node that are being read. Line 0 stands for none in particular."""
        self._line = line
        self._node_name = node

    def located(self, error: BayesError) -> BayesError:
        """Return the error with the current line before it, and the node too unless it names that itself."""
        lacks_node = self._node_name and f"“{self._node_name}”" not in str(error)
        if not self._line:
            return BayesError(f"Node “{self._node_name}”: {error}") if lacks_node else error
        if lacks_node:
            return BayesError(f"Line {self._line}, node “{self._node_name}”: {error}")
        return BayesError(f"Line {self._line}: {error}")

    def unsupported(self, feature: str) -> BayesError:
        """Return the error which says that the current node is `feature`, such as "a Gaussian node"."""
        return BayesError(f"“{self._node_name}” is {feature}, which bayesgui cannot keep.")

    def declare(
        self, name: str, states: Sequence[str], spans: Spans = (), kind: Kind = Kind.CHANCE
    ) -> Sketch:
        """Add a node, whose states get the names that `named_states` gives."""
        self._node_name = name
        if name in self.sketches:
            raise BayesError(f"“{name}” is declared twice.")
        if kind is Kind.UTILITY:
            states, spans = UTILITY_STATES, ()
        if not states:
            raise BayesError(f"“{name}” has no states.")
        check_network_size(len(self.sketches) + 1)
        check_state_count(len(states))
        given = [_on_one_line(text) for text in states if text.strip()]
        if len(set(given)) < len(given):
            self.remarks.add("States with the same name were numbered", name)
        sketch = Sketch(name, named_states(states, spans), self._line, kind, spans=spans)
        self.sketches[name] = sketch
        return sketch

    def declare_quantity(self, name: str, intervals: Spans = (), states: Sequence[str] = ()) -> Sketch:
        """Add a continuous node. Its children's tables see it by these intervals, which `states` may name."""
        if intervals:
            sketch = self.declare(name, states or [""] * len(intervals), intervals)
        else:
            sketch = self.declare(name, UNCUT_STATES, UNCUT.spans)
        sketch.is_quantity = True
        return sketch

    def add_note(self, text: str, centre: Point | None, group: Id | None = None) -> Id | None:
        """Add a note on the canvas and return its id, or return None if it is blank."""
        if not text.strip():
            return None
        note = Note(text.strip(), (0.0, 0.0), group=group)
        self._notes[note.id] = note
        if centre:
            self._centres[note.id] = centre
        return note.id

    def carry(
        self, owner: Owner, place: str, text: str, *aspects: Aspect, mentions: Sequence[str] = ()
    ) -> None:
        """Keep some text for this format's writer, while these aspects of its owner are unchanged.

        It goes when one of the nodes that it `mentions` is deleted.
        """
        self._pieces.setdefault(owner, []).append(Piece(place, text, aspects, mentions=tuple(mentions)))

    def add_group(self, group: Group, centre: Point | None) -> None:
        """Add a group, after the one that it lies in. Its members' centres are on a canvas of their own."""
        self._groups[group.id] = group
        if centre:
            self._centres[group.id] = centre

    def find(self, name: str) -> Sketch:
        """Return a declared node. Raise BayesError if there is none of that name."""
        if name not in self.sketches:
            raise BayesError(f"“{name}” is not a declared node.{did_you_mean(name, self.sketches)}")
        return self.sketches[name]

    def family(self, name: str, parents: Sequence[str]) -> Sketch:
        """Set a node's parents before its table is filled, and return the node."""
        sketch = self.find(name)
        self._node_name = name
        if sketch.table is not None:
            raise BayesError(f"“{name}” has two tables.")
        sketch.parents = [self.find(parent) for parent in parents]
        return sketch

    def room_for(self, sketch: Sketch) -> tuple[int, ...]:
        """Count a node's full table against the limits on size, and return its shape."""
        shape = (*sketch.sizes, len(sketch.states))
        check_table_shape(shape)
        self._cell_count += math.prod(shape)
        check_network_size(0, self._cell_count)
        return shape

    def fill(self, sketch: Sketch, numbers: Floats, order: Order = Order.USUAL) -> None:
        """Set a node's table from a flat list of numbers.

        A row with NaN or -1 in it becomes a placeholder. For a utility, only NaN does.
        """
        shape = self.room_for(sketch)
        sketch.check_count(numbers.size, math.prod(shape))
        values = ordered(numbers, shape, order).copy()
        if sketch.kind is Kind.UTILITY:
            sketch.table = Utility(np.nan_to_num(values), np.isnan(values[..., 0]))
            return
        if values.min() >= 0:  # Most tables are whole, and this is the quickest way to tell.
            sketch.table = Table(values)
            return
        unset = (np.isnan(values) | (values == _PLACEHOLDER)).any(axis=-1)
        values[unset] = 1 / shape[-1]
        if (values < 0).any():
            raise BayesError(f"The table of “{sketch.name}” holds the negative number {values.min():g}.")
        sketch.table = Table(values, unset)

    def fill_results(self, sketch: Sketch, results: Sequence[int | None]) -> None:
        """Set a deterministic node's resulting state for each row. None makes a placeholder."""
        *sizes, states = self.room_for(sketch)
        if len(results) != math.prod(sizes):
            raise BayesError(
                f"“{sketch.name}” needs {math.prod(sizes):,} results here, not {len(results):,}."
            )
        unset = np.reshape([result is None for result in results], sizes)
        filled = np.reshape([result or 0 for result in results], sizes)
        sketch.table = Deterministic.of(filled, states, unset)

    def network(self) -> Network:
        """Return the network of all that was found. Raise BayesError if it is not a valid one."""
        if not self.sketches:
            raise BayesError("It declares no node.")
        nodes = []
        evidence = {}
        for sketch in self.sketches.values():
            self.at(sketch.line, sketch.name)
            node = self._node(sketch)
            nodes.append(node)
            finding = sketch.finding(node)
            if finding is not None:
                evidence[node.id] = finding
        self.at(0)
        looks = {
            sketch.id: Look(colour=sketch.colour, group=sketch.group)
            for sketch in self.sketches.values()
            if sketch.colour or sketch.group
        }
        network = Network(
            Nodes(nodes, limited_memory=self.limited_memory, is_graph=self.is_graph, timeline=self.timeline),
            looks,
            self._notes,
            groups=self._groups,
            evidence=evidence,
            given=frozenset(sketch.id for sketch in self.sketches.values() if sketch.is_given),
            title=self.title,
            description=self.description.strip(),
        )
        for name, case in self.scenarios.items():
            findings = {}
            for sketch, seen in case.items():
                node = network.flat.nodes[sketch.id]
                findings[node.id] = seen(node) if callable(seen) else Finding.of_state(node, seen)
            network = scenarios.add(network, name, findings)
        centres = {sketch.id: sketch.centre for sketch in self.sketches.values() if sketch.centre}
        if centres:
            centres |= self._centres
        network = placed(self._without_empty_groups(network), centres, self.remarks)
        return packed(network, self.program, self._pieces, centres, self.losses) if self.program else network

    def _node(self, sketch: Sketch) -> Node:
        title = " ".join(sketch.title.split())
        return Node(
            sketch.name,
            tuple(sketch.states),
            tuple(parent.id for parent in sketch.parents),
            self._table(sketch),
            "" if title == sketch.name else title,
            sketch.notes.strip(),
            sketch.spans,
            sketch.id,
            sketch.held_below,
            frozenset(sketch.roles),
            sketch.faulty,
            sketch.cost,
            sketch.timing,
            tuple(
                Stage(start, tuple(parent.id for parent in stage.parents), self._table(stage))
                for start, stage in sorted(sketch.later.items())
            ),
            sketch.utility_unit,
        )

    def _table(self, sketch: Sketch) -> Definition:
        """Return a node's table, or placeholders if the file gave none.

        A policy that the file holds is not kept: the best one is always worked out anew.
        """
        if self.is_graph:
            return Blank((*sketch.sizes, len(sketch.states)))
        if sketch.kind is Kind.DECISION:
            return Decision([*sketch.sizes, len(sketch.states)])
        if sketch.formula is not None:
            return sketch.formula
        if sketch.is_quantity:
            raise BayesError(f"“{sketch.name}” is a quantity, and has no formula.")
        if sketch.table is None and sketch.kind is Kind.UTILITY:
            return Utility(np.zeros(self.room_for(sketch)), review=True)
        return sketch.table or Table.uniform(self.room_for(sketch), review=True)

    def _without_empty_groups(self, network: Network) -> Network:
        members = levels(network)
        groups = dict(network.groups)
        for group in reversed(list(network.groups.values())):
            if not members[group.id]:
                del groups[group.id]
                members[group.group].remove(group.id)
                self.losses.add("Groups that hold nothing are left out", group.title)
        return replace(network, groups=groups)
