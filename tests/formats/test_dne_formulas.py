"""Netica's equations and constants."""

import math

import pytest

from bayesgui import BayesError, Engine
from bayesgui.model.formula_text import formula_texts
from tests.support.files import network_of, remarks_of

PARENTS = """
node Colour { states = (red, green, blue); parents = (); probs = (0.2, 0.5, 0.3); };
node Flu { states = (present, absent); parents = (); probs = (0.1, 0.9); };
node Cold { states = (False, True); parents = (); probs = (0.6, 0.4); };
node Dose { discrete = TRUE; states = (high, low); levels = (5, 2); parents = (); probs = (0.3, 0.7); };
node Depth { discrete = FALSE; levels = (0, 1, 3); parents = (); probs = (0.25, 0.75); };
node K { kind = CONSTANT; discrete = FALSE; levels = (0, 10); parents = (); value = 2; };
node Mode { kind = CONSTANT; discrete = TRUE; states = (slow, fast); parents = (); evidence = fast; };
"""
LABELS = "states = (warm, cool, red);"
BOOLEAN = "states = (yes, no);"
COUNTS = "discrete = TRUE; levels = (0, 1, 2);"
INTERVALS = "discrete = FALSE; levels = (0, 2, 4);"
CONTINUOUS = "discrete = FALSE;"


def dne(fields, parents, equation):
    return f'bnet N {{ {PARENTS} node X {{ {fields} parents = ({parents}); equation = "{equation}"; }}; }};'


def below(score):
    return (1 + math.erf(score / 2**0.5)) / 2


@pytest.mark.parametrize(
    ("fields", "parents", "equation", "first"),
    [
        (LABELS, "Colour", "X (Colour) = member (Colour, red, blue) ? warm : cool", 0.5),
        (LABELS, "Colour", "X (Colour) = select0 (Colour, red--X, warm, #1) // a comment", 0.5),
        (LABELS, "Colour", "X (Colour) = max (Colour - 1, 0)", 0.7),
        (LABELS, "Dose", "X (Dose) = AsState (Dose)", 0.3),
        (LABELS, "Colour", "X (Colour) = Colour >= green && Mode == fast ? warm : red", 0.8),
        (LABELS, "Colour", "P (X | Colour) = X == Colour ? 8 : 1", 0.2 * 0.1 + 0.8 / 3),
        (LABELS, "", "p (X |) = BinomialDist (X, K, 0.25)", 0.75**2),
        (f"{BOOLEAN} inputs = (, c);", "Flu, Cold", "X (c, Flu) = Flu || !c", 1 - 0.9 * 0.4),
        (BOOLEAN, "Dose", "X (Dose) = Dose == 2", 0.7),
        (BOOLEAN, "Dose", "X (Dose) = Dose == #1", 0.7),
        (BOOLEAN, "Dose", "p (X | Dose) = Dose / 10", 0.29),
        (BOOLEAN, "Flu", "p (X | Flu) = X ? (Flu ? 0.8 : 0.1) : (Flu ? 0.2 : 0.9)", 0.17),
        (
            BOOLEAN,
            "Flu, Cold",
            "P(X|Flu,Cold) = NoisyOrDist (X, 0.1, Flu, 0.8, Cold, 0.5)",
            1 - 0.9 * 0.92 * 0.8,
        ),
        (BOOLEAN, "Flu", "P(X|Flu) = NoisyAndDist (X, 0.1, Flu, 0.8)", 0.9 * 0.28),
        (COUNTS, "", "p (X) = PoissonDist (X, K)", 1 / 5),
        (COUNTS, "", "p (X) = NormalDist (X, 0, 1)", 1 / (1 + math.exp(-0.5) + math.exp(-2))),
        (INTERVALS, "Depth", "X (Depth) = clip (0, 3.5, Depth + 0.5)", 0.25 + 0.75 / 4),
        (INTERVALS, "", "p (X |) = NormalDist (X, 0, K)", (below(1) - 0.5) / (below(2) - 0.5)),
        (INTERVALS, "", "p (X |) = TriangularEnd3Dist (X, 1, 0, 4)", 2 / 3),
        (INTERVALS, "", "p (X |) = X ^ 2", 1 / 8),
        (INTERVALS, "", "p (X |) = UniformDist (X, -2, 2) + UniformDist (X, 2, 4)", 1 / 3),
        (INTERVALS, "", "p (X |) = NormalDist (X, 0, 0.01) + NormalDist (X, 3, 0.01)", 1 / 3),
        (
            INTERVALS,
            "Dose",
            "p (X | Dose) = UniformDist (X, 0, 2) + UniformDist (X, Dose, 6)",
            0.3 + 0.7 / 1.5,
        ),
        (INTERVALS, "", "p (X |) = NormalDist (X - 1.03, 0, 0.03) + NormalDist (X, 3, 0.2)", 0.5),
        (f"{BOOLEAN} levels = (7, 3);", "Flu", "p (X | Flu) = Flu ? 0.8 : 0.1", 0.17),
        (BOOLEAN, "Flu, Cold", "X (Flu, Cold) = Flu == Cold", 0.1 * 0.4 + 0.9 * 0.6),
    ],
)
def test_an_equation_gives_its_table(fields, parents, equation, first):
    beliefs = Engine(network_of(dne(fields, parents, equation))).posteriors()
    assert next(iter(beliefs["X"].values())) == pytest.approx(first, abs=1e-3)


