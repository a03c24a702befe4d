"""Numbers as people type them.

A probability never has its thousands grouped, so a comma and a point both mark its decimals. Any other number
is read in the local notation, or else in the only other notation that can read it.
"""

import math
import re
from decimal import Decimal
from functools import cache

from bayesgui.errors import BayesError
from bayesgui.model.limits import MAX_CELL_VALUE
from bayesgui.wording import Notation, exact, local_notation

_LARGEST_REAL = 1e100
_OTHER_MARK = {".": ",", ",": "."}
# Spaces and apostrophes can only group digits, so all become one plain space. Arabic has its own marks.
_PLAIN_SIGNS = str.maketrans({"−": "-", "\u066b": ".", **dict.fromkeys("\u00a0\u202f\u2009'’\u066c", " ")})
_PER_CENT_SIGNS = str.maketrans(dict.fromkeys("\u066a\uff05", "%"))
_ENDLESS = re.compile(r"([-+]?)(?:inf|infinity|∞)", re.IGNORECASE)


def parse_probability(text: str, per_cent: bool = False) -> float:
    """Parse a probability such as 0.25, 0,25, 25% or 1/4, or raise BayesError.

    A number above 1 is refused, since 30 is more likely a slip than a count. With `per_cent`, a number
    that is neither signed nor a fraction is in per cent.
    """
    text = text.strip()
    number = _quantity(with_per_cent_sign(text) if per_cent else text, local_notation(), grouped=False)
    if number is None or number < 0:
        raise _not_a_probability(text, per_cent)
    if number > 1 and per_cent:
        raise BayesError(f"{_quoted(text)} is more than 100%.")
    if number > 1:
        if number <= 100 and is_bare(text):
            raise BayesError(f"{_quoted(text)} is more than 1. Did you mean {text}%?")
        raise BayesError(f"{_quoted(text)} is more than 1.")
    return number


def parse_number(text: str, notation: Notation | None = None) -> float:
    """Parse a probability or a count, which cannot be negative, or raise BayesError."""
    number = _quantity(text, notation or local_notation())
    if number is None or number < 0:
        raise _not_a_probability(text)
    return _within_table(number, text)


def parse_signed(text: str, notation: Notation | None = None) -> float:
    """Parse a utility, which may be negative, or raise BayesError."""
    number = _quantity(text, notation or local_notation())
    if number is None:
        raise _not_a_number(text)
    return _within_table(number, text)


def parse_real(text: str, endless: bool = False, notation: Notation | None = None) -> float:
    """Parse a decimal number, or raise BayesError. With `endless`, inf and -inf are numbers too."""
    text = text.strip()
    if not text:
        raise BayesError("A number is missing.")
    infinity = _ENDLESS.fullmatch(_plain(text)) if endless else None
    if infinity:
        return -math.inf if infinity[1] == "-" else math.inf
    number = _decimal(text, notation or local_notation())
    if number is None:
        raise _not_a_number(text)
    if abs(number) > _LARGEST_REAL:
        raise BayesError(f"{_quoted(text)} is too large.")
    return number


def parse_reals(text: str, endless: bool = False) -> tuple[float, ...]:
    """Parse a list whose numbers are parted by semicolons, spaces, or commas that cannot be within one."""
    notation = local_notation()
    # Where spaces group the thousands, they do so in a list too, if something else parts its numbers.
    spaces_group = notation.group.isspace() and re.search(r";|,\s", text)
    words: list[str] = []
    for part in re.split(r";|,(?=\s|$)|[\t\r\n]", text):
        if spaces_group and is_number(part):
            words.append(part)
        elif re.search(r"\d 0\d\d\b", part):
            raise BayesError(
                f"{_quoted(part)} has a space inside a number. Spaces part one number from the next."
            )
        else:
            for word in part.split(" "):
                words += _parted_at_commas(word, notation)
    words = [word for word in words if word.strip()]
    notation = notation_of(words, notation)
    return tuple(parse_real(word, endless, notation) for word in words)


def is_bare(text: str) -> bool:
    """Return True unless a % sign or a fraction's stroke says how the number is meant."""
    return not re.search("[%/]", _plain(text))


def with_per_cent_sign(text: str) -> str:
    """Return a bare number with a % sign after it, and any other as it is."""
    return f"{text}%" if is_bare(text) else text


def is_number(text: str) -> bool:
    """Return True if the text is a number, a percentage or a fraction, with either decimal mark."""
    return any(_is_written_with(text, point) for point in ".,")


