"""Named sets of findings."""

from dataclasses import replace

from bayesgui.errors import BayesError
from bayesgui.model import Evidence, Network
from bayesgui.model.carried import ScenarioOf
from bayesgui.model.edits import carrying
from bayesgui.model.limits import MAX_SCENARIOS


def keep(network: Network, name: str, evidence: Evidence) -> Network:
    """Add a scenario, or give the one of this name other findings."""
    if not name.strip() or name.splitlines() != [name]:
        raise BayesError("A scenario needs a name, on one line.")
    if name not in network.scenarios and len(network.scenarios) >= MAX_SCENARIOS:
        raise BayesError(f"The network would have more than {MAX_SCENARIOS:,} scenarios, which is the limit.")
    return replace(network, scenarios={**network.scenarios, name: evidence})


def add(network: Network, name: str, evidence: Evidence) -> Network:
    """Add a scenario. Raise BayesError if its name is taken."""
    if name in network.scenarios:
        raise BayesError(f"There is already a scenario named “{name}”.")
    return keep(network, name, evidence)


def rename(network: Network, old: str, new: str) -> Network:
    if old == new:
        return network
    add(remove(network, old), new, {})  # This only checks the new name.
    scenarios = {new if name == old else name: evidence for name, evidence in network.scenarios.items()}
    return carrying.with_owners_replaced(
        replace(network, scenarios=scenarios), {ScenarioOf(old): ScenarioOf(new)}
    )


def remove(network: Network, name: str) -> Network:
    scenarios = {other: evidence for other, evidence in network.scenarios.items() if other != name}
    return carrying.without_orphans(replace(network, scenarios=scenarios))


def enter(network: Network, name: str) -> Network:
    """Put a scenario's findings in place of the evidence."""
    return replace(network, evidence=network.scenario(name))
