"""The labels of numeric states. Hugin goes by `state_values`, and may leave labels from before an edit."""

import math
import re
from collections.abc import Sequence

from bayesgui.formats.assembly import named_states
from bayesgui.model.numeric import Span, Spans

BOOLEAN = ("false", "true")
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|[-+]?inf(?:inity)?"
_RANGE = re.compile(rf"[\[(]?\s*({_NUMBER})\s*(?:-|–|to|;|, )\s*({_NUMBER})\s*[\])]?")
_SINGLE = re.compile(rf"(<=?|≤|>=?|≥)?\s*({_NUMBER})\s*(\+)?")


def states_from(labels: Sequence[str], spans: Spans, is_boolean: bool, is_ours: bool) -> list[str]:
    """Return the names that a reader gives to the states with these labels."""
    if is_boolean and not any(labels):
        return list(BOOLEAN)
    return named_states(without_stale(labels, spans) if spans and not is_ours else labels, spans)


def without_stale(labels: Sequence[str], spans: Spans) -> list[str]:
    """Return the labels, with a blank for each that gives other numbers than its state stands for."""
    return [
        "" if _is_stale(label.strip().lower(), span) else label
        for label, span in zip(labels, spans, strict=True)
    ]


def _is_stale(label: str, span: Span) -> bool:
    """Return True if the label is a range, a bound or a number that does not fit the span."""
    low, high = span
    if found := _RANGE.fullmatch(label):
        start, end = found.groups()
        # Whole numbers from 10 up to 20 are often labelled 10 - 19.
        end_fits = _shows(end, high) or float(end) == high - 1
        return not (_shows(start, low) and end_fits)
    found = _SINGLE.fullmatch(label)
    if not found:
        return False
    comparison, number, plus = found.groups("")
    if comparison or plus:
        edge = high if comparison.startswith(("<", "≤")) else low
        return not (_shows(number, edge) or abs(float(number) - edge) == 1)
    return not (low <= float(number) <= high or _shows(number, low))


def _shows(text: str, number: float) -> bool:
    """Return True if the text is the number, perhaps rounded."""
    decimals = len(text.partition(".")[2])
    if decimals and "e" not in text:
        return math.isclose(float(text), number, abs_tol=0.51 * 10**-decimals)
    return math.isclose(float(text), number, rel_tol=1e-3)
