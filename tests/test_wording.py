import math

import pytest

from bayesgui.wording import (
    amount,
    figure,
    from_logarithm,
    large_number,
    listed,
    percent_of,
    percentages,
    points,
    share,
    unused_name,
)


@pytest.mark.parametrize(
    ("distribution", "texts"),
    [
        ([1, 0], ["100%", "0%"]),
        ([1.0, 1e-300, 0], ["all but 1.0 in 10³⁰⁰", "1.0 in 10³⁰⁰", "0%"]),
        ([0.9996, 0.0004], ["99.960%", "0.040%"]),
        ([0.003268, 0.996732], ["0.33%", "99.67%"]),
        ([0.00004, 0.000001, 0.999959], ["0.0040%", "1.0 in a million", "99.9959%"]),
        ([3.2e-6, 1 - 3.2e-6], ["3.2 in a million", "all but 3.2 in a million"]),
        ([3.24e-7, 4.1e-11, 1.0], ["320 in a billion", "41 in a trillion", "all but 320 in a billion"]),
        ([0.00997, 0.99003], ["1.0%", "99.0%"]),
        ([9.97e-6, 1 - 9.97e-6], ["0.0010%", "99.9990%"]),
        ([0.5, 0.5], ["50.0%", "50.0%"]),
        ([0.847458, 0.152542], ["84.7%", "15.3%"]),
    ],
)
def test_only_the_impossible_reads_0_and_only_the_certain_100(distribution, texts):
    assert percentages(distribution) == texts


def test_numbers_beyond_a_float():
    assert from_logarithm(math.log(0.118)) == "0.118"
    assert from_logarithm(math.log(2.5) - 4000 * math.log(10)) == "2.50e-4000"
    assert large_number(10**5000 * 3) == "3.0×10⁵⁰⁰⁰" and large_number(10**13 - 1) == "1.0×10¹³"


def test_an_ordinary_amount_is_written_out():
    assert [figure(1_154_970.4), figure(1234.5, 3), figure(0.0123456, 3)] == ["1,154,970", "1,234", "0.0123"]
    assert [amount(-99_999.97), amount(2.5e12), amount(-0.0)] == ["−100,000", "2,500,000,000,000", "0"]
    assert from_logarithm(math.log(2_981_000), 3) == "2,981,000"


def test_lists_and_names():
    assert [listed("a"), listed("ab"), listed("abcde", most=3)] == ["a", "a and b", "a, b and 3 more"]
    assert unused_name("Test 2", {"Test 2", "Test 3"}) == "Test 4"


def test_a_tie_rounds_so_that_two_states_add_up():
    assert percentages([0.3625, 0.6374999999999998]) == ["36.2%", "63.8%"]


def test_one_probability_reads_as_it_does_among_its_states():
    assert percent_of([1.0, 2e-20, 1e-20], 0) == "all but 3.0 in 10²⁰"
    assert [share(p) for p in (0, 0.003268, 0.999959, 0.7 + 0.2 + 0.1)] == ["0%", "0.33%", "99.9959%", "100%"]


def test_a_real_change_never_reads_as_no_points():
    changes = (-0.256913, 0.0033, -4.1e-5, 3.2e-6, 3.2e-9, 1, 0)
    assert [points(change) for change in changes] == [
        "25.7",
        "0.33",
        "0.0041",
        "0.00032",
        "3.2×10⁻⁷",
        "100.0",
        "0",
    ]
