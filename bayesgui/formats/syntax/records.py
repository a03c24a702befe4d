"""Another program's JSON, checked against the records that its reader expects."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec

from bayesgui.errors import BayesError

Record = TypeVar("Record")

BAD_ESCAPE = "One of its texts has an escape that stands for no character."


@contextmanager
def json_errors() -> Iterator[None]:
    """Turn what `json` raises for a bad text into a BayesError that names the cause."""
    try:
        yield
    except UnicodeEncodeError:
        raise BayesError(BAD_ESCAPE) from None
    except json.JSONDecodeError as error:
        raise BayesError(f"Line {error.lineno} is not valid JSON: {error.msg}.") from None
    except RecursionError:
        raise BayesError("Its brackets are nested far deeper than a network's.") from None
    except ValueError as error:
        raise BayesError(f"It is not valid JSON: {error}.") from None


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Make a JSON object into a dictionary. Raise ValueError where a key repeats."""
    content = dict(pairs)
    if len(content) < len(pairs):
        keys = [key for key, _ in pairs[:100]]
        raise ValueError(f'the key "{max(keys, key=keys.count)}" stands twice in one object')
    return content


def parse(text: str, record_type: type[Record]) -> Record:
    """Return the text as a record. Raise BayesError, with the place, if it is not valid or does not fit."""
    with json_errors():
        content = json.loads(text, object_pairs_hook=without_repeats)
        json.dumps(content, ensure_ascii=False).encode()
    try:
        # Programs differ in whether they put numbers and truth values in quotes.
        return msgspec.convert(content, record_type, strict=False)
    except msgspec.ValidationError as error:
        raise BayesError(f"{error}.") from None
