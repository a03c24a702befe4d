"""Finding nodes by typed words, in their names, their states, their formulas and their notes."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from bayesgui.errors import BayesError
from bayesgui.formats.typed import parse_real
from bayesgui.formats.typed_findings import parse_finding
from bayesgui.model import Finding, Formula, Network, Node, Nodes
from bayesgui.model.formula_text import formula_texts
from bayesgui.model.names import Names, group_titles
from bayesgui.model.numeric import state_holding

_WORDS_BEFORE_MATCH = 2
_WORDS_IN_EXCERPT = 14
_BEFORE_FINDING = re.compile(r"\s+|(?<![<>])[<>=≤≥]")


class Place(IntEnum):
    """Where the words were found. Matches are listed in this order."""

    NAME = 0
    NAME_AND_STATE = 1
    GROUP = 2
    STATE = 3
    FORMULA = 4
    NOTES = 5


Closeness = tuple[bool, bool, bool]


class Match(NamedTuple):
    """A node that was found. Words after its name may give one of its states, or a value that one holds.

    For a quantity they may give a `finding`.
    """

    node: Node
    place: Place
    closeness: Closeness
    state: int | None = None
    value: float | None = None
    finding: Finding | None = None


@lru_cache(maxsize=50_000)
def folded(text: str) -> str:
    """Return text as it is compared: without capitals or accents, and with spaces for _ and =."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(plain.replace("_", " ").replace("=", " ").split())


class Query:
    """The words that were typed."""

    def __init__(self, typed: str) -> None:
        self.typed = typed.strip()
        self.phrase = folded(typed)
        self.words = self.phrase.split()

    def is_in(self, text: str) -> bool:
        """Return whether the text holds every word."""
        searched = folded(text)
        return all(word in searched for word in self.words)

    def closeness(self, text: str) -> Closeness:
        """Return a sort key that puts first the very phrase, then a text or a word that begins with it."""
        searched = folded(text)
        return (
            searched != self.phrase,
            not searched.startswith(self.phrase),
            f" {self.phrase}" not in searched,
        )

    def excerpt(self, text: str) -> str:
        """Return a few words of a text, from just before the first that matches."""
        words = text.split()
        start = 0
        for place, word in enumerate(words):
            if any(wanted in folded(word) for wanted in self.words):
                if place > _WORDS_BEFORE_MATCH + 1:
                    start = place - _WORDS_BEFORE_MATCH
                break
        shown = " ".join(words[start : start + _WORDS_IN_EXCERPT])
        if start:
            shown = f"…{shown}"
        return f"{shown}…" if start + _WORDS_IN_EXCERPT < len(words) else shown


def split_off_step(nodes: Nodes, typed: str) -> tuple[str, int | None]:
    """Return the typed text without any step that it names, as in "rain day 3" or "Rain_3", and that step."""
    if not nodes.has_time:
        return typed, None
    step_name = re.escape(nodes.timeline.step_name)
    named = re.search(rf"(?:^|[ (])(?:{step_name}|step) ?([0-9]{{1,9}})\b\)?|_+([0-9]{{1,9}})\b", typed, re.I)
    if named is None:
        return typed, None
    step = int(named[1] or named[2])
    up_to_step = folded(typed[: named.end()])
    is_part_of_name = any(up_to_step in folded(f"{node.label} {node.name}") for node in nodes.values())
    if is_part_of_name or step >= nodes.timeline.steps:
        return typed, None
    return f"{typed[: named.start()]} {typed[named.end() :]}".strip(), step


def find_nodes(network: Network, names: Names, query: Query) -> list[Match]:
    """Return the drawn nodes that match, the best first."""
    splits = list(_splits(query))
    matches = []
    for node in network.nodes.values():
        match = _match(network, node, f"{names.of(node)} {node.name}", query, splits)
        if match is not None:
            matches.append(match)
    return sorted(matches, key=lambda match: (match.place, match.closeness))


def _splits(query: Query) -> Iterator[tuple[Query, Query]]:
    """Yield each way to read the words as a name followed by a state, the longest state first."""
    for cut in range(1, len(query.words)):
        yield Query(" ".join(query.words[:cut])), Query(" ".join(query.words[cut:]))


def _match(
    network: Network, node: Node, name: str, query: Query, splits: list[tuple[Query, Query]]
) -> Match | None:
    closeness = query.closeness(node.label if query.is_in(node.label) else node.name)
    if query.phrase in folded(name):
        return Match(node, Place.NAME, closeness)
    if node.is_quantity and not network.is_graph and (match := _match_with_finding(node, name, query)):
        return match
    has_states = node.has_states and not network.is_graph
    # This comes before a search for the separate words, or "anorexia no" would find its "no" in the name.
    for name_words, state_words in splits:
        if has_states and name_words.is_in(name):
            state, value = _state_meant(node, state_words)
            if state is not None:
                return Match(node, Place.NAME_AND_STATE, name_words.closeness(node.label), state, value)
    if query.is_in(name):
        return Match(node, Place.NAME, closeness)
    if network.groups and query.is_in(" ".join([*group_titles(network, node.id), name])):
        return Match(node, Place.GROUP, closeness)
    if has_states:
        # Failing that, the words may be anywhere in a state, with or without words of the name before them.
        after_name = [state_words for name_words, state_words in splits if name_words.is_in(name)]
        for words in (query, *after_name):
            states = [state for state, text in enumerate(node.states) if words.is_in(text)]
            if states:
                best = min(states, key=lambda state: words.closeness(node.states[state]))
                return Match(node, Place.STATE, words.closeness(node.states[best]), best)
    if isinstance(node.definition, Formula) and query.is_in(formula_of(network, node)):
        return Match(node, Place.FORMULA, closeness)
    if node.notes and query.is_in(f"{name} {node.notes}"):
        return Match(node, Place.NOTES, closeness)
    return None


def _match_with_finding(node: Node, name: str, query: Query) -> Match | None:
    """Return a match if the words are a quantity's name and then a value or a range, as in "score>190"."""
    for cut in _BEFORE_FINDING.finditer(query.typed):
        name_words = Query(query.typed[: cut.start()])
        if name_words.words and name_words.is_in(name):
            with suppress(BayesError):
                finding = parse_finding(node, query.typed[cut.start() :])
                return Match(node, Place.NAME_AND_STATE, name_words.closeness(node.label), finding=finding)
    return None


def formula_of(network: Network, node: Node) -> str:
    """Return a node's different formulas as one text, which is empty for a placeholder and in a graph."""
    if network.is_graph or node.formula.is_placeholder:
        return ""
    return "; ".join(dict.fromkeys(formula_texts(network.nodes, node)))


def _state_meant(node: Node, words: Query) -> tuple[int | None, float | None]:
    """Return the state that begins with these words. For a numeric node, a number is a value instead."""
    states = [folded(state) for state in node.states]
    if words.phrase in states:
        return states.index(words.phrase), None
    if node.spans:
        try:
            value = parse_real(words.phrase)
        except BayesError:
            pass
        else:
            return state_holding(node.spans, value, node.held_below), value
    for state, text in enumerate(states):
        if text.startswith(words.phrase):
            return state, None
    return None, None
