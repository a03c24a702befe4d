"""One node, in full detail or in large print."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from bayesgui.canvas.camera import Detail
from bayesgui.canvas.painting.badges import paint_badge
from bayesgui.canvas.painting.card import FOOTER_SEPARATOR, Card, Plate
from bayesgui.canvas.painting.columns import INSET
from bayesgui.canvas.painting.course import paint_course
from bayesgui.canvas.painting.quantity import paint_quantity
from bayesgui.canvas.painting.rows import figure_colour, paint_large_rows, paint_rows
from bayesgui.canvas.painting.shapes import POINT, paint_outline
from bayesgui.canvas.painting.tools import (
    CENTRE,
    LEFT,
    RIGHT,
    fits,
    pill,
    pill_at,
    pill_rect,
    text_width,
    write,
)
from bayesgui.model import CausalRole, Kind
from bayesgui.model.causal_roles import roles_text
from bayesgui.model.looks import CAPTION_LINE, CARD_HEADER, CARD_ROW, ROLES_LINE
from bayesgui.widgets.names import in_two_lines
from bayesgui.widgets.theme import mix, theme
from bayesgui.wording import margin_in_words

# A title that would have to be smaller than the first size takes two lines of the second.
_SMALLEST_NAME = 13
_WRAPPED_TITLE = 12


def paint_card(painter: QPainter, card: Card, detail: Detail, scale: float) -> None:
    """Paint a card with its top left corner at the origin."""
    paint_plate(painter, card.plate, detail, scale)
    paint_contents(painter, card, detail)


def paint_plate(painter: QPainter, plate: Plate, detail: Detail, scale: float) -> None:
    """Paint a card's outline, fill and title."""
    _paint_body(painter, plate, scale)
    _paint_title(painter, plate, _title_pixels(detail))


def paint_contents(painter: QPainter, card: Card, detail: Detail) -> None:
    """Paint all that goes on a card's plate."""
    pixels = _title_pixels(detail)  # The other texts are sized from the title's.
    if not card.compact:
        if card.quantity:
            paint_quantity(painter, card, detail)
        elif card.kind is Kind.UTILITY:
            _paint_expected_utility(painter, card, pixels - 1)
        elif detail is Detail.FULL:
            paint_rows(painter, card)
        else:
            paint_large_rows(painter, card)
        if card.footer and card.kind is Kind.DECISION and detail is Detail.FULL:
            _paint_captions(painter, card)
            _paint_footer(painter, card, pixels - 2, CAPTION_LINE)
        elif card.footer and card.kind is Kind.DECISION:
            _paint_footer(painter, card, pixels - 2, CAPTION_LINE / 2)
        elif card.footer:
            _paint_footer(painter, card, pixels - 2)
    if card.course:
        paint_course(painter, card, detail)
    paint_badge(painter, card, detail)
    if card.roles:
        _paint_roles(painter, card, min(pixels - 2, 14))
    if any(card.margins):
        remark = f"approximate {margin_in_words(max(card.margins))}"
        pill_at(painter, QPointF(card.width / 2, card.height + 2), remark, theme().muted, pixels - 4)
    if card.untouched:
        _paint_placeholder_tag(painter, card, min(pixels - 4, 11))
    elif card.flagged:
        corner = QPointF(card.width + 1, card.height + 2)
        pill_at(painter, corner, "!", theme().orange, pixels - 2, hollow=False)


def _title_pixels(detail: Detail) -> int:
    return 14 if detail is Detail.FULL else 19


def _paint_body(painter: QPainter, plate: Plate, scale: float) -> None:
    """Paint the fill and the outline, which stays at least a pixel wide at any zoom."""
    colours = theme()
    kind_colour = {Kind.DECISION: colours.purple, Kind.UTILITY: colours.green}.get(plate.kind)
    fill: QColor | str = colours.surface
    if plate.colour:
        fill = mix(plate.colour, colours.surface, 0.22)
    elif kind_colour:
        fill = mix(kind_colour, colours.surface, 0.07)
    if plate.rim:
        pen = QPen(QColor(plate.rim), max(2, 1.8 / scale))
    elif kind_colour:
        pen = QPen(QColor(kind_colour), max(1.4, 1 / scale))
    else:
        pen = QPen(QColor(plate.colour or colours.rim), max(1, 1 / scale))
    if CausalRole.LATENT in plate.roles:
        pen.setStyle(Qt.PenStyle.DashLine)
        if not (plate.rim or plate.colour or kind_colour):
            pen.setColor(QColor(colours.muted))  # Dashes in the rim's own colour would be too faint.
    paint_outline(painter, plate.kind, QRectF(0, 0, plate.width, plate.height), fill, pen)


