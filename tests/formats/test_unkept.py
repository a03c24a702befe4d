"""Whatever an author entered and an import does not keep is named."""

import pytest

from bayesgui import formats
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
