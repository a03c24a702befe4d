"""Everything that a report is written from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bayesgui.handover.report.blocks import Block
from bayesgui.inference import Beliefs
from bayesgui.model import Id, Kind, Network, Node
from bayesgui.model.handover import ReportPart

# A larger diagram cannot be read on a page, and takes long to draw.
MOST_DRAWN_NODES = 400


@dataclass(frozen=True)
class Material:
    """A network whose labels tell namesakes apart, its beliefs, and what only the window can give.

    A graph without numbers has no beliefs. With time, the results are at `step`, and then over the steps.
    """

    network: Network
    title: str
    priors: Beliefs | None = None
    posteriors: Beliefs | None = None
    step: int = 0
    per_cent: bool = False  # Tables of probabilities are written so.
    diagram: bytes | None = None  # This is SVG, as Qt writes it.
    pages: Mapping[ReportPart, Sequence[Block]] = field(default_factory=dict)
    imported_from: str = ""  # This is a file's name, without its folder.
    is_below_live_part: bool = False

    @cached_property
    def withheld(self) -> frozenset[Id]:
        return withheld_nodes(self.network)

    def copy_in_view(self, key: Id) -> Node:
        flat = self.network.flat
        return flat.nodes[flat.copy_at(key, self.step)]


def is_worksheet(network: Network) -> bool:
    return bool(network.handover.guessed) and not network.is_graph


def withheld_nodes(network: Network) -> frozenset[Id]:
    """Return the drawn nodes whose results a worksheet keeps back.

    Beside the hidden nodes these are the decisions and utilities, whose figures could spell a belief out.
    """
    if not is_worksheet(network):
        return frozenset()
    return network.handover.guessed | {
        key for key, node in network.nodes.items() if node.kind is not Kind.CHANCE
    }
