"""What a node's label says from afar, in more or fewer words."""

from collections.abc import Container, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bayesgui.analysis.movement import most_moved_state
from bayesgui.canvas.cards.contents import CardContents
from bayesgui.canvas.painting.card import Card, QuantityFace
from bayesgui.canvas.painting.tools import text_width
from bayesgui.formulas.scope import affirming_state
from bayesgui.model import Id, Kind, Network
from bayesgui.widgets.names import in_two_lines, shortened

PIXELS = 10
LINE = 11.5
_PADDING = 3.0
_LONGEST_STATE = 9


# A label's name grows through these numbers of letters while there is room.
LENGTHS = (8, 14, 20, 28)
# A longer name than this takes two lines.
_LETTERS_ON_A_LINE = 8
# Under a node's name, a figure alone is plainly the belief in such a state.
_SELF_EVIDENT = {"yes", "true", "present"}


class Label(NamedTuple):
    """A node's name in one or two lines, a figure that may be empty, and their size in pixels."""

    name: tuple[str, ...]
    figure: str
    width: float
    height: float


class Labels:
    """Words the labels of one state of the document. `tags` stand in for the figures of their nodes."""

    def __init__(
        self,
        network: Network,
        contents: CardContents,
        tags: Mapping[Id, tuple[str, str]],
        moved: Container[Id],
    ) -> None:
        self._network = network
        self._contents = contents
        self._tags = tags
        self._moved = moved
        self._watched_states = dict(reversed(contents.shown.watched))
        self._figures: dict[Id, str] = {}

    def label(self, key: Id, letters: int, has_figure: bool) -> Label:
        name = self._contents.short_title(key, letters)
        return _measured(name, self._figure(key) if has_figure else "")

    def _figure(self, key: Id) -> str:
        if key not in self._figures:
            card = self._contents.card(key, with_plot=False)
            if key in self._tags and not card.finding:
                self._figures[key] = self._tags[key][0]
            else:
                wanted = self._state_of_interest(key, card)
                self._figures[key] = _figure_of(card, card.percentages, wanted, key in self._moved)
        return self._figures[key]

    def _state_of_interest(self, key: Id, card: Card) -> int | None:
        """Return the state that is watched, or a fault's likeliest faulty one, or that just moved most."""
        watched = self._watched_states.get(key)
        if watched is not None or not card.beliefs:
            return watched
        if faulty := self._network.nodes[key].faulty:
            return max(faulty, key=card.beliefs.__getitem__)
        if key in self._moved and len(card.changes) > 2:
            beliefs = np.array(card.beliefs)
            return most_moved_state(beliefs - card.changes, beliefs)
        return None


@lru_cache(maxsize=10_000)
def _measured(name: str, figure: str) -> Label:
    lines = in_two_lines(name) if len(name) > _LETTERS_ON_A_LINE else (name,)
    width = max(text_width(figure, PIXELS), *(text_width(line, PIXELS) for line in lines))
    return Label(lines, figure, width + 2 * _PADDING, LINE * (len(lines) + bool(figure)) + _PADDING)


def _figure_of(card: Card, percentages: Sequence[str], wanted: int | None, has_moved: bool) -> str:
    """Return the one thing worth saying of a card: its finding, or the belief in one state."""
    if card.hidden:
        return "?"
    if card.quantity and (card.finding or not card.given):
        return _quantity_figure(card, card.quantity, has_moved)
    if card.finding and card.finding.state is not None:
        return f"= {_state_name(card, card.finding.state)}"
    if card.given:
        return "given"
    if card.starred is not None:
        return f"★ {_state_name(card, card.starred)}"
    if card.kind is Kind.UTILITY:
        return card.utilities[0] if card.utilities else ""
    if not card.beliefs:
        return ""
    state = wanted if wanted is not None else state_to_show(card)
    arrow = ""
    if has_moved and card.changes and card.changes[state]:
        arrow = "▲" if card.changes[state] > 0 else "▼"
    figure = percentages[state] + arrow
    if card.kind is Kind.CHANCE and card.states[state].casefold() in _SELF_EVIDENT:
        return figure
    return f"{_state_name(card, state)} {figure}"


def _quantity_figure(card: Card, face: QuantityFace, has_moved: bool) -> str:
    if card.finding:
        return f"= {face.finding}" if card.is_known else face.finding
    if not has_moved or face.is_rising is None:
        return face.centre
    return f"{face.centre}▲" if face.is_rising else f"{face.centre}▼"


def state_to_show(card: Card) -> int:
    """Return the one of two states that affirms, and of more the likeliest."""
    if len(card.states) == 2 and card.kind is Kind.CHANCE:
        return affirming_state(card.states)
    return card.beliefs.index(max(card.beliefs))


def _state_name(card: Card, state: int) -> str:
    return shortened(card.states, _LONGEST_STATE)[card.states[state]]
