"""What a node or a group carries, in words for the side panel."""

from collections.abc import Mapping
from typing import NamedTuple

from bayesgui.errors import BayesError
from bayesgui.formats.carrying.digests import holds
from bayesgui.formats.carrying.unpacking import Describe, Description
from bayesgui.model import Id, Network
from bayesgui.model.carried import Owner, StateOf
from bayesgui.model.timeline import drawn_id


class Summary(NamedTuple):
    """The program that something came from, and what it carries of each sort."""

    program: str
    texts: dict[str, list[str]]


def summary(network: Network, key: Id, describers: Mapping[str, Describe]) -> Summary | None:
    """Describe what an item carries, with a node's states and the arcs into it, or return None."""
    if key not in network.carried:
        return None
    program = network.carried[key].program
    texts: dict[str, list[str]] = {}
    for owner, whose in _owners(network, key).items():
        for description in _descriptions(network, owner, describers):
            words = ": ".join(filter(None, [whose, " ".join(description.text.split())]))
            texts.setdefault(description.sort, []).extend(filter(None, [words]))
    return Summary(program, texts) if texts else None


def _owners(network: Network, key: Id) -> dict[Owner, str]:
    """Return an item, its states and its arcs, each with the words that tell it from the others."""
    owners: dict[Owner, str] = {key: ""}
    if node := network.nodes.get(key):
        for state in node.states:
            owners[StateOf(key, state)] = state
        for parent in node.all_parents:
            owners[parent, key] = f"from {network.nodes[drawn_id(parent)].label}"
    return owners


def _descriptions(network: Network, owner: Owner, describers: Mapping[str, Describe]) -> list[Description]:
    carried = network.carried.get(owner)
    if carried is None or carried.program not in describers:
        return []
    descriptions = []
    for piece in carried.pieces:
        try:
            description = describers[carried.program](piece)
        except BayesError as error:
            description = Description("damaged entries", str(error))
        if description and holds(network, owner, piece):
            descriptions.append(description)
    return descriptions
