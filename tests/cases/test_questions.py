"""An ordinary file needs no question. An ambiguous one gets one, and each of its replies settles it."""

import json
import pickle
import shlex
import shutil
import warnings
import zipfile
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import xlsxwriter

import bayesgui
from bayesgui import AmbiguousCases, BayesError
from bayesgui.cli import main
from bayesgui.cli.case_options import as_flags
from bayesgui.model import Network, Node, Nodes, Table
from tests.support.cases import meaning, table, workbook

COIN = ["heads", "tails", "tails"] * 10
HOURS = [*range(3, 23)]
FEES = "1.250 800 2.300 1.100 640 1.250"
SIDES = "a b a a b a"
BIRDS = "Wood,Bird,{}\noak,tit,14\noak,jay,3\nfir,tit,5\nfir,jay,18\n"


def prior(network, name):
    return bayesgui.Engine(network).posteriors()[name]


def learned(path, network=None, **answers):
    with warnings.catch_warnings(action="ignore"):
        return bayesgui.learn(bayesgui.read_cases(path, network=network, **answers), network, prior="none")


# For each file: what the question must name; then a node, a state, and its share under each reply in turn.
AMBIGUOUS = {
    "a word among numbers": (
        table(Overtime=HOURS + ["nil"] * 10, Coin=COIN),
        "Overtime holds numbers, but has “nil”",
        ("Overtime", 0, [5 / 20, 10 / 30, 5 / 30, None]),
    ),
    "a dash among a few numbers": (
        table(Pets="1 2 - - 1 - 2 2", Coin=COIN[:8]),
        "Pets holds numbers, but has “-”",
        ("Pets", 0, [2 / 5, 3 / 8, 2 / 8, None]),
    ),
    "a dash among words": (
        table(Sky="grey — blue grey — grey", Side=SIDES),
        "Sky has “—”",
        ("Sky", "grey", [3 / 6, 3 / 4]),
    ),
    "NA among codes": (
        table(Market="EU NA NA AS EU NA", Side=SIDES),
        "Market has “NA”",
        ("Market", "EU", [2 / 6, 2 / 3]),
    ),
    "a code near the numbers": (
        table(Pulse=[*range(40, 80, 2)] + [99] * 10, Coin=COIN),
        "Is 99 in Pulse",
        ("Pulse", -1, [5 / 20, 10 / 30]),
    ),
    "a lesser code": (
        table(Mark="1 2 3 9 2 9 9 3", Coin=["tails"] * 8),
        "Is 9 in Mark",
        ("Mark", "2", [2 / 5, 2 / 8]),
    ),
    "thousands or decimals": (
        table(Fee=FEES, Side=SIDES).replace(",", "\t"),
        "In Fee, “2.300”",
        ("Fee", 0, [1 / 6, 1 / 6]),
    ),
    "a count under any name": (
        BIRDS.format("Sightings"),
        "Does Sightings count",
        ("Bird", "tit", [19 / 40, 0.5]),
    ),
    "a weight": (BIRDS.format("Weight"), "Does Weight count", ("Bird", "tit", [19 / 40, 0.5])),
    "a count beside rows that repeat": (
        BIRDS.format("Count") + "oak,tit,10\n",
        "Does Count count",
        ("Bird", "tit", [29 / 50, 3 / 5]),
    ),
    "yes or nothing": (
        table(Vegan="yes _ _ yes _ _", Side=SIDES),
        "Vegan holds only “yes” or nothing",
        ("Vegan", "yes", [2 / 6, 1]),
    ),
    "rows with no tick": (
        table(Milk="x _ _ x _", Sugar="x _ x _ _"),
        "Nothing is ticked on lines 3 and 6",
        ("Milk", "x", [2 / 5, 2 / 3]),
    ),
    "a lost cell": (
        "A,B,C\nyes,no,no\nno,yes\nno,no,yes\nyes,yes,no\n",
        "Cells are missing on line 3",
        ("A", "yes", [2 / 4, 2 / 3]),
    ),
    "a total in another language": (
        table(Farm="a b a b a b Yhteensä", Cows="1 2 1 2 4 4 14"),
        "Line 8 may be a summary",
        ("Farm", "a", [3 / 7, 3 / 6]),
    ),
    "a second line of names": (
        table(Q1=["Your toss", *COIN, *COIN], Q2=["Their toss", *COIN[::-1], *COIN]),
        "on line 2 are unlike the rows below",
        ("Q1", "heads", [20 / 61, 20 / 60, None]),
    ),
    "labels written once": (
        table(Ward="north _ _ _ south _", Side="a b b a a a"),
        "In Ward, does an empty cell mean the same",
        ("Ward", "north", [4 / 6, 1 / 2]),
    ),
    "a cross-table": (
        "Ward,Died,Lived,Total\nnorth,4,26,30\nsouth,7,63,70\nTotal,11,89,100\n",
        "Do Died and Lived count cases",
        ("Ward", "north", [0.3, 0.5]),
    ),
    "a bound among numbers": (
        table(Lead=[*range(5, 25), *["<5"] * 10], Coin=COIN),
        "Lead holds numbers, but has “<5”",
        ("Lead", 0, [10 / 30, 5 / 30, 5 / 20, None]),
    ),
    "zeros far below the rest": (
        table(Pulse=[*range(60, 80)] + [0] * 10, Coin=COIN),
        "Is 0 in Pulse",
        ("Pulse", 0, [5 / 20, 10 / 30]),
    ),
    "a second table": (
        table(Coin=COIN[:9], Throws="1 2 3 1 2 3 1 2 3") + "\nMint,Year\nParis,1\n",
        "Lines 12 and 13 may be a summary or another table",
        ("Coin", "heads", [3 / 11, 3 / 9]),
    ),
    "a header of states": (
        table(Frost="Frost Mild Mild Frost Mild Mild", Fog="Clear Fog Clear Fog Clear Fog"),
        "Is line 1 the header",
        ("Frost", "Frost", [2 / 6, None]),
    ),
}


