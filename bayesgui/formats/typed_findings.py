"""Values and ranges as people type them: 190, >190 or 180..200, with or without a unit."""

import math
import re

from bayesgui.errors import BayesError
from bayesgui.formats.typed import notation_of, parse_real
from bayesgui.model import Finding, FindingKind, Node
from bayesgui.model.ranges import Range
from bayesgui.wording import exact, local_notation

_FORCED = re.compile(r"do\s*\((.*)\)|do\s+(.*)", re.IGNORECASE)
_SIGNS = {
    ">=": ("≥", "at least"),
    "<=": ("≤", "at most"),
    ">": ("above", "over", "more than"),
    "<": ("below", "under", "less than"),
}
_BEYOND = re.compile(r"([<>]=?)(.*)")
# A hyphen parts two numbers only if it follows a digit, since elsewhere it is a minus sign.
_SEPARATOR = re.compile(r"\.\.|…|\s(?:to|and)\s|(?<=\d)\s*[-–—]", re.IGNORECASE)


def parse_finding(node: Node, text: str, kind: FindingKind = FindingKind.OBSERVED) -> Finding:
    """Return the finding of a typed value or range, or raise BayesError. "do 190" is an intervention.

    So is any value of a constant, which could never be observed to have another.
    """
    if forced := _FORCED.fullmatch(text.strip()):
        text = forced[1] or forced[2] or ""
        kind = FindingKind.INTERVENTION
    if node.is_constant:
        kind = FindingKind.INTERVENTION
    between = parse_range(text, node.unit)
    if between.low == between.high:
        return Finding.of_value(node, between.low, kind)
    if kind is FindingKind.INTERVENTION:
        raise BayesError(f"“{node.label}” can be forced to one value, but not to a range.")
    return Finding.of_range(node, between)


def parse_range(text: str, unit: str = "") -> Range:
    """Return a typed range, or raise BayesError. A single value is a range whose two ends are equal."""
    plain = _with_sign(_without_unit(text, unit).removeprefix("=").removeprefix("between ").strip())
    if beyond := _BEYOND.fullmatch(plain):
        (limit,) = _numbers([beyond[2]], text, unit)
        is_strict = "=" not in beyond[1]
        return Range(limit, math.inf, is_strict) if ">" in beyond[1] else Range(-math.inf, limit, is_strict)
    ends = [end.strip() for end in _SEPARATOR.split(plain)]
    is_open = len(ends) == 2 and ".." in plain and ends.count("") == 1
    if len(ends) > 2 or "..." in plain:
        raise _not_understood(text, unit)
    if is_open:
        (limit,) = _numbers([ends[0] or ends[1]], text, unit)
        return Range(low=limit) if ends[0] else Range(high=limit)
    numbers = _numbers(ends, text, unit)
    if numbers[0] > numbers[-1]:
        raise BayesError(f"A range has its least value first: {typed_range(Range(numbers[-1], numbers[0]))}.")
    return Range(numbers[0], numbers[-1])


def typed_finding(finding: Finding | None) -> str:
    """Return a finding's value or range as it would be typed, or an empty text if it has neither."""
    if finding is None:
        return ""
    if finding.between is not None:
        return typed_range(finding.between)
    return "" if finding.value is None else exact(finding.value)


def typed_range(between: Range) -> str:
    """Return a range as it would be typed, in the local notation."""
    equal = "" if between.is_strict else "="
    if between.high == math.inf:
        return f">{equal}{exact(between.low)}"
    if between.low == -math.inf:
        return f"<{equal}{exact(between.high)}"
    return f"{exact(between.low)}..{exact(between.high)}"


def _with_sign(text: str) -> str:
    """Return the text with a sign in place of opening words such as "at least"."""
    for sign, spellings in _SIGNS.items():
        for spelling in spellings:
            if text.lower().startswith(spelling):
                return sign + text[len(spelling) :]
    return text


def _without_unit(text: str, unit: str) -> str:
    """Take the unit off either end. Its case must match, as mW is not MW."""
    text = text.strip()
    if unit and not unit[0].isdigit():
        return text.removesuffix(unit).removeprefix(unit).strip()
    return text.removesuffix(f" {unit}")


def _numbers(parts: list[str], text: str, unit: str) -> list[float]:
    parts = [_without_unit(part, unit) for part in parts]
    if not all(re.fullmatch(r"[^\da-df-zA-DF-Z<>=]*\d[^a-df-zA-DF-Z<>=]*", part) for part in parts):
        raise _not_understood(text, unit)
    notation = notation_of(parts, local_notation()) if len(parts) > 1 else None
    return [parse_real(part, notation=notation) for part in parts]


def _not_understood(text: str, unit: str) -> BayesError:
    what = f"a value or a range in {unit}" if unit else "a value or a range"
    return BayesError(f"“{text.strip()[:200]}” is not {what}. Write it like {exact(12.5)}, >10 or 10..20.")
