"""Which names are one name, as the formats that allow only identifiers would spell it."""

from collections.abc import Sequence
from functools import lru_cache

from bayesgui.formats.identifiers import identifiers

# Netica cuts a name at the first of these lengths, and the other formats at the second.
_LONGEST = (30, 200)
NODE_PREFIX, STATE_PREFIX = "N", "s"


def respelled(yours: Sequence[str], theirs: Sequence[str], prefix: str) -> dict[int, int]:
    """Return the place among their names of each of yours that is there, as it is or as an identifier."""
    their_places = {name: place for place, name in enumerate(theirs)}
    pairs = {place: their_places[name] for place, name in enumerate(yours) if name in their_places}
    if len(pairs) == min(len(yours), len(theirs)):
        return pairs
    taken = set(pairs.values())
    your_forms = _forms(tuple(yours), prefix)
    their_forms = _forms(tuple(theirs), prefix)
    # Either side may be the export, or both may be, each to another format.
    for left, right in [
        *((form, theirs) for form in your_forms),
        *((yours, form) for form in their_forms),
        *zip(your_forms, their_forms, strict=True),
    ]:
        free = {name: place for place, name in enumerate(right) if place not in taken}
        for place, name in enumerate(left):
            if place not in pairs and name in free:
                pairs[place] = free[name]
                taken.add(free[name])
    return pairs


@lru_cache(maxsize=64)
def _forms(names: tuple[str, ...], prefix: str) -> list[list[str]]:
    """Return the names as each sort of format writes them."""
    return [
        identifiers(names, prefix, longest, any_letters=any_letters)
        for longest in _LONGEST
        for any_letters in (False, True)
    ]


def folded(name: str) -> str:
    """Return a name without its case, spaces and underscores."""
    return "".join(name.casefold().replace("_", " ").split())
