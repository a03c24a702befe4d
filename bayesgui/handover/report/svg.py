"""The diagram and the charts as Qt draws them, made small enough to go into a page."""

import re
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

from bayesgui.handover.report.blocks import Figure

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_XLINK = "http://www.w3.org/1999/xlink"
_LINK = f"{{{_XLINK}}}href"
_UNSCALED = "matrix(1,0,0,1,"
# What SVG takes for granted, or the root says once.
_USUAL = {
    "fill-opacity": "1",
    "fill-rule": "evenodd",
    "font-style": "normal",
    "font-weight": "400",
    "stroke": "none",
    "stroke-linecap": "butt",
    "stroke-opacity": "1",
    "stroke-width": "1",
    "vector-effect": "none",
    _SPACE: "preserve",
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Attributes = dict[str, str]


def svg_figure(svg: bytes, description: str) -> Figure:
    """Return a figure of the SVG that Qt writes, which repeats the painter's whole state for every shape.

    Hatching and gradients are not kept.
    """
    source = fromstring(_NOT_IN_XML.sub("\ufffd", svg.decode(errors="replace")))
    shapes = list(_shapes(source, {}))
    family = next((shape["font-family"] for _, shape in shapes if "font-family" in shape), "")
    usual = _USUAL | {"font-family": family}
    box = source.attrib["viewBox"]
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=box)
    root.attrib |= {"fill-rule": "evenodd", "font-family": f"{family}, sans-serif", _SPACE: "preserve"}
    for transform, run in groupby(shapes, lambda shape: shape[1].pop("transform", "")):
        group = SubElement(root, "g", {"transform": transform} if transform else {})
        for element, attributes in run:
            own = {name: value for name, value in attributes.items() if usual.get(name) != value}
            if rectangle := _as_rectangle(own.get("d", "")):
                del own["d"]
                SubElement(group, "rect", own | rectangle)
            else:
                SubElement(group, _tag(element), own).text = element.text
    _, _, width, height = map(float, box.split())
    return Figure(tostring(root, "unicode").encode(), "svg+xml", round(width), round(height), description)


def _shapes(parent: Element, inherited: Attributes) -> Iterator[tuple[Element, Attributes]]:
    """Yield each shape with all the attributes that bear on it. Qt never nests two transforms."""
    for element in parent:
        attributes = inherited | element.attrib
        if _tag(element) == "g":
            yield from _shapes(element, attributes)
        elif _tag(element) == "image" or _is_painted(element, attributes):
            yield element, _needed(attributes, _tag(element))


def _is_painted(element: Element, attributes: Attributes) -> bool:
    is_shape = _tag(element) not in ("title", "desc", "defs")
    return is_shape and (attributes.get("fill"), attributes.get("stroke")) != ("none", "none")


def _needed(attributes: Attributes, tag: str) -> Attributes:
    idle = [] if tag == "text" else ["font"]
    if attributes.get("stroke") == "none" or tag == "image":
        idle.append("stroke")
    needed = {name: value for name, value in attributes.items() if not name.startswith(tuple(idle))}
    if _LINK in needed:
        needed |= {"xmlns:xlink": _XLINK, "xlink:href": needed.pop(_LINK)}
    # Only lengths in pixels may be rounded. A plot has its own units.
    if not needed.get("transform", _UNSCALED).startswith(_UNSCALED):
        return needed
    for name in needed.keys() & {"d", "points", "x", "y"}:
        rounded = re.sub(
            r"-?\d+\.\d+(e-\d+)?", lambda number: f"{round(float(number[0]), 1):g}", needed[name]
        )
        needed[name] = re.sub(r" (?=[A-Z])", "", rounded).strip()
    return needed


def _as_rectangle(path: str) -> Attributes:
    """Return the attributes of the rounded rectangle that a path goes round, if it is one."""
    if re.sub("[^A-Z]", "", path) != "MCLCLCLCLZ":
        return {}
    ends = [complex(*map(float, end)) for end in re.findall(r"(-?[\d.]+),(-?[\d.]+)(?=[A-Z])", path)]
    if len(ends) != 9:
        return {}
    # Qt starts below the top left corner, and goes clockwise.
    left, top, right, bottom = ends[0].real, ends[1].imag, ends[3].real, ends[5].imag
    if (ends[2].imag, ends[4].real, ends[6].imag, ends[7].real) != (top, right, bottom, left):
        return {}
    lengths = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    lengths |= {"rx": ends[1].real - left, "ry": ends[0].imag - top}
    if min(lengths["width"], lengths["height"], lengths["rx"], lengths["ry"]) < 0:
        return {}
    return {name: f"{length:.6g}" for name, length in lengths.items()}


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]
