"""The pieces that are carried from a DNE file: their places, and their descriptions for users.

A field's piece is its whole statement. Its place is the field's name, after a word from `SORTS` if it holds
more than the model's value in the author's spelling.
"""

import re
from typing import Any

import msgspec

from bayesgui.errors import BayesError
from bayesgui.formats.carrying.unpacking import Description
from bayesgui.formats.dne import outlines
from bayesgui.formats.dne.lists import raw_entries, unquoted
from bayesgui.formats.syntax import blocks
from bayesgui.formats.syntax.blocks import Block
from bayesgui.model.carried import Piece

SIGNATURE = re.compile(r"\bbnet\s+\w+\s*\{", re.IGNORECASE)
LONGEST_NAME = 30

# These are the outlines of the whole file, of a node or a note, and of the first drawing of either.
FILE = "file"
NODE = "node"
VISUAL = "visual"
# These are a block of user fields, and any field or block that bayesgui makes no use of.
USER = "user"
OTHER = "other"
# This is a node's look in a further drawing, with its links.
VIEW = "view"
# The network has the outline of each node set. A member has the set's name, and its rank in the set.
NODE_SET = "nodeset"
MEMBER = "member"
# This is a node's rank in the order of elimination.
TURN = "turn"
# The network has this if a node comes before one of its parents.
ANY_ORDER = "unordered"
# In JSON, these give the states that a node's tables go by, and those of each name in its equation.
AXES = "axes"
NAMES = "names"
# These are a state's entries in its node's lists. Its name may have been taken from its title.
STATE_ID = "id"
STATE_TITLE = "statetitle"
TITLE_AS_NAME = "statename"
STATE_COMMENT = "statecomment"
# These are an arc's name, and its drawing as its author or else as Netica made it.
LINK_NAME = "input"
LINK = "link"
PLAIN_LINK = "plainlink"
# A constant is among the `parents` only if its arc has this.
LISTED = "listed"

CONSTANT_KINDS = ("CONSTANT", "ASSUME")
TABLES = ("probs", "functable")
COUNTS = ("numcases", "fading")
STATE_FIELDS = ("numstates", "states", "statetitles", "statecomments", "levels")
FINDING_FIELDS = ("evidence", "value", "likelihood")
# The writer answers for these fields of a node, which Netica needs in this order.
FIELDS = (
    *STATE_FIELDS,
    *("units", "inputs", "parents", "delays"),
    *TABLES,
    *COUNTS,
    *("costs", "equation", "title", "comment"),
    *FINDING_FIELDS,
    "belief",
)
SORTS = {
    "annotated": "comments inside tables, lists and equations",
    "constant": "settings of constants",
    "cost": "costs of states",
    "exact": "exact results in tables",
    "experience": "experience counts",
    "level": "levels of utilities",
    "policy": "stored policies",
    "unit": "units",
    "unused": "equations",
}
_SHOWN_SORTS = {"cost", "unit", "unused"}
_SILENT = {ANY_ORDER, LISTED}
_SHAPES: dict[str, Any] = {
    AXES: tuple[list[tuple[str, list[str]]], list[str], list[str]],
    NAMES: dict[str, list[str]],
}
_ENTRY_SORTS = {
    STATE_ID: "",
    TITLE_AS_NAME: "",
    STATE_TITLE: "state titles",
    STATE_COMMENT: "comments on states",
    LINK_NAME: "names of links",
}
_STYLES = Description("fonts and drawing styles")
# These give the kind of block that a piece is, and its description.
_DRAWINGS = {
    VIEW: (VISUAL, Description("further drawings")),
    LINK: (LINK, Description("bends and styles of links")),
    PLAIN_LINK: (LINK, None),
}
_PLAIN_LOOK = {"center", "height", "size", "link"}


