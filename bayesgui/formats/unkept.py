"""Finding what a file holds that its author entered and that is not kept.

A reader lists what it keeps, and what its tool writes unasked. Anything else is reported by name, so that
nothing is lost in silence just because no one thought of it.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

from bayesgui.formats.remarks import Remarks
from bayesgui.formats.syntax.markup import Element

LAYOUT = "The layout is stretched to fit larger nodes, so the file's exact positions and sizes are left out"
POLICIES = "Stored policies are left out, and the best ones worked out anew"
REPEATED = "Of a field that is given twice, the first is left out"
STYLES = "Fonts and drawing styles are left out"


class Vocabulary(NamedTuple):
    """Patterns for one kind of XML file. They match whole keys, in lower case.

    The key of an element is `parent/tag`, and that of its attribute `tag@name`.
    A pattern in `passed` may also match `key=value`, for a value that is the default.
    """

    passed: str  # This matches what is kept, or what the tool writes unasked.
    described: Mapping[str, str]  # These match what is left out, and give the remark for it.

    def passes(self, key: str, value: str = "") -> bool:
        """Return True if this key, or this value of it, needs no remark."""
        return _matches(self.passed, key) or _matches(self.passed, f"{key}={value.lower()}")

    def report(self, key: str, name: str, subject: str, losses: Remarks) -> None:
        """Add the remark for a key that is left out. If it has none, give its `name` in the file."""
        for pattern, words in self.described.items():
            if re.fullmatch(pattern, key):
                losses.add(words, subject)
                return
        losses.unknown(name, subject)


@lru_cache(maxsize=1000)  # Every node has much the same keys.
def _matches(pattern: str, text: str) -> bool:
    return re.fullmatch(pattern, text, re.VERBOSE) is not None


def report_elements(
    element: Element,
    vocabulary: Vocabulary,
    subject_of: Callable[[Element], str],
    losses: Remarks,
    subject: str = "",
) -> None:
    """Report all that is left out of an element and of those under it.

    `subject_of` names the node that an element stands for, if any. `subject` is the enclosing node's name.
    """
    subject = subject_of(element) or subject
    for name, value in element.attrib.items():
        key = f"{element.tag}@{name}"
        if value.strip() and not vocabulary.passes(key, value):
            vocabulary.report(key, name, subject, losses)
    for child in element.all("*"):
        text = (child.text or "").strip()
        key = f"{element.tag}/{child.tag}"
        if vocabulary.passes(key, text[:20]):
            if child.attrib or len(child):
                report_elements(child, vocabulary, subject_of, losses, subject)
        elif text or child.attrib or len(child):
            # Outside any node, the remark names the nodes within the element that is left out.
            inner = [] if subject else list(filter(None, map(subject_of, child.all(".//*"))))
            for concerned in inner or [subject]:
                vocabulary.report(key, child.tag, concerned, losses)
