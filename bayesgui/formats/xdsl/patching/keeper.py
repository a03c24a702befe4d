"""Carries all of an XDSL file that the reader does not claim."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from bayesgui.formats.assembly import Assembly
from bayesgui.formats.syntax.markup import Element, escape
from bayesgui.formats.xdsl.patching.sorts import ADDED, STRAY_TEXT, XML_COMMENT, sort_of
from bayesgui.model.carried import Aspect, Owner

# These attributes of a carried element name a node.
REFERENCES = ("node", "parent", "child")

_NUMBERS = ("strengths", "probabilities", "parameters", "resultingstates", "utilities", "weights")
_FORMULAS = ("expression", "definition")
_WITH_TEXT = {*_NUMBERS, *_FORMULAS, "parents", "intervals", "pointvalues", "property", "cost"}
_WITH_TEXT |= {"name", "comment", "caption", "position"}
# The writer gives any element's children in this order.
_WRITTEN = (
    *("properties", "nodes", "dynamic", "observationcost", "cases", "extensions"),
    *("name", "caption", "interior", "outline", "font", "position", "comment", "item"),
    *("state", "intervals", "pointvalues", "parents", *_NUMBERS, *_FORMULAS, "discretization", "property"),
)
_TURNS = {sort: turn for turn, sort in enumerate(_WRITTEN)}
# An unclaimed element of these kinds could override an edit, or be made false by one.
_DEPENDS_ON: dict[str, tuple[Aspect, ...]] = {
    **dict.fromkeys((*_NUMBERS, *_FORMULAS, "parents"), (Aspect.DEFINITION,)),
    **dict.fromkeys(("intervals", "pointvalues", "discretization"), (Aspect.STATES, Aspect.SPANS)),
    "state": (Aspect.STATES, Aspect.STATE_NAMES),
    "comment": (Aspect.NOTES,),
    "defcomment": (Aspect.FAMILY,),
    "plate": (Aspect.TIMING,),
}


class Keeper:
    """One element that the writer will make anew. The reader tells it what the writer will get right."""

    __slots__ = ("_attributes", "element", "host", "keepers", "owner")

    def __init__(self, keepers: "Keepers", owner: Owner, host: str, element: Element) -> None:
        self.owner = owner
        self.host = host
        self.element = element
        self.keepers = keepers
        self._attributes = dict(element.attrib)  # These are not yet accounted for.

    def carry(self, verb: str, name: str, text: str, *aspects: Aspect, mentions: Sequence[str] = ()) -> None:
        self.keepers.into.carry(self.owner, f"{self.host} {verb} {name}", text, *aspects, mentions=mentions)

    def says(self, name: str, text: str, *aspects: Aspect) -> None:
        self.carry("says", name, text, *aspects)

    def take(self, *names: str) -> None:
        """Note that the model holds these attributes."""
        for name in names:
            self._attributes.pop(name, None)

    def expect(self, name: str, written: str | None, *aspects: Aspect) -> None:
        """Carry an attribute or its absence, unless that is what will be `written`."""
        value = self._attributes.pop(name, None)
        if value != written:
            self.carry("unset" if value is None else "set", name, value or "", *aspects)

    def offer(self, name: str, *aspects: Aspect) -> None:
        """Carry an attribute, if it is there, that has to give way to the writer's."""
        if name in self._attributes:
            self.carry("offer", name, self._attributes.pop(name), *aspects)

    def expect_text(self, written: str, *aspects: Aspect) -> None:
        """Carry the element's text, unless that is what will be `written`."""
        if (self.element.text or "") != written:
            self.carry("text", "-", self.element.text or "", *aspects)

    def inner(self, child: Element) -> "Keeper":
        """Claim a child, for the same owner."""
        return self.keepers.claim(child, self.owner, f"{self.host}/{child.tag}")

    def expect_child(self, tag: str, *aspects: Aspect) -> "Keeper | None":
        """Claim the first child with this tag, or else carry its absence."""
        child = self.element.first(tag)
        if child is None:
            self.carry("drop", tag, "", *aspects)
            return None
        return self.inner(child)

    def has_just(self, tag: str, attributes: Mapping[str, str], text: str | None = None) -> bool:
        """Claim the first child with this tag and return True, if it is just so. That saves time."""
        child = self.element.first(tag)
        if child is None or child.attrib != attributes or child.text != text or len(child) or child.asides:
            return False
        self.keepers.claim_whole(child)
        return True

    def unless_blank(self, tag: str) -> "Keeper | None":
        """Claim the first child with this tag, if it has any words. The writer leaves out a blank one."""
        child = self.element.first(tag)
        return self.inner(child) if child is not None and (child.text or "").strip() else None

    def carry_the_rest(self) -> None:
        element = self.element
        for name, value in self._attributes.items():
            self.carry("set", element.spelling(name), value)
        if not (len(element) or element.asides or (element.text and element.tag not in _WITH_TEXT)):
            return
        sorts = list(self._carry_children())
        turns = [len(_TURNS) + 1 if sort[0] == ADDED else _TURNS.get(sort, len(_TURNS)) for sort in sorts]
        if turns != sorted(turns):
            runs = ((sort, len(list(run))) for sort, run in groupby(sorts))
            self.carry(
                "order", "-", " ".join(f"{sort}*{count}" if count > 1 else sort for sort, count in runs)
            )

    def _carry_children(self) -> Iterator[str]:
        """Carry each unclaimed child. Yield the sort of every child, in order."""
        element = self.element
        claimed, asides = self.keepers.claimed, element.asides
        text = None if element.tag in _WITH_TEXT else element.text
        for place, child in enumerate([*element.all("*"), None]):
            if text and not text.isspace():
                yield self._add(STRAY_TEXT, escape(text.strip()))
            if place in asides:
                yield from (self._add(XML_COMMENT, comment) for comment in asides[place])
            if child is None:
                return
            text = child.tail
            if child in claimed:
                yield sort_of(child)
            else:
                aspects = self.keepers.dependencies.get(child, _DEPENDS_ON.get(child.tag, ()))
                yield self._add(child.tag, child.source, *aspects, mentions=self.keepers.named_by(child))

    def _add(self, name: str, text: str, *aspects: Aspect, mentions: Sequence[str] = ()) -> str:
        self.carry("add", name, text, *aspects, mentions=mentions)
        return ADDED + name


