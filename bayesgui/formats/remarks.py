"""Collects what an import or export has to tell its user."""

from collections.abc import Mapping

from bayesgui.model import Network
from bayesgui.wording import listed

_MOST_SUBJECTS = 5
# This many things that a reader does not know get a sentence each. The rest share one.
_MOST_UNKNOWN = 8
_MOST_NAMES = 40


class Remarks:
    """What an import or export converted or left out: each thing once, with the nodes that it concerns."""

    def __init__(self) -> None:
        self._subjects: dict[str, dict[str, None]] = {}
        self._unknown: dict[str, dict[str, None]] = {}

    def add(self, text: str, *subjects: str) -> None:
        """Add a remark, without its full stop, about these subjects. A repeated one gains their names."""
        self._subjects.setdefault(text, {}).update(dict.fromkeys(filter(None, subjects)))

    def withdraw(self, text: str, subject: str) -> None:
        """Take back a remark about one subject, which a later step has made untrue."""
        subjects = self._subjects.get(text, {})
        if subject in subjects:
            del subjects[subject]
            if not subjects:
                del self._subjects[text]

    def unknown(self, name: str, *subjects: str) -> None:
        """Note that an element, attribute or field is left out, where we have only the file's name for it."""
        self._unknown.setdefault(name[:60], {}).update(dict.fromkeys(filter(None, subjects)))

    def items(self) -> list[tuple[str, list[str]]]:
        """Return each remark, without its full stop, and its subjects."""
        unknown = {f"“{name}” is left out": subjects for name, subjects in self._unknown.items()}
        return [(text, list(subjects)) for text, subjects in (self._subjects | unknown).items()]

    def sentences(self, titles: Mapping[str, str] | None = None) -> list[str]:
        """Return each remark as a sentence that lists its subjects, under their `titles` if they have any."""
        shown = titles or {}
        names = list(self._unknown)
        named = {f"“{name}” is left out": self._unknown[name] for name in names[:_MOST_UNKNOWN]}
        sentences = []
        for text, subjects in (self._subjects | named).items():
            listing = listed((shown.get(subject, subject) for subject in subjects), _MOST_SUBJECTS)
            sentences.append(f"{text}: {listing}." if subjects else f"{text}.")
        rest = names[_MOST_UNKNOWN:]
        if rest:
            sentences.append(f"These are left out too: {listed(rest, _MOST_NAMES)}.")
        return sentences


def titles_of(network: Network) -> dict[str, str]:
    """Return what the cards call the nodes, by name, for `Remarks.sentences`."""
    return {node.name: node.label for node in network.nodes.values()}
