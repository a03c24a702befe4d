"""The commands that move through the steps of time."""

from bayesgui.document.document import Document


def last_step(document: Document) -> int:
    return document.network.nodes.timeline.steps - 1


def move_by(document: Document, steps: int) -> None:
    """Show the step that lies so many later, or with a negative number earlier."""
    document.show_step(document.in_view.step + steps)
