"""What a node or a note brings from its DNE file, ready for the writer."""

from collections.abc import Collection
from typing import Any

from bayesgui.formats.dne import outlines, pieces
from bayesgui.formats.export import Export
from bayesgui.formats.syntax.blocks import Block
from bayesgui.model import Id
from bayesgui.model.carried import Piece


class Heritage:
    """`outline` is None for something new. `fields` has the carried statements that still hold, by name."""

    def __init__(self, export: Export, key: Id) -> None:
        self._pieces = export.pieces(key)
        text = export.carried(key, pieces.NODE)
        self.outline: Block | None = outlines.parsed_block(text, "node", "param") if text else None
        self.fields: dict[str, Piece] = {
            name: piece
            for piece in self._pieces
            if piece.text and (name := piece.place.rpartition(" ")[2]) in pieces.FIELDS
        }

    def had(self, *names: str) -> bool:
        """Return True if the block in the file had any of these fields."""
        return self.outline is not None and not self.outline.fields.keys().isdisjoint(names)

    def holds(self, *names: str) -> bool:
        """Return True if any of these fields can be written as the file had it."""
        return not self.fields.keys().isdisjoint(names)

    def word(self, name: str) -> str:
        """Return the value of a field that is in the outline, in capitals."""
        return self.outline.text(name).upper() if self.outline else ""

    def style(self, name: str) -> Collection[str]:
        """Return how the file laid out a table."""
        return self.outline.items(name) if self.outline else ()

    def texts(self, place: str) -> list[str]:
        return [piece.text for piece in self._pieces if piece.place == place and piece.text]

    def data(self, place: str) -> Any:
        """Return what a piece holds in JSON, or None if there is no such piece."""
        return next((pieces.decoded(place, text) for text in self.texts(place)), None)
