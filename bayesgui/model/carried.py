"""What another program's file held that the model has no place for, kept to be written back.

It is all plain text, and none of it bears on a probability.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from bayesgui.graph.dag import Arc
from bayesgui.graph.geometry import Point
from bayesgui.model.node import Id


class Aspect(StrEnum):
    """A part of its owner that a piece can depend on. Only the names among them change with a rename."""

    NAME = "name"  # This is the title of a network or a group, and the text of a note.
    TITLE = "title"
    NOTES = "notes"
    COLOUR = "colour"
    KIND = "kind"  # This is a node's kind, and that of its definition.
    STATES = "states"  # These are which states a node has, and their order.
    STATE_NAMES = "state_names"
    SPANS = "spans"
    FAMILY = "family"  # These are a node's STATES, and its parents in order with their STATES.
    MEMBERS = "members"  # This is the FAMILY, whatever the order of its parents and states.
    ENDS = "ends"  # These are which nodes an arc runs from and to.
    FAMILY_NAMES = "family_names"  # These are the names of all those nodes and states.
    DEFINITION = "definition"  # This is the FAMILY with its SPANS, and the numbers or the formulas.
    UNIT = "unit"
    BOUNDS = "bounds"  # These are a quantity's slider, and the range that it is kept within.
    ROLE = "role"  # This is whether a node is a fault, a check or neither.
    DIAGNOSIS = "diagnosis"  # These are its faulty states and its cost.
    TIMING = "timing"  # For the network, this is whether it has time.
    FINDING = "finding"  # This is a node's finding, or all those of a scenario.
    MENTIONED_STATES = "mentioned_states"  # These are the STATES of the nodes that the piece mentions.


class Piece(NamedTuple):
    """Some text of a file, and its `place` there, in terms that the file's format chooses.

    It holds while its owner's `aspects` still have this `digest`, and the network has the nodes that it
    `mentions` by the names that they were read with.
    """

    place: str
    text: str
    aspects: tuple[Aspect, ...] = ()
    digest: str = ""
    mentions: tuple[str, ...] = ()


class Spot(NamedTuple):
    """Where the file had the centre of a thing, and where its corner was put when the file was opened."""

    centre: Point
    corner: Point
    canvas: str = ""  # This is the title that its group had, since each group has coordinates of its own.


@dataclass(frozen=True, slots=True)
class Carried:
    """What one thing carries from one program's file.

    `name` is what the thing was called when it was read. `losses` are remarks on what could not be carried.
    """

    program: str
    name: str = ""
    pieces: tuple[Piece, ...] = ()
    spot: Spot | None = None
    losses: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class StateOf:
    """A node's state, as something that carries."""

    node: Id
    name: str


@dataclass(frozen=True, slots=True)
class ScenarioOf:
    """A scenario, as something that carries."""

    name: str


# An id is that of a drawn node, a note or a group. None stands for the network itself.
Owner = Id | Arc | StateOf | ScenarioOf | None
