"""A file goes back with its own line ends, and in its own encoding."""

import warnings
from dataclasses import replace

import pytest

import bayesgui
from bayesgui import formats
from bayesgui.model import Network, Node, Nodes, Table

COIN = Network(Nodes([Node("Coin", definition=Table([0.25, 0.75]))]))


def file_with(notes, extension, declared, encoding, line_end):
    network = COIN.with_nodes(replace(COIN.nodes.named("Coin"), notes=notes))
    text = formats.written(network, extension)[0].replace("UTF-8", declared.strip("\ufeff"))
    return ("\ufeff" * ("\ufeff" in declared) + text.replace("\n", line_end)).encode(encoding)


def round_trip(folder, extension, data, edit=lambda network: network):
    """Return the bytes that come back by way of our own file, and the warnings."""
    (folder / f"in{extension}").write_bytes(data)
    bayesgui.save(edit(bayesgui.load(folder / f"in{extension}")), folder / "ours.bayesgui")
    with warnings.catch_warnings(record=True, action="always") as said:
        bayesgui.save(bayesgui.load(folder / "ours.bayesgui"), folder / f"out{extension}")
    return (folder / f"out{extension}").read_bytes(), [str(each.message) for each in said]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("notes", "extension", "declared", "encoding"),
    [
        ("plain", ".xdsl", "ISO-8859-1", "ascii"),
        ("Zoë", ".xdsl", "ISO-8859-1", "latin-1"),
        ("5 €", ".xdsl", "ISO-8859-1", "cp1252"),
        ("Łódź", ".xdsl", "windows-1250", "cp1250"),
        ("雨①", ".xdsl", "Shift_JIS", "cp932"),
        ("雨", ".xdsl", "utf-8", "utf-8"),
        ("雨", ".xdsl", "UTF-16", "utf-16-le"),
        *(("Zoë", extension, "", "cp1252") for extension in (".net", ".dne")),
        *(
            ("Zoë", extension, f"\ufeff{declared}", encoding)
            for extension in (".xdsl", ".net", ".dne")
            for declared, encoding in (("UTF-8", "utf-8"), ("UTF-16", "utf-16-be"))
        ),
    ],
)
def test_the_same_bytes_come_back(tmp_path, notes, extension, declared, encoding, line_end):
    data = file_with(notes, extension, declared, encoding, line_end)
    assert round_trip(tmp_path, extension, data) == (data, [])


@pytest.mark.parametrize(("extension", "letter"), [(".xdsl", "€"), (".xdsl", "雨"), (".dne", "雨")])
def test_a_letter_that_the_encoding_lacks_brings_utf_8_and_a_remark(tmp_path, extension, letter):
    def edit(network):
        return network.with_nodes(replace(network.nodes.named("Coin"), notes=letter))

    data, said = round_trip(
        tmp_path, extension, file_with("Zoë", extension, "ISO-8859-1", "latin-1", "\r\n"), edit
    )
    assert data == file_with(letter, extension, "UTF-8", "utf-8", "\r\n")
    assert len(said) == 1 and "UTF-8" in said[0]


@pytest.mark.parametrize("words", ["hex", "Klingon declared=Klingon", 'declared="><a', "utf-7 bom"])
def test_a_damaged_record_of_the_encoding_gives_utf_8(tmp_path, words):
    round_trip(tmp_path, ".xdsl", file_with("Zoë", ".xdsl", "UTF-8", "utf-8", "\r\n"))
    ours = (tmp_path / "ours.bayesgui").read_text("utf-8")
    assert '"crlf"' in ours
    network = formats.read_text(ours.replace("crlf", words.replace('"', '\\"'))).network
    text = formats.written(network, ".xdsl")[0]
    assert formats.encoded(text, network, ".xdsl") == text.encode()
