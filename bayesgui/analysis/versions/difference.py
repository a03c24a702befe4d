"""One way in which two versions differ."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bayesgui.labelled import Labelled
from bayesgui.model import Arc, Id
from bayesgui.wording import exact, figure

# Numbers that differ by a smaller share are the same, as after being written in single precision.
ROUNDING = 6e-7
# Programs that work in single precision may write just six digits of a probability.
CHANCE_ROUNDING = 1e-5
_LONGEST_SUMMARY = 40

# A text, a number, or None where a version has nothing.
Value = str | float | None


class Change(Labelled):
    """Which version has the thing that differs."""

    ONLY_YOURS = "only yours", "only in yours"
    ONLY_THEIRS = "only theirs", "only in theirs"
    CHANGED = "changed", "differs"


class Detail(NamedTuple):
    """One value in both versions. `row` says in words which row of a table it is in, if any."""

    what: str
    yours: Value
    theirs: Value
    row: str = ""
    is_chance: bool = False

    def in_per_cent(self) -> "Detail":
        """Return a pair of chances as texts in per cent."""
        assert isinstance(self.yours, float) and isinstance(self.theirs, float)
        yours, theirs = self._replace(yours=100 * self.yours, theirs=100 * self.theirs).texts()
        return self._replace(yours=f"{yours}%", theirs=f"{theirs}%")

    def texts(self) -> tuple[str, str]:
        """Return both values as text, with as many digits as it takes to tell them apart."""
        yours, theirs = (_text(value, 4) for value in (self.yours, self.theirs))
        if yours == theirs:
            yours, theirs = (_text(value, 8) for value in (self.yours, self.theirs))
        return yours, theirs


def _text(value: Value, digits: int) -> str:
    if value is None or isinstance(value, str):
        return value or "—"
    # A number with few digits was typed, and is shown so.
    return max(figure(value, digits), exact(value) if len(exact(value)) <= 9 else "", key=len)


@dataclass(frozen=True, eq=False)
class Difference:
    """What differs (`aspect`) about a node, an arc, a scenario or the network, which `subject` names.

    `node` and `arc` are yours, and `their_node` and `their_arc` theirs, where there are such. The `details`
    are put into words only when they are asked for, since a large table has very many.
    """

    change: Change
    aspect: str
    subject: str
    summary: str
    details: Callable[[], Iterator[Detail]]
    detail_count: int
    node: Id | None = None
    their_node: Id | None = None
    arc: Arc | None = None
    their_arc: Arc | None = None


class Found(NamedTuple):
    """A difference, before it is known what it is about."""

    aspect: str
    summary: str
    details: Callable[[], Iterator[Detail]]
    detail_count: int
    change: Change = Change.CHANGED

    @classmethod
    def of(
        cls, aspect: str, summary: str, details: Sequence[Detail], change: Change = Change.CHANGED
    ) -> "Found":
        return cls(aspect, summary, details.__iter__, len(details), change)

    def about(
        self,
        subject: str,
        node: Id | None = None,
        their_node: Id | None = None,
        arc: Arc | None = None,
        their_arc: Arc | None = None,
    ) -> Difference:
        aspect, summary, details, count, change = self
        return Difference(change, aspect, subject, summary, details, count, node, their_node, arc, their_arc)


def brief(summary: str, otherwise: str) -> str:
    """Return a summary that quotes names or values, or the other one if it would not fit in a list."""
    return summary if len(summary) <= _LONGEST_SUMMARY else otherwise


def are_same(yours: Value, theirs: Value) -> bool:
    """Return whether two values are the same, but for rounding or for the spaces and line ends of a text."""
    if isinstance(yours, str) and isinstance(theirs, str):
        return yours.split() == theirs.split()
    if yours is None or theirs is None or isinstance(yours, str) or isinstance(theirs, str):
        return False if yours or theirs else (yours == 0) == (theirs == 0)
    return math.isclose(yours, theirs, rel_tol=ROUNDING)


def differing(details: Iterable[Detail]) -> list[Detail]:
    return [detail for detail in details if not are_same(detail.yours, detail.theirs)]


def side_by_side(yours: Mapping[str, Value], theirs: Mapping[str, Value]) -> list[Detail]:
    """Return the values that differ between two lists of named values."""
    return differing(Detail(what, yours.get(what), theirs.get(what)) for what in {**yours, **theirs})
