"""Netica's DNE."""

from bayesgui.formats.dne.reader import SIGNATURE, read
from bayesgui.formats.dne.writer import write

__all__ = ["SIGNATURE", "read", "write"]
