"""GeNIe's XDSL."""

from bayesgui.formats.xdsl.conversion import converted, holds_formulas
from bayesgui.formats.xdsl.patching.descriptions import describe
from bayesgui.formats.xdsl.reader import SIGNATURE, read
from bayesgui.formats.xdsl.writer import write

__all__ = ["SIGNATURE", "converted", "describe", "holds_formulas", "read", "write"]
