"""The command that prints the posteriors, given some findings."""

import json
import math
from collections.abc import Sequence

from bayesgui.analysis.questions.decisions.worth import worth_in
from bayesgui.analysis.questions.diagnosis import Diagnosis, diagnose
from bayesgui.cli.findings import add_do_argument, findings, interventions
from bayesgui.cli.terminal import Parser, printable
from bayesgui.errors import BayesError
from bayesgui.formats import load
from bayesgui.inference import Beliefs, Engine
from bayesgui.inference.decisions.strategy import Strategy
from bayesgui.inference.joint import most_probable, most_probable_history
from bayesgui.inference.named import evidence_from
from bayesgui.inference.quantities.density import is_density
from bayesgui.inference.risk_profiles import Profiler
from bayesgui.model import Evidence, Nodes
from bayesgui.model.edits.time import with_steps
from bayesgui.model.utility_words import with_total_unit, worth_name
from bayesgui.progress import unwatched
from bayesgui.wording import figure, from_logarithm


def _parser() -> Parser:
    parser = Parser("bayesgui query", description="Print every node's posterior, given just this evidence.")
    parser.add_argument("file", metavar="FILE")
    parser.add_argument(
        "-e",
        "--evidence",
        action="append",
        default=[],
        metavar="NODE=STATE",
        help="a finding: a state, a value, or a range such as 180..200 or >190",
    )
    add_do_argument(parser)
    parser.add_argument(
        "--scenario", metavar="NAME", help="start from the findings of a scenario in the file"
    )
    parser.add_argument("--steps", type=int, metavar="N", help="give a model with time this many steps")
    parser.add_argument("--as-known", action="store_true", help="give each step only the findings up to it")
    parser.add_argument("--mpe", action="store_true", help="add the most probable explanation")
    parser.add_argument(
        "--diagnose", action="store_true", help="add the likeliest faults and the best checks"
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")
    return parser


def query(words: list[str]) -> None:
    options = _parser().parse_args(words)
    network = load(options.file)
    if options.steps is not None:
        network = with_steps(network, options.steps)
    network = network.flattened
    scenario = {} if options.scenario is None else network.scenario(options.scenario)
    engine = Engine(network)
    entered = evidence_from(
        network.nodes, findings(network, options.evidence), interventions(network, options.do)
    )
    evidence = {**scenario, **entered}
    beliefs = engine.filtered(evidence) if options.as_known else engine.settled(evidence)
    answer = _json_answer(network.nodes, beliefs)
    if options.json and beliefs.strategy and network.nodes.utilities:
        answer |= _risk_profile(engine, evidence, beliefs.strategy)
    has_values = network.nodes.is_hybrid and any(finding.value is not None for finding in evidence.values())
    lines = _table(
        beliefs, has_values and not options.json and is_density(evidence, engine.infer({}))
    ) + _strategy_lines(network.nodes, beliefs)
    if options.mpe:
        nodes = [network.nodes.named(name) for name in beliefs]
        if engine.stepper:
            states, logarithm = most_probable_history(engine, evidence, unwatched)
        else:
            states, logarithm = most_probable(engine, evidence, [node.id for node in nodes], unwatched)
        case = {node.name: node.states[states[node.id]] for node in nodes}
        answer["mpe"] = case
        answer["log_mpe"] = logarithm
        lines += ["", f"Most probable explanation, with probability {from_logarithm(logarithm)}:"]
        lines += [printable(f"  {name} = {state}") for name, state in case.items()]
    if options.diagnose:
        diagnosis = diagnose(engine, evidence, beliefs)
        answer["faults"] = [fault._asdict() for fault in diagnosis.faults]
        answer["checks"] = [check._asdict() for check in diagnosis.checks]
        lines += _diagnosis_lines(diagnosis, beliefs)
    print(json.dumps(answer) if options.json else "\n".join(lines), flush=True)


def _json_answer(nodes: Nodes, beliefs: Beliefs) -> dict[str, object]:
    answer = {"posteriors": dict(beliefs), "log_evidence": beliefs.log_evidence, "exact": beliefs.exact}
    if quantities := beliefs.quantities:
        answer["quantities"] = quantities
    if not beliefs.exact:
        answer |= {"error": beliefs.error, "log_evidence_error": beliefs.log_evidence_error}
    if math.isnan(beliefs.log_evidence):  # JSON has no NaN.
        answer |= {"log_evidence": None, "log_evidence_error": None}
    if beliefs.expected_utility is not None:
        answer["expected_utility"] = beliefs.expected_utility
        answer |= _worth_fields(nodes, beliefs)
    if nodes.decisions:
        answer |= {"limited_memory": nodes.limited_memory, "locally_best": beliefs.locally_best}
    return answer


def _worth_fields(nodes: Nodes, beliefs: Beliefs) -> dict[str, object]:
    """Return the JSON fields of each utility's mean, of any units, and of any attitude to risk."""
    worth = worth_in(beliefs)
    fields: dict[str, object] = {
        "utilities": {name: mean._asdict() for name, mean in worth.utilities.items()}
    }
    if worth.unit:
        fields["utility_unit"] = worth.unit
    if nodes.risk_tolerance is not None:
        fields |= {
            "risk_tolerance": nodes.risk_tolerance,
            "certainty_equivalent": worth.certainty_equivalent,
            "mean_utility": worth.mean,
            "risk_premium": worth.risk_premium,
        }
    return fields


def _worth_lines(nodes: Nodes, beliefs: Beliefs) -> list[str]:
    """Return the lines for the total, and for each of several utilities that has a unit."""
    worth = worth_in(beliefs)
    figures = {worth_name(nodes).capitalize(): worth.certainty_equivalent}
    if nodes.risk_tolerance is not None:
        figures |= {
            "Mean": worth.mean,
            "Risk premium": worth.risk_premium,
            "Risk tolerance": nodes.risk_tolerance,
        }
    lines = [f"{name} = {with_total_unit(nodes, figure(value))}" for name, value in figures.items()]
    for name, (value, unit) in worth.utilities.items():
        if unit and len(worth.utilities) > 1:
            lines.append(f"Expected {name} = {figure(value)} {unit}")
    return lines


def _risk_profile(engine: Engine, evidence: Evidence, strategy: Strategy) -> dict[str, object]:
    """Return the JSON fields of the best policy's risk profile. One that is out of reach is null."""
    try:
        profile = Profiler(engine, is_hasty=True).under(strategy.policies, evidence, unwatched)
    except BayesError as error:
        return {"risk_profile": None, "risk_profile_note": str(error)}
    fields: dict[str, object] = {"risk_profile": profile.pairs}
    if not profile.is_exact:
        fields |= {
            "risk_profile_binned": profile.is_binned,
            "risk_profile_error": profile.error,
            "risk_profile_note": profile.note,
        }
    return fields


def _strategy_lines(nodes: Nodes, beliefs: Beliefs) -> list[str]:
    lines = []
    if beliefs.expected_utility is not None:
        lines += _worth_lines(nodes, beliefs)
    if nodes.limited_memory and len(nodes.decisions) > 1:
        lines.append("Each decision knows only its parents and the findings (limited memory).")
    if beliefs.locally_best:
        lines.append("The strategy is only locally best.")
    return lines


def _table(beliefs: Beliefs, as_density: bool) -> list[str]:
    """Return the lines of a table of the posteriors, with the probability of the evidence below it."""
    rows = [("Node", "State", "Probability")]
    for name, belief in beliefs.items():
        margins = beliefs.margins(beliefs.nodes.named(name).id)
        for i, (state, p) in enumerate(belief.items()):
            margin = 0.0 if margins is None else margins[i]
            rows.append((name if i == 0 else "", state, _figure(p, margin)))
    lines = [*_aligned(rows), ""] if len(rows) > 1 else []
    if beliefs.nodes.quantities:
        lines += [*_quantity_lines(beliefs), ""]
    lines.append(f"{'Density of the evidence' if as_density else 'P(evidence)'} {beliefs.evidence_in_words}")
    if beliefs.hybrid and not beliefs.exact:
        lines.append(f"Approximate ({beliefs.hybrid.method.label}). An error is an estimate, and no bound.")
    elif not beliefs.exact:
        lines.append(
            "Approximate: the network is too dense for exact answers. A margin holds 99 times in 100."
        )
    return lines


def _quantity_lines(beliefs: Beliefs) -> list[str]:
    """Return a table of the quantities. Unless they are exact, their figures stop at four digits."""
    digits = 6 if beliefs.exact else 4
    rows = [["Quantity", "Mean", "Sd", "5%", "Median", "95%", "Error", "Unit"]]
    summaries = beliefs.quantities
    for node in map(beliefs.nodes.__getitem__, beliefs.nodes.quantities):
        summary = summaries[node.name]
        numbers = (
            summary["mean"],
            summary["sd"],
            *(summary["quantiles"][share] for share in ("0.05", "0.5", "0.95")),
        )
        figures = (
            "unknown" if number is None else f"{float(f'{number:.{digits}g}'):.12g}" for number in numbers
        )
        rows.append([node.name, *figures, f"{summary['error']:.2g}", node.unit])
    return _aligned(rows)


def _diagnosis_lines(diagnosis: Diagnosis, beliefs: Beliefs) -> list[str]:
    faults = [("Fault", "State", "Probability")]
    for name, state, p in diagnosis.faults:
        node = beliefs.nodes.named(name)
        margins = beliefs.margins(node.id)
        margin = 0.0 if margins is None else margins[node.state_index(state)]
        faults.append((name, state, _figure(p, margin)))
    lines = ["", "Faults, the likeliest first:", *_aligned(faults), ""]
    if not diagnosis.checks:
        return [*lines, "No check can be ranked."]
    checks = [(name, f"{value:.6g}", f"{cost:.6g}") for name, value, cost in diagnosis.checks]
    return [*lines, "Checks, the best for its cost first:", *_aligned([("Check", "Value", "Cost"), *checks])]


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Return rows of texts as lines, in columns."""
    columns = [[printable(text) for text in column] for column in zip(*rows, strict=True)]
    widths = [max(map(len, column)) for column in columns]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in zip(*columns, strict=True)]


def _figure(p: float, margin: float) -> str:
    """Write a probability with its margin, if any, which is rounded up and covers the figure's rounding."""
    if not margin:
        return f"{p:.6g}"
    shown_margin = math.ceil(margin * 1000 + 0.5) / 1000
    return f"{p:.3f} ± {shown_margin:.3f}"
