"""A network and all that is saved with it, as immutable values."""

from bayesgui.graph.dag import Arc
from bayesgui.model.evidence import Evidence, Finding, FindingKind
from bayesgui.model.looks import Look, Note
from bayesgui.model.network import Network
from bayesgui.model.node import Id, Node, Nodes
from bayesgui.model.tables import AnyTable, Deterministic, Floats, NoisyMax, Table

__all__ = [
    "AnyTable",
    "Arc",
    "Deterministic",
    "Evidence",
    "Finding",
    "FindingKind",
    "Floats",
    "Id",
    "Look",
    "Network",
    "Node",
    "Nodes",
    "NoisyMax",
    "Note",
    "Table",
]
