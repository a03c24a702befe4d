"""A state's bar, with its marks: the last change, the prior, a guess, a preview and a margin of error."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from bayesgui.canvas.camera import Detail
from bayesgui.canvas.painting.card import Card
from bayesgui.canvas.painting.tools import brush, rounded
from bayesgui.widgets.theme import mix, theme

# A smaller difference would not show on a bar.
_VISIBLE_DIFFERENCE = 0.0005
# A smaller gain or loss is less than a pixel long, and not worth the time to paint.
_VISIBLE_CHANGE = 0.008
# In large print a bar has this share of its colour, so that the text over it can be read.
_PALE = 0.36
# In large print, bars are measured in this many steps, each a small part of a pixel.
_STEPS = 1000


def as_seen(card: Card, detail: Detail) -> Card:
    """Return the card without what is too fine to show, so that cards which look the same are equal.

    A finding moves most beliefs by very little, and their cards then need no painting.
    """
    if card.previewed:
        if any(_is_previewed(card, state) for state in range(len(card.beliefs))):
            return card
        card = card._replace(previewed=())
    if detail is Detail.FULL or not card.beliefs:
        return card
    return card._replace(
        beliefs=_in_steps(card.beliefs),
        lengths=_in_steps(card.lengths),
        changes=_in_steps(card.changes),
        priors=(),
    )


def _in_steps(shares: tuple[float, ...]) -> tuple[float, ...]:
    """Round each share to whole steps, but never to 0."""
    return tuple([round(share * _STEPS) / _STEPS or _sign(share) / _STEPS for share in shares])


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)


def paint_bar(painter: QPainter, card: Card, state: int, track: QRectF) -> None:
    """Paint a state's bar with all its marks, in full detail."""
    if card.compared:
        _paint_scenarios(painter, card, state, track.adjusted(0, -3, 0, 3), 1.0)
    elif card.hidden:
        _paint_guessed_bar(painter, card, state, track, 1.0)
    elif card.beliefs:
        _paint_belief(painter, card, state, track, 1.0)
        if card.margins and card.margins[state]:
            _paint_margin_of_error(painter, card.lengths[state], card.margins[state], track)
        _paint_preview(painter, card, state, track)
        if card.priors and not card.is_known:
            _paint_prior(painter, card.priors[state], track)
    if card.guess and card.guess.shares:
        paint_diamond(painter, QPointF(_x_at(track, card.guess.shares[state]), track.center().y()), 6.5)


def paint_pale_bar(painter: QPainter, card: Card, state: int, track: QRectF) -> None:
    """Paint a state's bar so that large print can go over it."""
    if card.compared:
        _paint_scenarios(painter, card, state, track, 0.45)
    elif card.hidden:
        _paint_guessed_bar(painter, card, state, track, _PALE)
    elif card.beliefs:
        _paint_belief(painter, card, state, track, _PALE)
        _paint_preview(painter, card, state, track.adjusted(0, 2, 0, -2))


def paint_diamond(painter: QPainter, centre: QPointF, radius: float) -> None:
    """Paint the mark of a guess."""
    across = QPointF(radius, 0)
    down = QPointF(0, radius)
    painter.setPen(QPen(QColor(theme().surface), 1))
    painter.setBrush(QColor(theme().purple))
    painter.drawConvexPolygon([centre - down, centre + across, centre + down, centre - across])


def _x_at(track: QRectF, share: float) -> float:
    return track.left() + track.width() * share


def _bar(track: QRectF, share: float) -> QRectF:
    """Return the bar that fills this share of the track, and is never too short to see."""
    return QRectF(track.left(), track.top(), max(track.width() * share, 1), track.height())


def _bar_colour(card: Card) -> str:
    if card.stale:
        return theme().rim
    return theme().text if card.is_known else theme().accent


def _paint_belief(painter: QPainter, card: Card, state: int, track: QRectF, strength: float) -> None:
    """Paint the bar. What it has just lost is a dashed outline, and what it has gained a deeper part."""
    colours = theme()
    colour = _bar_colour(card)
    length = card.lengths[state]
    before = card.beliefs[state] - card.changes[state] if card.changes else length
    if before - length > _VISIBLE_CHANGE:
        dashes = QPen(QColor(colour), 1, Qt.PenStyle.DashLine)
        lost = _bar(track, before).adjusted(0.5, 0.5, 0, -0.5)
        lost.setLeft(max(lost.left(), _x_at(track, length) - 4))  # Its left end lies under the bar.
        rounded(painter, lost, 3, mix(colour, colours.surface, 0.12), dashes)
    if not length:
        return
    bar = _bar(track, length)
    fill = mix(colour, colours.surface, strength)
    if length - before <= _VISIBLE_CHANGE:
        rounded(painter, bar, 3, fill)
        return
    rounded(painter, bar, 3, mix(colours.text, fill.name(), 0.42 * strength))
    if before > _VISIBLE_CHANGE:
        rounded(painter, _bar(track, before), 3, fill)


def _paint_guessed_bar(painter: QPainter, card: Card, state: int, track: QRectF, strength: float) -> None:
    """Paint the guess on a dotted track, which asks to be filled."""
    colours = theme()
    rounded(painter, track, 3, "transparent", QPen(QColor(colours.purple), 1, Qt.PenStyle.DotLine))
    if card.guess and card.guess.shares:
        fill = mix(colours.purple, colours.surface, min(strength, 0.55))
        rounded(painter, _bar(track, card.guess.shares[state]), 3, fill)


def _paint_margin_of_error(painter: QPainter, length: float, margin: float, track: QRectF) -> None:
    left = _x_at(track, max(length - margin, 0))
    right = _x_at(track, min(length + margin, 1))
    painter.fillRect(QRectF(left, track.center().y() - 2, right - left, 4), QColor(theme().text))


def _paint_prior(painter: QPainter, prior: float, track: QRectF) -> None:
    """Paint a tick where the belief was before any evidence."""
    tick = QRectF(_x_at(track, prior) - 0.75, track.center().y() - 9.75, 1.5, 19.5)
    painter.fillRect(tick, brush(theme().text))


def _paint_scenarios(painter: QPainter, card: Card, state: int, track: QRectF, colour_share: float) -> None:
    """Paint a thin bar for each scenario, in the legend's order."""
    step = track.height() / len(card.compared)
    for index, (beliefs, tone) in enumerate(card.compared):
        strip = QRectF(track.left(), track.top() + index * step, track.width(), step - 0.7)
        painter.fillRect(
            _bar(strip, beliefs[state]), mix(getattr(theme(), tone), theme().surface, colour_share)
        )


def _is_previewed(card: Card, state: int) -> bool:
    return abs(card.previewed[state] - card.beliefs[state]) >= _VISIBLE_DIFFERENCE


def _paint_preview(painter: QPainter, card: Card, state: int, track: QRectF) -> None:
    """Outline the bar as it would be if the hovered state were observed, where that differs."""
    if card.previewed and _is_previewed(card, state):
        previewed = card.previewed[state]
        colour = QColor(theme().orange)
        rim = QPen(colour, 1.5)
        colour.setAlpha(70)
        bar = QRectF(track.left(), track.top() - 2, max(track.width() * previewed, 2), track.height() + 4)
        rounded(painter, bar, 3, colour, rim)
