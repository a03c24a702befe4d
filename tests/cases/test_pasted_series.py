import pytest

from bayesgui.cases.pasted.cells import cell_text, completed, read_cell
from bayesgui.cases.pasted.readings import read_series, told_apart
from bayesgui.errors import BayesError
from bayesgui.model import Finding, FindingKind, Node
from bayesgui.model.ranges import Range
from bayesgui.model.timeline import drawn_id, step_of
from tests.support.time_models import cohort, tracking, umbrella

UMBRELLA = umbrella()
TRACKING = tracking(5)
SEEN = "Umbrella 0 yes, Umbrella 1 yes, Umbrella 3 no"
READ = "Reading 0 0.5, Reading 1 -2.5, Reading 3 1200"


def read(text, network=UMBRELLA, row=1, step=0):
    texts = []
    for reading in read_series(text, network.nodes, row, step):
        found = [(network.nodes[drawn_id(key)], step_of(key), each) for key, each in reading.entered.items()]
        words = (f"{node.name} {at} {each.value or cell_text(node, each)}" for node, at, each in found)
        texts.append(", ".join(word.removesuffix(".0") for word in words))
    return texts


@pytest.mark.parametrize(
    "text",
    [
        "yes\nyes\n\nno\n",
        "YES\t Yes \t\tno\r\n",
        "Umbrella\r\nTRUE\r\ny\r\nNA\r\n0\r\n\r\n",
        "umbrella\tyes\tyes\t-\tno",
        "\ufeffMy diary\n\nDay\tUMBRELLA\n0\tyes\n\n1\tyes\n3\tno\nSource: me",
        "Umbrella\n\nUmbrella,days\nno,3\nyes,1\nyes,0",
        "Diary\t\t\t\n\tday 0\tday 1\tday 3\nRain\t\t\t\nUmbrella\tyes\tyes\tno",
        ";Umbrella\n0;yes\n1;yes\n2;\n3;no",
        "0\tyes\n1\tyes\n3\tno",
        "Date\tUmbrella\n2024-02-28\tyes\n2024-02-29\tyes\n2024-03-02\tno",
        "Seen on\tUmbrella\n28 Feb 2024\tyes\n29/02/2024\tyes\n2.3.24\tno",
        "Seen on\tUmbrella\n28-Feb\tyes\n29-Feb\tyes\n02-Mar\tno",
        "Visit\tUmbrella\nBaseline\tyes\nDay 1\tyes\n3 days\tno",
    ],
)
def test_a_series_reads_the_same_however_it_is_laid_out(text):
    assert read(text) == [SEEN]
    assert not read_series(text, UMBRELLA.nodes, 1)[0].doubt


@pytest.mark.parametrize(
    "text",
    [
        "0.5\n-2.5\n\n1,200",
        "Reading\n0,5\n−2,5\n\n1.200",
        "t;Reading\n0;0,5\n1;-2,5\n3;1200",
        'step,Reading\n0,0.5\n1,-2.5\n3,"1,200"',
        "Time\tReading\n0.0\t0.5\n0.25\t-2.5\n0.75\t1200",
    ],
)
def test_numbers_are_read_in_the_notation_that_they_show(text):
    assert read(text, TRACKING) == [READ]


@pytest.mark.parametrize(
    ("text", "first", "second", "reply"),
    [
        ("Day\tRain\n1\tyes\n2\tno", "Rain 1 yes, Rain 2 no", "Rain 0 yes, Rain 1 no", "“1” is day 0"),
        ("Year\tRain\n2020\tyes", "Rain 2020 yes", "Rain 0 yes", "“2020” is day 0"),
        (
            "Date\tRain\n1/2/24\tyes\n3/2/24\tno",
            "Rain 0 yes, Rain 2 no",
            "Rain 0 yes, Rain 60 no",
            "The month",
        ),
        ("yes\nno", "Rain 0 yes, Rain 1 no", "Rain 0 yes, Umbrella 0 no", "Steps go across, for Rain and"),
        (
            "Rain\tUmbrella\nno\n\n\tyes",
            "Rain 0 no, Umbrella 2 yes",
            "Rain 0 no, Umbrella 1 yes",
            "An empty row",
        ),
    ],
)
def test_two_readings_that_fit_are_both_given(text, first, second, reply):
    assert read(text, row=0) == [first, second]
    assert told_apart(read_series(text, UMBRELLA.nodes))[1].startswith(reply)


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Rain\tUmbrela\nyes\tno", "no node for “Umbrela”, which would be left out. Did you mean “Umbrella”"),
        (
            "Brolly\nyes\nno\nno",
            "“Brolly”, so that would be left out as a heading. The rest would go to Umbrella",
        ),
        ("Day\tRain\nMon\tyes\nWed\tno", "the order alone would count"),
        ("Day\tRain\n2\tyes\n0\tno\n3\tno", "not in order"),
    ],
)
def test_what_is_left_out_or_assumed_is_asked_about(text, doubt):
    (reading,) = read_series(text, UMBRELLA.nodes, 1)
    assert doubt in reading.doubt


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "Day\tUmbrella\n0\tyes\n1\tmaybe",
            "Row 3, column 2: “maybe” is no state of Umbrella, which has yes and no.",
        ),
        ("Umbrella\tyes\tno\tmaybe", "Row 1, column 4: “maybe”"),
        ("Day,Umbrella\n0,maybe", "Row 2, column 2: “maybe”"),
        ("Day\tRain\n0\tyes\n0\tno", "“0” comes twice"),
        ("Day\tRain\n0\tyes\nTotal\tno", "Row 3, column 1: “Total” is no time"),
        ("Date\tRain\n2024-01-01 08:00\tyes\n2024-01-01 09:00\tno", "A step is one day, so"),
        ("Rain\train\nyes\tno", "Rain is in the table twice"),
        ("yes\tno\tno\nno\tno\tno\nno", "only 1 node from Umbrella down"),
        (" \n", "holds no findings"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(BayesError) as refusal:
        read(text)
    assert cause in str(refusal.value)


def test_dates_a_little_off_go_to_the_nearest_step_once_the_user_agrees():
    text = "Seen\tRain\n2024-01-01 09:00\tyes\n2024-01-02 08:30\tno\n2024-01-04 11:00\tyes"
    assert read(text) == ["Rain 0 yes, Rain 1 no, Rain 3 yes"]
    assert read_series(text, UMBRELLA.nodes)[0].doubt == "Each date would go to the nearest day."


def test_a_paste_without_times_starts_at_the_current_step():
    assert read("Rain\nyes\nno", step=4) == ["Rain 4 yes, Rain 5 no"]


def test_every_kind_of_finding_reads_back_from_its_text():
    health = cohort().nodes.named("Health")
    reading = TRACKING.nodes.named("Reading")
    findings = [
        (health, Finding.of_state(health, 1, FindingKind.INTERVENTION)),
        (health, Finding.ruling_out(health, [2])),
        (health, Finding.likelihood(health, [0.2, 0.7, 0])),
        (health, Finding.forcing(health, [0.25, 0.75, 0])),
        (reading, Finding.of_value(reading, -1234.5, FindingKind.INTERVENTION)),
        (reading, Finding.of_range(reading, Range(-3, 2.5))),
    ]
    for node, finding in findings:
        assert read_cell(node, cell_text(node, finding)) == finding


def test_a_state_comes_before_a_mark_for_blank_and_completion_never_guesses():
    node = Node("Pain", ("none", "mild", "moderate", "NA"))
    assert [read_cell(node, text).state for text in ("None", "NA")] == [0, 3]
    assert [completed(node, text) for text in ("m", "Mo")] == ["m", "moderate"]
