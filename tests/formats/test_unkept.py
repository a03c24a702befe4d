"""Whatever an author entered and an import does not keep is named, and what a tool writes unasked is not."""

import pytest

from bayesgui import formats
from bayesgui.cli import main
from bayesgui.formats.unkept import LAYOUT
from tests.formats.test_readers import SAMPLES, edited
from tests.support.networks import example

NODE = 'label = "";'
NET = "node_size = (80 40);"


def more_losses(kind, old, new):
    plain, changed = (formats.read_text(text) for text in (SAMPLES[kind], edited(kind, old, new)))
    assert set(changed.losses) - {f"{LAYOUT}."} <= set(changed.remarks)
    return " ".join(each for each in changed.losses if each not in plain.losses)


@pytest.mark.parametrize(
    ("kind", "old", "new", "words"),
    [
        ("net", NODE, 'Pipe_Bore = "12";', "“Pipe_Bore” is left out: Hose."),
        ("net", NODE, 'HR_Novelty = "1";', "“HR_Novelty” is left out: Hose."),
        ("net", NODE, 'HR_Group = "2";', "Groups of nodes are left out: Hose."),
        ("net", NODE, 'HR_State_1 = "Tap shut";', "move into the node's notes: Hose."),
        ("net", NET, 'Author = "Ann";', "“Author” is left out."),
        ("net", "data = (2 3);", "data = (2 3); fading = 0.9;", "Fading factors are left out: Hose."),
        (
            "net",
            "potential (Sky)",
            'decision D { states = ("a" "b"); } potential (D) { data = (0 1); } potential (Sky)',
            "worked out anew: D.",
        ),
        ("pgmx", "</States>", "</States><Unit>lux</Unit>", "Units are left out: Sky, Hose and Lawn."),
        ("dag", "dag {", 'dag { graph [label="Mine"]', "Attributes of the graph are left out: label."),
    ],
)
def test_what_an_author_entered_is_named(kind, old, new, words):
    assert words in more_losses(kind, old, new)


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("net", NET, 'HR_Grid_X = "10"; HR_Monitor_InitSD = "2"; HR_Groups_GroupNames = "";'),
        ("net", NODE, 'HR_Group = "0"; HR_LinkMode = "[Lawn:0]"; HR_State_0 = ""; ID = "Hose";'),
    ],
)
def test_what_a_tool_writes_unasked_is_not(kind, old, new):
    assert more_losses(kind, old, new) == ""


def test_many_unknown_attributes_are_all_named_in_a_few_sentences():
    losses = more_losses("net", NODE, " ".join(f'Tag{i}_ = "x";' for i in range(30)))
    assert all(f"Tag{i}_" in losses for i in range(30)) and losses.count("left out") == 9


@pytest.mark.parametrize("extension", [".net"])
def test_our_own_exports_lose_nothing_on_the_way_back(extension):
    assert not formats.read_text(formats.written(example("outdoor-concert"), extension)[0]).losses


@pytest.mark.parametrize("kind", ["net", "bif", "xmlbif"])
def test_a_round_trip_says_that_nodes_move(kind, tmp_path, capsys):
    (source := tmp_path / f"in.{kind}").write_text(SAMPLES[kind])
    assert main(["convert", str(source), str(tmp_path / f"out.{kind}")]) == 0
    assert capsys.readouterr().err.count(LAYOUT) == 1