def _paint_title(painter: QPainter, plate: Plate, pixels: int) -> None:
    height = plate.height - 4 if plate.compact else CARD_HEADER - 2
    if plate.compact and plate.roles:
        height -= ROLES_LINE
    box = QRectF(INSET, 2, plate.width - 2 * INSET, height)
    if plate.kind is Kind.UTILITY:
        box.adjust(POINT / 2, 0, -POINT / 2, 0)
    align = CENTRE if plate.compact or plate.is_constant or plate.kind is Kind.UTILITY else LEFT
    if plate.compact:
        # The name is all that such a card has, so it uses the margins too.
        box.adjust(-INSET / 2, 0, INSET / 2, 0)
    while pixels > _SMALLEST_NAME and text_width(plate.label, pixels, True) > box.width():
        pixels -= 1
    lines: tuple[str, ...] = (plate.label,)
    if text_width(plate.label, pixels, True) > box.width():
        lines = in_two_lines(plate.label)
    if len(lines) > 1:
        pixels = _WRAPPED_TITLE
        box.setRect(box.left(), box.center().y() - pixels - 1, box.width(), pixels + 1)
    for line in lines:
        write(painter, box, line, theme().text, pixels, align, bold=True)
        box.translate(0, box.height())


def _paint_expected_utility(painter: QPainter, card: Card, pixels: int) -> None:
    line = QRectF(POINT, CARD_HEADER - 2, card.width - 2 * POINT, CARD_ROW)
    amount = "?" if card.hidden else card.utilities[0]
    with_unit = f"{amount} {card.utility_unit}".rstrip()
    text = f"expected {with_unit}"
    if not fits(text, line.width(), pixels):
        text = with_unit if fits(with_unit, line.width(), pixels) else amount
    write(painter, line, text, figure_colour(card), pixels, CENTRE)


def _paint_captions(painter: QPainter, card: Card) -> None:
    """Say beneath a decision's rows what its bars and figures are, since they differ."""
    line = QRectF(INSET, CARD_HEADER + len(card.states) * CARD_ROW, card.width - 2 * INSET, CAPTION_LINE)
    figures_caption = "exp. utility"
    if card.minds_risk:
        figures_caption = "cert. equiv."
    elif card.utility_unit and fits(f"exp. {card.utility_unit}", text_width(figures_caption, 10) + 8, 10):
        figures_caption = f"exp. {card.utility_unit}"
    write(painter, line, figures_caption, theme().muted, 10, RIGHT)
    bars = line.adjusted(0, 0, -text_width(figures_caption, 10) - 8, 0)
    write(painter, bars, "bar: how often chosen", theme().muted, 10)


def _paint_footer(painter: QPainter, card: Card, pixels: int, drop: float = 0) -> None:
    line = QRectF(INSET, CARD_HEADER + len(card.states) * CARD_ROW, card.width - 2 * INSET, CARD_ROW)
    line.translate(0, drop)
    text = card.footer
    if not fits(text, line.width(), pixels):  # The sd gives way before any digit of the mean does.
        text = text.split(FOOTER_SEPARATOR)[0]
    write(painter, line, text, theme().muted, pixels, CENTRE)


def _paint_placeholder_tag(painter: QPainter, card: Card, pixels: int) -> None:
    """Paint the tag quietly, since every new node has it. A card that shows no numbers needs none."""
    if not card.compact:
        box = pill_rect("placeholder", pixels)
        box.moveTopRight(QPointF(card.width - 6, card.height - 6))
        pill(painter, box, "placeholder", theme().muted, pixels, hollow=True)


def _paint_roles(painter: QPainter, card: Card, pixels: int) -> None:
    """Paint words such as "exposure" under a name that stands alone, or else on the lower rim."""
    text = roles_text(card.roles)
    is_in_question = not card.roles.isdisjoint((CausalRole.EXPOSURE, CausalRole.OUTCOME))
    colour = theme().accent if is_in_question else theme().muted
    if card.compact:
        line = QRectF(4, card.height - ROLES_LINE - 10, card.width - 8, ROLES_LINE + 6)
        write(painter, line, text, colour, pixels, CENTRE)
    else:
        box = pill_rect(text, 11)
        box.moveTopLeft(QPointF(6, card.height - 6))
        pill(painter, box, text, colour, 11, hollow=True)
