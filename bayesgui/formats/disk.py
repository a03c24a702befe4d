"""Text to and from files."""

import errno
import gzip
import os
import shutil
import zlib
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from uuid import uuid4

from charset_normalizer import from_bytes

from bayesgui.errors import BayesError

MAX_FILE_BYTES = 200 * 10**6
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_text(path: Path) -> str:
    return decoded(read_bytes(path))


def read_bytes(path: Path) -> bytes:
    """Unzipped if need be."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(MAX_FILE_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise BayesError("Its compressed data is damaged or cut short.") from None
    except OSError as error:
        raise BayesError(f"{error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise BayesError(f"It holds more than {MAX_FILE_BYTES // 10**6} MB, which is the limit.")
    if not data.strip():
        raise BayesError("It is empty.")
    return data


def decoded(data: bytes) -> str:
    """With \\n for every kind of line end."""
    text = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
    if text is None:
        raise BayesError("It is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(text).replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"))


def write_bytes(path: Path, data: bytes) -> None:
    """Write beside the target and swap it in, so that the file is always whole."""
    if len(data) > MAX_FILE_BYTES:
        raise BayesError(f"It would pass {MAX_FILE_BYTES // 10**6} MB, and could not be opened again.")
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
