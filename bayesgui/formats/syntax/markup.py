"""XML, with line numbers, without namespaces, and with no entity ever expanded."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import cast
from xml.etree import ElementTree
from xml.parsers import expat

from bayesgui.errors import BayesError
from bayesgui.formats.syntax.scanner import LineError

MAX_DEPTH = 100
_DECLARATION = re.compile(r"\A(\s*)<\?xml[^>]*>", re.IGNORECASE)  # JavaBayes writes it in capitals.
_NOT_ALLOWED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_START_TAG = re.compile(rb"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_ATTRIBUTE = re.compile(r"""([^\s=<]++)(\s*=\s*)("[^"]*"|'[^']*')|>.*""", re.DOTALL)
# A parser would turn the white space among these into plain spaces and line feeds.
_IN_ATTRIBUTES = str.maketrans({'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#09;"})
_IN_TEXT = str.maketrans({"\r": "&#13;"})


class Element(ElementTree.Element):
    """An XML element that knows its line. Tags and the names of attributes are in lower case."""

    line = 0
    # These are its XML comments and processing instructions, by the number of children before them.
    asides: Mapping[int, list[str]] = {}
    # These are the whole file, and the offsets in it of the element's start tag and of its end.
    _data = b""
    _start = 0
    _end = 0

    @property
    def source(self) -> str:
        """The whole element, as it was written."""
        return self._data[self._start : self._stop()].decode()

    @property
    def surroundings(self) -> tuple[str, str]:
        """What stands before and after the element, but for the XML declaration."""
        return self._data[: self._start].decode().strip(), self._data[self._stop() :].decode().strip()

    def _start_tag(self) -> bytes:
        tag = _START_TAG.match(self._data, self._start)
        assert tag is not None
        return tag[0]

    def _stop(self) -> int:
        tag = self._start_tag()
        return self._start + len(tag) if tag.endswith(b"/>") else self._data.index(b">", self._end) + 1

    def spelling(self, attribute: str) -> str:
        """Return the name of one of its attributes as it was written."""
        names = (match[1] for match in _ATTRIBUTE.finditer(self._start_tag().decode()) if match[1])
        return next((name for name in names if name.lower() == attribute), attribute)

    def all(self, path: str) -> list["Element"]:
        """Return every element at this path."""
        return cast("list[Element]", list(self) if path == "*" else self.findall(path))

    def first(self, path: str) -> "Element | None":
        """Return the first element at this path, or None."""
        return cast("Element | None", self.find(path))

    def words(self, path: str) -> list[str]:
        """Return the words of `plain`."""
        return self.plain(path).split()

    def plain(self, path: str) -> str:
        """Return the text of the element at this path, or "". Raise LineError if a second one differs."""
        text = self.findtext(path, "").strip()
        for other in self.all(path)[1:]:
            if (other.text or "").split() != text.split():
                raise LineError(f"<{other.tag}> is given twice in <{self.tag}>.", other.line)
        return text

    def need(self, attribute: str) -> str:
        """Return an attribute's value. Raise BayesError if it is missing."""
        if attribute not in self.attrib:
            raise BayesError(f"<{self.tag}> lacks its “{attribute}”.")
        return self.attrib[attribute]


def parse(text: str) -> Element:
    """Return the root element. Raise LineError if the XML is broken, too deep, or uses entities."""
    data = _DECLARATION.sub(r"\1", text, count=1).encode(errors="replace")
    builder = ElementTree.TreeBuilder(element_factory=Element)
    parser = expat.ParserCreate()
    open_elements: list[Element] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(open_elements) == MAX_DEPTH:
            raise LineError(f"Elements are nested more than {MAX_DEPTH} deep.", parser.CurrentLineNumber)
        if attributes and not "".join(attributes).islower():
            attributes = {name.lower(): value for name, value in attributes.items()}
        element = builder.start(tag.lower(), attributes)
        assert isinstance(element, Element)
        element.line = parser.CurrentLineNumber
        element._data = data
        element._start = parser.CurrentByteIndex
        open_elements.append(element)

    def end(tag: str) -> None:
        open_elements.pop()._end = parser.CurrentByteIndex
        builder.end(tag.lower())

    def add_aside(aside: str) -> None:
        if open_elements:
            holder = open_elements[-1]
            asides = vars(holder).setdefault("asides", {})
            asides.setdefault(len(holder), []).append(aside)

    def refuse_entity(name: str, *_: object) -> None:
        raise LineError(
            f"It uses the XML entity “{name}”, and no network needs one.", parser.CurrentLineNumber
        )

    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = builder.data
    parser.CommentHandler = lambda comment: add_aside(f"<!--{comment}-->")
    parser.ProcessingInstructionHandler = lambda target, rest: add_aside(f"<?{target} {rest}?>")
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise LineError(f"The XML is broken: {expat.ErrorString(error.code)}.", error.lineno) from None
    root = builder.close()
    assert isinstance(root, Element)
    return root


def add(
    parent: ElementTree.Element, tag: str, text: str | Iterable[str] = (), **attributes: str
) -> ElementTree.Element:
    """Add a child element, and return it. Its text may be given as words, which are joined by spaces."""
    element = ElementTree.SubElement(parent, tag, attributes)
    element.text = text if isinstance(text, str) else " ".join(text)
    return element


class Verbatim(ElementTree.Element):
    """Some well-formed XML that goes into a file as it is."""

    def __init__(self, tag: str, source: str) -> None:
        super().__init__(tag)
        self.source = source


def start_attributes(source: str) -> dict[str, str]:
    """Return the attributes of an element, given its text. What is no element has none."""
    children = parse(f"<a>{source}</a>").all("*")
    return children[0].attrib if children else {}


def with_attributes(source: str, values: Mapping[str, str]) -> str:
    """Return the text of an element, with other values for some of the attributes that it has."""

    def replaced(match: re.Match[str]) -> str:
        name = (match[1] or "").lower()
        return f"{match[1]}{match[2]}{_quoted(values[name])}" if name in values else match[0]

    return _ATTRIBUTE.sub(replaced, source)


def document(root: ElementTree.Element, prolog: str = "", epilog: str = "") -> str:
    """Return the text of an indented XML file, without the characters that XML forbids."""
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', prolog, *_lines(root, ""), epilog]
    return _NOT_ALLOWED.sub("", "\n".join(filter(None, lines))) + "\n"


def _lines(element: ElementTree.Element, indent: str) -> Iterator[str]:
    if isinstance(element, Verbatim):
        yield indent + element.source
        return
    opening = " ".join([element.tag, *(f"{name}={_quoted(value)}" for name, value in element.attrib.items())])
    if element.text:
        inner = "".join(line for child in element for line in _lines(child, ""))
        yield f"{indent}<{opening}>{escape(element.text).translate(_IN_TEXT)}{inner}</{element.tag}>"
    elif len(element):
        yield f"{indent}<{opening}>"
        for child in element:
            yield from _lines(child, indent + "\t")
        yield f"{indent}</{element.tag}>"
    else:
        yield f"{indent}<{opening} />"


def _quoted(value: str) -> str:
    return f'"{escape(value).translate(_IN_ATTRIBUTES)}"'


# xml.sax.saxutils has these two, but it imports all of Python's modules for the web, which slows every start.
def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
