"""XML, with line numbers, without namespaces, and with no entity ever expanded."""

import re
from collections.abc import Iterable
from xml.etree import ElementTree
from xml.parsers import expat

from bayesgui.errors import BayesError
from bayesgui.formats.syntax.scanner import LineError

MAX_DEPTH = 100
_DECLARATION = re.compile(r"\A(\s*)<\?xml[^>]*>", re.IGNORECASE)  # JavaBayes writes it in capitals
_NOT_ALLOWED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Element(ElementTree.Element):
    """Tags and attribute names are in lower case."""

    line = 0

    def all(self, path: str) -> list["Element"]:
        return [each for each in self.iterfind(path) if isinstance(each, Element)]

    def words(self, path: str) -> list[str]:
        return self.findtext(path, "").split()

    def plain(self, path: str) -> str:
        return self.findtext(path, "").strip()

    def need(self, attribute: str) -> str:
        if attribute not in self.attrib:
            raise BayesError(f"<{self.tag}> lacks its “{attribute}”.")
        return self.attrib[attribute]


def parse(text: str) -> Element:
    builder, parser, depth = ElementTree.TreeBuilder(element_factory=Element), expat.ParserCreate(), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > MAX_DEPTH:
            raise LineError(f"Elements are nested more than {MAX_DEPTH} deep.", parser.CurrentLineNumber)
        element = builder.start(tag.lower(), {name.lower(): value for name, value in attributes.items()})
        element.line = parser.CurrentLineNumber  # type: ignore[attr-defined]

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag.lower())

    def refuse_entity(name: str, *_: object) -> None:
        raise LineError(
            f"It uses the XML entity “{name}”, and no network needs one.", parser.CurrentLineNumber
        )

    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(_DECLARATION.sub(r"\1", text, count=1), True)
    except expat.ExpatError as error:
        raise LineError(f"The XML is broken: {expat.ErrorString(error.code)}.", error.lineno) from None
    root = builder.close()
    assert isinstance(root, Element)
    return root


def add(
    parent: ElementTree.Element, tag: str, text: str | Iterable[str] = (), **attributes: str
) -> ElementTree.Element:
    element = ElementTree.SubElement(parent, tag, attributes)
    element.text = text if isinstance(text, str) else " ".join(text)
    return element


def document(root: ElementTree.Element) -> str:
    ElementTree.indent(root, "\t")
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        + _NOT_ALLOWED.sub("", ElementTree.tostring(root, "unicode"))
        + "\n"
    )
