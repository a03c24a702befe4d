"""Decides which carried pieces go into an export, and remarks on the others."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from bayesgui.errors import BayesError
from bayesgui.formats.carrying.digests import OUTDATED, name_of, with_outdated_blanked
from bayesgui.formats.carrying.encodings import ENCODING
from bayesgui.formats.remarks import Remarks
from bayesgui.model import Id, Network
from bayesgui.model.carried import Carried, Owner, Piece, StateOf
from bayesgui.model.edits.carrying import node_of
from bayesgui.wording import capitalised, listed


class Description(NamedTuple):
    """A carried piece in a user's words."""

    sort: str  # This is a plural without a capital, such as "user properties".
    text: str = ""  # This is what the piece says, where that is worth reading.


# A format describes each of its pieces. It gives None for one that only spells what the model holds, or that
# its program writes unasked. It raises BayesError for one that could not have come from its reader.
# An outdated piece has no text, so its place alone must tell its sort.
Describe = Callable[[Piece], Description | None]


def unpacked(network: Network, program: str, describers: dict[str, Describe], remarks: Remarks) -> Network:
    """Return the network with just the pieces that this program's writer is to write back.

    Raise BayesError if a piece is not valid.
    """
    if not network.carried:
        return network
    kept = {}
    left_behind: dict[str, dict[str, None]] = defaultdict(dict)
    for owner, everything in with_outdated_blanked(network).carried.items():
        # The encoding is no matter for a writer, which makes text.
        carried = replace(
            everything, pieces=tuple(each for each in everything.pieces if each.place != ENCODING)
        )
        subject = _subject(network, owner)
        for loss in carried.losses:
            remarks.add(loss, subject)
        try:
            descriptions = _descriptions(carried, describers)
        except BayesError as error:
            holder = f"“{subject}”" if subject else "the network"
            raise BayesError(
                f"What {holder} carries from {carried.program[:40]} is damaged. {error}"
            ) from None
        if carried.program != program:
            sorts = [each.sort for each in descriptions if each] + ["exact positions"] * bool(carried.spot)
            left_behind[carried.program].update(dict.fromkeys(sorts))
            continue
        pieces = []
        for piece, description in zip(carried.pieces, descriptions, strict=True):
            if piece.digest != OUTDATED:
                pieces.append(piece)
            elif description:
                remark_on_outdated(network, owner, description, remarks)
        kept[owner] = replace(carried, pieces=tuple(pieces))
    for source, left in left_behind.items():
        if left:
            remarks.add(f"What only a {source} file can take back is left out: {listed(left, 12)}")
    return replace(network, carried=kept)


def remark_on_outdated(network: Network, owner: Owner, description: Description, remarks: Remarks) -> None:
    """Say that an edit has left one of an owner's pieces without a place in the file."""
    subject = _subject(network, owner)
    if isinstance(owner, StateOf):  # The node's other states keep theirs.
        subject = f"the state “{owner.name}” of {subject}"
    remarks.add(f"{capitalised(description.sort)} no longer fit, and are left out", subject)


def _descriptions(carried: Carried, describers: dict[str, Describe]) -> list[Description | None]:
    if carried.program not in describers:
        raise BayesError("bayesgui carries nothing from that program.")
    return list(map(describers[carried.program], carried.pieces))


def _subject(network: Network, owner: Owner) -> str:
    """Return what a remark calls an owner. A state or an arc goes by its node."""
    if node := node_of(network, owner):
        return node.name
    if isinstance(owner, Id) and owner in network.notes:
        return " ".join(network.notes[owner].text.split()[:4])
    return "" if owner is None else name_of(network, owner)
