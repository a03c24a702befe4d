"""The table of formats, and which of them a text or an extension stands for."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from bayesgui.errors import BayesError
from bayesgui.formats import (
    agenarisk,
    bif,
    dagitty,
    dne,
    dsc,
    native,
    net,
    pgmpy_json,
    pgmx,
    uai,
    xdsl,
    xmlbif,
)
from bayesgui.formats.assembly import Assembly
from bayesgui.formats.carrying.unpacking import Describe
from bayesgui.formats.export import Export
from bayesgui.formats.remarks import Remarks
from bayesgui.formats.simplifying import with_formulas_and_tables, with_plain_tables
from bayesgui.model import Network
from bayesgui.wording import listed

EXTENSION = ".bayesgui"


@dataclass(frozen=True)
class Format:
    """Another program's file format. A text is in this format if it holds the `signature`.

    If it `has_tables`, `convert` is called before `write`, to leave only the kinds of node that it knows.
    If it `has_time`, either may raise MustUnroll, and is then given the unrolled network.
    `holds_formulas` says whether it can write these nodes without cutting quantities into intervals.
    With `describe`, a network carries what it has no place for from `read` to `write`, and its encoding.
    """

    name: str
    extensions: tuple[str, ...]
    signature: re.Pattern[str]
    read: Callable[[str, Assembly], None]
    write: Callable[[Export], str] | None = None
    has_tables: bool = True
    has_groups: bool = False
    has_time: bool = False
    has_utility_units: bool = False
    is_json: bool = False
    convert: Callable[[Network, Remarks], Network] = with_plain_tables
    holds_formulas: Callable[[Network], bool] = lambda _: False
    describe: Describe | None = None


FORMATS = (
    Format(
        "GeNIe",
        (".xdsl",),
        xdsl.SIGNATURE,
        xdsl.read,
        xdsl.write,
        has_groups=True,
        has_time=True,
        convert=xdsl.converted,
        holds_formulas=xdsl.holds_formulas,
        describe=xdsl.describe,
    ),
    Format(
        "Hugin",
        (".net", ".oobn"),
        net.SIGNATURE,
        net.read,
        net.write,
        has_groups=True,
        has_time=True,
        convert=with_formulas_and_tables,
        holds_formulas=net.holds_formulas,
        describe=net.describe,
    ),
    Format(
        "Netica",
        (".dne", ".dnet"),
        dne.SIGNATURE,
        dne.read,
        dne.write,
        has_utility_units=True,
        convert=with_formulas_and_tables,
        describe=dne.describe,
    ),
    Format("XMLBIF", (".xmlbif", ".bifxml", ".xml"), xmlbif.SIGNATURE, xmlbif.read, xmlbif.write),
    Format("BIF", (".bif",), bif.SIGNATURE, bif.read, bif.write),
    Format("DSC", (".dsc",), dsc.SIGNATURE, dsc.read),
    Format("UAI", (".uai",), uai.SIGNATURE, uai.read),
    Format("OpenMarkov", (".pgmx",), pgmx.SIGNATURE, pgmx.read),
    Format("AgenaRisk", (".cmpx", ".json"), agenarisk.SIGNATURE, agenarisk.read, is_json=True),
    Format("pgmpy", (".json",), pgmpy_json.SIGNATURE, pgmpy_json.read, is_json=True),
    Format(
        "DAGitty",
        (".dag", ".dagitty", ".txt"),
        dagitty.SIGNATURE,
        dagitty.read,
        dagitty.write,
        has_tables=False,
    ),
)
DESCRIBERS = {file_format.name: file_format.describe for file_format in FORMATS if file_format.describe}
# A .txt file may as well hold cases.
_NEVER_WRITTEN = (".txt",)
_OUR_MARK = re.compile(r'"format"\s*:\s*"bayesgui"')


def format_of(text: str) -> Format | None:
    """Return the format whose signature comes first, since a later one may be just words in a comment.

    Return None for our own, and for any JSON that no other format claims.
    """
    is_json = bool(native.SIGNATURE.match(text))
    if is_json and _OUR_MARK.search(text):
        return None
    candidates = [file_format for file_format in FORMATS if file_format.is_json == is_json]
    # Most files show their format early, and searching all of a large one is slow.
    for end in (5_000, 100_000, len(text)):
        starts: dict[Format, int] = {}
        for file_format in candidates:
            if match := file_format.signature.search(text, 0, end):
                starts[file_format] = match.start()
        if starts:
            return min(starts, key=starts.__getitem__)
    if is_json:
        return None
    names = listed((file_format.name for file_format in FORMATS), most=20)
    raise BayesError(f"It holds no network that bayesgui can read. It reads its own files, {names}.")


def writer_for(extension: str) -> Format | None:
    """Return the format that writes an extension, or None for our own. Raise BayesError if there is none."""
    if extension.lower() == EXTENSION:
        return None
    writable = [file_format for file_format in FORMATS if file_format.write]
    for file_format in writable:
        if extension.lower() in file_format.extensions and extension.lower() not in _NEVER_WRITTEN:
            return file_format
    endings = [EXTENSION, *(file_format.extensions[0] for file_format in writable)]
    raise BayesError(f"A network's name must end in {', '.join(endings[:-1])} or {endings[-1]}.")
