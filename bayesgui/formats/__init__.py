"""Network files. Each format has a module or a folder, and `catalogue.py` lists them."""

from bayesgui.formats.catalogue import DESCRIBERS, EXTENSION, FORMATS, Format, writer_for
from bayesgui.formats.opening import Opened, load, read, read_text
from bayesgui.formats.saving import encoded, save, written

__all__ = [
    "DESCRIBERS",
    "EXTENSION",
    "FORMATS",
    "Format",
    "Opened",
    "encoded",
    "load",
    "read",
    "read_text",
    "save",
    "writer_for",
    "written",
]