@pytest.mark.parametrize("name", AMBIGUOUS)
def test_each_reply_settles_its_question_in_python_and_on_the_command_line(name, tmp_path, capsys):
    text, question, (node, state, shares) = AMBIGUOUS[name]
    (path := tmp_path / "cases.csv").write_text(text, "utf-8")
    command = ["learn", str(path), "--prior", "none", "-o", str(out := tmp_path / "out.bayesgui")]
    with pytest.raises(AmbiguousCases, match=question) as raised:
        learned(path)
    assert main(command) == 1 and not out.exists()
    message, (ambiguity,) = capsys.readouterr().err, raised.value.ambiguities
    assert question in message and message.count("\n") == 1
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    for reply, share in zip(ambiguity.replies, shares, strict=True):
        arguments, flags = reply.options.given(), as_flags(reply.options)
        assert flags in message and all(
            f"{key}={value!r}" in str(raised.value) for key, value in arguments.items()
        )
        assert main([*command, *shlex.split(flags)]) == 0
        network = learned(path, **arguments)
        assert [each["states"] for each in json.loads(out.read_text("utf-8"))["nodes"]] == [
            network.states(each) for each in network.names
        ]
        if share is None:
            assert node not in network.names
        else:
            wanted = network.states(node)[state] if isinstance(state, int) else state
            assert prior(network, node)[wanted] == pytest.approx(share, abs=1e-3)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Mass,Side\n1.250,a\n2.300,b\n1.125,a\n", 1.25),
        ("Mass;Side\n1,250;a\n2,300;b\n1,125;a\n", 1.25),
        ("Mass\tSide\n1.250\ta\n0.300\tb\n1.125\ta\n", 1.25),
        ("Fee;Rate\n1.250;0,5\n800;0,5\n1.100;0,25\n", 1250),
        ('Fee,Rate\n"1,250",0.5\n800,0.5\n"1,100",0.25\n', 1250),
        ("Fee\tSide\n1.250\ta\n1.300.000\tb\n800\ta\n", 1250),
        ('Mass,Parts\n1.250,"4,5"\n2.300,"4,5,6"\n1.125,4\n', 1.25),
        ("Fee;Rate\n1.250;0.5\n800;0.5\n1.100;0.25\n", None),
        ("Fee;Side\n1.250;a\n2.300;b\n1.125;a\n", None),
        ("Fee,Side\n1.250,a\n800,b\n1.125,a\n", None),
        ('Fee,Side\n"1,250",a\n800,b\n800,a\n', None),
        ("Fee\tRate\n1.250\t0.5\n800\t0.5\n1.100\t0.25\n", None),
    ],
)
def test_a_decimal_mark_is_taken_only_where_all_the_signs_agree(read, text, first):
    found = read(text, weight="")
    if first is None:
        assert "could mean two numbers" in found.ambiguities[0].question
    else:
        assert not found.ambiguities and found.uses[0].numbers[0] == first


