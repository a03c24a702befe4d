"""The correspondence between two versions, which all else in the comparison rests on."""

from bayesgui.analysis.versions.node_pairs import paired_nodes
from bayesgui.analysis.versions.state_pairs import paired_states
from bayesgui.model import Id, Network
from bayesgui.model.names import Names
from bayesgui.model.timeline import at_step, drawn_id, step_of
from bayesgui.progress import Progress, unwatched


class Pairing:
    """Their node for each of yours that has one, and their state for each of its states.

    `yours` and `theirs` have labels that tell namesakes apart. The methods take the id of a drawn node, of
    a copy at some step or of a delayed parent, and give one of the same sort.
    """

    def __init__(self, yours: Network, theirs: Network, progress: Progress = unwatched) -> None:
        self.yours = Names(yours).nodes
        self.theirs = Names(theirs).nodes
        pairs = paired_nodes(yours, theirs, progress)
        self.nodes = {key: pairs[key] for key in yours.nodes if key in pairs}
        self._back = {their_key: key for key, their_key in pairs.items()}
        self._states = {
            key: paired_states(yours.nodes, key, theirs.nodes, their_key) for key, their_key in pairs.items()
        }

    def their_id(self, key: Id) -> Id | None:
        partner = self.nodes.get(drawn_id(key))
        return None if partner is None else at_step(partner, step_of(key))

    def your_id(self, their_key: Id) -> Id | None:
        partner = self._back.get(drawn_id(their_key))
        return None if partner is None else at_step(partner, step_of(their_key))

    def states(self, key: Id) -> dict[int, int]:
        """Return their state for each state of your node that has one, in your order."""
        return self._states[drawn_id(key)]

    def has_same_states(self, key: Id) -> bool:
        """Return whether no state of your node, and none of its partner's, is left without a partner."""
        drawn = drawn_id(key)
        count = len(self._states[drawn])
        return count == len(self.yours[drawn].states) == len(self.theirs[self.nodes[drawn]].states)
