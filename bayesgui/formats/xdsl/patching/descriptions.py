"""Checks each carried piece of an XDSL file, and says in a user's words what it is."""

import re
from functools import lru_cache

from bayesgui.errors import BayesError
from bayesgui.formats.carrying.digests import OUTDATED
from bayesgui.formats.carrying.unpacking import Description
from bayesgui.formats.file_numbers import reals
from bayesgui.formats.syntax import markup
from bayesgui.formats.syntax.markup import unescape
from bayesgui.formats.xdsl import texts
from bayesgui.formats.xdsl.patching.sorts import STRAY_TEXT, XML_COMMENT
from bayesgui.model.carried import Piece

_PLACE = re.compile(r"\S+ (set|unset|offer|add|drop|text|order|says) \S+")
_NUMBER = r"-?[0-9]{1,20}(\.[0-9]{1,30})?(e[-+]?[0-9]{1,2})?"
_ANY = r"[\s\S]*"
# These are the forms of what a file `says`. What is not here is one element.
_SAID = {
    "turn": r"[0-9]{1,9}",
    "size": f"{_NUMBER} {_NUMBER}",
    "strengths": r"[0-9]{1,9}( [0-9]{1,9})*",
    "temporal_type": "|normal|contemporal|anchor|terminal",
    **dict.fromkeys(("rows", "weightless", "orders", "numbers", "time", "stays"), ""),
    **dict.fromkeys(("id", "equation", "weights", "table", "top", "prolog", "epilog"), _ANY),
}
_ORDER = re.compile(r"[^\s*]+(\*[0-9]{1,9})?( [^\s*]+(\*[0-9]{1,9})?)*")

_UNSEEN = ""
_STYLES = "fonts and outlines"
_NUMBERS = (
    "parents|strengths|probabilities|parameters|resultingstates|utilities|weights|intervals|pointvalues"
)
# The first pattern that a place matches gives its sort. These go unseen: spellings, and a tool's own marks.
_SORTS = {
    r"\S+ add property": "user properties",
    r"state offer label": "state labels",
    r"state set default": "default results of checks",
    r"node set mandatory": "marks of checks as mandatory",
    r"node set target": "marks of nodes as targets",
    r"node set (diagtype|ranked)|state set fault": "settings for diagnosis",
    r"node unset ranked": "marks of checks as unranked",
    r"bounds set \S+": "bounds",
    r"cost says cost": "costs",
    r"\S+ (add arccomment|says (head|tail|top)_comment)": "comments on arcs",
    r"look add defcomment": "comments on cells",
    r"look says state": "notes on states",
    r"\S+ add link": "links to documents",
    r"look add barchart": "bar charts",
    r"\S+/(font|outline) set \S+|genie set arccolor": _STYLES,
    r"root set (numsamples|discsamples|randseed)": "settings for sampling",
    r"case add evidence": "unused findings in cases",
    r"case (add (comment|target)|set category)": "notes on cases",
    r"\S+ add submodel": "empty submodels",
    rf"\S+ add {XML_COMMENT}": "comments in the XML",
    r"\S+ (says|unset|offer|drop|text|order) \S+": _UNSEEN,
    rf"\S+ add ({_NUMBERS}|discretization|comment|textbox|window|plate)": _UNSEEN,
    r"\S+ set (id|version|app|name|label|color|lower|upper|faultnameformat|xmlns\S*|xsi:\S*)": _UNSEEN,
}
_OTHER = "other entries"
_WORDLESS = (_STYLES, "bar charts")
# Older versions of GeNIe give every node this outline.
_OLD_OUTLINE = ("look/outline set color", "0000bb")


def describe(piece: Piece) -> Description | None:
    """Describe a piece, or return None if it means nothing to a user. Raise BayesError if it is damaged."""
    sort = _sort_at(piece.place)
    if piece.digest != OUTDATED:
        _check(piece.place, piece.text)
    if not sort or (piece.place, piece.text) == _OLD_OUTLINE:
        return None
    if sort in _WORDLESS:
        return Description(sort)
    return Description(sort, _words(piece.place, piece.text, sort) if piece.text else "")


@lru_cache(maxsize=1000)  # Every node has much the same places.
def _sort_at(place: str) -> str:
    if not _PLACE.fullmatch(place):
        raise BayesError(f"“{place[:60]}” is no place in a GeNIe file.")
    return next((sort for pattern, sort in _SORTS.items() if re.fullmatch(pattern, place)), _OTHER)


@lru_cache(maxsize=1000)
def _check(place: str, text: str) -> None:
    host, verb, name = place.split(" ")
    is_valid = True
    if verb in ("set", "offer"):
        is_valid = list(markup.parse(f'<a {name}=""/>').attrib) == [name.lower()]
        if host in ("bounds", "limits", "slider"):
            reals([text], endless=True)
    elif verb == "order":
        is_valid = bool(_ORDER.fullmatch(text))
    elif verb == "says" and name in ("prolog", "epilog"):
        root = markup.parse(f"{text}<a/>" if name == "prolog" else f"<a/>{text}")
        is_valid = root.source == "<a/>" and "<?xml " not in text.lower()
    elif verb == "says" and name in _SAID:
        is_valid = bool(re.fullmatch(_SAID[name], text))
    elif verb in ("add", "says"):
        children = markup.parse(f"<a>{text}</a>").all("*")
        is_valid = [child.source for child in children] == (
            [] if name in (XML_COMMENT, STRAY_TEXT) else [text]
        )
    if not is_valid:
        raise BayesError(f"“{text[:40]}” cannot stand at “{place[:60]}”.")


def _words(place: str, text: str, sort: str) -> str:
    """Return what a piece says, without its markup."""
    _, verb, name = place.split(" ")
    if verb in ("set", "offer"):
        return text if name == "label" else f"{name} = {text}"
    if name in (XML_COMMENT, STRAY_TEXT):
        return unescape(text).removeprefix("<!--").removesuffix("-->").strip()
    element = markup.parse(text)
    content = texts.unescaped(" ".join(filter(None, map(str.strip, element.itertext()))))
    if name == "property":
        return f"{element.get('id', '')} = {content}"
    own_id = ("id", "parent", "child") if verb == "says" else ()
    attributes = [f"{key} = {value}" for key, value in element.attrib.items() if key not in own_id]
    words = ", ".join(filter(None, [*attributes, content]))
    return f"{name} ({words})".removesuffix(" ()") if sort == _OTHER else words
