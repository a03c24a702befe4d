"""GeNIe's XDSL."""

from bayesgui.formats.xdsl.reader import SIGNATURE, read
from bayesgui.formats.xdsl.writer import write

__all__ = ["SIGNATURE", "read", "write"]
