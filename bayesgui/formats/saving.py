"""Writing a network in any format, converted to what that can hold."""

import os
import warnings
from pathlib import Path

from bayesgui.errors import BayesError
from bayesgui.formats import disk, native
from bayesgui.formats.carrying.encodings import encoded_as_read, remark_on_encoding
from bayesgui.formats.carrying.unpacking import unpacked
from bayesgui.formats.catalogue import DESCRIBERS, Format, writer_for
from bayesgui.formats.export import Export
from bayesgui.formats.features import remark_on_unfinished_formulas
from bayesgui.formats.remarks import Remarks, titles_of
from bayesgui.formats.simplifying import without_groups
from bayesgui.formats.unrolling import MustUnroll, check_can_tabulate, unrolled
from bayesgui.formats.utilities import with_plain_utilities
from bayesgui.model import Network
from bayesgui.model.names import with_distinct_names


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
    return text, remarks.sentences(titles_of(with_distinct_names(network)) if by_title else {})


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