def test_columns_can_have_different_decimal_marks(read):
    text = table(Fee=FEES, Mass="1.125 2.250 1.125 3.500 1.125 2.250").replace(",", "\t")
    assert [each.replies[1].options.decimal for each in read(text).ambiguities] == [
        {"Fee": ","},
        {"Mass": ","},
    ]
    found = read(text, decimal={"Fee": ",", "Mass": "."})
    assert (meaning(found)["Fee"][:2], meaning(found)["Mass"][:2]) == (["1250", "800"], ["1.125", "2.25"])


@pytest.mark.parametrize(
    ("cells", "states"),
    [
        ("* *** ** * *** *", ("*", "**", "***")),
        ("+ - ++ - + -", ("+", "++", "-")),
        ("1.1 1.1.2 1.2 1.10 1.2 1.1", ("1.1", "1.1.2", "1.2", "1.10")),
        ("1 2 3 -99 2 999", ("1", "2", "3")),
        ("0 1 99 99 1 0", ("0", "1")),
        ("97 98 99 100 99 96", ("96", "97", "98", "99", "100")),
        ("-1 0 1 -1 -1 0", ("-1", "0", "1")),
        ("NO YES NA NO NA YES", ("YES", "NO")),
        ("low * high ? low .", ("low", "high")),
    ],
)
def test_marks_that_can_be_read_in_one_way_only(read, cells, states):
    found = read(table(Value=cells, Side=SIDES))
    assert not found.ambiguities and found.new_nodes[0].states == states


def test_a_frequency_table_means_what_its_cases_do(read):
    rows = [
        (age, vote, (age - 17) ** 2 + 40 * (vote == "for"))
        for age, vote in product(range(18, 34), ("for", "against"))
    ]
    tally = read("Age,Vote,N\n" + "".join(f"{age},{vote},{count}\n" for age, vote, count in rows))
    single = read("Age,Vote\n" + "".join(f"{age},{vote}\n" * count for age, vote, count in rows))
    counts = [each.cases().counts([node.id for node in each.new_nodes], [4, 2]) for each in (tally, single)]
    assert tally.new_nodes[0].states == single.new_nodes[0].states
    np.testing.assert_array_equal(*counts)


@pytest.mark.parametrize(
    ("lines", "left_out"),
    [
        ("oak,tit,14 oak,jay,3 oak,Total,17 fir,tit,5 fir,jay,18 fir,Total,23 Total,,40", "4, 7 and 8"),
        (
            "oak,tit,14 oak,jay,3 oak_total,,17 fir,tit,5 fir,jay,18 fir_total,,23 Grand_Total,,40",
            "4, 7 and 8",
        ),
        (
            "oak,tit,14 fir,tit,5 Sum,tit,19 oak,jay,3 fir,jay,18 Sum,jay,21 "
            "oak,Sum,17 fir,Sum,23 Sum,Sum,40",
            "4, 7, 8, 9 and 10",
        ),
        ("All,,40 oak,tit,14 oak,jay,3 fir,tit,5 fir,jay,18", "Line 2 is"),
        ("oak,tit,14 oak,jay,3 fir,tit,5 fir,jay,18 ,,40", "Line 6 is"),
        (
            "oak,tit,14 oak,jay,3 fir,tit,5 fir,jay,18 N,,4 Average,,10 Median,,9.5 St._dev.,,7.2",
            "6, 7, 8 and 9",
        ),
    ],
)
def test_totals_and_summaries_are_left_out_and_listed(read, lines, left_out):
    found = read("Wood,Bird,Count\n" + lines.replace(" ", "\n").replace("_", " "))
    assert found.cases().total == 40 and left_out in found.remarks[0]
    assert [set(node.states) for node in found.new_nodes] == [{"oak", "fir"}, {"tit", "jay"}]


