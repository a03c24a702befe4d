"""Follows new names of nodes and states in the text of an equation, where that cannot change its meaning."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bayesgui.formats.dne.equations import LEFT_SIDE
from bayesgui.formats.syntax import blocks

_NAME = r"(?<![\w.])[^\W\d]\w*"
# This is a comment, a test such as Rain == heavy, or any other word.
_TOKEN = re.compile(rf"//[^\n]*|/\*.*?\*/|({_NAME})(\s*[=!]=\s*)({_NAME})|({_NAME})", re.DOTALL)


class Named(NamedTuple):
    """A node, a link or a constant that an equation can name, as it is called now.

    If it `has_new_states`, some are renamed. It `is_numeric` if its states stand for numbers.
    """

    name: str
    old_states: Sequence[str] = ()
    states: Sequence[str] = ()
    has_new_states: bool = False
    is_numeric: bool = False

    def state(self, old: str) -> str | None:
        pairs = zip(self.old_states, self.states, strict=False)
        return next((new for each, new in pairs if each == old), None)


class Unclear(Exception):
    """The equation might mean something else under the new names."""


def renamed(text: str, named: Mapping[str, Named]) -> str:
    """Return an equation with the new names for the keys of `named` and their states, or raise Unclear."""
    has_new_states = any(each.has_new_states for each in named.values())
    if not has_new_states and all(word == each.name for word, each in named.items()):
        return text
    _check_distinct(text, named)

    def on_right(found: re.Match[str]) -> str:
        subject, sign, other, word = found.groups()
        if subject in named and other not in named and (state := named[subject].state(other)):
            return f"{named[subject].name}{sign}{state}"
        if subject:
            return f"{alone(subject)}{sign}{alone(other)}"
        is_function = found.string[found.end() :].lstrip().startswith("(")
        return alone(word) if word and not is_function else found[0]

    def alone(word: str) -> str:
        if word not in named:
            return _state_alone(word, named)
        # By itself a node counts as true or false, or matches another's state, by the names of its states.
        if has_new_states and not named[word].is_numeric:
            raise Unclear
        return named[word].name

    def on_left(found: re.Match[str]) -> str:
        is_density = left and left[2] in named and found.start() == left.start(1) and found[0] in ("p", "P")
        return named[found[0]].name if found[0] in named and not is_density else found[0]

    left = LEFT_SIDE.match(blocks.without_comments(text, blocks.SLASH_COMMENTS))
    end = left.end() if left else 0
    return re.sub(_NAME, on_left, text[:end]) + _TOKEN.sub(on_right, text[end:])


def _state_alone(word: str, named: Mapping[str, Named]) -> str:
    """Return the new name for a word that may be a state. It must be that of the same nodes as before."""
    names = {each.state(word) for each in named.values()} - {None}
    new = names.pop() if names else word
    if names or any((word in each.old_states) != (new in each.states) for each in named.values()):
        raise Unclear
    assert new
    return new


def _check_distinct(text: str, named: Mapping[str, Named]) -> None:
    """Raise Unclear if a new name is already some other word in the equation, or that of a state."""
    others = set(re.findall(_NAME, blocks.without_comments(text, blocks.SLASH_COMMENTS))) - named.keys()
    new_names = {each.name for word, each in named.items() if each.name != word}
    new_states = {state for each in named.values() for state in each.states if state not in each.old_states}
    if new_names & others or new_states & {each.name for each in named.values()}:
        raise Unclear
