"""Gives a network that has just been read what its reader has found to carry."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bayesgui.formats.carrying.digests import digests, name_of
from bayesgui.formats.remarks import Remarks
from bayesgui.graph.geometry import Point
from bayesgui.model import Id, Network
from bayesgui.model.carried import Carried, Owner, Piece, Spot
from bayesgui.model.edits.appearance import position_of
from bayesgui.model.edits.arrangement import fully_placed
from bayesgui.model.edits.carrying import is_in


def packed(
    network: Network,
    program: str,
    pieces: Mapping[Owner, Sequence[Piece]],
    centres: Mapping[Id, Point],
    losses: Remarks,
) -> Network:
    """Return the network with its pieces, the `centres` that the file gave, and the remarks on its losses."""
    # Centres that were heaped up have given no positions. They can come back only for nodes that have one.
    if any(network.look(key).position is None for key in centres if key in network.nodes):
        network = fully_placed(network, fills_window=False)
    lost = _losses_by_owner(network, losses)
    # A digest finds the nodes that a piece mentions by the names that they were read with.
    network = replace(
        network, carried={key: Carried(program, node.name) for key, node in network.nodes.items()}
    )
    carried = {}
    for owner in dict.fromkeys([None, *network.nodes, *network.notes, *network.groups, *pieces]):
        if is_in(network, owner):
            carried[owner] = Carried(
                program,
                name_of(network, owner),
                _with_digests(network, owner, pieces.get(owner, ())),
                _spot(network, owner, centres[owner]) if isinstance(owner, Id) and owner in centres else None,
                tuple(lost.get(owner, ())),
            )
    return replace(network, carried=carried)


def _with_digests(network: Network, owner: Owner, pieces: Sequence[Piece]) -> tuple[Piece, ...]:
    if not any(piece.aspects or piece.mentions for piece in pieces):
        return tuple(pieces)
    pairs = zip(pieces, digests(network, owner, pieces), strict=True)
    return tuple(piece._replace(digest=digest) if digest else piece for piece, digest in pairs)


def _spot(network: Network, key: Id, centre: Point) -> Spot:
    group = network.nesting.owner(key)
    return Spot(centre, position_of(network, key), "" if group is None else network.groups[group].title)


def _losses_by_owner(network: Network, losses: Remarks) -> dict[Owner, list[str]]:
    """Give a node the remarks about it, so that they go when it does. The network gets all others."""
    lost: dict[Owner, list[str]] = defaultdict(list)
    nodes = network.nodes.by_name
    others = Remarks()
    for text, subjects in losses.items():
        for subject in subjects or [""]:
            if subject in nodes:
                lost[nodes[subject].id].append(text)
            else:
                others.add(text, subject)
    lost[None] = [sentence.removesuffix(".") for sentence in others.sentences()]
    return lost