def test_rows_that_were_left_out_can_be_kept(read):
    text = table(Name="Ann Bo Ann Bo Total", Age="30 41 30 52 60")
    assert len(read(text).records) == 4 and len(read(text, keep_rows=["totals"]).records) == 5
    with pytest.raises(BayesError, match="no kind of row “sums”"):
        read(text, keep_rows=["sums"])


@pytest.mark.parametrize("seed", range(60))
def test_an_ordinary_file_raises_no_question_and_loses_no_row(read, seed):
    rng = np.random.default_rng(seed)
    count = int(rng.choice([25, 60, 300]))
    kinds = {
        "Id": [f"p{i}" for i in range(count)],
        "Service": rng.choice(["Poor", "Average", "Good"], count),
        "Cover": rng.choice(["total", "partial", "none"], count),
        "Owns": rng.choice(["y", "n", "?"], count, p=[0.5, 0.4, 0.1]),
        "Keeper": rng.choice(["Max", "Min", "Al"], count),
        "Year": rng.choice([2023, 2024], count),
        "Age": rng.integers(18, 100, count),
        "Weight": rng.normal(70, 9, count).round(1),
        "Score": rng.integers(1, 11, count),
        "Ratio": rng.uniform(0, 2, count).round(3),
        "Flag": rng.integers(0, 2, count),
    }
    chosen = rng.permutation(list(kinds))[: rng.integers(4, 9)]
    found = read(table(**{name: kinds[name] for name in chosen}))
    assert not found.ambiguities and found.cases().total == count
    assert [node.name for node in found.new_nodes] == [name for name in chosen if name != "Id"]


def test_a_pivot_table_with_subtotals_and_shares(read):
    text = (
        "Wood,Bird,Count,Percent\noak,tit,14,35\n,jay,3,7.5\noak Total,,17,42.5\nfir,tit,5,12.5\n,jay,18,45\n"
    )
    found = read(text + "fir Total,,23,57.5\n", fill_down=True)
    assert meaning(found) == {"Wood": ["oak", "oak", "fir", "fir"], "Bird": ["tit", "jay"] * 2}
    assert found.cases().weights.tolist() == [14, 3, 5, 18]


def test_a_percentage_that_was_measured_stays_a_node(read):
    found = read("Wood,Bird,Count,Fat %\noak,tit,14,9\noak,jay,3,12\nfir,tit,5,9\nfir,jay,18,7\n")
    assert list(meaning(found)) == ["Wood", "Bird", "Fat %"] and found.cases().total == 40


def test_a_stray_note_below_the_table_is_no_second_table(read):
    assert not read(table(Coin=COIN, Toss=COIN[::-1]).replace("\n", ",\n") + "\n,,see me\n").ambiguities


def test_a_row_of_sums_needs_no_label(read):
    found = read(table(A="1 0 1 1 0 3", B="0 1 1 0 0 2"))
    assert (
        meaning(found) == {"A": list("10110"), "B": list("01100")}
        and "Line 7 is left out" in found.remarks[0]
    )


def test_units_in_cells_and_initials(read):
    found = read(table(Mass=[f"{50 + i}.5kg" for i in range(16)], Smokes="Y yes no N " * 4))
    assert found.new_nodes[0].spans and found.uses[0].numbers[0] == 50.5
    assert meaning(found)["Smokes"][:4] == ["yes", "yes", "no", "no"]


