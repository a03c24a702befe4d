"""The pieces that a network carries from a NET file: their places, their checks, and what to call them."""

import re

from bayesgui.errors import BayesError
from bayesgui.formats.carrying.unpacking import Description, remark_on_outdated
from bayesgui.formats.export import Export
from bayesgui.formats.file_numbers import reals
from bayesgui.formats.net import syntax
from bayesgui.formats.net.forms import BLANKS, block_in, parts_in
from bayesgui.formats.syntax.blocks import Block, Statement, items
from bayesgui.model import Id
from bayesgui.model.carried import Owner, Piece

# These places hold a block with blanks. Each is followed by its rank among the parts around it.
HEADER = "header"  # This is the `net` block, or a class without the blocks in it.
NODE = "node"
POTENTIAL = "potential"
INSTANCE = "instance"
# These hold a whole part that the model lacks, within its owner's class or outside all classes.
INNER = "inner"
OUTER = "outer"
# These hold a value, and are followed by the name of its field.
SPELLING = "spelling"  # The model has the same, in other words.
ATTRIBUTE = "attribute"
EQUATION = "equation"  # The model does not compute it.
POLICY = "policy"
COMMENTED = "commented"
# A state has these.
LABEL = "label"
DESCRIPTION = "description"
# A node has these.
LOCAL_NAME = "name"  # This is a class, and what the node was called in it.
SUMS = "sums"  # These are the sums of its rows, where those were weights.
CLONE = "clone"  # It is a temporal clone of the node that this mentions.
AXES = "axes"  # These are its parents and all their states, in the order of its carried tables.
MISSING = "missing"  # The file gave it no numbers.
BOUND = "bound"  # It has the states with which it was bound to an instance's input.
# A group has this if its class came from another file, and a network these.
BESIDE = "beside"
OURS = "ours"
END = "end"

_VALUES = (SPELLING, ATTRIBUTE, EQUATION, POLICY, COMMENTED)
_PLACE = re.compile(
    rf"({HEADER}|{NODE}|{POTENTIAL}|{INSTANCE}|{INNER}|{OUTER}) -?[0-9]{{1,9}}|({'|'.join(_VALUES)}) \w+"
)
_SORTS = {
    EQUATION: "expressions that bayesgui does not compute",
    POLICY: "stored policies",
    COMMENTED: "comments inside tables",
    DESCRIPTION: "descriptions of states",
    "experience": "experience counts",
    "fading": "fading factors",
    "hr_html_desc": "descriptions in HTML",
    "state_values": "state values",
    "subtype": "subtypes",
}
_HR = "(hr|hruntime)_"
# These fields, or these values of them, are in the model or are written by the programs unasked.
_UNASKED = re.compile(
    rf"""(
        software | node_size | position | subtype | tree | samples_per_interval | unbbayes_color_\w+
        | \w+enginegenerator\w+ | bayesgui\w* | dslx(position\w+|type)
        | {_HR}(color|compile|cpt_font|dbn|font|grid|monitor|oobn|propagate|toolbar|zoom|realname)_\w+
        | {_HR}(\w+_link|information_arc|node_label_style|instantiated_in|groups_usergroupsno|node_states)
        | {_HR}(desc|nodesize|link(mode|group)\w*|iscollapsed|\w+_order|interfacenode_\w+)
    )=.*
    | (dslxextra_definitionx\w+|diagnosistype|ismapvariable)=(false|auxiliary) | {_HR}group=0
    | dslxsubmodel=root\ submodel | id=variable\d+ | excludepolicy=include\ whole\ cpt | (in|out)puts=.*
    """,
    re.VERBOSE | re.DOTALL,
)


def describe(piece: Piece) -> Description | None:
    """Return a piece in a user's words, or None if it needs none. Raise BayesError if it is not valid."""
    sort, _, field = piece.place.partition(" ")
    if not _PLACE.fullmatch(piece.place):
        return _describe_fact(piece)
    if sort in _VALUES:
        _check_value(piece.text)
        if sort == SPELLING:
            return None
        words = _SORTS.get(sort) or _SORTS.get(field) or f"“{field}” attributes"
        return Description(words, piece.text.strip()[1:-1].strip() if sort == EQUATION else "")
    if sort in (INNER, OUTER):
        kinds = [part.kind for part in parts_in(piece.text) if isinstance(part, Block)]
        if sort == OUTER and kinds == ["class"]:
            return Description("classes that the network does not use", block_in(piece.text).name)
        return None if sort == INNER else Description("other statements")
    return _describe_block(sort, block_in(piece.text))


