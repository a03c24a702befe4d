"""The sorts of element by which a patch tells the order of an element's children."""

from xml.etree.ElementTree import Element

NODE_TAGS = ("cpt", "deterministic", "noisymax", "equation", "decision", "utility", "mau", "maux")
# These stand for a name where a child is no element.
XML_COMMENT = "#comment"
STRAY_TEXT = "#text"
# This goes before the sort of a child that is carried whole.
ADDED = "+"

_SORTS = dict.fromkeys((*NODE_TAGS, "node", "textbox", "submodel", "arccomment"), "item")


def sort_of(element: Element) -> str:
    """Return an element's tag, or "item" for those that keep their turn when they become another kind."""
    return _SORTS.get(element.tag, element.tag)
