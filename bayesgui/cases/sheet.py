"""Opening a file of cases, and handing it to the reader of its format."""

import re
from contextlib import suppress
from dataclasses import replace
from io import TextIOWrapper
from itertools import islice
from pathlib import Path

from bayesgui.cases import netica, workbook
from bayesgui.cases.delimited import read_delimited
from bayesgui.cases.grid import MAX_BYTES, Sheet, gathered
from bayesgui.errors import BayesError
from bayesgui.formats import dagitty, disk
from bayesgui.progress import Progress

EXTENSIONS = (".csv", ".tsv", ".txt", ".tab", ".dat", ".cas", ".xlsx", ".xlsm", ".xls", ".ods")

# This many characters at a file's start are enough to tell what it holds.
_SAMPLED_CHARACTERS = 100_000
# The word that shows the encoding is chosen among this many texts, and cut to this many letters.
_SAMPLED_TEXTS, _LONGEST_WORD = 200, 30


def holds_cases(path: Path) -> bool:
    """Return whether the file's extension is one for cases, unless it is a DAGitty graph in a .txt."""
    with suppress(OSError), path.open(errors="replace") as file:
        if path.suffix.lower() == ".txt" and dagitty.SIGNATURE.search(file.read(_SAMPLED_CHARACTERS)):
            return False
    return _extension(path) in EXTENSIONS


def read_sheet(path: Path, progress: Progress, name: str | None = None, encoding: str | None = None) -> Sheet:
    """Read a file's cells. Its content says whether it is a workbook, in which `name` chooses the sheet."""
    data = disk.read_bytes(path, MAX_BYTES)
    if data.startswith(workbook.SIGNATURES):
        return workbook.read_workbook(data, name, progress)
    detected = disk.detected_encoding(data)
    # The file may have been saved as Unicode since its encoding was named and remembered.
    if not encoding or (disk.names_unicode(detected) and not data.isascii()):
        encoding = detected
    # A stream of bytes gives its lines one at a time, in a quarter of the memory that a StringIO takes.
    stream = disk.as_utf8(data, encoding)
    del data
    start = stream.read(_SAMPLED_CHARACTERS).decode(errors="ignore")
    stream.seek(0)
    if "\0" in start:
        raise BayesError("It holds NUL characters, so it is neither text nor a workbook.")
    if _extension(path) == ".cas" or netica.SIGNATURE in start[:100]:
        sheet = _read_netica(TextIOWrapper(stream, "utf-8").read(), progress)
    else:
        sheet = read_delimited(stream, progress)
    return sheet if disk.names_unicode(encoding) else replace(sheet, encoded_word=_most_foreign(sheet.texts))


def _extension(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _read_netica(text: str, progress: Progress) -> Sheet:
    lines = text.count("\n") + 1
    texts, cells = gathered(netica.rows_of(text), lambda done: progress(done / lines))
    return Sheet(texts, cells, separator="\t", is_netica=True)


def _most_foreign(texts: list[str]) -> str:
    """Return an early word with the most different letters beyond ASCII, where a wrong encoding shows."""
    foreign = islice((text for text in texts if not text.isascii()), _SAMPLED_TEXTS)
    words = (word[:_LONGEST_WORD] for text in foreign for word in re.split("[ \t\n]", text))
    return max(words, key=lambda word: len({letter for letter in word if not letter.isascii()}), default="")
