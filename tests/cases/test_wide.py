"""Sheets with a row for each subject and a column for each step."""

import pytest

import bayesgui
from bayesgui import AmbiguousCases, BayesError
from bayesgui.cli import main
from tests.support.cases import matched, meaning, table
from tests.support.time_models import umbrella

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def sheet(tmp_path):
    def write(columns):
        (tmp_path / "wide.csv").write_text(table(**columns))
        return tmp_path / "wide.csv"

    return write


@pytest.mark.parametrize(
    "heading",
    [
        "{} visit {}",
        "Week {1} {0}",
        "{} (month {})",
        "{}_t{}",
        "{}_{}",
        "{}{}",
        "Day{1}: {0}",
        "{} at {} wks",
    ],
)
def test_each_cell_goes_to_its_own_subject_and_step(sheet, heading):
    cells = {("Pain", 11): "c a", ("Pain", 9): "a b", ("Pain", 10): "b _"}
    cells |= {("Drug", 9): "x y", ("Drug", 10): "y y", ("Drug", 11): "y x"}
    path = sheet({"Sex": "f m", **{heading.format(*key): column for key, column in cells.items()}})
    assert matched(path).wide_step
    matching = matched(path, wide=True)
    assert meaning(matching) == {
        "Sex": list("fffmmm"),
        "Pain": ["a", "b", "c", "b", None, "a"],
        "Drug": list("xyyyyx"),
    }
    assert matching.layout.steps.subjects.tolist() == [0, 0, 0, 1, 1, 1]
    assert matching.layout.steps.steps.tolist() == [0, 1, 2, 0, 1, 2]


@pytest.mark.parametrize(
    "names",
    [
        "X1 X2 X3",
        "V1 V2 V3",
        "A_week1 A_week2 A_month1 A_month2",
        "PM10 PM25 CO2 NO2",
    ],
)
def test_numbers_that_need_not_be_times_bring_no_offer(sheet, names):
    assert not matched(sheet(dict.fromkeys(names.split(), "a b a"))).wide_step


@pytest.mark.parametrize(
    "header",
    [
        "Baseline pain,Pain wk 1,Pain wk 2,Sleep at baseline,Sleep wk 1,Sleep wk 2",
        "Pain baseline,Pain visit 2,Pain visit 3,Sleep baseline,Sleep visit 2,Sleep visit 3",
        "Pain,Pain,Pain,Sleep,Sleep,Sleep",
        "Pain,,,Sleep,,\nWeek 1,Week 2,Week 3,Week 1,Week 2,Week 3",
        "Week 1,Week 2,Week 3,Week 1,Week 2,Week 3\nPain,Pain,Pain,Sleep,Sleep,Sleep",
    ],
)
def test_a_baseline_or_a_header_of_two_rows_gives_the_same_steps(tmp_path, header):
    (tmp_path / "wide.csv").write_text(header + "\n" + "a,b,c,x,y,y\nb,b,a,y,x,y\n" * 20)
    matching = matched(tmp_path / "wide.csv", wide=True)
    first_six = {name: "".join(cells[:6]) for name, cells in meaning(matching).items()}
    assert first_six == {"Pain": "abcbba", "Sleep": "xyyyxy"}
    assert matching.series_in_words() == "40 series of 3 steps"


@pytest.mark.parametrize(
    "names", ["2021 2019 2022", "15/01/2024 01/01/2024 22/01/2024", "Feb-24 Dec-23 Mar-24"]
)
def test_headings_may_be_the_times_themselves(sheet, names):
    path = sheet({"Pump": "p q r", **dict(zip(names.split(), ["a b a", "b b a", "c a c"], strict=True))})
    matching = matched(path, wide=True)
    assert meaning(matching) == {"Value": list("abcbbaaac")}
    assert matching.layout.steps.steps.tolist() == [2, 0, 3] * 3


def test_a_repeated_heading_or_a_summary_makes_no_further_step(tmp_path):
    path = tmp_path / "wide.csv"
    path.write_text("Pain day 1,Pain day 2,Pain day 1,Pain day 2,Pain\n" + "a,b,x,y,m\nb,a,y,y,n\n" * 9)
    matching = matched(path, wide=True)
    first_two = {name: "".join(cells[:2]) for name, cells in meaning(matching).items()}
    assert first_two == {"Pain": "ab", "Pain again": "xy", "Pain 2": "mm"}
    assert matching.series_in_words() == "18 series of 2 steps"


def test_names_make_no_nodes_and_a_missing_column_is_blank(sheet):
    columns = {"Name": "Ann Bob Cy", "ID": "7 3 9", "HbA1c week 1": "a b a", "HbA1c week 2": "b b a"}
    columns |= {"Diet week 2": "x y y", "Diet week 3": "y y x"}
    assert meaning(matched(sheet(columns), wide=True)) == {
        "HbA1c": ["a", "b", None, "b", "b", None, "a", "a", None],
        "Diet": [None, "x", "y", None, "y", "y", None, "y", "x"],
    }
    with pytest.raises(BayesError, match="No columns are the steps of one thing"):
        matched(sheet({"A": "a b", "B": "b a"}), wide=True)


def test_a_time_model_asks_and_the_saved_network_remembers(sheet, tmp_path):
    path = sheet({"Rain": "yes yes no", "Rain_1": "yes no no", "Rain_2": "yes no yes"})
    with pytest.raises(AmbiguousCases, match=r"Are Rain, Rain_1 and Rain_2 the steps of Rain.*wide=True"):
        bayesgui.learn(path, umbrella())
    bayesgui.save(umbrella(), model := tmp_path / "model.bayesgui")
    main(["learn", str(path), "--network", str(model), "--wide", "-o", str(model)])
    again = bayesgui.learn(path, bayesgui.load(model))
    assert again.nodes.named("Rain").later[0].definition.cases.tolist() == [3, 3]


def test_a_date_beside_the_steps_is_not_taken_for_the_time(sheet):
    path = sheet(
        {"Born": "2001-01-01 2001-01-02 2001-01-03", "Rain": "yes yes no", "Rain day 1": "yes no no"}
    )
    (asked,) = matched(path, umbrella().nodes).ambiguities
    assert asked.question == "Are Rain and Rain day 1 the steps of Rain?"
    assert matched(path, umbrella().nodes, wide=True).series_in_words() == "3 series of 2 steps"
    assert matched(path, umbrella().nodes, wide=False).series_in_words() == "1 series of 3 steps"


def test_steps_that_name_no_node_are_asked_about_if_no_column_is_the_time(sheet):
    path = sheet({"Umbrella": "yes no no", "Day 1": "yes yes no", "Day 2": "yes no no"})
    assert (
        matched(path, umbrella().nodes).ambiguities[0].question
        == "Are Day 1 and Day 2 the steps of one node?"
    )


def test_numbered_sensors_beside_a_time_are_no_steps(sheet):
    matching = matched(
        sheet({"Hour": "1 2 3", **dict.fromkeys(["Flow 1", "Flow 2", "Heat 1", "Heat 2"], "a b a")})
    )
    assert (matching.wide_step, matching.likely_time) == ("", "Hour")
