"""What a network looks like. None of it bears on a probability."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from bayesgui.errors import BayesError
from bayesgui.graph.geometry import Point, Size
from bayesgui.model.causal_roles import roles_text
from bayesgui.model.definitions.base import Kind
from bayesgui.model.limits import MAX_COORDINATE
from bayesgui.model.node import Id, Node, new_id
from bayesgui.model.numeric import has_mean
from bayesgui.model.ranges import Range

CARD_HEADER = 32.0
CARD_ROW = 23.0
CARD_FOOT = 7.0
# A card that shows only a name has one more line, of this height, for the node's roles.
ROLES_LINE = 14.0
# A decision has a line of this height between its rows and its footer, for what its bars and figures are.
CAPTION_LINE = 14.0
_QUANTITY_HEIGHT = 112.0
# A card in time is this much taller, for its beliefs over the steps.
COURSE_HEIGHT = 52.0


@dataclass(frozen=True)
class Look:
    """How one node is drawn. A node without a position gets one when a window opens it."""

    position: Point | None = None
    colour: str | None = None
    compact: bool = False
    group: Id | None = None
    threshold: Range | None = None  # A quantity shows the chance of a value in this range.

    def __post_init__(self) -> None:
        check_colour(self.colour)
        if self.threshold and not self.threshold.is_proper:
            raise BayesError(f"The threshold {self.threshold} needs a finite end, and its least value first.")
        check_position(self.position or (0, 0))


@dataclass(frozen=True)
class Note:
    """A piece of text on the canvas."""

    text: str
    position: Point
    id: Id = field(default_factory=new_id)
    group: Id | None = None

    def __post_init__(self) -> None:
        check_position(self.position)


def card_size(node: Node, look: Look) -> Size:
    """Return a card's size. It counts letters and asks no font, so that a layout holds on every computer."""
    width, height = _size_at_one_step(node, look)
    if not has_course(node, look):
        return width, height
    if node.kind is Kind.UTILITY:
        height += CARD_ROW  # Its total takes a row.
    return width, height + COURSE_HEIGHT


def has_course(node: Node, look: Look) -> bool:
    """Return whether a node's card shows its beliefs over the steps."""
    return node.is_in_time and not look.compact and not node.is_constant


def _size_at_one_step(node: Node, look: Look) -> Size:
    title_width = _title_width(node.label)
    if look.compact and node.roles:
        text_width = max(title_width, 7 * len(roles_text(node.roles)))
        return float(min(max(text_width + 32, 96), 320)), 38.0 + ROLES_LINE
    if look.compact:
        return float(min(max(title_width + 32, 96), 320)), 38.0
    if node.kind is Kind.UTILITY:
        return float(min(max(title_width + 72, 180), 340)), CARD_HEADER + CARD_ROW + CARD_FOOT
    if node.is_constant:
        return float(min(max(title_width + 32, 132), 320)), CARD_HEADER + CARD_ROW + 2
    if node.is_quantity:
        # The mean and the spread stand beside the title.
        return float(min(max(title_width + 124, 220), 300)), _QUANTITY_HEIGHT
    rows = len(node.states)
    if has_mean(node.spans) or node.kind is Kind.DECISION:
        rows += 1  # The footer takes a row.
    width = max(title_width + 40, state_column_width(node.states) + 160, 220)
    captions = CAPTION_LINE if node.kind is Kind.DECISION else 0
    return float(min(width, 340)), CARD_HEADER + CARD_ROW * rows + captions + CARD_FOOT


@lru_cache(maxsize=20_000)
def _title_width(title: str) -> int:
    return sum(map(_letter_width, title[:60]))


def _letter_width(letter: str) -> int:
    if letter.isupper():
        return 10
    return 8 if letter.isascii() else 11


@lru_cache(maxsize=1000)
def state_column_width(states: tuple[str, ...]) -> float:
    """Return the width that a card leaves for the names of these states."""
    longest = max(sum(8 if letter.islower() else 10 for letter in state[:20]) for state in states)
    return float(min(max(longest + 8, 44), 140))


def check_colour(colour: str | None) -> None:
    if colour is not None and not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        raise BayesError(f"The colour “{colour}” is not of the form #rrggbb.")


def check_position(position: Point) -> None:
    if not all(abs(coordinate) <= MAX_COORDINATE for coordinate in position):
        raise BayesError(f"The position {position} is off the canvas, which ends at {MAX_COORDINATE:g}.")
