"""A finding that changes the best choice: what it does by itself, and what the choice adds."""

from bayesgui import Engine
from bayesgui.analysis.explanation.account import explain_last_change
from bayesgui.analysis.explanation.routes import RouteMeter
from bayesgui.analysis.what_if import WhatIf
from bayesgui.model import Decision, Finding, Network, Node, Nodes, Table, Utility
from bayesgui.progress import unwatched

LATE = Node("Late", ("yes", "no"), definition=Table([0.3, 0.7]))
CREW = Node("Crew", ("yes", "no"), definition=Decision((2,)))
# The chance of an overrun is 40% or 90% if the supplier is late, and otherwise 10% or 25%.
CHANCES = [[[0.4, 0.6], [0.9, 0.1]], [[0.1, 0.9], [0.25, 0.75]]]
OVERRUN = Node("Overrun", ("yes", "no"), (LATE.id, CREW.id), Table(CHANCES))
PROFIT = Node("Profit", ("utility",), (OVERRUN.id, CREW.id), Utility([[[-120], [-100]], [[-20], [0]]]))
IS_LATE, ON_TIME = ({LATE.id: Finding.of_state(LATE, state)} for state in range(2))


def step_between(before, after):
    engine = Engine(Network(Nodes([LATE, CREW, OVERRUN, PROFIT])))
    return explain_last_change(WhatIf(engine, unwatched), RouteMeter(engine), before, after, OVERRUN.id).step


def test_a_changed_choice_that_outweighs_the_route_is_the_reason():
    step = step_between({}, ON_TIME)
    assert step.headline() == "Late = no raised it from 19.0% to 25.0%."
    assert step.reason == (
        "It changed the best choice for Crew. With the old choice kept, Overrun = yes would have fallen "
        "by 9.0 points, from 19.0% to 10.0%. The change of choice raises it by 15.0 points."
    )
    assert [route.figure for route in step.routes] == ["▼ 9.0 points"]


def test_the_parts_agree_with_the_route_when_a_finding_is_taken_back_or_switched():
    step = step_between(ON_TIME, {})
    assert "all along, Overrun = yes would have risen by 9.0 points, from 10.0% to 19.0%" in step.reason
    assert "lowers it by 15.0 points" in step.reason and step.routes[0].figure == "▲ 9.0 points"
    step = step_between(IS_LATE, ON_TIME)
    assert "kept, Overrun = yes would have fallen by 30.0 points, from 40.0% to 10.0%" in step.reason
    assert "raises it by 15.0 points" in step.reason and step.routes[0].figure == "▼ 30.0 points"


def test_the_old_choice_is_held_when_a_third_is_best_without_the_finding():
    crew = Node("Crew", ("large", "small", "none"), definition=Decision((3,)))
    chances = [[[0.3, 0.7], [0.5, 0.5], [0.9, 0.1]], [[0.05, 0.95], [0.1, 0.9], [0.15, 0.85]]]
    overrun = Node("Overrun", ("yes", "no"), (LATE.id, crew.id), Table(chances))
    worth = Utility([[[-125], [-110], [-100]], [[-25], [-10], [0]]])
    engine = Engine(
        Network(Nodes([LATE, crew, overrun, Node("Profit", ("utility",), (overrun.id, crew.id), worth)]))
    )
    ask = WhatIf(engine, unwatched)
    assert ask({})["Crew"]["small"] == 1
    step = explain_last_change(ask, RouteMeter(engine), IS_LATE, ON_TIME, overrun.id).step
    assert "kept, Overrun = yes would have fallen by 25.0 points, from 30.0% to 5.0%" in step.reason
    assert "raises it by 10.0 points" in step.reason


def test_the_parts_are_told_when_the_change_is_an_earlier_decision():
    supplier = Node("Supplier", ("cheap", "sure"), definition=Decision((2,)))
    overrun = Node("Overrun", ("yes", "no"), (supplier.id, CREW.id), Table(CHANCES))
    profit = Node("Profit", ("utility",), (overrun.id, CREW.id), PROFIT.definition)
    engine = Engine(Network(Nodes([supplier, CREW, overrun, profit])))
    cheap, sure = ({supplier.id: Finding.of_state(supplier, state)} for state in range(2))
    step = explain_last_change(WhatIf(engine, unwatched), RouteMeter(engine), cheap, sure, overrun.id).step
    assert "all along, Overrun = yes would have fallen by 65.0 points, from 90.0% to 25.0%" in step.reason
    assert "raises it by 50.0 points" in step.reason
