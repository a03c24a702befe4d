"""Reading formulas, and writing them back."""

import math

import numpy as np
import pytest

from bayesgui.formulas.evaluation import evaluate
from bayesgui.formulas.reading import UnknownName, read_formula
from bayesgui.formulas.scope import Scope, Variable
from bayesgui.formulas.syntax import FormulaError
from bayesgui.formulas.tree import Input, InState, Number, call
from bayesgui.formulas.writing import write_formula

VARIABLES = [
    Variable(0, "x"),
    Variable(1, "Build cost", title="Cost of building"),
    Variable(2, "Rain", ("no", "yes"), has_values=False),
    Variable(3, "Market", ("low", "so so", "high"), has_values=False),
    Variable(4, "a]b or"),
]
SCOPE = Scope(VARIABLES, Variable(9, "Own"))
VALUES = {0: 3.0, 1: 10.0, 2: 1, 3: 1, 4: 7.0}


def value_of(text):
    def lookup(part):
        return VALUES[part.axis] == part.state if isinstance(part, InState) else VALUES[part.axis]

    return float(evaluate(read_formula(text, SCOPE), lookup))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2**-1", 0.5),
        ("20 - 6 - 3 + 1", 12),
        ("24 / 4 / 2 * 3", 9),
        ("2 × x − 1", 5),
        ("15% * build COST + [Cost of building]", 11.5),
        ("[a]]b or] * Rain", 7),
        ("IF(Market = so so, 1, 2)", 1),
        ('if(Market <> "So so", 1, 2)', 2),
        ("1 < x <= 3", 1),
        ("not x = 3 or x > 2 and x > 5", 0),
        ("0.1 + 0.2 = 0.3", 1),
        ("choose(position(Market), 5, 6, 7)", 6),
        ("round(2.5) + round(-2.5) + floor(0.3 / 0.1) + mod(-1, 3)", 6),
        ("log(exp(2)) + log10(1000) + sum(1, 2) + mean(1, 2, 6)", 11),
        ("LogNormal(2, 1)", math.exp(2)),
        ("clip(150,200,300) + max(12,500) + if(1 > 2, 100,200) + max(1,0.5,0)", 901),
    ],
)
def test_values(text, value):
    assert value_of(text) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("x +", "+", "not finished"),
        ("2 * (x + 1", "1", "closing bracket"),
        ("x + 1)", ")", "closes nothing"),
        ("2 x", "x", "operator"),
        ("x * * 2", "*", "missing before"),
        ("1,5 * x", ",", "decimals with a point"),
        ("x + €", "€", "no meaning"),
        ("x * 15,000", "15,000", "write 15000,"),
        ("max(x * 15,000, 9)", "15,000", "write 15000,"),
        ("max(0,x-12,500)", "12,500", "space after the comma"),
        ("1 + Normal(1,000)", "1,000", "write 1000,"),
        ("sum(x, 1,250,500.5)", "1,250,500", "write 1250500,"),
        ("PERT(12,500, 15,500, 20,500)", "12,500", "write 12500,"),
        ("x * £15", "£1", "under Unit"),
        ("x * 1.5M", "1.5M", "in full"),
        ("if x > 2 then 3 else 4", "then", "if(Late, 30, 20)"),
        ("if x then Normal(0, 1) else 4", "then", "if(Late, 30, 20)"),
        ("IF x THEN 3 ELSE 4", "IF x THEN 3 ELSE 4", "if(Late, 30, 20)"),
        ("[Build cost", "[", "never closed"),
        ("1 + Bild cost", "Bild cost", "Did you mean “Build cost”?"),
        ("Norml(0, 1)", "Norml", "Did you mean “Normal”?"),
        ("1 + Normal(0)", "Normal(0)", "Normal(mean, sd)"),
        ("Normal(0, -1)", "Normal(0, -1)", "an sd of 0 or more"),
        ("Triangular(1, 9, 5)", "Triangular(1, 9, 5)", "in that order"),
        ("truncate(Uniform(0, 1), 2, 3)", "truncate(Uniform(0, 1), 2, 3)", "between these limits"),
        ("2 * Market", "Market", "not numbers"),
        ("Market = medium", "medium", "has no state “medium”"),
        ("Own + 1", "Own", "depend on itself"),
        ("1e999", "1e999", "too large"),
        ("__import__('os')", "__import__", "no function"),
    ],
)
def test_a_fault_is_named_where_it_is(text, place, words):
    with pytest.raises(FormulaError) as caught:
        read_formula(text, SCOPE)
    assert words in str(caught.value) and text[caught.value.start : caught.value.end] == place


