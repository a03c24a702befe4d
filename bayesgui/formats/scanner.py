"""A cursor over the text of a file with C-style comments."""

import re
from collections.abc import Iterator

from bayesgui.errors import BayesError

_STRING_OR_COMMENT = re.compile(r'"[^"\n]*"|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_SPACE = re.compile(r"\s*")


class Scanner:
    def __init__(self, text: str) -> None:
        self.text = _STRING_OR_COMMENT.sub(_blank_comment, text)
        self.position = 0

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

    def error(self, message: str, position: int) -> BayesError:
        line = self.text.count("\n", 0, position) + 1
        return BayesError(f"Line {line}: {message}")


def _blank_comment(found: re.Match[str]) -> str:
    """Keeps the line ends, so that errors name the right line."""
    return found[0] if found[0].startswith('"') else " " + "\n" * found[0].count("\n")
