"""P(node | parents), in each of the ways that it can be given."""

from bayesgui.model.tables.base import SUM_TOLERANCE, AnyTable, Floats, rescaled
from bayesgui.model.tables.full import Deterministic, Table
from bayesgui.model.tables.noisy_max import NoisyMax

__all__ = ["SUM_TOLERANCE", "AnyTable", "Deterministic", "Floats", "NoisyMax", "Table", "rescaled"]
