"""Where a NET file puts nodes and instances. Its y runs downwards in a class, and upwards outside one."""

from collections.abc import Collection

from bayesgui.formats.export import Export
from bayesgui.formats.file_numbers import point
from bayesgui.formats.net.forms import Form
from bayesgui.model import Id

_MARGIN = 40


class Positions:
    """Nodes that are `unplaced` had no position before the export, and get none unless they are new."""

    def __init__(self, export: Export, unplaced: Collection[Id], was_class: bool, is_class: bool) -> None:
        self._export = export
        self._unplaced = unplaced
        self._is_class = is_class
        self._centres = export.centres_in_file
        # The reader negated every y of a file without classes.
        top = min((y for _, y in self._centres.values()), default=_MARGIN)
        self._shift = _MARGIN - top if is_class and not was_class else 0
        self._height = max(export.centre(node.id)[1] for node in export.nodes) + _MARGIN

    def fill(self, form: Form, key: Id) -> None:
        if key in self._unplaced and "position" not in form:
            return
        if key in self._centres:
            x, y = self._centres[key]
            y = y + self._shift if self._is_class else -y
        else:
            x, y = self._export.centre(self._placed_item(key))
            y = y if self._is_class else self._height - y
        if point(form.block.items("position")) != (x, y):
            form.set("position", f"({round(x)} {round(y)})")

    def has_moved(self, key: Id) -> bool:
        carried = self._export.network.carried.get(key)
        return bool(carried and carried.spot and carried.spot.centre != self._centres.get(key))

    def _placed_item(self, key: Id) -> Id:
        """Return a node, or for a group one of the nodes in it."""
        network = self._export.network
        return min(inner for inner in network.nesting.with_contents([key]) if inner in network.nodes)
