"""Your findings as the other version would hold them."""

from dataclasses import replace

from bayesgui.analysis.versions.pairing import Pairing
from bayesgui.errors import BayesError
from bayesgui.model import Finding, FindingKind, Id, Kind, Node, Nodes
from bayesgui.model.timeline import drawn_id


def their_finding(pairing: Pairing, their_flat: Nodes, key: Id, finding: Finding) -> tuple[Id, Finding]:
    """Return their flat id and finding for one of yours. If there is none, BayesError says why."""
    their_key = pairing.their_id(key)
    if their_key is None:
        raise BayesError("it has no such node")
    if their_key not in their_flat:
        raise BayesError("it has no such step")
    node, other = pairing.yours[drawn_id(key)], pairing.theirs[drawn_id(their_key)]
    if node.kind is not other.kind and (finding.state is None or other.kind is Kind.UTILITY):
        raise BayesError(f"it has a {other.kind.value} node there")
    if finding.between is not None or (finding.value is not None and other.spans):
        return their_key, _of_number(other, finding)
    if (node.is_quantity or other.is_quantity) and finding.state not in pairing.states(key):
        raise BayesError("the node is a quantity in only one version")
    return their_key, _of_states(other, pairing.states(key), finding)


def _of_number(other: Node, finding: Finding) -> Finding:
    try:
        if finding.between is not None:
            return Finding.of_range(other, finding.between)
        assert finding.value is not None
        return Finding.of_value(other, finding.value, finding.kind)
    except BayesError:
        raise BayesError("its node cannot take that value") from None


def _of_states(other: Node, pairs: dict[int, int], finding: Finding) -> Finding:
    if finding.kind is FindingKind.RULED_OUT:
        ruled_out = [pairs[state] for state in finding.excluded if state in pairs]
        if len(ruled_out) in (0, len(other.states)):
            raise BayesError("it has other states")
        return Finding.ruling_out(other, ruled_out)
    if finding.state is not None and finding.kind is not FindingKind.LIKELIHOOD:
        if finding.state not in pairs:
            raise BayesError("it has no such state")
        try:
            return Finding.of_state(other, pairs[finding.state], finding.kind)
        except BayesError:
            raise BayesError("the node is a quantity in only one version") from None
    # A likelihood says nothing of a state that only they have, but a forced distribution gives it no chance.
    is_unknown = finding.kind is FindingKind.LIKELIHOOD and len(pairs) < len(other.states)
    is_lost = any(weight for state, weight in enumerate(finding.weights) if state not in pairs)
    if is_unknown or is_lost or other.is_quantity:
        raise BayesError("it has other states")
    weights = {theirs: finding.weights[state] for state, theirs in pairs.items()}
    in_their_order = tuple(weights.get(state, 0.0) for state in range(len(other.states)))
    return replace(finding, weights=in_their_order, value=None)
