"""The format of the UAI inference competitions: numbers only, with no names."""

import re

from bayesgui.errors import BayesError
from bayesgui.formats.assembly import Assembly, Order, reals, whole
from bayesgui.model.limits import check_network_size, check_state_count

SIGNATURE = re.compile(r"\A\s*(?:#[^\n]*\n\s*)*+(?:BAYES|MARKOV)\s+\d", re.IGNORECASE)


class _Words:
    def __init__(self, text: str, into: Assembly) -> None:
        self._lines, self._into = iter(enumerate(text.split("\n"), 1)), into
        self._words: list[str] = []
        self._used = 0
        self.line, self.comment = 0, ""

    def take(self, count: int) -> list[str]:
        taken: list[str] = []
        while len(taken) < count:
            if self.at_end():
                raise BayesError("The file ends too early.")
            taken += (more := self._words[self._used : self._used + count - len(taken)])
            self._used += len(more)
        return taken

    def count(self) -> int:
        return whole(self.take(1)[0])

    def at_end(self) -> bool:
        while self._used == len(self._words):
            if (line := next(self._lines, None)) is None:
                return True
            words, _, comment = line[1].partition("#")
            self.line, self._words, self._used, self.comment = line[0], words.split(), 0, comment.strip()
            self._into.at(self.line)
        return False


def read(text: str, into: Assembly) -> None:
    words = _Words(text, into)
    if words.take(1)[0].upper() == "MARKOV":
        raise BayesError("It holds a Markov network, whose links have no direction.")
    check_network_size(count := words.count())
    sizes = list(map(whole, words.take(count)))
    check_network_size(0, sum(sizes))
    scopes, labels = [], {}
    for _ in range(words.count()):
        scopes.append(scope := list(map(whole, words.take(words.count()))))
        if not scope or max(scope) >= count:
            raise BayesError(f"This scope must name variables from 0 to {count - 1}.")
        labels[scope[-1]] = words.comment
    # Only aGrUM names every table in a comment, and it lets the first parent change fastest.
    by_agrum = len(set(labels.values()) - {""}) == count and not any(" " in each for each in labels.values())
    names = [labels[i] if by_agrum else f"X{i}" for i in range(count)]
    for name, size in zip(names, sizes, strict=True):
        check_state_count(size)
        into.declare(name, list(map(str, range(size))))
    for *parents, child in scopes:
        numbers = words.take(words.count())
        sketch = into.family(names[child], [names[each] for each in parents])
        into.fill(sketch, reals(numbers), Order.FIRST_PARENT_FASTEST if by_agrum else Order.USUAL)
    if not words.at_end():
        raise BayesError("There are more numbers than the tables take.")
    if by_agrum:
        into.remarks.add(
            "By its comments aGrUM wrote this file, so tables are read with the first parent changing fastest"
        )
