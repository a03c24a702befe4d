"""How amounts are written in sentences, lists and CSV."""

import math

import numpy as np
from PySide6.QtWidgets import QLabel

from bayesgui.formats.per_cent import per_cent_figure
from bayesgui.formats.results import as_csv
from bayesgui.widgets.basics import label
from bayesgui.widgets.names import fitted
from bayesgui.wording import amount, amounts, probability_figure


def test_an_amount_has_four_digits_unless_it_takes_more_to_tell_two_apart():
    assert list(map(amount, (45.0847, -0.012345678, 168119.4))) == ["45.08", "−0.01235", "168,119"]
    assert amounts([9.39371, 9.39412, math.nan]) == ["9.3937", "9.3941", "–"]
    assert amounts([45.0847, 45.0847 + 1e-12, 3]) == ["45.08", "45.08", "3"]


def test_a_line_does_not_end_between_a_number_and_its_unit(application):
    text = "It is worth −1,022.5 k$"
    ours, plain = label(text), QLabel(text, wordWrap=True)
    for each in (ours, plain):
        each.resize(each.fontMetrics().horizontalAdvance(text) - 4, 60)
    plain.setText("It is worth\n−1,022.5 k$")
    assert ours.grab().toImage() == plain.grab().toImage() and ours.text() == text


def test_csv_drops_the_noise_of_floats_and_keeps_real_digits():
    row = [0.41000000000000003, np.float64(0.1) + 0.2, 1 / 3, 1 - 1e-13, 7, math.inf]
    assert as_csv([row]).strip("\ufeff\r\n") == "0.41,0.3,0.3333333333333333,0.9999999999999,7,inf"


def test_a_long_situation_keeps_its_start():
    text = "Steer when " + ", ".join(f"Sensor {number} = left" for number in range(9))
    assert fitted(text, [text], 40, len).startswith("Steer when Sensor 0 = left")


def test_a_number_next_to_one_is_short_and_never_passes_for_certain():
    chances = (1.0, 0.99994, 0.9999700123456789, 0.9999999970300297)
    assert [probability_figure(p, 4) for p in chances] == ["1", "0.9999", "0.99997001", "≈ 1"]
    assert [per_cent_figure(p, 4) for p in chances] == ["100%", "99.99%", "99.997001%", "≈ 100%"]
