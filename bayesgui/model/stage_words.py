"""What the window calls a node's stages."""

from bayesgui.model.node import Id
from bayesgui.model.nodes import Nodes
from bayesgui.model.timeline import Timeline, drawn_id, step_of
from bayesgui.wording import capitalised

# A step may have any name in any language, so only these are given a plural.
_REGULAR_NOUNS = {
    *("step", "second", "minute", "hour", "day", "night", "week", "month", "quarter", "year", "decade"),
    *("cycle", "period", "season", "term", "generation", "round", "turn", "visit", "trial", "shift"),
}


def steps_of(nodes: Nodes, stage: Id) -> tuple[int, int | None]:
    """Return the first step that a stage serves, and the last, which is None if no stage follows it."""
    first = step_of(stage)
    following = [later.start for later in nodes[drawn_id(stage)].later if later.start > first]
    return first, following[0] - 1 if following else None


def stage_name(nodes: Nodes, stage: Id) -> str:
    """Return a heading such as "Start" and "Later days", or "Day 0", "Days 1–2" and "From day 3"."""
    timeline = nodes.timeline
    noun = timeline.step_name
    plural = f"{noun}s" if noun.lower() in _REGULAR_NOUNS else None
    first, last = steps_of(nodes, stage)
    if [later.start for later in nodes[drawn_id(stage)].later] == [1]:
        if first == 0:
            return "Start"
        if plural:
            return f"Later {plural}"
    if last is None:
        return f"From {timeline.step_in_words(first)}"
    if first == last:
        return capitalised(timeline.step_in_words(first))
    return capitalised(f"{plural or noun} {first}–{last}")


def when(nodes: Nodes, stage: Id) -> str:
    """Return when a stage serves, as in "at the start" or "from day 1 on"."""
    return steps_between(nodes.timeline, *steps_of(nodes, stage))


def steps_between(timeline: Timeline, first: int, last: int | None) -> str:
    """Return a run of steps in words. Without a `last`, it goes on to the end."""
    in_words = timeline.step_in_words
    if last is None:
        return f"from {in_words(first)} on"
    if last == 0:
        return "at the start"
    if first == last:
        return f"at {in_words(first)}"
    return f"from {in_words(first)} to {in_words(last)}"


def stage_label(nodes: Nodes, stage: Id) -> str:
    """Return a node's label, and when the stage serves if the node has several: "Rain (at the start)"."""
    node = nodes[drawn_id(stage)]
    return f"{node.label} ({when(nodes, stage)})" if node.later else node.label
