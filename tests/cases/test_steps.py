"""Finding each row's subject and step."""

import pytest

import bayesgui
from bayesgui import AmbiguousCases, BayesError
from bayesgui.cases.matching import match
from bayesgui.cases.options import Options
from bayesgui.cli import main
from bayesgui.model import Node
from bayesgui.model.edits.time import set_timeline
from tests.support.cases import matched, table
from tests.support.time_models import umbrella

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
MODEL = set_timeline(umbrella(), step_name="step").with_nodes(Node("Town", ("east", "west")))


@pytest.fixture
def read(tmp_path):
    def matching(columns, network=MODEL, **options):
        columns = {
            name: cells.split("|") if "|" in cells else cells.split() for name, cells in columns.items()
        }
        count = len(next(iter(columns.values())))
        (tmp_path / "s.csv").write_text(table(**columns, Rain=(["yes", "no", "no"] * count)[:count]))
        return matched(tmp_path / "s.csv", network.nodes, **options)

    return matching


def steps(matching):
    matching.cases()
    return matching.layout.steps.steps.tolist()


@pytest.mark.parametrize(
    "cells",
    [
        "3 0 1 4",
        "2004 2001 2002 2005",
        "1.5 0 0.5 2",
        "2020.25 2020 2020.083 2020.333",
        "2024-03-01 2024-02-27 2024-02-28 2024-03-02",
        "2024-01-22 2024-01-01 2024-01-08 2024-01-29",
        "2024-04-30 2024-01-31 2024-02-29 2024-05-31",
        "2024-02 2023-11 2023-12 2024-03",
        "202402 202311 202312 202403",
        "20240202 20240130 20240131 20240203",
        "Feb 2024|Nov 2023|December 2023|Mar 2024",
        "2 Feb 2024|30-Jan-24|January 31st 2024|3 Feb 2024",
        "02/02/2024 30/01/2024 31/01/2024 03/02/2024",
        "2/2/24 1/30/24 1/31/24 2/3/24",
        "01.04.2024 01.01.2024 01.02.2024 01.05.2024",
        "2024Q2 2023Q3 2023Q4 2024Q3",
        "2024-W02 2023-W51 2023-W52 2024-W03",
        "2024-01-02 01:00:00|2024-01-01 22:00:00|2024-01-01 23:00:00|2024-01-02 02:00:00",
        "1:00 PM|11:30 AM|12:00 PM|1:30 PM",
        "Week 11|Week 8|Week 9|Week 12",
        "wk3|Baseline|1 week|4",
        "Visit 4|baseline|visit 2|V5",
        "Month 6|Baseline|Month 2|Month 8",
        "Fri 2 Feb 2024|Tuesday 30/01/2024|31 Jan 2024 (Wed)|2024-02-03",
        "2024-02-02 45321 2024-01-31 2024-02-03",
    ],
)
def test_times_of_every_kind_give_steps_and_a_missing_one_is_blank(read, cells):
    matching = read({"time": cells})
    assert steps(matching) == [3, 0, 1, 4]
    rain = matching.series(MODEL.nodes).cases.columns[MODEL.nodes.named("Rain").id]
    assert rain.tolist() == [1, 1, -1, 0, 0]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Cow": "a b a b", "Day": "1 1 2 2"}, [0, 0, 1, 1]),
        ({"id": "1 2 3 4", "Cow": "a b a b", "Day": "1 1 2 2"}, [0, 0, 1, 1]),
        ({"Patient": "a A b b", "Seen": "2020-01-01 2020-01-02 2021-05-06 2021-05-07"}, [0, 1, 0, 1]),
        ({"Day": "1 2 3 4", "Date": "2020-01-01 2020-01-02 2020-01-03 2020-01-04"}, [0, 1, 2, 3]),
        ({"Year": "2020 2020 2021 2021", "Month": "11 12 1 3"}, [0, 1, 2, 4]),
        ({"Month": "Dec Jan Feb", "Year": "2020 2021 2021"}, [0, 1, 2]),
        ({"Year": "2020 2020 2021", "Quarter": "Q3 Q4 Q1"}, [0, 1, 2]),
        ({"Year": "2020 2020 2020", "Month": "2 2 3", "Day": "27 28 1"}, [0, 1, 3]),
        ({"Seen": "28-Feb 29-Feb 02-Mar"}, [0, 1, 3]),
        ({"Seen": "Jan 30|Jan 31|Feb 01|Feb 03"}, [0, 1, 2, 4]),
        ({"subject": "1 2 3", "t": "0 0 0"}, [0, 0, 0]),
    ],
)
def test_the_columns_are_found_where_only_one_reading_is_plausible(read, columns, expected):
    assert steps(read(columns)) == expected


