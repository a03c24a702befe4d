"""Making a node of a column: intervals for a measurement, and otherwise a state for each value."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bayesgui.cases import uncertain
from bayesgui.cases.column import needs_intervals
from bayesgui.cases.intervals import even_cuts, spans_between
from bayesgui.cases.marks import UNTICKED
from bayesgui.cases.meanings import Meanings
from bayesgui.cases.phrases import quoted
from bayesgui.cases.values import in_order, number_by_either_mark, number_text, spelling_key
from bayesgui.errors import BayesError
from bayesgui.model import Floats, Node, Table
from bayesgui.model.limits import MAX_STATES
from bayesgui.model.numeric import span_name

_USUAL_INTERVALS = 4
_MOST_INTERVALS = 50
# Where most states have this many rows, one with a single row may be a slip of the keyboard.
_COMMON_ROWS = 10
_DECIMAL = re.compile(r"-?\d+[.,eE][-+\deE.,]*")

# The number of rows that have each spelling of one state.
_Spellings = dict[str, int]


def new_node(
    name: str, meanings: Meanings, cuts: Sequence[float] | None, cases: Floats
) -> tuple[Node, list[str]]:
    """Return the node, and what the user should check in it.

    `cuts` are as in a ColumnReading, and `cases` has the weight of each value's rows.
    """
    if cuts is None and meanings.column.is_continuous and needs_intervals(meanings.numbers):
        cuts = even_cuts(meanings.numbers, cases, _USUAL_INTERVALS)
    if cuts:
        return _with_intervals(name, meanings, cuts), []
    return _with_categories(name, meanings)


def _with_intervals(name: str, meanings: Meanings, cuts: Sequence[float]) -> Node:
    """Return a node of intervals. Beside a word that the user made a state, they keep only their names."""
    spans = spans_between(cuts)
    if len(spans) > _MOST_INTERVALS:
        raise BayesError(f"Give from 1 to {_MOST_INTERVALS - 1} cuts.")
    words = {meanings.texts[place] for place in meanings.settled if math.isnan(meanings.numbers[place])}
    states = tuple(dict.fromkeys([*map(span_name, spans), *in_order(words - {""})]))
    return replace(_node(name, states), spans=spans if len(states) == len(spans) else ())


def _with_categories(name: str, meanings: Meanings) -> tuple[Node, list[str]]:
    """Return a node with a state for each value, numbers first, and what the user should check in it."""
    groups = _spellings_by_state(meanings)
    if not 0 < len(groups) <= MAX_STATES:
        raise BayesError(
            f"“{meanings.column.name}” has {len(groups):,} different values. "
            f"A node has from 1 to {MAX_STATES:,} states."
        )
    names = {key: _state_name(key, spellings) for key, spellings in groups.items()}
    numbers = sorted(key for key in names if isinstance(key, float))
    unticked_last = sorted(in_order(names.values()), key=lambda state: state == UNTICKED)
    states = tuple(dict.fromkeys([*(names[number] for number in numbers), *unticked_last]))
    return _node(name, states), list(_things_to_check(list(groups.values())))


def _spellings_by_state(meanings: Meanings) -> dict[str | float, _Spellings]:
    """Group the values by number or by `spelling_key`, so that 1 and 1.0 are one state, as are a and A."""
    groups: dict[str | float, _Spellings] = {}
    for text, number, rows in _named_values(meanings):
        key = spelling_key(text) if math.isnan(number) else number
        spellings = groups.setdefault(key, {})
        spellings[text] = spellings.get(text, 0) + rows
    # Letter case may be all that a column has to tell, as in AA, Aa and aa.
    if len(groups) == 1:
        [(key, spellings)] = groups.items()
        if isinstance(key, str):
            return {text: {text: rows} for text, rows in spellings.items()}
    return groups


def _named_values(meanings: Meanings) -> Iterator[tuple[str, float, int]]:
    """Yield the text, number and rows of each value that names a state."""
    is_netica = meanings.records.is_netica
    doubtful = set(meanings.doubtful_words)
    certain = (text for text in meanings.texts if text and not uncertain.is_uncertain(text))
    # Among names, Netica's #0 is the first state of a node that we do not have.
    skips_indices = is_netica and not all(text.startswith("#") for text in certain)
    values = zip(meanings.texts, meanings.numbers.tolist(), meanings.column.counts.tolist(), strict=True)
    for place, (text, number, rows) in enumerate(values):
        if is_netica and uncertain.is_uncertain(text):
            for state in uncertain.states_mentioned(text):
                yield state, number_by_either_mark(state), rows
        elif text and place not in doubtful and not (skips_indices and text.startswith("#")):
            yield text, number, rows


def _state_name(key: str | float, spellings: _Spellings) -> str:
    """Return the commonest spelling, or the plain form of a number with decimals or several spellings."""
    commonest = min(spellings, key=lambda text: (-spellings[text], text))
    if isinstance(key, float) and (len(spellings) > 1 or _DECIMAL.fullmatch(commonest)):
        return number_text(key)
    return commonest


def _things_to_check(groups: list[_Spellings]) -> Iterator[str]:
    if len(groups) == 1:
        yield "Has one state only, and so tells nothing"
    rows = [sum(spellings.values()) for spellings in groups]
    if 1 in rows and np.median(rows) >= _COMMON_ROWS:
        yield f"{quoted(min(groups[rows.index(1)]))} comes only once, and may be a slip"
    # Nobody needs to be told that 1 and 1.0 are the same.
    if any(len({re.sub(r"[.,]0+$", "", text) for text in group}) > 1 for group in groups):
        yield "Spellings such as “yes” and “Yes” are read as one value"


def _node(name: str, states: tuple[str, ...]) -> Node:
    return Node(name, states, definition=Table.uniform([len(states)], review=True))
