"""Named sets of findings."""

from dataclasses import replace

from bayesgui.errors import BayesError
from bayesgui.model import Evidence, Network
from bayesgui.model.limits import MAX_SCENARIOS


def keep(network: Network, name: str, evidence: Evidence) -> Network:
    """Add a scenario, or give the one of this name other findings."""
    if not name.strip() or name.splitlines() != [name]:
        raise BayesError("A scenario needs a name, on one line.")
    if name not in network.scenarios and len(network.scenarios) >= MAX_SCENARIOS:
        raise BayesError(f"The network would have more than {MAX_SCENARIOS:,} scenarios, which is the limit.")
    return replace(network, scenarios={**network.scenarios, name: evidence})


def add(network: Network, name: str, evidence: Evidence) -> Network:
    if name in network.scenarios:
        raise BayesError(f"There is already a scenario named “{name}”.")
    return keep(network, name, evidence)


def rename(network: Network, old: str, new: str) -> Network:
    if old == new:
        return network
    add(remove(network, old), new, {})  # for its checks of the name
    return replace(
        network, scenarios={new if name == old else name: each for name, each in network.scenarios.items()}
    )


def remove(network: Network, name: str) -> Network:
    return replace(network, scenarios={key: each for key, each in network.scenarios.items() if key != name})


def enter(network: Network, name: str) -> Network:
    return replace(network, evidence=network.scenario(name))