@pytest.mark.parametrize(
    ("columns", "question", "readings"),
    [
        ({"x": "5 4 6"}, "no column is named as the time", [[1, 0, 2], [0, 1, 2]]),
        (
            {"Year": "1 2 3", "Visit": "3 2 1"},
            "Which column gives the time",
            [[0, 1, 2], [2, 1, 0], [0, 1, 2]],
        ),
        ({"t": "0 2 4 6 7"}, "not evenly spaced", [[0, 2, 4, 6, 7], [0, 1, 2, 3, 4]]),
        ({"t": "0 10 21 40"}, "not evenly spaced", [[0, 10, 21, 40], [0, 1, 2, 4], [0, 1, 2, 3]]),
        ({"t": "2001 2002 2003 2104"}, "not evenly spaced", [[0, 1, 2, 103], [0, 1, 2, 3]]),
        ({"t": "1/2/2020 2/2/2020 2/3/2020"}, "day or the month come first", None),
        ({"id": "a a b b", "t": "0 1 1 2"}, "Where does a series start", [[0, 1, 0, 1], [0, 1, 1, 2]]),
        ({"Cow": "a a b b", "t": "1 2 3 4"}, "its subject", [[0, 1, 0, 1], [0, 1, 2, 3]]),
        ({"p": "a b a b", "q": "c d d c", "t": "1 1 2 2"}, "its subject", None),
    ],
)
def test_a_doubt_is_a_question_whose_replies_settle_it(read, columns, question, readings):
    matching = read(columns)
    (asked,) = matching.ambiguities
    assert question in asked.question
    answered = [matching.answered(MODEL.nodes, reply.options) for reply in asked.replies]
    assert all(each.question != asked.question for reading in answered for each in reading.ambiguities)
    if readings:
        settled = [
            each.answered(MODEL.nodes, Options(start="own")) if each.problem() else each for each in answered
        ]
        assert list(map(steps, settled)) == readings


@pytest.mark.parametrize("later", ["13/03/2024 14/03/2024", "3/13/2024 3/14/2024"])
def test_dates_that_a_spreadsheet_has_swapped_can_be_swapped_back(read, later):
    matching = read({"date": f"2024-10-03 2024-12-03 {later}"})
    swap_back, keep = matching.ambiguities[0].replies
    assert swap_back.effect == "Line 2 is day 10 of month 3."
    assert steps(matching.answered(MODEL.nodes, swap_back.options)) == [0, 2, 3, 4]
    kept = matching.answered(MODEL.nodes, keep.options)
    assert steps(kept.answered(MODEL.nodes, Options(step="rows"))) == [2, 3, 0, 1]


def test_sound_dates_are_not_swapped_by_an_earlier_answer(read):
    assert steps(read({"date": "2024-03-01 2024-03-02 2024-03-04"}, dates="swapped")) == [0, 1, 3]


def test_a_very_long_gap_is_named_with_its_lines(read):
    remarks = read({"t": "2001 2002 2003 2104"}, step="1").remarks
    assert "The longest gap is 101 steps, between “2003” on line 4 and “2104” on line 5." in remarks


def test_numbered_subjects_fill_down_and_never_get_the_cells_of_the_one_above(tmp_path):
    rows = [f"{100 + 3 * number},{f'town {number}' * (number != 1)},0\n,,1\n,,2\n" for number in range(15)]
    (tmp_path / "s.csv").write_text("Cow,Town,Day\n" + "".join(rows))
    assert "In Cow and Town, does an empty cell" in matched(tmp_path / "s.csv").ambiguities[0].question
    cow, town, _ = matched(tmp_path / "s.csv", fill_down=True).records.columns
    assert [cow.cell(row) for row in (2, 5, 8)] == ["100", "103", "106"]
    assert [town.cell(row) for row in (2, 3, 5, 8)] == ["town 0", "", "", "town 2"]


def test_a_row_entered_twice_does_not_hide_the_offer_of_a_time_model(tmp_path):
    rows = [f"p{number},{10 * number + day}\n" for number in range(20) for day in range(3)]
    (tmp_path / "s.csv").write_text("Patient,Day\n" + "".join([*rows, rows[5]]))
    assert matched(tmp_path / "s.csv").likely_time == "Day"


