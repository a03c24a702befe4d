"""Where an open network came from, and whether it has changed since it was saved."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bayesgui.document.memo import Memo
from bayesgui.document.selection import Selection
from bayesgui.model import Network
from bayesgui.model.edits import room


class Origin(NamedTuple):
    """Where a document's network came from."""

    name: str = "Untitled"
    path: Path | None = None  # Only a native file has one, since Save may overwrite it.
    remarks: Sequence[str] = ()  # These say what an import changed.
    saved: bool = True
    source: Path | None = None  # This is the file that the network was imported from.
    losses: Sequence[str] = ()  # These say what that file holds and the network does not.


UNTITLED = Origin()


class SavedVersion:
    """A network as it was opened or last saved. It is None for work that was never saved, such as a draft."""

    def __init__(self, network: Network | None, path: Path | None) -> None:
        self._network = network
        self._stamp = None if network is None else _stamp(path)
        self._differs = Memo[bool]()
        self._anchored = Memo[Network]()

    def is_overwritten_at(self, path: Path | None) -> bool:
        """Return whether there is a file at the path, which may hold something other than this version."""
        return _stamp(path) not in (None, self._stamp)

    def differs_from(self, network: Network, selection: Selection) -> bool:
        """Return whether a network has changes. Findings and opened groups are only exploring."""
        saved = self._network
        return saved is None or self._differs.get((network,), lambda: self._differ(saved, network, selection))

    def _differ(self, saved: Network, network: Network, selection: Selection) -> bool:
        if _with_findings_of(network, saved) == network:
            return False
        if not saved.groups:
            return True
        anchored = self._anchored.get((saved,), lambda: room.anchored(saved))
        return not room.differ_only_by_opening(_with_findings_of(network, anchored), network, selection.nodes)


def _with_findings_of(present: Network, saved: Network) -> Network:
    saved = replace(saved, evidence=present.evidence)
    # In a graph, what is adjusted for is part of the work.
    if not present.is_graph:
        saved = replace(saved, given=present.given)
    return saved


def _stamp(path: Path | None) -> tuple[int, int] | None:
    """Return a file's time of change and its size, or None if there is no such file."""
    if path is None:
        return None
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
