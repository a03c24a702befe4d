"""Netica's DNE."""

from bayesgui.formats.dne.pieces import SIGNATURE, describe
from bayesgui.formats.dne.reader import read
from bayesgui.formats.dne.writer import write

__all__ = ["SIGNATURE", "describe", "read", "write"]
