"""A cursor over the text of a file with C-style comments."""

import re
from collections.abc import Iterator

from bayesgui.errors import BayesError

_STRING_OR_COMMENT = re.compile(r'"[^"\n]*"|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_SPACE = re.compile(r"\s*")


class LineError(BayesError):
    """An error in a file, whose message already names its line."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(f"Line {line}: {message}")


class Scanner:
    """A position in a text from which the comments have been removed."""

    def __init__(self, text: str) -> None:
        self.text = _STRING_OR_COMMENT.sub(_blank_comment, text)
        self.position = 0
        self._counted_to = 0
        self._counted_line = 1

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Step over the pattern if it comes next, spaces aside, and return its match."""
        if space := _SPACE.match(self.text, self.position):
            self.position = space.end()
        if found := pattern.match(self.text, self.position):
            self.position = found.end()
        return found

    def take_all(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Step over the pattern as often as it follows, and yield each match. It must take leading spaces."""
        while found := pattern.match(self.text, self.position):
            self.position = found.end()
            yield found

    def skip_to(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Move past the next match of the pattern, however far on it is, and return the match."""
        if found := pattern.search(self.text, self.position):
            self.position = found.end()
        return found

    def expect(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        """Step over the pattern, or raise LineError which says that `what` was expected."""
        if found := self.take(pattern):
            return found
        ahead = self.text[self.position : self.position + 30].partition("\n")[0].strip()
        if ahead:
            raise self.error(f"Expected {what}, but found “{ahead}”.", self.position)
        raise self.error(f"Expected {what}, but the file ends.", self.position)

    def line(self, position: int) -> int:
        """Return a position's line, counted from the last one asked for, which is usually just before."""
        if position < self._counted_to:
            self._counted_to = 0
            self._counted_line = 1
        self._counted_line += self.text.count("\n", self._counted_to, position)
        self._counted_to = position
        return self._counted_line

    def error(self, message: str, position: int) -> LineError:
        return LineError(message, self.line(position))


def _blank_comment(found: re.Match[str]) -> str:
    """Return a matched string as it is, and of a comment only the line ends, so that lines count right."""
    return found[0] if found[0].startswith('"') else " " + "\n" * found[0].count("\n")
