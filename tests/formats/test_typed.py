import numpy as np
import pytest

from bayesgui import BayesError
from bayesgui.formats.typed import parse_number, parse_probability, parse_real, parse_reals, parse_signed
from bayesgui.wording import amount, exact, figure


@pytest.mark.parametrize(
    "text", ["0.25", "0,25", "25%", " 25 % ", "1/4", ".25", "2.5e-1", "0,250", "0.250", "25,000%", "25.000%"]
)
def test_ways_to_type_a_quarter(text, any_locale):
    assert parse_probability(text) == parse_number(text) == 0.25


def test_a_probability_has_no_thousands(any_locale):
    assert parse_probability("1.000") == parse_probability("1,000") == 1
    for text in ("1,250", "1.250"):
        with pytest.raises(BayesError, match=f"“{text}” is more than 1"):
            parse_probability(text)


def test_one_in_a_thousand(set_locale):
    for locale, text in (("en_US", "1/1,000"), ("de_DE", "1/1.000"), ("fr_FR", "1 / 1 000")):
        set_locale(locale)
        assert parse_probability(text) == 0.001


@pytest.mark.parametrize("text", ["", "a", "-0.2", "1/0", "nan", "1e999", "0.2.5", "1_0", "__import__('os')"])
def test_what_is_no_probability(text):
    for parse in (parse_probability, parse_number):
        with pytest.raises(BayesError):
            parse(text)


@pytest.mark.parametrize(
    ("locale", "text", "number", "shown"),
    [
        ("C", "-85,000", -85000, "-85,000"),
        ("en_US", "−1,234,567.5", -1234567.5, "-1,234,567.5"),
        ("en_US", "65.000", 65, "65"),
        ("en_US", "2,5", 2.5, "2.5"),
        ("en_US", "0,125", 0.125, "0.125"),
        ("de_DE", "-85.000", -85000, "-85.000"),
        ("de_DE", "65,000", 65, "65"),
        ("de_DE", "2.5", 2.5, "2,5"),
        ("de_DE", "1,234,567.5", 1234567.5, "1.234.567,5"),
        ("fr_FR", "-85 000,5", -85000.5, "-85\u202f000,5"),
        ("fr_FR", "65,000", 65, "65"),
        ("en_IN", "12,34,567", 1234567, "12,34,567"),
        ("ar_EG", "\u0661\u066c\u0662\u0660\u0660\u066b\u0665", 1200.5, "1,200.5"),
    ],
)
def test_an_amount_is_read_and_shown_by_the_locale(set_locale, locale, text, number, shown):
    set_locale(locale)
    assert parse_signed(text) == parse_real(text) == number
    assert exact(number) == shown


@pytest.mark.parametrize("locale", ["C", "en_US", "de_DE", "fr_FR", "de_CH", "en_IN", "sv_SE", "es_ES"])
def test_what_is_shown_reads_back(set_locale, locale):
    set_locale(locale)
    rng = np.random.default_rng(0)
    numbers = [round(rng.normal() * 10.0 ** rng.integers(-6, 13), rng.integers(9)) for _ in range(300)]
    for number in numbers:
        assert parse_signed(exact(number)) == parse_real(exact(number)) == number
        for rounded in (figure, amount):
            assert parse_signed(rounded(number)) == pytest.approx(number, rel=5e-4)
    for parting in (";  ", "  "):
        assert list(parse_reals(parting.join(map(exact, numbers)))) == numbers


def test_a_mark_that_the_locale_does_not_use_is_not_guessed_at(set_locale):
    set_locale("fr_FR")
    with pytest.raises(BayesError, match=r"“-85\.000” could mean -85 or -85\s000"):
        parse_signed("-85.000")


@pytest.mark.parametrize(
    "text", ["-85,00,0", "1,200 350", "-1e20", "minus eighty-five thousand pounds, give or take a little"]
)
def test_a_refusal_quotes_all_that_was_typed(text):
    with pytest.raises(BayesError, match=f"“{text}”"):
        parse_signed(text)


@pytest.mark.parametrize(
    "text",
    ["13.9, 17.5, 14.1", "13.9,17.5,14.1", "13,9; 17,5; 14,1", "13,9 17,5\n14,1\n", "13,9, 17,5, 14,1"],
)
def test_measurements_as_people_type_them(text, any_locale):
    assert parse_reals(text) == (13.9, 17.5, 14.1)


@pytest.mark.parametrize(
    ("locale", "text"),
    [
        ("en_US", "120 1,250.5 3,000"),
        ("en_US", "120, 1,250.5, 3,000"),
        ("de_DE", "120 1.250,5 3.000"),
        ("fr_FR", "120; 1 250,5; 3 000"),
    ],
)
def test_grouped_measurements(set_locale, locale, text):
    set_locale(locale)
    assert parse_reals(text) == (120, 1250.5, 3000)


@pytest.mark.parametrize(
    "text", ["1,2,3", "1.500,2", "1,250.5,1,300.5", "0 1 000 2 000", "nan", "inf", "heavy"]
)
def test_unclear_measurements(text):
    with pytest.raises(BayesError):
        parse_reals(text)
