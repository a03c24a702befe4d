"""Network files: one module a format, and the table that lists them."""

import os
import re
import unicodedata
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bayesgui.errors import BayesError
from bayesgui.formats import (
    agenarisk,
    bif,
    dagitty,
    disk,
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
from bayesgui.formats.carrying.encodings import ENCODING, encoded_as_read, encoding_of, remark_on_encoding
from bayesgui.formats.carrying.unpacking import Describe, unpacked
from bayesgui.formats.export import Export
from bayesgui.formats.features import remark_on_unfinished_formulas
from bayesgui.formats.remarks import Remarks
from bayesgui.formats.simplifying import with_formulas_and_tables, with_plain_tables, without_groups
from bayesgui.formats.syntax.scanner import LineError
from bayesgui.formats.unkept import LAYOUT
from bayesgui.formats.unrolling import MustUnroll, check_can_tabulate, unrolled
from bayesgui.formats.utilities import with_plain_utilities
from bayesgui.model import Network
from bayesgui.model.names import with_distinct_names
from bayesgui.model.problems import is_untouched, unordered_decisions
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
_BINARY = {
    ".neta": "It is in Netica's binary format. In Netica, choose File → Save as, and the type .dne.",
    ".hkb": "It is in Hugin's binary format. In Hugin, choose File → Save as, and the type .net.",
}


class Opened(NamedTuple):
    """A network that was read from a file, with what its user should know."""

    network: Network
    remarks: list[str]  # These tell all that was converted or left out.
    native: bool
    losses: Sequence[str] = ()  # These tell what any export will lack of the file, unless the network does.


def read(path: Path, by_title: bool = False) -> Opened:
    """Read a network file, or raise BayesError. The content decides the format, whatever the extension.

    With `by_title`, the remarks call the nodes what the window does, and not by their names.
    """
    try:
        data = disk.read_bytes(path)
        if b"[NETA" in data[:40]:
            raise BayesError(_BINARY[".neta"])
        if b"\0" in data[:2000] and path.suffix.lower() in _BINARY:
            raise BayesError(_BINARY[path.suffix.lower()])
        return read_text(disk.network_text(data), path.parent, by_title, data)
    except BayesError as error:
        raise BayesError(f"Cannot open {path.name}. {error}") from None


def read_text(text: str, folder: Path | None = None, by_title: bool = False, data: bytes = b"") -> Opened:
    """Read a network from text in any format, which was decoded from `data`.

    Other files that it refers to are sought in `folder`.
    """
    into = Assembly(folder)
    file_format = _format_of(text)
    is_native = file_format is None
    if file_format and file_format.describe and (encoding := encoding_of(data, text)):
        into.carry(None, ENCODING, encoding)
    network = _read_foreign(text, file_format, into) if file_format else native.read(text, folder)
    shown = with_distinct_names(network) if by_title else network
    titles = _titles(shown) if by_title else {}
    _remark_on_problems(shown, is_native, into.remarks)
    remarks = into.remarks.sentences(titles) + into.losses.sentences(titles)
    if network.carried:
        return Opened(network, remarks, is_native)
    # Formats with bare positions lose nothing else of a drawing, so that is said only before an export.
    if not into.is_ours and into.has_positions:
        into.losses.add(LAYOUT)
    return Opened(network, remarks, is_native, into.losses.sentences(titles))


def _read_foreign(text: str, file_format: Format, into: Assembly) -> Network:
    """Read another program's format. An error names the line that the reader had reached."""
    if file_format.describe:
        into.program = file_format.name
    try:
        file_format.read(unicodedata.normalize("NFC", text), into)
        return into.network()
    except LineError:
        raise
    except BayesError as error:
        raise into.located(error) from None


def _remark_on_problems(network: Network, is_native: bool, remarks: Remarks) -> None:
    """Remark on unfinished tables, and on what the decisions know."""
    if network.is_graph:
        return
    for node in network.nodes.all_stages():
        if len(node.definition.review_rows) and not is_native:
            remarks.add("Missing numbers are filled with placeholders, and marked for review", node.name)
        elif len(node.definition.review_rows) and not is_untouched(node):
            remarks.add("Some rows are still marked for review", node.name)
        if len(node.definition.unbalanced_rows):
            remarks.add("Rows that do not sum to 1 are used rescaled", node.name)
    flat = network.flat.nodes
    if len(flat.decisions) < 2:
        return
    for problem in unordered_decisions(flat):
        remarks.add(problem.text)
    if network.nodes.limited_memory and not is_native:
        forgetful = flat.earlier_knowledge()
        if forgetful:
            remarks.add(
                "As in Hugin, each decision knows only its parents and remembers nothing (limited memory)",
                *(flat[key].name for key in forgetful),
            )


def _format_of(text: str) -> Format | None:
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


def written(
    network: Network, extension: str, folder: Path | None = None, by_title: bool = False
) -> tuple[str, list[str]]:
    """Return the text of a file with this extension, and remarks on all that it converts or leaves out.

    With `by_title`, the remarks call nodes what their cards do.
    """
    file_format = writer_for(extension)
    if file_format is None:
        return native.write(network, folder), []
    text, remarks = _written_foreign(network, file_format, extension)
    return text, remarks.sentences(_titles(with_distinct_names(network)) if by_title else {})


def _titles(network: Network) -> dict[str, str]:
    return {node.name: node.label for node in network.nodes.values()}


def _written_foreign(network: Network, file_format: Format, extension: str) -> tuple[str, Remarks]:
    if not network.nodes.has_time:
        return _exported(network, file_format, extension, Remarks())
    reason = "This format has no time."
    if file_format.has_time:
        try:
            return _exported(network, file_format, extension, Remarks())
        except MustUnroll as obstacle:
            reason = str(obstacle)
    remarks = Remarks()
    plain = unrolled(without_groups(network, remarks), reason, remarks)
    if file_format.has_tables and not file_format.holds_formulas(plain):
        check_can_tabulate(plain.nodes, reason)
    return _exported(plain, file_format, extension, remarks)


def encoded(text: str, network: Network, extension: str) -> bytes:
    """Return the bytes for a network's `written` text. They are UTF-8, unless its own file's were not."""
    file_format = writer_for(extension)
    return encoded_as_read(text, network, file_format.name if file_format else "")


def _exported(network: Network, file_format: Format, extension: str, remarks: Remarks) -> tuple[str, Remarks]:
    if any(reading.has_answers for reading in network.provenance.columns.values()):
        remarks.add("Your answers about how to read the cases are left out")
    if network.provenance.search:
        remarks.add("That the arcs were learned is left out, so a test of the copy cannot learn them anew")
    if file_format.has_tables:
        remark_on_unfinished_formulas(network, remarks)
        network = with_plain_utilities(network, remarks, file_format.has_utility_units)
        network = file_format.convert(network, remarks)
    if not file_format.has_groups:
        network = without_groups(network, remarks)
    export = Export(unpacked(network, file_format.name, DESCRIBERS, remarks), remarks, extension.lower())
    assert file_format.write
    text = file_format.write(export)
    remark_on_encoding(text, network, file_format.name, remarks)
    return text, remarks


def load(path: str | os.PathLike[str]) -> Network:
    """Read a network, with a warning for each thing that was converted, left out or left unfinished."""
    opened = read(Path(path))
    for remark in opened.remarks:
        warnings.warn(remark, stacklevel=2)
    return opened.network


def save(network: Network, path: str | os.PathLike[str]) -> None:
    """Write the format that the extension names, with a warning for each thing that it cannot hold."""
    path = Path(path)
    try:
        text, remarks = written(network, path.suffix, path.parent)
        for remark in remarks:
            warnings.warn(remark, stacklevel=2)
        disk.write_bytes(path, encoded(text, network, path.suffix))
    except BayesError as error:
        raise BayesError(f"Cannot save {path.name}. {error}") from None
