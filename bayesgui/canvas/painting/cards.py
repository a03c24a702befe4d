"""One node, at any level of detail."""

import re
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from bayesgui.canvas.camera import Detail
from bayesgui.canvas.painting.shapes import POINT, paint_outline
from bayesgui.canvas.painting.tools import (
    CENTRE,
    RIGHT,
    font,
    pill,
    pill_at,
    pill_rect,
    rounded,
    text_width,
    write,
)
from bayesgui.model import Finding, FindingKind, Kind
from bayesgui.model.looks import CARD_HEADER, CARD_ROW
from bayesgui.widgets.theme import mix, theme
from bayesgui.wording import percentages

_BADGES = {
    FindingKind.OBSERVED: "observed",
    FindingKind.RULED_OUT: "narrowed",
    FindingKind.LIKELIHOOD: "likelihood",
    FindingKind.INTERVENTION: "forced",
}
# A smaller change would not show in the figures.
_VISIBLE_CHANGE = 0.0005
_INSET = 12.0
_WRAPPED = CENTRE | Qt.TextFlag.TextWordWrap
_BREAKS = re.compile(r"(?<=_)|(?<=[a-z])(?=[A-Z])")


class Card(NamedTuple):
    """All that decides how a node looks. The tuples of numbers are empty while there is no answer."""

    kind: Kind
    label: str
    states: tuple[str, ...]
    width: float
    height: float
    state_width: float
    compact: bool
    colour: str | None
    finding: Finding | None
    beliefs: tuple[float, ...]
    lengths: tuple[float, ...]
    priors: tuple[float, ...]
    ghosts: tuple[float, ...]
    margins: tuple[float, ...]  # empty when the beliefs are exact
    noise: float  # how far the prior and the belief may differ by chance
    footer: str
    utilities: tuple[str, ...]  # shown in place of the percentages
    starred: int | None
    compared: tuple[tuple[tuple[float, ...], str], ...]  # beliefs and their colour, for each scenario
    given: bool
    stale: bool
    flagged: bool
    rim: str | None
    hovered: int | None


def paint_card(painter: QPainter, card: Card, detail: Detail, scale: float) -> None:
    """Paints with the card's corner at the origin."""
    colours, box = theme(), QRectF(0, 0, card.width, card.height)
    own = {Kind.DECISION: colours.purple, Kind.UTILITY: colours.green}.get(card.kind)
    fill = (
        mix(tint, colours.surface, 0.22 if card.colour else 0.07)
        if (tint := card.colour or own)
        else colours.surface
    )
    width = max(2, 1.8 / scale) if card.rim else max(1.4 if own else 1, 1 / scale)
    paint_outline(painter, card.kind, box, fill, QPen(QColor(card.rim or own or tint or colours.rim), width))
    if detail <= Detail.NAMES:
        _name_only(painter, card, box, scale)
        return
    pixels = 14 if detail is Detail.FULL else 19
    title = QRectF(_INSET, 2, card.width - 2 * _INSET, card.height - 4 if card.compact else CARD_HEADER - 2)
    if card.compact or card.kind is Kind.UTILITY:
        inset = POINT / 2 * (card.kind is Kind.UTILITY)
        write(
            painter, title.adjusted(inset, 0, -inset, 0), card.label, colours.text, pixels, CENTRE, bold=True
        )
        if not card.compact:
            line = QRectF(POINT, CARD_HEADER - 2, card.width - 2 * POINT, CARD_ROW)
            write(
                painter,
                line,
                f"expected {card.utilities[0]}",
                colours.muted if card.stale else colours.text,
                pixels - 1,
                CENTRE,
            )
    else:
        write(painter, title, card.label, colours.text, pixels, bold=True)
        texts = card.utilities or percentages(card.beliefs, bool(card.margins)) or ["–"] * len(card.states)
        for state, text in enumerate(texts):
            line = QRectF(4, CARD_HEADER + state * CARD_ROW, card.width - 8, CARD_ROW)
            (_row if detail is Detail.FULL else _large_row)(painter, card, state, text, line)
    if card.footer and not card.compact:
        line = QRectF(_INSET, CARD_HEADER + len(card.states) * CARD_ROW, card.width - 2 * _INSET, CARD_ROW)
        write(painter, line, card.footer, colours.muted, pixels - 2, CENTRE)
    if card.finding or card.given:
        _badge(painter, card, 11 if detail is Detail.FULL else 16)
    if any(card.margins):
        remark = f"approximate ±{max(*card.margins, 0.001):.1%}"
        pill_at(painter, QPointF(card.width / 2, card.height + 2), remark, colours.muted, pixels - 4)
    if card.flagged:
        pill_at(painter, box.bottomRight() + QPointF(1, 2), "!", colours.orange, pixels - 2, hollow=False)


