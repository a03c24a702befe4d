"""What the author has chosen for the page that hands a model over."""

from dataclasses import dataclass

from bayesgui.model.node import Id


@dataclass(frozen=True)
class Handover:
    """The choices for a live page and its report. Nodes go by drawn ids."""

    settable: frozenset[Id] | None = None  # The reader may set these nodes, or with None every node.
    guessed: frozenset[Id] = frozenset()  # These beliefs are hidden until the reader has entered a guess.
    shows_diagram: bool = True  # Without it, the page is a form with results.

    def may_set(self, key: Id) -> bool:
        """Return whether the reader may enter a finding on this node."""
        return key not in self.guessed and (self.settable is None or key in self.settable)
