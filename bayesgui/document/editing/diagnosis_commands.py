"""The commands for faults and checks, each with its undo label."""

from functools import partial

from bayesgui.document.document import Document
from bayesgui.model import Finding, Id, Kind, Network
from bayesgui.model.edits import diagnosis, findings
from bayesgui.model.evidence import kind_when_seen
from bayesgui.model.node import DiagnosisRole

_LABELS = {
    DiagnosisRole.NEITHER: "Mark as neither fault nor check",
    DiagnosisRole.FAULT: "Mark as fault",
    DiagnosisRole.CHECK: "Mark as check",
}


def selected_chances(document: Document) -> list[Id]:
    """Return the selected chance nodes, which are the ones that can be faults or checks."""
    nodes = document.network.nodes
    return [key for key in document.selection.nodes if nodes[key].kind is Kind.CHANCE]


def shared_role(document: Document) -> DiagnosisRole | None:
    """Return the role that all the selected chance nodes have, or None if there is no such role."""
    roles = {document.network.nodes[key].diagnosis_role for key in selected_chances(document)}
    return roles.pop() if len(roles) == 1 else None


def set_role(document: Document, role: DiagnosisRole) -> None:
    """Give the selected chance nodes a role."""
    document.apply(_LABELS[role], partial(diagnosis.set_role, keys=selected_chances(document), role=role))


def enter_result(document: Document, key: Id, state: str) -> None:
    """Enter a flat check's result. The state goes by name, as the list that offered it may be behind."""

    def edit(network: Network) -> Network:
        node = network.flat.nodes[key]
        finding = Finding.of_state(node, node.state_index(state), kind_when_seen(network.evidence, key))
        return findings.set_finding(network, key, finding)

    if key in document.network.flat.nodes:
        document.apply("Change evidence", edit)
