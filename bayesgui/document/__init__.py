"""An open network: its history, selection, answers and background jobs. Qt, but no widgets."""

from bayesgui.document.document import Document, Item

__all__ = ["Document", "Item"]
