"""Netica's lists, in which an entry may be blank, and its tables."""

import itertools
import re
from collections.abc import Collection, Iterable, Sequence

from bayesgui.formats.syntax import blocks
from bayesgui.formats.table_text import bracketed, digits
from bayesgui.model import Floats

# These words in a table's slot say how the file laid it out.
FLAT = "flat"  # It has one pair of brackets.
LABELLED = "labelled"  # Comments name its columns and rows.
SHORT = "short"  # The last probability of each row is left out.

_ENTRY_OR_COMMA = re.compile(r'"(?:[^"\\]|\\.)*"|[^\s,()"]+|,', re.DOTALL)
_COMMENT = re.compile(r"//([^\n]*)")
_FILLER = re.compile(r"//|;|state\d+")
_NUMERIC_LABEL = re.compile(r"[-+<>=#.\de]+|to|-?INFINITY")


def raw_entries(value: str) -> list[str]:
    """Return the entries of a list as they are written. One that is left blank is ""."""
    words = _ENTRY_OR_COMMA.findall(value)
    if "," not in words:
        return words
    entries = [""]
    for word in words:
        if word == ",":
            entries.append("")
        else:
            entries[-1] += word
    return entries


def unquoted(entry: str) -> str:
    return "".join(blocks.items(entry))


def list_of(entries: Iterable[str]) -> str:
    return f"({', '.join(entries)})"


def numerals(numbers: Floats | Sequence[float]) -> list[str]:
    """Return numbers in their shortest exact form, as Netica spells them."""
    return [text.removesuffix(".0").replace("inf", "INFINITY") for text in digits(numbers)]


def has_only_labels(table: str, row_count: int, names: str, has_numbers: bool) -> bool:
    """Return True if a table's comments are those that Netica writes: the names of its columns and rows.

    They are words from `names`, perhaps cut short. If the states `has_numbers`, those may stand for them.
    """
    comments = _COMMENT.findall(table)
    if "/*" in table or len(comments) not in (1, row_count + 1):
        return False
    strangers = [word for word in set(" ".join(comments).split()) if word not in names]
    return all(
        _FILLER.fullmatch(word) or (has_numbers and _NUMERIC_LABEL.fullmatch(word)) for word in strangers
    )


def table_text(
    name: str,
    rows: Sequence[Sequence[str]],
    parents: Sequence[tuple[str, Sequence[str]]],
    columns: Sequence[str],
    style: Collection[str],
) -> str:
    """Return the statement for a table, given each parent's name and states.

    A table without `columns` has one entry for each row.
    """
    parts = [", ".join(row) for row in rows]
    if FLAT in style or not parents:
        body = bracketed(parts, [len(parts)], ",")
    else:
        parts = [f"({part})" for part in parts] if columns else parts
        body = bracketed(parts, [len(states) for _, states in parents], ",")
    lines = [line.strip() for line in f"{body};".split("\n")]
    if LABELLED in style:
        lines = _labelled(lines, parents, columns)
    return f"{name} = \n\t\t" + "\n\t\t".join(lines)


def _labelled(
    lines: list[str], parents: Sequence[tuple[str, Sequence[str]]], columns: Sequence[str]
) -> list[str]:
    heading = f"// {' '.join(columns)}" if columns else ""
    if not parents:
        return [heading, *lines] if heading else lines
    width = max(map(len, (heading, *lines)))
    labels = [[name for name, _ in parents], *itertools.product(*(states for _, states in parents))]
    pairs = zip([heading, *lines], labels, strict=True)
    return [f"{line:{width}}  // {' '.join(label)}" for line, label in pairs]
