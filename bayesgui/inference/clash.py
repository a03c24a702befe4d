"""Naming the findings that cannot all be true."""

from collections.abc import Callable, Sequence

from bayesgui.errors import BayesError
from bayesgui.model import Evidence, Id, Nodes
from bayesgui.model.evidence import intervened
from bayesgui.wording import listed


class ImpossibleEvidence(BayesError):
    """`clash` holds the nodes of a set of findings that cannot all be true, none of them needless."""

    def __init__(self, message: str, clash: Sequence[Id]) -> None:
        super().__init__(message)
        self.clash = clash


def impossibility(
    nodes: Nodes, evidence: Evidence, impossible: Callable[[Evidence], bool]
) -> ImpossibleEvidence:
    """Interventions stay in force throughout, since each changes the network; those that matter are named."""
    forced = {key: evidence[key] for key in intervened(evidence)}

    def clashes(keys: list[Id]) -> bool:
        return impossible(forced | {key: evidence[key] for key in keys})

    found = {
        key: evidence[key] for key in _needed([], [key for key in evidence if key not in forced], clashes)
    }
    for key in list(forced):
        if impossible(found | (rest := {other: each for other, each in forced.items() if other != key})):
            forced = rest
    clash = [key for key in evidence if key in found or key in forced]
    findings = listed(evidence[key].describe(nodes[key]) for key in clash)
    verdict = {1: "is impossible in this network", 2: "cannot both be true"}.get(
        len(clash), "cannot all be true"
    )
    return ImpossibleEvidence(f"{findings} {verdict}.", clash)


def _needed(kept: list[Id], suspects: list[Id], clashes: Callable[[list[Id]], bool]) -> list[Id]:
    """The suspects without which `kept` would be possible, found by halving (Junker's QuickXplain)."""
    if kept and clashes(kept):
        return []
    if len(suspects) == 1:
        return suspects
    early, late = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
    from_early = _needed(kept + late, early, clashes)
    return from_early + _needed(kept + from_early, late, clashes)
