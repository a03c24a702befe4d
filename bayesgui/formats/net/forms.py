"""A block as its author left it, in which fields can be given new values.

The reader leaves a blank in the place of each value that the model holds, and the writer fills it in.
"""

from collections.abc import Iterable
from functools import lru_cache

from bayesgui.errors import BayesError
from bayesgui.formats.net import syntax
from bayesgui.formats.syntax.blocks import Block, Statement

BLANK = "?"
# These blanks also say how the author had it: as the node's name, with empty labels, with 1 for 1.0.
NAMED = "?name"
UNLABELLED = "?unlabelled"
SHORT = "?short"
BLANKS = (BLANK, NAMED, UNLABELLED, SHORT)


@lru_cache(maxsize=2000)  # Each piece is parsed to be checked, and again to be written.
def parts_in(text: str) -> list[Statement | Block]:
    """Return the statements and blocks in a carried text. Raise BayesError unless more could follow it."""
    *parts, last = syntax.parse(f"{text}\nend {{}}").parts
    if not isinstance(last, Block) or last.header != "end":
        raise BayesError("A string or a statement is not closed.")
    return parts


def block_in(text: str) -> Block:
    """Return the block that a carried text is, or raise BayesError."""
    parts = parts_in(text)
    if len(parts) != 1 or not isinstance(parts[0], Block):
        raise BayesError("It is not one block.")
    return parts[0]


class Form:
    """A block with changes. What is not changed keeps its place, its spelling and its comments."""

    def __init__(self, block: Block) -> None:
        self.block = block
        self._values: dict[str, str | None] = {}
        self._trails: dict[str, str] = {}
        self._spellings: dict[str, str] = {}

    def __contains__(self, field: str) -> bool:
        return field.lower() in self.block.fields

    def given(self, field: str) -> str:
        """Return the value or the blank that the block came with, or "" if it lacks the field."""
        return self.block.fields.get(field.lower(), "")

    def statement(self, field: str) -> Statement:
        """Return the last statement that sets a field, or an empty one."""
        statements = (part for part in reversed(self.block.parts) if isinstance(part, Statement))
        return next((each for each in statements if each.name == field), Statement(field, "", "", ""))

    def set(self, field: str, value: str | None, trail: str | None = None) -> None:
        """Give a field a value, or with None take it out.

        With a `trail`, that takes the place of all comments in and after the old value.
        """
        name = field.lower()
        self._values[name] = value
        self._spellings[name] = field
        if trail is not None:
            self._trails[name] = trail

    def is_set(self, field: str) -> bool:
        return field.lower() in self._values

    def text(self, header: str, inner: Iterable[str] | None = None) -> str:
        """Return the block under this header, less unfilled blanks. `inner` replaces its own blocks."""
        block = self.block
        texts = []
        seen = set()
        for part in reversed(block.parts):
            if isinstance(part, Block):
                texts.append(part.source if inner is None else "")
            elif part.name in self._values or block.fields.get(part.name) in BLANKS:
                # Of a field that is given twice, the last counts.
                texts.append(self._changed(part, None if part.name in seen else self._values.get(part.name)))
                seen.add(part.name)
            else:
                texts.append(part.lead + part.closed + part.trail)
        texts.append(self._opening(header))
        texts.reverse()
        for name, value in self._values.items():
            if value is not None and name not in block.fields:
                texts.append(
                    f"{self._indent()}{self._spellings[name]} = {value};{self._trails.get(name, '')}"
                )
        return syntax.joined([*texts, *(inner or ()), block.closing])

    def _opening(self, header: str) -> str:
        block = self.block
        if header == block.header or header.split() == block.header.split():
            return block.lead + block.opening
        old, rest = block.opening[: len(block.header)], block.opening[len(block.header) :]
        return _with_comments_of(old, block.lead) + header + rest

    def _changed(self, statement: Statement, value: str | None) -> str:
        lead, trail = statement.lead, self._trails.get(statement.name, statement.trail)
        old = syntax.value_in(statement)
        if statement.name not in self._trails and "%" in old:
            lead = _with_comments_of(old, lead)
        if value is None:
            return syntax.joined([lead.rstrip(), trail if trail.strip() else ""])
        start = statement.words[: len(statement.words) - len(old) - statement.words.endswith(";")]
        return f"{lead}{start}{value};{trail}"

    def _indent(self) -> str:
        """Return the line end and the spaces that go before a new field."""
        leads = [part.lead for part in self.block.parts if isinstance(part, Statement)]
        last = leads[-1] if leads else self.block.lead.rpartition("\n")[2] + "    "
        return "\n" + last.rpartition("\n")[2]


def _with_comments_of(words: str, lead: str) -> str:
    """Return the lead with the comments that stood among some words which are to be replaced."""
    indent = lead.rpartition("\n")[2]
    return lead + "".join(f"{comment}\n{indent}" for comment in syntax.comments_in(words))
