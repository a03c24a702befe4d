"""Text to and from files."""

import errno
import gzip
import os
import shutil
import zlib
from contextlib import suppress
from io import BytesIO, TextIOWrapper
from pathlib import Path
from uuid import uuid4

from charset_normalizer import from_bytes

from bayesgui.errors import BayesError

MAX_FILE_BYTES = 200 * 10**6
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_text(path: Path) -> str:
    return decoded(read_bytes(path))


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Unzipped if need be."""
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


def encoding_of(data: bytes, named: str | None = None) -> str:
    """Guessing among more code pages than one would misread short Western files."""
    found = from_bytes(
        data, cp_isolation=[named] if named else _ENCODINGS, threshold=1.0, preemptive_behaviour=False
    ).best()
    if found is None:
        raise BayesError(f"It is not text in {named or 'UTF-8, UTF-16 or Windows-1252'}.")
    return found.encoding


def decoded(data: bytes) -> str:
    """With \\n for every kind of line end."""
    return TextIOWrapper(BytesIO(data), encoding_of(data)).read().removeprefix("\ufeff")


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"))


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
