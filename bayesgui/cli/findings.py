"""Findings and interventions, as they are typed on the command line."""

import re
from collections.abc import Iterable
from contextlib import suppress

from bayesgui.cli.terminal import Parser
from bayesgui.errors import BayesError
from bayesgui.inference.named import NamedFinding
from bayesgui.model import Network
from bayesgui.model.ranges import read_range


def findings(network: Network, texts: Iterable[str]) -> dict[str, str]:
    """Parse NODE=STATE texts into states by node. Raise BayesError if two contradict each other."""
    evidence: dict[str, str] = {}
    for name, state in (_finding(network, text) for text in texts):
        if evidence.setdefault(name, state) != state:
            raise BayesError(f"“{name}” cannot be both “{evidence[name]}” and “{state}”.")
    return evidence


def add_do_argument(parser: Parser) -> None:
    parser.add_argument(
        "--do",
        action="append",
        default=[],
        metavar="NODE=STATE",
        help="an intervention; NODE=0.3,0.7 sets a probability for each state",
    )


def interventions(network: Network, texts: Iterable[str]) -> dict[str, NamedFinding]:
    """Parse NODE=STATE texts, in which STATE may be a list of probabilities, as in NODE=0.3,0.7."""
    do: dict[str, NamedFinding] = {}
    for name, text in findings(network, texts).items():
        do[name] = text
        if "," in text and text not in network.states(name):
            # Text that is not numbers is left to be refused as an unknown state.
            with suppress(ValueError):
                do[name] = [float(part) for part in text.split(",")]
    return do


def splits_at_equals(text: str) -> list[tuple[str, str]]:
    """Return every way to split the text in two at an equals sign."""
    return [(text[:i], text[i + 1 :]) for i, letter in enumerate(text) if letter == "="]


def _finding(network: Network, text: str) -> tuple[str, str]:
    """Split NODE=STATE where it fits the network best. Either part may hold = itself, as in Age=>=65."""
    splits = splits_at_equals(text)
    compared = re.fullmatch(r"(.+?)\s*([<>≤≥][^<>≤≥]+)", text)
    if compared and compared[1] in network.flat.nodes.by_name and read_range(compared[2]):
        return compared[1], compared[2]
    if not splits:
        raise BayesError(f"Write the finding “{text}” as NODE=STATE.")
    splits += [(name.strip(), state.strip()) for name, state in splits]
    of_known_nodes = [(name, state) for name, state in splits if name in network.flat.nodes.by_name]
    for name, state in of_known_nodes:
        if state in network.states(name):
            return name, state
    # Nothing fits, so the caller's error will name the unknown state or node.
    return of_known_nodes[0] if of_known_nodes else splits[0]