def _row(painter: QPainter, card: Card, state: int, text: str, line: QRectF) -> None:
    colours, middle = theme(), line.center().y()
    if card.hovered == state:
        rounded(painter, line, 5, mix(colours.accent, colours.surface, 0.12))
    _star(painter, card, state, line)
    _state_name(painter, card, state, QRectF(_INSET, line.top(), card.state_width - 4, CARD_ROW), 13)
    left = _INSET + card.state_width
    track = QRectF(left, middle - 6, card.width - left - 74 - 10 * bool(card.utilities), 12)
    rounded(painter, track, 3, colours.raised)
    figure = QRectF(track.right() + 2, line.top(), 70 if card.utilities else 53, CARD_ROW)
    write(painter, figure, text, colours.muted if card.stale else colours.text, 13, RIGHT)
    if card.compared:
        _strips(painter, card, state, track.adjusted(0, -3, 0, 3), 1.0)
    if not card.beliefs or card.compared:
        return
    if length := card.lengths[state]:
        colour = colours.rim if card.stale else colours.text if _known(card) else colours.accent
        rounded(painter, QRectF(left, track.top(), max(track.width() * length, 1), 12), 3, colour)
    if card.margins and card.margins[state]:
        low, high = (min(max(length + side * card.margins[state], 0), 1) for side in (-1, 1))
        painter.fillRect(
            QRectF(left + track.width() * low, middle - 2, track.width() * (high - low), 4),
            QColor(colours.text),
        )
    _ghost(painter, card, state, track)
    if card.priors and not _known(card):
        x = left + track.width() * card.priors[state]
        painter.setPen(QPen(QColor(colours.text), 1.5))
        painter.drawLine(QLineF(x, middle - 9, x, middle + 9))
        change = card.beliefs[state] - card.priors[state]
        if abs(change) > card.noise and card.starred != state and not card.utilities:
            _change_arrow(painter, QPointF(card.width - 11, middle), change)


def _large_row(painter: QPainter, card: Card, state: int, text: str, line: QRectF) -> None:
    """The text grows to fill the row, and the bar goes behind it."""
    colours, track = theme(), line.adjusted(2, 1.5, -2, -1.5)
    rounded(painter, track, 3, colours.wash if card.hovered == state else colours.canvas)
    if card.compared:
        _strips(painter, card, state, track, 0.45)
    elif card.lengths and card.lengths[state]:
        colour = colours.rim if card.stale else colours.text if _known(card) else colours.accent
        bar = QRectF(track.left(), track.top(), max(track.width() * card.lengths[state], 1), track.height())
        rounded(painter, bar, 3, mix(colour, colours.surface, 0.36))
    _ghost(painter, card, state, track.adjusted(0, 2, 0, -2))
    if card.starred == state:
        text = f"★ {text}"
        rounded(painter, track, 3, "transparent", QPen(QColor(colours.green), 2))
    figure = text_width(text, 18) + 2
    _state_name(painter, card, state, line.adjusted(8, 0, -figure - 12, 0), 18)
    write(painter, line.adjusted(8, 0, -6, 0), text, colours.muted if card.stale else colours.text, 18, RIGHT)


def _star(painter: QPainter, card: Card, state: int, line: QRectF) -> None:
    if card.starred == state:
        rounded(painter, line.adjusted(0, 1, 0, -1), 5, mix(theme().green, theme().surface, 0.2))
        if not card.utilities:
            write(painter, QRectF(card.width - 18, line.top(), 14, CARD_ROW), "★", theme().green, 12, CENTRE)


def _strips(painter: QPainter, card: Card, state: int, track: QRectF, depth: float) -> None:
    """A thin bar for each scenario, in the legend's order."""
    step = track.height() / len(card.compared)
    for turn, (beliefs, tone) in enumerate(card.compared):
        strip = QRectF(
            track.left(), track.top() + turn * step, max(track.width() * beliefs[state], 1), step - 0.7
        )
        painter.fillRect(strip, mix(getattr(theme(), tone), theme().surface, depth))


