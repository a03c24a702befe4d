"""Sets of findings that a page's reader may enter, by which its policies are chosen and its answers tried."""

import math
import random
from collections.abc import Callable, Iterator
from contextlib import suppress

from bayesgui.errors import BayesError
from bayesgui.inference import Beliefs
from bayesgui.inference.decisions.order import early_findings, steered
from bayesgui.model import Evidence, Finding, Id, Network, Nodes
from bayesgui.model.timeline import drawn_id

# A reader's value of a quantity is tried at these quantiles of its distribution.
_TRIED_VALUES = (0.01, 0.1, 0.5, 0.9, 0.99)


def can_hold(nodes: Nodes, evidence: Evidence) -> bool:
    """Return False if these findings leave a decision partly open, or come after one that is open."""
    is_half_made = any(key in evidence and evidence[key].state is None for key in nodes.decisions)
    return not is_half_made and not early_findings(nodes, evidence)


def saved_cases(network: Network) -> list[Evidence]:
    """Return no findings, the present ones, and each scenario's, as far as a page can hold them."""
    nodes = network.flat.nodes
    saved = (network.evidence, *network.scenarios.values())
    return [{}, *(evidence for evidence in saved if evidence and can_hold(nodes, evidence))]


def settable_nodes(network: Network) -> list[Id]:
    """Return the flat nodes that the reader may set, with the decisions first."""
    nodes = network.flat.nodes
    keys = [*nodes.decisions, *nodes.chances]
    return [key for key in keys if network.handover.may_set(drawn_id(key)) and not nodes[key].is_constant]


def reader_cases(
    network: Network, priors: Beliefs, infer: Callable[[Evidence], Beliefs], count: int, seed: int
) -> Iterator[Evidence]:
    """Yield this many sets of one to three findings, drawn at random. Some may be impossible."""
    nodes = network.flat.nodes
    settable = settable_nodes(network)
    chooser = random.Random(seed)
    for turn in range(count if settable else 0):
        keys = chooser.sample(settable, min(1 + turn % 3, len(settable)))
        evidence = {key: chooser.choice(_findings_of(priors, key)) for key in keys}
        while early := early_findings(nodes, evidence):
            decision = steered(nodes, evidence)[early[0]]
            evidence = {decision: chooser.choice(_findings_of(priors, decision)), **evidence}
        choices = {key: finding for key, finding in evidence.items() if key in nodes.decisions}
        quantities = [key for key in evidence if nodes[key].is_quantity]
        if choices and quantities:
            # A value that is usual under the best policy can be absurd under these choices.
            with suppress(BayesError):
                chosen = infer(choices)
                evidence |= {key: chooser.choice(_findings_of(chosen, key)) for key in quantities}
        yield evidence


def single_choices(nodes: Nodes) -> Iterator[Evidence]:
    """Yield each option of each decision, chosen by itself."""
    for key in nodes.decisions:
        for option in range(len(nodes[key].states)):
            yield {key: Finding.of_state(nodes[key], option)}


def _findings_of(beliefs: Beliefs, key: Id) -> list[Finding]:
    node = beliefs.nodes[key]
    if node.is_quantity and (curve := beliefs.curve(key)):
        values = curve.quantiles(_TRIED_VALUES).tolist()
        if curve.spread:
            # People type round numbers, unless those are not among the quantity's values.
            digits = 1 - math.floor(math.log10(curve.spread))
            values = [value if value in curve.spikes[0] else round(value, digits) for value in values]
        return [Finding.of_value(node, value) for value in values]
    return [Finding.of_state(node, state) for state in range(len(node.states))]
