"""Long names, shortened so that they can still be told apart, and broken into lines."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache

# A name may break at a space, after an underscore or a hyphen, or between the words of camelCase.
_BREAKS = re.compile(r"(?<=[\s_/-])(?=\S)|(?<=[a-z])(?=[A-Z])")
# These join an arc's ends, a node and its state, and a group and its node. The loosest comes first.
_JOINTS = (" → ", " = ", " ≠ ", " ▸ ")
_FEWEST_LETTERS = 4
# With more joints than this, shortening each part would leave little but the joints.
_MOST_JOINTS = 2

Width = Callable[[str], int]


@lru_cache(maxsize=32)
def shortened(names: tuple[str, ...], length: int) -> Mapping[str, str]:
    """Map each name to at most `length` letters, unless that is too few to keep different names different.

    Of names that begin alike, what is kept is the start and the place where they differ.
    """
    short = {name: _cut(name, length) for name in names}
    for _ in range(length):
        clashes = _clashes(short)
        if not clashes:
            break
        for alike in clashes:
            difference = _first_difference(min(alike), max(alike))
            short.update({name: _around(name, difference, length) for name in alike})
    short.update({name: name for alike in _clashes(short) for name in alike})
    return short


@lru_cache(maxsize=20_000)
def in_two_lines(name: str) -> tuple[str, ...]:
    """Return a name broken where that gives the most even lines. One with no such place stays whole."""
    places = [found.start() for found in _BREAKS.finditer(name)]
    if not places:
        return (name,)
    middle = min(places, key=lambda place: abs(2 * place - len(name)))
    return name[:middle].rstrip(), name[middle:]


def fitted(text: str, others: Collection[str], room: int, width: Width) -> str:
    """Return the text on one line of `room` pixels, shortened so that it differs from the `others` beside it.

    The parts of an arc or a finding are shortened separately, so that each keeps its start.
    """
    if width(text) <= room:
        return text
    joint = _joint_of(text)
    if not joint or text.count(joint) > _MOST_JOINTS:
        return _longest(text, others, lambda short: width(short) <= room)
    head, _, tail = text.partition(joint)
    heads, tails = _parts(others, joint)
    room -= width(joint)
    tail = fitted(tail, tails, max(room // 2, room - width(head)), width)
    return fitted(head, heads, room - width(tail), width) + joint + tail


def wrapped(text: str, others: Collection[str], room: int, width: Width) -> tuple[str, ...]:
    """Return the text on one or two lines of `room` pixels. It is shortened only if two cannot hold it."""

    def fits(lines: tuple[str, ...]) -> bool:
        return max(map(width, lines)) <= room

    if fits((text,)):
        return (text,)
    joint = _joint_of(text)
    if not joint:
        return in_two_lines(_longest(text, others, lambda short: fits(in_two_lines(short))))
    head, _, tail = text.partition(joint)
    sign = joint.lstrip()
    for lines in ((head, sign + tail), in_two_lines(text)):
        if fits(lines):
            return lines
    heads, tails = _parts(others, joint)
    return fitted(head, heads, room, width), sign + fitted(tail, tails, room - width(sign), width)


def _joint_of(text: str) -> str:
    for joint in _JOINTS:
        if joint in text:
            return joint
    return ""


def _parts(texts: Collection[str], joint: str) -> tuple[set[str], set[str]]:
    """Return what these texts have before a joint, and what they have after it."""
    parted = [text.partition(joint) for text in texts]
    return {head for head, _, _ in parted}, {tail for _, _, tail in parted}


def _longest(name: str, others: Collection[str], fits: Callable[[str], bool]) -> str:
    """Return the longest short form of a name that fits, which is distinct if any such form is."""
    start = name[: _FEWEST_LETTERS - 1]
    alike = tuple(sorted({name, *(other for other in others if other.startswith(start))}))
    # A plain cut is cheap to try, and tells about how many letters there is room for.
    letters = max(bisect(range(1, len(name) + 1), False, key=lambda length: not fits(_cut(name, length))), 1)
    for length in range(letters, _FEWEST_LETTERS, -1):
        short = shortened(alike, length)[name]
        if fits(short):
            return short
    return _cut(name, letters)


def _clashes(short: Mapping[str, str]) -> list[list[str]]:
    by_text = defaultdict(list)
    for name, text in short.items():
        by_text[text].append(name)
    return [alike for alike in by_text.values() if len(alike) > 1]


def _first_difference(first: str, second: str) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((place for place, (one, other) in pairs if one != other), len(first))


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"


def _around(name: str, difference: int, length: int) -> str:
    """Return a name's start, and then the word at this place, or as much of it as shows the place."""
    if len(name) <= length:
        return name
    room = length - length // 3 - 1
    word = max((found.start() for found in _BREAKS.finditer(name) if found.start() <= difference), default=0)
    rest = _cut(name[max(word, difference - room + 2) :], room)
    return f"{name[: length - len(rest) - 1].rstrip()}…{rest}"
