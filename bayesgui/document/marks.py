"""What an open analysis draws on the canvas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bayesgui.inference import Beliefs
from bayesgui.model import Arc, Id, Node, Nodes

COMPARED_TONES = ("accent", "orange", "green", "purple")


@dataclass(frozen=True, eq=False)
class Marks:
    """Marks on the flat `nodes` and their arcs. A colour is the name of a field of the theme."""

    nodes: Nodes
    tags: Mapping[Id, tuple[str, str]] = field(default_factory=dict)  # Each has a text and a colour.
    states: Mapping[Id, int] = field(default_factory=dict)  # These states are starred.
    widths: Mapping[Arc, float] = field(default_factory=dict)  # They run from 0 to 1.
    captions: Mapping[Arc, str] = field(default_factory=dict)
    compared: Sequence[tuple[Beliefs, str]] = ()  # Each scenario has its beliefs and a colour.
    legend: Sequence[tuple[str, str]] = ()  # Each entry has a text and a colour.

    def fit(self, node: Node) -> bool:
        """Return whether the marks were made for this node with these states.

        Old marks may stand in while the next are worked out, but never under other state names.
        """
        return node.id in self.nodes and self.nodes[node.id].states == node.states


NO_MARKS = Marks(Nodes())
