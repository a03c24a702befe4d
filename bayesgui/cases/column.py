"""One column of a table, with each spelling kept once."""

import re
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayesgui.cases.values import is_unknown, number_by_either_mark, number_in, spelling_key
from bayesgui.model import Floats

# A column with more different numbers than this is cut into intervals.
MOST_NUMERIC_STATES = 12

# A measurement may have a few words among its values, such as "n.d.", but this share of them are numbers.
_LEAST_SHARE_OF_NUMBERS = 0.7
# A value such as 1,2,3 that is rarer than one in this many is a slip, and says nothing of the others.
_VALUES_PER_LIST = 12
_IDLE_DECIMALS = re.compile(r"(?<=\d)[.,]0+$")
_THOUSANDS_OR_DECIMALS = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")
_WITH_UNIT = re.compile(r"(?P<number>[-+]?\d[\d.,]*) ?(?P<unit>[^\W\d][^\d]{0,7}|°[CF]?)")
_LIST = re.compile(r"\d+(?:[.,] ?\d+)+")


class _Parsed(NamedTuple):
    numbers: Floats  # by a decimal point wherever both marks fit
    doubtful: list[int]


@dataclass(eq=False)
class Column:
    """A column's different texts, its `values`, and which of them each row has."""

    name: str
    values: list[str]
    codes: NDArray[np.unsignedinteger]  # each row's place in `values`

    def named(self, name: str) -> "Column":
        """Return a copy with another name. It keeps the parsed numbers, since parsing is slow."""
        column = copy(self)
        column.name = name
        return column

    def cell(self, row: int) -> str:
        return self.values[int(self.codes[row])]

    def is_word_at(self, row: int) -> bool:
        """Return whether the row's cell is neither a number nor blank."""
        return bool(np.isnan(self.numbers[self.codes[row]])) and not is_unknown(self.cell(row))

    def is_unique_at(self, row: int) -> bool:
        """Return whether no other row has the same cell as this one."""
        return bool(self.counts[self.codes[row]] == 1)

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        """The number of rows that have each value."""
        return np.bincount(self.codes, minlength=len(self.values))

    @cached_property
    def places(self) -> dict[str, int]:
        """The index of each value in `values`."""
        return {value: place for place, value in enumerate(self.values)}

    @property
    def numbers(self) -> Floats:
        """The number that each value is, or NaN. Where it matters what 1,234 means, use `numbers_by`."""
        return self._parsed.numbers

    @property
    def row_numbers(self) -> Floats:
        """The number in each row, or NaN."""
        numbers: Floats = self.numbers[self.codes]
        return numbers

    @property
    def doubtful(self) -> list[int]:
        """The places of values such as 1,234, which are a different number by each decimal mark."""
        return self._parsed.doubtful

    def numbers_by(self, decimal: str) -> Floats:
        """Return a copy of `numbers`, in which the doubtful values are read with this decimal mark."""
        numbers = self.numbers.copy()
        if decimal != ".":
            numbers[self.doubtful] = [
                number_in(number_part(self.values[place]), decimal) for place in self.doubtful
            ]
        return numbers

    @cached_property
    def words(self) -> list[int]:
        """The places of the values that are not numbers, the empty one among them."""
        return places_where(np.isnan(self.numbers))

    @property
    def has_numbers(self) -> bool:
        return len(self.words) < len(self.values)

    @property
    def is_mostly_words(self) -> bool:
        return len(self.words) > len(self.values) / 2

    @cached_property
    def unknowns(self) -> frozenset[int]:
        """The places of the values that are empty, or a usual mark for blank."""
        return frozenset(place for place in self.words if is_unknown(self.values[place]))

    @cached_property
    def is_continuous(self) -> bool:
        """Whether its values are mostly numbers, and too many for each to be a state."""
        numbers = without_nan(self.numbers)
        return needs_intervals(numbers) and len(numbers) >= _LEAST_SHARE_OF_NUMBERS * len(self.values)

    def rises(self) -> bool:
        """Return whether each row holds a larger number than the row above."""
        return bool((np.diff(self.row_numbers) > 0).all())

    def spellings_of(self, cell: str) -> list[str]:
        """Return the values that are this one, whatever the letter case or the way a number is written."""
        number = number_by_either_mark(cell)
        if np.isnan(number):
            wanted = " ".join(cell.split()).casefold()
            return [self.values[place] for place in self.words if self.values[place].casefold() == wanted]
        return [self.values[place] for place in places_where(self.numbers == number)]

    @cached_property
    def _parsed(self) -> _Parsed:
        numbers = np.array(list(map(number_by_either_mark, self.values)))
        if np.isnan(numbers).all() and len(numbers) > MOST_NUMERIC_STATES:
            numbers = _without_unit(self.values)
        is_word = np.isnan(numbers)
        # Beside 1,2,3 or 1.2.3, a value such as 1,2 is a list or a label too.
        lists = sum(bool(_LIST.fullmatch(self.values[place])) for place in places_where(is_word))
        if lists * _VALUES_PER_LIST >= len(self.values):
            return _Parsed(np.full(len(numbers), np.nan), [])
        matches = map(_THOUSANDS_OR_DECIMALS.fullmatch, self.values)
        fits_both_marks = np.fromiter(map(bool, matches), bool, len(numbers))
        return _Parsed(numbers, places_where(fits_both_marks & ~is_word))


def subject_numbers(column: Column) -> NDArray[np.intp]:
    """Return a number for each row's subject, in the order of the file, however a subject is spelled."""
    by_row = _subject_of_each_value(column)[column.codes]
    _, firsts, subjects = np.unique(by_row, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[subjects]


def subject_count(column: Column) -> int:
    """Return how many subjects the rows have, however each is spelled."""
    return len(np.unique(_subject_of_each_value(column)[column.counts > 0]))


def _subject_of_each_value(column: Column) -> NDArray[np.intp]:
    numbers: dict[str, int] = {}
    keys = (_IDLE_DECIMALS.sub("", spelling_key(value)) for value in column.values)
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)


def _without_unit(values: list[str]) -> Floats:
    """Return the numbers in such values as "74 kg" if all have the same unit, or else NaN for each."""
    matches = (_WITH_UNIT.fullmatch(value) for value in values if not is_unknown(value))
    first = next(matches, None)
    if first and all(found and found["unit"] == first["unit"] for found in matches):
        return np.array([number_by_either_mark(number_part(value)) for value in values])
    return np.full(len(values), np.nan)


def number_part(value: str) -> str:
    """Return the value without its unit, if it has one."""
    found = _WITH_UNIT.fullmatch(value)
    return found["number"] if found else value


def needs_intervals(numbers: Floats) -> bool:
    """Return whether there are too many different numbers for each to be a state."""
    return len(np.unique(without_nan(numbers))) > MOST_NUMERIC_STATES


def without_nan(numbers: Floats) -> Floats:
    return numbers[~np.isnan(numbers)]


def are_whole(numbers: Floats) -> bool:
    return bool((numbers % 1 == 0).all())


def places_where(mask: NDArray[np.bool_]) -> list[int]:
    """Return the indices at which the mask is true."""
    return np.flatnonzero(mask).tolist()
