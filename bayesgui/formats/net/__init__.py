"""Hugin's NET language, also as SamIam, UnBBayes, bnlearn and aGrUM write it."""

from bayesgui.formats.net.pieces import describe
from bayesgui.formats.net.reader import SIGNATURE, read
from bayesgui.formats.net.writer import holds_formulas, write

__all__ = ["SIGNATURE", "describe", "holds_formulas", "read", "write"]
