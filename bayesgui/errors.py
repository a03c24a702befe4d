"""The errors that users are meant to read."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

_LONGEST_CITED = 300
_CITED = re.compile(rf"(?<=“)[^“”]+(?=”)|\S{{{_LONGEST_CITED},}}")


class BayesError(ValueError):
    """A refusal whose message is one plain line that names the cause.

    A message may cite any text from a user or a file. Its line breaks become spaces, and a long one is cut.
    """

    def __str__(self) -> str:
        return _CITED.sub(_shortened, " ".join(super().__str__().splitlines()))


def _shortened(cited: re.Match[str]) -> str:
    text = cited[0]
    return text if len(text) < _LONGEST_CITED else f"{text[:60]}…{text[-20:]}"


class NoNumbers(BayesError):
    """Numbers were asked of a graph that has none. The window words its own way out."""

    def __init__(self) -> None:
        super().__init__(
            "This is a graph without numbers: learn them from cases with “bayesgui learn --network”, "
            "or add tables with “bayesgui convert --numbers” (in Python, learn or with_numbers)."
        )


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Return a sentence that suggests the closest known name, to append to a message, or else ""."""
    spellings = {spelling.casefold(): spelling for spelling in known}
    close = get_close_matches(str(name).casefold(), spellings, n=1)
    return f" Did you mean “{spellings[close[0]]}”?" if close else ""
