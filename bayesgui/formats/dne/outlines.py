"""An outline is a block's source with slots, such as `title=;`, for what the model or another piece has.

It keeps the order, the spelling and the comments of the block.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from bayesgui.errors import BayesError
from bayesgui.formats.syntax import blocks
from bayesgui.formats.syntax.blocks import Block, Statement

Part = Statement | Block

# In an order of names, this stands for all the parts that have none of them.
ALL_ELSE = "*"

_NAME = re.compile(r"\w+")


def cut(block: Block, slot_for: Callable[[Part], str | None]) -> str:
    """Return a block's source without its lead. `slot_for` gives a part's stand-in, or None if it stays."""
    texts = [block.opening]
    for part in block.parts:
        stand_in = slot_for(part)
        texts.append(part.source if stand_in is None else stand_in)
    return "".join(texts) + block.closing


def slot(part: Part, name: str = "", hints: str = "") -> str:
    """Return a slot between the comments that surround a part. By default it has the field's own name."""
    if isinstance(part, Block):
        return f"{part.lead}{name}={hints};"
    return f"{part.lead}{name or part.words[: len(part.name)]}={hints};{part.trail}"


def is_field(part: Part, name: str) -> bool:
    return isinstance(part, Statement) and part.name == name


def text_of(part: Part) -> str:
    """Return the text that would fill a part's slot."""
    if isinstance(part, Block):
        return part.source[len(part.lead) :]
    return part.closed


def parsed(text: str) -> Part:
    """Return the one statement or block in a text. Raise BayesError if it is more, or has no end."""
    parts = blocks.parse(f"{text}\nend;", blocks.SLASH_COMMENTS).parts
    if len(parts) != 2 or not isinstance(parts[1], Statement) or parts[1].words != "end;":
        raise BayesError(f"“{' '.join(text.split())[:40]}” is not one field or block.")
    return parts[0]


def parsed_block(text: str, *kinds: str) -> Block:
    """Return the one block in a text. Raise BayesError if it is not of one of these kinds."""
    block = parsed(text)
    if not isinstance(block, Block) or block.kind not in kinds:
        raise BayesError(f"“{' '.join(text.split())[:40]}” is not a {kinds[0]} block.")
    return block


def as_block(statement: str) -> Block:
    """Return a block with just this statement, from which its value can be read."""
    return blocks.parse(statement, blocks.SLASH_COMMENTS)


def with_header(block: Block, header: str) -> Block:
    """Return the block under another header."""
    if header.split() == block.header.split():
        return block
    return replace(block, header=header, opening=f"{header} {{")


def filled(
    outline: Block, texts: Mapping[str, Sequence[str]], order: Sequence[str] = (), indent: str = "\t"
) -> str:
    """Return the block in which the statements of each name have given way to the texts for that name.

    A text that finds no slot goes after those of its own name, and of the names before it in `order`.
    """
    waiting = {name: list(reversed(each)) for name, each in texts.items()}
    named: list[tuple[str, str]] = []
    for part in outline.parts:
        if isinstance(part, Block):
            named.append((ALL_ELSE, part.source))
        elif part.name not in waiting:
            named.append(
                (part.name if part.name in order else ALL_ELSE, part.lead + text_of(part) + part.trail)
            )
        elif waiting[part.name]:
            named.append((part.name, _in_slot(part, waiting[part.name].pop())))
        else:
            named.append((part.name, part.lead.rstrip() + part.trail.rstrip()))
    earlier = set()
    for name in dict.fromkeys([*order, *waiting]):
        earlier.add(name)
        if rest := list(filter(None, waiting.get(name, ()))):
            place = max((at + 1 for at, (other, _) in enumerate(named) if other in earlier), default=0)
            named[place:place] = [(name, _on_own_line(text, indent)) for text in reversed(rest)]
    return joined([outline.lead, outline.opening, *(text for _, text in named), outline.closing])


def _in_slot(place: Statement, text: str) -> str:
    name = _NAME.match(text)
    is_field = name and name[0].lower() == place.name and text[name.end() :].lstrip().startswith("=")
    if is_field:
        text = place.words[: len(place.name)] + text[len(place.name) :]
    return joined([place.lead, text, place.trail])


def _on_own_line(text: str, indent: str) -> str:
    return text if text[:1].isspace() else f"\n{indent}{text}"


def joined(texts: Iterable[str]) -> str:
    return blocks.joined(texts, blocks.SLASH_COMMENTS)


def has_comment(text: str) -> bool:
    """Return True if there is a comment in some source."""
    return "/" in text and blocks.without_comments(text, blocks.SLASH_COMMENTS) != text


def statement_of(block: Block, name: str, with_trail: bool = False) -> str:
    """Return the statement that gives a field its value. The block must have the field."""
    for part in reversed(block.parts):
        if part.name == name and isinstance(part, Statement):
            return text_of(part) + (part.trail if with_trail else "")
    raise KeyError(name)
