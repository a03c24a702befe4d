"""The comments with which Hugin heads a table's rows whenever it saves, such as `%  Rain=yes  Wind=no`.

They are not carried: no author typed them, a rename would make them false, and pgmpy cannot read past them.
"""

import math
import re
from collections.abc import Mapping

from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax.blocks import PERCENT_COMMENTS

_COMMENT = re.compile(r"%([^\n]*)")
_SPACES_BEFORE_LINE_END = re.compile(r"[ \t]+\n")
_NUMBER = r"-?(?:[\d.]+(?:e[-+]?\d+)?|inf(?:inity)?)"
_NUMERIC = re.compile(rf"{_NUMBER}(?: - {_NUMBER})?|interval\({_NUMBER},{_NUMBER}\)|", re.IGNORECASE)


def only_head_rows(text: str, parents: Mapping[str, Sketch]) -> bool:
    """Return True if every comment in a table's text just gives states of these parents."""
    if "%" not in text:
        return True
    comments = _COMMENT.findall(text)
    words = {word.strip() for word in set("  ".join(comments).split("  "))} - {""}
    if all(_is_statement(word, parents) for word in words):
        return True
    # Old versions give just the states, and do so for every row.
    labels = {state for parent in parents.values() for state in parent.states}
    return words <= labels and len(comments) == math.prod(len(parent.states) for parent in parents.values())


def _is_statement(word: str, parents: Mapping[str, Sketch]) -> bool:
    name, equals, label = word.partition("=")
    is_label = name in parents and (label in parents[name].states or _NUMERIC.fullmatch(label))
    return bool(equals and is_label)


def removed(text: str, parents: Mapping[str, Sketch]) -> str:
    """Return a table's text without the comments that head its rows, and with any others."""

    def keep(found: re.Match[str]) -> str:
        return "" if found[0][0] == "%" and only_head_rows(found[0], parents) else found[0]

    if "%" not in text:
        return text
    if '"' in text:
        return PERCENT_COMMENTS.sub(keep, text)
    return _SPACES_BEFORE_LINE_END.sub(
        "\n", _COMMENT.sub("" if only_head_rows(text, parents) else keep, text)
    )
