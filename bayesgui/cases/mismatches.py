"""Asking about the values that match none of a node's states."""

import math
import re

from bayesgui.cases.ambiguity import SHOWN_LINES, Ambiguity, Reply
from bayesgui.cases.intervals import cuts_named
from bayesgui.cases.meanings import Meanings
from bayesgui.cases.options import Options
from bayesgui.cases.phrases import lines_named, quoted
from bayesgui.cases.values import is_number, number_by_either_mark, number_text
from bayesgui.errors import did_you_mean
from bayesgui.model import Node
from bayesgui.wording import listed

_NUMBER_INSIDE = re.compile(r"-?[0-9]{1,15}(?:[.,][0-9]+)?")
# A bound such as <5 is moved by this share of itself, which is enough to put it on its side of a cut at 5.
_NUDGE = 1e-6
# An error message lists this many states or values.
_MOST_LISTED = 8


def mismatch_question(meanings: Meanings, node: Node, places: list[int], is_new: bool) -> Ambiguity:
    """Ask what the values that match no state mean. Most replies answer for the first of them alone."""
    column = meanings.column
    first = places[0]
    lines = meanings.records.lines_with(column, [first])
    where = lines_named(lines)
    cell = quoted(column.values[first])
    blank = meanings.reply("Not known", [first], "")
    own_state = meanings.reply("A state of its own", [first], None)
    summary = []
    if _holds_numbers(node, is_new) and math.isnan(meanings.numbers[first]):
        question = f"{column.name} holds numbers, but has {cell} on {where}. What does that mean?"
        aside = Reply("Set the column aside", f"{column.name} is not used.", Options(ignore=[column.name]))
        as_values = [_as_number(meanings, first), *([own_state] if is_new else [])]
        # The first reply has the focus, and a word such as ERR is seldom a 0.
        has_number = _NUMBER_INSIDE.search(meanings.texts[first])
        replies = [*as_values, blank, aside] if has_number else [blank, *as_values, aside]
    elif is_new:
        question = f"{column.name} has {cell} on {where}. What does that mean?"
        replies = [own_state, blank]
    else:
        text = meanings.texts[first]
        hint = did_you_mean(text, node.states) or " What does it mean?"
        question = f"“{node.label}” has no state {quoted(text)}, which is on {where}.{hint}"
        replies = [*(meanings.reply(quoted(state), [first], state) for state in node.states), blank]
        summary = [_as_any_state(meanings, node, places)]
        if not node.spans:
            as_new_states = _as_new_states(meanings, node, places)
            replies.append(as_new_states)
            summary.append(as_new_states)
    if others := [quoted(column.values[place]) for place in places[1:]]:
        question += f" The same question follows for {listed(others, 5)}."
    return Ambiguity(question, replies, lines[:SHOWN_LINES], [column.name], summary)


def _holds_numbers(node: Node, is_new: bool) -> bool:
    has_intervals = bool(node.spans or cuts_named(node.states))
    return has_intervals or (is_new and all(map(is_number, node.states)))


def _as_any_state(meanings: Meanings, node: Node, places: list[int]) -> Reply:
    """Return the pattern that an error message gives in place of a reply for each state."""
    column = meanings.column
    label = f"with STATE being one of {listed(node.states, _MOST_LISTED)}, or nothing for blank"
    pattern = {column.values[place]: "STATE" for place in places[:_MOST_LISTED]}
    return Reply(label, "", Options(values={column.name: pattern}))


def _as_new_states(meanings: Meanings, node: Node, places: list[int]) -> Reply:
    label = "Add as a new state" if len(places) == 1 else "Add as new states"
    states = listed((quoted(meanings.texts[place]) for place in places), 4)
    return Reply(label, f"{node.label} gains {states}.", Options(add_states=[meanings.column.name]))


def _as_number(meanings: Meanings, place: int) -> Reply:
    """Return the reply that takes a word for the number in it, or for 0. A bound keeps to its side."""
    text = meanings.texts[place]
    found = _NUMBER_INSIDE.search(text)
    number = number_by_either_mark(found[0]) if found else 0.0
    nudge = (abs(number) or 1) * _NUDGE
    if found and text.startswith("<"):
        return meanings.reply(f"Just below {found[0]}", [place], number_text(number - nudge))
    if found and text.startswith(">"):
        return meanings.reply(f"Just above {found[0]}", [place], number_text(number + nudge))
    return meanings.reply(f"The number {number_text(number)}", [place], number_text(number))