def _describe_fact(piece: Piece) -> Description | None:
    place, text = piece.place, piece.text
    if place in (LABEL, DESCRIPTION):
        _check_value(text)
    elif place == SUMS:
        if (reals(text.split()) <= 0).any():
            raise BayesError("The sum of a row is not above 0.")
    elif place == LOCAL_NAME:
        if not re.fullmatch(rf"\w+ {syntax.NAME}", text) or set(text) & set('%";'):
            raise BayesError(f"“{text[:40]}” is not a class and a name.")
    elif place == END:
        if parts_in(text):
            raise BayesError("Only comments can end a file.")
    elif place not in (AXES, CLONE, MISSING, BOUND, BESIDE, OURS):
        raise BayesError(f"A NET file has no place “{place[:40]}”.")
    return Description(_SORTS[place], "".join(items(text))) if place == DESCRIPTION else None


def _check_value(text: str) -> None:
    # This is the field that may hold the most, comparisons included.
    statement = f"model_data = {text};"
    parts = parts_in(statement)
    if len(parts) != 1 or not isinstance(parts[0], Statement) or parts[0].words != statement:
        raise BayesError(f"“{text[:40]}” is not one value.")


def _describe_block(sort: str, block: Block) -> Description | None:
    instance = syntax.instance_in(block)
    is_fitting = {
        HEADER: block.kind in ("net", "class"),
        NODE: syntax.declaration_in(block)[0],
        POTENTIAL: syntax.family_in(block),
        INSTANCE: instance,
    }
    if not is_fitting[sort]:
        raise BayesError(f"“{block.header[:40]}” cannot stand in the place of a {sort}.")
    values = {
        name: " ".join(block.items(name)).strip() for name, raw in block.fields.items() if raw not in BLANKS
    }
    authored = [
        f"{block.spellings[name]} = {value}" for name, value in values.items() if is_authored(name, value)
    ]
    if authored:
        return Description("attributes", "; ".join(authored))
    if instance:
        return Description("instances of classes", instance.class_name)
    if values.get("inputs") or values.get("outputs"):
        return Description("inputs and outputs of classes")
    comments = [comment.strip("% \t") for comment in syntax.comments_in(block.source)]
    comments = [comment for comment in comments if comment and comment != f"class {block.name}"]
    return Description("comments in the file", "\n".join(comments)) if comments else None


def is_authored(field: str, value: str) -> bool:
    """Return True unless a field's value is blank, or one that a program writes unasked."""
    return bool(value) and not _UNASKED.fullmatch(f"{field}={value.lower()}")


def ranked(export: Export, owner: Owner, sort: str) -> list[tuple[int, str]]:
    """Return the rank and the text of each block or part of this sort that an owner carries."""
    places = ((piece.place.partition(" "), piece.text) for piece in export.pieces(owner))
    return [(int(rank), text) for (own_sort, _, rank), text in places if own_sort == sort]


def block_of(export: Export, owner: Owner, sort: str) -> Block | None:
    """Return the block of this sort that an owner carries, if any."""
    return next((block_in(text) for _, text in ranked(export, owner, sort)), None)


def values_of(export: Export, owner: Owner) -> dict[str, Piece]:
    """Return the values that an owner carries, by field. The place of each is just its sort."""
    places = ((piece.place.partition(" "), piece) for piece in export.pieces(owner))
    return {field: piece._replace(place=sort) for (sort, _, field), piece in places if sort in _VALUES}


def master_of(export: Export, key: Id) -> Id | None:
    """Return the node of which a node's file made it a temporal clone, if that is still there."""
    masters = (piece.mentions for piece in export.pieces(key) if piece.place == CLONE)
    return next((export.nodes_as_read[name].id for names in masters for name in names), None)


def remark_on_unfit(export: Export, field: str, piece: Piece, key: Id) -> None:
    """Say that one of the `values_of` a node is left out, unless the model has the same."""
    if description := describe(piece._replace(place=f"{piece.place} {field}")):
        remark_on_outdated(export.network, key, description, export.remarks)
