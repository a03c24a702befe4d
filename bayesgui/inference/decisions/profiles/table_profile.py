"""The risk profile of a diagram of tables, under given policies."""

import math
from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from bayesgui.inference.contraction.factors import factors
from bayesgui.inference.contraction.pieces import Piece, TooLarge, ancestors, summed
from bayesgui.inference.decisions.expectation import rounded
from bayesgui.inference.decisions.following import Followed, followed
from bayesgui.inference.decisions.profiles.merging import Totals
from bayesgui.inference.decisions.profiles.profile import RiskProfile
from bayesgui.inference.decisions.profiles.running_total import (
    Carrier,
    Elimination,
    of_logarithms,
    of_utilities,
)
from bayesgui.inference.decisions.slicing import known_variables, sliced, under_policies
from bayesgui.inference.decisions.strategy import Policy
from bayesgui.inference.triangulation import Scope
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, Id, Nodes
from bayesgui.progress import Progress

# If the utilities' parents have no more combinations than this, the total of each is listed.
_SMALL_JOINT = 200_000


def table_profile(
    nodes: Nodes,
    variables: Variables,
    evidence: Evidence,
    policies: Mapping[Id, Policy],
    most_work: float,
    progress: Progress,
) -> RiskProfile:
    """Return the distribution of the total utility, given findings that are possible.

    Raises ProfileTooLarge.
    """
    known = known_variables(variables, evidence)
    utilities = [of_utilities((), np.zeros(()))]
    for key, weight in nodes.utility_weights().items():
        scope = tuple(variables.numbers[parent] for parent in nodes[key].parents)
        utilities.append(of_utilities(*sliced(scope, weight * nodes[key].table.values[..., 0], known)))
    parents = tuple(sorted({variable for utility in utilities for variable in utility.scope}))
    rules = followed(policies, nodes.decision_order)
    pieces = _probability_pieces(variables, evidence, rules, parents, known)
    elimination = Elimination(variables.sizes, most_work, progress)
    if math.prod(variables.sizes[variable] for variable in parents) <= _SMALL_JOINT:
        # Keeping all the parents to the end may pass the memory budget where an elimination does not.
        with suppress(TooLarge):
            joint = [of_logarithms(*left) for left in summed(pieces, variables.sizes, parents, progress)]
            return _profile_of(elimination.total_at_once([*joint, *utilities]))
    return _profile_of(elimination.total([*map(_carrier_of, pieces), *utilities]))


def _probability_pieces(
    variables: Variables,
    evidence: Evidence,
    policies: Mapping[Id, Followed],
    wanted: Scope,
    known: Mapping[int, int],
) -> list[Piece]:
    """Return the tables and policies that bear on the wanted variables and on the findings."""
    findings = variables.numbered(evidence)
    families, choices = under_policies(variables, policies)
    pieces = []
    needed = ancestors(families, [*wanted, *findings])
    for variable, (table, weights) in factors(variables, needed, findings, {}).items():
        if variable in choices:
            table = choices[variable]
        elif weights is not None:
            table = table * weights
        scope, table = sliced(families[variable], table, known)
        if scope:
            pieces.append(Piece(scope, (table, None)))
    return pieces


def _carrier_of(piece: Piece) -> Carrier:
    with np.errstate(divide="ignore"):
        return of_logarithms(piece.scope, np.log(piece.factor[0]))


def _profile_of(sums: Totals) -> RiskProfile:
    """Return the profile of a single distribution, with the noise of rounding taken off its totals."""
    is_possible = sums.chances > 0
    stakes = sums.stakes[is_possible]
    totals = rounded(sums.values[is_possible], stakes)
    shares = sums.chances[is_possible] / sums.chances.sum()
    chances = np.array([float(f"{share:.14g}") for share in shares.tolist()])
    worst = _extreme(float(sums.worst), float(totals[0]), float(stakes[0]))
    best = _extreme(float(sums.best), float(totals[-1]), float(stakes[-1]))
    error = math.sqrt(sums.lost_variance)
    return RiskProfile(totals, chances, worst, best, error > 0, error)


def _extreme(exact: float, listed: float, stakes: float) -> float:
    """Return the worst or the best total, written as the listed one if it differs only by rounding."""
    return listed if abs(exact - listed) <= 1e-11 * stakes else float(f"{exact:.13g}")
