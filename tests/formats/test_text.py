"""Which letters a file's bytes stand for."""

import pytest

import bayesgui
from bayesgui.errors import BayesError
from bayesgui.formats import disk

OWN = '{"format":"bayesgui","version":2,"nodes":[{"name":"A","states":["%s","b"],"table":[[0.3,0.7]]}]}'
BIF = "variable A { type discrete [2] { %s, b }; }\nprobability (A) { table 0.3, 0.7; }"
XDSL = """<?xml version="1.0" encoding="%s"?>
<smile><nodes><cpt id="A"><state id="%s"/><state id="b"/><probabilities>.3 .7</probabilities></cpt></nodes>
</smile>"""


@pytest.fixture
def first_state(tmp_path):
    def opened(data):
        (tmp_path / "a").write_bytes(data)
        return bayesgui.load(tmp_path / "a").states("A")[0]

    return opened


@pytest.mark.parametrize("state", ["≥3", "€", "é", "½", "高"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("form", [OWN, BIF])
def test_unicode_is_never_taken_for_a_code_page(first_state, form, encoding, state):
    assert first_state((form % state).encode(encoding)) == state


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_our_own_files_are_never_guessed_at(first_state, mark):
    with pytest.raises(BayesError, match=r"(?i)Line 3 is not text in UTF-8"):
        first_state(mark + ("\n\n" + OWN % "grå").encode("cp1252"))


@pytest.mark.parametrize(
    ("declared", "codec", "state"),
    [
        ("GB2312", "gb2312", "状态"),  # These bytes are also valid UTF-8.
        ("Shift_JIS", "cp932", "①雨"),
        ("windows-1251", "cp1251", "жар"),
        ("ISO-8859-2", "iso8859-2", "łąka"),
        ("ISO-8859-1", "cp1252", "€5…"),
        ("UTF-16", "utf-16", "雨"),
        ("UTF-16BE", "utf-16be", "雨"),
        ("UTF-16", "utf-8", "雨"),
        ("US-ASCII", "utf-8", "grå"),
        ("ISO-8859-1", "utf-8-sig", "grå"),
    ],
)
def test_xml_is_what_it_declares(first_state, declared, codec, state):
    assert first_state((XDSL % (declared, state)).encode(codec)) == state


@pytest.mark.parametrize(
    ("declared", "message"),
    [("UTF-8", "Line 2 is not text in UTF-8"), ("Klingon", "no encoding “Klingon”"), ("hex", "no encoding")],
)
def test_a_false_declaration_is_refused(first_state, declared, message):
    with pytest.raises(BayesError, match=message):
        first_state((XDSL % (declared, "grå")).encode("cp1252"))


def test_a_byte_that_windows_leaves_unused_spoils_no_other(first_state):
    assert first_state(b"// \x8d\n" + (BIF % "€œ").encode("cp1252")) == "€œ"


def test_the_encoding_that_was_used_is_named_and_can_be_named_again():
    for codec, is_unicode in ("utf-8", True), ("utf-8-sig", True), ("utf-16", True), ("cp1252", False):
        found = disk.decode(data := "thé\r\n".encode(codec))
        assert (found.text, disk.names_unicode(found.encoding)) == ("thé\r\n", is_unicode)
        assert disk.decode(data, found.encoding) == found
    assert disk.decode("чай".encode("koi8-r"), "KOI8-R") == ("чай", "KOI8-R")


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_text_that_is_decoded_in_pieces_is_the_same(codec, monkeypatch):
    monkeypatch.setattr(disk, "_PIECE_BYTES", 7)
    text = "plain,start\r\n" * 3 + "thé,café\n" * 5 + "no line feed: é"
    data = text.encode(codec)
    assert disk.as_utf8(data, disk.detected_encoding(data)).read() == text.encode()


def test_a_bad_byte_in_a_later_piece_is_given_its_line_in_the_file(monkeypatch):
    monkeypatch.setattr(disk, "_PIECE_BYTES", 7)
    with pytest.raises(BayesError, match="Line 10 is not text in utf-8"):
        disk.as_utf8(b"a,b\n" * 9 + b"\xe9\n", "utf-8")
