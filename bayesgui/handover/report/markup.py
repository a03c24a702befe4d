"""A report's blocks as HTML, for report.css."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from itertools import pairwise

from bayesgui.handover.report.blocks import (
    AnswerLine,
    Block,
    Cell,
    Figure,
    Heading,
    Paragraph,
    Row,
    Table,
    Typeset,
)

# A report with fewer parts needs no list of them.
_FEWEST_LISTED = 4
# A longer table may begin on one page and end on the next.
_MOST_UNBROKEN_ROWS = 12
# A table with more columns is printed in smaller type.
_MOST_ROOMY_COLUMNS = 6


def as_html(blocks: Sequence[Block]) -> str:
    """Return the markup that goes inside the page's article. Users' text is escaped."""
    parts = [block.text for block in blocks if isinstance(block, Heading) and block.level == 2]
    lines = []
    number = 0
    for block, following in pairwise([*blocks, None]):
        if not (isinstance(block, Heading) and block.level == 2):
            lines.append(_markup(block) if block else "")
            continue
        if number == 0 and len(parts) >= _FEWEST_LISTED:
            lines.append(_contents(parts))
        number += 1
        wide = ' class="wide"' if isinstance(following, Figure) and following.wants_wide_page else ""
        lines.append(f'<h2 id="report-{number}"{wide}>{escape(block.text)}</h2>')
    return "\n".join(lines)


def _contents(parts: list[str]) -> str:
    links = (f'<a href="#report-{number}">{escape(part)}</a>' for number, part in enumerate(parts, 1))
    return f'<nav aria-label="Parts of the report">{" ".join(links)}</nav>'


def _markup(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"<h{level}>{escape(text)}</h{level}>"
        case Paragraph(text, tone, indent):
            style = f"margin-left:{indent}em" if indent else ""
            return f"<p{_attributes([tone], style)}>{escape(text)}</p>"
        case Table():
            return "\n".join(map(_table, block.bands()))
        case Figure(data, kind, width, height, description):
            source = f"data:image/{kind};base64,{b64encode(data).decode()}"
            image = f'<img alt="{escape(description)}" width="{width}" height="{height}" src="{source}">'
            attributes = _attributes(["wide" if block.wants_wide_page else ""], f"--drawn-width:{width}px")
            return f"<figure{attributes}>{image}</figure>"
        case Typeset(markup):
            return f'<div class="typeset">{markup}</div>'
        case AnswerLine(label, unit):
            return f'<p class="answer">{escape(label)}: <span></span> {escape(unit)}</p>'


def _table(table: Table) -> str:
    head = f"<thead>{_row(table.header, 'th')}</thead>" if table.header else ""
    groups = table.groups()
    if len(groups) == len(table.rows):
        body = "\n".join(_row(row, "td") for row in table.rows)
    else:
        body = "\n".join(
            f'<tbody class="run">{"".join(_row(row, "td") for row in group)}</tbody>' for group in groups
        )
    classes = ["table", "short" if len(table.rows) <= _MOST_UNBROKEN_ROWS else ""]
    if len(table.header) > _MOST_ROOMY_COLUMNS:
        classes.append("dense")
    return f"<div{_attributes(classes)}><table>{head}{body}</table></div>"


def _row(cells: Row, tag: str) -> str:
    return "<tr>" + "".join(_cell(cell, tag) for cell in cells) + "</tr>"


def _cell(cell: Cell, tag: str) -> str:
    classes = ["words" if cell.is_words else "", cell.tone]
    style = f"padding-left:{cell.indent + 0.6}em" if cell.indent else ""
    content = escape(cell.text)
    if cell.bar is not None:
        classes.append("share")
        style = f"--share:{cell.bar:.1%}"
    if cell.swing is not None:
        content = f'<span class="swing">{"".join(map(_swing_half, cell.swing))}</span>'
    return f"<{tag}{_attributes(classes, style)}>{content}</{tag}>"


def _swing_half(end: float) -> str:
    return f'<i style="left:{(1 + min(end, 0)) / 2:.1%};width:{abs(end) / 2:.1%}"></i>'


def _attributes(classes: Iterable[str], style: str = "") -> str:
    names = " ".join(filter(None, classes))
    return (f' class="{names}"' if names else "") + (f' style="{style}"' if style else "")
