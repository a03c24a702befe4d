"""Text to and from files."""

import codecs
import errno
import gzip
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from bayesgui.errors import BayesError

MAX_FILE_BYTES = 200 * 10**6
_PIECE_BYTES = 10**6
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)["']""", re.IGNORECASE)
# XML without a byte-order mark shows that it is UTF-16 by how its declaration begins.
WIDE_XML = {"<?".encode(name): name for name in ("UTF-16LE", "UTF-16BE")}
# Windows programs give the name on the left to their own larger set, on the right.
_WINDOWS_SETS = {
    "iso8859-1": "cp1252",
    "shift_jis": "cp932",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
    "big5": "cp950",
}
# Windows passes through the five bytes that its Western code page leaves unused. Python refuses them.
_WESTERN = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))


class Decoded(NamedTuple):
    """Text, with the encoding that it was read in."""

    text: str  # It has no byte-order mark, and its line ends are as they were.
    encoding: str  # This is a name that `decode` takes.


def read_text(path: Path) -> str:
    """Return the text of one of this program's own files."""
    return own_text(read_bytes(path))


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Return a file's bytes, unzipped if need be. Raise BayesError if it is unreadable, empty or huge."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(limit + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise BayesError("Its compressed data is damaged or cut short.") from None
    except OSError as error:
        raise BayesError(f"{error.strerror}.") from None
    if len(data) > limit:
        raise BayesError(f"It holds more than {limit // 10**6} MB, which is the limit.")
    if not data or data.isspace():
        raise BayesError("It is empty.")
    return data


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Decode in the encoding named, or else as a byte-order mark says, as UTF-8, or as Windows-1252.

    Raise BayesError if the name is unknown, or the bytes do not fit it.
    """
    if encoding:
        return Decoded(_text_in(data, encoding), encoding)
    if data.isascii():
        return Decoded(data.decode(), "utf-8")
    from bs4.dammit import UnicodeDammit  # It takes 50 ms to import, and most files are plain ASCII.

    found = UnicodeDammit(data, user_encodings=["utf-8", "latin-1"])
    if found.original_encoding == "latin-1":
        # A file with a byte-order mark says what it is, and is damaged if it is not that.
        return decode(data, found.detector.sniffed_encoding or "windows-1252")
    return Decoded(found.unicode_markup or "", found.original_encoding or "utf-8")


def detected_encoding(data: bytes) -> str:
    """Return the encoding that `decode` takes when none is named."""
    if data.startswith(_WIDE_MARKS):
        return decode(data).encoding
    return "utf-8" if data.startswith(codecs.BOM_UTF8) or is_unicode(data) else "windows-1252"


def names_unicode(encoding: str) -> bool:
    """Return True for UTF-8 and its kin. In other encodings, the same bytes may mean other letters."""
    return codecs.lookup(encoding).name.startswith("utf")


def as_utf8(data: bytes, encoding: str) -> BytesIO:
    """Return a stream of the text in UTF-8. Raise BayesError as `decode` does."""
    # In UTF-16 and UTF-32, which are full of zeros, a line feed's byte may be part of another letter.
    pieces = [data] if b"\0" in data[:_PIECE_BYTES] else _pieces(data)
    stream = BytesIO()
    try:
        for piece in pieces:
            stream.write(_text_in(piece, encoding).encode(errors="replace"))
    except BayesError:
        _text_in(data, encoding)  # This raises the same error, with the line's number in the whole file.
        raise
    stream.seek(0)
    return stream


def _pieces(data: bytes) -> Iterator[bytes]:
    """Yield pieces of whole lines. To decode a large file in one call would freeze the window."""
    start = 0
    while start < len(data):
        end = data.find(b"\n", start + _PIECE_BYTES) + 1 or len(data)
        yield data[start:end]
        start = end


def is_unicode(data: bytes) -> bool:
    """Return True if these bytes are UTF-8, or have the mark of UTF-16 or UTF-32."""
    try:
        for piece in _pieces(data):
            piece.decode()
    except UnicodeDecodeError:
        return data.startswith(_WIDE_MARKS)
    return True


def own_text(data: bytes) -> str:
    """Decode one of our own files: UTF-8, unless an editor has saved it with the mark of UTF-16 or UTF-32."""
    return with_plain_line_ends(decode(data, None if data.startswith(_WIDE_MARKS) else "UTF-8").text)


def network_text(data: bytes) -> str:
    """Decode a network file of any format, and turn every kind of line end into \\n."""
    if re.match(rb"\s*\{", data):  # Only our own format is JSON.
        return own_text(data)
    declared = _XML_ENCODING.match(data)
    encoding = declared[1].decode() if declared else None
    # A declaration that could be read byte by byte is not in UTF-16, and ASCII says nothing of other bytes.
    if encoding and encoding.lower() in ("utf-16", "us-ascii", "ascii"):
        encoding = None
    return with_plain_line_ends(decode(data, WIDE_XML.get(data[:4], encoding)).text)


def windows_set(encoding: str) -> str:
    """Return the codec that Windows programs mean by an encoding's name, or raise LookupError."""
    codec = codecs.lookup(encoding).name
    return _WINDOWS_SETS.get(codec, codec)


def _text_in(data: bytes, encoding: str) -> str:
    try:
        codec = windows_set(encoding)
        text = codecs.charmap_decode(data, "strict", _WESTERN)[0] if codec == "cp1252" else data.decode(codec)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BayesError(
            f"Line {line:,} is not text in {encoding}. The file is damaged, or was saved in another encoding."
        ) from None
    except (LookupError, ValueError):
        raise BayesError(
            f"There is no encoding “{encoding}”. Names look like utf-8, windows-1251 or shift_jis."
        ) from None
    return text.removeprefix("\ufeff")


def western_bytes(text: str) -> bytes:
    """Return the text in Windows-1252. Raise UnicodeEncodeError if that lacks one of its letters."""
    return codecs.charmap_encode(text, "strict", codecs.charmap_build(_WESTERN))[0]


def with_plain_line_ends(text: str) -> str:
    # In a long text, the search for one character is far quicker than that for two.
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"))


def write_export(path: Path, data: bytes) -> None:
    """Do `write_bytes`, but name the file in any error."""
    try:
        write_bytes(path, data)
    except BayesError as error:
        raise BayesError(f"Cannot write {path.name}. {error}") from None


def write_bytes(path: Path, data: bytes, limit: int = MAX_FILE_BYTES) -> None:
    """Write beside the target and swap it in, so that the file is always whole."""
    if len(data) > limit:
        raise BayesError(f"It would pass {limit // 10**6} MB, and could not be opened again.")
    target = path.resolve()
    draft = target.with_name(f".{uuid4().hex}.tmp")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "The file is read-only")
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise BayesError(f"{error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
