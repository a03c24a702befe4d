"""A node's lists of states, of their titles and of their comments. Each state carries its own entries."""

from functools import lru_cache

from bayesgui.formats.assembly import Assembly
from bayesgui.formats.dne import outlines, pieces
from bayesgui.formats.dne.lists import list_of, raw_entries, unquoted
from bayesgui.formats.dne.pieces import LONGEST_NAME
from bayesgui.formats.export import Export
from bayesgui.formats.file_numbers import reals, whole
from bayesgui.formats.identifiers import identifiers, is_made_from
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax.blocks import Block, quoted, spelled_items
from bayesgui.model import Node
from bayesgui.model.carried import Aspect, StateOf
from bayesgui.model.limits import check_state_count
from bayesgui.model.numeric import numbers_of, span_name, spans_from
from bayesgui.wording import unused_name


def declare_with_states(block: Block, into: Assembly) -> Sketch:
    """Declare a node. A state is named by its title if it has no name, or just the title's legal form."""
    levels = reals(block.items("levels"), endless=True).tolist() if "levels" in block.fields else []
    names = block.items("states")
    titles = (
        list(map(unquoted, raw_entries(block.fields["statetitles"]))) if "statetitles" in block.fields else []
    )
    if names or (titles and all(titles)):
        count = len(names or titles)
    elif block.text("discrete").upper() == "FALSE":
        count = len(levels) - 1  # The levels are the edges of the intervals.
    else:
        count = len(levels) or whole(block.text("numstates") or "0") or len(titles)
    check_state_count(count)
    titles = (titles + [""] * count)[:count]
    if names:
        titles = [
            title if title and is_made_from(name, title, LONGEST_NAME) else name
            for name, title in zip(names, titles, strict=True)
        ]
    return into.declare(block.name, titles, spans_from(levels, count) if levels else ())


@lru_cache(maxsize=1000)  # Many nodes have the same states.
def _legal(names: tuple[str, ...]) -> list[str]:
    return identifiers(names, "s", LONGEST_NAME)


def carry_states(block: Block, sketch: Sketch, into: Assembly) -> None:
    """Carry each state's entries, and any list that those would not spell as the file does."""
    ids = spelled_items(block.fields.get("states", ""))
    if ids != sketch.states or ids != _legal(tuple(ids)):
        for state, entry in enumerate(ids[: len(sketch.states)]):
            if pieces.is_entry(entry):
                into.carry(sketch.state(state), pieces.STATE_ID, entry, Aspect.NAME)
    for name in ("states", "statetitles", "statecomments"):
        if name not in block.fields:
            continue
        statement = outlines.statement_of(block, name)
        is_odd = not ids if name == "states" else _carry_entries(block, name, sketch, ids, into)
        if outlines.has_comment(statement):
            into.carry(sketch.id, f"annotated {name}", statement, Aspect.STATES, Aspect.STATE_NAMES)
        elif is_odd:
            into.carry(sketch.id, name, statement, Aspect.STATES, Aspect.STATE_NAMES)


def _carry_entries(block: Block, name: str, sketch: Sketch, ids: list[str], into: Assembly) -> bool:
    """Carry the titles or the comments. Return True if the list has more to it than those."""
    entries = raw_entries(block.fields[name])
    for state, entry in enumerate(entries[: len(sketch.states)]):
        if not unquoted(entry) or not pieces.is_entry(entry):
            continue
        if name == "statecomments":
            into.carry(sketch.state(state), pieces.STATE_COMMENT, entry)
        elif not ids or is_made_from(unquoted(ids[state]), unquoted(entry), LONGEST_NAME):
            into.carry(sketch.state(state), pieces.TITLE_AS_NAME, entry, Aspect.NAME)
        else:
            into.carry(sketch.state(state), pieces.STATE_TITLE, entry)
    return len(entries) != len(sketch.states) or '""' in entries or not any(entries)


class StateLists:
    """What the file is to say of a node's states. `outline` is None if the node is new.

    `words` are how tables, findings and equations refer to the states.
    """

    def __init__(self, node: Node, outline: Block | None, export: Export) -> None:
        self._node = node
        self._outline = outline
        self._export = export
        self._unnamed = _names_by_default(node)
        self._ids = self._identifiers() if self._needs_identifiers() else []
        is_clear = len(set(self._ids)) == len(node.states)
        self.words = self._ids if is_clear else [f"#{state}" for state in range(len(node.states))]

    def _entry(self, name: str, place: str) -> str:
        return self._export.carried(StateOf(self._node.id, name), place) or ""

    def _needs_identifiers(self) -> bool:
        if self._outline is None or "states" in self._outline.fields:
            return True
        return "statetitles" not in self._outline.fields and list(self._node.states) != self._unnamed

    def _identifiers(self) -> list[str]:
        states = self._node.states
        ids = {name: entry for name in states if (entry := self._entry(name, pieces.STATE_ID))}
        others = [name for name in states if name not in ids]
        legal = identifiers(others, "s", LONGEST_NAME, reserved=ids.values())
        if legal != others:
            self._export.remarks.add("State names that the format forbids are changed", self._node.name)
        ids |= zip(others, legal, strict=True)
        return [ids[name] for name in states]

    def values(self, has_levels: bool) -> dict[str, str]:
        """Return the value of each of these fields that the node needs."""
        states = self._node.states
        if self._outline is None:
            titles = [] if self._ids == list(states) else list(map(quoted, states))
        else:
            titles = list(map(self._title, range(len(states))))
        comments = [self._entry(name, pieces.STATE_COMMENT) for name in states]
        entries = {"states": self._ids, "statetitles": titles, "statecomments": comments}
        values = {name: list_of(each) for name, each in entries.items() if any(each)}
        is_counted = has_levels or self._ids or all(titles)
        if not is_counted or (self._outline and "numstates" in self._outline.fields):
            values["numstates"] = str(len(states))
        return values

    def _title(self, state: int) -> str:
        name = self._node.states[state]
        if spelling := self._entry(name, pieces.TITLE_AS_NAME):
            return spelling
        has_own_id = bool(self._entry(name, pieces.STATE_ID))
        word = self._ids[state] if self._ids else self._unnamed[state]
        needed = "" if has_own_id or word == name else quoted(name)
        title = self._entry(name, pieces.STATE_TITLE)
        # The name that the user has given must be the one that the state opens with.
        if title and (needed or not self._ids or is_made_from(word, unquoted(title), LONGEST_NAME)):
            self._export.remarks.add(
                "The titles of renamed states give way to their new names", self._node.name
            )
            return needed
        return title or needed


def _names_by_default(node: Node) -> list[str]:
    """Return the names that a node's states would open with, if the file gave them none."""
    names: dict[str, None] = {}
    has_levels = bool(numbers_of(node.spans))
    for state in range(len(node.states)):
        names[unused_name(span_name(node.spans[state]) if has_levels else f"state {state}", names)] = None
    return list(names)
