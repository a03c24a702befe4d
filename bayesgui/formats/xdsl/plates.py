"""Puts a time model in the form of GeNIe's plate.

There a node has a table of each order from 0 up. All of them have the same ordinary parents, but for
anchors, which only order 0 has. The table of order k also has every temporal parent of order k or less.
"""

from dataclasses import replace

from bayesgui.errors import BayesError
from bayesgui.formats.remarks import Remarks
from bayesgui.formats.unrolling import MustUnroll
from bayesgui.formats.xdsl.time_mark import Padding, TimeMark
from bayesgui.model import Id, Kind, Network, Node, Nodes, Stage, Timing, WeightedSum
from bayesgui.model.node import UTILITY_STATES, new_id
from bayesgui.model.timeline import drawn_id, earlier, lag_of
from bayesgui.wording import unused_name

# The running total grows by the discount rate at each step, and must stay far below the limit on weights.
_SMALLEST_WEIGHT = 1e-50


def check_formulas(nodes: Nodes) -> None:
    """Raise MustUnroll if a formula without a table is more than an equation within one time slice."""
    for node in nodes.values():
        if all(stage.definition.has_table for stage in nodes.stages(node.id)):
            continue
        if node.definition.has_totals:
            raise MustUnroll(f"GeNIe cannot add up over time slices, as “{node.name}” does.")
        if node.later:
            raise MustUnroll(
                f"“{node.name}” has a formula for later steps, which bayesgui cannot write for GeNIe."
            )
        if node.is_in_time and not node.is_quantity:
            raise MustUnroll(f"“{node.name}” is no quantity, so GeNIe's plate cannot hold its formula.")
    for parent, _ in nodes.delayed_arcs:
        if nodes[parent].is_quantity:
            raise MustUnroll(
                f"A delayed arc leaves the quantity “{nodes[drawn_id(parent)].name}”, "
                "which bayesgui cannot write for GeNIe."
            )


