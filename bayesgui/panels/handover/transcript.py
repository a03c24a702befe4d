"""Reads a section's sentences, tables and charts into a report's blocks."""

import re
from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QWidget,
)

from bayesgui.handover.report.blocks import Block, Figure, Heading, Paragraph, Tone, Typeset, paragraphs
from bayesgui.handover.report.svg import svg_figure
from bayesgui.panels.explain.repeats import Repeats
from bayesgui.panels.handover.tables import table_of
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import Segmented
from bayesgui.widgets.hints import without_hint
from bayesgui.widgets.picture import png, rendered, svg_of

Item = QWidget | QLayout

_TONES: dict[str, Tone] = {
    "muted": "muted",
    "strong": "strong",
    "headline": "strong",
    "title": "strong",
    "warning": "warning",
    "refusal": "warning",
}
_FOLDED = re.compile(r"Show (\S+ more .*)")
_LARGEST_DRAWING = 80_000  # bytes
_PIXELS_PER_INDENT = 14


def transcript(section: Section) -> list[Block]:
    """Return what a section that is laid out shows below its heading."""
    return list(_read(section.contents))


def _read(item: Item) -> Iterator[Block]:
    if isinstance(item, QLayout):
        for line in _lines(item):
            yield from _read_line(line)
    elif isinstance(item, QLabel):
        yield from _read_label(item)
    elif isinstance(item, QAbstractButton):
        if folded := _FOLDED.fullmatch(item.text()):
            yield Paragraph(f"Not shown: {folded[1]}.", "muted")
    elif isinstance(item, Repeats) and not item.results.text():
        return
    elif (blocks := table_of(item)) is not None:
        yield from blocks
    elif (layout := item.layout()) and not item.accessibleName():
        yield from _read(layout)
    elif not isinstance(item, QAbstractSlider):
        yield _chart(item)


def _lines(layout: QLayout) -> list[list[Item]]:
    """Return the parts of a layout that show, line by line."""
    lines: dict[int, list[Item]] = {}
    for index in range(layout.count()):
        entry = layout.itemAt(index)
        part = (entry.widget() or entry.layout()) if entry else None
        if part is None or (isinstance(part, QWidget) and part.isHidden()):
            continue
        line = 0 if isinstance(layout, QHBoxLayout) else index
        if isinstance(layout, QGridLayout):
            line = layout.getItemPosition(index)[0]  # type: ignore[index]
        lines.setdefault(line, []).append(part)
    return list(lines.values())


def _read_line(parts: list[Item]) -> Iterator[Block]:
    """Read parts that stand side by side. Controls and their labels become one line of text."""
    values = [text for part in parts if (text := _value_of(part)) is not None]
    labels = [part for part in parts if isinstance(part, QLabel)]
    if len(parts) == len(labels) > 1:
        texts = (label.text() for label in labels)
        yield from paragraphs(" ".join(texts), tone=_TONES.get(labels[0].property("kind"), ""))
    elif values and not labels and all(isinstance(part, Segmented | QAbstractButton) for part in parts):
        return  # The sentences below a switch say which way it stands.
    elif values:
        yield from paragraphs(_setting(parts) if all(values) else "", tone="muted")
    elif any(isinstance(part, QAbstractButton) for part in parts) and len(parts) > 1:
        # Muted words beside a link only lead up to it.
        for part in labels:
            if part.property("kind") != "muted":
                yield from _read(part)
    else:
        for item in parts:
            yield from _read(item)


def _setting(parts: list[Item]) -> str:
    """Return a line of labels and controls as text, such as "Target: Rain = yes"."""
    first, *rest = filter(
        None, (part.text() if isinstance(part, QLabel) else _value_of(part) for part in parts)
    )
    is_named = isinstance(parts[0], QLabel) and not first.endswith("=")
    return " ".join([f"{first}:" if is_named else first, *rest])


def _value_of(part: Item) -> str | None:
    """Return what a control is set to, or None if the part is no such control."""
    if isinstance(part, QComboBox):
        return part.currentText()
    if isinstance(part, QLineEdit):
        return part.text()
    if isinstance(part, Segmented):
        return part.text
    return None


def _read_label(label: QLabel) -> Iterator[Block]:
    text = without_hint(label)
    kind = label.property("kind")
    if label.textFormat() == Qt.TextFormat.RichText:
        yield Typeset(re.sub(r'</?a\b[^<>]*>| bgcolor="#\w+"', "", text))
    elif kind == "heading":
        yield Heading(text.capitalize(), 4)
    elif text:
        yield Paragraph(text, _TONES.get(kind, ""), label.contentsMargins().left() // _PIXELS_PER_INDENT)


def _chart(widget: QWidget) -> Figure:
    description = ". ".join(filter(None, [widget.accessibleName(), widget.accessibleDescription()]))
    description = description or "A chart"
    drawn = svg_figure(svg_of(widget), description)
    # A chart of many thousands of points is smaller as pixels, and one with hatching needs them.
    if len(drawn.data) <= _LARGEST_DRAWING and b"url(#" not in drawn.data:
        return drawn
    return drawn._replace(data=png(rendered(widget)), kind="png")