class Keepers:
    """The elements of one file that the reader has claimed.

    `dependencies` gives the aspects for an unclaimed element, where its tag does not tell them.
    """

    def __init__(self, into: Assembly) -> None:
        self.into = into
        self.claimed: dict[Element, Keeper | None] = {}
        self.dependencies: dict[Element, tuple[Aspect, ...]] = {}

    def claim(self, element: Element, owner: Owner, host: str) -> Keeper:
        """Note that the writer will make this element anew, for this owner."""
        keeper = self.claimed[element] = Keeper(self, owner, host, element)
        return keeper

    def claim_whole(self, element: Element) -> None:
        """Note that an element, with all that is in it, is taken care of."""
        self.claimed[element] = None

    def of(self, element: Element) -> Keeper:
        keeper = self.claimed[element]
        assert keeper is not None
        return keeper

    def keep_turns(self, siblings: Sequence[tuple[Owner, str]], written_order: Sequence[float]) -> None:
        """Carry the turn of each of these owners' hosts, unless they are in the order in which we write."""
        if list(written_order) != sorted(written_order):
            for turn, (owner, host) in enumerate(siblings):
                self.into.carry(owner, f"{host} says turn", str(turn))

    def named_by(self, element: Element) -> list[str]:
        """Return the nodes that an element's attributes refer to."""
        names = (element.get(attribute, "") for attribute in REFERENCES)
        return [name for name in names if name in self.into.sketches]

    def carry_the_rest(self) -> None:
        for keeper in self.claimed.values():
            if keeper:
                keeper.carry_the_rest()
        self.claimed.clear()  # The keepers refer back to this, and would hold the whole file in memory.
