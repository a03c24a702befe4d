"""The headers, strings and comments of the NET language."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from bayesgui.formats.syntax import blocks
from bayesgui.formats.syntax.blocks import Block, Statement
from bayesgui.formats.syntax.scanner import LineError

KEYWORDS = ["net", "node", "potential", "class", "discrete", "continuous", "decision", "utility"]
KEYWORDS += ["function", "instance", "temporal", "normal"]
EXPRESSIONS = ("model_nodes", "model_data")
# UnBBayes makes names such as Owns(ann,car).
NAME = r"[^\s,|(){}]++(?:\((?:[^(){}|]|\([^(){}|]*+\))*+\))?"
TEMPORAL = re.compile(r"temporal\s+(\w+)\s*:\s*(\w+)", re.IGNORECASE)
# SamIam stops at a character past U+00FF, and pyAgrum at an escaped quote. Both pass over an octal escape.
AWKWARD = re.compile(r'"|[^\x00-\xff]')
BEFORE_VALUE = re.compile(r"\w+(?:\s|%[^\n]*+)*+[=:]\s*")
_CLOSED_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"', re.DOTALL)
_NAMES = re.compile(NAME)
_INSTANCE = re.compile(r"instance\s+(\w+)\s*:\s*(\w+)\s*\(([^;()]*)(?:;([^()]*))?\)", re.IGNORECASE)
_BINDING = re.compile(r"(\w+)\s*=\s*(\w+)")
_DECLARATION = re.compile(rf"((?:\w+\s+)+)({NAME})")
_POTENTIAL = re.compile(rf"potential\s*\(\s*({NAME})\s*(?:\|((?:[\s,]|{NAME})*+))?\)", re.IGNORECASE)


class Instance(NamedTuple):
    """The header of an instance. Both its bindings give the name outside it for a name inside its class."""

    name: str
    class_name: str
    inputs: dict[str, str]
    outputs: dict[str, str]

    @property
    def header(self) -> str:
        bindings = ", ".join(f"{inner} = {outer}" for inner, outer in self.inputs.items())
        if self.outputs:
            bindings += "; " + ", ".join(f"{outer} = {inner}" for inner, outer in self.outputs.items())
        return f"instance {self.name} : {self.class_name} ({bindings})"


def instance_in(block: Block) -> Instance | None:
    """Return the parts of a block's header, if it is an instance."""
    found = _INSTANCE.fullmatch(block.header)
    if found is None:
        return None
    name, class_name, inputs, outputs = found.groups("")
    by_inner_name = {inner: outer for outer, inner in _BINDING.findall(outputs)}
    return Instance(name, class_name, dict(_BINDING.findall(inputs)), by_inner_name)


def declaration_in(block: Block) -> tuple[list[str], str]:
    """Split a header such as `discrete node Rain` into its keywords, in lower case, and its name."""
    declaration = _DECLARATION.fullmatch(block.header)
    if declaration:
        return declaration[1].lower().split(), declaration[2]
    return block.header.lower().split()[:-1], block.name


def name_declared_by(block: Block) -> str:
    clone = TEMPORAL.fullmatch(block.header)
    return clone[1] if clone else declaration_in(block)[1]


def family_in(block: Block) -> list[str]:
    """Return the node and then the parents that a potential's header names, or none if it is ill formed."""
    found = _POTENTIAL.fullmatch(block.header)
    return [found[1], *_NAMES.findall(found[2] or "")] if found else []


def potential_header(name: str, parents: Iterable[str]) -> str:
    given = " ".join(parents)
    return f"potential ({name} | {given})" if given else f"potential ({name})"


def renamed_root(block: Block, name: str) -> str:
    """Return a potential's header for a node without parents, with the spaces and the bar that it had."""
    found = _POTENTIAL.fullmatch(block.header)
    assert found
    if found[2] and found[2].strip():
        return potential_header(name, ())
    return block.header[: found.start(1)] + name + block.header[found.end(1) :]


def parse(text: str) -> Block:
    """Return a block that holds the whole text. Raise LineError if it is ill formed."""
    root = blocks.parse(text, blocks.PERCENT_COMMENTS)
    last = root.parts[-1] if root.parts else None
    # A string that is not closed runs to the end, and would take all that follows it in silence.
    if isinstance(last, Statement) and '"' in _CLOSED_STRING.sub(
        "", blocks.without_comments(last.words, blocks.PERCENT_COMMENTS)
    ):
        line = text.count("\n", 0, text.rindex(last.words)) + 1
        raise LineError('A " is missing or stray, here or further on.', line)
    for holder in (root, *root.blocks):
        if holder.others:
            _join_instances(holder)
        if "hr_html_desc" in holder.fields:
            _set_html_switch_apart(holder)
    return root


def _set_html_switch_apart(holder: Block) -> None:
    """HR_HTML_Desc is a description and HR_Html_Desc a switch, so take the switch for no field at all."""
    del holder.fields["hr_html_desc"]
    for part in holder.parts:
        if isinstance(part, Statement) and part.name == "hr_html_desc":
            if part.words.startswith("HR_Html"):
                part.name = ""
            else:
                holder.fields[part.name] = value_in(part)


def value_in(statement: Statement) -> str:
    """Return a field's value with the comments in it."""
    start = BEFORE_VALUE.match(statement.words)
    return statement.words[start.end() if start else 0 :].removesuffix(";")


def _join_instances(holder: Block) -> None:
    """The ; in an instance's header does not end a statement, so put its halves together again."""
    parts: list[Statement | Block] = []
    for part in holder.parts:
        before = parts[-1] if parts else None
        is_cut = isinstance(before, Statement) and not before.name and before.words[:8].lower() == "instance"
        if is_cut and isinstance(before, Statement) and isinstance(part, Block):
            start = before.words + before.trail + part.lead
            part.header = blocks.without_comments(start, blocks.PERCENT_COMMENTS) + part.header
            part.opening = start + part.opening
            part.lead = before.lead
            parts.pop()
        parts.append(part)
    holder.parts = parts


@lru_cache(maxsize=1000)  # The names of states repeat.
def string(words: str) -> str:
    """Return the words as a string in quotes, with the UTF-8 bytes of each awkward character in octal."""

    def octal(found: re.Match[str]) -> str:
        return "".join(f"\\{byte:03o}" for byte in found[0].encode(errors="replace"))

    inside = blocks.quoted(words)[1:-1].replace('\\"', '"')
    return f'"{AWKWARD.sub(octal, inside)}"'


def comments_in(text: str) -> list[str]:
    if "%" not in text:
        return []
    return [found for found in blocks.PERCENT_COMMENTS.findall(text) if found[0] == "%"]


def joined(texts: Iterable[str]) -> str:
    return blocks.joined(texts, blocks.PERCENT_COMMENTS)
