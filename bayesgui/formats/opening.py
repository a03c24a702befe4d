"""Reading a network from a file in any format, with remarks on what became of it."""

import os
import unicodedata
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bayesgui.errors import BayesError
from bayesgui.formats import disk, native
from bayesgui.formats.assembly import Assembly
from bayesgui.formats.carrying.encodings import ENCODING, encoding_of
from bayesgui.formats.catalogue import Format, format_of
from bayesgui.formats.remarks import Remarks, titles_of
from bayesgui.formats.syntax.scanner import LineError
from bayesgui.formats.unkept import LAYOUT
from bayesgui.model import Network
from bayesgui.model.names import with_distinct_names
from bayesgui.model.problems import is_untouched, unordered_decisions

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
    file_format = format_of(text)
    is_native = file_format is None
    if file_format and file_format.describe and (encoding := encoding_of(data, text)):
        into.carry(None, ENCODING, encoding)
    network = _read_foreign(text, file_format, into) if file_format else native.read(text, folder)
    shown = with_distinct_names(network) if by_title else network
    titles = titles_of(shown) if by_title else {}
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


def load(path: str | os.PathLike[str]) -> Network:
    """Read a network, with a warning for each thing that was converted, left out or left unfinished."""
    opened = read(Path(path))
    for remark in opened.remarks:
        warnings.warn(remark, stacklevel=2)
    return opened.network