def test_a_survey_export_keeps_its_first_line_of_names(read):
    text = table(
        Q1=["What was your toss", "{id:1}", *COIN, *COIN], Q2=["And theirs", "{id:2}", *COIN[::-1], *COIN]
    )
    assert "lines 2 and 3" in read(text).ambiguities[0].question
    assert {name: len(cells) for name, cells in meaning(read(text, skip_rows=["units"])).items()} == {
        "Q1": 60,
        "Q2": 60,
    }


def test_a_header_that_lacks_its_corner(read):
    assert list(meaning(read(",Rain\n" + "".join(f"{i},{i * 7 % 5}\n" for i in range(20))))) == ["Rain"]
    assert "Is line 1 the header" in read(",1,2\nann,1,3\nbo,2,2\ncy,1,5\n").ambiguities[0].question


def test_a_header_of_states_is_known_by_the_network_and_its_copies_are_cases(read):
    nodes = Nodes([Node("Frost", ("Frost", "Mild")), Node("Fog", ("Fog", "Clear"))])
    found = read(AMBIGUOUS["a header of states"][0], nodes)
    assert meaning(found)["Frost"] == ["Frost", "Mild", "Mild", "Frost", "Mild", "Mild"]


@pytest.fixture
def pump(tmp_path):
    seal = Node("Seal", ("new", "worn", "split"), definition=Table([0.5, 0.3, 0.2]))
    leak = Node("Leak", parents=(seal.id,), definition=Table([[0.1, 0.9], [0.4, 0.6], [0.8, 0.2]]))
    bayesgui.save(Network(Nodes([seal, leak])), path := tmp_path / "pump.bayesgui")
    return path


def test_codes_are_mapped_to_states_and_the_network_remembers(pump, tmp_path, capsys):
    (path := tmp_path / "log.csv").write_text(table(Seal="3 1 1 2.0 1", Leak="1 0 0 1 0"))
    command = [
        "learn",
        str(path),
        "--prior",
        "none",
        "-o",
        str(out := tmp_path / "out.bayesgui"),
        "--network",
    ]
    assert main([*command, str(pump)]) == 1
    assert {"Seal:1=STATE", "Seal:3=STATE", "Leak:0=STATE", "--map"} <= set(capsys.readouterr().err.split())
    codes = ["Seal:1=new", "Seal:2=worn", "Seal:3=split", "Leak:1=yes", "Leak:0=no"]
    assert main([*command, str(pump), *(f"--map={each}" for each in codes)]) == 0
    expected = pytest.approx({"new": 0.6, "worn": 0.2, "split": 0.2})
    assert prior(remembering := bayesgui.load(out), "Seal") == expected
    values = {"Seal": {1: "new", 2: "worn", 3: "split"}, "Leak": {1: "yes", 0: "no"}}
    assert prior(learned(path, bayesgui.load(pump), values=values), "Seal") == expected
    (later := tmp_path / "later.csv").write_text("seal\n2\n3\n")
    assert bayesgui.predict(remembering, later, "Leak").column("P(Leak = yes)") == pytest.approx([1, 1])
    assert main([*command, str(pump), "--map", "Seel:1=new"]) == 1
    assert "Did you mean “Seal”?" in capsys.readouterr().err


def test_a_stray_value_spoils_only_its_own_prediction(pump, tmp_path):
    (path := tmp_path / "new.csv").write_text("Seal,Note\nworn,n/a\nlost,a\n?,b\nsplit,a\n")
    with pytest.warns(UserWarning) as caught:
        rows = bayesgui.predict(
            network := bayesgui.load(pump), bayesgui.read_cases(path, blank="n/a"), "Leak"
        )
    assert "no prediction for line 3, since no state of Seal matches “lost”" in str(caught[-1].message)
    assert rows.column("P(Leak = yes)") == [pytest.approx(0.4), None, pytest.approx(0.33), pytest.approx(0.8)]
    assert (rows.column("Seal")[1], rows.column("Note")[0], rows.column("Predicted Leak")[1]) == (
        "lost",
        "n/a",
        "",
    )
    with pytest.raises(AmbiguousCases, match=r"no state “lost”.*add_states=\['Seal'\]"):
        learned(path, network)
    grown = learned(path, network, add_states="Seal")
    assert prior(grown, "Seal") == pytest.approx(
        {"new": 0, "worn": 1 / 3, "split": 1 / 3, "lost": 1 / 3}, abs=1e-6
    )


