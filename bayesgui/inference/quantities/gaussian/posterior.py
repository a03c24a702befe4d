"""The exact posterior of a network's linear part: its blocks of quantities, joined by a contraction."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from bayesgui.graph.dag import search
from bayesgui.inference.contraction.arithmetic import TINY
from bayesgui.inference.contraction.pieces import Piece
from bayesgui.inference.quantities.curve import Curve, certain
from bayesgui.inference.quantities.gaussian.block import BeyondAlgebra, Block
from bayesgui.inference.quantities.gaussian.joint import Joint
from bayesgui.inference.quantities.gaussian.linear import combinations
from bayesgui.inference.quantities.gaussian.mixture import Mixture, in_bands
from bayesgui.inference.quantities.gaussian.part import LinearPart, Threshold
from bayesgui.inference.quantities.solution import Method, Solution
from bayesgui.inference.triangulation import Scope
from bayesgui.model import Floats, Id
from bayesgui.progress import Progress

# A component with more combinations than this is taken one unobserved end at a time.
_FEW_COMBINATIONS = 2_000
_MOST_THRESHOLD_CELLS = 2_000_000
# Each density counts for so little, in logarithms, that any chance of the very value outweighs it.
DENSITY_PENALTY = 2_000.0


class Posterior:
    """The linear part given the findings that it takes in. It raises Impossible or BeyondAlgebra.

    The `blocks` have the observed quantities and their ancestors, and `variables` are the discrete ancestors
    of all the findings. Nothing else has any bearing on `log_evidence`.
    """

    def __init__(self, part: LinearPart, progress: Progress) -> None:
        self.part = part
        self._sizes = part.variables.sizes
        self._parents = {key: list(equation.linear.slopes) for key, equation in part.equations.items()}
        self._order = {key: place for place, key in enumerate(part.equations)}
        informed = list(search(part.observed, self._parents))
        self.blocks = [self._block(members, progress) for members in self._components(informed)]
        numbers = part.variables.numbers
        weighed = [numbers[key] for key in part.entered if not part.nodes[key].is_quantity]
        weighed += [variable for block in self.blocks for variable in block.selectors]
        self.variables = sorted(search(weighed, {v: piece.scope for v, piece in part.pieces.items()}))
        pieces = [part.pieces[variable] for variable in self.variables]
        self._likelihoods = self._without_outweighed(pieces, progress)
        self._joint = Joint(pieces, self._likelihoods, [], self._sizes, progress)
        self.log_evidence = self._joint.log_total

    @property
    def score_count(self) -> int:
        """How many normal scores a case takes."""
        return len(self.variables) + sum(block.noise_count for block in self.blocks)

    def drawn(self, scores: Floats) -> tuple[dict[int, NDArray[np.intp]], dict[Id, Floats]]:
        """Return exact cases of the `variables` and the `blocks`. Each column of scores gives one."""
        start = len(self.variables)
        states = self._joint.drawn(scores[:start])
        values: dict[Id, Floats] = {}
        for block in self.blocks:
            values |= block.drawn(states, scores[start : start + block.noise_count])
            start += block.noise_count
        return states, values

    def solution(self, progress: Progress) -> Solution:
        """Return the beliefs. A node outside the part has endless margins, and no curve."""
        part = self.part
        blocks = self._blocks_for_all(progress)
        normals = {key: (block, means, sds) for block in blocks for key, means, sds in block.posteriors()}
        pieces = dict(part.pieces)
        for variable, threshold in part.thresholds.items():
            if threshold.subject in normals:
                with suppress(BeyondAlgebra):
                    pieces[variable] = self._tabulated(variable, threshold, *normals[threshold.subject])
        for variable, piece in part.below.items():
            if all(parent in pieces for parent in piece.scope[:-1]):
                pieces[variable] = piece
        # A variable with one state is in no other's scope, and there may be thousands of them.
        linked = [
            piece for piece in pieces.values() if piece.factor[0].size > 1 or piece.factor[1] is not None
        ]
        scopes = list({block.selectors for block in blocks if block.selectors})
        joint = Joint(linked, self._likelihoods, scopes, self._sizes, progress)
        weights = {(): np.ones(1), **joint.marginals}
        curves: dict[Id, Curve] = {key: certain(value) for key, value in part.known.items()}
        for key, (block, means, sds) in normals.items():
            if key in part.nodes:
                curves[key] = Mixture(weights[block.selectors], means, sds)
        found = joint.beliefs
        beliefs = []
        margins = []
        for variable, (key, node) in enumerate(part.nodes.items()):
            belief = found.get(variable, np.ones(self._sizes[variable]))
            is_found = variable in pieces and (key in curves or not node.is_quantity)
            beliefs.append(belief / belief.sum())
            margins.append(np.full(len(belief), 0.0 if is_found else np.inf))
        return Solution(Method.GAUSSIAN, beliefs, margins, curves, self.log_evidence)

    def _block(self, members: Iterable[Id], progress: Progress) -> Block:
        equations = {key: self.part.equations[key] for key in sorted(members, key=self._order.__getitem__)}
        return Block(equations, self.part.observed, self._sizes, progress)

    def _components(self, members: Sequence[Id]) -> list[set[Id]]:
        """Return the sets of these quantities that equations link. The members include their ancestors."""
        neighbours = defaultdict[Id, list[Id]](list)
        for key in members:
            for parent in self._parents[key]:
                neighbours[key].append(parent)
                neighbours[parent].append(key)
        components = []
        placed: set[Id] = set()
        for key in members:
            if key not in placed:
                components.append(set(search([key], neighbours)))
                placed |= components[-1]
        return components

    def _blocks_for_all(self, progress: Progress) -> list[Block]:
        """Return blocks that have every quantity, but for those that depend on too many combinations."""
        equations = self.part.equations
        informed_with = {key: block for block in self.blocks for key in block.equations}
        blocks = []
        for members in self._components(list(equations)):
            if members <= informed_with.keys():
                blocks.append(informed_with[min(members)])
                continue
            selectors = {variable for key in members for variable in equations[key].selectors}
            if math.prod(self._sizes[variable] for variable in selectors) <= _FEW_COMBINATIONS:
                with suppress(BeyondAlgebra):
                    blocks.append(self._block(members, progress))
                continue
            blocks += dict.fromkeys(informed_with[key] for key in members if key in informed_with)
            waiting = members - informed_with.keys()
            while waiting:
                last = max(waiting, key=self._order.__getitem__)
                waiting.remove(last)
                needed = set(search([last], self._parents))
                for block in {informed_with[key] for key in needed if key in informed_with}:
                    needed.update(block.equations)
                with suppress(BeyondAlgebra):
                    blocks.append(self._block(needed, progress))
                    waiting -= needed
        return blocks

    def _without_outweighed(self, pieces: list[Piece], progress: Progress) -> list[tuple[Scope, Floats]]:
        """Return the blocks' log likelihoods. Where a value has a chance of its own, no density competes."""
        likelihoods = [(block.selectors, block.log_likelihoods) for block in self.blocks]
        if not any(np.ptp(block.ranks) for block in self.blocks):
            return likelihoods
        penalties = [
            (
                block.selectors,
                np.where(block.log_likelihoods > -np.inf, -DENSITY_PENALTY * block.ranks, -np.inf),
            )
            for block in self.blocks
        ]
        scopes = list({scope for scope, _ in likelihoods if scope})
        marginals = Joint(pieces, penalties, scopes, self._sizes, progress).marginals
        return [
            (scope, np.where(marginals[scope] > 1e6 * TINY, logs, -np.inf) if scope else logs)
            for scope, logs in likelihoods
        ]

    def _tabulated(
        self, variable: int, threshold: Threshold, block: Block, means: Floats, sds: Floats
    ) -> Piece:
        """Return a threshold's table given the discrete variables, under the block's observations."""
        selectors = tuple(sorted({*block.selectors, *threshold.selectors}))
        shape = [self._sizes[member] for member in selectors]
        if math.prod([*shape, *threshold.table.shape[-2:]]) > _MOST_THRESHOLD_CELLS:
            raise BeyondAlgebra
        states = combinations(selectors, self._sizes)
        by_band = in_bands(means, sds, threshold.bands).reshape(*block.shape, 1, -1)
        by_band = by_band[tuple(states[member] for member in block.selectors)]
        table = by_band @ threshold.table[tuple(states[member] for member in threshold.selectors)]
        return Piece((*selectors, variable), (table.reshape(*shape, -1), None))
