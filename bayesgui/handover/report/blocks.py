"""What a report is made of. The same blocks are written as HTML and painted as PDF."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from math import ceil
from typing import Literal, NamedTuple

Tone = Literal["", "muted", "strong", "warning"]

# Paper holds about this many columns of figures beside their labels.
_MOST_FIGURE_COLUMNS = 8


class Heading(NamedTuple):
    text: str
    level: int  # The title has level 1, a part 2, and what lies within a part 3 or 4.


class Paragraph(NamedTuple):
    text: str
    tone: Tone = ""
    indent: int = 0


class Cell(NamedTuple):
    """A figure, or else words, which are aligned to the left and may wrap."""

    text: str
    is_words: bool = False
    tone: Tone = ""
    bar: float | None = None  # The bar behind the text has this length, from 0 to 1.
    # A tornado's bar goes from the middle to where a lower and a higher entry lead, each from -1 to 1.
    swing: tuple[float, float] | None = None
    indent: int = 0


Row = Sequence[Cell]


class Table(NamedTuple):
    """Rows under a header, which may be empty. A row whose first cell is blank belongs to the one above."""

    header: Row
    rows: Sequence[Row]

    def bands(self) -> Iterator["Table"]:
        """Yield the table in pieces that are narrow enough for paper, each with the columns of labels."""
        first = len(list(takewhile(lambda cell: cell.is_words, self.header)))
        count = len(self.header) - first
        if count <= _MOST_FIGURE_COLUMNS:
            yield self
            return
        width = ceil(count / ceil(count / _MOST_FIGURE_COLUMNS))
        for start in range(first, first + count, width):
            header, *rows = ([*row[:first], *row[start : start + width]] for row in (self.header, *self.rows))
            yield Table(header, rows)

    def groups(self) -> list[list[Row]]:
        """Return the rows in runs that belong together, and should stay on one page."""
        groups: list[list[Row]] = []
        for row in self.rows:
            if row[0].text or not groups:
                groups.append([])
            groups[-1].append(row)
        return groups


class Figure(NamedTuple):
    """A picture for a light ground, in SVG or PNG. Its size is in the pixels of a web page."""

    data: bytes
    kind: Literal["svg+xml", "png"]
    width: int
    height: int
    description: str

    @property
    def wants_wide_page(self) -> bool:
        """Whether it would be hard to read on upright paper, and larger on paper that lies on its side."""
        return self.width > max(1200, 1.15 * self.height)


class Typeset(NamedTuple):
    """A formula as markup, in which users' text is escaped already."""

    markup: str


class AnswerLine(NamedTuple):
    """A line to write on, between a label and a unit."""

    label: str
    unit: str = ""


Block = Heading | Paragraph | Table | Figure | Typeset | AnswerLine


def words(text: str, tone: Tone = "") -> Cell:
    return Cell(text, is_words=True, tone=tone)


def paragraphs(*texts: str, tone: Tone = "") -> list[Block]:
    """Return a paragraph for each text that is not blank."""
    return [Paragraph(text, tone) for text in texts if text.strip()]
