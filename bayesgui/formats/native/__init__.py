"""The .bayesgui format: JSON with one table row a line. docs/native-format.md describes it."""

from bayesgui.formats.native.reader import SIGNATURE, read
from bayesgui.formats.native.records import VERSION
from bayesgui.formats.native.writer import write

__all__ = ["SIGNATURE", "VERSION", "read", "write"]