def describe(piece: Piece) -> Description | None:
    """Describe a piece, or return None for a mere spelling. Raise BayesError if it could break a file."""
    place, text = piece.place, piece.text
    sort, _, field = place.rpartition(" ")
    if field in FIELDS and (not sort or sort in SORTS):
        return _of_field(sort, field, text)
    if place in _SILENT:
        return None
    if place in _SHAPES:
        if text:
            decoded(place, text)
        return None
    if place in _ENTRY_SORTS:
        return _of_entry(_ENTRY_SORTS[place], text)
    if place == TURN:
        _check(re.fullmatch(r"[0-9]{0,9}", text), text, "a rank")
        return None
    if place == MEMBER:
        _check(re.fullmatch(r'[^\s;{}"/]+ [0-9]{1,9}', text), text, "a node set and a rank")
        return Description("node sets", text.split()[0])
    if place == OTHER:
        return _of_other(text)
    return _of_block(place, text)


def decoded(place: str, text: str) -> Any:
    """Return what a piece holds in JSON. Raise BayesError if that has the wrong shape."""
    try:
        return msgspec.json.decode(text, type=_SHAPES[place])
    except msgspec.MsgspecError:
        raise BayesError(f"“{text[:40]}” is not a list of nodes and their states.") from None


def _check(is_sound: object, text: str, what: str) -> None:
    if not is_sound:
        raise BayesError(f"“{' '.join(text.split())[:40]}” is not {what}.")


def _of_field(sort: str, field: str, text: str) -> Description | None:
    if text:
        statement = outlines.parsed(text)
        _check(
            isinstance(statement, blocks.Statement) and statement.name == field, text, f"a field “{field}”"
        )
        blocks.check_complete(outlines.as_block(text))
    if not sort:
        return None
    shown = ", ".join(outlines.as_block(text).items(field)) if sort in _SHOWN_SORTS else ""
    return Description(SORTS[sort], shown)


def _of_entry(sort: str, text: str) -> Description | None:
    _check(not text or is_entry(text), text, "one word or string")
    return Description(sort, unquoted(text)) if sort else None


def is_entry(text: str) -> bool:
    """Return True if a text can stand as one entry of a list."""
    outside_strings = re.sub(r'"(?:[^"\\]|\\.)*"', "", text, flags=re.DOTALL)
    return raw_entries(text) == [text] and not re.search(r'[;{}="]|/[/*]', outside_strings)


def _of_other(text: str) -> Description:
    part = outlines.parsed(text)
    if isinstance(part, Block):
        _check(part.kind not in ("node", "param", "define"), text, "something that a node or a network holds")
        return _STYLES if part.kind == VISUAL else Description("other fields", " ".join(text.split()))
    if part.name == "experbase":
        return Description(SORTS["experience"])
    return Description("other fields", " ".join(text.split()).removesuffix(";"))


def _of_block(place: str, text: str) -> Description | None:
    if place == FILE:
        root = blocks.parse(text, blocks.SLASH_COMMENTS)
        _check(len(networks_in(root)) == 1, text, "the outline of one network")
        return Description("comments between fields") if outlines.has_comment(text) else None
    if place == NODE:
        node = outlines.parsed_block(text, "node", "param")
        _check(len(node.header.split()) == 2, node.header, "of the form node Name")
        blocks.check_complete(node)
        return Description("comments between fields") if outlines.has_comment(text) else None
    if place in _DRAWINGS:
        kind, description = _DRAWINGS[place]
        if text:
            outlines.parsed_block(text, kind)
        return description
    _check(place in (VISUAL, USER, NODE_SET), place, "a place in a DNE file")
    block = outlines.parsed_block(text, place)
    if place == USER:
        fields = (f"{block.spellings[name]} = {' '.join(block.items(name))}" for name in block.fields)
        return Description("user fields", "; ".join(fields)) if block.parts else None
    if place == NODE_SET:
        return Description("node sets", block.name)
    return _STYLES if block.blocks or block.fields.keys() - _PLAIN_LOOK else None


def networks_in(root: Block) -> list[Block]:
    return [block for block in root.blocks if SIGNATURE.search(block.header + "{")]