def _known(card: Card) -> bool:
    return card.finding is not None and card.finding.state is not None


def _state_name(painter: QPainter, card: Card, state: int, box: QRectF, pixels: int) -> None:
    colours, name, finding = theme(), card.states[state], card.finding
    excluded = finding is not None and not finding.weights[state]
    write(
        painter,
        box,
        name,
        colours.muted if excluded else colours.text,
        pixels,
        bold=_known(card) and not excluded,
    )
    if excluded and not _known(card):
        y = box.center().y() + 0.5
        painter.drawLine(QLineF(box.left(), y, box.left() + min(text_width(name, pixels), box.width()), y))


def _change_arrow(painter: QPainter, at: QPointF, change: float) -> None:
    if abs(change) >= _VISIBLE_CHANGE:
        up = 3.5 if change > 0 else -3.5
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme().muted))
        painter.drawConvexPolygon([at + QPointF(0, -up), at + QPointF(3.5, up), at + QPointF(-3.5, up)])


def _ghost(painter: QPainter, card: Card, state: int, track: QRectF) -> None:
    """The outline of the bar as it would be."""
    if card.ghosts and card.beliefs and abs(card.ghosts[state] - card.beliefs[state]) >= _VISIBLE_CHANGE:
        colour = QColor(theme().orange)
        rim = QPen(colour, 1.5)
        colour.setAlpha(70)
        rounded(
            painter,
            QRectF(
                track.left(), track.top() - 2, max(track.width() * card.ghosts[state], 2), track.height() + 4
            ),
            3,
            colour,
            rim,
        )


def _badge(painter: QPainter, card: Card, pixels: int) -> None:
    """Beside the title where there is room, else on the rim."""
    finding, colours = card.finding, theme()
    text = "given" if finding is None else _BADGES[finding.kind]
    if finding and finding.state is not None and card.kind is Kind.DECISION:
        text = "chosen"
    if finding and finding.state is not None and card.compact:
        text = card.states[finding.state][:24]
    box = pill_rect(text, pixels)
    room = card.width - text_width(card.label[:200], pixels + 3, True) - 2 * _INSET
    if room >= box.width() and not card.compact:
        box.moveCenter(QPointF(card.width - 8 - box.width() / 2, CARD_HEADER / 2 + 1))
    else:
        box.moveBottomRight(QPointF(card.width - 8, 5))
    forced = finding is not None and finding.kind is FindingKind.INTERVENTION
    pill(painter, box, text, colours.purple if forced else colours.text, pixels, hollow=finding is None)


def _name_only(painter: QPainter, card: Card, box: QRectF, scale: float) -> None:
    """The name as large as it will go, over a hint of the bars."""
    colours = theme()
    if card.finding:
        rounded(painter, box.adjusted(4, 4, -4, -4), 7, colours.text)
    elif card.lengths and not card.compact and card.kind is not Kind.UTILITY:
        step = (card.height - 16) / len(card.lengths)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.raised if card.stale else colours.wash))
        bars = [
            QRectF(8, 8 + i * step, (card.width - 16) * p, step * 0.85)
            for i, p in enumerate(card.lengths)
            if p > 0.01
        ]
        painter.drawRects(bars)
    starred = "" if card.starred is None else f"\n★ {card.states[card.starred][:20]}"
    text, pixels = _wrapped(
        card.label[:60] + starred, card.width - 12, card.height - 4, int(min(11 / scale, 44))
    )
    painter.setFont(font(pixels))
    painter.setPen(QColor(colours.surface if card.finding else colours.text))
    painter.drawText(box.adjusted(6, 0, -6, 0), _WRAPPED, text)


@lru_cache(maxsize=20_000)
def _wrapped(label: str, width: float, height: float, pixels: int) -> tuple[str, int]:
    text = "\N{ZERO WIDTH SPACE}".join(_BREAKS.split(label))
    while pixels > 12:
        needed = QFontMetricsF(font(pixels)).boundingRect(QRectF(0, 0, width, height), _WRAPPED, text)
        if needed.width() <= width and needed.height() <= height:
            break
        pixels -= 3
    return text, pixels
