"""Nodes, notes and groups on the system clipboard, so that they travel between windows and programs."""

import json
from collections.abc import Iterator

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from bayesgui.document.document import Document
from bayesgui.document.editing import time_news
from bayesgui.document.editing.commands import remove
from bayesgui.document.editing.priors import Priors
from bayesgui.errors import BayesError
from bayesgui.formats import native
from bayesgui.graph.geometry import Point
from bayesgui.model import Formula, Id, Network, Node
from bayesgui.model.edits import appearance, fragments, grouping, room
from bayesgui.model.edits.fragments import Fragment
from bayesgui.wording import listed

# These are the clipboard's types for the two parts of a `Fragment`.
_NETWORK = "application/x-bayesgui"
_STAND_INS = "application/x-bayesgui-stand-ins"
# A copy moves down and right in steps of this size, until it lies exactly on nothing else.
_STEP = 32.0


def copy(document: Document) -> None:
    if document.selection.boxes:
        fragment = _selected_fragment(document)
        data = QMimeData()
        data.setData(_NETWORK, native.write(fragment.network, is_part=True).encode())
        data.setData(_STAND_INS, json.dumps(sorted(fragment.stand_ins)).encode())
        QGuiApplication.clipboard().setMimeData(data)


def cut(document: Document) -> None:
    if document.selection.boxes:
        copy(document)
        remove(document, document.selection.items, "Cut")


def paste(document: Document, at: Point, group: Id | None = None) -> None:
    """Add what the clipboard holds, in a group and with its top left corner at a point, or say why not."""
    data = QGuiApplication.clipboard().mimeData()
    try:
        if data is None or not data.hasFormat(_NETWORK):
            raise BayesError("The clipboard holds no nodes. To paste numbers, click a cell of a table first.")
        network = native.read(_text(data, _NETWORK))
        stand_ins = frozenset(json.loads(_text(data, _STAND_INS)))
        _insert(document, "Paste", Fragment(network, stand_ins), at, group)
    except BayesError as error:
        document.refuse(error)


def duplicate(document: Document) -> None:
    """Add a copy of the selection beside it and in the same group, and leave the clipboard alone."""
    group = document.network.nesting.shared_owner(document.selection.boxes)
    _insert(document, "Duplicate", _selected_fragment(document), None, group)


def _text(data: QMimeData, mime_type: str) -> str:
    return bytes(data.data(mime_type).data()).decode()


def _selected_fragment(document: Document) -> Fragment:
    return fragments.extract(document.network, document.selection.boxes, Priors(document))


def _insert(document: Document, label: str, fragment: Fragment, at: Point | None, group: Id | None) -> None:
    """Add a fragment as one undo step, and select it."""
    before = document.network
    unmatched = fragments.unmatched(before, fragment)

    def added(network: Network) -> list[Id]:
        new = [key for key in room.items_of(network) if key not in before]
        return sorted(network.nesting.outermost(new))

    def edit(network: Network) -> Network:
        network = fragments.insert(network, fragment)
        corners = [appearance.position_of(network, key) for key in added(network)]
        taken = {appearance.position_of(before, key) for key in room.items_of(before)}
        dx, dy = _offset(corners, taken, at)
        return grouping.arrive(appearance.shift(network, added(network), dx, dy), added(network), group)

    if document.apply(label, edit) and document.network is not before:
        document.select(added(document.network))
        sentences = list(time_news.of_timings(document.history.done[-1]))
        if unmatched:
            pasted = (node for node in document.network.nodes.all_stages() if node.id not in before)
            has_formulas = any(
                isinstance(node.definition, Formula) and node.definition.needs_review for node in pasted
            )
            sentences += _about_unmatched(unmatched, before.is_graph, has_formulas)
        if fragment.network.nodes.has_time and not document.network.nodes.has_time:
            sentences.append("This network has no time, so what was pasted stands for one step.")
        if sentences:
            document.tell(" ".join(sentences))


def _about_unmatched(stand_ins: list[Node], is_graph: bool, has_formulas: bool) -> Iterator[str]:
    """Yield sentences on what became of the parents that were not copied, and that the network lacks."""
    missing = listed(node.name for node in stand_ins if not node.is_quantity)
    quantities = listed(node.name for node in stand_ins if node.is_quantity)
    if missing and is_graph:
        yield f"This graph has no {missing}, so those arcs were left out."
    elif missing:
        yield (
            f"This network has no {missing} with the same states, so those arcs were left out "
            "and the pasted rows averaged."
        )
    if missing and has_formulas and not is_graph:
        yield "In a formula, the likeliest state stands in."
    if quantities:
        yield f"Nothing here matches {quantities}, so a constant with a typical value was added for each."


def _offset(corners: list[Point], taken: set[Point], at: Point | None) -> Point:
    """Return how far to move new boxes so that they begin at `at`, if given, and none is on a taken spot."""
    dx, dy = 0.0, 0.0
    if at is not None:
        dx = round(at[0] - min(x for x, _ in corners))
        dy = round(at[1] - min(y for _, y in corners))
    while any((x + dx, y + dy) in taken for x, y in corners):
        dx += _STEP
        dy += _STEP
    return dx, dy
