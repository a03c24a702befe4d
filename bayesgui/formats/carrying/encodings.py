"""A file that declares no encoding goes back in the one that it came in, since its program expects that."""

import re
from collections.abc import Collection
from contextlib import suppress

from bayesgui.formats import disk

# This is the place of a network's piece, whose words say how its file's bytes differed from ours.
ENCODING = "encoding"
_WESTERN = "windows-1252"
_WINDOWS_LINES = "crlf"


def encoding_of(data: bytes) -> str:
    """Return the words for how these bytes differ from UTF-8 with plain line ends."""
    words = [_WINDOWS_LINES] if re.match(rb"[^\n]*\r\n", data) else []
    if not data.isascii() and not disk.is_unicode(data):
        words.append(_WESTERN)
    return " ".join(words)


def in_encoding(text: str, words: Collection[str]) -> bytes:
    """Return the text in the encoding that these words tell, or in UTF-8 if that lacks one of its letters."""
    if _WINDOWS_LINES in words:
        text = text.replace("\n", "\r\n")
    if _WESTERN in words:
        with suppress(UnicodeEncodeError):
            return disk.western_bytes(text)
    return text.encode(errors="backslashreplace")
