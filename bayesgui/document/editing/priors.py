"""The priors over which an edit averages a table that loses a parent, and the sentences that say so."""

from collections.abc import Iterator

from bayesgui.document.document import Document
from bayesgui.document.editing import formula_news, time_news
from bayesgui.document.history import UndoStep
from bayesgui.document.stage_draws import first_steps
from bayesgui.inference.priors import prior_of
from bayesgui.model import Floats, Formula, Id, Node, Timing
from bayesgui.model.rough_draws import rough_draws
from bayesgui.model.timeline import drawn_id, step_of
from bayesgui.wording import listed

_CASES_FOR_A_PRIOR = 20_000
# Where the answer lacks the prior of a node at the end, it is found after so many steps at most.
_STEPS_FOR_A_PRIOR = 30


class Priors:
    """Gives an edit the prior of each parent that it removes, and remembers which it asked for.

    For a node in time, that is its prior at the start.
    """

    def __init__(self, document: Document) -> None:
        self._nodes = document.network.nodes
        self._names = document.names
        self._answer = document.answer
        self._flat = document.network.flat
        self._used: dict[Id, Floats] = {}
        self._is_rough = False

    def __call__(self, key: Id) -> Floats:
        if key not in self._used:
            copy = self._flat.nodes[key]
            known = self._answer.prior(copy) if self._answer.network.nodes is self._nodes else None
            self._used[key] = self._computed(copy) if known is None else known
        return self._used[key]

    def _computed(self, copy: Node) -> Floats:
        """Return a prior that the answer lacks. Inference on quantities is slow, so those are sampled."""
        nodes = self._nodes
        if nodes.has_time:
            steps = nodes.timeline.steps if nodes[copy.id].timing is Timing.END else 1
            self._is_rough |= steps > _STEPS_FOR_A_PRIOR
            nodes = first_steps(nodes, min(steps, _STEPS_FOR_A_PRIOR))
        if all(nodes[key].definition.has_table for key in nodes.dag.ancestors([copy.id])):
            return prior_of(nodes, copy.id)
        self._is_rough = True
        return rough_draws(nodes, copy.id, _CASES_FOR_A_PRIOR).shares(copy)

    def averaging(self, step: UndoStep) -> Iterator[str]:
        """Yield sentences on what stands in for the parents that went, and on the stages that went too."""
        yield from formula_news.of_stand_ins(step, self._used)
        yield from time_news.of_lost_stages(step)
        averaged = [node for node in step.after.nodes.all_stages() if self._used and self._was_averaged(node)]
        if not averaged:
            return
        old_parents = {drawn_id(key) for node in averaged for key in self._old_stage(node).parents}
        names = listed(self._name_of_prior(key) for key in self._used if key in old_parents)
        tables = listed(dict.fromkeys(self._names.nodes[drawn_id(node.id)].label for node in averaged))
        if self._used.keys() <= set(self._nodes.decisions):
            yield f"The rows of {tables} were averaged over the best choices of {names}."
        elif self._is_rough or (self._answer.priors is not None and not self._answer.priors.is_precise):
            yield f"The rows of {tables} were averaged over the approximate prior of {names}."
        else:
            yield f"The rows of {tables} were averaged over the prior of {names}."

    def _name_of_prior(self, key: Id) -> str:
        node = self._names.nodes[key]
        return f"{node.label} at the start" if node.is_in_time else node.label

    def _old_stage(self, stage: Node) -> Node:
        """Return the stage that an edited one was made from. A placeholder gives way to the next stage."""
        key = drawn_id(stage.id)
        old = self._nodes.stage_at(key, step_of(stage.id))
        if old.definition.is_untouched and not stage.definition.is_untouched:
            later = [other for other in self._nodes.stages(key) if other.id > old.id]
            return later[0] if later else old
        return old

    def _was_averaged(self, node: Node) -> bool:
        old = self._old_stage(node)
        if old.definition is node.definition:
            return False
        if isinstance(old.definition, Formula) and not old.definition.has_stored_table:
            return False
        lost = [
            axis
            for axis, key in enumerate(old.parents)
            if key not in node.parents and drawn_id(key) in self._used
        ]
        return any(old.definition.needs_prior(axis) for axis in lost)
