import pytest

from bayesgui import BayesError
from bayesgui.formats.typed import parse_number, parse_reals


@pytest.mark.parametrize("text", ["0.25", "0,25", "25%", " 25 % ", "1/4", ".25", "2.5e-1", "0,250"])
def test_ways_to_type_a_quarter(text):
    assert parse_number(text) == 0.25


@pytest.mark.parametrize(
    "text", ["", "a", "-0.2", "1/0", "nan", "1e999", "1,250", "0.2.5", "__import__('os')"]
)
def test_what_is_no_probability(text):
    with pytest.raises(BayesError):
        parse_number(text)


@pytest.mark.parametrize(
    "text",
    ["13.9, 17.5, 14.1", "13.9,17.5,14.1", "13,9; 17,5; 14,1", "13,9 17,5\n14,1\n", "13,9, 17,5, 14,1"],
)
def test_measurements_as_people_type_them(text):
    assert parse_reals(text) == (13.9, 17.5, 14.1)


@pytest.mark.parametrize("text", ["1,2,3", "1,250", "1,250.5 1,300.5", "nan", "heavy"])
def test_unclear_measurements(text):
    with pytest.raises(BayesError):
        parse_reals(text)
