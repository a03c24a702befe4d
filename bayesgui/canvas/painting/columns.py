"""How a card's width is shared among the states' names, the bars, the figures and the last change."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRectF

from bayesgui.canvas.camera import Detail
from bayesgui.canvas.painting.card import Card
from bayesgui.canvas.painting.tools import text_width
from bayesgui.document.changes import change_figure
from bayesgui.model.looks import CARD_HEADER, CARD_ROW, state_column_width

# Text keeps this far from a card's sides.
INSET = 12.0
# A triangle or a diamond takes this much room before its figure.
MARK_WIDTH = 10.0
# Ordinary figures fit these columns, so that the bars keep their scale from one answer to the next.
_FIGURE_WIDTH = 46.0
_ASIDE_WIDTH = 42.0
# A percentage that needs more than this, such as "3.2 in a million", takes two lines.
WIDEST_PERCENTAGE = 68.0
_SHORTEST_TRACK = 30.0
# A small figure that lacks only this much room is written a little smaller.
_SHRINKAGE = 6.0


class Columns(NamedTuple):
    """The x at which each column of a row begins, in full detail. The last one ends at `right`."""

    track: float
    figure: float
    aside: float  # of the last change, a guess or a star
    right: float


def figures_of(card: Card) -> Sequence[str]:
    """Return the figure for each row: a guess, an expected utility, a percentage, or a dash for none."""
    if card.hidden and card.guess:
        return card.guess.figures
    return card.utilities or card.percentages or ["–"] * len(card.states)


def asides_of(card: Card) -> list[str]:
    """Return the small figure that follows each row's own: its guess, its last change, or an empty text."""
    if card.guess:
        return card.guess.figures
    if not card.changes:
        return [""] * len(card.states)
    return [change_figure(change, card.is_change_sampled) if change else "" for change in card.changes]


def columns_of(card: Card, figures: Sequence[str], asides: Sequence[str]) -> Columns:
    """Return the card's columns. The bars give way to long figures, which must keep every digit."""
    left = INSET + _names_width(card.states)
    right = card.width - 8
    room = right - left - _SHORTEST_TRACK
    widest = max(text_width(figure, 13) for figure in figures) + 4
    if card.utilities:
        return Columns(left, right - 4 - max(min(widest, room), 70), right - 4, right)
    figure_width = min(max(widest, _FIGURE_WIDTH), WIDEST_PERCENTAGE)
    aside = right - _aside_width(card, asides, room - figure_width)
    return Columns(left, aside - figure_width, aside, right)


def _aside_width(card: Card, asides: Sequence[str], room: float) -> float:
    """Return the width of the last column. If its figures cannot fit in the room, their marks stand alone."""
    has_none = card.is_known and card.guess is None and card.starred is None
    if card.hidden or has_none:
        return 4
    needed = max(text_width(aside, 11) for aside in asides) + MARK_WIDTH + 6
    if needed > room + _SHRINKAGE:
        return MARK_WIDTH + 7
    return min(max(needed, _ASIDE_WIDTH), room)


def row_box(card: Card, state: int) -> QRectF:
    return QRectF(4, CARD_HEADER + state * CARD_ROW, card.width - 8, CARD_ROW)


def track_in(line: QRectF, columns: Columns) -> QRectF:
    """Return the box that a bar of 100% would fill in this row, in full detail."""
    return QRectF(columns.track, line.center().y() - 6, columns.figure - columns.track - 2, 12)


def large_track_in(line: QRectF) -> QRectF:
    """Return the box that a bar of 100% would fill in this row, in large print."""
    return line.adjusted(2, 1.5, -2, -1.5)


def track_box(card: Card, state: int, detail: Detail) -> QRectF:
    """Return the box that a state's bar would fill at 100%, from the card's top left corner."""
    line = row_box(card, state)
    if detail is not Detail.FULL:
        return large_track_in(line)
    return track_in(line, columns_of(card, figures_of(card), asides_of(card)))


def name_end(states: tuple[str, ...], state: int, detail: Detail) -> float:
    """Return how far from the card's left edge a state's name reaches."""
    if detail is Detail.FULL:
        return INSET + _names_width(states) - 2
    return INSET + min(max(text_width(states[state][:40], 18), 40), state_column_width(states) * 1.4)


@lru_cache(maxsize=1000)
def _names_width(states: tuple[str, ...]) -> float:
    """Return the room for the names. What they leave of the card's allowance for them goes to the bars."""
    widest = max(text_width(state[:40], 13, True) for state in states)
    return min(max(widest + 6, 28), state_column_width(states))
