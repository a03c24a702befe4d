"""Nested `header { statement; ... }` blocks, as in NET, DNE and DSC files. Values stay raw text.

A block also keeps its source, cut into `parts` in the file's order, so that a writer can give any of it back.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from bayesgui.formats import disk
from bayesgui.formats.syntax.scanner import LineError

MAX_DEPTH = 30
_STRING = r'"(?:[^"\\]++|\\.)*+(?:"|\\?\Z)'
_PIECE = re.compile(rf'\s*+((?:{_STRING}|[^;{{}}"]++)*+)([;{{}}]|\Z)', re.DOTALL)
_SEMICOLON = re.compile(r"\s*+;")
_BLANK_REST_OF_LINE = re.compile(r"[ \t]++(?=\n|\Z)")
_NON_WORD = re.compile(r"\W")
_FIELD = re.compile(r"(\w+)\s*[=:]\s*(.*)", re.DOTALL)
_ITEM = re.compile(rf'{_STRING}|[^\s,()"]+', re.DOTALL)
# An escape is bytes in octal, a continued line whose indentation a \| may end, or one character.
_ESCAPE = re.compile(r"((?:\\[0-3][0-7]{2})+)|\\(\n[ \t]*(?:\\\|)?|.)")
_ESCAPED_LETTERS = {"n": "\n", "t": "\t", "r": ""}
# These fields bear on the answers, so a block may not give one of them two different values.
_ONCE = {"data", "probs", "functable", "equation", "model_data", "model_nodes", "evidence", "likelihood"}
_ONCE |= {"states", "numstates", "statetitles", "levels", "state_values", "value"}
_ONCE |= {"parents", "inputs", "outputs", "delays", "kind", "discrete", "chance", "subtype"}
# Any other field holds no = outside quotes, unless a lost ; has joined the next field to it.
_EXPRESSIONS = {"equation", "model_data"}
# This is a field that a lost ; has joined to the header of a block.
_FIELD_BEFORE_HEADER = re.compile(rf"(\w+)\s*=\s*(?:{_STRING}|\([^()]*\)|\w+\s)\s*\w", re.DOTALL)
# These also match strings, so that a comment's mark inside a string is passed over.
PERCENT_COMMENTS = re.compile(rf"({_STRING}|%[^\n]*)", re.DOTALL)
SLASH_COMMENTS = re.compile(rf"({_STRING}|//[^\n]*|/\*.*?(?:\*/|\Z))", re.DOTALL)


@dataclass(slots=True)
class Statement:
    """A statement as it stands in the file, comments and all."""

    # This is the field that it sets, in lower case, or "" if it sets none.
    name: str
    # These are the spaces and comments before it, its words with their ;, and a comment that ends its line.
    lead: str
    words: str
    trail: str

    @property
    def source(self) -> str:
        return self.lead + self.words + self.trail

    @property
    def closed(self) -> str:
        """Its words, with the ; that the last statement in a block may lack."""
        return self.words if self.words.endswith(";") else f"{self.words};"


@dataclass
class Block:
    """A header, and what stands between the braces after it."""

    header: str
    line: int
    # By its name in lower case, these give each field's raw value, its line, and its name as in the file.
    fields: dict[str, str] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)
    # These are the names of the fields whose earlier value a later one has replaced.
    repeated: list[str] = field(default_factory=list)
    # These are the statements that set no field, each with its line.
    others: list[tuple[str, int]] = field(default_factory=list)
    blocks: list["Block"] = field(default_factory=list)
    # These make up its source: the spaces and comments before it, its header with the {, all that it holds,
    # and the rest, which runs from the last part through the } and any ; or comment after that.
    lead: str = ""
    opening: str = ""
    parts: list["Statement | Block"] = field(default_factory=list)
    closing: str = ""
    # These are the header's first word in lower case, and its last word.
    kind: str = field(init=False)
    name: str = field(init=False)

    def __post_init__(self) -> None:
        self.kind = _NON_WORD.split(self.header, maxsplit=1)[0].lower()
        self.name = self.header.split()[-1] if self.header else ""

    @property
    def source(self) -> str:
        """The block as it stands in the file. That of a whole file is the file's text."""
        return self.lead + self.opening + "".join(part.source for part in self.parts) + self.closing

    def items(self, name: str) -> list[str]:
        """Return the words and strings in a field. A missing field has none."""
        return items(self.fields[name]) if name in self.fields else []

    def text(self, name: str) -> str:
        """Return a field's value as one text, without quotes. A missing field gives ""."""
        raw = self.fields.get(name, "")
        return raw if not raw or raw.isalnum() else "".join(items(raw))


def items(raw: str) -> list[str]:
    """Return the words and strings of a list, however it is nested."""
    if '"' not in raw:
        return raw.replace("(", " ").replace(")", " ").replace(",", " ").split()
    if "\\" not in raw:
        return [item[1:-1] if item[0] == '"' else item for item in _ITEM.findall(raw)]
    return [_ESCAPE.sub(_unescaped, item[1:-1]) if item[0] == '"' else item for item in _ITEM.findall(raw)]


def spelled_items(raw: str) -> list[str]:
    """Return the words and strings of a list as they stand in it, quotes and all."""
    return _ITEM.findall(raw)


