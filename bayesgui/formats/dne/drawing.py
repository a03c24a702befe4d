"""Where nodes and links are drawn, and how. Each arc carries the look of its link."""

from collections.abc import Mapping, Sequence

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formats.assembly import Assembly
from bayesgui.formats.dne import outlines, pieces
from bayesgui.formats.dne.lists import list_of, numerals
from bayesgui.formats.export import Export
from bayesgui.formats.file_numbers import point, reals
from bayesgui.formats.syntax.blocks import Block
from bayesgui.graph.geometry import Point
from bayesgui.model import Arc, Id
from bayesgui.model.carried import Aspect

_NEW_VISUAL = "visual V1 {\n\t\t};"
# Netica's drawing starts at 0, so a node that was moved beyond that gets this much room.
_MARGIN = 60


def carry_visual(visual: Block, is_first: bool, owner: Id, parents: Sequence[Id], into: Assembly) -> str:
    """Carry one of the drawings of a node or a note, of which we show the first. Return its slot."""
    if not is_first:
        has_links = parents and any(part.kind == pieces.LINK for part in visual.blocks)
        into.carry(owner, pieces.VIEW, outlines.text_of(visual), *([Aspect.FAMILY] if has_links else []))
        return outlines.slot(visual, pieces.VIEW)
    by_number = {str(number): parent for number, parent in enumerate(parents, 1)}

    def slot_for(part: outlines.Part) -> str | None:
        if outlines.is_field(part, "center") and point(visual.items("center")) and into.has_positions:
            return outlines.slot(part)
        if isinstance(part, Block) and part.kind == pieces.LINK and part.name in by_number:
            is_plain = part.fields.keys() <= {"path", "labelposn"} and len(part.items("path")) <= 4
            place = pieces.PLAIN_LINK if is_plain and not part.blocks else pieces.LINK
            into.carry((by_number.pop(part.name), owner), place, outlines.text_of(part), Aspect.ENDS)
            return outlines.slot(part, pieces.LINK)
        return None

    into.carry(owner, pieces.VISUAL, outlines.cut(visual, slot_for))
    return outlines.slot(visual, pieces.VISUAL)


class Drawing:
    """Writes the looks of the nodes and notes. `views` are the names of the network's drawings.

    Those that are `unplaced` had no position in their file, and have been given none since.
    """

    def __init__(self, export: Export, keys: Sequence[Id], unplaced: set[Id], views: Sequence[str]) -> None:
        self._export = export
        self._views = views
        in_file = export.centres_in_file
        self.centres: dict[Id, Point] = {
            key: in_file.get(key) or export.centre(key) for key in keys if key not in unplaced
        }
        self._bring_into_view()

    def _origin(self, key: Id) -> Point | None:
        carried = self._export.network.carried.get(key)
        return carried.spot.centre if carried and carried.spot else None

    def _bring_into_view(self) -> None:
        """Move everything, if the user has put something beyond the top or the left of the drawing."""
        moved = [centre for key, centre in self.centres.items() if centre != self._origin(key)]
        origins = [origin for key in self.centres if (origin := self._origin(key))]
        if not moved or not origins:
            return
        least = np.min(moved, axis=0)
        dx, dy = np.where((least < 0) & (np.min(origins, axis=0) >= 0), _MARGIN - least, 0).tolist()
        if dx or dy:
            self._export.remarks.add(
                "The whole drawing is shifted, since Netica's has nothing beyond its corner"
            )
            self.centres = {key: (x + dx, y + dy) for key, (x, y) in self.centres.items()}

    def visual(self, key: Id, parents: Sequence[Id] = ()) -> list[str]:
        """Return the block for a node or a note in the first drawing, or none if it needs none."""
        text = self._export.carried(key, pieces.VISUAL)
        if text is None and key not in self.centres:
            return []
        outline = outlines.parsed_block(text or _NEW_VISUAL, pieces.VISUAL)
        if self._views and outline.name not in self._views:
            outline = outlines.with_header(outline, f"visual {self._views[0]}")
        links = (self._link((parent, key), number) for number, parent in enumerate(parents, 1))
        texts: dict[str, Sequence[str]] = {pieces.LINK: list(filter(None, links))}
        if key in self.centres:
            texts["center"] = [f"center = {list_of(numerals(self.centres[key]))};"]
        elif not outline.text("center"):
            texts["center"] = []
        return [outlines.filled(outline, texts, ["center", outlines.ALL_ELSE], indent="\t\t")]

    def _link(self, arc: Arc, number: int) -> str:
        text = self._export.carried(arc, pieces.LINK) or self._export.carried(arc, pieces.PLAIN_LINK)
        if not text:
            return ""
        link = outlines.with_header(outlines.parsed_block(text, pieces.LINK), f"link {number}")
        if all(self.centres.get(key) == self._origin(key) for key in arc):
            return outlines.text_of(link)
        texts = self._after_move(link, arc)
        is_bare = not any(texts.values()) and link.fields.keys() <= texts.keys() and not link.blocks
        return "" if is_bare else outlines.filled(link, texts)

    def _after_move(self, link: Block, arc: Arc) -> Mapping[str, list[str]]:
        """Return a link's path and label, moved with its ends. Netica draws a straight one by itself."""
        path, label = _points(link, "path"), _points(link, "labelposn")
        shifts = []
        for key in arc:
            origin = self._origin(key)
            if origin and key in self.centres:
                shifts.append(np.subtract(self.centres[key], origin))
            elif key not in self.centres:
                shifts.append(None)  # This is the loose end of a disconnected link.
        known = [shift for shift in shifts if shift is not None]
        if len(shifts) < 2 or not known:
            if len(path) > 2:
                name = self._export.network.nodes[arc[1]].name
                self._export.remarks.add("The bends of copied links are left out", name)
            return {"path": [], "labelposn": []}
        tail, head = known[0], known[-1]
        if len(path) <= 2 and (tail != head).any():
            return {"path": [], "labelposn": []}
        corners = (path + np.linspace(tail, head, len(path))).round()
        box = (label + (tail + head) / 2).round()
        return {
            "path": [f"path = {list_of(list_of(numerals(each)) for each in corners)};"] if len(path) else [],
            "labelposn": [f"labelposn = {list_of(numerals(box))};"] if len(label) else [],
        }


def _points(link: Block, name: str) -> np.ndarray:
    """Return a field's points as rows. One that holds anything else has none."""
    try:
        return reals(link.items(name)).reshape(-1, 2)
    except (BayesError, ValueError):
        return np.empty((0, 2))
