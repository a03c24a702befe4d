"""What a network carries from another program's file, as our own file holds it."""

from dataclasses import replace
from typing import Any

from bayesgui.errors import BayesError
from bayesgui.formats.carrying.digests import name_of
from bayesgui.formats.native.records import CarriedRecord, FileRecord, NodeRecord
from bayesgui.graph.geometry import Point
from bayesgui.model import Network
from bayesgui.model.carried import Aspect, Carried, Owner, Piece, ScenarioOf, Spot, StateOf
from bayesgui.model.edits.carrying import is_in
from bayesgui.model.looks import check_position
from bayesgui.model.timeline import drawn_id, earlier, lag_of

_MENTION = "@"


def carried_records(network: Network) -> dict[str, list[CarriedRecord]]:
    """Return the records by program. Notes and groups are numbered from 1, in the file's order."""
    numbers = {key: number for keys in (network.notes, network.groups) for number, key in enumerate(keys, 1)}
    records: dict[str, list[CarriedRecord]] = {}
    for owner, carried in network.carried.items():
        if not is_in(network, owner):
            continue
        spot = carried.spot
        record = CarriedRecord(
            **_owner_keys(network, owner, numbers),
            was=None if carried.name == name_of(network, owner) else carried.name,
            spot=spot and (*_plain(spot.centre), *_plain(spot.corner)),
            canvas=spot.canvas if spot else "",
            pieces=list(map(_piece_texts, carried.pieces)),
            losses=list(carried.losses),
        )
        records.setdefault(carried.program, []).append(record)
    return records


def _plain(point: Point) -> Point:
    """Return a point whose whole coordinates are written without a fraction."""
    x, y = (int(coordinate) if coordinate == int(coordinate) else coordinate for coordinate in point)
    return x, y


def _owner_keys(network: Network, owner: Owner, numbers: dict[int, int]) -> dict[str, Any]:
    nodes = network.nodes
    if owner is None:
        return {}
    if isinstance(owner, ScenarioOf):
        return {"scenario": owner.name}
    if isinstance(owner, StateOf):
        return {"node": nodes[owner.node].name, "state": owner.name}
    if isinstance(owner, tuple):
        parent, child = owner
        return {"node": nodes[child].name, "parent": nodes[drawn_id(parent)].name, "lag": lag_of(parent)}
    if owner in nodes:
        return {"node": nodes[owner].name}
    return {"note" if owner in network.notes else "group": numbers[owner]}


def _piece_texts(piece: Piece) -> list[str]:
    basis = [*piece.aspects, *(_MENTION + name for name in piece.mentions), piece.digest]
    return [piece.place, piece.text, *basis] if piece.digest else [piece.place, piece.text]


def with_carried(network: Network, file: FileRecord[NodeRecord]) -> Network:
    """Give a network what its file says that it carries. Raise BayesError if an owner is not there."""
    numbered = {
        "note": dict(enumerate(network.notes, 1)),
        "group": {record.number: key for record, key in zip(file.groups, network.groups, strict=True)},
    }
    carried = {}
    for program, records in file.carried.items():
        for record in records:
            try:
                owner = _owner(network, record, numbered)
                name = name_of(network, owner) if record.was is None else record.was
                pieces = tuple(map(_piece, record.pieces))
                carried[owner] = Carried(program, name, pieces, _spot(record), tuple(record.losses))
            except BayesError as error:
                raise BayesError(f"In “carried”: {error}") from None
    return replace(network, carried=carried)


def _owner(network: Network, record: CarriedRecord, numbered: dict[str, dict[int, int]]) -> Owner:
    for sort, keys in numbered.items():
        if (number := getattr(record, sort)) is not None:
            if number not in keys:
                raise BayesError(f"There is no {sort} number {number}.")
            return keys[number]
    if record.scenario is not None:
        network.scenario(record.scenario)
        return ScenarioOf(record.scenario)
    if record.node is None:
        return None
    node = network.nodes.named(record.node)
    if record.state is not None:
        return StateOf(node.id, node.states[node.state_index(record.state)])
    if record.parent is None:
        return node.id
    arc = earlier(network.nodes.named(record.parent).id, record.lag), node.id
    if arc not in network:
        raise BayesError(f"There is no arc from “{record.parent}” to “{record.node}”.")
    return arc


def _piece(texts: list[str]) -> Piece:
    place, text, *rest = texts
    digest = rest.pop() if rest else ""
    aspects = [word for word in rest if not word.startswith(_MENTION)]
    if not set(Aspect).issuperset(aspects):
        raise BayesError(f"The aspects of a piece must be among {', '.join(Aspect)}.")
    mentions = tuple(word.removeprefix(_MENTION) for word in rest if word.startswith(_MENTION))
    return Piece(place, text, tuple(map(Aspect, aspects)), digest, mentions)


def _spot(record: CarriedRecord) -> Spot | None:
    if record.spot is None:
        return None
    centre, corner = record.spot[:2], record.spot[2:]
    check_position(corner)
    if not all(abs(coordinate) < 1e100 for coordinate in centre):
        raise BayesError(f"The centre {centre} is off any canvas.")
    return Spot(centre, corner, record.canvas)
