"""A cursor over the text of a file with C-style comments."""

import re
from collections.abc import Iterator

from bayesgui.errors import BayesError

_STRING_OR_COMMENT = re.compile(r'"[^"\n]*"|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_SPACE = re.compile(r"\s*")


class LineError(BayesError):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(f"Line {line}: {message}")


class Scanner:
    def __init__(self, text: str) -> None:
        self.text = _STRING_OR_COMMENT.sub(_blank_comment, text)
        self.position = 0
        self._counted = (0, 1)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Step over the pattern if it comes next, spaces aside."""
        if space := _SPACE.match(self.text, self.position):
            self.position = space.end()
        if found := pattern.match(self.text, self.position):
            self.position = found.end()
        return found

    def take_all(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Step over as many as follow. The pattern must take the spaces before it."""
        while found := pattern.match(self.text, self.position):
            self.position = found.end()
            yield found

    def skip_to(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.search(self.text, self.position):
            self.position = found.end()
        return found

    def expect(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        if found := self.take(pattern):
            return found
        ahead = self.text[self.position : self.position + 30].partition("\n")[0].strip()
        found_instead = f"found “{ahead}”" if ahead else "the file ends"
        raise self.error(f"Expected {what}, but {found_instead}.", self.position)

    def line(self, position: int) -> int:
        """Counted from the last one asked for, which is usually just before."""
        known, line = self._counted if self._counted[0] <= position else (0, 1)
        self._counted = position, line + self.text.count("\n", known, position)
        return self._counted[1]

    def error(self, message: str, position: int) -> LineError:
        return LineError(message, self.line(position))


def _blank_comment(found: re.Match[str]) -> str:
    """Keeps the line ends, so that errors name the right line."""
    return found[0] if found[0].startswith('"') else " " + "\n" * found[0].count("\n")
