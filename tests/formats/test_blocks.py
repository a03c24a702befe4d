"""Blocks keep their source, cut at the places where a writer needs to take it apart."""

import pytest

from bayesgui.formats.syntax import blocks

TEXT = """// Top
bnet Wet {  // about the net
  // before
  Title = "a; // b" ;  // after
  node A { probs = (0.5, // row;
     0.5) ; user U1 { x = 1 } ; };  // end of A
  stray; /* two
  lines */ last = 2;;
  // before the brace
};
// Bottom
"""


def test_each_comment_stays_with_the_part_that_it_is_about():
    root = blocks.parse(TEXT, blocks.SLASH_COMMENTS)
    (net,) = root.parts
    title, node, stray, last = net.parts
    assert (net.lead, net.opening) == ("// Top\n", "bnet Wet {  // about the net")
    assert title == blocks.Statement("title", "\n  // before\n  ", 'Title = "a; // b" ;', "  // after")
    assert node.parts[0].words == "probs = (0.5, // row;\n     0.5) ;"
    assert node.items("probs") == ["0.5", "0.5"]
    assert node.parts[1].source == " user U1 { x = 1 } ;"
    assert node.closing == " };  // end of A"
    assert (stray.name, stray.trail, last.lead) == ("", "", " /* two\n  lines */ ")
    assert net.closing == ";\n  // before the brace\n};"
    assert root.closing == "\n// Bottom\n"
    assert net.lines["last"] == 8


@pytest.mark.parametrize("text", [TEXT, "", "a", "a { }", "a{b{};;c=1}x", "a { b = 1 // c\n}", "{};/* open"])
def test_the_parts_add_up_to_the_file(text):
    assert blocks.parse(text, blocks.SLASH_COMMENTS).source == text


def test_a_text_that_runs_over_lines_may_hold_an_equals_sign():
    (node,) = blocks.parse('node A { comment = "if a = 1 \\\n  then b = 2"; };', blocks.SLASH_COMMENTS).blocks
    assert node.text("comment") == "if a = 1 then b = 2"