def quoted(text: str) -> str:
    """Return the text as a string in quotes, with escapes."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\r", "").replace("\n", "\\n") + '"'


def _unescaped(escape: re.Match[str]) -> str:
    octal, character = escape.groups()
    if octal:
        return disk.decode(bytes(int(code, 8) for code in octal.split("\\")[1:])).text
    if character.startswith("\n"):
        return ""
    if character in _ESCAPED_LETTERS:
        return _ESCAPED_LETTERS[character]
    # A backslash before any other letter or digit was not meant as an escape, as in C:\data.
    return escape[0] if character.isalnum() else character


def parse(source: str, comments: re.Pattern[str]) -> Block:
    """Return a block without a header that holds the whole file. Raise LineError if it is ill formed."""
    text = without_comments(source, comments)
    open_blocks = [Block("", 1)]
    line = 1
    counted_to = 0
    # The source up to here is in the blocks.
    kept_to = 0
    for piece in _PIECE.finditer(text):
        start = piece.start(1)
        line += text.count("\n", counted_to, start)
        counted_to = start
        words = piece[1].rstrip()
        mark = piece[2]
        block = open_blocks[-1]
        if mark == "{":
            if len(open_blocks) > MAX_DEPTH:
                raise LineError(f"Blocks are nested more than {MAX_DEPTH} deep.", line)
            if stray := _FIELD_BEFORE_HEADER.match(words):
                raise LineError(f"A ; is missing after “{stray[1]}”.", line)
            end = _with_trail(source, text, piece.end())
            inner = Block(words, line, lead=source[kept_to:start], opening=source[start:end])
            kept_to = end
            block.blocks.append(inner)
            block.parts.append(inner)
            open_blocks.append(inner)
            continue
        if words:
            name = _add_statement(block, words, line)
            stop = piece.end() if mark == ";" else start + len(words)
            end = stop if text.startswith("\n", stop) else _with_trail(source, text, stop)
            block.parts.append(Statement(name, source[kept_to:start], source[start:stop], source[stop:end]))
            kept_to = end
        if mark == "}":
            if len(open_blocks) == 1:
                raise LineError("This } closes nothing.", line)
            semicolon = _SEMICOLON.match(text, piece.end())
            end = _with_trail(source, text, semicolon.end() if semicolon else piece.end())
            open_blocks.pop().closing = source[kept_to:end]
            kept_to = end
    if len(open_blocks) > 1:
        unclosed = open_blocks[-1]
        raise LineError(f"The file ends before “{unclosed.header[:60]}” is closed.", unclosed.line)
    open_blocks[0].closing = source[kept_to:]
    return open_blocks[0]


def without_comments(source: str, comments: re.Pattern[str]) -> str:
    """Return the text with spaces in the place of its comments, so that all else stays where it is."""
    pieces = comments.split(source)
    pieces[1::2] = [
        text if text[0] == '"' else re.sub(".", " ", text) if "\n" in text else " " * len(text)
        for text in pieces[1::2]
    ]
    return "".join(pieces)


def joined(texts: Iterable[str], comments: re.Pattern[str]) -> str:
    """Join the texts, with a line end wherever one would otherwise run into the comment before it."""
    pieces: list[str] = []
    for text in filter(None, texts):
        if pieces and text[0] != "\n" and _ends_in_comment(pieces[-1], comments):
            pieces.append("\n")
        pieces.append(text)
    return "".join(pieces)


def _ends_in_comment(text: str, comments: re.Pattern[str]) -> bool:
    last_line = text.rpartition("\n")[2]
    if "%" not in last_line and "//" not in last_line:
        return False
    return not without_comments(f"{text};", comments).endswith(";")


def _with_trail(source: str, text: str, end: int) -> int:
    """Return `end`, moved past a comment that ends its line. One that may run on to the next is not taken."""
    rest = _BLANK_REST_OF_LINE.match(text, end)
    if rest is None:
        return end
    trail = source[end : rest.end()]
    return end if trail.rfind("/*") > trail.rfind("*/") else rest.end()


def _add_statement(block: Block, words: str, line: int) -> str:
    """Add a statement to the block's fields or its others. Return the field's name in lower case, or ""."""
    found = _FIELD.fullmatch(words)
    if not found:
        block.others.append((words, line))
        return ""
    spelling, value = found.groups()
    name = spelling.lower()
    if name not in _EXPRESSIONS and "=" in value and "=" in re.sub(_STRING, "", value, flags=re.DOTALL):
        raise LineError(f"A ; is missing after “{spelling}”.", line)
    if name in block.fields and block.fields[name].split() != value.split():
        if name in _ONCE:
            raise LineError(f"“{spelling}” is given twice in “{block.header[:60]}”.", line)
        block.repeated.append(name)
    block.fields[name] = value
    block.lines[name] = line
    block.spellings[name] = spelling
    return name


def check_complete(block: Block) -> None:
    """Raise LineError if a block has lost an =, which would otherwise drop a field in silence."""
    if block.others:
        words, line = block.others[0]
        raise LineError(f"“{words[:40]}” is not of the form name = value.", line)
