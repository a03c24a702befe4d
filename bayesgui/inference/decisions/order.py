"""What the decisions that are still open mean for the rest of a diagram."""

from collections.abc import Iterable, Sequence

from bayesgui.graph.dag import Dag
from bayesgui.inference.clash import ImpossibleEvidence
from bayesgui.model import Evidence, FindingKind, Id, Kind, Nodes
from bayesgui.model.evidence import after_cuts
from bayesgui.wording import listed

_MOST_NAMED = 3


class TooEarly(ImpossibleEvidence):
    """A finding on a node that an open decision affects. It has no probability until that is made."""

    def __init__(self, nodes: Nodes, key: Id, decisions: Sequence[Id]) -> None:
        self.decisions = [nodes[decision].label for decision in decisions]
        which = "that" if len(decisions) == 1 else "those"
        super().__init__(f"{comes_after(nodes, key, decisions)}, so choose {which} first.", [key])


def comes_after(nodes: Nodes, key: Id, decisions: Sequence[Id]) -> str:
    """Write that a node follows these decisions, as in "Oil comes after the decisions Test and Drill"."""
    noun = "decision" if len(decisions) == 1 else "decisions"
    return f"{nodes[key].label} comes after the {noun} {decisions_named(nodes, decisions)}"


def decisions_named(nodes: Nodes, decisions: Sequence[Id]) -> str:
    return listed((nodes[key].label for key in decisions), _MOST_NAMED)


def open_decisions(nodes: Nodes, evidence: Evidence) -> list[Id]:
    """Return the decisions that the evidence has not made yet, in the order that they are made."""
    return [key for key in nodes.decision_order if key not in evidence or evidence[key].state is None]


def choices_first(nodes: Nodes, evidence: Evidence) -> Evidence:
    """Return the evidence with each choice before the findings that it led to, even if it was made later."""
    if not nodes.decisions:
        return evidence
    leading = nodes.remembering.ancestors(evidence.keys() - nodes.decisions)
    choices = {
        key: finding
        for key, finding in evidence.items()
        if key in leading and finding.kind is FindingKind.INTERVENTION
    }
    return {**choices, **evidence}


def acting_dag(nodes: Nodes, evidence: Evidence) -> Dag:
    """Return the graph with the arcs that decisions remember, and without those that interventions cut."""
    return after_cuts(nodes.remembering, evidence)


def steered(nodes: Nodes, evidence: Evidence) -> dict[Id, Id]:
    """Map each node that depends on how the open decisions are made to the first such decision."""
    pending = open_decisions(nodes, evidence)
    if not pending:
        return {}
    dag = acting_dag(nodes, evidence)
    return {key: decision for decision in reversed(pending) for key in dag.below([decision])}


def decisions_before(nodes: Nodes, evidence: Evidence, keys: Iterable[Id]) -> list[Id]:
    """Return the open decisions that lead to any of these nodes, in the order that they are made."""
    above = acting_dag(nodes, evidence).ancestors(keys)
    return [key for key in open_decisions(nodes, evidence) if key in above]


def settled_chances(nodes: Nodes, evidence: Evidence) -> list[Id]:
    """Return the chance nodes that no open decision affects, which can be observed as things are."""
    waiting = steered(nodes, evidence)
    return [key for key in nodes.chances if key not in waiting]


def early_findings(nodes: Nodes, evidence: Evidence) -> list[Id]:
    """Return the observed nodes that an open decision affects, in the order of their findings."""
    waiting = steered(nodes, evidence)
    return [key for key in evidence if key in waiting and nodes[key].kind is Kind.CHANCE]


def check_settled(nodes: Nodes, evidence: Evidence, keys: Iterable[Id]) -> None:
    """Raise BayesError unless these are all chance nodes, and TooEarly if an open decision affects one."""
    waiting = steered(nodes, evidence)
    for node in map(nodes.__getitem__, keys):
        node.check_is_chance()
        if node.id in waiting:
            raise TooEarly(nodes, node.id, decisions_before(nodes, evidence, [node.id]))
