"""A file goes back with the line ends and in the encoding that it came in, since its program expects that."""

import codecs
import re
from contextlib import suppress

from bayesgui.errors import BayesError
from bayesgui.formats import disk
from bayesgui.formats.remarks import Remarks
from bayesgui.model import Network

# This is the place of a network's piece, whose words say how its file's bytes differed from ours:
# "crlf" or "cr", "bom", the encoding's name, and "declared=" with what an XML declaration called it.
ENCODING = "encoding"
_LINE_ENDS = {"crlf": "\r\n", "cr": "\r"}
_MARKED = "bom"
_DECLARED = "declared="
_USUAL = "utf-8"
_WESTERN = "windows-1252"
# UTF-32's marks come first, since one of them begins like one of UTF-16's.
_UNICODE = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", _USUAL)
_DECLARATION = re.compile(r"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)["']""", re.IGNORECASE | re.ASCII)
_NAME = re.compile(r"[\w.:-]+", re.ASCII)


def encoding_of(data: bytes, text: str) -> str:
    """Return the words for how these bytes, which hold this text, differ from UTF-8 with plain line ends."""
    if not data:
        return ""
    declaration = _DECLARATION.match(text)
    declared = declaration[1] if declaration else ""
    marked = next((name for name in _UNICODE if data.startswith("\ufeff".encode(name))), None)
    encoding = marked or _unmarked_encoding(data, text, declared)
    line_end = re.search("\r\n|\r|\n", data[:100_000].decode(encoding, "replace"))
    words = [word for word, end in _LINE_ENDS.items() if line_end and line_end[0] == end]
    if marked:
        words.append(_MARKED)
    if encoding != _USUAL:
        words.append(encoding)
    if declared not in ("", "UTF-8"):
        words.append(_DECLARED + declared)
    return " ".join(words)


def _unmarked_encoding(data: bytes, text: str, declared: str) -> str:
    """Return the first encoding that gives the text, so a larger set of Windows only if that is used."""
    if wide := disk.WIDE_XML.get(data[:4]):
        return codecs.lookup(wide).name
    names = [declared] if declared else []
    with suppress(LookupError):
        names.append(disk.windows_set(declared))
    for name in (*names, _USUAL):
        with suppress(UnicodeError, LookupError):
            if disk.with_plain_line_ends(data.decode(name)) == text:
                return codecs.lookup(name).name
    return _WESTERN


def encoded_as_read(text: str, network: Network, program: str) -> bytes:
    """Return the text as the network's own file was encoded, or in UTF-8 if that cannot hold it."""
    words = _words(network, program)
    return _in_own_encoding(text, words) or _with_line_ends(text, words).encode(errors="backslashreplace")


def remark_on_encoding(text: str, network: Network, program: str, remarks: Remarks) -> None:
    words = _words(network, program)
    if _encoding_in(words) != _USUAL and _in_own_encoding(text, words) is None:
        remarks.add("The file is written in UTF-8, since its own encoding lacks some of the letters")


def _words(network: Network, program: str) -> list[str]:
    carried = network.carried.get(None)
    pieces = carried.pieces if carried and carried.program == program else ()
    return [word for piece in pieces if piece.place == ENCODING for word in piece.text.split()]


def _encoding_in(words: list[str]) -> str:
    names = (word for word in words if word not in (*_LINE_ENDS, _MARKED) and _NAME.fullmatch(word))
    return next(names, _USUAL)


def _with_line_ends(text: str, words: list[str]) -> str:
    return text.replace("\n", next((_LINE_ENDS[word] for word in words if word in _LINE_ENDS), "\n"))


def _in_own_encoding(text: str, words: list[str]) -> bytes | None:
    """Return the bytes that these words ask for, or None if they would not read back as this text."""
    if not words:
        return None
    encoding = _encoding_in(words)
    if declaration := _DECLARATION.match(text):
        said = (word.removeprefix(_DECLARED) for word in words if word.startswith(_DECLARED))
        name = next(filter(_NAME.fullmatch, said), encoding.upper().removesuffix("-LE").removesuffix("-BE"))
        text = text[: declaration.start(1)] + name + text[declaration.end(1) :]
    whole = ("\ufeff" if _MARKED in words else "") + _with_line_ends(text, words)
    with suppress(UnicodeError, LookupError, BayesError):
        data = disk.western_bytes(whole) if encoding == _WESTERN else whole.encode(encoding)
        if disk.network_text(data) == disk.with_plain_line_ends(text):
            return data
    return None