@pytest.mark.parametrize(
    ("parents", "equation", "mean", "sd"),
    [
        ("", "p (X |) = NormalDist (X, K, 3)", 2, 3),
        ("Flu", "p (X | Flu) = Flu ? UniformDist (X, 0, 12) : NormalDist (X, 6, 1)", 6, 2.1**0.5),
        ("", "p (X |) = 0.25 * NormalDist (X, 0, 1) + NormalDist (X, 4, 1) * 3 / 4", 3, 2),
        ("Dose", "X (Dose) = Dose * K", 5.8, 6 * 0.21**0.5),
    ],
)
def test_a_continuous_node_without_levels_is_a_quantity(parents, equation, mean, sd):
    network = network_of(dne(f'{CONTINUOUS} units = "kg";', parents, equation))
    node = network.nodes.named("X")
    curve = Engine(network).posteriors().curve(node.id)
    assert (curve.mean, curve.sd) == pytest.approx((mean, sd), rel=5e-3)
    assert node.unit == "kg"


@pytest.mark.parametrize(
    "distribution",
    [
        "LognormalDist (X, 0.3, 0.6)",
        "TriangularDist (X, 1.5, 1)",
        "Triangular3Dist (X, 1.5, 1, 2)",
        "Beta4Dist (X, 2, 3, 0, 4)",
        "GammaDist (X, 2, 0.7)",
        "ExponentialDist (X, 0.4)",
        "WeibullDist (X, 2, 3)",
        "ChiSquareDist (X, 4)",
        "StudentTDist (X, 3)",
        "CauchyDist (X, 1, 2)",
        "LaplaceDist (X, 1, 2)",
        "ExtremeValueDist (X, 1, 2)",
        "ParetoDist (X, 2, 1)",
    ],
)
def test_a_density_and_its_draw_agree(distribution):
    drawn, tried = (
        network_of(dne(INTERVALS, "", f"p (X |) = {density}")).nodes.named("X").table.rows
        for density in (distribution, f"max (0, {distribution})")
    )
    assert tried == pytest.approx(drawn, abs=3e-3)


def test_a_constant_is_a_node_with_a_slider_only_if_a_formula_uses_it():
    network = network_of(dne(COUNTS, "", "X () = K"))
    constant = network.nodes.named("K").definition
    assert (constant.constant, constant.slider) == (2, (0, 10))
    assert "K" not in {node.name for node in network_of(dne(COUNTS, "", "X () = 1")).nodes.values()}


def test_a_stored_table_is_used_and_checked():
    text = dne(f"{BOOLEAN} functable = (no, no);", "Flu", "X (Flu) = Flu")
    network = network_of(text)
    assert Engine(network).posteriors()["X"]["yes"] == 0
    assert formula_texts(network.nodes, network.nodes.named("X")) == ["Flu = present"]
    assert "disagree, and the table is used: X" in remarks_of(text)
    assert "disagree" not in remarks_of(text.replace("(no, no)", "(yes, no)"))


def test_a_function_that_we_lack_needs_a_table():
    equation = "p (X |) = HypergeometricDist (X, 2, 3, 7)"
    with pytest.raises(BayesError, match="lacks Netica's function “HypergeometricDist”"):
        network_of(dne(COUNTS, "", equation))
    text = dne(f"{COUNTS} probs = (0.6, 0.3, 0.1);", "", equation)
    assert network_of(text).nodes.named("X").table.rows.tolist() == [[0.6, 0.3, 0.1]]
    assert "The file's table is used: X." in remarks_of(text)


def test_a_utility_without_a_table_has_its_equation():
    network = network_of(
        dne("kind = UTILITY;", "Colour, Dose", "X (Colour, Dose) = Colour == red ? Dose : -1")
    )
    assert Engine(network).posteriors().expected_utility == pytest.approx(0.2 * 2.9 - 0.8)


def test_stray_words_before_a_node_are_an_error():
    with pytest.raises(BayesError, match=r"Line 6.* is not of the form node Name"):
        network_of(dne(COUNTS, "", "X () = 1").replace("node Depth", "oops node Depth"))


@pytest.mark.parametrize(
    ("part", "below_0", "below_2", "below_4"),
    [
        ("NormalDist (X, 1, 2)", below(-0.5), below(0.5), below(1.5)),
        ("LognormalDist (X, 0, 2)", 0, below(math.log(2) / 2), below(math.log(4) / 2)),
        ("TriangularEnd3Dist (X, 1, -1, 5)", 1 / 12, 1 - 9 / 24, 1 - 1 / 24),
        ("ExponentialDist (X, 0.25)", 0, 1 - math.exp(-0.5), 1 - math.exp(-1)),
        ("WeibullDist (X, 2, 4)", 0, 1 - math.exp(-0.25), 1 - math.exp(-1)),
    ],
)
def test_a_mixture_is_rescaled_as_a_whole(part, below_0, below_2, below_4):
    network = network_of(dne(INTERVALS, "", f"p (X |) = 3 * {part} + UniformDist (X, 2, 3)"))
    first = 3 * (below_2 - below_0) / (3 * (below_4 - below_0) + 1)
    assert network.nodes.named("X").table.rows[0, 0] == pytest.approx(first)


@pytest.mark.parametrize(
    ("fields", "equation", "words"),
    [
        (CONTINUOUS, "p (X |) = FDist (X, 5, 10)", "lacks Netica's function “FDist”"),
        (CONTINUOUS, "X () = k", "“k” is no parent"),
        ("states = (left, right);", "p (X |) = 0.8", "does not say of which state"),
        (INTERVALS, "p (X |) = NormalDist (X - 1, 0, 0.005) + UniformDist (X, 2, 4)", "too sharply"),
    ],
)
def test_a_refusal_names_its_cause(fields, equation, words):
    with pytest.raises(BayesError, match=words):
        network_of(dne(fields, "", equation))