class Plate:
    """A time model whose `network` has a stage for each order. It raises MustUnroll if there is none.

    A network without time stays as it is.
    """

    def __init__(self, network: Network, remarks: Remarks) -> None:
        self.network = network
        self.anchors: set[Id] = set()
        self._remarks = remarks
        self._discounting: list[Id] = []
        self._padding: list[tuple[Id, int, Id]] = []  # Each is a node, an order and a parent.
        nodes = network.nodes
        if nodes.has_time:
            self.anchors = _anchors(
                nodes, {key for key in nodes if self._said(key, "temporal_type") == "anchor"}
            )
            by_order = [self._by_order(node) for node in nodes.values() if node.is_in_time]
            self.network = network.with_nodes(*by_order, *self._discounting_sums())

    def _said(self, key: Id, name: str) -> str | None:
        """Return what the file that a node came from says of it."""
        pieces = self.network.carried[key].pieces if key in self.network.carried else ()
        return next((piece.text for piece in pieces if piece.place == f"node says {name}"), None)

    def temporal_type(self, node: Node) -> str:
        """Return the value of a node's attribute `dynamic`, which is blank for a contemporal node."""
        if node.id in self.anchors:
            return "anchor"
        said = self._said(node.id, "temporal_type")
        if said in ("normal", "contemporal") or (said and not self.network.nodes.has_time):
            return said
        if said == "anchor":
            self._remarks.add(
                "Anchors that feed more than the first step become contemporal nodes", node.name
            )
        return {Timing.OUTSIDE: "", Timing.EACH_STEP: "plate", Timing.END: "terminal"}[node.timing]

    def mark(self, names: dict[Id, str]) -> TimeMark:
        """Return what a reader needs to get the model back as it was."""
        nodes = self.network.nodes
        if not nodes.has_time:
            return TimeMark()
        return TimeMark(
            nodes.timeline.step_name,
            nodes.timeline.discount or TimeMark().discount,  # Only the default itself is left unwritten.
            [names[key] for key in self._discounting],
            [
                Padding(names[key], order, names[drawn_id(parent)], lag_of(parent))
                for key, order, parent in self._padding
            ],
        )

    def _by_order(self, node: Node) -> Node:
        """Return a node with one stage for each order, which has the parents that GeNIe expects."""
        nodes = self.network.nodes
        parents = [*node.all_parents, *self._arc_for_last_stage(node)]
        parents.sort(key=lag_of)
        stages = []
        for order in range(node.later[-1].start + 1 if node.later else 1):
            wanted = [key for key in parents if lag_of(key) <= order and not (order and key in self.anchors)]
            stages.append(self._padded(nodes.stage_at(node.id, order), order, wanted))
        if len({lag_of(parent) for parent in parents} - {0}) > 1 and self._said(node.id, "orders") is None:
            self._remarks.add(
                "Temporal parents of several orders are listed from the lowest order up, "
                "which has not been checked in GeNIe",
                node.name,
            )
        start, *later = stages
        return replace(node, parents=start.parents, definition=start.definition, later=tuple(later))

    def _arc_for_last_stage(self, node: Node) -> list[Id]:
        """Return a delayed parent to add, if GeNIe would otherwise have no table for the last stage."""
        if not node.later:
            return []
        start = node.later[-1].start
        if any(lag_of(parent) == start for parent in node.all_parents):
            return []
        if start == 1 and not self.anchors.isdisjoint(node.parents):
            return []
        if node.kind is not Kind.CHANCE:
            raise MustUnroll(
                f"In GeNIe, “{node.name}” cannot change at step {start} without an arc for that."
            )
        return [earlier(node.id, start)]

    def _padded(self, stage: Node, order: int, parents: list[Id]) -> Stage:
        """Return a stage with these parents, in this order. Those that it lacked have no effect."""
        added = [parent for parent in parents if parent not in stage.parents]
        present = [*stage.parents, *added]
        if not added and present == parents:
            return Stage(order, stage.parents, stage.definition)
        if added and (stage.kind is Kind.DECISION or stage.definition.sums_utilities):
            raise MustUnroll(f"In GeNIe, “{stage.name}” cannot have an arc that only some steps have.")
        table = stage.table
        for parent in added:
            try:
                table = table.with_parent(len(self.network.nodes[parent].states))
            except BayesError:
                raise MustUnroll(
                    f"In GeNIe, one table of “{stage.name}” would need all its parents, and be too large."
                ) from None
            self._padding.append((drawn_id(stage.id), order, parent))
            self._remarks.add(
                "GeNIe's tables for different steps share their arcs, so some get parents without effect",
                stage.name,
            )
        return Stage(order, tuple(parents), table.with_parents_in([present.index(key) for key in parents]))

    def _discounting_sums(self) -> list[Node]:
        """Return two sums that apply the discount: a running total with interest, and its present value."""
        nodes = self.network.nodes
        timeline = nodes.timeline
        utilities = tuple(key for key in nodes.utilities if nodes[key].is_in_time)
        if not timeline.discount or not utilities:
            return []
        last_weight = timeline.weight(timeline.steps - 1)
        if last_weight < _SMALLEST_WEIGHT or any(nodes.readers(key) for key in utilities):
            raise MustUnroll("GeNIe has no discount rate.")
        key = new_id()
        ones = [1.0] * len(utilities)
        later = Stage(1, (*utilities, earlier(key, 1)), WeightedSum([*ones, 1 + timeline.discount]))
        name = unused_name("Running_total", nodes.by_name)
        running = Node(
            name,
            UTILITY_STATES,
            utilities,
            WeightedSum(ones),
            id=key,
            timing=Timing.EACH_STEP,
            later=(later,),
        )
        name = unused_name("Present_value", nodes.by_name)
        present = Node(name, UTILITY_STATES, (key,), WeightedSum([last_weight]), timing=Timing.END)
        self._discounting = [running.id, present.id]
        self._remarks.add(
            "GeNIe has no discount rate, so two added sums apply it, for this number of steps only",
            running.name,
            present.name,
        )
        return [running, present]


def _anchors(nodes: Nodes, wished: set[Id]) -> set[Id]:
    """Return the nodes outside time that feed only the first step, with those outside time that they feed.

    Those that are `wished` to be anchors are among them, if they can be.
    """
    outside = {node.id for node in nodes.values() if node.timing is Timing.OUTSIDE}
    feeding_first = set(wished)
    lasting: set[Id] = set()
    for node in nodes.values():
        if node.timing is Timing.OUTSIDE:
            continue
        if node.later and node.later[0].start == 1:
            feeding_first.update(node.parents)
        else:
            lasting.update(node.parents)
        for stage in node.later:
            lasting.update(stage.parents)
    # GeNIe lets an anchor feed only anchors and the plate.
    contemporal = nodes.dag.ancestors(lasting & outside)
    return nodes.dag.descendants((feeding_first & outside) - contemporal) & outside
