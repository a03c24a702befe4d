"""What all of a script's questions share: the network, its engine, and evidence by name."""

from collections.abc import Mapping

from bayesgui.analysis.what_if import WhatIf
from bayesgui.inference import Engine
from bayesgui.inference.named import NamedFinding, evidence_from
from bayesgui.model import Evidence, Network
from bayesgui.progress import unwatched

# Findings by node name, or the name of a scenario.
Given = Mapping[str, NamedFinding] | str | None
# Interventions by node name, each a state or a distribution.
Do = Mapping[str, NamedFinding] | None


class Asker:
    """The base of the classes that answer questions about one network by name."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._nodes = network.flat.nodes
        self._engine = Engine(network)

    def _ask(self) -> WhatIf:
        return WhatIf(self._engine, unwatched)

    def _evidence(self, given: Given, do: Do = None) -> Evidence:
        return evidence_given(self._network, given, do)


def evidence_given(network: Network, given: Given, do: Do = None) -> Evidence:
    """Return the findings with the interventions, which replace a scenario's findings on their nodes."""
    nodes = network.flat.nodes
    if isinstance(given, str):
        return {**network.flattened.scenario(given), **evidence_from(nodes, {}, do or {})}
    return evidence_from(nodes, given or {}, do or {})
