"""The nodes, findings and outputs, as the `Model` of resources/page/model.d.ts."""

from typing import Any

from bayesgui.handover.live.cases import can_hold
from bayesgui.handover.live.plain import Plain
from bayesgui.handover.live.program import Program
from bayesgui.inference.quantities.wording import range_in_words
from bayesgui.model import Evidence, FindingKind, Id, Kind, Network, Node
from bayesgui.model.looks import has_course, state_column_width
from bayesgui.model.numeric import has_mean
from bayesgui.model.utility_words import total_unit, unit_of, worth_name
from bayesgui.wording import local_notation

Record = dict[str, Any]


class ModelRecord:
    """Writes a network whose labels are distinct. Cards go by their place in `order`."""

    def __init__(self, network: Network, plain: Plain, program: Program) -> None:
        self._network = network
        self._nodes = network.flat.nodes
        self._plain = plain
        self._program = program
        self._numbers = program.variables.numbers
        self.order = network.nodes.dag.listed_order()
        self._decisions_before = self._nearest_decisions()

    def record(self) -> Record:
        network = self._network
        places = {key: place for place, key in enumerate(self.order)}
        timeline = network.nodes.timeline
        standing = self._plain.evidence({})
        return {
            "program": self._program.record(),
            "cards": [self._card(network.nodes[key]) for key in self.order],
            "limits": [[self._numbers[key], finding.weights] for key, finding in standing.items()],
            "findings": self._findings(network.evidence) if can_hold(self._nodes, network.evidence) else [],
            "scenarios": [
                {"name": name, "findings": self._findings(evidence)}
                for name, evidence in network.scenarios.items()
                if can_hold(self._nodes, evidence)
            ],
            "watched": [{"card": places[line.node], "state": line.state} for line in network.watched],
            "worth": self._worth() if self._nodes.utilities else None,
            "time": {"steps": timeline.steps, "stepName": timeline.step_name}
            if network.nodes.has_time
            else None,
            "showsDiagram": network.handover.shows_diagram,
            "marksSettable": network.handover.shows_diagram and network.handover.settable is not None,
            "notation": local_notation()._asdict(),
        }

    def _card(self, node: Node) -> Record:
        network = self._network
        look = network.look(node.id)
        copies = [self._nodes[key] for key in network.flat.copies(node.id)]
        has_values = not node.is_constant or (len(self._plain.grids[node.id]) > 1 and not node.is_in_time)
        return {
            "kind": "constant" if node.is_constant else "quantity" if node.is_quantity else node.kind.value,
            "label": node.label,
            "states": [] if node.is_quantity or node.kind is Kind.UTILITY else node.states,
            "spans": node.spans if has_mean(node.spans) and not node.is_quantity else [],
            "unit": unit_of(network.nodes, node.id) if node.kind is Kind.UTILITY else node.unit,
            "threshold": self._threshold(node),
            "colour": look.colour,
            "isCompact": look.compact,
            "hasCourse": has_course(node, look),
            "nameWidth": state_column_width(node.states),
            "isSettable": network.handover.may_set(node.id) and node.kind is not Kind.UTILITY and has_values,
            "isGuessed": node.id in network.handover.guessed and node.kind is Kind.CHANCE,
            "copies": list(map(self._copy, copies)),
        }

    def _threshold(self, node: Node) -> Record | None:
        threshold = self._network.look(node.id).threshold
        if threshold is None or not node.is_quantity:
            return None
        low, high = (min(max(limit, -1e300), 1e300) for limit in threshold.limits)
        return {"low": low, "high": high, "words": range_in_words(threshold)}

    def _copy(self, node: Node) -> Record:
        """Return a node at one step."""
        record: Record = {"name": node.name, "label": node.label}
        if node.kind is Kind.UTILITY:
            return record | {"terms": self._terms([node.id])}
        record["variable"] = self._numbers[node.id]
        if self._decisions_before[node.id]:
            record["after"] = [self._numbers[key] for key in self._decisions_before[node.id]]
        if node.is_quantity:
            grid = self._plain.grids[node.id]
            record["grid"] = {"lows": grid.lows.tolist(), "highs": grid.highs.tolist()}
            record["grid"] |= {"means": grid.middles.tolist(), "variances": grid.variances.tolist()}
        return record

    def _nearest_decisions(self) -> dict[Id, list[Id]]:
        """Return for each node the decisions that reach it through no other, in the order of their making."""
        nodes = self._nodes
        dag = nodes.remembering
        before: dict[Id, list[Id]] = {}
        decisions = set(nodes.decisions)
        for key in dag.order:
            nearest: set[Id] = set()
            for parent in dag.parents[key]:
                nearest.update([parent] if parent in decisions else before[parent])
            before[key] = [decision for decision in nodes.decision_order if decision in nearest]
        return before

    def _terms(self, utilities: list[Id] | None) -> list[Record]:
        """Return what gives the mean of these utilities' sum, or with None that of the total."""
        return [
            {"variable": self._numbers[key], "amounts": (weight * self._plain.amounts[key]).tolist()}
            for key, weight in self._nodes.utility_weights(utilities).items()
        ]

    def _worth(self) -> Record:
        nodes = self._nodes
        record = {
            "name": worth_name(nodes),
            "unit": total_unit(nodes),
            "terms": self._terms(None),
            "pricesOptions": self._program.prices_options,
            "caution": None,
        }
        if caution := self._plain.caution:
            gauges = [self._numbers[key] for key in caution.gauges]
            record["caution"] = {
                "gauges": gauges,
                "offset": caution.offset,
                "tolerance": nodes.risk_tolerance,
            }
        return record

    def _findings(self, evidence: Evidence) -> list[Record]:
        entered = self._plain.evidence(evidence)
        return [
            {
                "variable": self._numbers[key],
                "weights": entered[key].weights,
                "isForced": finding.kind is FindingKind.INTERVENTION,
                "words": finding.describe(self._nodes[key]),
                "value": finding.value if self._nodes[key].is_quantity else None,
            }
            for key, finding in evidence.items()
        ]
