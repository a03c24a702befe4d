"""Compares two XML texts without the help of any reader."""

from xml.dom import minidom


def missing(source, copy):
    """Return all that the source has and the copy does not have, in the same place and order."""
    return list(_missing_in(_parsed(source), _parsed(copy), ""))


def _parsed(text):
    return minidom.parseString(text[text.index("?>") + 2 :] if text.lstrip().startswith("<?xml") else text)


def _children(node):
    return [
        child
        for child in node.childNodes
        if child.nodeType not in (child.TEXT_NODE, child.CDATA_SECTION_NODE)
    ]


def _text(node):
    return "".join(child.data for child in node.childNodes if child not in _children(node)).strip()


def _key(node):
    """Return what tells a node from its siblings."""
    if node.nodeType == node.ELEMENT_NODE:
        return node.tagName, node.getAttribute("id")
    return node.nodeName, (node.nodeValue or "").strip()


def _is_same(first, second):
    """Numbers may be spelled differently, and nothing else."""
    try:
        return first == second or list(map(float, first.split())) == list(map(float, second.split()))
    except ValueError:
        return False


def _missing_in(source, copy, path):
    if source.nodeType == source.ELEMENT_NODE:
        for name, value in source.attributes.items():
            if not copy.hasAttribute(name) or not _is_same(value, copy.getAttribute(name)):
                yield f"{path}@{name}: {value!r} became {copy.getAttribute(name)!r}"
        if _text(source) and not _is_same(_text(source), _text(copy)):
            yield f"{path}: {_text(source)[:80]!r} became {_text(copy)[:80]!r}"
    candidates = _children(copy)
    start = 0
    for child in _children(source):
        place = next((i for i in range(start, len(candidates)) if _key(candidates[i]) == _key(child)), None)
        inner = f"{path}/{' '.join(_key(child)).strip()[:40]}"
        if place is None:
            yield f"{inner} is missing, or out of order"
        else:
            start = place + 1
            yield from _missing_in(child, candidates[place], inner)
