"""How carried text speaks of other nodes: by a digest of the name that each had in its class.

So a reference can follow a rename, and tells nothing of a node that has been deleted.
"""

import hashlib
import re
from collections.abc import Callable, Container
from functools import lru_cache

# This gives the present name for a reference, or None if its node has gone.
Lookup = Callable[[str], str | None]

_REFERENCE = r"ref_[0-9a-f]{10}"
# Hugin's editor keeps the styles of a node's arcs as "[child:0][other:1]", or in a field for each child.
_LIST_OF_LINKS = re.compile(r'(HR_Link[A-Za-z]+\s*=\s*")(\[[^"]*)')
_LINK = re.compile(r"\[(\w+)(:[^\]]*\])")
_NAMED_FIELD = re.compile(r'(HR_(?:LinkMode|LinkGroup|realname)_)(\w+)(\s*=\s*")([^"\\]*)(";)')
_REFERRING_FIELD = re.compile(rf'(\s*HR_[A-Za-z]+_)({_REFERENCE})(\s*=\s*")([^"\\]*)(";)')


@lru_cache(maxsize=5000)
def reference(name: str) -> str:
    return "ref_" + hashlib.blake2b(name.encode(errors="replace"), digest_size=5).hexdigest()


def with_references(text: str, names: Container[str]) -> str:
    """Return a block's text with a reference wherever Hugin's attributes have one of these names."""

    def in_link(link: re.Match[str]) -> str:
        return f"[{reference(link[1])}{link[2]}" if link[1] in names else link[0]

    def in_field(field: re.Match[str]) -> str:
        return _renamed(field, reference(field[2])) if field[2] in names else field[0]

    if "HR_Link" not in text and "HR_realname" not in text:
        return text
    text = _LIST_OF_LINKS.sub(lambda links: links[1] + _LINK.sub(in_link, links[2]), text)
    return _NAMED_FIELD.sub(in_field, text)


def with_names(text: str, lookup: Lookup) -> str:
    """Undo `with_references`. What told of a node that has gone is taken out."""

    def in_link(link: re.Match[str]) -> str:
        if not re.fullmatch(_REFERENCE, link[1]):
            return link[0]
        name = lookup(link[1])
        return f"[{name}{link[2]}" if name else ""

    def in_field(field: re.Match[str]) -> str:
        if name := lookup(field[2]):
            return _renamed(field, name)
        # The line end before the field may close a comment.
        return "" if text.startswith("\n", field.end()) else "\n"

    if "ref_" not in text:
        return text
    text = _LIST_OF_LINKS.sub(lambda links: links[1] + _LINK.sub(in_link, links[2]), text)
    return _REFERRING_FIELD.sub(in_field, text)


def _renamed(field: re.Match[str], name: str) -> str:
    """Return a field that is named after a node, and may have that name as its value, with another name."""
    start, old, equals, value, end = field.groups()
    return start + name + equals + (name if value == old else value) + end
