"""Numbers as people type them."""

import math
import re

from bayesgui.errors import BayesError
from bayesgui.model.limits import MAX_CELL_VALUE

_DECIMAL = r"(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d{1,3})?"
NUMBER = re.compile(rf"\+?({_DECIMAL})\s*(?:(%)|/\s*({_DECIMAL}))?")
_THOUSANDS_OR_DECIMAL = re.compile(r"[1-9]\d{0,2},\d{3}")
_GROUPED = re.compile(r"-?[1-9]\d{0,2},\d{3}((,\d{3})+|(,\d{3})*\.\d*)")
_LARGEST_REAL = 1e100


def parse_number(text: str, decimal_comma: bool = False) -> float:
    """Takes 0.25, 0,25, 25% and 1/4."""
    text = text.strip()
    if (found := NUMBER.fullmatch(text)) is None:
        raise BayesError(f"“{text[:40]}” is not a probability. Write it like 0.25, 25% or 1/4.")
    if not decimal_comma:
        _refuse_if_ambiguous(text)
    number, divisor = (float(part.replace(",", ".")) for part in (found[1], found[3] or "1"))
    if divisor == 0 or number / divisor > MAX_CELL_VALUE:
        raise BayesError(f"“{text[:40]}” is too large for a table.")
    # Fifteen digits make 0.7% the same float as 0.007.
    return float(f"{number / 100:.15g}") if found[2] else number / divisor


def parse_signed(text: str, decimal_comma: bool = False) -> float:
    """For a utility."""
    text = text.strip().replace("−", "-")
    if not decimal_comma and _GROUPED.fullmatch(text):  # as the program itself shows them
        text = text.replace(",", "")
    if not NUMBER.fullmatch(text.removeprefix("-")):
        raise BayesError(f"“{text[:40]}” is not a number. Write it like 200, -70 or 0.5.")
    return 0 + parse_number(text.removeprefix("-"), decimal_comma) * (-1 if text.startswith("-") else 1)


def parse_probability(text: str) -> float:
    """For one typed number, where 30 is far more likely a slip than a count."""
    if (number := parse_number(text)) > 1:
        hint = f" Did you mean {number:g}%?" if number <= 100 and "%" not in text else ""
        raise BayesError(f"“{text.strip()}” is more than 1.{hint}")
    return number


def parse_reals(text: str, endless: bool = False) -> tuple[float, ...]:
    """Parted by spaces, semicolons, or commas that cannot be decimal commas."""
    if "." in text and (grouped := re.search(r"(?<![\d.])\d{1,3},\d{3}\b\S*", text)):
        raise BayesError(
            f"“{grouped[0]}” could be one number or two. Leave out its comma, or put a space after it."
        )
    parted = re.sub(r",(?=\s|$)|;", " ", text.replace("−", "-"))
    return tuple(
        parse_real(each, endless) for each in (parted.replace(",", " ") if "." in text else parted).split()
    )


def parse_real(text: str, endless: bool = False) -> float:
    text = text.strip().replace("−", "-")
    _refuse_if_ambiguous(text.removeprefix("-"))
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        raise BayesError(f"“{text[:40]}” is not a number." if text else "A number is missing.") from None
    if not (abs(number) <= _LARGEST_REAL or (endless and math.isinf(number))):
        raise BayesError(f"“{text[:40]}” is too large, or not a number.")
    return number


def _refuse_if_ambiguous(text: str) -> None:
    if _THOUSANDS_OR_DECIMAL.fullmatch(text):
        meanings = text.replace(",", "."), text.replace(",", "")
        raise BayesError(f"“{text}” could mean {' or '.join(meanings)}. Write one of those.")