def test_dates_that_disagree_with_the_name_of_a_step_are_asked_about(read):
    columns = {"date": "2024-01-01 2024-01-08 2024-01-15"}
    assert "called “day”, but the times in date are 1 week apart" in str(read(columns, umbrella()).problem())
    assert steps(read(columns, umbrella(), step="1 day")) == [0, 7, 14]
    assert steps(read(columns, umbrella(), step="week")) == [0, 1, 2]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"t": "1 2 2"}, "lines 3 and 4 have the same t, “2”, and no column tells their subjects apart"),
        ({"id": "a b b", "t": "1 2 2"}, "lines 3 and 4 have the same t, “2”, and the same subject"),
        ({"t": "1 _ 3"}, "line 3: t is blank"),
        ({"t": "1 soon 3 4"}, "line 3: in t, “soon” is not a time"),
        ({"t": "2023-02-27 2023-02-29 2023-02-28"}, "line 3: in t, “2023-02-29” is not a time"),
        ({"t": "30-Dec 31-Dec 01-Jan"}, "no year.*“01-Jan” on line 4 and “30-Dec” on line 2"),
        ({"t": "Week 1|Week 2|Month 3"}, "“Week 1” is not a time"),
        ({"id": "a a _ b b", "t": "1 2 3 1 2"}, "line 4: id is blank"),
        (
            {"id": "a a a b", "t": "1 2 3 1", "Town": "east _ west west"},
            "“Town” is not at every step.* for id “a”, Town is “east” on line 2 and “west” on line 4",
        ),
    ],
)
def test_rows_that_make_no_series_are_refused_with_the_cause(read, columns, message):
    with pytest.raises(BayesError, match=message):
        read(columns).cases()


def test_the_command_line_names_the_option_and_the_network_keeps_the_answer(read, tmp_path, capsys):
    path = read({"x": "0 2 4 6 7", "y": "a a a a a"}).records.path
    bayesgui.save(MODEL, model := tmp_path / "model.bayesgui")
    words = ["learn", str(path), "--network", str(model), "-o", str(out := tmp_path / "out.bayesgui")]
    assert main(words) and "--time x" in capsys.readouterr().err
    assert main([*words, "--time", "x"]) and "--step rows" in capsys.readouterr().err
    assert not main([*words, "--time", "x", "--subject", "y", "--step", "rows"])
    learned = bayesgui.load(out)
    again = match(
        read({"x": "0 9 10", "y": "a a b"}).records, learned.nodes, learned.provenance.columns, Options()
    )
    assert steps(again) == [0, 1, 0]
    with pytest.raises(AmbiguousCases, match="time='x'"):
        bayesgui.learn(path, MODEL)


def panel(subject="Machine", time="Date", times=None, names=("P-1", "P-2", "P-3")):
    times = times or [f"2024-01-{day:02}" for day in (22, 1, 8, 15)]
    rows = [(name, at) for at in times for name in names][:-1]
    return {subject: "|".join(name for name, _ in rows), time: "|".join(at for _, at in rows)}


@pytest.mark.parametrize(
    ("columns", "time"),
    [
        (panel(), "Date"),
        (panel("Pump", "Inspected", names=("7", "12", "40")), "Inspected"),
        (panel("Ward", "Week no.", ["3", "1", "2", "5"]), "Week no."),
        (panel("Calf", "Weighing", ["1", "2", "3", "4"]), "Weighing"),
        (panel("Farm", "Crop", ["oats", "rye", "wheat", "maize"]), ""),
        ({"Sex": "f f m m f f m m", "Year": "2001 2001 2002 2002 2003 2003 2001 2002"}, ""),
    ],
)
def test_series_are_offered_by_the_shape_of_the_rows_and_not_the_name_of_the_subject(read, columns, time):
    assert read(columns, bayesgui.Network()).likely_time == time


def test_a_row_entered_twice_does_not_hide_the_series_and_is_named(read):
    columns = panel("Ward", "Week", [str(week) for week in range(20)])
    columns = {name: f"{cells}|{cells.split('|')[0]}" for name, cells in columns.items()}
    assert read(columns, bayesgui.Network()).likely_time == "Week"
    with pytest.raises(BayesError, match="lines 2 and 61 have the same Week, “0”, and the same subject"):
        read(columns, bayesgui.Network(), time="Week").cases()


def test_subjects_in_mixed_case_need_no_question_and_the_column_names_the_step(read):
    columns = {"Ward": "Ash ASH Ash Elm elm ELM", "Week no.": "1 2 3 3 2 1"}
    matching = read(columns, bayesgui.Network(), time="Week no.")
    assert steps(matching) == [0, 1, 2, 2, 1, 0]
    assert matching.layout.steps.unit == "week"
    assert "The model counts from 0, so a 1 in Week no. is its week 0." in matching.remarks


@pytest.mark.parametrize(
    ("name", "cells", "is_node"),
    [
        ("Seen", ["ok"] * 70 + [f"see ticket {number}" for number in range(30)], False),
        ("Comments", ["audit", "late"] * 5 + ["_"] * 90, False),
        ("County", [f"county {letter}{letter}" for letter in "abcdefghijklmnopqrstuvwxy"] * 4, True),
    ],
)
def test_free_text_makes_no_node(read, name, cells, is_node):
    matching = read({name: "|".join(cells)}, bayesgui.Network())
    assert (matching.uses[0].node is not None) == is_node
