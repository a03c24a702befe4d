"""The Bayesian Interchange Format."""

from bayesgui.formats.bif.reader import SIGNATURE, read
from bayesgui.formats.bif.writer import write

__all__ = ["SIGNATURE", "read", "write"]
