import pytest

from bayesgui import BayesError
from bayesgui.formats.spreadsheet import labelled_rows, pasted_rows, to_text
from bayesgui.model import Node, Nodes, Table

SKY = Node("Sky", ("clear", "grey", "=black"), table=Table.uniform([3]))
LAWN = Node("Lawn", ("wet", "dry"), (SKY.id,), Table([[0.1, 0.9], [0.4, 0.6], [0.75, 0.25]]))
NODES = Nodes([SKY, LAWN])


def paste(text, corner=(0, 0)):
    rows, values = pasted_rows(text, NODES, LAWN, corner)
    return dict(zip(rows, values.tolist(), strict=True))


@pytest.mark.parametrize(
    "text",
    [
        to_text(labelled_rows(NODES, LAWN)),
        to_text(labelled_rows(NODES, LAWN), ","),
        to_text(zip(*labelled_rows(NODES, LAWN), strict=True)),
        "0.1\t0.9\r\n0.4\t0.6\r\n\r\n0.75\t0.25\r\n",
        "\t10%\t90%\n\t40%\t60%\n\t75%\t25%",
        "0,1;0,9\n0,4;0,6\n0,75;0,25",
        "0.1,0.9\n0.4, 0.6\n0.75 0.25",
        "My table\n\nSKY\tDry\tWet\tsum\nGrey\t.6\t.4\t1\n=black\t.25\t.75\t1\nclear\t.9\t.1\t1",
        "\twet\tdry\ngrey\t.4\t.6\n=black\t.75\t.25\nclear\t.1\t.9",
        "dry\twet\n.9\t.1\n.6\t.4\n.25\t.75",
    ],
)
def test_a_table_as_people_copy_it(text):
    assert paste(text, corner=(1, 1)) == dict(enumerate(LAWN.table.rows.tolist()))


def test_a_block_goes_at_the_cursor():
    assert paste("0.2\n0.3", corner=(1, 1)) == {1: [0.4, 0.2], 2: [0.75, 0.3]}


def test_states_named_like_numbers_are_not_mistaken_for_a_header():
    bit = Node("Bit", ("0", "1"), (SKY.id,), Table.uniform([3, 2]))
    assert pasted_rows("1\t0\n0\t1\n.2\t.8", Nodes([SKY, bit]), bit, (0, 0))[1].tolist() == [
        [1, 0],
        [0, 1],
        [0.2, 0.8],
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no numbers"),
        ("0.1\t0.2\t0.7", "does not fit"),
        ("0.1\t\n0.4\t0.6", "empty cell"),
        ("Sky\twet\tdry\ngray\t.4\t.6", "Did you mean “grey”"),
        ("Sky\twet\tdry\ngrey\t.4\t.6\ngrey\t.5\t.5", "twice"),
        ("wet\tdry\n.4\t.6", "all 3 rows"),
        ("1,200\t800", "could mean"),
    ],
)
def test_a_paste_that_is_unclear_is_refused(text, message):
    with pytest.raises(BayesError, match=message):
        paste(text)


def test_names_never_become_formulas():
    assert to_text([["=1+1", "@x", "plain", 0.5]]) == "'=1+1\t'@x\tplain\t0.5\n"
