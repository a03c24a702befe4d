"""An open network: its history, selection, answers and background jobs. It uses Qt, but no widgets."""

from bayesgui.document.document import Document
from bayesgui.document.origin import UNTITLED, Origin
from bayesgui.document.selection import Item

__all__ = ["UNTITLED", "Document", "Item", "Origin"]