def test_an_empty_cell_beside_ticks_is_asked_about_for_a_drawn_node(read):
    nodes, text = Nodes([Node("Milk"), Node("Side", ("a", "b"))]), table(Milk="x _ _ x _ _", Side=SIDES)
    assert (
        "What does an empty cell mean?"
        in read(text, nodes, values={"Milk": {"x": "yes"}}).ambiguities[0].question
    )
    assert meaning(read(text, nodes, values={"Milk": {"x": "yes", "": "no"}}))["Milk"][:2] == ["yes", "no"]


def test_a_command_in_a_question_runs_no_cell(tmp_path, capsys):
    (path := tmp_path / "a.csv").write_text(table(**{"-Cost": HOURS + ["$(date)"] * 10, "Coin": COIN}))
    assert main(["learn", str(path), "-o", str(tmp_path / "a.bayesgui")]) == 1
    assert "'--map=-Cost:$(date)=0'" in capsys.readouterr().err


def hiding_xlsx(path):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("About").set_row(1, options={"hidden": True})
        sheet = book.add_worksheet("Tea & cake")
        sheet.write_column(1, 0, ["Cake", "old", "fresh", "old", "fresh", "fresh"])
        for row in (2, 4, 9):
            sheet.set_row(row, options={"hidden": True})


def hiding_ods(path):
    def row(text, attributes=""):
        cell = f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
        return f"<table:table-row {attributes}>{cell if text else '<table:table-cell/>'}</table:table-row>"

    hidden, twice = 'table:visibility="filter"', 'table:number-rows-repeated="2"'
    rows = (
        row("") + row("Cake") + row("old", hidden) + row("fresh") + row("old", hidden) + row("fresh", twice)
    )
    body = f'<office:body><office:spreadsheet><table:table table:name="Tea &amp; cake">{rows}</table:table>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content>{body}</office:spreadsheet></office:body></office:document-content>",
        )


def hiding_xls(path):
    shutil.copy(Path(__file__).with_name("hidden-rows.xls"), path)


@pytest.mark.parametrize(
    ("write", "name"), [(hiding_xlsx, "a.xlsx"), (hiding_ods, "a.ods"), (hiding_xls, "a.xls")]
)
def test_hidden_rows_are_asked_about(write, name, tmp_path):
    write(path := tmp_path / name)
    with pytest.raises(AmbiguousCases, match="hides lines 3 and 5"):
        bayesgui.read_cases(path)
    assert prior(learned(path, keep_rows="hidden"), "Cake") == pytest.approx({"fresh": 0.6, "old": 0.4})
    assert prior(learned(path, skip_rows="hidden"), "Cake") == {"fresh": 1}


def test_sheets_of_the_same_form_are_asked_about(tmp_path):
    sheets = {"May": (0, [["Sky"], *[["grey"]] * 9, ["blue"]]), "June": (0, [["Sky"], ["blue"], ["hazy"]])}
    workbook(path := tmp_path / "a.xlsx", sheets)
    with pytest.raises(AmbiguousCases, match=r"Which sheet.*sheet='May'.*sheet='June'"):
        bayesgui.read_cases(path)
    assert learned(path, sheet="June").states("Sky") == ["blue", "hazy"]


def test_a_file_that_is_not_unicode_names_its_encoding_and_goes_on(tmp_path, capsys):
    (path := tmp_path / "a.csv").write_bytes(
        table(Město="Plzeň Brno Brno", Déšť="ano ne ne").encode("cp1250")
    )
    command = ["learn", str(path), "-o", str(out := tmp_path / "a.bayesgui")]
    assert main(command) == 0
    said = capsys.readouterr().err
    assert "windows-1252" in said and "--encoding" in said and "“Déš" in said
    assert main([*command, "--encoding", "cp1250"]) == 0 and not capsys.readouterr().err
    assert bayesgui.load(out).states("Město") == ["Brno", "Plzeň"]