def test_an_unknown_name_can_be_told_from_other_faults():
    with pytest.raises(UnknownName) as caught:
        read_formula("x * Unit price", SCOPE)
    assert caught.value.name == "Unit price"


@pytest.mark.parametrize("text", ["-" * 5000 + "1", "abs(" * 5000 + "1" + ")" * 5000, "1+" * 30_000 + "1"])
def test_size_and_nesting_are_limited(text):
    with pytest.raises(FormulaError, match="at most"):
        read_formula(text, SCOPE)


def test_a_long_sum_is_not_nested():
    assert read_formula("+".join(["x"] * 2000), SCOPE).arguments == (Input(0),) * 2000


@pytest.mark.parametrize(
    ("states", "text"),
    [
        (("no", "yes"), "x > 2"),
        (("true", "false"), "Bernoulli(logistic(x))"),
        (("low", "very high"), "if(x > 2, [very high], low)"),
        (("a", "b", "c"), "Categorical(1, x, 2)"),
    ],
)
def test_a_node_with_states_keeps_its_wording(states, text):
    scope = Scope(VARIABLES, Variable(9, "Own", states, has_values=False))
    assert write_formula(read_formula(text, scope), scope) == text


def test_a_condition_needs_states_that_mean_yes_and_no():
    with pytest.raises(FormulaError, match=r"if\(condition, low, high\)"):
        read_formula("x > 2", Scope(VARIABLES, Variable(9, "Own", ("low", "high"), has_values=False)))


def random_text(rng, depth):
    if not depth:
        return rng.choice(
            ["x", "Build cost", "[a]]b or]", "Rain", "(Market != so so)", "2.5", "-3", "1e-7", "pi"]
        )
    forms = [
        "{} + {}",
        "{} - {}",
        "{} * {}",
        "{} / {}",
        "({})^({})",
        "-({})",
        "({} < {})",
        "(not {})",
        "({})",
    ]
    forms += ["({} and {})", "({} or {})", "max({}, {})", "Normal({}, x)", "truncate(Gamma(x, 2), {}, 9)"]
    return rng.choice(forms).format(*(random_text(rng, rng.integers(depth)) for _ in range(2)))


def test_what_is_written_reads_back_the_same():
    rng = np.random.default_rng(0)
    for _ in range(400):
        text = random_text(rng, 5)
        written = write_formula(read_formula(text, SCOPE), SCOPE)
        assert write_formula(read_formula(written, SCOPE), SCOPE) == written
        assert value_of(written) == pytest.approx(value_of(text), nan_ok=True)


@pytest.mark.parametrize(("number", "text"), [(0.0, "2 + 0"), (3.0, "2 - 3"), (-3.0, "2 + 3")])
def test_a_subtracted_number_is_written_as_it_reads_back(number, text):
    assert write_formula(call("+", Number(2.0), call("-", Number(number))), SCOPE) == text
    assert write_formula(read_formula(text, SCOPE), SCOPE) == text


def test_any_text_gives_a_formula_or_a_one_line_error():
    rng = np.random.default_rng(1)
    pieces = [
        *"()[]\"',.+-*/^=<>!%\n\x00 ",
        "x",
        "1",
        "0",
        "if",
        "Normal",
        "Market",
        "low",
        "not",
        "truncate",
        "²",
    ]
    refused = 0
    for _ in range(3000):
        try:
            read_formula("".join(rng.choice(pieces, rng.integers(1, 9))), SCOPE)
        except FormulaError as error:
            assert len(str(error).splitlines()) == 1
            refused += 1
    assert 2000 < refused < 3000
