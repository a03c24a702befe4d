"""Whatever an author entered and an import does not keep is named."""

import pytest

from bayesgui import BayesError, formats
from bayesgui.cli import main
from bayesgui.formats.unkept import LAYOUT
from tests.formats.test_readers import SAMPLES, edited


def more_losses(kind, old, new):
    plain, changed = (formats.read_text(text) for text in (SAMPLES[kind], edited(kind, old, new)))
    assert set(changed.losses) - {f"{LAYOUT}."} <= set(changed.remarks)
    return " ".join(each for each in changed.losses if each not in plain.losses)


@pytest.mark.parametrize(
    ("kind", "old", "new", "words"),
    [
        ("pgmx", "</States>", "</States><Unit>lux</Unit>", "Units are left out: Sky, Hose and Lawn."),
        ("dag", "dag {", 'dag { graph [label="Mine"]', "Attributes of the graph are left out: label."),
    ],
)
def test_what_an_author_entered_is_named(kind, old, new, words):
    assert words in more_losses(kind, old, new)


def test_many_unknown_attributes_are_all_named_in_a_few_sentences():
    losses = more_losses(
        "pgmx", "</States>", "</States>" + "".join(f"<Tag{i}_>x</Tag{i}_>" for i in range(30))
    )
    assert all(f"tag{i}_" in losses for i in range(30)) and losses.count("left out") == 9


@pytest.mark.parametrize("kind", ["bif", "xmlbif"])
def test_a_round_trip_says_that_nodes_move(kind, tmp_path, capsys):
    (source := tmp_path / f"in.{kind}").write_text(SAMPLES[kind])
    assert main(["convert", str(source), str(tmp_path / f"out.{kind}")]) == 0
    assert capsys.readouterr().err.count(LAYOUT) == 1


@pytest.mark.parametrize("field", ["title", "comment"])
def test_the_first_of_a_repeated_text_is_named(field):
    twice = f'node Hose {{ {field} = "One"; {field} = "Two";'
    opened = formats.read_text(edited("dne", "node Hose {", twice))
    for remarks in (opened.remarks, formats.written(opened.network, ".dne")[1]):
        assert "given twice, the first is left out: Hose." in " ".join(remarks)


@pytest.mark.parametrize(
    ("kind", "old", "first"),
    [
        ("dne", "center = (110, 10);", "center = (1, 2);"),
        ("net", "position = (110 90);", "position = (1 2);"),
        ("dsc", "position: (14000, 11000);", "position: (1, 2);"),
        ("dsc", "position: (14000, 11000);", 'name: "Pipe"; name: "Hose";'),
    ],
)
def test_the_first_of_a_repeated_position_or_name_is_named(kind, old, first):
    opened = formats.read_text(edited(kind, old, f"{first} {old}"))
    assert "given twice, the first is left out: Hose." in " ".join(opened.remarks)


@pytest.mark.parametrize(
    ("kind", "old", "new", "message"),
    [
        ("dsc", "default:", "default: 0.1, 0.9; default:", "gives “default” twice"),
        ("dne", "node Hose {", "node Hose { evidence = on; evidence = off;", "“evidence” is given twice"),
        ("dne", "node Hose {", 'node Hose { equation = "a"; equation = "b";', "“equation” is given twice"),
        ("dne", "node Hose {", 'node Hose { comment = "Long" units = "m";', "; is missing after “comment”"),
        ("dne", "node Hose {", 'node Hose { comment = "Long" user U1 {};', "; is missing after “comment”"),
        (
            "dne",
            "node Hose {",
            'node Hose { comment = "A \\\n b" units = "m";',
            "; is missing after “comment”",
        ),
        ("dne", "node Hose {", "node Hose { whenchanged = 12 visual V1 {};", "; is missing after"),
        ("net", "node Hose {", 'node Hose { HR_Desc = "Long" Age = "3";', "; is missing after “HR_Desc”"),
        ("xdsl", "</probabilities>", "</probabilities><probabilities>1</probabilities>", "is given twice"),
        ("xmlbif", "</TABLE>", "</TABLE><TABLE>1</TABLE>", "<table> is given twice"),
    ],
)
def test_a_file_that_could_be_read_two_ways_is_refused(kind, old, new, message):
    with pytest.raises(BayesError, match=message):
        formats.read_text(edited(kind, old, new))


def test_a_repeated_key_in_another_programs_json_is_refused():
    with pytest.raises(BayesError, match='"arcs" stands twice'):
        formats.read_text('{"nodes": ["A"], "arcs": [], "arcs": [], "cpds": {"A": {"coefficients": {}}}}')