def notation_of(texts: list[str], usual: Notation) -> Notation:
    """Return the notation of numbers that come together.

    It is the usual one, unless some can only have the other decimal mark and all of them can have it.
    """
    numbers = [text for text in set(texts) if is_number(text)]
    if all(_is_written_with(text, usual.point) for text in numbers):
        return usual
    other = _OTHER_MARK[usual.point]
    return Notation(other, usual.point) if all(_is_written_with(text, other) for text in numbers) else usual


def _parted_at_commas(word: str, notation: Notation) -> list[str]:
    """Split a word at its commas if they part numbers with decimal points, as in 13.9,17.5."""
    if "," not in word or "." not in word or _is_written_with(word, notation.point):
        return [word]
    if is_number(word) or re.search(r",\d{3}(?!\d)", word):
        raise BayesError(f"{_quoted(word)} could be one number or several. Put semicolons between numbers.")
    return word.split(",")


def _quantity(text: str, notation: Notation, grouped: bool = True) -> float | None:
    """Return the value of a decimal, a percentage or a fraction, or None if the text is none of those."""
    text = text.strip().translate(_PER_CENT_SIGNS)
    # Turkish puts the sign first.
    if text.endswith("%") or text.startswith("%"):
        return _from_per_cent(text[:-1] if text.endswith("%") else text[1:], notation)
    if "/" in text:
        numerator, denominator = (_decimal(part, notation) for part in text.split("/", 1))
        if numerator is None or denominator is None or not 0 < denominator < math.inf:
            return None
        return numerator / denominator
    return _decimal(text, notation, grouped)


def _from_per_cent(text: str, notation: Notation) -> float | None:
    """Return so many per cent as a share, or None. The digits are shifted, so that 0.7% is just 0.007."""
    if _decimal(text, notation, grouped=False) is None:
        return None
    return float(Decimal(_plain(text).replace(",", ".")).scaleb(-2)) + 0.0


def _decimal(text: str, notation: Notation, grouped: bool = True) -> float | None:
    """Return a decimal's value, or None. `grouped` allows its thousands to be grouped."""
    plain = _plain(text)
    other = _OTHER_MARK[notation.point]
    usual = _read(plain, notation.point, grouped)
    foreign = _read(plain, other, grouped)
    if usual is None:
        return foreign
    if foreign is not None and foreign != usual and other in plain and other != notation.group:
        # An example is 65.000 in France, where a point neither groups digits nor marks decimals.
        raise BayesError(
            f"{_quoted(text)} could mean {exact(foreign)} or {exact(usual)}. Write one of those."
        )
    return usual


def _read(plain: str, point: str, grouped: bool = True) -> float | None:
    """Return the number if it is well formed with this decimal mark, or else None."""
    if not _pattern(point, grouped).fullmatch(plain):
        return None
    return float(plain.replace(" ", "").replace(_OTHER_MARK[point], "").replace(point, ".")) + 0.0


def _is_written_with(text: str, point: str) -> bool:
    parts = _plain(text).strip("%").split("/", 1)
    return all(_pattern(point, True).fullmatch(part.strip()) for part in parts)


@cache
def _pattern(point: str, grouped: bool) -> re.Pattern[str]:
    """Return the pattern of a number with this decimal mark."""
    ungrouped = rf"(?:\d+(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][-+]?\d{{1,3}})?"
    # Digits are grouped in threes, or as in India in twos before the last three.
    wholes = "|".join(
        rf"\d{{1,3}}(?:[{mark}]\d{{3}})+|\d{{1,2}}(?:[{mark}]\d\d)+[{mark}]\d{{3}}"
        for mark in (_OTHER_MARK[point], " ")
    )
    groups = rf"(?!0)(?:{wholes})(?:[{point}]\d*)?"
    return re.compile(rf"[-+]?(?:{ungrouped}|{groups})" if grouped else rf"[-+]?{ungrouped}")


def _plain(text: str) -> str:
    return text.translate(_PLAIN_SIGNS).translate(_PER_CENT_SIGNS).strip()


def _within_table(number: float, text: str) -> float:
    if abs(number) > MAX_CELL_VALUE:
        raise BayesError(f"{_quoted(text)} is too large for a table.")
    return number


def _not_a_probability(text: str, per_cent: bool = False) -> BayesError:
    bare = exact(25 if per_cent else 0.25)
    return BayesError(f"{_quoted(text)} is not a probability. Write it like {bare}, 25% or 1/4.")


def _not_a_number(text: str) -> BayesError:
    return BayesError(f"{_quoted(text)} is not a number. Write it like {exact(65_000)} or {exact(-0.5)}.")


def _quoted(text: str) -> str:
    """Return the text in quotes. It is cut short only if it is a page that was pasted by mistake."""
    text = text.strip()
    return f"“{text}”" if len(text) <= 200 else f"“{text[:200]}…”"
